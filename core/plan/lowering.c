/* The stepping order, applied ahead of time with the narrowest window. A put ends at once, and a
 * get holds up all that follows, so each get goes as late as the order allows, and then the first
 * put to each peer as early as its data does. A send on the PML holds up nothing either: it ends
 * with the run, and takes a copy of data that will change before then.
 */
#include "core/plan/lowering.h"

#include <assert.h>
#include <string.h>

#include "core/base/copy.h"

enum { MOST_MOVES = 1024 };

/* A longer message may wait for its receive, and a run posts only one of those at a time. */
enum { LONGEST_ON_PML = 3 << 10 };

/* A message in the ring starts on a pair of cache lines. */
enum { RING_UNIT = 2 * CACHE_LINE };

/* The same walk measures a plan and lowers it. */
typedef struct {
    const plan_t *plan;
    const transport_facts_t *transports;
    lowered_t *lowered; /* NULL while measuring, when each move goes to `discarded` */
    move_t discarded;
    size_t move_count, reader_count;
    int *readers;         /* are listed from the end of the memory, downwards */
    range_t waiting_room; /* for a message that is an operand */
    range_t copies;       /* of what is sent on the PML */
    size_t ring_bytes;    /* that the puts and shares take */
    int sends;            /* on the PML */
    bool has_awaited;     /* so its empty moves are signals, and not empty blocks */
    bool suits;
} lowering_t;

static void set_place(lowering_t *lowering, move_t *move, place_t place, range_t range)
{
    range_t run =
        range.bytes ? plan_locate(lowering->plan, range) : (range_t){.space = SPACE_SCRATCH};

    lowering->suits &= run.bytes == range.bytes && run.bytes <= lowering->transports->ring_bytes;
    move->spaces[place] = (uint8_t)run.space;
    move->offsets[place] = (ptrdiff_t)run.offset;
}

static move_t *next_move(lowering_t *lowering)
{
    size_t index = lowering->move_count++;

    lowering->suits &= index < MOST_MOVES;
    return lowering->lowered ? &lowering->lowered->moves[index] : &lowering->discarded;
}

static move_t *add_move(lowering_t *lowering, move_kind_t kind, range_t target, range_t left,
                        range_t right)
{
    move_t *move = next_move(lowering);

    *move = (move_t){.kind = (uint8_t)kind, .bytes = (uint32_t)max_size(target.bytes, left.bytes)};
    set_place(lowering, move, PLACE_TARGET, target);
    set_place(lowering, move, PLACE_LEFT, left);
    set_place(lowering, move, PLACE_RIGHT, right);
    if (kind <= MOVE_SHARE && left.bytes > lowering->transports->cell_room)
        lowering->ring_bytes += round_up(left.bytes, RING_UNIT);
    if (kind >= MOVE_SEND)
        lowering->suits &= move->bytes <= LONGEST_ON_PML && !lowering->plan->paced;
    return move;
}

static bool must_precede(const lowering_t *lowering, const move_t *move, const move_t *put)
{
    ptrdiff_t gap = put->offsets[PLACE_LEFT] - move->offsets[PLACE_TARGET];

    if (move->kind <= MOVE_SHARE || move->kind == MOVE_SEND ||
        (lowering->has_awaited && move->bytes == 0 && put->bytes == 0))
        return true;
    return move->spaces[PLACE_TARGET] == put->spaces[PLACE_LEFT] && gap < (ptrdiff_t)move->bytes &&
           -gap < (ptrdiff_t)put->bytes;
}

/* Where ranks share cores, each get before a put may cost the put's reader a turn. A later put to
 * the same peer stays behind, since a mailbox may have few cells. */
static void hoist_last_put(const lowering_t *lowering, move_t *last)
{
    move_t put = *last, *place = last, *first = lowering->lowered->moves;

    for (const move_t *move = first; move < last; move++)
        if (move->kind == put.kind && move->peer == put.peer)
            return;
    while (place > first && !must_precede(lowering, place - 1, &put))
        place--;
    memmove(place + 1, place, (size_t)(last - place) * sizeof put);
    *place = put;
}

/* Where the step's bytes will stay as they are until the run ends. */
static range_t lasting_source(lowering_t *lowering, const step_t *step)
{
    const step_t *later = step + 1, *end = lowering->plan->steps + lowering->plan->count;

    while (later < end && !step_conflicts(later, step))
        later++;
    if (later == end)
        return step->range;

    range_t copy = {SPACE_SCRATCH, range_end(lowering->copies), step->range.bytes};
    lowering->copies.bytes += copy.bytes;
    add_move(lowering, MOVE_COPY, copy, step->range, (range_t){0});
    return copy;
}

static void add_share(lowering_t *lowering, range_t source, const int *peers, int count)
{
    move_t *move = add_move(lowering, MOVE_SHARE, (range_t){0}, source, (range_t){0});

    lowering->reader_count += (size_t)count;
    if (!lowering->lowered)
        return;
    lowering->readers -= count;
    for (int i = 0; i < count; i++)
        lowering->readers[i] = transport_member(lowering->transports, peers[i]);
    move->peer = (int)(lowering->readers - (int *)lowering->lowered);
    move->readers = count;
}

static void add_put(lowering_t *lowering, range_t source, int peer)
{
    int member = transport_member(lowering->transports, peer);
    move_t *move =
        add_move(lowering, member < 0 ? MOVE_SEND : MOVE_PUT, (range_t){0}, source, (range_t){0});

    move->peer = member < 0 ? peer : member;
    move->send = member < 0 ? lowering->sends++ : 0;
    if (lowering->lowered)
        hoist_last_put(lowering, move);
}

/* What fits a cell is written to each reader's. */
static void add_outgoing(lowering_t *lowering, const step_t *step)
{
    const transport_facts_t *transports = lowering->transports;
    const int *peers = step_peers(lowering->plan, step);
    int count = step_peer_count(step);
    bool uses_pml = false;

    for (int i = 0; i < count; i++)
        uses_pml |= transport_member(transports, peers[i]) < 0;
    if (step->kind == STEP_SHARE && !uses_pml && step->range.bytes > transports->cell_room) {
        for (int i = 0; i < count; i += transports->most_readers)
            add_share(lowering, step->range, peers + i,
                      min_int(count - i, transports->most_readers));
        return;
    }

    range_t source = uses_pml ? lasting_source(lowering, step) : step->range;
    for (int i = 0; i < count; i++)
        add_put(lowering, source, peers[i]);
}

static void add_get(lowering_t *lowering, const step_t *step)
{
    static const move_kind_t kinds[] = {[OPERAND_NONE] = MOVE_GET,
                                        [OPERAND_LEFT] = MOVE_GET_LEFT,
                                        [OPERAND_RIGHT] = MOVE_GET_RIGHT};
    range_t *room = &lowering->waiting_room;
    bool first = step->operand == OPERAND_LEFT;

    lowering->has_awaited |= step_is_await(step);
    if (step->operand != OPERAND_NONE)
        room->bytes = max_size(room->bytes, step->range.bytes);

    range_t message = range_part(*room, 0, step->source.bytes);
    range_t left = first ? message : step->source, right = first ? step->source : message;
    int member = transport_member(lowering->transports, step->peer);
    if (member >= 0) {
        add_move(lowering, kinds[step->operand], step->range, left, right)->peer = member;
        return;
    }
    add_move(lowering, MOVE_RECEIVE, step->operand == OPERAND_NONE ? step->range : message,
             (range_t){0}, (range_t){0})
        ->peer = step->peer;
    if (step->operand != OPERAND_NONE)
        add_move(lowering, MOVE_REDUCE, step->range, left, right);
}

/* Whether the puts from `receive` up to `outgoing` may fill a mailbox, in which one earlier message
 * may still lie. The get would then wait for that peer, who may be waiting for the get's sender. */
static bool may_fill_mailbox(const lowering_t *lowering, const step_t *receive,
                             const step_t *outgoing)
{
    const plan_t *plan = lowering->plan;

    for (int i = 0; outgoing - receive >= FEWEST_CELLS && i < step_peer_count(outgoing); i++) {
        int peer = step_peers(plan, outgoing)[i], puts = 0;

        for (const step_t *step = receive + 1; step <= outgoing; step++)
            for (int j = 0; j < step_peer_count(step); j++)
                puts += step_peers(plan, step)[j] == peer;
        if (puts >= FEWEST_CELLS && transport_member(lowering->transports, peer) >= 0)
            return true;
    }
    return false;
}

/* Only a receive stays in the window, and its get is made when a later step has to wait for it. */
static void add_steps(lowering_t *lowering)
{
    const plan_t *plan = lowering->plan;
    window_t window;

    window_open_narrowest(&window);
    for (size_t i = 0; i < plan->count && lowering->suits; i++) {
        const step_t *step = &plan->steps[i];

        if (window.count > 0 && !window_admits(&window, step)) {
            add_get(lowering, window.steps[0]);
            window_clear(&window);
        }
        if (window.count > 0 && step_is_outgoing(step))
            lowering->suits &= !may_fill_mailbox(lowering, window.steps[0], step);
        if (step->kind == STEP_RECEIVE)
            window_add(&window, step);
        else if (step_is_outgoing(step))
            add_outgoing(lowering, step);
        else
            add_move(lowering, step->kind == STEP_COPY ? MOVE_COPY : MOVE_REDUCE, step->range,
                     step->source, step->right);
    }
    if (window.count > 0)
        add_get(lowering, window.steps[0]);
}

static void add_ending(lowering_t *lowering)
{
    lowered_t *lowered = lowering->lowered;

    for (size_t i = 0, count = lowering->move_count; i < count; i++) {
        move_t move = lowered->moves[i];

        lowered->uses_channel |= move.kind < MOVE_COPY;
        lowered->uses_pml |= move.kind >= MOVE_SEND;
        if (move.kind == MOVE_SEND) {
            move.kind = MOVE_FINISH_SEND;
            *next_move(lowering) = move;
        }
    }
    *next_move(lowering) = (move_t){.kind = MOVE_END};
}

static lowering_t lowering_of(const plan_t *plan, const transport_facts_t *transports)
{
    size_t room = round_up(plan->scratch_bytes, LOWERED_ALIGNMENT);

    return (lowering_t){
        .plan = plan,
        .transports = transports,
        .waiting_room = {SPACE_SCRATCH, room},
        .copies = {SPACE_SCRATCH, room + round_up(plan->longest_message, LOWERED_ALIGNMENT)},
        .suits = !plan->failed && !plan->truncates && plan->longest_message <= transports->chunk};
}

/* A put that found the ring full would wait for gets that come after it. One reader may hold three
 * quarters of the ring, and half of each block in those may go unused. */
static bool fits_ring(const lowering_t *lowering)
{
    return lowering->ring_bytes <= lowering->transports->ring_bytes / 4 * 3 / 2;
}

size_t lowered_bytes(const plan_t *plan, const transport_facts_t *transports)
{
    lowering_t lowering = lowering_of(plan, transports);

    add_steps(&lowering);

    size_t moves = lowering.move_count + (size_t)lowering.sends + 1;
    if (!lowering.suits || moves > MOST_MOVES || !fits_ring(&lowering) ||
        lowering.sends > plan_window(plan, WAY_OUT))
        return 0;
    return sizeof(lowered_t) + moves * sizeof(move_t) + lowering.reader_count * sizeof(int);
}

void lower(lowered_t *lowered, size_t bytes, const plan_t *plan,
           const transport_facts_t *transports)
{
    lowering_t lowering = lowering_of(plan, transports);

    *lowered = (lowered_t){0};
    lowering.lowered = lowered;
    lowering.readers = (int *)lowered + bytes / sizeof(int);
    add_steps(&lowering);
    add_ending(&lowering);
    assert(lowering.suits && (void *)(lowered->moves + lowering.move_count) == lowering.readers);
    lowered->scratch_bytes =
        range_end(lowering.copies.bytes ? lowering.copies : lowering.waiting_room);
}

bool lowered_rebind(lowered_t *lowered, locator_t locate, void *context)
{
    for (move_t *move = lowered->moves; move->kind != MOVE_END; move++)
        for (place_t place = 0; place < PLACE_COUNT; place++) {
            range_t range = {(space_t)move->spaces[place], (size_t)move->offsets[place],
                             move->bytes};

            if (range.space != SPACE_SCRATCH && !locate(context, range, &move->offsets[place]))
                return false;
        }
    return true;
}
