/* What a call must leave behind, as its operation's row says. */
#ifndef NEWCOLL_VERIFY_EXPECTED_H
#define NEWCOLL_VERIFY_EXPECTED_H

#include "core/verify/plan_set.h"

/* `target` holds what `count` ranks from number `first` gave, from `offset` on, and then what the
 * next ranks gave. `spare` is the rest of the room, which must not be written. */
typedef struct {
    range_t target, spare;
    int first, count;
    size_t offset, bytes; /* the second is that of a block which is moved, as it was given */
} expected_t;

/* All that the rank gives, wherever that lies. */
range_t given_range(const call_t *call);

/* How long the rank's input or output is. */
size_t buffer_bytes(const call_t *call, space_t space);

/* Whether the rank may not write to its output at all. */
bool output_is_read_only(const call_t *call);

/* What a rank gets comes in so many pieces: its blocks, or one for all those that follow on in the
 * givers' order. */
int expected_pieces(const call_t *call);
expected_t expected_piece(const plan_set_t *plan_set, int number, int index);

#endif
