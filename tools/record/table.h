/* A set of entries that each begin with their key. It owns them, and they never move. */
#ifndef NEWCOLL_TOOLS_RECORD_TABLE_H
#define NEWCOLL_TOOLS_RECORD_TABLE_H

#include <stddef.h>

typedef struct {
    size_t key_bytes, entry_bytes; /* the first is a multiple of 8 */
    void **entries;                /* in the order in which they came */
    size_t count;
    void **buckets;
    size_t capacity; /* of both arrays */
} table_t;

#define TABLE_OF(key_t, entry_t)                                                                   \
    {                                                                                              \
        .key_bytes = sizeof(key_t), .entry_bytes = sizeof(entry_t)                                 \
    }

/* The entry with the same bytes as this key. A new one is zeroed after its key. */
void *table_entry(table_t *table, const void *key);

void table_free(table_t *table);

/* Returns the array, moved if need be so that it has room for one more than its `count` items. It
 * must have grown from NULL in this way. */
void *with_room_for_one_more(void *array, size_t count, size_t item_bytes);

#endif
