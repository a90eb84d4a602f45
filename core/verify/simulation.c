#include "core/verify/simulation.h"

#include <stdlib.h>

#include "core/plan/stepping.h"

/* A step, from when it is read until it has ended. */
typedef struct {
    step_t step;
    size_t number;
} slot_t;

typedef struct {
    script_reader_t script;
    slot_t *next, *out, *in; /* each is one of `slots`, or NULL */
    int ready_readers;       /* how many of the first peers of `out` wait for it */
    int waits_behind;        /* the next rank on the list of those to look at */
    bool listed;
    slot_t slots[3];
    window_t window; /* holds the steps of `out` and `in` */
} state_t;

typedef struct {
    const simulation_t *setup;
    const participant_t *participants;
    state_t *states;
    int first_listed;
} stage_t;

static const plan_t *plan_of(const stage_t *stage, int rank)
{
    const participant_t *participant = &stage->participants[rank];

    return stage->setup->surveys ? &participant->survey : &participant->plan;
}

static void wake(stage_t *stage, int rank)
{
    state_t *state = &stage->states[rank];

    if (!state->listed) {
        state->listed = true;
        state->waits_behind = stage->first_listed;
        stage->first_listed = rank;
    }
}

static void end_message(state_t *state, slot_t **slot)
{
    if (*slot)
        window_remove(&state->window, state->window.steps[0] != &(*slot)->step);
    *slot = NULL;
}

static bool awaits(const stage_t *stage, int rank, int sender)
{
    const slot_t *in = stage->states[rank].in;

    return in && participant_peer(&stage->participants[rank], in->step.peer) == sender;
}

static void deliver(stage_t *stage, int from, int to, bool repeats)
{
    const slot_t *awaiting = stage->states[to].in;
    const step_t *out = &stage->states[from].out->step, *in = awaiting ? &awaiting->step : NULL;
    verdict_t *verdict = stage->setup->verdict;

    if (!in)
        verdict_fail(verdict, FAULT_DEADLOCK, from, "rank %d shares with rank %d twice", from, to);
    else if (!passage_fits(&stage->participants[to], out->range.bytes, in->range.bytes))
        verdict_fail(verdict, FAULT_SIZE, to, "rank %d sends %zu bytes where rank %d expects %zu",
                     from, out->range.bytes, to, in->range.bytes);
    else
        stage->setup->apply(stage->setup->context,
                            &(passage_t){from, to, out->range,
                                         range_part(in->range, 0, out->range.bytes), in->operand,
                                         in->source, repeats});
    end_message(&stage->states[to], &stage->states[to].in);
    wake(stage, to);
}

static void match(stage_t *stage, int rank)
{
    const participant_t *participant = &stage->participants[rank];
    state_t *state = &stage->states[rank];

    if (!state->out)
        return;

    const int *peers = step_peers(plan_of(stage, rank), &state->out->step);
    int count = step_peer_count(&state->out->step);
    for (; state->ready_readers < count; state->ready_readers++)
        if (!awaits(stage, participant_peer(participant, peers[state->ready_readers]), rank))
            return;
    for (int i = 0; i < count; i++)
        deliver(stage, rank, participant_peer(participant, peers[i]), i > 0);
    end_message(state, &state->out);
    state->ready_readers = 0;
    wake(stage, rank);
}

static bool has_sound_peers(const stage_t *stage, int rank, const step_t *step)
{
    const call_t *call = &stage->participants[rank].call;
    const int *peers = step_peers(plan_of(stage, rank), step);
    verdict_t *verdict = stage->setup->verdict;

    for (int i = 0; i < step_peer_count(step); i++) {
        if (peers[i] < 0 || peers[i] == call->rank || peers[i] >= call->size + call->remote_size)
            verdict_fail(verdict, FAULT_DEADLOCK, rank, "rank %d names %d as a peer", rank,
                         peers[i]);
        else if (step->kind == STEP_SHARE &&
                 (peers[i] >= call->size ||
                  layout_node(call->layout, peers[i]) != layout_node(call->layout, call->rank)))
            verdict_fail(verdict, FAULT_DEADLOCK, rank,
                         "rank %d shares with %d, which is not of its node and group", rank,
                         peers[i]);
    }
    return !verdict->fault;
}

static void start(stage_t *stage, int rank, slot_t *slot)
{
    const simulation_t *setup = stage->setup;
    const step_t *step = &slot->step;

    if (!has_sound_peers(stage, rank, step))
        return;
    if (step_is_local(step)) {
        operand_t operand = step->kind == STEP_REDUCE ? OPERAND_LEFT : OPERAND_NONE;

        setup->apply(setup->context, &(passage_t){rank, rank, step->source, step->range, operand,
                                                  step->right, false});
    } else if (step_is_outgoing(step)) {
        if (!step->range.bytes && setup->signal)
            setup->signal(setup->context, rank);
        stage->states[rank].out = slot;
        window_add(&stage->states[rank].window, step);
        match(stage, rank);
    } else {
        stage->states[rank].in = slot;
        window_add(&stage->states[rank].window, step);
        match(stage, participant_peer(&stage->participants[rank], step->peer));
    }
}

static void read_step(stage_t *stage, int rank)
{
    state_t *state = &stage->states[rank];
    slot_t *slot = state->slots;

    while (slot == state->out || slot == state->in)
        slot++;
    slot->number = stage->setup->plan_set->scripts[rank].count - state->script.left;
    state->next = script_read(&state->script, &slot->step) ? slot : NULL;
}

static void find_stuck_rank(const stage_t *stage)
{
    for (int rank = 0; rank < stage->setup->plan_set->count; rank++) {
        const state_t *state = &stage->states[rank];
        const slot_t *stuck = state->in ? state->in : state->out;

        if (stuck)
            verdict_fail(stage->setup->verdict, FAULT_DEADLOCK, rank,
                         "step %zu of rank %d is never matched", stuck->number, rank);
    }
}

void simulate(const simulation_t *simulation)
{
    const plan_set_t *plan_set = simulation->plan_set;
    stage_t stage = {simulation, plan_set->participants,
                     calloc((size_t)plan_set->count, sizeof(state_t)), -1};

    if (!stage.states) {
        verdict_out_of_memory(simulation->verdict);
        return;
    }
    for (int rank = 0; rank < plan_set->count; rank++) {
        stage.states[rank].script = script_open(&plan_set->scripts[rank]);
        window_open_narrowest(&stage.states[rank].window);
        read_step(&stage, rank);
        wake(&stage, rank);
    }
    while (stage.first_listed >= 0 && !simulation->verdict->fault) {
        int rank = stage.first_listed;
        state_t *state = &stage.states[rank];

        stage.first_listed = state->waits_behind;
        state->listed = false;
        for (; state->next && window_admits(&state->window, &state->next->step);
             read_step(&stage, rank))
            start(&stage, rank, state->next);
    }
    find_stuck_rank(&stage);
    free(stage.states);
}
