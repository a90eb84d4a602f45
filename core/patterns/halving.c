#include "core/patterns/halving.h"

enum { SEGMENTS_A_SLICE = 32, MOST_SENDERS = 32 };

static const size_t largest_slice = 4 * MIB;

int halving_place(int owner, int owners)
{
    int place = 0;

    for (int bit = 1; bit < owners; bit *= 2)
        place = 2 * place + !!(owner & bit);
    return place;
}

size_t halving_slices(const call_t *call)
{
    segments_t segments = vector_segments(call, own_vector(call), 1);
    size_t slice =
        max_size(min_size(SEGMENTS_A_SLICE * segments.bytes, largest_slice), segments.bytes);

    return divide_up(segments.whole.bytes, slice);
}

/* The part of `buffer` that `rank` holds as one of a subtree's `owners`. */
static range_t portion_of(const halving_t *halving, range_t buffer, int rank, int owners)
{
    int all = halving_owners(halving->call);
    size_t count = (size_t)(all / owners), first = (size_t)halving_place(rank, owners) * count;

    if (!halving->starts)
        return even_parts(halving->call, buffer, first, first + count, (size_t)all);
    return range_part(buffer, halving->starts[first],
                      halving->starts[first + count] - halving->starts[first]);
}

/* Spreading retraces the messages of combining, in the other direction. */
typedef enum { COMBINING, SPREADING } phase_t;

/* With `peer`. After combining, those of the two that keep a portion are among `owners`. */
typedef struct {
    int peer, owners;
    enum { BOTH_KEEP, THIS_RANK_KEEPS, PEER_KEEPS } keepers;
} meeting_t;

static void meet(const halving_t *halving, meeting_t meeting, range_t held, phase_t phase)
{
    int rank = halving->call->rank;
    range_t own = {0}, theirs = {0};
    trade_t trade = {.peer = meeting.peer};

    if (meeting.keepers != PEER_KEEPS)
        own = portion_of(halving, halving->work, rank, meeting.owners);
    if (meeting.keepers != THIS_RANK_KEEPS)
        theirs = portion_of(halving, held, meeting.peer, meeting.owners);
    if (phase == COMBINING) {
        trade.out = theirs;
        trade.in = own;
        trade.other = portion_of(halving, held, rank, meeting.owners);
        trade.operand = meeting.peer < rank ? OPERAND_LEFT : OPERAND_RIGHT;
    } else {
        trade.out = own;
        trade.in = theirs;
    }
    plan_trade(halving->plan, halving->call, trade);
}

/* Whether this rank's subtree of `width` ranks and its sibling are both complete. */
static bool has_equal_sibling(const call_t *call, int width)
{
    int last_of_both = call->rank | width | (width - 1);

    return last_of_both < call->size;
}

static void trade_halves(const halving_t *halving, int width, range_t held, phase_t phase)
{
    if (has_equal_sibling(halving->call, width))
        meet(halving, (meeting_t){halving->call->rank ^ width, 2 * width, BOTH_KEEP}, held, phase);
}

/* Each binary digit of the number of ranks is a subtree, whose sibling is all the ranks after it.
 * This is how many owners that sibling has; 0 if there is none. */
static int givers_to(const call_t *call, int digit)
{
    int rest = call->size & (digit - 1);

    return call->size & digit && rest ? power_of_two_within(rest) : 0;
}

/* Between those owners and the first `takers` ranks of the digit's subtree. */
static void hand_over(const halving_t *halving, int digit, int takers, range_t held, phase_t phase)
{
    const call_t *call = halving->call;
    int first_giver = call->size & -digit, first_taker = first_giver - digit;
    int givers = givers_to(call, digit);
    int as_taker = call->rank - first_taker, as_giver = call->rank - first_giver;

    if (givers > 0 && as_taker >= 0 && as_taker < takers)
        meet(halving, (meeting_t){first_giver + as_taker % givers, takers, THIS_RANK_KEEPS}, held,
             phase);
    if (as_giver >= 0 && as_giver < givers)
        for (int taker = as_giver; taker < takers; taker += givers)
            meet(halving, (meeting_t){first_taker + taker, takers, PEER_KEEPS}, held, phase);
}

void plan_halving(const halving_t *halving)
{
    const call_t *call = halving->call;

    if (call->size == 1)
        plan_copy(halving->plan, halving->input, halving->work);
    for (int round = 0; round < ceil_log2((size_t)call->size); round++) {
        bool has_combined = round > 0 && has_equal_sibling(call, 1);
        range_t held = has_combined ? halving->work : halving->input;

        trade_halves(halving, 1 << round, held, COMBINING);
        hand_over(halving, 1 << round, 1 << round, held, COMBINING);
        plan_gap(halving->plan);
    }
}

/* How many of the digit's ranks give its givers the result. A few givers wait until the portions
 * have grown, so as not to receive from hundreds. */
static int returning_takers(const call_t *call, int digit)
{
    return (int)min_size((size_t)digit, (size_t)givers_to(call, digit) * MOST_SENDERS);
}

void plan_halving_allgather(const halving_t *halving)
{
    int owners = halving_owners(halving->call);

    for (int width = owners; width > 0; width /= 2) {
        trade_halves(halving, width, halving->work, SPREADING);
        for (int digit = owners; digit >= width; digit /= 2)
            if (returning_takers(halving->call, digit) == width)
                hand_over(halving, digit, width, halving->work, SPREADING);
        plan_gap(halving->plan);
    }
}

/* The portions join on their way to one owner, the collector, which is the root if it can be. */
void plan_halving_gather(const halving_t *halving)
{
    const call_t *call = halving->call;
    int owners = halving_owners(call), collector = call->root % owners;
    int apart = call->rank ^ collector;

    for (int width = owners / 2; width > 0; width /= 2) {
        bool sends = apart >= width;

        if (apart < 2 * width)
            meet(halving,
                 (meeting_t){call->rank ^ width, 2 * width, sends ? THIS_RANK_KEEPS : PEER_KEEPS},
                 halving->work, SPREADING);
        plan_gap(halving->plan);
    }
    if (collector == call->root)
        return;
    if (call->rank == collector)
        plan_trade(halving->plan, call, (trade_t){.peer = call->root, .out = halving->work});
    else if (call->rank == call->root)
        plan_trade(halving->plan, call, (trade_t){.peer = collector, .in = halving->work});
}
