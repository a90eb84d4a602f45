/* What a trial is made from: the same on all its ranks. */
#ifndef NEWCOLL_TOOLS_ORACLE_RECIPE_H
#define NEWCOLL_TOOLS_ORACLE_RECIPE_H

#include "tools/oracle/testbed.h"
#include "tools/oracle/typemap.h"
#include "tools/util/form.h"

typedef struct {
    uint64_t seed;
    operation_t operation;
    form_t form;
    types_t types; /* a reduction of TYPES_BYTES has a predefined operation, and a type for it */
    size_t bytes;  /* of the largest block, to within a unit or a few */
    bool ragged;   /* blocks differ in size, or are empty, where MPI allows it */
    bool one_way;  /* only rank 0 sends, where MPI allows it */
    bool in_place; /* where MPI allows it */
    /* These three break MPI's rules, as some programs do. */
    size_t spare; /* a receiver of a block that is not empty names up to so many elements more */
    bool spare_if_empty; /* and so does that of an empty one */
    bool aliased;        /* in place of MPI_IN_PLACE, a reduction names its receive buffer twice */
    int root;            /* modulo the ranks of the testbed; side 0 comes first */
} recipe_t;

/* What a recipe's random numbers are forked for. */
typedef enum {
    FOR_UNIT,
    FOR_SIZES,
    FOR_SEND,
    FOR_RECEIVE,
    FOR_NOISE,
    FOR_DATA,
    FOR_WIDTH,
    FOR_SPARE
} purpose_t;

static inline rng_t recipe_rng(const recipe_t *recipe, purpose_t purpose)
{
    return rng_for((rng_t){recipe->seed}, purpose);
}

/* Any call of the operation, in which a rank receives about `largest` bytes at most. */
recipe_t recipe_draw(rng_t *rng, const testbed_t *testbed, operation_t operation, size_t largest);

#endif
