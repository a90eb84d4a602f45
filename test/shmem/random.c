/* Random calls on random active sets, back to back and among puts and atomics. All PEs draw the
 * same numbers. */
#include "test/shmem/random.h"

#include <malloc.h>
#include <shmem.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "core/base/numbers.h"
#include "test/shmem/scenarios.h"
#include "tools/util/counters.h"

enum { LARGEST_LOG_COUNT = 16, SLACK = 64, ROOM = 1 << 20 /* words */ };

enum { CALLS = 1000, FEWEST_SETS = 1000, MOST_STEPS = 8192, WIDEST_GAP = 3 };

/* What the members do to each other just before one call. */
typedef struct {
    uint32_t letter; /* put by the member before */
    uint32_t sum;    /* on the root: each member adds one */
    uint32_t turns;  /* the member before fetches and adds */
} traffic_t;

static traffic_t static_traffic[MOST_STEPS], *heap_traffic, expected[MOST_STEPS];
static int steps;

static uint32_t static_source[ROOM], static_target[ROOM];
static uint32_t *heap_source, *heap_target;

static size_t below(size_t bound)
{
    return (size_t)lrand48() % bound;
}

int int_below(int bound)
{
    return (int)below((size_t)bound);
}

active_set_t draw_set(void)
{
    int pes = shmem_n_pes();
    active_set_t set = {0, 0, pes};

    if (below(4) == 0)
        return set;
    set.log_stride = below(2) ? 0 : int_below(4);
    set.start = int_below(1 + int_below(pes));
    int most = ((pes - 1 - set.start) >> set.log_stride) + 1;
    set.size = below(2) ? most : 1 + int_below(most);
    return set;
}

/* Spread over the orders of magnitude; half lie next to a power of two. */
static size_t draw_count(size_t most)
{
    size_t power = (size_t)1 << below(LARGEST_LOG_COUNT + 1);

    if (below(10) == 0)
        return 0;
    return min_size(below(2) ? 1 + below(power) : power - 1 + below(3), most);
}

static uint32_t *draw_buffer(uint32_t *heap, uint32_t *fixed, size_t width)
{
    uint32_t *base = below(2) ? heap : fixed;

    return base + GUARD + below(SLACK / 2) * width;
}

static traffic_t *traffic_of(int step)
{
    return (step % 2 ? heap_traffic : static_traffic) + step;
}

/* The fetch needs an answer from a PE that may be waiting in the call already. */
static void send_traffic(const trial_t *trial, int step, int me)
{
    traffic_t *traffic = traffic_of(step);
    int next = trial_pe_of(trial, (me + 1) % trial->set.size);

    expected[step] = (traffic_t){trial->salt, me == trial->root ? (uint32_t)trial->set.size : 0, 1};
    expect(shmem_uint_atomic_fetch_inc(&traffic->turns, next) == 0, "a wrong fetch in step %d",
           step);
    shmem_put32_nbi(&traffic->letter, &expected[step].letter, 1, next);
    shmem_uint_atomic_inc(&traffic->sum, trial_pe_of(trial, trial->root));
}

static void verify_traffic(int step)
{
    const traffic_t *found = traffic_of(step), *wanted = &expected[step];

    expect(found->letter == wanted->letter, "the put of step %d is missing after a barrier", step);
    expect(found->sum == wanted->sum && found->turns == wanted->turns,
           "an atomic of step %d is missing after a barrier", step);
}

void verify_all_traffic(void)
{
    meet();
    for (int step = 0; step < steps; step++)
        verify_traffic(step);
}

/* `room` is the most words that a buffer may take. */
static void run_within(trial_t trial, size_t room)
{
    const active_set_t set = trial.set;
    size_t counts[MOST_PES];

    trial.counts = counts;
    trial.routine = (routine_t)below(ROUTINES);
    trial.width = 1 + below(2);
    trial.root = int_below(set.size);
    trial.salt = (uint32_t)lrand48();
    if (trial.routine == ALLTOALL && below(2)) {
        trial.source_gap = below(WIDEST_GAP + 1);
        trial.target_gap = below(WIDEST_GAP + 1);
        room /= WIDEST_GAP + 1;
    }
    for (int i = 0; i < set.size; i++)
        counts[i] = draw_count(room / trial.width / (size_t)set.size);
    trial.target = draw_buffer(heap_target, static_target, trial.width);
    trial.source = draw_buffer(heap_source, static_source, trial.width);

    size_t placement = trial.source_gap > trial.target_gap ? 2 : below(6);
    int me = trial_own_index(&trial), step = steps++;
    bool with_traffic = trial.routine == BARRIER || below(4) == 0;

    expect(step < MOST_STEPS, "more than %d steps", MOST_STEPS);
    if (me < 0)
        return;
    if (placement == 0)
        trial.source = trial.target;
    else if (placement == 1 && trial.routine != ALLTOALL)
        trial.source = trial.target + trial_offset(&trial, me);
    if (with_traffic)
        send_traffic(&trial, step, me);
    trial_run(&trial);
    if (trial.routine == BARRIER)
        verify_traffic(step);
}

void random_call(trial_t members)
{
    run_within(members, ROOM - 2 * GUARD - SLACK);
}

static uint32_t agree_on_seed(void)
{
    static int seed;
    const char *given = getenv("NEWCOLL_SEED");

    if (shmem_my_pe() == 0) {
        seed = given ? (int)strtol(given, NULL, 10) : (int)time(NULL);
        printf("NEWCOLL_SEED=%d\n", seed);
        fflush(stdout);
    }
    meet();
    return (uint32_t)shmem_int_g(&seed, 0);
}

void random_prepare(void)
{
    expect(shmem_n_pes() <= MOST_PES, "at most %d PEs", MOST_PES);
    heap_source = words_allocate(ROOM);
    heap_target = words_allocate(ROOM);
    heap_traffic = (traffic_t *)words_allocate(MOST_STEPS * sizeof(traffic_t) / sizeof(uint32_t));
    for (int step = 0; step < MOST_STEPS; step++)
        *traffic_of(step) = expected[step] = (traffic_t){0};
    steps = 0;
    srand48(agree_on_seed());
}

void scenario_random(void)
{
    random_prepare();

    /* A set keeps being used for a while, so that calls meet what earlier ones left. */
    active_set_t sets[] = {draw_set(), draw_set(), draw_set()};
    for (int i = 0; i < CALLS; i++) {
        if (below(10) == 0)
            sets[below(COUNT_OF(sets))] = draw_set();
        random_call((trial_t){.set = sets[below(COUNT_OF(sets))]});
    }
    verify_all_traffic();
}

/* Makes a short call on every set of two PEs or more. Returns how many of them have this PE. */
static size_t walk_all_sets(void)
{
    int pes = shmem_n_pes(), first_step = steps;
    size_t own = 0;
    active_set_t set;

    for (set.log_stride = 0; 1 << set.log_stride < pes; set.log_stride++)
        for (set.size = 2; (set.size - 1) << set.log_stride < pes; set.size++)
            for (set.start = 0; set.start + ((set.size - 1) << set.log_stride) < pes; set.start++) {
                run_within((trial_t){.set = set}, KIB);
                own += own_index(set) >= 0;
            }
    expect(steps - first_step >= FEWEST_SETS, "%d PEs have only %d sets", pes, steps - first_step);
    verify_all_traffic();
    return own;
}

size_t bytes_allocated(void)
{
    struct mallinfo2 usage = mallinfo2();

    return usage.uordblks + usage.hblkhd;
}

/* The allowance is for what does not grow with the sets, such as UCX's pools. */
void scenario_sets(void)
{
    const size_t bytes_a_set = 6 * KIB, allowance = MIB / 2;

    random_prepare();

    unsigned long long mapped = counter("shm_mapped");
    size_t before = bytes_allocated();
    size_t sets = walk_all_sets(), after = bytes_allocated();
    expect(after <= before + sets * bytes_a_set + allowance, "%zu sets took %zu bytes", sets,
           after - before);
    expect(mapped > 0 && counter("shm_mapped") == mapped,
           "shared memory went from %llu to %llu bytes", mapped, counter("shm_mapped"));
}
