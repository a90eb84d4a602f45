/* Recursive halving (core/patterns/halving.h), with the blocks as the portions. Halving nearest
 * ranks first leaves the portions in bit-reversed order, so the blocks are first packed in that
 * order. A rank that owns no portion gets its block from one that does. On six ranks:
 *
 *     packed blocks   0 4   2   1 5   3
 *     their owner     0     2   1     3
 *     at the end      0 sends block 4 to rank 4, and 1 sends block 5 to rank 5
 *
 * Source: Rabenseifner (ICCS 2004).
 * Cost: a copy of the vector, and on a power of two, log2(p) rounds for each slice and (p - 1) n
 * bytes each way. Otherwise some portions hold two blocks, and their owners move less than 2 p n.
 */
#include "core/patterns/halving.h"
#include "core/algorithms/algorithm.h"
#include "core/patterns/slices.h"

/* An owner's portion is its own block and, if there is such a rank, the one `owners` further on. */
static void pack(plan_t *plan, const call_t *call, size_t index, size_t slices, range_t packed,
                 size_t *starts)
{
    int owners = halving_owners(call);
    size_t end = 0;

    for (int place = 0; place < owners; place++) {
        starts[place] = end;
        for (long long rank = halving_place(place, owners); rank < call->size; rank += owners)
            plan_pack(plan, even_part(call, input_block(call, (int)rank), index, slices), packed,
                      &end);
    }
    starts[owners] = end;
}

static void build(plan_t *plan, const call_t *call)
{
    int owners = halving_owners(call), place = halving_place(call->rank, owners);
    size_t slices = halving_slices(call);
    size_t *starts = plan_workspace(plan, ((size_t)owners + 1) * sizeof *starts);
    range_t packed = plan_scratch(plan, packed_bytes(call, slices));
    range_t result = plan_scatter_result(plan, call);

    for (size_t i = 0; starts && i < slices; i++) {
        range_t part = even_part(call, result, i, slices);

        pack(plan, call, i, slices, packed, starts);
        plan_halving(&(halving_t){plan, call, packed, packed, starts});

        range_t portion = range_part(packed, starts[place], starts[place + 1] - starts[place]);
        if (call->rank >= owners) {
            plan_receive(plan, call->rank - owners, part);
        } else {
            plan_copy(plan, range_take(&portion, part.bytes), part);
            plan_send(plan, call->rank + owners, portion);
        }
    }
    plan_scatter_end(plan, call, result);
}

const algorithm_t reduce_scatter_halving = {
    .name = "halving",
    .family = OP_REDUCE_SCATTER,
    .summary = "Pairs trade and combine half of their blocks, at doubling distances.",
    .cost = "log2(p) a + p n b",
    .parameters = USES_SEGMENT,
    .refuses = needs_to_commute,
    .canonical = always_canonical,
    .build = build,
};
