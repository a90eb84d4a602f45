#include "tools/record/waiting.h"

#include "tools/util/errors.h"

#include <math.h>
#include <stdlib.h>

/* Ranks leave MPI_Init at different times, and are descheduled now and then. */
static const double least_late_seconds = 0.05, least_late_fraction = 0.05;

typedef struct {
    uint64_t communicator;
    uint64_t kind : 16, form : 16, size_class : 32;
} series_key_t;

typedef struct {
    double calls, seconds;
} total_t;

typedef struct {
    series_key_t key;
    size_t ranks;  /* of the communicator, if it has one group */
    total_t rank;  /* of the rank that is being read */
    double lowest; /* of the ranks' mean seconds a call; 0 until one has made a call */
    uint32_t octave;
    total_t quick[QUICK_OCTAVES]; /* as in a site, but of all ranks */
} series_t;

typedef struct part {
    series_t *series;
    cost_t *cost;
    float calls, seconds;
    uint32_t rank; /* its index in the record */
} part_t;

/* A call's duration tells something only if it blocks, and moves as much as the others do. */
static bool calls_are_alike(const subject_t *subject)
{
    return (subject->form == RECORDED_BLOCKING || subject->form == RECORDED_SHMEM) &&
           (subject->size_class > 0 || kind_operation(subject->kind) == OP_BARRIER);
}

static void add_quick_calls(series_t *series, const stored_site_t *site)
{
    total_t *quick = series->quick;

    if (quick[0].calls == 0 || site->octave < series->octave) {
        quick[1] = site->octave + 1 == series->octave ? quick[0] : (total_t){0};
        quick[0] = (total_t){0};
        series->octave = site->octave;
    }
    for (size_t i = 0, to = site->octave - series->octave; to < QUICK_OCTAVES; i++, to++) {
        quick[to].calls += site->quick_calls[i];
        quick[to].seconds += (double)site->quick_nanoseconds[i] / 1e9;
    }
}

void waiting_add(waiting_t *waiting, const stored_site_t *site, cost_t *cost)
{
    const subject_t *subject = &cost->subject;
    const series_key_t key = {site->subject.communicator.id, subject->kind, subject->form,
                              subject->size_class};

    if (subject->kind == KIND_NONE)
        return;
    waiting->series.key_bytes = sizeof key;
    waiting->series.entry_bytes = sizeof(series_t);

    series_t *series = table_entry(&waiting->series, &key);
    total_t total = {(double)site->all.calls, (double)site->all.nanoseconds / 1e9};

    series->ranks = subject->remote_ranks ? 0 : subject->ranks;
    series->rank.calls += total.calls;
    series->rank.seconds += total.seconds;
    if (site->quick_calls[0] > 0 && calls_are_alike(subject))
        add_quick_calls(series, site);
    waiting->parts = with_room_for_one_more(waiting->parts, waiting->count, sizeof(part_t));
    waiting->parts[waiting->count++] =
        (part_t){series, cost, (float)total.calls, (float)total.seconds, 0};
}

void waiting_end_rank(waiting_t *waiting, size_t index)
{
    for (; waiting->first_of_rank < waiting->count; waiting->first_of_rank++) {
        part_t *part = &waiting->parts[waiting->first_of_rank];
        series_t *series = part->series;
        double mean = series->rank.calls > 0 ? series->rank.seconds / series->rank.calls : 0;

        part->rank = (uint32_t)index;
        if (mean > 0 && (series->lowest == 0 || mean < series->lowest))
            series->lowest = mean;
        series->rank = (total_t){0};
    }
}

/* Whoever comes last does not wait. If that is always one rank, its mean is the transfer. If the
 * ranks take turns, the quickest calls are. */
static double transfer_seconds(const series_t *series)
{
    double calls = series->quick[0].calls + series->quick[1].calls;
    double seconds = series->quick[0].seconds + series->quick[1].seconds;

    return calls > 0 ? fmin(series->lowest, seconds / calls) : series->lowest;
}

static double wait_seconds(const part_t *part)
{
    return fmax(part->seconds - part->calls * transfer_seconds(part->series), 0);
}

static int by_communicator(const void *left, const void *right)
{
    const part_t *a = left, *b = right;
    uint64_t first = a->series->key.communicator, second = b->series->key.communicator;

    return first != second ? (first > second) - (first < second)
                           : (a->rank > b->rank) - (a->rank < b->rank);
}

static int ascending(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;

    return (a > b) - (a < b);
}

/* A rank, while one communicator's are compared. */
typedef struct {
    size_t index;
    double waited; /* on that communicator */
} member_t;

typedef struct {
    record_t *record;
    member_t *members;
    double *scratch;
    double *behind; /* for each rank: the most by which it has waited less in all than its peers */
} blame_t;

/* If the communicator has all the job's ranks, one that has made no call on it is a member too. */
static size_t list_members(const blame_t *blame, const part_t *parts, size_t count)
{
    bool has_all = parts->series->ranks == blame->record->job_ranks;
    size_t members = 0;

    for (; has_all && members < blame->record->rank_count; members++)
        blame->members[members] = (member_t){members, 0};
    for (const part_t *part = parts; part < parts + count; part++) {
        if (!has_all && (part == parts || part->rank != part[-1].rank))
            blame->members[members++] = (member_t){part->rank, 0};
        blame->members[has_all ? part->rank : members - 1].waited += wait_seconds(part);
    }
    return members;
}

static double median(double *values, size_t count)
{
    qsort(values, count, sizeof *values, ascending);
    return values[count / 2];
}

static void compare_members(const blame_t *blame, size_t count)
{
    const member_t *members = blame->members;
    rank_t *ranks = blame->record->ranks;

    for (size_t i = 0; i < count; i++)
        blame->scratch[i] = members[i].waited;

    double usual_here = median(blame->scratch, count);
    for (size_t i = 0; i < count; i++)
        blame->scratch[i] = ranks[members[i].index].wait_seconds;

    double usual_in_all = median(blame->scratch, count);
    for (size_t i = 0; i < count; i++) {
        size_t index = members[i].index;

        ranks[index].late_seconds += fmax(usual_here - members[i].waited, 0);
        blame->behind[index] = fmax(blame->behind[index], usual_in_all - ranks[index].wait_seconds);
    }
}

/* A rank that is late on one communicator only because it waited on another is not to blame. */
static void find_late_ranks(waiting_t *waiting, record_t *record)
{
    const part_t *parts = waiting->parts;
    size_t ranks = record->rank_count;
    blame_t blame = {record, allocated(calloc(ranks, sizeof(member_t))),
                     allocated(calloc(ranks, sizeof(double))),
                     allocated(calloc(ranks, sizeof(double)))};

    qsort(waiting->parts, waiting->count, sizeof *parts, by_communicator);
    for (size_t first = 0, end = 0; first < waiting->count; first = end) {
        while (end < waiting->count &&
               parts[end].series->key.communicator == parts[first].series->key.communicator)
            end++;
        compare_members(&blame, list_members(&blame, parts + first, end - first));
    }

    double least = fmax(least_late_seconds, least_late_fraction * record->run_seconds);
    for (size_t i = 0; i < ranks; i++) {
        double seconds = fmin(record->ranks[i].late_seconds, blame.behind[i]);

        record->ranks[i].late_seconds = seconds >= least ? seconds : 0;
    }
    free(blame.members);
    free(blame.scratch);
    free(blame.behind);
}

void waiting_conclude(waiting_t *waiting, record_t *record)
{
    for (size_t i = 0; i < waiting->count; i++) {
        const part_t *part = &waiting->parts[i];

        part->cost->wait_seconds += wait_seconds(part);
        record->ranks[part->rank].wait_seconds += wait_seconds(part);
    }
    if (waiting->count > 0)
        find_late_ranks(waiting, record);
    free(waiting->parts);
    table_free(&waiting->series);
}
