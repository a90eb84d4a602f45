/* The plans of recent calls. A zeroed cache is empty; one thread uses it at a time. */
#ifndef NEWCOLL_ENGINE_TASK_CACHE_H
#define NEWCOLL_ENGINE_TASK_CACHE_H

#include "core/algorithms/algorithm.h"

enum { CACHE_ENTRIES = 16 };

typedef struct {
    uint64_t team; /* its serial; 0 while the entry holds nothing to use again */
    call_t call;   /* with its blocks' offsets in `starts` */
    region_t starts;
    const algorithm_t *algorithm;
    plan_t plan;
} entry_t;

typedef struct {
    entry_t entries[CACHE_ENTRIES];
} cache_t;

/* A call always has the same place, so that a loop soon stops allocating. */
entry_t *cache_place(cache_t *cache, uint64_t team, const call_t *call);

bool entry_matches(const entry_t *entry, uint64_t team, const call_t *call);

/* Empties the entry and gives it a copy of the call. False when memory is exhausted. */
bool entry_assign(entry_t *entry, const call_t *call);

void cache_free(cache_t *cache);

#endif
