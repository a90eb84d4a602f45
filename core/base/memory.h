/* Allocation with a reserve.
 *
 * A rank that cannot allocate a few bytes for a call leaves all its peers waiting. So the process
 * keeps some address space that it never touches, and gives that up when an allocation fails. It
 * takes it back once there is memory to spare. Any thread may allocate, and `free` frees.
 */
#ifndef NEWCOLL_BASE_MEMORY_H
#define NEWCOLL_BASE_MEMORY_H

#include <stddef.h>

/* Until the first, and after the second, there is no reserve. */
void memory_keep_reserve(void);
void memory_drop_reserve(void);

/* As their namesakes in libc. NULL only if the reserve was not enough. */
void *memory_malloc(size_t bytes);
void *memory_calloc(size_t bytes);
void *memory_realloc(void *old, size_t bytes);

/* Aligned to a cache line. */
void *memory_aligned(size_t bytes);

#endif
