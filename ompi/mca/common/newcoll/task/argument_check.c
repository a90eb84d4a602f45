#include "ompi/mca/common/newcoll/task/argument_check.h"

#include <inttypes.h>

#include "core/patterns/ring.h"
#include "ompi/mca/common/newcoll/data/input.h"
#include "ompi/mca/common/newcoll/runtime/say.h"

typedef struct {
    int32_t operation, root;
    uint64_t policy;
    uint64_t sends, receives; /* bytes, to the partner and from it */
    char op[24], type[40];    /* of a reduction */
} description_t;

/* Between groups, the rest of the root's may not call. */
static bool is_partner(const call_t *call, int rank)
{
    return rank < call_partners(call) &&
           (!call->remote_size || !operation_has_root(call->operation) || call->root == ROOT_HERE ||
            call->root == rank);
}

static size_t bytes_on_edges(const call_t *call, space_t space, int partner)
{
    const neighbours_t *edges = call->neighbours;
    bool gives = space == SPACE_INPUT, each = side_is_each(call_row(call)->gives);
    size_t bytes = 0;

    for (int edge = 0; edge < (gives ? edges->out_count : edges->in_count); edge++)
        if ((gives ? edges->destinations : edges->sources)[edge] == partner)
            bytes += (gives ? input_block(call, each ? edge : 0) : output_block(call, edge)).bytes;
    return bytes;
}

/* Whether all that matters is one size, which all ranks must then have alike. */
static bool has_one_size(const call_t *call)
{
    const operation_row_t *row = call_row(call);

    return row->in_place == IN_PLACE_ALWAYS ||
           (row->effect == EFFECT_REDUCE && (call->remote_size || row->sizes == SIZES_EQUAL));
}

/* What this rank gives to the partner (SPACE_INPUT), or gets from it. */
static size_t bytes_with(const call_t *call, space_t space, int partner)
{
    const operation_row_t *row = call_row(call);
    bool gives = space == SPACE_INPUT;
    int inputs = call_blocks(call, SPACE_INPUT);

    if (has_one_size(call))
        return (inputs ? input_blocks(call, 0, inputs) : output_block(call, 0)).bytes;
    if (row->partners == PARTNERS_NEIGHBOURS)
        return bytes_on_edges(call, space, partner);
    if (!call_blocks(call, space) ||
        (side_is_root(gives ? row->gets : row->gives) && partner != call->root))
        return 0;
    if (side_is_each(gives ? row->gives : row->gets))
        return (gives ? input_block(call, partner) : output_block(call, partner)).bytes;
    return (gives ? own_input(call) : own_output(call)).bytes;
}

/* Only a predefined operation, and so its type, is known by the same name everywhere. */
static void describe_reduction(description_t *description, const reducer_t *reducer)
{
    snprintf(description->op, sizeof description->op, "%.23s",
             ompi_op_is_intrinsic(reducer->op) ? op_name(reducer->op)
             : reducer->commutes               ? "a commutative one"
                                               : "a non-commutative one");
    if (ompi_op_is_intrinsic(reducer->op))
        snprintf(description->type, sizeof description->type, "%.39s", type_name(reducer->type));
    else
        snprintf(description->type, sizeof description->type, "one of %zu bytes", reducer->element);
}

/* The notes: an item from each partner, then one for each. Returns the latter. */
static void *plan_trade(execution_t *execution, size_t item_bytes)
{
    const call_t *call = &execution->call;
    int partners = call_partners(call), rounds = max_int(call->size, call->remote_size);
    char *notes = plan_notes(&execution->prelude, 2 * (size_t)partners * item_bytes);
    blocks_t items = {.each = item_bytes};

    for (int round = 0; round < rounds; round++) {
        int partner = ring_behind(round, call->rank, rounds);
        int peer = call->remote_size ? remote_peer(call, partner) : partner;
        range_t in = blocks_range(items, SPACE_OUTPUT, partner, partner + 1);
        range_t out = blocks_range(items, SPACE_OUTPUT, partners + partner, partners + partner + 1);

        if (peer == call->rank) {
            plan_copy(&execution->prelude, out, in);
        } else if (is_partner(call, partner)) {
            plan_send(&execution->prelude, peer, out);
            plan_receive(&execution->prelude, peer, in);
        }
    }
    return notes ? notes + (size_t)partners * item_bytes : NULL;
}

/* The check needs every rank. Open MPI drops only blocking neighbour exchanges. */
static bool is_checked(const execution_t *execution)
{
    return execution->executor.sending.form != FORM_BLOCKING ||
           !call_may_lack_ranks(&execution->call);
}

static bool begin_descriptions(execution_t *execution)
{
    if (!is_checked(execution))
        return false;

    const call_t *call = &execution->call;
    description_t own = {.operation = (int32_t)call->operation,
                         .root = call->root == ROOT_HERE ? call->rank : call->root,
                         .policy = policy_digest((const policy_t *)call->tuning)};
    description_t *descriptions = plan_trade(execution, sizeof own);

    if (operation_reduces(call->operation))
        describe_reduction(&own, &execution->arguments->reducer);
    for (int partner = 0; descriptions && partner < call_partners(call); partner++) {
        own.sends = bytes_with(call, SPACE_INPUT, partner);
        own.receives = bytes_with(call, SPACE_OUTPUT, partner);
        descriptions[partner] = own;
    }
    return true;
}

/* Returns an error class, and says why if this rank `speaks`. */
static int compare(const call_t *call, int partner, description_t own, description_t other,
                   bool speaks)
{
    char why[160];
    int error = MPI_ERR_ARG;

    if (own.operation != other.operation) {
        snprintf(why, sizeof why, "the operation: %s and %s", kind_name(call_kind(call)),
                 kind_name(kind_of((operation_t)other.operation, call->remote_size > 0)));
    } else if (own.root != other.root) {
        snprintf(why, sizeof why, "the root: %d and %d", own.root, other.root);
        error = MPI_ERR_ROOT;
    } else if (own.policy != other.policy) {
        snprintf(why, sizeof why, "the info key coll_newcoll_algorithm");
    } else if (strcmp(own.op, other.op) != 0) {
        snprintf(why, sizeof why, "the reduction's operation: %s and %s", own.op, other.op);
        error = MPI_ERR_OP;
    } else if (strcmp(own.type, other.type) != 0) {
        snprintf(why, sizeof why, "the datatype: %s and %s", own.type, other.type);
        error = MPI_ERR_TYPE;
    } else if (own.receives != other.sends) {
        snprintf(why, sizeof why,
                 "the size: rank %d expects %" PRIu64 " bytes, rank %d has %" PRIu64, call->rank,
                 own.receives, partner, other.sends);
        error = MPI_ERR_COUNT;
        speaks |= !has_one_size(call) &&
                  (!kind_is_sized(call_kind(call)) || call_row(call)->sizes != SIZES_EQUAL ||
                   operation_has_root(call->operation));
    } else {
        return MPI_SUCCESS;
    }
    if (speaks)
        newcoll_say("%s: rank %d and %srank %d disagree on %s", kind_name(call_kind(call)),
                    call->rank, call->remote_size ? "remote " : "", partner, why);
    return error;
}

/* What all ranks must have alike, one rank can see and report for all. */
static int end_descriptions(execution_t *execution)
{
    const call_t *call = &execution->call;
    const description_t *theirs = execution->prelude.notes.data,
                        *own = theirs + call_partners(call);
    bool speaks = call->remote_size && operation_has_root(call->operation) ? call->root == ROOT_HERE
                                                                           : call->rank == 0;

    execution->answer = MPI_SUCCESS;
    for (int partner = 0; !execution->answer && partner < call_partners(call); partner++)
        if (is_partner(call, partner))
            execution->answer = compare(call, partner, own[partner], theirs[partner], speaks);
    return MPI_SUCCESS;
}

static bool begin_outcomes(execution_t *execution)
{
    if (!is_checked(execution))
        return false;

    int *outcomes = plan_trade(execution, sizeof *outcomes);
    for (int partner = 0; outcomes && partner < call_partners(&execution->call); partner++)
        outcomes[partner] = execution->answer;
    return true;
}

static int end_outcomes(execution_t *execution)
{
    const int *outcomes = execution->prelude.notes.data;
    int error = execution->answer;

    for (int partner = 0; !error && partner < call_partners(&execution->call); partner++)
        error = outcomes[partner];
    return error;
}

const stage_t stage_descriptions = {begin_descriptions, end_descriptions};
const stage_t stage_outcomes = {begin_outcomes, end_outcomes};

__attribute__((noinline)) uint64_t check_digest_input(execution_t *execution)
{
    const call_t *call = &execution->call;
    view_t *view =
        &execution->views[input_space(execution->arguments, call->rank, call->remote_size > 0)];
    uint64_t digest = HASH_SEED;
    char piece[512];

    for (size_t at = 0, bytes; (bytes = min_size(view_bytes(view) - at, sizeof piece));
         at += bytes) {
        view_copy(view, at, &(packing_t){.direction = PACK, .packed = piece, .bytes = bytes});
        digest = hash_bytes(digest, piece, bytes);
    }
    return digest;
}

__attribute__((noinline)) void check_input_is_unchanged(execution_t *execution, uint64_t digest)
{
    static atomic_bool said[KIND_COUNT];
    kind_t kind = call_kind(&execution->call);

    if (check_digest_input(execution) != digest && !atomic_exchange(&said[kind], true))
        newcoll_say("%s on %s: the send buffer of rank %d changed before the call completed; leave "
                    "it alone until MPI_Wait or MPI_Test has completed the request",
                    kind_name(kind), team_comm_name(execution->team), execution->call.rank);
}
