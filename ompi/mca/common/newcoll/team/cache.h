/* A team's one cache: from a call to its algorithm, and to its plan or its moves.
 *
 * It is bounded in bytes. Any thread may use it; its lock is held for a look-up or an insertion,
 * and never while a plan is built. An entry does not change, and lives while it has a user.
 */
#ifndef NEWCOLL_ENGINE_TEAM_CACHE_H
#define NEWCOLL_ENGINE_TEAM_CACHE_H

#include <stdatomic.h>

#include "core/base/queues.h"
#include "core/plan/lowering.h"
#include "core/rules/policy.h"
#include "ompi/mca/common/newcoll/data/arguments.h"

/* With the tables, all that an entry depends on. task/key.h says what the numbers mean. */
typedef struct {
    const policy_t *policy;
    size_t units[SPACE_OUTPUT + 1];
    size_t element;
    uint64_t rest;
} signature_t;

enum { MOST_TABLES = 4 };

/* It borrows its tables, whose lengths are multiples of 4 bytes. */
typedef struct {
    uint64_t hash;
    signature_t signature;
    size_t table_bytes; /* of all together */
    int table_count;
    struct {
        const char *data;
        size_t bytes;
    } tables[MOST_TABLES];
} cache_key_t;

/* Bytes of a buffer, counted from its origin. */
typedef struct {
    ptrdiff_t first, end;
} span_t;

/* One allocation, with the key's tables and then the moves or the plan. */
typedef struct entry {
    queued_t queued;
    signature_t signature;
    size_t table_bytes;
    atomic_int users; /* the cache is one */
    bool used;        /* since eviction last passed it */

    const lowered_t *lowered; /* one of these two is NULL */
    const plan_t *plan;
    /* The rest of this group is for moves only. */
    size_t early_bytes; /* 0 unless they read a packed copy of one buffer */
    space_t early_space;
    bool early_is_packed; /* already, from its origin on */
    bool may_overlap;     /* the two buffers' spans must not */
    span_t spans[SPACE_OUTPUT + 1];

    const algorithm_t *algorithm;
    size_t output_bytes; /* as the counters show them */
    size_t bytes;        /* of the allocation */
    struct entry *younger;
    char tables[];
} entry_t;

/* A call as the program spelt it. One that is zeroed matches none. */
typedef struct {
    uint64_t rest;
    const policy_t *policy;
    const ompi_op_t *op;
    const ompi_datatype_t *types[SPACE_OUTPUT + 1];
    size_t counts[SPACE_OUTPUT + 1];
} spelling_t;

/* A second way to an entry with moves, of which it is a user: see task/shortcut.h. */
typedef struct {
    spelling_t spelling;
    arguments_t arguments;
    entry_t *entry;
} shortcut_t;

enum { SHORTCUTS = 16 };

/* Entries in the order in which they came. */
typedef struct {
    entry_t *oldest, *youngest;
    size_t bytes, count;
} entry_list_t;

typedef struct {
    shortcut_t *shortcuts; /* NULL until a call has come twice */
    queues_t entries;
    entry_list_t kept, on_trial;
    uint32_t *evicted; /* parts of the hashes of entries that failed their trial; may be NULL */
    opal_mutex_t lock;
} cache_t;

/* For a zeroed cache. */
void cache_open(cache_t *cache);
void cache_close(cache_t *cache);

/* The most that an entry may hold beside its key. */
enum { LARGEST_ENTRY = 1 << 20 };

/* An entry for the key, with one user, and `bytes` at *room for its moves or plan. The caller fills
 * it in before anybody else sees it. NULL when memory is exhausted. */
entry_t *entry_new(const cache_key_t *key, size_t bytes, void **room);

void cache_add(cache_t *cache, entry_t *entry, uint64_t hash);
void cache_set_shortcut(cache_t *cache, size_t place, const shortcut_t *shortcut);

/* Returns how many users there now are. Without threads, an atomic addition would show. */
static inline int entry_count_users(entry_t *entry, int change)
{
    if (opal_using_threads())
        return atomic_fetch_add(&entry->users, change) + change;

    int users = atomic_load_explicit(&entry->users, memory_order_relaxed) + change;
    atomic_store_explicit(&entry->users, users, memory_order_relaxed);
    return users;
}

static inline void entry_release(entry_t *entry)
{
    if (entry_count_users(entry, -1) == 0)
        free(entry);
}

static inline uint32_t table_word(const char *table, size_t offset)
{
    uint32_t word;

    memcpy(&word, table + offset, sizeof word);
    return word;
}

/* Most tables are too short to be worth a call of memcmp. */
static inline bool tables_are_equal(const char *a, const char *b, size_t bytes)
{
    enum { SHORT_TABLE = 32 };

    if (bytes > SHORT_TABLE)
        return memcmp(a, b, bytes) == 0;
    for (size_t at = 0; at < bytes; at += sizeof(uint32_t))
        if (table_word(a, at) != table_word(b, at))
            return false;
    return true;
}

static inline bool entry_has_tables(const entry_t *entry, const cache_key_t *key)
{
    const char *kept = entry->tables;

    for (int i = 0; i < key->table_count; kept += key->tables[i++].bytes)
        if (!tables_are_equal(kept, key->tables[i].data, key->tables[i].bytes))
            return false;
    return true;
}

static inline bool entry_matches(const entry_t *entry, const cache_key_t *key)
{
    const signature_t *known = &entry->signature, *wanted = &key->signature;

    return known->rest == wanted->rest && known->policy == wanted->policy &&
           known->units[SPACE_INPUT] == wanted->units[SPACE_INPUT] &&
           known->units[SPACE_OUTPUT] == wanted->units[SPACE_OUTPUT] &&
           known->element == wanted->element && entry->table_bytes == key->table_bytes &&
           entry_has_tables(entry, key);
}

/* The caller becomes a user of what it finds. NULL if there is no such entry. */
static inline entry_t *cache_find(cache_t *cache, const cache_key_t *key)
{
    OPAL_THREAD_LOCK(&cache->lock);
    entry_t *entry = (entry_t *)queues_first(&cache->entries, key->hash);
    if (entry && entry_matches(entry, key)) {
        entry->used = true;
        entry_count_users(entry, 1);
    } else {
        entry = NULL;
    }
    OPAL_THREAD_UNLOCK(&cache->lock);
    return entry;
}

#endif
