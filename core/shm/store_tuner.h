/* How a member writes its ring. A store must first take its line from the core that last read it.
 * Between cores that share no cache, that is several times slower than writing to memory, and
 * between others it is faster. So now and then a few real writes are timed each way.
 */
#ifndef NEWCOLL_SHM_STORE_TUNER_H
#define NEWCOLL_SHM_STORE_TUNER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { STORE_TUNER_SIZE_CLASSES = 5 };

typedef enum { STORES_PLAIN, STORES_STRING, STORES_PAST_CACHE, STORES_COUNT } stores_t;

typedef struct {
    stores_t stores;
    bool timed;
} store_advice_t;

typedef struct {
    uint32_t writes;
    stores_t best;
    bool memory_won;              /* in the last period */
    uint64_t paces[STORES_COUNT]; /* nanoseconds for a MiB: the least of this period's trials */
} trials_t;

/* Zeroed at first. */
typedef struct {
    trials_t by_size[STORE_TUNER_SIZE_CLASSES];
} store_tuner_t;

/* For the next write of so many bytes. */
store_advice_t store_tuner_advise(store_tuner_t *store_tuner, size_t bytes);

/* A timed store_advice took this long. */
void store_tuner_note(store_tuner_t *store_tuner, stores_t stores, size_t bytes,
                      uint64_t nanoseconds);

/* Copies as advised, and notes the time if asked to. */
void store_tuner_write(store_tuner_t *store_tuner, store_advice_t store_advice, char *target,
                       const char *source, size_t bytes);

/* The next write will probably be this one: takes its lines now, while the reader is busy. */
void store_tuner_expect(const char *target, size_t bytes);

#endif
