/* The rule grammar (docs/rules.md): which algorithm serves which calls.
 * A zeroed rules_t is empty. Once read it never changes, so threads may share it.
 */
#ifndef NEWCOLL_RULES_RULES_H
#define NEWCOLL_RULES_RULES_H

#include "core/rules/stock.h"

enum {
    RULES_VERSION = 1,
    RULES_MOST = 10000,
    RULES_LONGEST_LINE = 1000, /* bytes before the comment */
    RULES_LARGEST_FILE = 4 << 20,
    RADIX_MOST = 1024
};

typedef enum {
    FACT_RANKS,
    FACT_NODES,
    FACT_PER_NODE,
    FACT_BYTES,
    FACT_LARGEST,
    FACT_TOTAL,
    FACT_COUNT
} fact_t;

typedef struct {
    size_t least, most;
} interval_t;

/* An algorithm with its parameters; 0 leaves one to the algorithm. */
typedef struct {
    const algorithm_t *algorithm;
    size_t segment;
    int radix;
} method_t;

typedef struct {
    kind_t kind;
    interval_t when[FACT_COUNT];
    method_t method;
    int line;
} rule_t;

typedef struct {
    rule_t *items;
    size_t count;
    struct {
        uint16_t first, end;
    } spans[KIND_COUNT]; /* the items among which each kind's rules lie */
    bool names_stock[KIND_COUNT];
    region_t memory;
} rules_t;

typedef struct {
    int line; /* 0 if the fault is with the whole file */
    char cause[640];
} rules_error_t;

typedef struct {
    char text[400];
} rule_text_t;

typedef struct {
    char text[64];
} condition_text_t;

/* The rules that ship with newcoll, in the same grammar. */
extern const char builtin_rules_text[];

/* These append to `rules`, which the caller frees whether they succeed or not. */
bool rules_parse(rules_t *rules, const char *text, size_t length, rules_error_t *error);
bool rules_load(rules_t *rules, const char *path, rules_error_t *error);
bool rules_load_builtin(rules_t *rules, rules_error_t *error);
void rules_free(rules_t *rules);

/* A rule for `kind` with no conditions and no method. */
rule_t rule_for(kind_t kind);

/* The rule as one line that rules_parse reads back. */
rule_text_t rule_format(const rule_t *rule);

/* One condition of it, such as "bytes ..4K". */
condition_text_t condition_format(const rule_t *rule, fact_t fact);

const char *fact_name(fact_t fact);

/* Whether all ranks of such a call know the fact, so that a rule may test it. */
bool fact_is_known(fact_t fact, kind_t kind);

#endif
