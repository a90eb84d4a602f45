/* The executor's rule for a window of one, applied ahead of time. A put ends at once, and a get
 * holds up all that follows, so each get goes as late as the rule allows, and then the first put to
 * each peer as early as its data does. A send on the PML holds up nothing either: it ends with the
 * run, and takes a copy of data that will change before then.
 */
#include "ompi/mca/common/newcoll/exec/lowered.h"

#include "core/base/copy.h"

enum { MOST_MOVES = 1024 };

/* A longer message may wait for its receive, and a run posts only one of those at a time. */
enum { LONGEST_ON_PML = 3 << 10 };

typedef struct {
    const team_t *team;
    const spaces_t *spaces;
    char *const *origins;
    move_t *first, *next;
    int *readers, reader_count;
    range_t waiting_room; /* for a message that is an operand */
    range_t copies;       /* of what is sent on the PML */
    int sends;
    bool sound;
} lowering_t;

static int peers_on_pml(const plan_t *plan, const team_t *team, const step_t *step)
{
    int count = 0;

    for (int i = 0; !team->on_channel && i < step_peer_count(step); i++)
        count += team_member(team, step_peers(plan, step)[i]) == NO_MEMBER;
    return count;
}

/* At most. */
static size_t count_moves(const plan_t *plan, const team_t *team)
{
    size_t count = 1;

    for (const step_t *step = plan->steps; step < plan->steps + plan->count; step++)
        count += (size_t)(max_int(step_peer_count(step), 1) + 2 * peers_on_pml(plan, team, step));
    return count;
}

static bool suits_pml(const plan_t *plan, const team_t *team)
{
    int sends = 0;

    for (const step_t *step = plan->steps; step < plan->steps + plan->count; step++) {
        int peers = peers_on_pml(plan, team, step);

        if (peers > 0 && (step->range.bytes > LONGEST_ON_PML || plan->paced))
            return false;
        sends += step_is_outgoing(step) ? peers : 0;
    }
    return sends <= plan_window(plan, true);
}

/* Puts that find the ring full would wait for gets that come after them. Half of a block of the
 * ring may go unused. */
size_t lowering_bytes(const plan_t *plan, const team_t *team)
{
    size_t moves = count_moves(plan, team), sent = 0;

    for (const step_t *step = plan->steps; step < plan->steps + plan->count; step++) {
        sent += step_is_outgoing(step) ? round_up(step->range.bytes, 2 * (size_t)CACHE_LINE) : 0;
        if (step->range.bytes > node.geometry.ring_bytes)
            return 0;
    }
    if (plan->truncates || moves > MOST_MOVES || plan->longest_message > node.geometry.chunk ||
        sent > node.geometry.ring_bytes / 2 || !suits_pml(plan, team))
        return 0;
    return moves * (sizeof(move_t) + sizeof(int));
}

static void set_place(lowering_t *lowering, move_t *move, place_t place, range_t range)
{
    move->spaces[place] = SPACE_SCRATCH;
    move->offsets[place] = (ptrdiff_t)range.offset;
    if (range.space == SPACE_SCRATCH || range.bytes == 0)
        return;

    space_t space = range.space == SPACE_INPUT ? SPACE_INPUT : SPACE_OUTPUT;
    char *address = spaces_address(lowering->spaces, &range);
    lowering->sound &= address != NULL;
    move->spaces[place] = (uint8_t)space;
    move->offsets[place] = (ptrdiff_t)((uintptr_t)address - (uintptr_t)lowering->origins[space]);
}

static move_t *add_move(lowering_t *lowering, move_kind_t kind, range_t target, range_t left,
                        range_t right)
{
    move_t *move = lowering->next++;

    *move = (move_t){.kind = (uint8_t)kind, .bytes = (uint32_t)max_size(target.bytes, left.bytes)};
    set_place(lowering, move, PLACE_TARGET, target);
    set_place(lowering, move, PLACE_LEFT, left);
    set_place(lowering, move, PLACE_RIGHT, right);
    return move;
}

static bool must_precede(const move_t *move, const move_t *put)
{
    ptrdiff_t gap = put->offsets[PLACE_LEFT] - move->offsets[PLACE_TARGET];

    if (move->kind <= MOVE_SHARE || move->kind == MOVE_SEND ||
        (move->bytes == 0 && put->bytes == 0))
        return true;
    return move->spaces[PLACE_TARGET] == put->spaces[PLACE_LEFT] && gap < (ptrdiff_t)move->bytes &&
           -gap < (ptrdiff_t)put->bytes;
}

/* Where ranks share cores, each get before a put may cost the put's reader a turn. A later put to
 * the same peer stays behind, since a mailbox may have few cells. */
static void hoist_last_put(lowering_t *lowering)
{
    move_t put = lowering->next[-1], *last = lowering->next - 1, *place = last;

    for (const move_t *move = lowering->first; move < last; move++)
        if (move->kind == put.kind && move->peer == put.peer)
            return;
    while (place > lowering->first && !must_precede(place - 1, &put))
        place--;
    memmove(place + 1, place, (size_t)(last - place) * sizeof put);
    *place = put;
}

/* Where the step's bytes will stay as they are until the run ends. */
static range_t lasting_source(lowering_t *lowering, const step_t *step)
{
    const plan_t *plan = lowering->spaces->plan;
    const step_t *later = step + 1, *end = plan->steps + plan->count;

    while (later < end && !step_conflicts(later, step))
        later++;
    if (later == end)
        return step->range;

    range_t copy = {SPACE_SCRATCH, range_end(lowering->copies), step->range.bytes};
    lowering->copies.bytes += copy.bytes;
    add_move(lowering, MOVE_COPY, copy, step->range, (range_t){0});
    return copy;
}

static void add_share(lowering_t *lowering, const step_t *step, const int *peers)
{
    move_t *move = NULL;

    for (int i = 0; i < step->readers; i++) {
        if (i % MOST_READERS == 0) {
            move = add_move(lowering, MOVE_SHARE, (range_t){0}, step->range, (range_t){0});
            move->peer = lowering->reader_count;
        }
        lowering->readers[lowering->reader_count++] = team_member(lowering->team, peers[i]);
        move->readers++;
    }
}

/* What fits a cell is written to each reader's. */
static void add_puts(lowering_t *lowering, const step_t *step)
{
    const int *peers = step_peers(lowering->spaces->plan, step);
    bool uses_pml = peers_on_pml(lowering->spaces->plan, lowering->team, step) > 0;

    if (step->kind == STEP_SHARE && !uses_pml &&
        step->range.bytes > geometry_cell_room(&node.geometry)) {
        add_share(lowering, step, peers);
        return;
    }

    range_t source = uses_pml ? lasting_source(lowering, step) : step->range;
    for (int i = 0; i < step_peer_count(step); i++) {
        int member = team_member(lowering->team, peers[i]);
        move_t *move = add_move(lowering, member == NO_MEMBER ? MOVE_SEND : MOVE_PUT, (range_t){0},
                                source, (range_t){0});

        move->peer = member == NO_MEMBER ? peers[i] : member;
        move->send = member == NO_MEMBER ? lowering->sends++ : 0;
        hoist_last_put(lowering);
    }
}

static void add_get(lowering_t *lowering, const step_t *step)
{
    static const move_kind_t kinds[] = {[OPERAND_NONE] = MOVE_GET,
                                        [OPERAND_LEFT] = MOVE_GET_LEFT,
                                        [OPERAND_RIGHT] = MOVE_GET_RIGHT};
    range_t *room = &lowering->waiting_room;
    bool first = step->operand == OPERAND_LEFT;

    if (step->operand != OPERAND_NONE)
        room->bytes = max_size(room->bytes, step->range.bytes);

    range_t message = range_part(*room, 0, step->source.bytes);
    range_t left = first ? message : step->source, right = first ? step->source : message;
    int member = team_member(lowering->team, step->peer);
    if (member != NO_MEMBER) {
        add_move(lowering, kinds[step->operand], step->range, left, right)->peer = member;
        return;
    }
    add_move(lowering, MOVE_RECEIVE, step->operand == OPERAND_NONE ? step->range : message,
             (range_t){0}, (range_t){0})
        ->peer = step->peer;
    if (step->operand != OPERAND_NONE)
        add_move(lowering, MOVE_REDUCE, step->range, left, right);
}

/* Ends the list, and returns the links that it uses. */
static unsigned add_end(lowering_t *lowering)
{
    unsigned links = 0;

    for (const move_t *move = lowering->first, *end = lowering->next; move < end; move++) {
        links |= move->kind < MOVE_COPY ? LINK_RING : move->kind >= MOVE_SEND ? LINK_PML : 0;
        if (move->kind == MOVE_SEND) {
            *lowering->next = *move;
            lowering->next++->kind = MOVE_FINISH_SEND;
        }
    }
    lowering->next->kind = MOVE_END;
    return links;
}

bool lower(lowered_t *lowered, void *memory, const team_t *team, const spaces_t *spaces,
           char *const origins[SPACE_OUTPUT + 1])
{
    const plan_t *plan = spaces->plan;
    size_t room = round_up(plan->scratch_bytes, PIECE_UNIT);
    lowering_t lowering = {
        .team = team,
        .spaces = spaces,
        .origins = origins,
        .first = memory,
        .next = memory,
        .readers = (int *)((move_t *)memory + count_moves(plan, team)),
        .waiting_room = {SPACE_SCRATCH, room},
        .copies = {SPACE_SCRATCH, room + round_up(plan->longest_message, PIECE_UNIT)},
        .sound = true};
    const step_t *receiving = NULL;

    for (const step_t *step = plan->steps; step < plan->steps + plan->count; step++) {
        if (receiving && (step->kind == STEP_RECEIVE || step_conflicts(step, receiving))) {
            add_get(&lowering, receiving);
            receiving = NULL;
        }
        if (step->kind == STEP_RECEIVE)
            receiving = step;
        else if (step_is_outgoing(step))
            add_puts(&lowering, step);
        else
            add_move(&lowering, step->kind == STEP_COPY ? MOVE_COPY : MOVE_REDUCE, step->range,
                     step->source, step->right);
    }
    if (receiving)
        add_get(&lowering, receiving);

    range_t last = lowering.copies.bytes ? lowering.copies : lowering.waiting_room;
    *lowered = (lowered_t){memory, lowering.readers, range_end(last), add_end(&lowering)};
    return lowering.sound;
}
