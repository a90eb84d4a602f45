#include "core/base/memory.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "core/base/copy.h"
#include "core/base/numbers.h"

#define RESERVE_BYTES (4 * MIB)

static void *_Atomic reserve;
static atomic_bool wanted;

/* It asks for twice as much, so as not to take the last that the program has. */
static void refill(void)
{
    void *none = NULL;
    char *memory =
        mmap(NULL, 2 * RESERVE_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

    if (memory == MAP_FAILED)
        return;
    munmap(memory + RESERVE_BYTES, RESERVE_BYTES);
    if (!atomic_compare_exchange_strong(&reserve, &none, memory))
        munmap(memory, RESERVE_BYTES);
}

/* False if it was spent already. */
static bool spend(void)
{
    void *memory = atomic_exchange(&reserve, NULL);

    return memory && munmap(memory, RESERVE_BYTES) == 0;
}

void memory_keep_reserve(void)
{
    wanted = true;
    refill();
}

void memory_drop_reserve(void)
{
    wanted = false;
    spend();
}

static void *allocate(void *old, size_t bytes, bool aligned)
{
    void *memory;

    if (wanted && !reserve)
        refill();
    do
        memory = aligned ? aligned_alloc(CACHE_LINE, round_up(bytes, CACHE_LINE))
                         : realloc(old, max_size(bytes, 1));
    while (!memory && spend());
    return memory;
}

void *memory_malloc(size_t bytes)
{
    return allocate(NULL, bytes, false);
}

__attribute__((noinline)) void *memory_calloc(size_t bytes)
{
    void *memory = memory_malloc(bytes);

    return memory ? memset(memory, 0, bytes) : NULL;
}

void *memory_realloc(void *old, size_t bytes)
{
    return allocate(old, bytes, false);
}

void *memory_aligned(size_t bytes)
{
    return allocate(NULL, bytes, true);
}
