/* Measures the calls of a job that keeps a record. Each team has a *meter*, and each stay of a
 * thread in one of its calls is a *visit*.
 *
 * To read the clock twice would add half to the smallest call. So where calls follow each other
 * within microseconds, only one now and then is timed, and stands for those up to the next. A long
 * call among the others is *noticed* while it waits or when it is large, and timed from then on.
 *
 * Any thread may visit. The fields that a visit changes without the lock are only counts and hints,
 * which threads that wait on one team at once may spoil for each other.
 */
#ifndef NEWCOLL_ENGINE_RECORD_METER_H
#define NEWCOLL_ENGINE_RECORD_METER_H

#include <stdatomic.h>

#include "ompi/mca/common/newcoll/record/block_size.h"
#include "ompi/mca/common/newcoll/record/sites.h"

#define RELAXED_LOAD(word) atomic_load_explicit(word, memory_order_relaxed)
#define RELAXED_STORE(word, value) atomic_store_explicit(word, value, memory_order_relaxed)

/* A visit makes a call, or waits for one that has been started. */
typedef enum { VISIT_BLOCKING, VISIT_START, VISIT_WAIT, VISIT_KINDS } visit_kind_t;

/* How often the visits of one kind to one operation are timed. */
typedef struct {
    _Atomic int64_t due;  /* each visit lowers it, and is timed if that takes it below the floor */
    int64_t due_at_first; /* less the visits that were noticed, and so have been added */
    site_handle_t site;   /* these four are of the last one that was timed */
    uint64_t nanoseconds, ended;
    size_t bytes;
    uint64_t visits, period; /* so far, and the nanoseconds between them of late */
} pace_t;

/* A *position* is the number of a team's last call, above these bits. */
enum { POSITION_FORM = 8, POSITION_INSIDE = 1 << 15, POSITION_NUMBER = 16 };

typedef struct {
    _Atomic uint64_t position;
    pace_t paces[OP_COUNT][VISIT_KINDS];

    call_t ranks;
    const ompi_communicator_t *comm; /* NULL for a set of PEs */
    stored_subject_t last_timed;
    uint64_t last_timed_position;
} meter_t;

typedef struct visit {
    meter_t *meter;
    const newcoll_call_t *call; /* or else the next field gives the size */
    size_t bytes;
    uint64_t position;
    const void *frame;
    uint64_t began; /* 0 until it is timed or noticed */
    uint64_t notices;

    /* Only once `began` is set. */
    bool is_sample; /* it was timed from its start */
    bool may_be_long;
    stored_subject_t subject;
    struct visit *next_long;
} visit_t;

typedef struct {
    bool is_on;
    _Atomic int64_t floor; /* it rises with each snapshot, so that a slower phase is timed soon */
    visit_t *visit;        /* if only one thread calls at a time */
    meter_t *_Atomic last_visited;
} metering_t;

extern metering_t metering;
extern _Thread_local visit_t *visit_of_thread;

void metering_start(void);
void metering_stop(void);

/* Fills in the sites, the objects and the rank's last call. */
void metering_take_snapshot(snapshot_t *snapshot);

/* `ranks` says who is who. NULL when memory is exhausted, and the team's calls then go unrecorded.
 */
meter_t *meter_new(const stored_communicator_t *described, const ompi_communicator_t *comm,
                   call_t ranks);
void meter_free(meter_t *meter);

/* For the visit that this thread is in, if any. Returns 0, as Open MPI's progress expects. */
int visit_notice(void);

/* Likewise. Enough bytes make a visit long, even if it never waits. */
void visit_notice_size(size_t bytes);

static inline visit_t **present_visit(void)
{
    return opal_using_threads() ? &visit_of_thread : &metering.visit;
}

void visit_begin_sample(visit_t *visit);
void visit_end_timed(visit_t *visit, visit_kind_t kind);

/* The caller has set the meter, and the call or its bytes. Returns what visit_end needs, or NULL if
 * this is no visit: Open MPI makes calls of its own while another waits. */
static inline __attribute__((always_inline)) visit_t **
visit_begin(visit_t *visit, visit_kind_t kind, operation_t operation, recorded_form_t form)
{
    visit_t **present = present_visit();
    meter_t *meter = visit->meter;

    if (__builtin_expect(!meter || *present, 0))
        return NULL;

    pace_t *pace = &meter->paces[operation][kind];
    uint64_t number = (RELAXED_LOAD(&meter->position) >> POSITION_NUMBER) + (kind != VISIT_WAIT);
    int64_t due = RELAXED_LOAD(&pace->due) - 1;

    *present = visit;
    visit->position = number << POSITION_NUMBER | form << POSITION_FORM | operation;
    visit->frame = __builtin_dwarf_cfa();
    visit->began = visit->notices = 0;
    RELAXED_STORE(&meter->position, visit->position | POSITION_INSIDE);
    if (__builtin_expect(RELAXED_LOAD(&metering.last_visited) != meter, 0))
        atomic_store_explicit(&metering.last_visited, meter, memory_order_release);
    RELAXED_STORE(&pace->due, due);
    if (__builtin_expect(due < RELAXED_LOAD(&metering.floor), 0))
        visit_begin_sample(visit);
    return present;
}

static inline void visit_end(visit_t *visit, visit_kind_t kind, visit_t **present)
{
    if (!present)
        return;
    *present = NULL;
    RELAXED_STORE(&visit->meter->position,
                  RELAXED_LOAD(&visit->meter->position) & ~(uint64_t)POSITION_INSIDE);
    if (__builtin_expect(visit->began != 0, 0))
        visit_end_timed(visit, kind);
}

#endif
