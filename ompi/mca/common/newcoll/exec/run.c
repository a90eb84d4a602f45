#include "ompi/mca/common/newcoll/exec/run.h"

#include "core/base/copy.h"
#include "ompi/mca/common/newcoll/data/pool.h"
#include "ompi/mca/common/newcoll/openmpi/pml.h"

bool run_start(run_t *run, const lowered_t *lowered, const lane_t *lane, const reducer_t *reducer)
{
    run->lowered = lowered;
    run->next = lowered->moves;
    run->lane = lane;
    run->key = lane->key;
    run->reducer = reducer;
    run->error = MPI_SUCCESS;
    run->partway = false;
    run->origins[SPACE_SCRATCH] =
        lowered->scratch_bytes <= RUN_SCRATCH ? run->scratch : pool_take(lowered->scratch_bytes);
    return run->origins[SPACE_SCRATCH];
}

static inline char *address_of(const run_t *run, const move_t *move, place_t place)
{
    return (char *)((uintptr_t)run->origins[move->spaces[place]] + (uintptr_t)move->offsets[place]);
}

static __attribute__((noinline)) bool transfer_slowly(run_t *run, const move_t *move, place_t place)
{
    transfer_t *transfer = &run->transfer;
    bool shares = move->kind == MOVE_SHARE, sends = shares || move->kind == MOVE_PUT;
    transfer_state_t state;

    if (!run->partway)
        *transfer = (transfer_t){.key = run->key,
                                 .peers = shares ? move_readers(run->lowered, move) : &move->peer,
                                 .peer_count = shares ? move->readers : 1,
                                 .eager = true,
                                 .bytes = move->bytes,
                                 .data = address_of(run, move, place)};
    do
        state = (sends ? channel_send : channel_receive)(node.channel, transfer);
    while (state == TRANSFER_MOVED);
    if (transfer->truncated)
        run->error = MPI_ERR_TRUNCATE;
    run->partway = state != TRANSFER_DONE;
    return !run->partway;
}

static inline bool put(run_t *run, const move_t *move)
{
    bool sent = (!run->partway && move->kind == MOVE_PUT &&
                 channel_put(node.channel, move->peer, run->key, address_of(run, move, PLACE_LEFT),
                             move->bytes)) ||
                transfer_slowly(run, move, PLACE_LEFT);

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
        run->error = MPI_ERR_NO_MEM;
}

static inline bool get(run_t *run, const move_t *move)
{
    place_t place = move->kind - MOVE_GET;
    const char *message;
    arrival_t arrival =
        run->partway ? ARRIVAL_OTHER
                     : channel_peek(node.channel, move->peer, run->key, move->bytes, &message);

    if (arrival == ARRIVAL_NONE || (arrival == ARRIVAL_OTHER && !transfer_slowly(run, move, place)))
        return false;
    if (arrival == ARRIVAL_OTHER)
        message = address_of(run, move, place);
    if (place != PLACE_TARGET)
        reduce(run, move, place == PLACE_LEFT ? message : address_of(run, move, PLACE_LEFT),
               place == PLACE_RIGHT ? message : address_of(run, move, PLACE_RIGHT));
    else if (arrival == ARRIVAL_HERE && move->bytes > 0)
        copy_small(address_of(run, move, PLACE_TARGET), message, move->bytes);
    if (arrival == ARRIVAL_HERE)
        channel_pop(node.channel, move->peer);
    return true;
}

static inline void note_error(run_t *run, int error)
{
    if (error)
        run->error = error;
}

static inline bool finish(run_t *run, ompi_request_t **request)
{
    bool complete = REQUEST_COMPLETE(*request);

    if (complete)
        note_error(run, pml_finish(request, NULL));
    return complete;
}

static inline bool receive(run_t *run, const move_t *move)
{
    if (!run->partway)
        note_error(run, pml_receive(run->lane, move->peer,
                                    bytes_at(address_of(run, move, PLACE_TARGET), move->bytes),
                                    &run->receive));
    run->partway = !finish(run, &run->receive);
    return !run->partway;
}

static __attribute__((noinline, flatten)) bool move_on_pml(run_t *run, const move_t *move)
{
    bool made = true;

    OPAL_THREAD_UNLOCK(&node.lock);
    if (move->kind == MOVE_SEND)
        note_error(run, pml_send(run->lane, move->peer,
                                 bytes_at(address_of(run, move, PLACE_LEFT), move->bytes), false,
                                 &run->sends[move->send]));
    else
        made =
            move->kind == MOVE_RECEIVE ? receive(run, move) : finish(run, &run->sends[move->send]);
    OPAL_THREAD_LOCK(&node.lock);
    return made;
}

_Static_assert(MOVE_GET_LEFT - MOVE_GET == PLACE_LEFT && MOVE_GET_RIGHT - MOVE_GET == PLACE_RIGHT,
               "a get's kind says where its message goes");

static inline bool make_move(run_t *run, const move_t *move)
{
    if (move->kind <= MOVE_SHARE)
        return put(run, move);
    if (move->kind <= MOVE_GET_RIGHT)
        return get(run, move);
    if (move->kind >= MOVE_SEND)
        return move_on_pml(run, move);
    if (move->kind == MOVE_COPY)
        copy_small(address_of(run, move, PLACE_TARGET), address_of(run, move, PLACE_LEFT),
                   move->bytes);
    else
        reduce(run, move, address_of(run, move, PLACE_LEFT), address_of(run, move, PLACE_RIGHT));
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

    OPAL_THREAD_LOCK(&node.lock);
    if (run->lane->team->size > FEW_RANKS)
        prefetch_gets(move);
    while (move->kind != MOVE_END && make_move(run, move))
        move++;
    OPAL_THREAD_UNLOCK(&node.lock);
    run->next = move;
    if (move->kind != MOVE_END)
        return move == first ? PROGRESS_NONE : PROGRESS_SOME;
    if (run->origins[SPACE_SCRATCH] != run->scratch)
        pool_give(run->origins[SPACE_SCRATCH], run->lowered->scratch_bytes);
    return PROGRESS_DONE;
}
