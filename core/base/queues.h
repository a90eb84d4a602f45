/* A queue for each key, found in constant time.
 *
 * The items carry their own links, so adding one never fails: without memory for a larger hash
 * table, searches only get slower. A zeroed set is empty. One thread uses it at a time.
 */
#ifndef NEWCOLL_BASE_QUEUES_H
#define NEWCOLL_BASE_QUEUES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct queued {
    uint64_t key;
    struct queued *behind; /* with the same key */
    struct queued *last,
        *chain; /* of a queue's first item: its last, and the bucket's next queue */
} queued_t;

typedef struct {
    size_t count;       /* of queues */
    queued_t **buckets; /* NULL while `only` is enough */
    queued_t *only;
    int bits;
} queues_t;

static inline queued_t **queues_bucket(queues_t *queues, uint64_t key)
{
    if (!queues->buckets)
        return &queues->only;
    return &queues->buckets[key * UINT64_C(0x9e3779b97f4a7c15) >> (64 - queues->bits)];
}

/* NULL if no item has the key. */
static inline queued_t *queues_first(queues_t *queues, uint64_t key)
{
    queued_t *first = *queues_bucket(queues, key);

    while (first && first->key != key)
        first = first->chain;
    return first;
}

/* Returns whether the item is the first with its key. */
bool queues_append(queues_t *queues, queued_t *item, uint64_t key);

/* Removes the first item of a queue, and returns the one that was behind it. */
queued_t *queues_remove(queues_t *queues, queued_t *first);

/* Empties the set, and hands each item to `dispose`, which may be NULL. */
void queues_free(queues_t *queues, void (*dispose)(void *item));

#endif
