#include "tools/commands/report/summary.h"

#include "tools/util/errors.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static int order_of(double a, double b)
{
    return (a > b) - (a < b);
}

static int latest_first(const void *left, const void *right)
{
    const rank_t *a = left, *b = right;
    int order = order_of(b->late_seconds, a->late_seconds);

    return order ? order : order_of(a->rank, b->rank);
}

static int order_of_points(const rank_t *a, const rank_t *b)
{
    uintptr_t first = (uintptr_t)a->call, second = (uintptr_t)b->call;

    return a->state != b->state ? order_of(a->state, b->state)
                                : (first > second) - (first < second);
}

static int by_point(const void *left, const void *right)
{
    const rank_t *a = left, *b = right;
    int order = order_of_points(a, b);

    return order ? order : order_of(a->rank, b->rank);
}

static int smallest_first(const void *left, const void *right)
{
    const group_t *a = left, *b = right;
    int order = order_of((double)a->count, (double)b->count);

    return order ? order : order_of(a->ranks->rank, b->ranks->rank);
}

static rank_t *sorted_ranks(const record_t *record, int (*compare)(const void *, const void *))
{
    rank_t *ranks = allocated(calloc(record->rank_count, sizeof *ranks));

    memcpy(ranks, record->ranks, record->rank_count * sizeof *ranks);
    qsort(ranks, record->rank_count, sizeof *ranks, compare);
    return ranks;
}

static void find_groups(summary_t *summary)
{
    rank_t *ranks = summary->grouped = sorted_ranks(summary->record, by_point);
    group_t *group = NULL;

    summary->groups = allocated(calloc(summary->record->rank_count, sizeof *group));
    for (rank_t *rank = ranks; rank < ranks + summary->record->rank_count; rank++) {
        if (!group || order_of_points(rank, group->ranks) != 0) {
            group = &summary->groups[summary->group_count++];
            *group = (group_t){.ranks = rank, .first_call = rank->call_number};
        }
        group->count++;
        group->first_call = min_size(group->first_call, rank->call_number);
        group->last_call = max_size(group->last_call, rank->call_number);
        group->longest_seconds = fmax(group->longest_seconds, rank->call_seconds);
    }
    qsort(summary->groups, summary->group_count, sizeof *group, smallest_first);
}

static void find_missing(summary_t *summary)
{
    const record_t *record = summary->record;
    unsigned next = 0;

    summary->missing = allocated(calloc(record->rank_count + 1, sizeof(rank_range_t)));
    for (size_t i = 0; i <= record->rank_count; i++) {
        unsigned rank =
            i < record->rank_count ? record->ranks[i].rank : (unsigned)record->job_ranks;

        if (rank > next)
            summary->missing[summary->missing_count++] = (rank_range_t){next, rank - 1};
        next = rank + 1;
    }
}

summary_t summary_make(const record_t *record)
{
    summary_t summary = {record, symbols_open(), .late = sorted_ranks(record, latest_first)};

    while (summary.late_count < record->rank_count &&
           summary.late[summary.late_count].late_seconds > 0)
        summary.late_count++;
    if (!record->has_ended)
        find_groups(&summary);
    find_missing(&summary);
    return summary;
}

void summary_free(summary_t *summary)
{
    symbols_close(&summary->symbols);
    free(summary->late);
    free(summary->groups);
    free(summary->missing);
    free(summary->grouped);
}

rank_range_t group_next_range(const group_t *group, size_t *index)
{
    rank_range_t range = {group->ranks[*index].rank, group->ranks[*index].rank};

    while (++*index < group->count && group->ranks[*index].rank == range.last + 1)
        range.last++;
    return range;
}

call_name_t subject_name(const subject_t *subject)
{
    return subject->kind == KIND_NONE ? (call_name_t){"other"}
                                      : call_name(subject->kind, subject->form);
}

job_name_t job_name(uint64_t job)
{
    job_name_t name;

    snprintf(name.text, sizeof name.text, "%016" PRIx64, job);
    return name;
}
