/* What tuning found for one range of calls, whether that is worth a rule, and the rules file. */
#ifndef NEWCOLL_TOOLS_COMMANDS_TUNE_FINDING_H
#define NEWCOLL_TOOLS_COMMANDS_TUNE_FINDING_H

#include "core/rules/rules.h"

/* A method's speed-up over the default, on all the calls that stand for a range. */
typedef struct {
    double mean;     /* geometric */
    double mean_low; /* of the lower ends of the confidence intervals */
    double worst;
    size_t worst_bytes; /* the size at which that was */
} score_t;

typedef enum {
    FOUND_NOTHING, /* no candidate was faster */
    FOUND_NOISE,   /* the best did not hold up */
    FOUND_GAIN,    /* the only outcome that becomes a rule */
    FOUND_NO_TIME
} outcome_t;

typedef struct {
    rule_t rule;                    /* the range, and the best method */
    interval_t measured;            /* bytes */
    const algorithm_t *defaults[2]; /* at the two ends of that */
    outcome_t outcome;
    score_t score;
} finding_t;

typedef struct {
    const layout_t *layout;
    finding_t *items;
    size_t count;
} findings_t;

/* Two communicators with the same algorithm can differ by a few percent for a whole job. */
#define LEAST_GAIN 1.05
#define MOST_LOSS 0.97

/* Clearly faster over the range, and slower nowhere in it. */
bool score_is_gain(const score_t *score);

/* An author for safe_file_write, whose context is a findings_t. */
const char *findings_write(FILE *file, const void *findings);

/* The finding in words, on one line. */
void finding_print(FILE *file, const finding_t *finding);

#endif
