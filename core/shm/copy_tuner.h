/* Whether the ring, single copy or a detour is fastest between two members. That depends on the
 * kernel, the size and the distance between their cores, which can change, so a few real messages
 * are timed each way.
 * Only the copies are timed, never a wait for the peer to come.
 */
#ifndef NEWCOLL_SHM_COPY_TUNER_H
#define NEWCOLL_SHM_COPY_TUNER_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { COPY_TUNER_SIZE_CLASSES = 6 };

typedef enum {
    PACE_OUT_OF_RING,
    PACE_DIRECT,
    PACE_INTO_RING,
    PACE_BY_WRITER,
    PACE_DETOUR,
    PACE_COUNT
} pace_t;

/* Nanoseconds for a MiB, or 0. A member keeps its own where the peer sees them. */
typedef _Atomic uint32_t paces_t[COPY_TUNER_SIZE_CLASSES];

/* One member's private part, for one peer. Zeroed at first. */
typedef struct {
    uint32_t previous[PACE_COUNT][COPY_TUNER_SIZE_CLASSES];
    uint16_t messages[COPY_TUNER_SIZE_CLASSES];
    uint8_t exchanges[COPY_TUNER_SIZE_CLASSES];
} copy_tuner_t;

typedef enum { PATH_RING, PATH_DIRECT, PATH_DETOUR } path_t;

/* The writer's next message. The ring is always open to it. */
typedef struct {
    size_t bytes;
    bool one_way; /* the two ends have nothing else to do */
    bool may_go_direct, may_detour;
} departure_t;

typedef struct {
    path_t path;
    bool timed;
} advice_t;

advice_t copy_tuner_advise(copy_tuner_t *copy_tuner, paces_t *ours, paces_t *theirs,
                           departure_t departure);

/* For an exchange between two mapped heaps, all of whose copies are timed: whether each writer
 * should copy its own message. That is quick while the target stays in the writer's cache. Once the
 * program reads its results it is slow, and the readers had better copy. */
bool copy_tuner_favours_writer(copy_tuner_t *copy_tuner, paces_t *ours, paces_t *theirs,
                               size_t bytes);

/* A message of `bytes` was copied at this rate. */
void copy_tuner_note(copy_tuner_t *copy_tuner, paces_t *ours, pace_t pace, size_t bytes,
                     uint64_t nanoseconds);

#endif
