/* What the report and the MPI_T variables show. Any thread may count. Calls and traffic are
 * counted only while someone is watching.
 */
#ifndef NEWCOLL_ENGINE_RUNTIME_COUNTERS_H
#define NEWCOLL_ENGINE_RUNTIME_COUNTERS_H

#include <stdatomic.h>

#include "core/base/clock.h"
#include "core/rules/stock.h"

typedef enum { FORM_BLOCKING, FORM_NONBLOCKING, FORM_PERSISTENT, FORM_SHMEM, FORM_COUNT } form_t;

/* Whether a call in this form returns before it is done. */
static inline bool form_is_nonblocking(form_t form)
{
    return form == FORM_NONBLOCKING || form == FORM_PERSISTENT;
}

typedef enum { TRANSPORT_PML = 1, TRANSPORT_RING = 2, TRANSPORT_SINGLE_COPY = 4 } transport_t;

typedef enum {
    COUNTER_PML_BYTES,
    COUNTER_PML_MESSAGES,
    COUNTER_RING_BYTES,
    COUNTER_SINGLE_COPY_BYTES,
    COUNTER_PLANS_BUILT,
    COUNTER_SHM_MAPPED,
    COUNTER_LINK_LATENCY,
    COUNTER_FALLBACK_NO_SEGMENT,
    COUNTER_FALLBACK_SHM_LIMIT,
    COUNTER_FALLBACK_SINGLE_COPY,
    COUNTER_FALLBACK_ALGORITHM,
    COUNTER_FALLBACK_DEVICE,
    COUNTER_UNKNOWN_PARAMETERS,
    COUNTER_COUNT
} counter_t;

/* A size class ends at 16 times the bytes of the one before. */
enum { SIZE_CLASSES = 6, SMALLEST_CLASS_BYTES = 256, SIZE_CLASS_BITS = 4 };

/* An operation's algorithms and stock, and then a place for calls that moved nothing. */
enum { NO_ALGORITHM = 15 };

typedef struct {
    _Atomic uint64_t calls, bytes, nanoseconds;
    _Atomic unsigned transports;
} tally_t;

typedef struct {
    _Atomic int watchers;
    _Atomic int segment_errno; /* why the last segment could not be had */
    char device_reason[200];   /* why newcoll first stood aside */
    _Atomic uint64_t totals[COUNTER_COUNT];
    tally_t calls[KIND_COUNT][FORM_COUNT][NO_ALGORITHM + 1][SIZE_CLASSES];
} counters_t;

extern counters_t counters;

typedef struct {
    kind_t kind;
    form_t form;
    const algorithm_t *algorithm; /* NULL if there was nothing to move */
    size_t bytes;                 /* of this rank's output */
    unsigned transports;
    uint64_t began; /* from count_begin */
} served_t;

static inline bool counting(void)
{
    return atomic_load_explicit(&counters.watchers, memory_order_relaxed) > 0;
}

static inline void count_add(counter_t counter, size_t amount)
{
    if (counting())
        counters.totals[counter] += amount;
}

static inline void count_fallback(counter_t counter)
{
    counters.totals[counter]++;
}

/* 0 if the call that begins now is not to be counted. */
static inline uint64_t count_begin(void)
{
    return counting() ? clock_nanoseconds() : 0;
}

void count_call(const served_t *served);

void variables_register(void);
void report_print(void);

#endif
