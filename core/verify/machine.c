#include "core/verify/machine.h"

#include <stdlib.h>

#include "core/verify/expected.h"

/* The origin of what a buffer held before the call. */
#define NOBODYS_BYTES (UINT64_C(1) << 63)

static const participant_t *participant_at(const machine_t *machine, int rank)
{
    return &machine->plan_set->participants[rank];
}

run_t machine_read(const machine_t *machine, int rank, range_t range)
{
    range = plan_locate(&participant_at(machine, rank)->plan, range);
    return contents_read(&machine->ranks[rank].spaces[range.space], range.offset, range.bytes);
}

static void fill(machine_t *machine, int rank, range_t range, run_t value)
{
    value.offset = range.offset;
    value.bytes = range.bytes;
    if (range.bytes && !contents_write(&machine->ranks[rank].spaces[range.space], value))
        verdict_out_of_memory(machine->verdict);
}

/* Moved bytes are numbered through all ranks, so that blocks side by side make one run. */
static void fill_inputs(machine_t *machine)
{
    uint64_t origin = 0;

    for (int rank = 0; rank < machine->plan_set->count; rank++) {
        const call_t *call = &participant_at(machine, rank)->call;
        rank_memory_t *memory = &machine->ranks[rank];
        range_t given = given_range(call);
        bool reduces = operation_reduces(call->operation);

        memory->bytes[SPACE_INPUT] = buffer_bytes(call, SPACE_INPUT);
        memory->bytes[SPACE_OUTPUT] = memory->bytes[SPACE_BY_NODE] =
            buffer_bytes(call, SPACE_OUTPUT);
        memory->bytes[SPACE_SCRATCH] = participant_at(machine, rank)->plan.scratch_bytes;
        memory->origin = origin;
        fill(machine, rank, given, (run_t){.origin = origin, .term = reduces ? (term_t)rank : 0});
        origin += reduces ? 0 : given.bytes;
        if (participant_at(machine, rank)->generous && call->operation == OP_BCAST && !given.bytes)
            fill(machine, rank, (range_t){SPACE_OUTPUT, 0, memory->bytes[SPACE_OUTPUT]},
                 (run_t){.origin = NOBODYS_BYTES});
    }
}

/* A lowered rank has more scratch, with places that are not counted in elements. Its player minds
 * the bounds. */
static bool is_inside(machine_t *machine, int rank, range_t range)
{
    size_t element = participant_at(machine, rank)->call.element;

    if (range.space == SPACE_SCRATCH && machine->lowered_set && machine->lowered_set->ranks[rank])
        return !machine->verdict->fault;
    if (range_end(range) > machine->ranks[rank].bytes[range.space])
        verdict_fail(machine->verdict, FAULT_SIZE, rank, "a step of rank %d leaves its buffer",
                     rank);
    else if (element > 1 && (range.offset % element || range.bytes % element))
        verdict_fail(machine->verdict, FAULT_SIZE, rank,
                     "a step of rank %d, on %zu bytes from %zu, splits an element of %zu", rank,
                     range.bytes, range.offset, element);
    return !machine->verdict->fault;
}

/* The round by which all of `range` has arrived. */
static int ready_round(machine_t *machine, int rank, range_t range)
{
    int round = 0;

    if (!is_inside(machine, rank, range))
        return 0;
    while (range.bytes) {
        run_t run = machine_read(machine, rank, range);

        if (!run.bytes) {
            verdict_fail(machine->verdict, FAULT_RACE, rank,
                         "rank %d reads bytes before they arrive", rank);
            break;
        }
        round = max_int(round, run.round);
        range_take(&range, run.bytes);
    }
    return round;
}

static bool overlaps_partly(range_t a, range_t b)
{
    return ranges_meet(a, b) && (a.space != b.space || a.offset != b.offset);
}

static bool is_sound(machine_t *machine, const passage_t *passage)
{
    const call_t *call = &participant_at(machine, passage->to)->call;
    verdict_t *verdict = machine->verdict;
    int rank = passage->to;

    if (passage->target.space == SPACE_INPUT ||
        (passage->target.space != SPACE_SCRATCH && output_is_read_only(call)))
        verdict_fail(verdict, FAULT_RACE, rank, "rank %d writes to a buffer that it may only read",
                     rank);
    else if (passage->operand && !operation_reduces(call->operation))
        verdict_fail(verdict, FAULT_TERM, rank, "rank %d combines, in no reduction", rank);
    else if (passage->source.bytes != passage->target.bytes ||
             (passage->operand && passage->other.bytes != passage->target.bytes))
        verdict_fail(verdict, FAULT_SIZE, rank, "rank %d combines ranges of different lengths",
                     rank);
    else if (passage->operand && !call->commutes &&
             passage->target.bytes != given_range(call).bytes)
        verdict_fail(verdict, FAULT_TERM, rank,
                     "rank %d combines %zu of %zu bytes, by an operation that does not commute",
                     rank, passage->target.bytes, given_range(call).bytes);
    else if ((passage->from == rank && overlaps_partly(passage->source, passage->target)) ||
             (passage->operand && overlaps_partly(passage->other, passage->target)))
        verdict_fail(verdict, FAULT_RACE, rank, "a step of rank %d overlaps itself", rank);
    return is_inside(machine, rank, passage->target);
}

/* Shortens `value` to what it has in common with the other operand. */
static void combine(machine_t *machine, const passage_t *passage, range_t other, run_t *value)
{
    run_t local = machine_read(machine, passage->to, range_part(other, 0, value->bytes));
    bool left = passage->operand == OPERAND_LEFT;

    value->bytes = local.bytes;
    if (local.origin != value->origin)
        verdict_fail(machine->verdict, FAULT_TERM, passage->to,
                     "rank %d combines byte %zu of the vector with byte %zu", passage->to,
                     (size_t)value->origin, (size_t)local.origin);
    else if (!terms_combine(&machine->terms, left ? value->term : local.term,
                            left ? local.term : value->term, &value->term))
        verdict_out_of_memory(machine->verdict);
}

static void transfer(machine_t *machine, const passage_t *passage, int round)
{
    range_t source = passage->source, target = passage->target, other = passage->other;

    while (source.bytes && !machine->verdict->fault) {
        run_t value = machine_read(machine, passage->from, source);

        value.round = round;
        if (passage->operand)
            combine(machine, passage, other, &value);

        range_t part = plan_locate(&participant_at(machine, passage->to)->plan,
                                   range_part(target, 0, value.bytes));
        fill(machine, passage->to, part, value);
        range_take(&source, part.bytes);
        range_take(&target, part.bytes);
        range_take(&other, part.bytes);
    }
}

static void send_signal(void *context, int rank, size_t number)
{
    machine_t *machine = context;

    machine->ranks[rank].signal_ready = machine->ranks[rank].awaited_in;
    if (machine->arrivals.known && !arrivals_signal(&machine->arrivals, rank, number))
        verdict_out_of_memory(machine->verdict);
}

static void deliver_signal(machine_t *machine, const passage_t *passage)
{
    machine->ranks[passage->to].awaited_in =
        tally_message(&machine->tally, passage, machine->ranks[passage->from].signal_ready);
    if (machine->arrivals.known && !machine->verdict->fault)
        arrivals_deliver(&machine->arrivals, passage->signal, passage->to);
}

static void apply(void *context, const passage_t *passage)
{
    machine_t *machine = context;

    if (!passage->target.bytes && passage->from != passage->to)
        deliver_signal(machine, passage);
    if (!passage->target.bytes || !is_sound(machine, passage))
        return;

    int round = ready_round(machine, passage->from, passage->source);
    if (passage->from != passage->to)
        round = tally_message(&machine->tally, passage, round);
    if (passage->operand)
        round = max_int(round, ready_round(machine, passage->to, passage->other));
    transfer(machine, passage, round);
}

void machine_run(machine_t *machine, const plan_set_t *plan_set, const lowered_set_t *lowered_set,
                 verdict_t *verdict)
{
    const operation_row_t *row = call_row(&plan_set->participants->call);
    int count = plan_set->count;

    *machine = (machine_t){.plan_set = plan_set,
                           .lowered_set = lowered_set,
                           .verdict = verdict,
                           .ranks = calloc((size_t)count, sizeof *machine->ranks)};
    if (!machine->ranks || !terms_init(&machine->terms, count, row->partners != PARTNERS_ALL) ||
        !tally_init(&machine->tally, plan_set, verdict) ||
        (row->effect == EFFECT_SYNC && !arrivals_init(&machine->arrivals, count))) {
        verdict_out_of_memory(verdict);
        return;
    }
    fill_inputs(machine);
    simulate(&(simulation_t){plan_set, lowered_set, false, send_signal, apply, machine, verdict});
}

void machine_free(machine_t *machine)
{
    for (int rank = 0; machine->ranks && rank < machine->plan_set->count; rank++)
        for (space_t space = 0; space <= SPACE_SCRATCH; space++)
            region_free(&machine->ranks[rank].spaces[space].memory);
    free(machine->ranks);
    terms_free(&machine->terms);
    arrivals_free(&machine->arrivals);
    tally_free(&machine->tally);
}
