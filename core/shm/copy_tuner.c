#include "core/shm/copy_tuner.h"

#include "core/base/numbers.h"

/* A period starts with a few timed messages each way. The last two count, since the others find the
 * caches cold. A buffer that does not change takes several single copies to settle in the reader's.
 */
enum { PERIOD = 256, TRIALS = 3, DIRECT_TRIALS = 7 };

/* A message of a usual chunk or less is written whole before it is read. */
enum { LONGEST_SERIAL = 32 << 10 };

/* Up to that, up to 64 KiB, and then four times as much in each. */
static size_t size_class(size_t bytes)
{
    return min_size((bytes > LONGEST_SERIAL) +
                        divide_up((size_t)ceil_log2(divide_up(bytes, 64 * KIB)), 2),
                    COPY_TUNER_SIZE_CLASSES - 1);
}

static size_t pace_of(paces_t paces, size_t bytes)
{
    return atomic_load_explicit(&paces[size_class(bytes)], memory_order_relaxed);
}

/* Single copy keeps the writer waiting, so it must win by a margin. For a longer message the ring
 * has costs that are not timed: its waits, and the program's data that it pushes out of the cache.
 */
enum { LONGEST_SHORT = 64 << 10 };
static const double short_margin = 1.05, long_margin = 0.8;

/* A detour that makes the same system call as single copy must not win by chance. */
static const double detour_margin = 1.25;

/* A detour is tried after the other two, so that a few calls never pay for setting it up. One that
 * is far behind, as through TCP, is then tried only once in so many periods. */
enum { FIRST_DETOUR_TRIAL = 32, PERIODS_BETWEEN_POOR_DETOURS = 16 };
static const double far_behind = 1.5;

/* What each path costs, in the unit of a pace. */
typedef struct {
    double ring, direct, detour;
} costs_t;

static double both_paces(paces_t *ours, paces_t *theirs, pace_t pace, size_t bytes)
{
    return (double)(pace_of(ours[pace], bytes) + pace_of(theirs[pace], bytes));
}

/* In an exchange both ends must choose alike, or one of them does two of the three copies. */
static costs_t costs_of(paces_t *ours, paces_t *theirs, departure_t departure)
{
    size_t bytes = departure.bytes;

    if (!departure.one_way)
        return (costs_t){.ring = both_paces(ours, theirs, PACE_INTO_RING, bytes) +
                                 both_paces(ours, theirs, PACE_OUT_OF_RING, bytes),
                         .direct = both_paces(ours, theirs, PACE_DIRECT, bytes),
                         .detour = both_paces(ours, theirs, PACE_DETOUR, bytes)};

    size_t in = pace_of(ours[PACE_INTO_RING], bytes),
           out = pace_of(theirs[PACE_OUT_OF_RING], bytes);
    size_t by_reader = pace_of(theirs[PACE_DIRECT], bytes),
           by_writer = pace_of(ours[PACE_BY_WRITER], bytes);

    /* Each end copies half, and the slower of them counts. */
    return (costs_t){.ring = (double)(bytes <= LONGEST_SERIAL ? in + out : max_size(in, out)),
                     .direct = (double)max_size(by_reader, by_writer) / 2,
                     .detour = (double)pace_of(theirs[PACE_DETOUR], bytes)};
}

advice_t copy_tuner_advise(copy_tuner_t *copy_tuner, paces_t *ours, paces_t *theirs,
                           departure_t departure)
{
    int count = copy_tuner->messages[size_class(departure.bytes)]++, turn = count % PERIOD;

    if (turn < TRIALS)
        return (advice_t){.path = PATH_RING, .timed = true};
    if (turn < TRIALS + DIRECT_TRIALS && departure.may_go_direct)
        return (advice_t){.path = PATH_DIRECT, .timed = true};

    costs_t costs = costs_of(ours, theirs, departure);
    double margin = departure.bytes <= LONGEST_SHORT ? short_margin : long_margin;
    bool direct = departure.may_go_direct && costs.direct * margin < costs.ring;
    double best = direct ? costs.direct : costs.ring / margin;
    bool is_promising =
        costs.detour < best * far_behind || count / PERIOD % PERIODS_BETWEEN_POOR_DETOURS == 0;

    if (departure.may_detour && is_promising && turn >= FIRST_DETOUR_TRIAL &&
        turn < FIRST_DETOUR_TRIAL + TRIALS)
        return (advice_t){.path = PATH_DETOUR, .timed = true};
    if (departure.may_detour && costs.detour > 0 && costs.detour * detour_margin < best)
        return (advice_t){.path = PATH_DETOUR};

    /* The path that a detour must beat is timed just before it, with caches that are as warm. */
    bool precedes_detour = turn >= FIRST_DETOUR_TRIAL - TRIALS && turn < FIRST_DETOUR_TRIAL;
    return (advice_t){.path = direct ? PATH_DIRECT : PATH_RING,
                      .timed = departure.may_detour && precedes_detour};
}

/* Of two trials, the first moves the lines to the other core. A writer's copy leaves the reading
 * of the result still to be paid for, so it must win by a margin. */
enum { EXCHANGE_PERIOD = 128, EXCHANGE_TRIALS = 2 };
static const double writer_margin = 1.15;

bool copy_tuner_favours_writer(copy_tuner_t *copy_tuner, paces_t *ours, paces_t *theirs,
                               size_t bytes)
{
    int turn = copy_tuner->exchanges[size_class(bytes)]++ % EXCHANGE_PERIOD;

    if (turn < 2 * EXCHANGE_TRIALS)
        return turn >= EXCHANGE_TRIALS;

    size_t by_writer =
        pace_of(ours[PACE_BY_WRITER], bytes) + pace_of(theirs[PACE_BY_WRITER], bytes);
    size_t by_reader = pace_of(ours[PACE_DIRECT], bytes) + pace_of(theirs[PACE_DIRECT], bytes);
    return (double)by_writer * writer_margin < (double)by_reader;
}

void copy_tuner_note(copy_tuner_t *copy_tuner, paces_t *ours, pace_t pace, size_t bytes,
                     uint64_t nanoseconds)
{
    uint32_t *previous = &copy_tuner->previous[pace][size_class(bytes)];
    uint32_t latest = (uint32_t)min_size(nanoseconds_per_mib(nanoseconds, bytes), UINT32_MAX);

    atomic_store_explicit(&ours[pace][size_class(bytes)],
                          *previous && *previous < latest ? *previous : latest,
                          memory_order_relaxed);
    *previous = latest;
}
