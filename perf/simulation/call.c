/* Times one collective call in SMPI, by newcoll's plans or by SMPI's own algorithms.
 * perf/simulate starts it, and every simulated rank runs main in one address space.
 */
#include <limits.h>
#include <simgrid/actor.h>
#include <simgrid/barrier.h>
#include <simgrid/engine.h>
#include <smpi/smpi.h>
#include <stdlib.h>
#include <unistd.h>
#include <xbt/asserts.h>

#include "core/base/quantity.h"
#include "core/rules/policy.h"
#include "core/verify/expected.h"
#include "perf/simulation/runner.h"
#include "tools/measure/workload.h"

/* Up to this size on all ranks together, buffers are real and their bytes are checked. */
static const size_t checked_bytes = 64 * MIB;

static sg_bar_t barrier;

/* All ranks simulate the same one, with rank 0 as the root. */
static const workload_t *workload;

static size_t block_bytes(const scenario_t *scenario, int from, int to)
{
    const traffic_t traffic = {workload, scenario_ranks(scenario), scenario->bytes};

    return workload->sizes == BLOCKS_SKEWED && from != 0 ? 0 : traffic_offer(&traffic, from, to);
}

static char *allocate(bool folded, size_t bytes)
{
    char *memory = folded ? SMPI_SHARED_MALLOC(bytes + 1) : calloc(bytes + 1, 1);

    xbt_assert(memory, "out of memory");
    return memory;
}

static void release(bool folded, char *memory)
{
    if (folded)
        SMPI_SHARED_FREE(memory);
    else
        free(memory);
}

static char byte_of(const call_t *call, int from, int to, size_t offset)
{
    const size_t place[] = {(size_t)from, side_is_each(call_row(call)->gives) ? (size_t)to : 0};

    return (char)(1 + (hash_bytes(HASH_SEED, place, sizeof place) + offset) % 251);
}

static void fill(const call_t *call, const memory_t *memory)
{
    for (int to = 0; to < call_blocks(call, SPACE_INPUT); to++) {
        range_t block = input_block(call, to);

        for (size_t i = 0; i < block.bytes; i++)
            memory->spaces[block.space][block.offset + i] = byte_of(call, call->rank, to, i);
    }
}

static bool is_right(const call_t *call, const memory_t *memory)
{
    for (int index = 0; index < call_blocks(call, SPACE_OUTPUT); index++) {
        range_t block = output_block(call, index);
        int from = side_is_root(call_row(call)->gives) ? call->root : index;

        for (size_t i = 0; i < block.bytes; i++)
            if (memory->spaces[SPACE_OUTPUT][block.offset + i] !=
                byte_of(call, from, call->rank, i))
                return false;
    }
    return true;
}

/* Word `index` of the ranks below `end`, summed. Rank r gives 2 r + 1 times a number, so the sum is
 * end squared times that. */
static word_t sum_below(int end, size_t index)
{
    return (word_t)end * (word_t)end * hash_bytes(HASH_SEED, &index, sizeof index);
}

static void fill_operand(const call_t *call, const memory_t *memory)
{
    word_t *words = (word_t *)memory->spaces[SPACE_INPUT];

    for (size_t i = 0; i < given_range(call).bytes / sizeof *words; i++)
        words[i] = sum_below(call->rank + 1, i) - sum_below(call->rank, i);
}

static bool is_right_sum(const call_t *call, const memory_t *memory)
{
    const operation_row_t *row = call_row(call);
    const word_t *words = (const word_t *)memory->spaces[SPACE_OUTPUT];
    int end = row->partners == PARTNERS_ALL ? call->size : call->rank + call_is_inclusive(call);
    size_t first = side_is_each(row->gives) ? input_block(call, call->rank).offset : 0;

    for (size_t i = 0; end > 0 && i < buffer_bytes(call, SPACE_OUTPUT) / sizeof *words; i++)
        if (words[i] != sum_below(end, first / sizeof *words + i))
            return false;
    return true;
}

/* The counts, and then the displacements. */
static int *mpi_table(const call_t *call, space_t space)
{
    blocks_t blocks = space == SPACE_INPUT ? call->input : call->output;
    int *table = (int *)allocate(false, 2 * (size_t)call->size * sizeof *table);

    for (int i = 0; i < call_blocks(call, space); i++) {
        table[i] = (int)blocks_range(blocks, space, i, i + 1).bytes;
        table[call->size + i] = (int)blocks_start(blocks, i);
    }
    return table;
}

static void combine_nothing(void *in, void *inout, int *count, MPI_Datatype *type)
{
    (void)in, (void)inout, (void)count, (void)type;
}

static void reduce_in_smpi(const call_t *call, const memory_t *memory)
{
    char *input = memory->spaces[SPACE_INPUT], *output = memory->spaces[SPACE_OUTPUT];
    int *counts = mpi_table(call, SPACE_INPUT);
    MPI_Comm world = MPI_COMM_WORLD;
    MPI_Op op = MPI_SUM;

    for (int i = 0; i < call->size; i++)
        counts[i] /= (int)sizeof(word_t);
    if (memory->folded)
        MPI_Op_create(combine_nothing, true, &op);
    if (call->operation == OP_REDUCE)
        MPI_Reduce(input, output, *counts, MPI_UINT64_T, op, call->root, world);
    else if (call->operation == OP_ALLREDUCE)
        MPI_Allreduce(input, output, *counts, MPI_UINT64_T, op, world);
    else if (call->operation == OP_REDUCE_SCATTER)
        MPI_Reduce_scatter(input, output, counts, MPI_UINT64_T, op, world);
    else if (call->operation == OP_REDUCE_SCATTER_BLOCK)
        MPI_Reduce_scatter_block(input, output, *counts, MPI_UINT64_T, op, world);
    else if (call->operation == OP_SCAN)
        MPI_Scan(input, output, *counts, MPI_UINT64_T, op, world);
    else
        MPI_Exscan(input, output, *counts, MPI_UINT64_T, op, world);
    if (memory->folded)
        MPI_Op_free(&op);
    free(counts);
}

static void move_in_smpi(const call_t *call, const memory_t *memory)
{
    char *input = memory->spaces[SPACE_INPUT], *output = memory->spaces[SPACE_OUTPUT];
    int *out = mpi_table(call, SPACE_INPUT), *in = mpi_table(call, SPACE_OUTPUT);
    int *out_at = out + call->size, *in_at = in + call->size;
    MPI_Comm world = MPI_COMM_WORLD;

    if (call->operation == OP_BCAST)
        MPI_Bcast(output, *in, MPI_BYTE, call->root, world);
    else if (call->operation == OP_ALLGATHER)
        MPI_Allgather(input, *out, MPI_BYTE, output, *in, MPI_BYTE, world);
    else if (call->operation == OP_ALLGATHERV)
        MPI_Allgatherv(input, *out, MPI_BYTE, output, in, in_at, MPI_BYTE, world);
    else if (call->operation == OP_ALLTOALL)
        MPI_Alltoall(input, *out, MPI_BYTE, output, *in, MPI_BYTE, world);
    else if (call->operation == OP_ALLTOALLV)
        MPI_Alltoallv(input, out, out_at, MPI_BYTE, output, in, in_at, MPI_BYTE, world);
    else if (call->operation == OP_GATHER)
        MPI_Gather(input, *out, MPI_BYTE, output, *in, MPI_BYTE, call->root, world);
    else if (call->operation == OP_GATHERV)
        MPI_Gatherv(input, *out, MPI_BYTE, output, in, in_at, MPI_BYTE, call->root, world);
    else if (call->operation == OP_SCATTER)
        MPI_Scatter(input, *out, MPI_BYTE, output, *in, MPI_BYTE, call->root, world);
    else if (call->operation == OP_SCATTERV)
        MPI_Scatterv(input, out, out_at, MPI_BYTE, output, *in, MPI_BYTE, call->root, world);
    else
        MPI_Barrier(world);
    free(out);
    free(in);
}

static void run_with_scratch(const plan_t *plan, const call_t *call, memory_t memory)
{
    xbt_assert(!plan->failed, "out of memory");
    memory.spaces[SPACE_SCRATCH] = allocate(memory.folded, plan->scratch_bytes);
    run_plan(plan, call, &memory);
    release(memory.folded, memory.spaces[SPACE_SCRATCH]);
}

static void run_survey(participant_t *participant, void (*survey)(plan_t *, const call_t *))
{
    plan_t *plan = &participant->survey;

    plan_reset(plan);
    survey(plan, &participant->call);
    run_with_scratch(plan, &participant->call,
                     (memory_t){.spaces[SPACE_OUTPUT] = plan->notes.data});
    participant->call.survey = plan->notes.data;
}

static const char *call_newcoll(participant_t *participant, const memory_t *memory)
{
    call_t *call = &participant->call;
    method_t method = policy_choose(call).method;

    method_apply(&method, call);
    if (algorithm_surveys(method.algorithm, call))
        run_survey(participant, method.algorithm->survey);
    if (call->survey && method.algorithm->second_survey)
        run_survey(participant, method.algorithm->second_survey);
    method.algorithm->build(&participant->plan, call);
    run_with_scratch(&participant->plan, call, *memory);
    return method.algorithm->name;
}

/* Takes no simulated time and sends nothing, so all ranks leave it at one instant. */
static double greatest(double own)
{
    static double most;

    sg_barrier_wait(barrier);
    most = 0;
    sg_barrier_wait(barrier);
    most = own > most ? own : most;
    sg_barrier_wait(barrier);
    return most;
}

/* All ranks start at one instant on an idle network, and the last to end gives the time. */
static void measure(const scenario_t *scenario, int rank, bool by_plan)
{
    participant_t participant;
    const call_t *call = &participant.call;

    xbt_assert(participant_init(&participant, scenario, rank), "out of memory");
    size_t input = buffer_bytes(call, SPACE_INPUT), output = buffer_bytes(call, SPACE_OUTPUT);
    double largest = greatest((double)max_size(output, input));
    xbt_assert(largest <= INT_MAX, "a buffer of %.0f bytes is too large for MPI's counts", largest);

    bool reduces = operation_reduces(call->operation);
    bool folded = largest * call->size > (double)checked_bytes;
    memory_t memory = {{allocate(folded, input), allocate(folded, output)}, folded};
    if (!folded)
        (reduces ? fill_operand : fill)(call, &memory);

    const char *algorithm = "-";
    double start = greatest(simgrid_get_clock());
    if (by_plan)
        algorithm = call_newcoll(&participant, &memory);
    else
        (reduces ? reduce_in_smpi : move_in_smpi)(call, &memory);

    double seconds = greatest(simgrid_get_clock()) - start;
    xbt_assert(folded || (reduces ? is_right_sum : is_right)(call, &memory),
               "rank %d has a wrong byte", rank);
    if (rank == 0)
        dprintf(STDOUT_FILENO, "%.1f %s\n", seconds * 1e6, algorithm);
    release(folded, memory.spaces[SPACE_INPUT]);
    release(folded, memory.spaces[SPACE_OUTPUT]);
    participant_free(&participant);
}

static size_t quantity(const char *text)
{
    size_t value;

    xbt_assert(quantity_parse(text, &value) && value > 0, "\"%s\" is not a size", text);
    return value;
}

/* SMPI has no selectors for neighbours or two groups, and an alltoallw has an alltoallv's plans. */
static bool is_simulated(const workload_t *candidate)
{
    const operation_row_t *row = workload_row(candidate);

    return !kind_is_inter(candidate->kind) && row->partners != PARTNERS_NEIGHBOURS &&
           row->sizes != SIZES_TYPED;
}

/* A hyphen may stand for the underscore. */
static const workload_t *find_workload(const char *given)
{
    const workload_t *candidate;
    name_list_t names = {""};
    char name[64];

    snprintf(name, sizeof name, "%s", given);
    for (char *hyphen; (hyphen = strchr(name, '-'));)
        *hyphen = '_';
    for (size_t i = 0; (candidate = any_workload_at(i)); i++) {
        if (!is_simulated(candidate))
            continue;
        if (strcmp(name, candidate->name) == 0)
            return candidate;
        name_list_add(&names, candidate->name);
    }
    xbt_die("unknown workload \"%s\"; the valid ones are %s", given, names.text);
}

int main(int argc, char **argv)
{
    rules_t user = {0}, builtin = {0};
    rules_error_t error;
    int rank, size;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    xbt_assert(argc > 5, "usage: CANDIDATE RULES PER-NODE WORKLOAD BYTES...");
    xbt_assert(rules_load_builtin(&builtin, &error) &&
                   (strcmp(argv[2], "-") == 0 || rules_load(&user, argv[2], &error)),
               "line %d of the rules: %s", error.line, error.cause);

    const bool by_plan = strcmp(argv[1], "newcoll") == 0;
    const policy_t policy = policy_default(&user, &builtin);
    const layout_t layout = layout_in_runs(size, (int)quantity(argv[3]));
    workload = find_workload(argv[4]);
    scenario_t scenario = {.operation = kind_operation(workload->kind),
                           .groups = {&layout},
                           .block_bytes =
                               workload_row(workload)->sizes == SIZES_LISTED ? block_bytes : NULL,
                           .element = sizeof(word_t),
                           .commutes = true,
                           .tuning = &policy.tuning};

    if (rank == 0)
        barrier = sg_barrier_init((unsigned)size);
    sg_actor_sleep_for(1);
    /* A selector may look for the nodes in its first broadcast or reduction. */
    if (scenario.operation == OP_BCAST && !by_plan)
        MPI_Bcast(&size, 1, MPI_INT, 0, MPI_COMM_WORLD);
    if (scenario.operation == OP_REDUCE && !by_plan)
        MPI_Reduce(&rank, &(int){0}, 1, MPI_INT, MPI_SUM, 0, MPI_COMM_WORLD);
    if (scenario.operation == OP_ALLREDUCE && !by_plan)
        MPI_Allreduce(&rank, &(int){0}, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    for (int i = 5; i < argc; i++) {
        scenario.bytes = quantity(argv[i]);
        measure(&scenario, rank, by_plan);
    }
    rules_free(&user);
    rules_free(&builtin);
    MPI_Finalize();
    return 0;
}
