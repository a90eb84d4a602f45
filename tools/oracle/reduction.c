#include "tools/oracle/reduction.h"

#include "core/base/numbers.h"
#include "tools/util/errors.h"

#include <stdlib.h>
#include <string.h>

/* In place, the receive buffer's second block holds what the vector has beyond the share. */
enum { SHARE, REST };

static size_t element_bytes(const trial_t *trial)
{
    return trial->reduction->map.units * trial->unit.bytes;
}

/* All ranks get the same. One element may be the whole block. */
static void draw_operation_and_type(trial_t *trial)
{
    reduction_t *reduction = trial->reduction;
    types_t types = trial->recipe.types;
    rng_t rng = recipe_rng(&trial->recipe, FOR_UNIT);
    bool predefined = types == TYPES_BYTES || (types == TYPES_ANY && rng_one_in(&rng, 3));

    reduction->arithmetic = arithmetic_draw(&rng, predefined);
    if (predefined) {
        reduction->op = arithmetic_op(reduction->arithmetic);
        reduction->map = arithmetic_typemap(reduction->arithmetic, &trial->unit);
        return;
    }
    reduction->op = user_op_create(reduction->arithmetic.formula, trial->large);
    trial->unit = unit_draw(&rng, types);

    size_t units = divide_up(trial->recipe.bytes, trial->unit.bytes);
    if (units && !rng_one_in(&rng, 4))
        units = grain_draw(&rng, types);
    reduction->map = typemap_draw(&rng, types, &trial->unit, units);
}

/* Moves elements between shares, often all of one. */
static void make_ragged(rng_t rng, int *shares, int count)
{
    for (int moves = count; moves > 0; moves--) {
        int *from = &shares[rng_below(&rng, (size_t)count)];
        int *to = &shares[rng_below(&rng, (size_t)count)];
        int moved = rng_one_in(&rng, 2) ? *from : rng_between(&rng, 0, *from);

        *from -= moved;
        *to += moved;
    }
}

static void draw_shares(trial_t *trial)
{
    reduction_t *reduction = trial->reduction;
    const testbed_t *testbed = &trial->testbed;
    bool scattered = side_is_each(trial_row(trial)->gives);
    rng_t rng = recipe_rng(&trial->recipe, FOR_SIZES);
    size_t each = element_bytes(trial) ? divide_up(trial->recipe.bytes, element_bytes(trial))
                                       : rng_below(&rng, 4);

    /* The vectors of two groups have one length. */
    if (scattered && testbed->inter)
        each = divide_up(each, (size_t)max_int(testbed->size, testbed->partners)) *
               (size_t)testbed->partners;
    reduction->shares = allocated(calloc((size_t)testbed->size, sizeof *reduction->shares));
    for (int rank = 0; rank < testbed->size; rank++)
        reduction->shares[rank] = (int)each;
    if (trial->recipe.ragged && trial_row(trial)->sizes == SIZES_LISTED)
        make_ragged(rng_for(rng, testbed->side), reduction->shares, testbed->size);
    reduction->length = scattered ? each * (size_t)testbed->size : each;
    reduction->count = (size_t)reduction->shares[testbed->rank];
    for (int rank = 0; scattered && rank < testbed->rank; rank++)
        reduction->first += (size_t)reduction->shares[rank];
}

/* This rank's result is of the vectors of the partners below this one. */
static int contributors(const trial_t *trial)
{
    partners_t partners = trial_row(trial)->partners;

    if (!trial_has_side(trial, trial_row(trial)->gets))
        return 0;
    if (partners == PARTNERS_ALL)
        return trial->testbed.partners;
    return trial->testbed.rank + (partners == PARTNERS_UP_TO_SELF);
}

static buffer_t draw_buffer(const trial_t *trial, purpose_t purpose, size_t count, size_t rest)
{
    const reduction_t *reduction = trial->reduction;
    const size_t units[] = {count * reduction->map.units, rest * reduction->map.units};
    const contents_t contents = {.placement = PLACED_IN_ORDER,
                                 .unit = trial->unit,
                                 .blocks = rest ? 2 : 1,
                                 .units = units,
                                 .map = &reduction->map,
                                 .aligned = reduction->arithmetic.number};

    return buffer_draw(rng_for(recipe_rng(&trial->recipe, purpose), testbed_self(&trial->testbed)),
                       &contents);
}

/* A call has one datatype, so only a rank with one buffer can give its address in the type. All
 * ranks must name a predefined type alike. */
static void perhaps_use_bottom(trial_t *trial)
{
    reduction_t *reduction = trial->reduction;
    buffer_t *only = trial->send.blocks ? &trial->send : &trial->receive;
    rng_t rng = rng_for(recipe_rng(&trial->recipe, FOR_UNIT), testbed_self(&trial->testbed));

    if (trial->recipe.types != TYPES_ANY || reduction->map.named ||
        !trial->send.blocks == !trial->receive.blocks || !rng_one_in(&rng, 4))
        return;
    MPI_Get_address(only->argument, &reduction->record.shift);
    typemap_make_absolute(&reduction->map, only->argument);
    only->argument = MPI_BOTTOM;
}

void reduction_create(trial_t *trial)
{
    reduction_t *reduction = trial->reduction = allocated(calloc(1, sizeof *reduction));

    draw_operation_and_type(trial);
    draw_shares(trial);
    if (trial_has_side(trial, trial_row(trial)->gives) && !trial->in_place)
        trial->send = draw_buffer(trial, FOR_SEND, reduction->length, 0);
    if (contributors(trial) || trial->in_place)
        trial->receive = draw_buffer(trial, FOR_RECEIVE, reduction->count,
                                     trial->in_place ? reduction->length - reduction->count : 0);
    reduction->operand = allocated(malloc(reduction->count * element_bytes(trial) + 1));
    trial->communicates = reduction->length && element_bytes(trial) &&
                          trial->root != MPI_PROC_NULL &&
                          (trial->testbed.inter || trial->testbed.size > 1);
    if (reduction->arithmetic.number)
        return;
    perhaps_use_bottom(trial);
    reduction->record.type = reduction->map.type;
    reduction->record.map = &reduction->map;
    user_op_learn(&reduction->record);
}

void reduction_forget_arguments(const trial_t *trial)
{
    reduction_t *reduction = trial->reduction;

    if (!reduction->arithmetic.number && reduction->op != MPI_OP_NULL)
        MPI_Op_free(&reduction->op);
    typemap_free_type(&reduction->map);
    for (int rank = 0; rank < trial->testbed.size; rank++)
        reduction->shares[rank] = -1;
}

void reduction_free(const trial_t *trial)
{
    reduction_t *reduction = trial->reduction;

    if (!reduction->arithmetic.number)
        user_op_forget(&reduction->record);
    reduction_forget_arguments(trial);
    typemap_free(&reduction->map);
    free(reduction->shares);
    free(reduction->operand);
    free(reduction);
}

/* Packs `count` elements of the vector that `vector` stands for, from `first` on. */
static void pack(const trial_t *trial, rng_t vector, size_t first, size_t count, char *packed)
{
    size_t begin = first * element_bytes(trial), bytes = count * element_bytes(trial);

    rng_skip(&vector, begin / sizeof(uint64_t));
    for (size_t done = 0, skipped = begin % sizeof(uint64_t); done < bytes; skipped = 0) {
        uint64_t word = rng_next(&vector);
        size_t taken = min_size(sizeof word - skipped, bytes - done);

        if (taken == sizeof word)
            memcpy(packed + done, &word, sizeof word);
        else
            memcpy(packed + done, (char *)&word + skipped, taken);
        done += taken;
    }
    arithmetic_make_operands(trial->reduction->arithmetic, packed, bytes);
}

static void provide(const trial_t *trial, buffer_t *buffer, rng_t vector)
{
    size_t length = trial->reduction->length;
    size_t cut = buffer->blocks > REST ? trial->reduction->count : length;

    pack(trial, vector, 0, cut, buffer->packed);
    buffer_provide(buffer, SHARE);
    if (cut < length) {
        pack(trial, vector, cut, length - cut, buffer->packed);
        buffer_provide(buffer, REST);
    }
}

void reduction_fill(trial_t *trial, rng_t data)
{
    const reduction_t *reduction = trial->reduction;
    int last = contributors(trial) - 1;

    if (trial->send.blocks || trial->in_place)
        provide(trial, trial->in_place ? &trial->receive : &trial->send,
                rng_for(data, testbed_self(&trial->testbed)));
    for (int rank = last; rank >= 0; rank--) {
        pack(trial, rng_for(data, testbed_partner(&trial->testbed, rank)), reduction->first,
             reduction->count, rank == last ? trial->receive.packed : reduction->operand);
        if (rank != last)
            arithmetic_combine(reduction->arithmetic, reduction->operand, trial->receive.packed,
                               reduction->count * element_bytes(trial));
    }
    if (last >= 0)
        buffer_expect(&trial->receive, SHARE);
}

void reduction_excuse(const trial_t *trial)
{
    if (trial->receive.blocks > REST)
        buffer_excuse(&trial->receive, REST);
}
