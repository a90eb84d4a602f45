#include "tools/oracle/movement.h"

#include "core/base/numbers.h"
#include "tools/util/errors.h"

#include <stdlib.h>

/* Besides the numbers of testbed_member. */
enum { EVERYONE = -1, NOBODY = -2 };

/* The two ends of a block, and which of the blocks between them it is. */
typedef struct {
    int sender, receiver, edge;
} pair_t;

static bool has_neighbours(const trial_t *trial)
{
    return trial_row(trial)->partners == PARTNERS_NEIGHBOURS;
}

static int neighbour(const edges_t *edges, int block)
{
    return block < edges->count && edges->ranks[block] != MPI_PROC_NULL ? 2 * edges->ranks[block]
                                                                        : NOBODY;
}

/* Blocks between two ranks of a graph match in their order. */
static int earlier_edges(const edges_t *edges, int block)
{
    int count = 0;

    for (int i = 0; i < block; i++)
        count += edges->ranks[i] == edges->ranks[block];
    return count;
}

static pair_t outgoing(const trial_t *trial, int block)
{
    const testbed_t *testbed = &trial->testbed;
    int self = testbed_self(testbed);

    if (!side_is_each(trial_row(trial)->gives))
        return (pair_t){self, EVERYONE, 0};
    if (!has_neighbours(trial))
        return (pair_t){self, testbed_partner(testbed, block), 0};
    return (pair_t){self, neighbour(&testbed->destinations, block),
                    testbed->grid ? block : earlier_edges(&testbed->destinations, block)};
}

/* On a grid, what is sent downwards comes from above. */
static pair_t incoming(const trial_t *trial, int block)
{
    const testbed_t *testbed = &trial->testbed;
    side_t gives = trial_row(trial)->gives;
    pair_t pair = {testbed_partner(testbed, block),
                   side_is_each(gives) ? testbed_self(testbed) : EVERYONE, 0};

    if (side_is_root(gives))
        pair.sender = testbed_member(testbed, trial->recipe.root);
    if (has_neighbours(trial))
        pair.sender = neighbour(&testbed->sources, block);
    if (has_neighbours(trial) && side_is_each(gives))
        pair.edge = testbed->grid ? block ^ 1 : earlier_edges(&testbed->sources, block);
    return pair;
}

static rng_t rng_for_pair(rng_t rng, pair_t pair)
{
    return rng_for(rng_for(rng_for(rng, pair.sender), pair.receiver), pair.edge);
}

static size_t block_units(const trial_t *trial, pair_t pair)
{
    const recipe_t *recipe = &trial->recipe;
    const operation_row_t *row = trial_row(trial);
    rng_t rng = recipe_rng(recipe, FOR_SIZES);
    size_t units = divide_up(recipe->bytes, trial->unit.bytes);
    size_t grain = grain_draw(&rng, recipe->types);
    size_t grains_most = divide_up(units, grain), empty_in_four = rng_below(&rng, 4);

    if (recipe->one_way && pair.sender > 0 && row->sizes != SIZES_EQUAL)
        return 0;
    if (!recipe->ragged)
        return grains_most * grain;
    if (trial->testbed.inter && !operation_has_root(recipe->operation) &&
        rng_below(&rng, 2) == (size_t)pair.sender % 2)
        grains_most = rng_one_in(&rng, 2) ? 0 : rng_below(&rng, grains_most + 1);
    if (row->sizes == SIZES_EQUAL)
        return grains_most * grain;
    if (recipe->in_place && row->gives == SIDE_ALL_EACH && pair.sender > pair.receiver)
        pair = (pair_t){pair.receiver, pair.sender, 0};
    rng = rng_for_pair(recipe_rng(recipe, FOR_SIZES), pair);
    if (rng_below(&rng, 4) < empty_in_four)
        return 0;
    grains_most >>= rng_one_in(&rng, 4) ? rng_between(&rng, 1, 10) : 0;
    return (grains_most - rng_below(&rng, grains_most / 2 + 1)) * grain;
}

/* A rank without neighbours has one block for nobody: Open MPI drops or refuses some of its calls
 * if their count is not that of the others. */
static int block_count(const trial_t *trial, side_t side, const edges_t *edges)
{
    if (!side_is_each(side))
        return 1;
    return has_neighbours(trial) ? max_int(edges->count, 1) : trial->testbed.partners;
}

static bool leaves_the_rank(const trial_t *trial, pair_t pair)
{
    if (pair.sender == NOBODY || pair.receiver == NOBODY || pair.sender == pair.receiver)
        return false;
    return trial->testbed.inter || trial->testbed.size > 1;
}

/* Blocks that share a count share their room, and all who receive one block agree on it. Open MPI's
 * bindings compare the two counts of the block that an alltoallv keeps. */
static size_t spare_elements(const trial_t *trial, pair_t pair)
{
    const operation_row_t *row = trial_row(trial);
    rng_t rng = recipe_rng(&trial->recipe, FOR_SPARE);

    if (row->in_place == IN_PLACE_ALWAYS && trial_is_root(trial))
        return 0;
    if (row->gives == SIDE_ALL_EACH && !has_neighbours(trial) && pair.sender == pair.receiver)
        return 0;
    if (row->sizes != SIZES_EQUAL)
        rng = rng_for_pair(rng, pair);
    return rng_below(&rng, trial->recipe.spare + 1);
}

static buffer_t draw_buffer(trial_t *trial, purpose_t purpose)
{
    static const placement_t placements[] = {[SIZES_EQUAL] = PLACED_IN_ORDER,
                                             [SIZES_LISTED] = PLACED_BY_EXTENT,
                                             [SIZES_TYPED] = PLACED_BY_BYTE};
    const testbed_t *testbed = &trial->testbed;
    const operation_row_t *row = trial_row(trial);
    side_t side = purpose == FOR_SEND ? row->gives : row->gets;
    int blocks =
        block_count(trial, side, purpose == FOR_SEND ? &testbed->destinations : &testbed->sources);
    size_t *units = allocated(calloc((size_t)blocks, sizeof *units));
    size_t *spare = allocated(calloc((size_t)blocks, sizeof *spare));
    /* Open MPI 4 takes a nonblocking alltoallw on a topology to have a type for each neighbour. */
    contents_t contents = {.placement = placements[side_is_each(side) ? row->sizes : SIZES_EQUAL],
                           .types = trial->recipe.types,
                           .unit = trial->unit,
                           .blocks = blocks,
                           .units = units,
                           .spare = spare,
                           .fewest_types =
                               max_int(testbed->sources.count, testbed->destinations.count)};

    for (int i = 0; i < blocks; i++) {
        pair_t pair = purpose == FOR_SEND ? outgoing(trial, i) : incoming(trial, i);

        units[i] = trial->root == MPI_PROC_NULL ? 0 : block_units(trial, pair);
        if (purpose == FOR_RECEIVE && (units[i] || trial->recipe.spare_if_empty))
            spare[i] = spare_elements(trial, pair);
        trial->communicates |= units[i] && leaves_the_rank(trial, pair);
    }

    buffer_t buffer =
        buffer_draw(rng_for(recipe_rng(&trial->recipe, purpose), testbed_self(testbed)), &contents);
    free(units);
    free(spare);
    return buffer;
}

void movement_create(trial_t *trial)
{
    const operation_row_t *row = trial_row(trial);
    bool one_buffer = row->in_place == IN_PLACE_ALWAYS;
    rng_t rng = recipe_rng(&trial->recipe, FOR_UNIT);

    trial->unit = unit_draw(&rng, trial->recipe.types);
    if (trial_has_side(trial, row->gives) && !one_buffer &&
        !(trial->in_place && row->in_place == IN_PLACE_SEND))
        trial->send = draw_buffer(trial, FOR_SEND);
    if (one_buffer || (trial_has_side(trial, row->gets) &&
                       !(trial->in_place && row->in_place == IN_PLACE_RECEIVE)))
        trial->receive = draw_buffer(trial, FOR_RECEIVE);
}

/* Whether the receive buffer's block starts out with data to send. */
static bool sends_from(const trial_t *trial, int block)
{
    if (trial_row(trial)->in_place == IN_PLACE_ALWAYS)
        return trial_is_root(trial);
    return trial->in_place &&
           (side_is_each(trial_row(trial)->gives) || block == trial->testbed.rank);
}

void movement_fill(trial_t *trial, rng_t data)
{
    for (int i = 0; i < trial->send.blocks; i++) {
        buffer_pack_noise(&trial->send, i, rng_for_pair(data, outgoing(trial, i)));
        buffer_provide(&trial->send, i);
    }
    for (int i = 0; i < trial->receive.blocks; i++) {
        if (sends_from(trial, i)) {
            buffer_pack_noise(&trial->receive, i, rng_for_pair(data, outgoing(trial, i)));
            buffer_provide(&trial->receive, i);
        }
        if (incoming(trial, i).sender != NOBODY) {
            buffer_pack_noise(&trial->receive, i, rng_for_pair(data, incoming(trial, i)));
            buffer_expect(&trial->receive, i);
        }
    }
}
