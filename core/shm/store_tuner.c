#include "core/shm/store_tuner.h"

#include <stdatomic.h>

#include "core/base/clock.h"
#include "core/base/copy.h"
#include "core/base/numbers.h"

/* A prime, so that the trials do not always fall on one reader or one part of a message. */
enum { PERIOD = 509, TRIALS = 2 * STORES_COUNT };

/* Up to here a write to memory costs more than the few lines that it need not fetch. */
enum { LONGEST_UNTIMED = 2 << 10 };

/* The reader then has to fetch from memory too, which the writer's clock does not show. */
static const double margin = 1.4;

static trials_t *trials_of(store_tuner_t *store_tuner, size_t bytes)
{
    size_t doublings = (size_t)ceil_log2(divide_up(bytes, 2 * (size_t)LONGEST_UNTIMED));

    return &store_tuner->by_size[min_size(doublings, STORE_TUNER_SIZE_CLASSES - 1)];
}

/* A wrong turn to memory costs much, so that way must win twice in a row. */
static void judge(trials_t *trials)
{
    const uint64_t *paces = trials->paces;
    stores_t cached = paces[STORES_STRING] < paces[STORES_PLAIN] ? STORES_STRING : STORES_PLAIN;
    bool memory_won = (double)paces[STORES_PAST_CACHE] * margin < (double)paces[cached];

    trials->best = memory_won && trials->memory_won ? STORES_PAST_CACHE : cached;
    trials->memory_won = memory_won;
}

store_advice_t store_tuner_advise(store_tuner_t *store_tuner, size_t bytes)
{
    if (bytes <= LONGEST_UNTIMED)
        return (store_advice_t){.stores = STORES_STRING};

    trials_t *trials = trials_of(store_tuner, bytes);
    uint32_t turn = trials->writes++ % PERIOD;

    if (turn < STORES_COUNT)
        trials->paces[turn] = UINT64_MAX;
    if (turn < TRIALS)
        return (store_advice_t){.stores = turn % STORES_COUNT, .timed = true};
    if (turn == TRIALS)
        judge(trials);
    return (store_advice_t){.stores = trials->best};
}

void store_tuner_note(store_tuner_t *store_tuner, stores_t stores, size_t bytes,
                      uint64_t nanoseconds)
{
    uint64_t *pace = &trials_of(store_tuner, bytes)->paces[stores];

    *pace = min_size(*pace, nanoseconds_per_mib(nanoseconds, bytes));
}

void store_tuner_write(store_tuner_t *store_tuner, store_advice_t store_advice, char *target,
                       const char *source, size_t bytes)
{
    uint64_t began = store_advice.timed ? clock_nanoseconds() : 0;

    if (store_advice.stores == STORES_STRING)
        copy_as_string(target, source, bytes);
    else
        copy_bytes(target, source, bytes, store_advice.stores == STORES_PAST_CACHE);
    if (!store_advice.timed)
        return;
    /* Or the stores would still be in the processor's buffers. */
    atomic_thread_fence(memory_order_seq_cst);
    store_tuner_note(store_tuner, store_advice.stores, bytes, clock_nanoseconds() - began);
}

/* A longer fetch would hold up the receives of an exchange, and a string move needs none. */
void store_tuner_expect(const char *target, size_t bytes)
{
    if (bytes <= LONGEST_UNTIMED)
        prefetch_for_writing(target, bytes);
}
