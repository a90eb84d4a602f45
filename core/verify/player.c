#include "core/verify/player.h"

#include "core/base/copy.h"

enum { NONE = -1 };

void player_open(player_t *player, const simulation_t *setup, int number)
{
    const lowered_t *lowered = setup->lowered_set->ranks[number];

    *player = (player_t){.setup = setup,
                         .number = number,
                         .lowered = lowered,
                         .next = lowered->moves,
                         .copied = lowered->scratch_bytes};
}

void player_free(player_t *player)
{
    region_free(&player->messages);
}

static const participant_t *participant_of(const player_t *player)
{
    return &player->setup->plan_set->participants[player->number];
}

/* The plan's peer that has this number in the channel. */
static int peer_of_member(const player_t *player, int member)
{
    const call_t *call = &participant_of(player)->call;

    return layout_member(call->layout, layout_node(call->layout, call->rank), member);
}

static range_t place_of(const player_t *player, place_t place)
{
    const move_t *move = player->next;
    range_t range = {(space_t)move->spaces[place], (size_t)move->offsets[place], move->bytes};

    if (range.space == SPACE_SCRATCH && range_end(range) > player->lowered->scratch_bytes)
        verdict_fail(player->setup->verdict, FAULT_SIZE, player->number,
                     "a move of rank %d leaves its scratch", player->number);
    return range;
}

static range_t place_to_write(const player_t *player, place_t place)
{
    range_t range = place_of(player, place);

    /* The rank cannot know that a send has been matched before it has waited for that. */
    for (size_t i = 0; i < player->count; i++)
        if (player_message(player, i)->send != NONE &&
            ranges_meet(range, player_message(player, i)->source))
            verdict_fail(player->setup->verdict, FAULT_RACE, player->number,
                         "rank %d writes to bytes that the PML may still be sending",
                         player->number);
    return range;
}

static void apply(const player_t *player, passage_t passage)
{
    passage.from = passage.to = player->number;
    if (passage.target.bytes > 0)
        player->setup->apply(player->setup->context, &passage);
}

static void reduce(const player_t *player)
{
    apply(player, (passage_t){.source = place_of(player, PLACE_LEFT),
                              .target = place_to_write(player, PLACE_TARGET),
                              .operand = OPERAND_LEFT,
                              .other = place_of(player, PLACE_RIGHT)});
}

static void add_message(player_t *player, sent_t message)
{
    if (region_reserve(&player->messages, (player->count + 1) * sizeof message))
        *player_message(player, player->count++) = message;
    else
        verdict_out_of_memory(player->setup->verdict);
}

static bool has_free_cell(const player_t *player, int to)
{
    int used = 0;

    for (size_t i = 0; i < player->count; i++)
        used += player_message(player, i)->to == to && !player_message(player, i)->taken;
    return used < player->setup->lowered_set->mix.cells;
}

/* The ring is filled a block at a time, and its readers may hold three quarters of the blocks. */
static bool take_ring(player_t *player, size_t bytes)
{
    const mix_t *mix = &player->setup->lowered_set->mix;
    size_t block_bytes =
        max_size((size_t)1 << ceil_log2(mix->chunk), mix->ring_bytes / RING_BLOCKS);
    int blocks = (int)(mix->ring_bytes / block_bytes), held = 0;

    if (player->used + bytes > block_bytes) {
        for (int block = 0; block < blocks; block++)
            held += player->holders[block] > 0;
        if (held >= blocks / 4 * 3)
            return false;
        for (player->block = 0; player->holders[player->block] > 0;)
            player->block++;
        player->used = 0;
    }
    player->used += round_up(bytes, 2 * (size_t)CACHE_LINE);
    return true;
}

static bool put(player_t *player)
{
    const move_t *move = player->next;
    const int *members =
        move->kind == MOVE_SHARE ? move_readers(player->lowered, move) : &move->peer;
    int count = move->kind == MOVE_SHARE ? move->readers : 1, first = participant_of(player)->first;
    bool in_ring = move->bytes > player->setup->lowered_set->mix.cell_room;

    for (int i = 0; i < count; i++)
        if (!has_free_cell(player, first + peer_of_member(player, members[i])))
            return false;
    if (in_ring && !take_ring(player, move->bytes))
        return false;

    range_t copy = {SPACE_SCRATCH, player->copied, move->bytes};
    player->copied += copy.bytes;
    apply(player, (passage_t){.source = place_of(player, PLACE_LEFT), .target = copy});
    for (int i = 0; i < count; i++)
        add_message(player, (sent_t){.to = first + peer_of_member(player, members[i]),
                                     .source = copy,
                                     .send = NONE,
                                     .block = in_ring ? player->block : NONE});
    player->holders[player->block] += in_ring ? count : 0;
    return true;
}

static bool finish_send(player_t *player)
{
    for (size_t i = 0; i < player->count; i++) {
        sent_t *message = player_message(player, i);

        if (message->send == player->next->send && !message->taken)
            return false;
        if (message->send == player->next->send)
            message->send = NONE;
    }
    return true;
}

static step_t receive_of(const player_t *player)
{
    const move_t *move = player->next;
    place_t place = move->kind == MOVE_GET_LEFT    ? PLACE_LEFT
                    : move->kind == MOVE_GET_RIGHT ? PLACE_RIGHT
                                                   : PLACE_TARGET;

    return (step_t){.kind = STEP_RECEIVE,
                    .peer = move->kind == MOVE_RECEIVE ? move->peer
                                                       : peer_of_member(player, move->peer),
                    .range = place_to_write(player, place)};
}

/* False if the move has to wait. A get is made twice: to ask for its message, and once it is here.
 */
static bool make_move(player_t *player)
{
    const move_t *move = player->next;

    switch ((move_kind_t)move->kind) {
    case MOVE_PUT:
    case MOVE_SHARE:
        return put(player);
    case MOVE_GET_LEFT:
    case MOVE_GET_RIGHT:
        if (player->receiving)
            reduce(player);
        /* fall through */
    case MOVE_GET:
    case MOVE_RECEIVE:
        player->receiving = !player->receiving;
        return !player->receiving;
    case MOVE_COPY:
        apply(player, (passage_t){.source = place_of(player, PLACE_LEFT),
                                  .target = place_to_write(player, PLACE_TARGET)});
        return true;
    case MOVE_REDUCE:
        reduce(player);
        return true;
    case MOVE_SEND:
        add_message(player, (sent_t){.to = participant_peer(participant_of(player), move->peer),
                                     .source = place_of(player, PLACE_LEFT),
                                     .send = move->send,
                                     .block = NONE});
        return true;
    case MOVE_FINISH_SEND:
        return finish_send(player);
    case MOVE_END:
        break;
    }
    return false;
}

bool player_advance(player_t *player, step_t *receive)
{
    while (!player->setup->verdict->fault && make_move(player))
        player->next++;
    if (player->receiving)
        *receive = receive_of(player);
    return player->receiving;
}

const sent_t *player_take(player_t *player, int to)
{
    for (size_t i = 0; i < player->count; i++) {
        sent_t *message = player_message(player, i);

        if (message->to != to || message->taken)
            continue;
        message->taken = true;
        if (message->block != NONE)
            player->holders[message->block]--;
        return message;
    }
    return NULL;
}

void player_check_end(const player_t *player)
{
    verdict_t *verdict = player->setup->verdict;
    int number = player->number;

    if (player->next->kind != MOVE_END)
        verdict_fail(verdict, FAULT_DEADLOCK, number, "move %td of rank %d %s",
                     player->next - player->lowered->moves, number,
                     player->next->kind <= MOVE_SHARE ? "never finds room" : "is never matched");
    for (size_t i = 0; i < player->count; i++) {
        const sent_t *message = player_message(player, i);

        if (!message->taken)
            verdict_fail(verdict, FAULT_DEADLOCK, number,
                         "rank %d never takes a message of rank %d", message->to, number);
        else if (message->send != NONE)
            verdict_fail(verdict, FAULT_RACE, number, "rank %d never finishes a send", number);
    }
}
