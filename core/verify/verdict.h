/* What the checker found: the first fault, or the figures of a sound plan. */
#ifndef NEWCOLL_VERIFY_VERDICT_H
#define NEWCOLL_VERIFY_VERDICT_H

#include <stdbool.h>
#include <stddef.h>

#include "core/topology/levels.h"

typedef enum {
    FAULT_NONE,
    FAULT_DEADLOCK, /* or a message that nothing matches */
    FAULT_SIZE,     /* the ends of a message disagree, or a step leaves its buffer */
    FAULT_RACE,     /* the result would depend on timing or on the transport */
    FAULT_ORIGIN,   /* a byte is missing or comes from the wrong place */
    FAULT_TERM,     /* a reduction loses, repeats or reorders an input, or its results differ */
    FAULT_EARLY,    /* a rank may leave a barrier before another has entered */
    FAULT_MEMORY    /* the checker's own ran out */
} fault_t;

typedef struct {
    fault_t fault;
    int rank; /* where the fault showed */
    char text[160];
    bool canonical; /* every result of a reduction is the canonical term */
    int rounds;     /* if a rank sends one message and receives one in a round */
    size_t messages, bytes;
    size_t link_bytes;    /* through the busiest link into or out of a node */
    size_t scratch_bytes; /* the most on any rank */
    int readers;          /* the most of one share */
    int polled;           /* the most ranks of its own node that one rank receives from */
    /* Up to the node's level, the bytes from one of its domains to another, inside the first group.
     * A share counts once for each reader. */
    size_t crossing_bytes[MOST_LEVELS];
} verdict_t;

/* These keep the first fault. */
__attribute__((format(printf, 4, 5))) void verdict_fail(verdict_t *verdict, fault_t fault, int rank,
                                                        const char *format, ...);
void verdict_out_of_memory(verdict_t *verdict);

#endif
