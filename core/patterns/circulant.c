#include "core/patterns/circulant.h"

#include "core/patterns/ring.h"

/* Pacing costs an answer to each segment, which a short pipeline does not earn back. */
enum { FEWEST_PACED = 12 };

circulant_t circulant_graph(int size)
{
    circulant_t graph = {.size = size, .period = ceil_log2((size_t)size)};

    /* Not read back from the array: gcc 12 for Arm moves that load before the first store. */
    for (int k = graph.period, skip = size; k >= 0; k--, skip -= skip / 2)
        graph.skip[k] = skip;
    return graph;
}

/* The first segment to reach a rank: the smallest skip on the greedy path from the root. */
static int base_segment(const circulant_t *graph, int distance)
{
    for (int k = graph->period - 1; k >= 0; k--) {
        if (graph->skip[k] == distance)
            return k;
        if (graph->skip[k] < distance)
            distance -= graph->skip[k];
    }
    return graph->period;
}

/* The search for a rank's receives. In round k it wants the base segment of some rank that lies
 * between skip[k] and skip[k + 1] behind it, and never the same segment twice. */
typedef struct {
    const circulant_t *graph;
    long long goal;  /* the rank, one lap on, so that the ranks behind it are positive */
    uint64_t wanted; /* a bit for each segment still to find */
    int round;
    int found[CIRCULANT_MOST_SKIPS];
} search_t;

static bool lies_behind(const search_t *search, long long rank, int round)
{
    return round <= search->graph->period && rank <= search->goal - search->graph->skip[round];
}

/* Extends the path that has reached `rank` by skips up to `largest`, staying short of `bound`. */
static void extend(search_t *search, long long rank, long long bound, int largest)
{
    for (int k = largest; k >= 0; k--) {
        long long next = rank + search->graph->skip[k];

        if (!(search->wanted >> k & 1) || next >= bound ||
            !lies_behind(search, next, search->round))
            continue;
        if (lies_behind(search, next, search->round + 1))
            extend(search, next, bound, k);
        if (!lies_behind(search, rank, search->round + 1))
            return;
        bound = next;
        search->found[search->round++] = k;
        search->wanted &= ~(UINT64_C(1) << k);
    }
}

void circulant_receives(const circulant_t *graph, int distance, int16_t *segments)
{
    int period = graph->period, base = base_segment(graph, distance);
    search_t search = {.graph = graph,
                       .goal = (long long)graph->size + distance,
                       .wanted = ~(UINT64_C(1) << base)};

    extend(&search, 0, 2LL * graph->size, period);
    for (int k = 0; k < period; k++)
        segments[k] = (int16_t)(search.found[k] == period ? base : search.found[k] - period);
}

schedule_t circulant_schedule(const circulant_t *graph, int distance, segments_t segments)
{
    schedule_t schedule = {.segments = segments, .distance = distance};

    circulant_receives(graph, distance, schedule.in);
    for (int k = 0; k < graph->period; k++) {
        int16_t theirs[CIRCULANT_MOST_SKIPS];

        circulant_receives(graph, ring_ahead(distance, graph->skip[k], graph->size), theirs);
        schedule.out[k] = theirs[k];
    }
    return schedule;
}

int circulant_end(const circulant_t *graph, const schedule_t *schedule)
{
    size_t count = schedule->segments.count;

    return count ? (int)round_up(count - 1, (size_t)graph->period) + graph->period : 0;
}

void plan_circulant_round(plan_t *plan, const circulant_t *graph, const schedule_t *schedule,
                          int rank, int round)
{
    int end = circulant_end(graph, schedule), last = (int)schedule->segments.count - 1;
    int k = round % graph->period, skip = graph->skip[k];
    int idle_rounds = end - (last + graph->period), period_start = round - k - idle_rounds;
    int in = period_start + schedule->in[k], out = period_start + schedule->out[k];
    bool is_root = schedule->distance == 0, faces_root = schedule->distance == graph->size - skip;

    if (round >= end)
        return;
    /* Every link is full in every round, so a segment that overtakes another costs a round. */
    plan->paced |= last >= FEWEST_PACED;
    if (in >= 0 && !is_root)
        plan_receive(plan, ring_behind(rank, skip, graph->size),
                     segment_at(schedule->segments, (size_t)min_int(in, last)));
    if (out >= 0 && !faces_root)
        plan_send(plan, ring_ahead(rank, skip, graph->size),
                  segment_at(schedule->segments, (size_t)min_int(out, last)));
}
