/* What the giver of a block tells in a survey: the block's size if it travels with others, or that
 * it goes straight. An empty block is of the first sort, and so needs no message of its own.
 */
#ifndef NEWCOLL_PATTERNS_SIZE_NOTE_H
#define NEWCOLL_PATTERNS_SIZE_NOTE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef uint32_t size_note_t;

#define NOTE_STRAIGHT UINT32_MAX

static inline size_note_t size_note(size_t bytes, bool is_routed)
{
    return is_routed ? (size_note_t)bytes : NOTE_STRAIGHT;
}

/* The bytes that travel with others. */
static inline size_t routed_size(size_note_t note)
{
    return note == NOTE_STRAIGHT ? 0 : note;
}

#endif
