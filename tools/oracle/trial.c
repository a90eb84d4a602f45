#include "tools/oracle/trial.h"

#include "core/base/numbers.h"
#include "tools/oracle/movement.h"
#include "tools/oracle/reduction.h"
#include "tools/util/errors.h"
#include "tools/util/invoke.h"

#include <stdio.h>
#include <stdlib.h>

static operation_t offered_like(const testbed_t *testbed, operation_t wanted)
{
    const operation_row_t *row = &operations[wanted];

    for (operation_t other = 0; !testbed_offers(testbed, wanted); other++)
        if (operations[other].gives == row->gives && operations[other].gets == row->gets &&
            operations[other].effect == row->effect && operations[other].sizes == row->sizes)
            wanted = other;
    return wanted;
}

static int root_argument(const testbed_t *testbed, int root)
{
    int member = testbed_member(testbed, root), rank = member / 2;

    if (!testbed->inter || member % 2 != testbed->side)
        return rank;
    return rank == testbed->rank ? MPI_ROOT : MPI_PROC_NULL;
}

static void fill(trial_t *trial)
{
    rng_t noise = rng_for(recipe_rng(&trial->recipe, FOR_NOISE), testbed_self(&trial->testbed));
    rng_t data = rng_for(recipe_rng(&trial->recipe, FOR_DATA), trial->starts);

    buffer_reset(&trial->send, rng_for(noise, FOR_SEND));
    buffer_reset(&trial->receive, rng_for(noise, FOR_RECEIVE));
    if (trial->reduction)
        reduction_fill(trial, data);
    else
        movement_fill(trial, data);
}

static large_arrays_t large_arrays(int length)
{
    return (large_arrays_t){allocated(calloc((size_t)length + 1, sizeof(MPI_Count))),
                            allocated(calloc((size_t)length + 1, sizeof(MPI_Aint))), length};
}

/* Just before the call, since a test may change a buffer's own arrays until then. */
static void widen(const large_arrays_t *large, const int *counts, const int *displacements)
{
    for (int i = 0; i < large->length; i++) {
        large->counts[i] = counts[i];
        large->displacements[i] = displacements ? displacements[i] : 0;
    }
}

static void spoil(const large_arrays_t *large)
{
    for (int i = 0; i < large->length; i++)
        large->counts[i] = large->displacements[i] = -1;
}

trial_t trial_create(const testbed_t *testbed, recipe_t recipe)
{
    trial_t trial = {.recipe = recipe, .testbed = *testbed, .request = MPI_REQUEST_NULL};

    trial.recipe.operation = offered_like(testbed, recipe.operation);

    const operation_row_t *row = trial_row(&trial);
    rng_t width = rng_for(recipe_rng(&recipe, FOR_WIDTH), testbed_self(testbed));
    bool rooted = operation_has_root(trial.recipe.operation);

    trial.recipe.in_place = recipe.in_place && !testbed->inter &&
                            (row->in_place == IN_PLACE_SEND || row->in_place == IN_PLACE_RECEIVE);
    trial.root = rooted ? root_argument(testbed, recipe.root) : 0;
    trial.in_place = trial.recipe.in_place && (!rooted || trial_is_root(&trial));
    trial.large = HAVE_LARGE_COUNTS && rng_one_in(&width, 2);
    if (row->effect == EFFECT_MOVE)
        movement_create(&trial);
    else if (row->effect == EFFECT_REDUCE)
        reduction_create(&trial);
    else
        trial.communicates = testbed->inter || testbed->size > 1;
    if (trial.large) {
        trial.large_send = large_arrays(trial.send.blocks);
        trial.large_receive = large_arrays(trial.reduction ? testbed->size : trial.receive.blocks);
    }
    fill(&trial);
    return trial;
}

void trial_forget_arguments(trial_t *trial)
{
    buffer_forget_arguments(&trial->send);
    buffer_forget_arguments(&trial->receive);
    spoil(&trial->large_send);
    spoil(&trial->large_receive);
    if (trial->reduction)
        reduction_forget_arguments(trial);
}

void trial_free(trial_t *trial)
{
    if (trial->recipe.form == PERSISTENT && trial->request != MPI_REQUEST_NULL)
        MPI_Request_free(&trial->request);
    buffer_free(&trial->send);
    buffer_free(&trial->receive);
    free(trial->large_send.counts);
    free(trial->large_send.displacements);
    free(trial->large_receive.counts);
    free(trial->large_receive.displacements);
    if (trial->reduction)
        reduction_free(trial);
}

/* Arguments that MPI must not read. Beside MPI_IN_PLACE on all ranks, Open MPI reads the handle. */
static operand_t garbage(const trial_t *trial, purpose_t purpose)
{
    rng_t rng = rng_for(recipe_rng(&trial->recipe, purpose), testbed_self(&trial->testbed));
    void *unmapped = (void *)(uintptr_t)64; // NOLINT(performance-no-int-to-ptr)
    void *pointer = rng_one_in(&rng, 2) ? NULL : unmapped;
    bool at_bottom = (trial->send.blocks && trial->send.argument == MPI_BOTTOM) ||
                     (trial->receive.blocks && trial->receive.argument == MPI_BOTTOM);
    operand_t operand = {.buffer = at_bottom ? unmapped : pointer, .type = MPI_DATATYPE_NULL};

    if (operation_has_root(trial->recipe.operation)) {
        operand.count = (int[]){0, -1, 1 << 30}[rng_below(&rng, 3)];
        operand.counts = operand.displacements = pointer;
        operand.large_counts = pointer;
        operand.large_displacements = pointer;
        if (!rng_one_in(&rng, 3))
            operand.type = (MPI_Datatype)pointer;
    }
    if (trial->in_place && (trial_row(trial)->in_place == IN_PLACE_SEND) == (purpose == FOR_SEND))
        operand.buffer = trial->recipe.aliased ? trial->receive.argument : MPI_IN_PLACE;
    return operand;
}

static operand_t operand_of(const trial_t *trial, purpose_t purpose)
{
    const buffer_t *buffer = purpose == FOR_SEND ? &trial->send : &trial->receive;
    const large_arrays_t *large = purpose == FOR_SEND ? &trial->large_send : &trial->large_receive;

    if (buffer->blocks == 0)
        return garbage(trial, purpose);
    return (operand_t){.buffer = buffer->argument,
                       .count = *buffer->counts,
                       .type = *buffer->types,
                       .counts = buffer->counts,
                       .displacements = buffer->displacements,
                       .wide_displacements = buffer->wide_displacements,
                       .types = buffer->types,
                       .large_counts = large->counts,
                       .large_displacements = large->displacements};
}

static int make_call(trial_t *trial)
{
    invocation_t call = {.operation = trial->recipe.operation,
                         .form = trial->recipe.form,
                         .send = operand_of(trial, FOR_SEND),
                         .receive = operand_of(trial, FOR_RECEIVE),
                         .root = trial->root,
                         .comm = trial->testbed.comm,
                         .large = trial->large};

    widen(&trial->large_send, trial->send.counts, trial->send.displacements);
    if (trial->reduction) {
        widen(&trial->large_receive, trial->reduction->shares, NULL);
        call.op = trial->reduction->op;
        call.receive.type = trial->reduction->map.type;
        call.receive.count = (int)trial->reduction->count;
        call.receive.counts = trial->reduction->shares;
        call.receive.large_counts = trial->large_receive.counts;
    } else {
        widen(&trial->large_receive, trial->receive.counts, trial->receive.displacements);
    }
    return invoke(&call, &trial->request);
}

int trial_init(trial_t *trial)
{
    return trial->recipe.form == PERSISTENT ? make_call(trial) : MPI_SUCCESS;
}

int trial_start(trial_t *trial)
{
    if (trial->starts > 0)
        fill(trial);
    trial->starts++;
    return trial->recipe.form == PERSISTENT ? MPI_Start(&trial->request) : make_call(trial);
}

bool trial_is_right(const trial_t *trial)
{
    if (trial->reduction)
        reduction_excuse(trial);
    return buffer_is_right(&trial->send, "send") && buffer_is_right(&trial->receive, "receive");
}

trial_text_t trial_describe(const trial_t *trial)
{
    const recipe_t *recipe = &trial->recipe;
    const testbed_t *testbed = &trial->testbed;
    const reduction_t *reduction = trial->reduction;
    char remote[32] = "", root[32] = "", elements[128] = "";
    trial_text_t line;

    if (testbed->inter)
        snprintf(remote, sizeof remote, " facing %d", testbed->partners);
    if (operation_has_root(recipe->operation))
        snprintf(root, sizeof root, ", root %d", trial->root);
    if (reduction)
        snprintf(elements, sizeof elements, ", %zu elements of %zu units by %s", reduction->length,
                 reduction->map.units, arithmetic_name(reduction->arithmetic));
    snprintf(line.text, sizeof line.text,
             "rank %d of %d%s: %s %s%s%s%s, %sblocks of %zu bytes in units of %zu%s, start %d",
             testbed->rank, testbed->size, remote, form_name(recipe->form),
             operation_name(recipe->operation), recipe->in_place ? " in place" : "",
             trial->large ? " with large counts" : "", root, recipe->ragged ? "ragged " : "",
             recipe->bytes, trial->unit.bytes, elements, trial->starts);
    return line;
}
