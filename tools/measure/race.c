#include "tools/measure/race.h"

#include "tools/measure/contents.h"
#include "tools/measure/rounds.h"
#include "tools/util/errors.h"

#include <math.h>
#include <sched.h>
#include <string.h>
#include <time.h>

enum {
    WARM_CALLS = 8,
    FEWEST_WARM_CALLS = 1, /* at full size, after the proof */
    FEWEST_ROUNDS = 4,
    AIMED_ROUNDS = 50,
    MOST_ROUNDS = 1000,
    MOST_CALLS = 1 << 16, /* in a round */
    QUICK_REWRITE = 512,  /* bytes that take less time to write than the clock takes to read */
    BARRIERS_OF_REST = 3,
    COLD_WARM_CALLS = 30,
    COLD_SMALL = 8 << 10, /* bytes */
    COLD_SMALL_CALLS = 1000,
    COLD_LARGE_CALLS = 100
};

typedef struct {
    const race_t *race;
    buffers_t buffers;
    caller_t callers[MOST_SIDES];
    int calls; /* of each side in a round */
    int turn;  /* of the next round's first call */
    double deadline;
    double rest; /* before an isolated call */
    double work; /* between a call's start and its wait */
} heat_t;

static void heat_open(heat_t *heat, const race_t *race, size_t bytes)
{
    traffic_t traffic = {race->workload, race->job->size, bytes};

    *heat = (heat_t){.race = race, .buffers = buffers_create(&traffic, race->job->rank)};
    for (int side = 0; side < race->sides; side++)
        heat->callers[side] = caller_create(&heat->buffers, race->comms[side], race->form);
}

static void heat_close(heat_t *heat)
{
    for (int side = 0; side < heat->race->sides; side++)
        caller_free(&heat->callers[side]);
    buffers_free(&heat->buffers);
}

static void verify(const heat_t *heat, int side, int turn)
{
    const race_t *race = heat->race;
    const char *missing = contents_check(&heat->buffers, turn);

    if (missing)
        fail("wrong result from %s: after a %s %s of %zu bytes, rank %d does not hold %s",
             provider_name(race->candidates[side].provider), form_name(race->form),
             race->workload->name, heat->buffers.traffic.bytes, race->job->rank, missing);
}

/* An isolated call rests after its barrier. Otherwise the first ranks' data would hold up the
 * barrier's last messages, and the last ranks would start their clocks with the call half done. */
static void line_up(const heat_t *heat)
{
    MPI_Barrier(heat->race->job->comm);
    for (double end = seconds_now() + heat->rest; seconds_now() < end;)
        if (heat->rest > 20e-6)
            sched_yield();
}

static double processor_seconds(void)
{
    struct timespec now;

    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/* The work counts this thread's own time, so that a progress thread on its core lengthens it. */
static void call_around_work(const heat_t *heat, int side, int turn)
{
    caller_start(&heat->callers[side], turn);
    for (double end = processor_seconds() + heat->work; processor_seconds() < end;)
        continue;
    caller_wait(&heat->callers[side], turn);
}

static bool is_isolated(const race_t *race)
{
    return race->pace == PACE_ISOLATED || race->pace == PACE_OVERLAP;
}

/* The slowest rank's time for `calls` calls back to back, without the rewrites between them. */
static double time_calls(heat_t *heat, int side, int turn, int calls)
{
    buffers_t *buffers = &heat->buffers;
    bool stops_clock = buffers->output > QUICK_REWRITE;
    double spent = 0;

    contents_rewrite(buffers);
    line_up(heat);
    double start = seconds_now();
    if (heat->work > 0)
        call_around_work(heat, side, turn);
    else
        caller_call(&heat->callers[side], turn);
    for (int call = 1; call < calls; call++) {
        if (stops_clock)
            spent += seconds_now() - start;
        contents_rewrite(buffers);
        turn = turn + 1 < buffers->turns ? turn + 1 : 0;
        if (stops_clock)
            start = seconds_now();
        caller_call(&heat->callers[side], turn);
    }
    /* Ranks may share cores, so none verifies while another is being timed. */
    spent = job_max(heat->race->job, spent + seconds_now() - start);
    verify(heat, side, turn);
    return spent;
}

/* The mean time of one of the side's calls in this round. */
static double take_turn(void *context, int side)
{
    heat_t *heat = context;
    int batch = is_isolated(heat->race) ? 1 : heat->calls;
    double seconds = 0;

    for (int call = 0; call < heat->calls; call += batch)
        seconds += time_calls(heat, side, (heat->turn + call) % heat->buffers.turns, batch);
    return seconds / heat->calls;
}

static void rotate_root(heat_t *heat)
{
    heat->turn = (heat->turn + heat->calls) % heat->buffers.turns;
}

/* Rounds come in pairs, so that each side goes first equally often. */
static bool goes_on(void *context, size_t rounds_done, times_t latest)
{
    heat_t *heat = context;

    (void)latest;
    rotate_root(heat);
    return rounds_done < FEWEST_ROUNDS || rounds_done % 2 ||
           job_elapsed(heat->race->job) < heat->deadline;
}

/* Gives every side the same calls. */
static rounds_t rounds_of(heat_t *heat, int calls)
{
    heat->calls = calls;
    return (rounds_t){heat->race->sides, MOST_ROUNDS, take_turn, goes_on, heat};
}

/* A round whose times do not count. Returns how long it took in all. */
static double rehearse(heat_t *heat, int number, int calls)
{
    rounds_t rounds = rounds_of(heat, calls);
    double start = seconds_now();

    rounds_run_one(&rounds, (size_t)number);
    rotate_root(heat);
    return job_max(heat->race->job, seconds_now() - start);
}

/* Small calls set up the connections and shared memory, however slow the large ones will be. */
void race_open(race_t *race)
{
    heat_t heat;

    for (int side = 0; side < race->sides; side++)
        race->comms[side] =
            candidate_communicator(race->job, &race->candidates[side], race->workload->kind);
    if (race->pace == PACE_COLD)
        return;
    heat_open(&heat, race, workload_block(race->workload, sizeof(double)));
    rehearse(&heat, 0, WARM_CALLS);
    heat_close(&heat);
}

void race_close(race_t *race)
{
    for (int side = 0; side < race->sides; side++)
        MPI_Comm_free(&race->comms[side]);
}

static service_t prove_sides(heat_t *heat)
{
    const race_t *race = heat->race;
    service_t services[MOST_SIDES] = {0};

    for (int side = 0; side < race->sides; side++) {
        contents_rewrite(&heat->buffers);
        services[side] = candidate_prove(race->job, &race->candidates[side], &heat->callers[side]);
        verify(heat, side, 0);
    }
    return services[SUBJECT];
}

static double rest_for(const race_t *race)
{
    double barriers[WARM_CALLS];

    for (size_t i = 0; i < WARM_CALLS; i++) {
        double start = seconds_now();

        MPI_Barrier(race->job->comm);
        barriers[i] = seconds_now() - start;
    }
    return fmax(race->rest, BARRIERS_OF_REST * job_max(race->job, median(barriers, WARM_CALLS)));
}

/* Returns the time of the quickest round of one call. */
static double warm_up(heat_t *heat, double seconds)
{
    double spent = 0, quickest = INFINITY;

    for (int call = 0; call < FEWEST_WARM_CALLS || (call < WARM_CALLS && spent < seconds); call++) {
        double cost = rehearse(heat, call, 1);

        quickest = fmin(quickest, cost);
        spent += cost;
    }
    return quickest;
}

/* How many calls make a round last about `seconds`, given that one takes `cost`. */
static int calls_for(heat_t *heat, double seconds, double cost)
{
    int calls = 1, turns = heat->buffers.turns;

    for (int step = 0; step < 3 && 2 * cost < seconds; step++) {
        calls = (int)fmin(MOST_CALLS, calls * seconds / cost);
        cost = rehearse(heat, step, calls);
    }
    return calls < turns ? calls : calls - calls % turns;
}

static void run_warm(heat_t *heat, double seconds, result_t *result)
{
    result->service = prove_sides(heat);
    heat->rest = is_isolated(heat->race) ? rest_for(heat->race) : 0;

    double cost = warm_up(heat, seconds / 3);
    rounds_t rounds = rounds_of(heat, calls_for(heat, seconds / AIMED_ROUNDS, cost));
    comparison_t comparison = rounds_run(&rounds);

    memcpy(result->seconds, comparison.medians, sizeof result->seconds);
    result->speedup = comparison.speedup;
    result->low = comparison.low;
    result->high = comparison.high;
}

/* A third of the time goes to the calls alone. */
static void run_overlapped(heat_t *heat, double seconds, result_t *result)
{
    result_t alone = {0};

    heat->deadline -= 2 * seconds / 3;
    run_warm(heat, seconds / 3, &alone);
    heat->deadline += 2 * seconds / 3;
    heat->work = fmax(alone.seconds[SUBJECT], alone.seconds[PEER]);
    run_warm(heat, 2 * seconds / 3, result);
    for (int side = 0; side < heat->race->sides; side++)
        result->hidden[side] =
            fmin(1, fmax(0, 1 - (result->seconds[side] - heat->work) / alone.seconds[side]));
}

/* Gives the slowest rank's mean time, and returns the largest standard error of any rank's. */
static double time_cold_calls(heat_t *heat, int side, double *mean)
{
    const job_t *job = heat->race->job;
    int calls = heat->buffers.traffic.bytes <= COLD_SMALL ? COLD_SMALL_CALLS : COLD_LARGE_CALLS;
    double sum = 0, squares = 0;

    contents_rewrite(&heat->buffers);
    for (int call = -COLD_WARM_CALLS; call < calls; call++) {
        MPI_Barrier(job->comm);

        double start = seconds_now();
        caller_call(&heat->callers[side], 0);

        double spent = call < 0 ? 0 : seconds_now() - start;
        sum += spent;
        squares += spent * spent;
    }
    *mean = job_max(job, sum / calls);
    verify(heat, side, 0);
    return job_max(job, standard_error(sum, squares, calls));
}

/* The proof comes last, since its calls would be more warm-up. */
static void run_cold(heat_t *heat, result_t *result)
{
    double doubt = 0;

    for (int side = 0; side < heat->race->sides; side++) {
        double error = time_cold_calls(heat, side, &result->seconds[side]);

        doubt = hypot(doubt, error / result->seconds[side]);
    }
    result->speedup = result->seconds[PEER] / result->seconds[SUBJECT];
    result->low = result->speedup / exp(NORMAL_95 * doubt);
    result->high = result->speedup * exp(NORMAL_95 * doubt);
    result->service = prove_sides(heat);
}

result_t race_run(const race_t *race, size_t bytes, double seconds)
{
    double deadline = job_elapsed(race->job) + seconds;
    result_t result = {.bytes = bytes};
    heat_t heat;

    heat_open(&heat, race, bytes);
    heat.deadline = deadline;
    if (race->pace == PACE_COLD)
        run_cold(&heat, &result);
    else if (race->pace == PACE_OVERLAP)
        run_overlapped(&heat, seconds, &result);
    else
        run_warm(&heat, seconds, &result);
    result.least_cost =
        (1 + FEWEST_WARM_CALLS + FEWEST_ROUNDS) * (result.seconds[SUBJECT] + result.seconds[PEER]);
    heat_close(&heat);
    return result;
}
