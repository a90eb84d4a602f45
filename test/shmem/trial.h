/* One OpenSHMEM collective call, made and checked: the data, the bytes around the target, the
 * source, pSync and pWrk. A wrong result stops the job.
 *
 * No trial has a barrier before or after it, which is sound only because newscoll writes nothing
 * but the calling PE's own target.
 */
#ifndef NEWCOLL_TEST_SHMEM_TRIAL_H
#define NEWCOLL_TEST_SHMEM_TRIAL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    int start, log_stride, size;
} active_set_t;

enum { MOST_PES = 64 };

/* What the test knows of a team, without asking the library. */
typedef struct {
    void *handle; /* a shmem_team_t, on the members */
    int size;
    int pes[MOST_PES];
} roster_t;

typedef enum { BROADCAST, FCOLLECT, COLLECT, REDUCE, ALLTOALL, BARRIER, ROUTINES } routine_t;

/* Words on either side of a target that are checked, and must be there. */
enum { GUARD = 16 };

typedef struct trial {
    routine_t routine;
    size_t width; /* of an element, in words: 1 or 2. It also picks sum or xor, barrier or sync */
    active_set_t set;
    const roster_t *team; /* if not NULL, only the size of `set` counts, and `call` is needed */
    int root;
    size_t source_gap, target_gap; /* elements between two of an alltoall's */
    const size_t *counts;          /* for a collect, one for each member; else one for all */
    uint32_t *target;
    uint32_t *source;                                      /* may lie in the target */
    uint32_t salt;                                         /* of the data */
    void (*call)(const struct trial *trial, size_t count); /* NULL: the routine's C binding */
} trial_t;

/* Does nothing on a PE outside the set. */
void trial_run(const trial_t *trial);

/* This PE's number among those that make the call, or -1; and the PE of a number. */
int trial_own_index(const trial_t *trial);
int trial_pe_of(const trial_t *trial, int member);

/* Where a member's block starts in the target, in words; for one past the last, the total. A
 * broadcast and a reduction have one block. */
size_t trial_offset(const trial_t *trial, int member);

/* This PE's calls that newscoll must have served. A trial counts itself. */
void count_call(void);
unsigned long long calls_counted(void);

/* A counted shmem_barrier_all. */
void meet(void);

/* For pSync and pWrk: read-only memory, so that any write to it is a crash. */
void *unwritable(void);

active_set_t all_pes(void);

/* This PE's index in the set, or -1. */
int own_index(active_set_t set);

/* A PE's number in the team, or -1. */
int roster_index(const roster_t *team, int pe);

__attribute__((format(printf, 2, 3))) void expect(bool condition, const char *format, ...);

#endif
