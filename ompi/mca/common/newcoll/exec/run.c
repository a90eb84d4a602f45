#include "ompi/mca/common/newcoll/exec/run.h"

#include "core/base/copy.h"
#include "ompi/mca/common/newcoll/data/pool.h"
#include "ompi/mca/common/newcoll/exec/flow.h"

_Static_assert(MOVE_GET_LEFT - MOVE_GET == PLACE_LEFT && MOVE_GET_RIGHT - MOVE_GET == PLACE_RIGHT,
               "a get's kind says where its message goes");

void run_start(run_t *run, const lowered_t *lowered, const lane_t *lane, const reducer_t *reducer)
{
    run->lowered = lowered;
    run->next = lowered->moves;
    run->lane = lane;
    run->key = lane->key;
    run->reducer = reducer;
    run->error = MPI_SUCCESS;
    run->failed = run->partway = false;
    run->origins[SPACE_SCRATCH] = run->scratch;
    if (lowered->scratch_bytes > RUN_SCRATCH &&
        !(run->origins[SPACE_SCRATCH] = pool_take(lowered->scratch_bytes)))
        run_fail(run, MPI_ERR_NO_MEM);
}

static inline char *address_of(const run_t *run, const move_t *move, place_t place)
{
    return (char *)((uintptr_t)run->origins[move->spaces[place]] + (uintptr_t)move->offsets[place]);
}

static void note_error(run_t *run, int error)
{
    run->error = run->error ? run->error : error;
}

static bool is_put(const move_t *move)
{
    return move->kind <= MOVE_SHARE;
}

/* Where a move's message lies, or waits. */
static place_t place_of_message(const move_t *move)
{
    return is_put(move) ? PLACE_LEFT : (place_t)(move->kind - MOVE_GET);
}

/* For a message that is not just the next cell of its mailbox. */
static __attribute__((noinline)) bool transfer_slowly(run_t *run, const move_t *move)
{
    transfer_t *transfer = &run->transfer;
    bool shares = move->kind == MOVE_SHARE;
    transfer_state_t state;

    if (!run->partway)
        *transfer = (transfer_t){.key = run->key,
                                 .peers = shares ? move_readers(run->lowered, move) : &move->peer,
                                 .peer_count = shares ? move->readers : 1,
                                 .failed = run->failed,
                                 .bytes = run->failed ? 0 : move->bytes,
                                 .data = address_of(run, move, place_of_message(move))};
    do
        state = (is_put(move) ? channel_send : channel_receive)(node.channel, transfer);
    while (state == TRANSFER_MOVED);
    if (transfer->failed)
        run_fail(run, MPI_ERR_NO_MEM);
    if (transfer->truncated)
        note_error(run, MPI_ERR_TRUNCATE);
    run->partway = state != TRANSFER_DONE;
    return !run->partway;
}

static inline bool put(run_t *run, const move_t *move)
{
    bool sent = (!run->partway && move->kind == MOVE_PUT &&
                 channel_put(node.channel, move->peer, run->key, address_of(run, move, PLACE_LEFT),
                             move->bytes)) ||
                transfer_slowly(run, move);

    if (sent)
        count_add(COUNTER_RING_BYTES, move->bytes);
    return sent;
}

static inline void reduce(run_t *run, const move_t *move, const char *left, const char *right)
{
    char *target = address_of(run, move, PLACE_TARGET);

    if (run->reducer->kernel)
        run->reducer->kernel(left, right, target, move->bytes);
    else if (!reducer_apply(run->reducer, left, right, target, move->bytes))
        run_fail(run, MPI_ERR_NO_MEM);
}

static inline void reduce_in_places(run_t *run, const move_t *move)
{
    reduce(run, move, address_of(run, move, PLACE_LEFT), address_of(run, move, PLACE_RIGHT));
}

/* A message is combined in its cell, unless that would run a user's function under a lock. */
static inline bool get(run_t *run, const move_t *move)
{
    place_t place = place_of_message(move);
    const char *message;
    arrival_t arrival =
        run->partway ? ARRIVAL_OTHER
                     : channel_peek(node.channel, move->peer, run->key, move->bytes, &message);

    if (arrival == ARRIVAL_NONE || (arrival == ARRIVAL_OTHER && !transfer_slowly(run, move)))
        return false;
    if (arrival == ARRIVAL_HERE) {
        bool in_cell = place != PLACE_TARGET && reducer_may_hold_locks(run->reducer);

        if (in_cell)
            reduce(run, move, place == PLACE_LEFT ? message : address_of(run, move, PLACE_LEFT),
                   place == PLACE_RIGHT ? message : address_of(run, move, PLACE_RIGHT));
        else if (move->bytes > 0)
            copy_small(address_of(run, move, place), message, move->bytes);
        channel_pop(node.channel, move->peer);
        if (in_cell)
            return true;
    }
    if (place != PLACE_TARGET && !run->failed)
        reduce_in_places(run, move);
    return true;
}

/* A send counts as made once it is posted, and a receive once it has ended. */
static bool pass_slowly(run_t *run, const move_t *move)
{
    message_t *message = &run->message;
    bool sends = move->kind == MOVE_SEND;

    if (!run->partway)
        *message = (message_t){.lane = run->lane,
                               .peer = move->peer,
                               .way = sends ? WAY_OUT : WAY_IN,
                               .bytes = move->bytes,
                               .data = address_of(run, move, sends ? PLACE_LEFT : PLACE_TARGET),
                               .failed = run->failed};

    bool done = message_advance(message, (turn_t){true, true}) == PROGRESS_DONE;
    run->partway = !done && !(sends && message_is_posted(message));
    if (run->partway)
        return false;
    if (sends)
        run->sends[move->send] = done ? &ompi_request_empty : message_hand_over(message);
    (message->failed ? run_fail : note_error)(run, message->error);
    return true;
}

static void check_send(run_t *run, int error)
{
    if (error)
        run_fail(run, team_fall_out_of_step(run->lane->team, error));
}

static __attribute__((noinline, flatten)) bool move_on_pml(run_t *run, const move_t *move)
{
    const lane_t *lane = run->lane;
    envelope_t envelope;

    if (move->kind == MOVE_FINISH_SEND) {
        if (!pml_is_complete(run->sends[move->send]))
            return false;
        check_send(run, pml_finish(&run->sends[move->send], NULL));
        return true;
    }
    if (move->kind == MOVE_RECEIVE || run->partway || run->failed || lane->noted ||
        move->bytes == MARK_BYTES || !flow_count(lane->team, move->peer, move->bytes))
        return pass_slowly(run, move);
    lane_address(lane, move->peer, WAY_OUT, &envelope);
    check_send(run,
               message_send_now(envelope, bytes_at(address_of(run, move, PLACE_LEFT), move->bytes),
                                SEND_STANDARD, &run->sends[move->send]));
    return true;
}

static inline bool make_move(run_t *run, const move_t *move)
{
    if (move->kind >= MOVE_SEND)
        return move_on_pml(run, move);
    if (__builtin_expect(run->failed, false))
        return move->kind >= MOVE_COPY || transfer_slowly(run, move);
    if (is_put(move))
        return put(run, move);
    if (move->kind <= MOVE_GET_RIGHT)
        return get(run, move);
    if (move->kind == MOVE_COPY)
        copy_small(address_of(run, move, PLACE_TARGET), address_of(run, move, PLACE_LEFT),
                   move->bytes);
    else
        reduce_in_places(run, move);
    return true;
}

/* Gets from many peers would otherwise wait for their cache lines one by one. */
enum { FEW_RANKS = 4, MOVES_AHEAD = 16 };

static inline void prefetch_gets(const move_t *moves)
{
    for (int i = 0; i < MOVES_AHEAD && moves[i].kind != MOVE_END; i++)
        if (moves[i].kind >= MOVE_GET && moves[i].kind <= MOVE_GET_RIGHT)
            channel_prefetch(node.channel, moves[i].peer);
}

progress_t run_advance(run_t *run)
{
    const move_t *first = run->next, *move = first;

    if (run->lane->team->size > FEW_RANKS)
        prefetch_gets(move);
    while (move->kind != MOVE_END && make_move(run, move))
        move++;
    run->next = move;
    if (move->kind != MOVE_END)
        return move == first ? PROGRESS_NONE : PROGRESS_SOME;
    if (run->origins[SPACE_SCRATCH] != run->scratch)
        pool_give(run->origins[SPACE_SCRATCH], run->lowered->scratch_bytes);
    return PROGRESS_DONE;
}
