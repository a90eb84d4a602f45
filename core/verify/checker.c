#include "core/verify/checker.h"

#include "core/verify/expected.h"
#include "core/verify/machine.h"

static void check_term(machine_t *machine, int rank, const expected_t *expected, run_t run)
{
    term_shape_t shape = terms_shape(&machine->terms, run.term, expected->first, expected->count);
    verdict_t *verdict = machine->verdict;

    verdict->canonical &= shape.form == TERM_CANONICAL;
    if (shape.form == TERM_LACKS || shape.form == TERM_EXCEEDS)
        verdict_fail(verdict, FAULT_TERM, rank,
                     "output byte %zu of rank %d %s the input of rank %d%s", run.offset, rank,
                     shape.form == TERM_LACKS ? "lacks" : "counts", shape.rank,
                     shape.form == TERM_LACKS ? "" : " once too often");
    else if (shape.form == TERM_REORDERED && !machine->plan_set->participants[rank].call.commutes)
        verdict_fail(verdict, FAULT_TERM, rank,
                     "output byte %zu of rank %d reorders an operation that does not commute",
                     run.offset, rank);
}

static void check_range(machine_t *machine, int rank, const expected_t *expected)
{
    bool reduces = operation_reduces(machine->plan_set->participants[rank].call.operation);
    uint64_t origin = machine->ranks[expected->first].origin + expected->offset;

    for (range_t range = expected->target; range.bytes && !machine->verdict->fault;) {
        run_t run = machine_read(machine, rank, range);

        if (!run.bytes || run.origin != origin)
            verdict_fail(machine->verdict, FAULT_ORIGIN, rank, "output byte %zu of rank %d is %s",
                         range.offset, rank, run.bytes ? "from the wrong place" : "never written");
        else if (reduces)
            check_term(machine, rank, expected, run);
        origin += range_take(&range, run.bytes).bytes;
    }
}

/* A rank that passes a broadcast on sends all of its own room, as in Open MPI. */
static bool keeps_spare_room(const call_t *call)
{
    return !output_is_read_only(call) && call->operation != OP_BCAST;
}

static void check_blocks(machine_t *machine, int rank)
{
    const call_t *call = &machine->plan_set->participants[rank].call;

    for (int i = 0, count = expected_pieces(call); i < count; i++) {
        expected_t piece = expected_piece(machine->plan_set, rank, i);

        if (piece.count)
            check_range(machine, rank, &piece);
        if (piece.spare.bytes > 0 && keeps_spare_room(call) &&
            contents_has_any(&machine->ranks[rank].spaces[SPACE_OUTPUT], piece.spare.offset,
                             piece.spare.bytes))
            verdict_fail(machine->verdict, FAULT_ORIGIN, rank, "rank %d writes %s block %d%s", rank,
                         piece.count ? "past the end of" : "to", i,
                         piece.count ? "" : ", which nobody gives");
    }
}

/* Ranks that get the same result must get the same bits. */
static void check_agreement(machine_t *machine, int rank)
{
    const participant_t *participant = &machine->plan_set->participants[rank];

    for (range_t range = own_output(&participant->call); range.bytes && !machine->verdict->fault;) {
        run_t own = machine_read(machine, rank, range);
        run_t first = machine_read(machine, participant->first, range_part(range, 0, own.bytes));

        if (own.term != first.term)
            verdict_fail(machine->verdict, FAULT_TERM, rank,
                         "ranks %d and %d combine byte %zu differently", participant->first, rank,
                         range.offset);
        range_take(&range, first.bytes);
    }
}

static void check_arrivals(machine_t *machine, int rank)
{
    const participant_t *participant = &machine->plan_set->participants[rank];

    for (int i = 0; i < call_partners(&participant->call); i++)
        if (!arrivals_knows(&machine->arrivals, rank, participant->remote_first + i))
            verdict_fail(machine->verdict, FAULT_EARLY, rank,
                         "rank %d may leave before rank %d has entered", rank,
                         participant->remote_first + i);
}

static void check_rank(machine_t *machine, int rank)
{
    const participant_t *participant = &machine->plan_set->participants[rank];
    const operation_row_t *row = call_row(&participant->call);

    if (participant->plan.truncates)
        verdict_fail(machine->verdict, FAULT_SIZE, rank, "a copy on rank %d loses bytes", rank);
    check_blocks(machine, rank);
    if (row->effect == EFFECT_SYNC)
        check_arrivals(machine, rank);
    if (row->effect == EFFECT_REDUCE && row->partners == PARTNERS_ALL &&
        row->gives == SIDE_ALL_ONE && row->gets == SIDE_ALL_ONE)
        check_agreement(machine, rank);
    tally_plan(&machine->tally, rank);
}

verdict_t check_plans(const plan_set_t *plan_set, const lowered_set_t *lowered_set)
{
    verdict_t verdict = {.canonical = operation_reduces(plan_set->participants->call.operation)};
    machine_t machine;

    machine_run(&machine, plan_set, lowered_set, &verdict);
    for (int rank = 0; !verdict.fault && rank < plan_set->count; rank++)
        check_rank(&machine, rank);
    machine_free(&machine);
    return verdict;
}

verdict_t check_scenario(const scenario_t *scenario)
{
    verdict_t verdict = {0};
    plan_set_t plan_set = plan_set_build_packed(scenario, &verdict);

    if (!verdict.fault)
        verdict = check_plans(&plan_set, NULL);
    plan_set_free(&plan_set);
    return verdict;
}
