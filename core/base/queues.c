#include "core/base/queues.h"

#include <assert.h>
#include <stdlib.h>

#include "core/base/memory.h"

enum { MOST_IN_ONE_BUCKET = 2, FEWEST_BITS = 5 };

static size_t bucket_count(const queues_t *queues)
{
    return (size_t)1 << queues->bits;
}

static queued_t *bucket_at(const queues_t *queues, size_t index)
{
    return queues->buckets ? queues->buckets[index] : queues->only;
}

static void link_queue(queues_t *queues, queued_t *first)
{
    queued_t **bucket = queues_bucket(queues, first->key);

    first->chain = *bucket;
    *bucket = first;
}

static void grow(queues_t *queues)
{
    queues_t larger = {queues->count, .bits = queues->bits ? queues->bits + 1 : FEWEST_BITS};

    if (!(larger.buckets = memory_calloc(bucket_count(&larger) * sizeof(queued_t *))))
        return;
    for (size_t i = 0; i < bucket_count(queues); i++) {
        for (queued_t *first = bucket_at(queues, i), *next; first; first = next) {
            next = first->chain;
            link_queue(&larger, first);
        }
    }

    queued_t **old = queues->buckets;
    queues->buckets = larger.buckets;
    queues->bits = larger.bits;
    free(old);
}

bool queues_append(queues_t *queues, queued_t *item, uint64_t key)
{
    queued_t *first = queues_first(queues, key);

    *item = (queued_t){.key = key, .last = item};
    if (first) {
        first->last = first->last->behind = item;
        return false;
    }
    if (++queues->count > (queues->buckets ? bucket_count(queues) / 2 : MOST_IN_ONE_BUCKET))
        grow(queues);
    link_queue(queues, item);
    return true;
}

queued_t *queues_remove(queues_t *queues, queued_t *first)
{
    queued_t **link = queues_bucket(queues, first->key), *second = first->behind;

    for (; *link != first; link = &(*link)->chain)
        assert(*link);
    *link = first->chain;
    if (second) {
        second->last = first->last;
        link_queue(queues, second);
    } else {
        queues->count--;
    }
    return second;
}

void queues_free(queues_t *queues, void (*dispose)(void *item))
{
    for (size_t i = 0; dispose && i < bucket_count(queues); i++) {
        for (queued_t *first; (first = bucket_at(queues, i));) {
            queues_remove(queues, first);
            dispose(first);
        }
    }
    free(queues->buckets);
    *queues = (queues_t){0};
}
