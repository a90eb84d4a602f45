/* Watches the allocations that newcoll's own code makes, by standing in for malloc and its kin.
 * For programs that call MPI from one thread.
 */
#ifndef NEWCOLL_TEST_MPI_HEAP_H
#define NEWCOLL_TEST_MPI_HEAP_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    size_t allocations, failures;
    size_t aligned; /* of the allocations: those of the pool of scratch memory */
    /* Ways to fail, each while it is set. */
    bool failing;      /* one that has not failed before, in place and size, and its second try */
    size_t countdown;  /* the one that brings this to 0, and not its second try */
    size_t pool_limit; /* any that would take the pool past so many bytes */
} heap_watch_t;

extern heap_watch_t heap_watch;

/* After MPI_Init. From here on, a block of newcoll's that outlives the program fails the test. */
void heap_watch_begin(void);

#endif
