#include "core/verify/simulation.h"

#include <stdlib.h>

#include "core/verify/player.h"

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
    player_t *players; /* NULL unless there is a lowered set */
    size_t signals;    /* the next number for a lowered rank's signal; the others use their own */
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

/* NULL unless the rank's plan is lowered. */
static player_t *player_of(const stage_t *stage, int rank)
{
    return stage->players && stage->players[rank].lowered ? &stage->players[rank] : NULL;
}

/* The passage lacks only what the receive says. */
static void deliver(stage_t *stage, passage_t passage)
{
    int from = passage.from, to = passage.to;
    state_t *state = &stage->states[to];
    const step_t *in = state->in ? &state->in->step : NULL;
    verdict_t *verdict = stage->setup->verdict;

    if (!in) {
        verdict_fail(verdict, FAULT_DEADLOCK, from, "rank %d shares with rank %d twice", from, to);
    } else if (!passage_fits(&stage->participants[to], passage.source.bytes, in->range.bytes)) {
        verdict_fail(verdict, FAULT_SIZE, to, "rank %d sends %zu bytes where rank %d expects %zu",
                     from, passage.source.bytes, to, in->range.bytes);
    } else {
        passage.target = range_part(in->range, 0, passage.source.bytes);
        passage.operand = in->operand;
        passage.other = in->source;
        stage->setup->apply(stage->setup->context, &passage);
    }
    end_message(state, &state->in);
    wake(stage, to);
}

/* Delivers the next message of a lowered rank, if `to` waits for one and it has left. */
static void collect(stage_t *stage, int from, int to)
{
    const sent_t *message =
        awaits(stage, to, from) ? player_take(player_of(stage, from), to) : NULL;

    if (!message)
        return;
    deliver(stage, (passage_t){from, to, message->source, .signal = message->signal});
    wake(stage, from);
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
        deliver(stage,
                (passage_t){rank, participant_peer(participant, peers[i]), state->out->step.range,
                            .repeats = i > 0, .signal = (size_t)rank});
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
                 (peers[i] >= call->size || !is_on_own_node(call, peers[i])))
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
                                                  .other = step->right});
    } else if (step_is_outgoing(step)) {
        if (!step->range.bytes && setup->signal)
            setup->signal(setup->context, rank, (size_t)rank);
        stage->states[rank].out = slot;
        window_add(&stage->states[rank].window, step);
        match(stage, rank);
    } else {
        int sender = participant_peer(&stage->participants[rank], step->peer);

        stage->states[rank].in = slot;
        window_add(&stage->states[rank].window, step);
        if (player_of(stage, sender))
            collect(stage, sender, rank);
        else
            match(stage, sender);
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

static void take_steps(stage_t *stage, int rank)
{
    state_t *state = &stage->states[rank];

    for (; state->next && window_admits(&state->window, &state->next->step); read_step(stage, rank))
        start(stage, rank, state->next);
}

static void make_moves(stage_t *stage, int rank)
{
    const simulation_t *setup = stage->setup;
    state_t *state = &stage->states[rank];
    player_t *player = player_of(stage, rank);

    if (state->in)
        return;

    size_t sent = player->count;
    bool receives = player_advance(player, &state->slots->step);
    for (; sent < player->count; sent++) {
        sent_t *message = player_message(player, sent);

        if (!message->source.bytes && setup->signal)
            setup->signal(setup->context, rank, message->signal = stage->signals++);
        collect(stage, rank, message->to);
    }
    if (receives)
        start(stage, rank, state->slots);
}

static void find_stuck_rank(const stage_t *stage)
{
    for (int rank = 0; rank < stage->setup->plan_set->count; rank++) {
        const state_t *state = &stage->states[rank];
        const slot_t *stuck = state->in ? state->in : state->out;

        if (player_of(stage, rank))
            player_check_end(player_of(stage, rank));
        else if (stuck)
            verdict_fail(stage->setup->verdict, FAULT_DEADLOCK, rank,
                         "step %zu of rank %d is never matched", stuck->number, rank);
    }
}

static void run(stage_t *stage)
{
    const simulation_t *setup = stage->setup;

    for (int rank = 0; rank < setup->plan_set->count; rank++) {
        stage->states[rank].script = script_open(&setup->plan_set->scripts[rank]);
        window_open_narrowest(&stage->states[rank].window);
        if (stage->players && setup->lowered_set->ranks[rank])
            player_open(&stage->players[rank], setup, rank);
        else
            read_step(stage, rank);
        wake(stage, rank);
    }
    while (stage->first_listed >= 0 && !setup->verdict->fault) {
        int rank = stage->first_listed;

        stage->first_listed = stage->states[rank].waits_behind;
        stage->states[rank].listed = false;
        (player_of(stage, rank) ? make_moves : take_steps)(stage, rank);
    }
    find_stuck_rank(stage);
}

void simulate(const simulation_t *simulation)
{
    size_t count = (size_t)simulation->plan_set->count;
    stage_t stage = {.setup = simulation,
                     .participants = simulation->plan_set->participants,
                     .states = calloc(count, sizeof(state_t)),
                     .players = simulation->lowered_set ? calloc(count, sizeof(player_t)) : NULL,
                     .signals = count,
                     .first_listed = -1};

    if (!stage.states || (simulation->lowered_set && !stage.players))
        verdict_out_of_memory(simulation->verdict);
    else
        run(&stage);
    for (size_t rank = 0; stage.players && rank < count; rank++)
        player_free(&stage.players[rank]);
    free(stage.players);
    free(stage.states);
}
