/* Eviction follows 2Q (Johnson and Shasha, 1994). A call with tables, whose counts may never come
 * again, starts *on trial* in a small list. It is kept if it is used again, or is still outstanding
 * at its trial's end, or returns soon after that. Kept entries get a second chance.
 */
#include "ompi/mca/common/newcoll/team/cache.h"

#include <stdalign.h>

#include "core/base/memory.h"

enum { MOST_KEPT = 4 << 20, MOST_ON_TRIAL = 16 << 10, MOST_EVICTED = 256 };

/* So that a program whose sizes never repeat does not fill all of that with small entries. */
enum { MOST_KEPT_ENTRIES = 1024 };

void cache_open(cache_t *cache)
{
    OBJ_CONSTRUCT(&cache->lock, opal_mutex_t);
}

entry_t *entry_new(const cache_key_t *key, size_t bytes, void **room)
{
    size_t head = round_up(sizeof(entry_t) + key->table_bytes, alignof(max_align_t));
    entry_t *entry = memory_malloc(head + bytes);

    if (!entry)
        return NULL;
    *entry = (entry_t){.signature = key->signature,
                       .table_bytes = key->table_bytes,
                       .users = 1,
                       .bytes = head + bytes};

    char *table = entry->tables;
    for (int i = 0; i < key->table_count; table += key->tables[i++].bytes)
        memcpy(table, key->tables[i].data, key->tables[i].bytes);
    *room = (char *)entry + head;
    return entry;
}

static void push(entry_list_t *list, entry_t *entry)
{
    entry->younger = NULL;
    entry->used = false;
    *(list->oldest ? &list->youngest->younger : &list->oldest) = entry;
    list->youngest = entry;
    list->bytes += entry->bytes;
    list->count++;
}

static entry_t *pop(entry_list_t *list)
{
    entry_t *entry = list->oldest;

    list->oldest = entry->younger;
    list->bytes -= entry->bytes;
    list->count--;
    return entry;
}

static void evict(cache_t *cache, entry_t *entry)
{
    queues_remove(&cache->entries, &entry->queued);
    entry_release(entry);
}

static uint32_t *memory_of(const cache_t *cache, uint64_t hash)
{
    return &cache->evicted[(hash >> 48) % MOST_EVICTED];
}

static uint32_t trace_of(uint64_t hash)
{
    return (uint32_t)(hash >> 16) | 1;
}

static void end_trial(cache_t *cache, entry_t *entry)
{
    if (entry->used || entry->users > 1) {
        push(&cache->kept, entry);
        return;
    }
    if (!cache->evicted)
        cache->evicted = memory_calloc(MOST_EVICTED * sizeof *cache->evicted);
    if (cache->evicted)
        *memory_of(cache, entry->queued.key) = trace_of(entry->queued.key);
    evict(cache, entry);
}

static void make_room(cache_t *cache, size_t bytes)
{
    while (cache->kept.oldest &&
           (cache->kept.bytes + bytes > MOST_KEPT || cache->kept.count >= MOST_KEPT_ENTRIES)) {
        entry_t *entry = pop(&cache->kept);

        if (entry->used)
            push(&cache->kept, entry);
        else
            evict(cache, entry);
    }
}

/* Another thread may have added the same call meanwhile, or another call may have its hash. */
void cache_add(cache_t *cache, entry_t *entry, uint64_t hash)
{
    OPAL_THREAD_LOCK(&cache->lock);
    if (!queues_first(&cache->entries, hash)) {
        bool returns = cache->evicted && *memory_of(cache, hash) == trace_of(hash);
        bool on_trial = entry->table_bytes > 0 && !returns;

        while (on_trial && cache->on_trial.oldest &&
               cache->on_trial.bytes + entry->bytes > MOST_ON_TRIAL)
            end_trial(cache, pop(&cache->on_trial));
        make_room(cache, on_trial ? 0 : entry->bytes);
        entry_count_users(entry, 1);
        queues_append(&cache->entries, &entry->queued, hash);
        push(on_trial ? &cache->on_trial : &cache->kept, entry);
    }
    OPAL_THREAD_UNLOCK(&cache->lock);
}

void cache_set_shortcut(cache_t *cache, size_t place, const shortcut_t *shortcut)
{
    OPAL_THREAD_LOCK(&cache->lock);
    if (cache->shortcuts || (cache->shortcuts = memory_calloc(SHORTCUTS * sizeof *shortcut))) {
        entry_count_users(shortcut->entry, 1);
        if (cache->shortcuts[place].entry)
            entry_release(cache->shortcuts[place].entry);
        cache->shortcuts[place] = *shortcut;
    }
    OPAL_THREAD_UNLOCK(&cache->lock);
}

static void release(void *entry)
{
    entry_release(entry);
}

void cache_close(cache_t *cache)
{
    for (size_t place = 0; cache->shortcuts && place < SHORTCUTS; place++)
        if (cache->shortcuts[place].entry)
            entry_release(cache->shortcuts[place].entry);
    free(cache->shortcuts);
    queues_free(&cache->entries, release);
    free(cache->evicted);
    OBJ_DESTRUCT(&cache->lock);
}
