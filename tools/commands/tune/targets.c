#include "tools/commands/tune/targets.h"

#include "tools/util/errors.h"

#include <math.h>
#include <stdlib.h>

static const double least_fraction = 0.01;

static int as_count(unsigned recorded)
{
    return (int)min_size(recorded, INT32_MAX / 2);
}

static shape_t shape_of(const subject_t *subject)
{
    int ranks = as_count(subject->ranks), remote = as_count(subject->remote_ranks);

    if (kind_is_inter(subject->kind))
        return (shape_t){min_int(ranks, remote), max_int(ranks, remote), 0, 0};
    return (shape_t){ranks, 0, as_count(subject->nodes), as_count(subject->most_on_a_node)};
}

static interval_t sizes_of(const subject_t *subject)
{
    if (!kind_is_sized(subject->kind) || subject->size_class == 0)
        return (interval_t){0, SIZE_MAX};

    size_t most = (size_t)1 << min_size(subject->size_class - 1, 63);
    return (interval_t){most / 2 + 1, most};
}

static bool is_tunable(const cost_t *cost, const bool wanted[KIND_COUNT])
{
    const subject_t *subject = &cost->subject;

    return subject->kind != KIND_NONE && wanted[subject->kind] &&
           (subject->ranks > 1 || subject->remote_ranks > 0) && cost->seconds > cost->wait_seconds;
}

static target_t target_of(const cost_t *cost)
{
    double transfer = cost->seconds - cost->wait_seconds;

    return (target_t){.kind = cost->subject.kind,
                      .shape = shape_of(&cost->subject),
                      .covered = sizes_of(&cost->subject),
                      .bytes = (size_t)fmin(fmax(cost->bytes, 1), (double)GIB),
                      .transfer = transfer,
                      .blocking_transfer = cost->subject.form == RECORDED_BLOCKING ? transfer : 0};
}

/* Those that compare equal are for one rule. */
static int compare_calls(const void *first, const void *second)
{
    const target_t *a = first, *b = second;

    if (a->kind != b->kind)
        return a->kind < b->kind ? -1 : 1;
    if (a->covered.most != b->covered.most)
        return a->covered.most < b->covered.most ? -1 : 1;
    return memcmp(&a->shape, &b->shape, sizeof a->shape);
}

static int compare_transfers(const void *first, const void *second)
{
    const target_t *a = first, *b = second;

    return (a->transfer < b->transfer) - (a->transfer > b->transfer);
}

static void merge(target_t *sum, const target_t *more)
{
    double transfer = sum->transfer + more->transfer;

    sum->bytes = (size_t)round(
        ((double)sum->bytes * sum->transfer + (double)more->bytes * more->transfer) / transfer);
    sum->transfer = transfer;
    sum->blocking_transfer += more->blocking_transfer;
}

/* Returns how many are left. */
static size_t merge_equal_calls(target_t *all, size_t count)
{
    size_t kept = 0;

    qsort(all, count, sizeof *all, compare_calls);
    for (size_t i = 0; i < count; i++) {
        if (kept > 0 && compare_calls(&all[kept - 1], &all[i]) == 0)
            merge(&all[kept - 1], &all[i]);
        else
            all[kept++] = all[i];
    }
    return kept;
}

targets_t targets_of(const record_t *record, const bool wanted[KIND_COUNT])
{
    target_t *all = allocated(calloc(record->cost_count + 1, sizeof *all));
    targets_t targets = {.run_seconds = record->run_seconds};
    size_t count = 0;
    double transfer = 0;

    for (size_t i = 0; i < record->cost_count; i++) {
        if (is_tunable(&record->costs[i], wanted)) {
            all[count] = target_of(&record->costs[i]);
            transfer += all[count++].transfer;
        }
    }
    count = merge_equal_calls(all, count);
    qsort(all, count, sizeof *all, compare_transfers);
    for (size_t i = 0; i < min_size(count, MOST_TARGETS); i++)
        if (all[i].transfer >= least_fraction * transfer)
            targets.items[targets.count++] = all[i];
    free(all);
    return targets;
}

double target_saving(const target_t *target, const finding_t *finding)
{
    bool is_stock = finding->rule.method.algorithm == &algorithm_stock;

    if (finding->outcome != FOUND_GAIN)
        return 0;
    return (is_stock ? target->blocking_transfer : target->transfer) *
           (1 - 1 / finding->score.mean);
}
