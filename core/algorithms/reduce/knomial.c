/* Segments climb a tree of radix k. At each level, k neighbouring subtrees are combined, in the
 * ranks' order, by one *holder*: the first rank among them, or the root if it is one of them. The
 * tree is thus the same for every root, and so are the result's bits. On six ranks, in radix 2 and
 * with root 3:
 *
 *     level 1   0 combines 0 and 1;  3 combines 2 and 3;  4 combines 4 and 5
 *     level 2   3 combines (0 1) and (2 3)
 *     level 3   3 combines (0 1 2 3) and (4 5)
 *
 * Source: common practice.
 * Cost: logk(p) levels, in each of which the root receives up to (k - 1) n bytes.
 */
#include "core/algorithms/algorithm.h"
#include "core/patterns/fold.h"

enum { DEFAULT_RADIX = 4, SLOTS = 4 };

/* The subtrees of `width` ranks from `first`, whose results one rank combines. */
typedef struct {
    const call_t *call;
    long long first, width;
    range_t own;
} siblings_t;

static bool keeps_canonical_order(const call_t *call, int radix)
{
    return radix >= call->size || radix == power_of_two_within(radix);
}

/* A whole vector that is long takes radix 2, which gives the same term and holds no spare vectors.
 * No other algorithm takes whole vectors, so this one cannot refuse to be reproducible for them. */
static int radix_of(const call_t *call)
{
    int radix = call->radix ? call->radix : DEFAULT_RADIX;

    if (call->commutes)
        return radix;
    if (keeps_canonical_order(call, radix))
        return own_input(call).bytes > LARGEST_SEGMENT ? 2 : radix;
    return call->tuning->reproducible ? 2 : radix;
}

static bool canonical(const call_t *call)
{
    return keeps_canonical_order(call, radix_of(call));
}

/* The tree is the same for every root, which only takes the place of its subtrees' first ranks. */
static int holder_of(const call_t *call, long long first, long long width)
{
    return call->root >= first && call->root < first + width ? call->root : (int)first;
}

static origin_t origin(const void *context, int operand)
{
    const siblings_t *siblings = context;
    int holder =
        holder_of(siblings->call, siblings->first + operand * siblings->width, siblings->width);

    return (origin_t){holder == siblings->call->rank ? NO_PEER : holder, siblings->own};
}

static void climb(plan_t *plan, const call_t *call, range_t spare, range_t segment, range_t target)
{
    siblings_t siblings = {.call = call, .width = 1, .own = segment};
    fold_t fold = {.plan = plan, .spare = spare, .origin = origin, .context = &siblings};

    for (; siblings.width < call->size; siblings.width *= radix_of(call)) {
        long long span = siblings.width * radix_of(call);

        siblings.first = call->rank - call->rank % span;
        int holder = holder_of(call, siblings.first, span);
        if (holder != call->rank) {
            plan_send(plan, holder, siblings.own);
            return;
        }
        fold.own = (int)((call->rank - siblings.first) / siblings.width);
        fold.count =
            min_int((int)((call->size - siblings.first - 1) / siblings.width) + 1, radix_of(call));
        if (fold.count > 1) {
            plan_fold(&fold, target);
            siblings.own = target;
        }
    }
    plan_copy(plan, siblings.own, target);
}

static void build(plan_t *plan, const call_t *call)
{
    int radix = radix_of(call);
    bool is_root = call_is_root(call);
    bool combines = holder_of(call, call->rank - call->rank % radix, radix) == call->rank;
    segments_t segments = vector_segments(call, own_input(call), ceil_log2((size_t)call->size));
    size_t bytes = combines ? segments.bytes : 0;
    slots_t slots = plan_slots(plan, is_root ? 0 : min_size(segments.count, SLOTS), bytes);
    range_t spare = plan_fold_spare(plan, min_int(radix, call->size), bytes);

    for (size_t i = 0; i < segments.count; i++) {
        range_t segment = segment_at(segments, i);

        climb(plan, call, spare, segment,
              is_root ? segment_in(own_output(call), segments, i)
                      : slot_at(slots, i, segment.bytes));
        plan_gap(plan);
    }
}

const algorithm_t reduce_knomial = {
    .name = "knomial",
    .family = OP_REDUCE,
    .summary = "s segments climb a tree of radix k (default 4).",
    .cost = "logk(p)(a + (k - 1) n b)",
    .parameters = USES_SEGMENT | USES_RADIX,
    .canonical = canonical,
    .build = build,
};
