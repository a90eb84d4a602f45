/* The checker over the whole catalogue: a new algorithm is tested here with no edit.
 *
 * usage: algorithms [OPERATION [ALGORITHM [RANKS]]]
 * OPERATION may be a pattern, and starts with inter_ for two groups; ALGORITHM may be by_rule.
 */
#include "test/core/sample.h"

#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { EVERY_SIZE_UP_TO = 20, MOST_SUBJECTS = 512 };

typedef struct {
    operation_t operation;
    bool inter;
    const algorithm_t *algorithm; /* NULL leaves the choice to the rules */
    char name[96];                /* as on the command line */
} subject_t;

static int only_ranks;

static sample_t draw(const subject_t *subject, int ranks, int placement)
{
    return sample_draw(subject->operation, subject->inter, subject->algorithm, ranks,
                       (placement_t)(placement % PLACEMENT_COUNT));
}

static void restart(const subject_t *subject, int ranks)
{
    static char selection[sizeof subject->name + 16];

    snprintf(selection, sizeof selection, ranks ? "%s %d" : "%s", subject->name, ranks);
    random_restart(selection);
}

/* Plans grow with the ranks, so on many of them the blocks are small; but never empty. */
static sample_t draw_small(const subject_t *subject, int ranks, int placement)
{
    sample_t sample = draw(subject, ranks, placement);

    sample.bytes = min_size(sample.bytes, 100);
    sample.element = min_size(sample.element, 8);
    sample.sizes = random_int(2) ? BLOCKS_EQUAL : BLOCKS_VARIED;
    sample.method.segment = 0;
    return sample;
}

/* Tries placements in turn until the algorithm has served enough calls, or refused them all. */
static int serve(const subject_t *subject, int ranks)
{
    int wanted = ranks < 10 ? 36 : ranks <= EVERY_SIZE_UP_TO ? PLACEMENT_COUNT : 1, served = 0;
    verdict_t verdict;

    restart(subject, ranks);
    for (int i = 0, first = random_int(PLACEMENT_COUNT);
         served < wanted && i < max_int(wanted, 8 * PLACEMENT_COUNT); i++) {
        sample_t sample = (ranks > 65 ? draw_small : draw)(subject, ranks, first + i);

        served += sample_try(sample, &verdict);
    }
    return served;
}

/* Hundreds of ranks take long, so the forms that share an algorithm leave them to the first. */
static bool gets_hundreds_of_ranks(const subject_t *subject)
{
    return subject->operation == operations[subject->operation].family && !subject->inter;
}

static void serve_large_nodes(const subject_t *subject)
{
    static const struct {
        const char *shape;
        int ranks;
    } jobs[] = {{"package:2 numa:4 l3:6 core:8", 384},
                {"package:2 l3:5 core:4", 100},
                {"l3:2 numa:3 core:6", 72},
                {"package:2 core:36", 70}};
    verdict_t verdict;

    for (size_t i = !gets_hundreds_of_ranks(subject); i < COUNT_OF(jobs); i++) {
        sample_t sample = draw_small(subject, jobs[i].ranks, PLACED_IN_RUNS + random_int(2));

        sample.node_shape = jobs[i].shape;
        sample.core_stride = random_int(2) ? 1 : 49;
        sample_try(sample, &verdict);
    }
}

static void serve_every_root(const subject_t *subject)
{
    verdict_t verdict;

    for (int i = 0; i < 13 * PLACEMENT_COUNT; i++) {
        sample_t sample = draw(subject, 1 + i % 13, i / 13);

        for (sample.root = 0; sample.root < sample.ranks[0]; sample.root++)
            sample_try(sample, &verdict);
    }
}

static void serve_blocks_past_4_gib(const subject_t *subject)
{
    verdict_t verdict;

    for (int placement = 0; placement < 2 * PLACEMENT_COUNT; placement++) {
        sample_t sample = draw(subject, operation_reduces(subject->operation) ? 3 : 4,
                               PLACED_BY_NODE + placement);

        sample.per_node = 2;
        sample.bytes = 4 * GIB + 3;
        sample.sizes = BLOCKS_EQUAL;
        sample.neighbourhood = NEIGHBOURS_RING;
        sample.method.segment = operation_reduces(subject->operation) ? GIB / 4 : 0;
        sample.scratch_limit = GIB;
        sample.ranks[1] = min_int(sample.ranks[1], 2);
        sample.ranks[0] = min_int(sample.ranks[0], 4);
        sample.root %= sample.ranks[0];
        if (sample_try(sample, &verdict)) {
            assert_true(verdict.bytes >= sample.bytes);
            return;
        }
    }
}

static bool overlaps_phases(const subject_t *subject)
{
    const char *name = subject->algorithm->name;

    return operation_reduces(subject->operation) &&
           (strcmp(name, "hierarchical") == 0 || strcmp(name, "multileader") == 0);
}

/* Vectors of several slices, whose phases overlap, with every algorithm between the nodes. */
static void serve_long_vectors(const subject_t *subject, const algorithm_t *inner)
{
    verdict_t verdict;

    for (int i = 0; i < 8; i++) {
        sample_t sample = draw(subject, 4 + random_int(10), PLACED_IN_RUNS + i % 4);
        bool scatters = side_is_each(operations[subject->operation].gives);

        sample.inner = inner;
        sample.per_node = 2 + random_int(3);
        sample.bytes = (MIB + random_below(4 * MIB)) / (scatters ? (size_t)sample.ranks[0] : 1);
        sample.method.segment = random_int(2) ? 0 : 100 * KIB;
        sample.commutes = true;
        sample_try(sample, &verdict);
    }
}

/* A segment size that the user has set needs the sizes to agree, and so does a long broadcast. */
static void serve_generous_receivers(const subject_t *subject)
{
    static const size_t spares[] = {1, 70, 2048, 40000, MIB};
    verdict_t verdict;

    if (subject->operation == OP_BCAST && subject->algorithm)
        return;
    for (int i = 0; i < 10 * PLACEMENT_COUNT; i++) {
        sample_t sample = draw(subject, i < 9 * PLACEMENT_COUNT ? 2 + random_int(19) : 70, i);

        sample.method.segment = 0;
        sample.spare = RANDOM_ITEM(spares);
        sample.has_loose_sizes = true;
        if (subject->operation == OP_BCAST) {
            sample.bytes = 1 + random_below(2 * KIB);
            sample.spare = 1 + random_below(2 * KIB);
        }
        sample_try(sample, &verdict);
    }
}

static struct {
    void (*delegate)(plan_t *plan, const call_t *part);
    bool asked[OP_COUNT]; /* by family */
} parts;

static void note_part(plan_t *plan, const call_t *part)
{
    parts.asked[call_row(part)->family] = true;
    parts.delegate(plan, part);
}

/* Finds the families whose algorithms the subject leaves a part to. */
static void find_parts(const subject_t *subject)
{
    memset(parts.asked, 0, sizeof parts.asked);
    for (int i = 0; i < 2 * PLACEMENT_COUNT; i++) {
        sample_t sample = draw(subject, 8, i);
        setting_t setting;
        verdict_t verdict = {0};

        sample.per_node = 2;
        setting_init(&setting, sample);
        parts.delegate = setting.policy.tuning.delegate;
        setting.policy.tuning.delegate = note_part;
        if (!setting.refusal) {
            plan_set_t plan_set = plan_set_build(&setting.scenario, &verdict);

            plan_set_free(&plan_set);
        }
        setting_free(&setting);
    }
}

static void serve_with_every_part(const subject_t *subject)
{
    const algorithm_t *inner;
    verdict_t verdict;

    find_parts(subject);
    for (size_t j = 0; (inner = algorithm_at(j)); j++) {
        for (int i = 0; !inner->inter && parts.asked[inner->family] && i < 13 * PLACEMENT_COUNT;
             i++) {
            sample_t sample = draw(subject, 1 + i % 13, i / 13);

            sample.inner = inner;
            sample.per_node = 2 + i % 3;
            sample_try(sample, &verdict);
        }
        if (!inner->inter && parts.asked[inner->family] && overlaps_phases(subject))
            serve_long_vectors(subject, inner);
    }
}

static void is_right(void **state)
{
    static const int more_ranks[] = {23, 27, 32, 33, 48, 64, 65};
    const subject_t *subject = *state;
    size_t lowered = sample_lowered_ranks;
    int served = 0;

    if (only_ranks) {
        if (!serve(subject, only_ranks))
            skip();
        return;
    }
    for (int ranks = 1; ranks <= EVERY_SIZE_UP_TO; ranks++)
        served += serve(subject, ranks);
    assert_true(served > 0);
    assert_true(sample_lowered_ranks > lowered);
    for (size_t i = 0; i < COUNT_OF(more_ranks); i++)
        serve(subject, more_ranks[i]);
    if (gets_hundreds_of_ranks(subject))
        serve(subject, 127);
    restart(subject, 0);
    serve_large_nodes(subject);
    if (operation_has_root(subject->operation))
        serve_every_root(subject);
    if (operations[subject->operation].effect == EFFECT_MOVE)
        serve_generous_receivers(subject);
    if (subject->algorithm && operations[subject->operation].effect != EFFECT_SYNC)
        serve_blocks_past_4_gib(subject);
    if (subject->algorithm)
        serve_with_every_part(subject);
}

TEST(the_catalogue_describes_every_algorithm)
{
    const algorithm_t *algorithm;

    for (size_t i = 0; (algorithm = algorithm_at(i)); i++) {
        assert_true(algorithm->summary && algorithm->cost && algorithm->build);
        assert_ptr_equal(
            algorithm_find(kind_of(algorithm->family, algorithm->inter), algorithm->name),
            algorithm);
    }
}

TEST(composed_algorithms_are_found)
{
    find_parts(&(subject_t){OP_BCAST, false, &bcast_hierarchical, ""});
    assert_true(parts.asked[OP_BCAST]);
    find_parts(&(subject_t){OP_BCAST, false, &bcast_binomial, ""});
    assert_false(parts.asked[OP_BCAST]);
}

static size_t add_subjects(subject_t *subjects, size_t count, subject_t subject,
                           const char *pattern)
{
    const operation_row_t *row = &operations[subject.operation];
    kind_t kind = kind_of(subject.operation, subject.inter);

    for (size_t i = 0; kind != KIND_NONE && (i == 0 || algorithm_for(kind, i - 1)); i++) {
        subject.algorithm = algorithm_for(kind, i);
        snprintf(subject.name, sizeof subject.name, "%s %s",
                 subject.inter ? row->inter_name : row->name,
                 subject.algorithm ? subject.algorithm->name : "by_rule");
        assert_true(count < MOST_SUBJECTS);
        if (fnmatch(pattern, subject.name, 0) == 0)
            subjects[count++] = subject;
    }
    return count;
}

/* One test for each algorithm of each operation, and one for the choice of the rules. */
int main(int argc, char **argv)
{
    static subject_t subjects[MOST_SUBJECTS];
    static struct CMUnitTest tests[MOST_SUBJECTS + 2];
    char pattern[256];
    size_t count = 0;

    snprintf(pattern, sizeof pattern, "%s %s", argc > 1 ? argv[1] : "*", argc > 2 ? argv[2] : "*");
    only_ranks = argc > 3 ? (int)strtol(argv[3], NULL, 10) : 0;
    for (int i = 0; i < 2 * OP_COUNT; i++)
        count =
            add_subjects(subjects, count,
                         (subject_t){.operation = (operation_t)(i / 2), .inter = i % 2}, pattern);
    if (count == 0 || argc > 4 || (argc > 3 && only_ranks < 1)) {
        fprintf(stderr, "usage: %s [OPERATION [ALGORITHM [RANKS]]], with names from newcoll list\n",
                argv[0]);
        return EXIT_FAILURE;
    }
    for (size_t i = 0; i < count; i++)
        tests[i] = (struct CMUnitTest){subjects[i].name, is_right, NULL, NULL, &subjects[i]};
    if (argc == 1) {
        tests[count++] =
            (struct CMUnitTest)cmocka_unit_test(the_catalogue_describes_every_algorithm);
        tests[count++] = (struct CMUnitTest)cmocka_unit_test(composed_algorithms_are_found);
    }
    return _cmocka_run_group_tests("catalogue", tests, count, NULL, NULL) != 0;
}
