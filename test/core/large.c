/* The checker on 4,096 ranks, for every algorithm that the built-in rules may choose there.
 *
 * usage: large [OPERATION [ALGORITHM]]
 * Both may be patterns. With neither, it leaves out the algorithms that need gigabytes.
 */
#include "test/core/sample.h"

#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>

enum { RANKS = 4096, OTHER_GROUP = 16, MOST_SUBJECTS = 128 };

typedef struct {
    const rule_t *rule;
    char name[96]; /* as on the command line */
} subject_t;

static bool allows_the_ranks(const rule_t *rule)
{
    const interval_t *when = rule->when;

    return when[FACT_RANKS].least <= RANKS && when[FACT_RANKS].most >= RANKS &&
           when[FACT_NODES].most >= divide_up(RANKS, when[FACT_PER_NODE].most);
}

static bool has_equal_blocks(const rule_t *rule)
{
    return operations[kind_operation(rule->kind)].sizes == SIZES_EQUAL;
}

/* The first that may choose the algorithm. One for equal blocks goes before the others, as those
 * need no table on each rank. */
static const rule_t *rule_of(const algorithm_t *algorithm)
{
    const rules_t *rules = builtin_rules();
    const rule_t *found = NULL;

    for (const rule_t *rule = rules->items; rule < rules->items + rules->count; rule++)
        if (rule->method.algorithm == algorithm && allows_the_ranks(rule) &&
            (!found || has_equal_blocks(rule) > has_equal_blocks(found)))
            found = rule;
    return found;
}

/* With the rule's parameters, on nodes that it allows. The blocks are never empty, and so small
 * that an algorithm which routes them through others does. */
static sample_t sample_for(const rule_t *rule)
{
    bool inter = kind_is_inter(rule->kind), shares = rule->when[FACT_PER_NODE].least > 1;
    placement_t placement = rule->when[FACT_NODES].most == 1 ? PLACED_TOGETHER
                            : shares ? (placement_t)(PLACED_IN_RUNS + random_int(2))
                                     : PLACED_APART;
    sample_t sample = sample_draw(kind_operation(rule->kind), inter, NULL, RANKS, placement);

    sample.method = rule->method;
    sample.ranks[0] = OTHER_GROUP;
    sample.ranks[inter] = RANKS;
    sample.root %= min_int(sample.ranks[0], RANKS / 2);
    sample.per_node = 32;
    sample.sizes = BLOCKS_EQUAL;
    sample.bytes = sample.element = 8;
    sample.commutes = true;
    sample.reproducible = false;
    sample.scratch_limit = 0;
    return sample;
}

static sample_t sample_of(const subject_t *subject)
{
    random_restart(subject->name);
    return sample_for(subject->rule);
}

/* Judged by a rank in the middle, which is no root and leads nothing. */
static bool takes_a_step_for_each_rank(const subject_t *subject)
{
    return sample_needs(sample_of(subject), RANKS / 2 + 1).steps >= RANKS / 2;
}

static void is_right(void **state)
{
    assert_true(sample_prove(sample_of(*state)).rounds > 0);
}

int main(int argc, char **argv)
{
    static subject_t subjects[MOST_SUBJECTS];
    static struct CMUnitTest tests[MOST_SUBJECTS];
    const algorithm_t *algorithm;
    char pattern[256];
    size_t count = 0;

    snprintf(pattern, sizeof pattern, "%s %s", argc > 1 ? argv[1] : "*", argc > 2 ? argv[2] : "*");
    for (size_t i = 0; (algorithm = algorithm_at(i)); i++) {
        assert_true(count < MOST_SUBJECTS);

        subject_t *subject = &subjects[count];
        if (!(subject->rule = rule_of(algorithm)))
            continue;
        snprintf(subject->name, sizeof subject->name, "%s %s", kind_name(subject->rule->kind),
                 algorithm->name);
        if (argc == 1 && takes_a_step_for_each_rank(subject))
            print_message("Left to `make check-large`: %s\n", subject->name);
        else if (fnmatch(pattern, subject->name, 0) == 0)
            tests[count++] = (struct CMUnitTest){subject->name, is_right, NULL, NULL, subject};
    }
    if (count == 0 || argc > 3) {
        fprintf(stderr, "usage: %s [OPERATION [ALGORITHM]], as a built-in rule for %d ranks\n",
                argv[0], RANKS);
        return EXIT_FAILURE;
    }
    return _cmocka_run_group_tests("large", tests, count, NULL, NULL) != 0;
}
