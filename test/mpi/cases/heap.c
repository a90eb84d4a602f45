#include "test/mpi/cases/heap.h"

#include "test/mpi/support.h"

#include <dlfcn.h>
#include <errno.h>
#include <execinfo.h>
#include <link.h>
#include <stdlib.h>
#include <unistd.h>

/* The sanitizers allocate before they are ready to check. */
#define UNCHECKED __attribute__((no_sanitize("address", "undefined")))
#define CALLER __builtin_return_address(0)

enum { MOST_RANGES = 8, MOST_BLOCKS = 4096, FRAMES = 12, PLACE_FRAMES = 4 };

/* What the engine notes of its own sends is no longer than this. */
enum { SMALLEST_POOLED = 128 };

heap_watch_t heap_watch;

static _Thread_local bool watching;
static struct {
    uintptr_t start, bytes;
} code[MOST_RANGES];
static void *live[MOST_BLOCKS];
static uint64_t failed[MOST_BLOCKS];
static size_t code_count, live_count, failed_count;
static void *(*next_realloc)(void *, size_t);
static void *(*next_aligned_alloc)(size_t, size_t);
static void (*next_free)(void *);

static int find_code(struct dl_phdr_info *object, size_t size, void *unused)
{
    (void)size, (void)unused;
    for (int i = 0; strstr(basename(object->dlpi_name), "newcoll") && i < object->dlpi_phnum; i++) {
        if (object->dlpi_phdr[i].p_flags & PF_X && code_count < MOST_RANGES) {
            code[code_count].start = object->dlpi_addr + object->dlpi_phdr[i].p_vaddr;
            code[code_count++].bytes = object->dlpi_phdr[i].p_memsz;
        }
    }
    return 0;
}

static void expect_no_leak(void)
{
    int finalized;

    MPI_Finalized(&finalized);
    if (finalized && live_count > 0) {
        fprintf(stderr, "newcoll leaked %zu blocks\n", live_count);
        _exit(EXIT_FAILURE);
    }
}

void heap_watch_begin(void)
{
    if (watching)
        return;
    dl_iterate_phdr(find_code, NULL);
    EXPECT(code_count > 0 && atexit(expect_no_leak) == 0);
    watching = true;
}

UNCHECKED static bool is_ours(const void *caller)
{
    for (size_t i = 0; watching && i < code_count; i++)
        if ((uintptr_t)caller - code[i].start < code[i].bytes)
            return true;
    return false;
}

/* A few helpers allocate for many callers, so the place is several frames deep. */
static bool is_new_place(void *caller, size_t bytes)
{
    void *frames[FRAMES + PLACE_FRAMES] = {0}, **frame = frames;

    backtrace(frames, FRAMES);
    while (*frame && *frame != caller)
        frame++;
    EXPECT(*frame && failed_count < MOST_BLOCKS);

    uint64_t key = hash_bytes(HASH_SEED + bytes, frame, PLACE_FRAMES * sizeof *frame);
    for (size_t i = 0; i < failed_count; i++)
        if (failed[i] == key)
            return false;
    failed[failed_count++] = key;
    return true;
}

static bool must_fail(void *caller, size_t bytes, bool pooled)
{
    static bool is_second_try;
    static size_t pooled_bytes;
    bool fails = heap_watch.countdown > 0 && --heap_watch.countdown == 0;

    heap_watch.allocations++;
    if (heap_watch.failing) {
        fails = is_second_try || is_new_place(caller, bytes);
        is_second_try = fails && !is_second_try;
    }
    if (pooled && heap_watch.pool_limit && bytes > SMALLEST_POOLED) {
        fails = pooled_bytes + bytes > heap_watch.pool_limit;
        pooled_bytes += fails ? 0 : bytes;
    }
    heap_watch.failures += fails;
    errno = fails ? ENOMEM : errno;
    return fails;
}

UNCHECKED static void forget(const void *block)
{
    for (size_t i = 0; watching && i < live_count; i++)
        if (live[i] == block)
            live[i] = live[--live_count];
}

UNCHECKED static void *allocate(void *caller, void *old, size_t alignment, size_t bytes)
{
    bool ours = is_ours(caller);

    /* All now: later, dlsym might free the message of an earlier failure. */
    if (!next_realloc) {
        *(void **)&next_free = dlsym(RTLD_NEXT, "free");
        *(void **)&next_aligned_alloc = dlsym(RTLD_NEXT, "aligned_alloc");
        *(void **)&next_realloc = dlsym(RTLD_NEXT, "realloc");
    }
    heap_watch.aligned += ours && alignment;
    if (ours && must_fail(caller, bytes, alignment))
        return NULL;
    forget(old);

    void *block = alignment ? next_aligned_alloc(alignment, bytes) : next_realloc(old, bytes);
    if (ours) {
        EXPECT(block && live_count < MOST_BLOCKS);
        live[live_count++] = block;
    }
    return block;
}

UNCHECKED void *malloc(size_t size)
{
    return allocate(CALLER, NULL, 0, size);
}

UNCHECKED void *realloc(void *ptr, size_t size)
{
    return allocate(CALLER, ptr, 0, size);
}

UNCHECKED void *aligned_alloc(size_t alignment, size_t size)
{
    return allocate(CALLER, NULL, alignment, size);
}

UNCHECKED void *calloc(size_t nmemb, size_t size)
{
    volatile char *block = allocate(CALLER, NULL, 0, nmemb * size);

    for (size_t i = 0; block && i < nmemb * size; i++)
        block[i] = 0;
    return (void *)block;
}

UNCHECKED void free(void *ptr)
{
    if (!ptr)
        return;
    forget(ptr);
    next_free(ptr);
}
