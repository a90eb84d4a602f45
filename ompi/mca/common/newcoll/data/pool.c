#include "ompi/mca/common/newcoll/data/pool.h"

#include "core/base/memory.h"
#include "core/base/numbers.h"
#include "ompi/mca/common/newcoll/openmpi/compat.h"

/* Buffers come in powers of two. One too large to be kept has the size that was asked for. */
enum { SMALLEST_BITS = 7, MOST_IDLE_BITS = 24 };

typedef struct idle {
    struct idle *next;
} idle_t;

static struct {
    opal_mutex_t lock;
    idle_t *by_size[MOST_IDLE_BITS + 1];
    size_t idle_bytes;
} pool = {.lock = OPAL_MUTEX_STATIC_INIT};

static int bits_of(size_t bytes)
{
    return max_int(ceil_log2(bytes), SMALLEST_BITS);
}

static idle_t *pop(int bits)
{
    idle_t *buffer = pool.by_size[bits];

    if (buffer) {
        pool.by_size[bits] = buffer->next;
        pool.idle_bytes -= (size_t)1 << bits;
    }
    return buffer;
}

static void shrink_to(size_t bytes)
{
    for (int bits = MOST_IDLE_BITS; pool.idle_bytes > bytes; bits -= !pool.by_size[bits])
        free(pop(bits));
}

/* Idle buffers of other sizes may be all that stands in the way. */
static char *allocate(size_t bytes)
{
    char *memory = memory_aligned(bytes);

    if (memory)
        return memory;
    pool_empty();
    return memory_aligned(bytes);
}

__attribute__((noinline)) char *pool_take(size_t bytes)
{
    int bits = bits_of(bytes);

    if (bits > MOST_IDLE_BITS)
        return allocate(bytes);
    OPAL_THREAD_LOCK(&pool.lock);
    void *buffer = pop(bits);
    OPAL_THREAD_UNLOCK(&pool.lock);
    return buffer ? buffer : allocate((size_t)1 << bits);
}

__attribute__((noinline)) void pool_give(char *memory, size_t bytes)
{
    int bits = bits_of(bytes);
    idle_t *buffer = (void *)memory;

    if (!buffer || bits > MOST_IDLE_BITS) {
        free(buffer);
        return;
    }
    OPAL_THREAD_LOCK(&pool.lock);
    shrink_to(((size_t)1 << MOST_IDLE_BITS) - ((size_t)1 << bits));
    buffer->next = pool.by_size[bits];
    pool.by_size[bits] = buffer;
    pool.idle_bytes += (size_t)1 << bits;
    OPAL_THREAD_UNLOCK(&pool.lock);
}

void pool_empty(void)
{
    OPAL_THREAD_LOCK(&pool.lock);
    shrink_to(0);
    OPAL_THREAD_UNLOCK(&pool.lock);
}
