#include "test/shmem/trial.h"

#include <shmem.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

static const uint32_t untouched = 0xdeadbeef;
static atomic_ullong calls;

void expect(bool condition, const char *format, ...)
{
    char text[512];
    va_list arguments;

    if (condition)
        return;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    fprintf(stderr, "FAILED on PE %d: %s\n", shmem_my_pe(), text);
    shmem_global_exit(EXIT_FAILURE);
}

active_set_t all_pes(void)
{
    return (active_set_t){0, 0, shmem_n_pes()};
}

int own_index(active_set_t set)
{
    int distance = shmem_my_pe() - set.start;
    int index = distance / (1 << set.log_stride);

    return distance >= 0 && index << set.log_stride == distance && index < set.size ? index : -1;
}

int roster_index(const roster_t *team, int pe)
{
    for (int i = 0; i < team->size; i++)
        if (team->pes[i] == pe)
            return i;
    return -1;
}

int trial_own_index(const trial_t *trial)
{
    return trial->team ? roster_index(trial->team, shmem_my_pe()) : own_index(trial->set);
}

int trial_pe_of(const trial_t *trial, int member)
{
    return trial->team ? trial->team->pes[member]
                       : trial->set.start + (member << trial->set.log_stride);
}

static size_t count_of(const trial_t *trial, int member)
{
    return trial->counts[trial->routine == COLLECT ? member : 0];
}

static size_t words_of(const trial_t *trial, int member)
{
    return count_of(trial, member) * trial->width;
}

size_t trial_offset(const trial_t *trial, int member)
{
    size_t offset = 0;

    if (trial->routine == BARRIER)
        return 0;
    if (trial->routine == BROADCAST || trial->routine == REDUCE)
        return member == trial->set.size ? words_of(trial, 0) : 0;
    for (int i = 0; i < member; i++)
        offset += words_of(trial, i) * (1 + trial->target_gap);
    return offset;
}

/* Words that start at `first` and go up by `step`. */
typedef struct {
    uint32_t first, step;
} series_t;

static series_t data_of(const trial_t *trial, int member)
{
    return (series_t){trial->salt + (uint32_t)member * 0x01000193, 0x9e3779b1};
}

static uint32_t word_at(series_t series, size_t index)
{
    return series.first + (uint32_t)index * series.step;
}

static void fill(uint32_t *words, size_t count, series_t series)
{
    for (size_t i = 0; i < count; i++)
        words[i] = word_at(series, i);
}

static void expect_all_right(const trial_t *trial, const char *what, size_t right, size_t count)
{
    static const char *const names[ROUTINES] = {"broadcast", "fcollect", "collect",
                                                "reduce",    "alltoall", "barrier"};

    expect(right == count,
           "shmem_%s%zu on %s of %d from PE %d to %d, root %d, target %p, source %p: "
           "word %zu of %zu of %s is wrong",
           names[trial->routine], trial->width * 32, trial->team ? "a team" : "a set",
           trial->set.size, trial_pe_of(trial, 0), trial_pe_of(trial, trial->set.size - 1),
           trial->root, (void *)trial->target, (void *)trial->source, right, count, what);
}

static void verify(const trial_t *trial, const char *what, const uint32_t *words, size_t count,
                   series_t series)
{
    size_t i = 0;

    while (i < count && words[i] == word_at(series, i))
        i++;
    expect_all_right(trial, what, i, count);
}

static uint32_t reduced_word(const trial_t *trial, size_t index)
{
    uint32_t result = 0;

    for (int member = 0; member < trial->set.size; member++) {
        uint32_t word = word_at(data_of(trial, member), index);

        result = trial->width == 2 ? result ^ word : result + word;
    }
    return result;
}

/* A gap keeps what it had, which is a part of the source where the two overlap. */
static uint32_t exchanged_word(const trial_t *trial, size_t index, int me, size_t source_words)
{
    size_t place = index / trial->width, element = place / (1 + trial->target_gap);
    size_t count = trial->counts[0];
    size_t in_source =
        ((uintptr_t)(trial->target + index) - (uintptr_t)trial->source) / sizeof(uint32_t);

    if (place % (1 + trial->target_gap) != 0)
        return in_source < source_words ? word_at(data_of(trial, me), in_source) : untouched;

    size_t origin = ((size_t)me * count + element % count) * (1 + trial->source_gap);
    return word_at(data_of(trial, (int)(element / count)),
                   origin * trial->width + index % trial->width);
}

static void verify_computed(const trial_t *trial, size_t total, int me, size_t source_words)
{
    size_t i = 0;

    while (i < total && trial->target[i] == (trial->routine == REDUCE
                                                 ? reduced_word(trial, i)
                                                 : exchanged_word(trial, i, me, source_words)))
        i++;
    expect_all_right(trial, "the target", i, total);
}

void *unwritable(void)
{
    static const long sync[SHMEM_SYNC_SIZE] = {SHMEM_SYNC_VALUE, SHMEM_SYNC_VALUE,
                                               SHMEM_SYNC_VALUE};

    return (void *)sync;
}

static void call_binding(const trial_t *trial, size_t count)
{
    int start = trial->set.start, log_stride = trial->set.log_stride, size = trial->set.size;
    void *target = trial->target, *source = trial->source, *sync = unwritable();
    bool wide = trial->width == 2;

    if (trial->routine == BROADCAST) {
        (wide ? shmem_broadcast64 : shmem_broadcast32)(target, source, count, trial->root, start,
                                                       log_stride, size, sync);
    } else if (trial->routine == FCOLLECT) {
        (wide ? shmem_fcollect64 : shmem_fcollect32)(target, source, count, start, log_stride, size,
                                                     sync);
    } else if (trial->routine == COLLECT) {
        (wide ? shmem_collect64 : shmem_collect32)(target, source, count, start, log_stride, size,
                                                   sync);
    } else if (trial->routine == REDUCE && wide) {
        shmem_longlong_xor_to_all(target, source, (int)count, start, log_stride, size, sync, sync);
    } else if (trial->routine == REDUCE) {
        shmem_int_sum_to_all(target, source, (int)count, start, log_stride, size, sync, sync);
    } else if (trial->routine == ALLTOALL && trial->source_gap + trial->target_gap == 0) {
        (wide ? shmem_alltoall64 : shmem_alltoall32)(target, source, count, start, log_stride, size,
                                                     sync);
    } else if (trial->routine == ALLTOALL) {
        (wide ? shmem_alltoalls64 : shmem_alltoalls32)(
            target, source, 1 + (ptrdiff_t)trial->target_gap, 1 + (ptrdiff_t)trial->source_gap,
            count, start, log_stride, size, sync);
    } else if (wide) {
        shmem_barrier(start, log_stride, size, sync);
    } else {
        shmem_quiet();
        shmem_sync(start, log_stride, size, sync);
    }
}

static size_t source_words_of(const trial_t *trial, int member)
{
    if (trial->routine == ALLTOALL)
        return words_of(trial, member) * (size_t)trial->set.size * (1 + trial->source_gap);
    return trial->routine == BARRIER ? 0 : words_of(trial, member);
}

void trial_run(const trial_t *trial)
{
    int me = trial_own_index(trial);
    if (me < 0)
        return;

    const series_t blank = {untouched, 0};
    size_t total = trial_offset(trial, trial->set.size);
    size_t own = source_words_of(trial, me);
    bool apart = (uintptr_t)trial->source - (uintptr_t)trial->target >= total * sizeof(uint32_t);

    fill(trial->target - GUARD, GUARD + total + GUARD, blank);
    fill(trial->source, own, data_of(trial, me));
    (trial->call ? trial->call : call_binding)(trial, count_of(trial, me));
    count_call();

    if (trial->routine == REDUCE || trial->routine == ALLTOALL)
        verify_computed(trial, total, me, own);
    else if (trial->routine == FCOLLECT || trial->routine == COLLECT)
        for (int member = 0; member < trial->set.size; member++)
            verify(trial, "a block", trial->target + trial_offset(trial, member),
                   words_of(trial, member), data_of(trial, member));
    else if (me == trial->root && apart && !trial->team)
        verify(trial, "the root's target", trial->target, total, blank);
    else
        verify(trial, "the target", trial->target, total, data_of(trial, trial->root));
    verify(trial, "the guard before the target", trial->target - GUARD, GUARD, blank);
    verify(trial, "the guard after the target", trial->target + total, GUARD, blank);
    if (apart)
        verify(trial, "the source", trial->source, own, data_of(trial, me));
    /* The source is the program's again: a peer that still reads it must get wrong data. */
    fill(trial->source, own, blank);
}

void meet(void)
{
    shmem_barrier_all();
    count_call();
}

void count_call(void)
{
    calls++;
}

unsigned long long calls_counted(void)
{
    return calls;
}
