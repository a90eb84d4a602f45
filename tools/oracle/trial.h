/* A trial is one collective call with its own oracle. Each block's data follows from the seed and
 * its two ends, so every rank knows what it must receive without asking MPI.
 * All ranks of a testbed make a trial from the same recipe. One thread at a time uses it.
 */
#ifndef NEWCOLL_TOOLS_ORACLE_TRIAL_H
#define NEWCOLL_TOOLS_ORACLE_TRIAL_H

#include "tools/oracle/buffer.h"
#include "tools/oracle/recipe.h"

/* A buffer's arrays once more, for a call with large counts. */
typedef struct {
    MPI_Count *counts;
    MPI_Aint *displacements;
    int length;
} large_arrays_t;

typedef struct {
    recipe_t recipe;
    testbed_t testbed;
    unit_t unit;
    buffer_t send, receive;      /* a broadcast uses `receive` alone */
    struct reduction *reduction; /* NULL unless the operation is one */
    int root;                    /* as MPI takes it */
    bool in_place;               /* this rank passes MPI_IN_PLACE */
    bool communicates;           /* bytes or signals pass between this rank and another */
    bool large;                  /* this rank calls with large counts, as the others need not */
    large_arrays_t large_send, large_receive;
    int starts;
    MPI_Request request;
} trial_t;

typedef struct {
    char text[300];
} trial_text_t;

/* Makes and fills the buffers, and calls no collective. Where the testbed does not offer the
 * recipe's operation, the trial is of the offered one with the same blocks. */
trial_t trial_create(const testbed_t *testbed, recipe_t recipe);
void trial_free(trial_t *trial);

/* These return MPI's result. A persistent trial needs trial_init once; for others it does nothing.
 * Each start has new data, and allocates nothing. */
int trial_init(trial_t *trial);
int trial_start(trial_t *trial);

/* Frees the datatypes and the MPI_Op, and spoils the arrays of counts and displacements. */
void trial_forget_arguments(trial_t *trial);

/* Once `request` is complete. Describes any wrong bytes on stderr. */
bool trial_is_right(const trial_t *trial);

trial_text_t trial_describe(const trial_t *trial);

static inline const operation_row_t *trial_row(const trial_t *trial)
{
    return &operations[trial->recipe.operation];
}

/* What newcoll counts the trial under. */
static inline kind_t trial_kind(const trial_t *trial)
{
    return kind_of(trial->recipe.operation, trial->testbed.inter);
}

static inline bool trial_is_root(const trial_t *trial)
{
    return trial->root == (trial->testbed.inter ? MPI_ROOT : trial->testbed.rank);
}

/* Whether this rank is among those who give, or get, as the row's `side` says. */
static inline bool trial_has_side(const trial_t *trial, side_t side)
{
    if (side_is_root(side))
        return trial_is_root(trial);
    return side != SIDE_NONE && trial->root != MPI_ROOT && trial->root != MPI_PROC_NULL;
}

#endif
