#include "tools/record/table.h"

#include "core/record/format.h"
#include "tools/util/errors.h"

#include <stdlib.h>

static void **bucket_of(const table_t *table, const void *key)
{
    size_t mask = table->capacity - 1, index = hash_words(key, table->key_bytes) & mask;

    while (table->buckets[index] && memcmp(table->buckets[index], key, table->key_bytes) != 0)
        index = (index + 1) & mask;
    return &table->buckets[index];
}

static void grow(table_t *table)
{
    table->capacity = max_size(2 * table->capacity, 64);
    table->entries =
        (void **)allocated(reallocarray((void *)table->entries, table->capacity, sizeof(void *)));
    free((void *)table->buckets);
    table->buckets = (void **)allocated(calloc(table->capacity, sizeof(void *)));
    for (size_t i = 0; i < table->count; i++)
        *bucket_of(table, table->entries[i]) = table->entries[i];
}

void *table_entry(table_t *table, const void *key)
{
    if (table->count >= table->capacity / 2)
        grow(table);

    void **bucket = bucket_of(table, key);
    if (!*bucket) {
        *bucket = memcpy(allocated(calloc(1, table->entry_bytes)), key, table->key_bytes);
        table->entries[table->count++] = *bucket;
    }
    return *bucket;
}

void table_free(table_t *table)
{
    for (size_t i = 0; i < table->count; i++)
        free(table->entries[i]);
    free((void *)table->entries);
    free((void *)table->buckets);
}

void *with_room_for_one_more(void *array, size_t count, size_t item_bytes)
{
    bool is_full = (count & (count - 1)) == 0;

    return is_full ? allocated(reallocarray(array, max_size(2 * count, 1), item_bytes)) : array;
}
