/* The format of a job's record, which the engine writes and `newcoll report` reads. Records are
 * stored data: any change here needs a new RECORD_VERSION. docs/report.md describes the format.
 *
 * A node has one file. In it each rank has two places of SNAPSHOT_BYTES, and writes a *snapshot* of
 * its totals to each in turn, so that one is whole whenever the job is killed. A snapshot is a
 * head, then its objects, then its sites. Numbers have the byte order of the node, times are
 * nanoseconds, and texts are padded with zeros.
 */
#ifndef NEWCOLL_RECORD_FORMAT_H
#define NEWCOLL_RECORD_FORMAT_H

#include <inttypes.h>
#include <stdbool.h>
#include <string.h>

#include "core/base/numbers.h"

#define RECORD_MAGIC "newcoll\n"

/* From the job's number and the node's lowest rank. */
#define RECORD_FILE_NAME "%016" PRIx64 "-%u.record"

enum { RECORD_VERSION = 1, SNAPSHOT_BYTES = 65536, MOST_OBJECTS = 24, MOST_SITES = 368 };

/* A job's number begins with its start in seconds since 1970, so that a later job has a higher one.
 * The lowest bit is set if MPI_Comm_spawn started the job. */
enum { JOB_SECONDS_SHIFT = 32, JOB_WAS_SPAWNED = 1 };

typedef enum {
    RECORDED_BLOCKING,
    RECORDED_NONBLOCKING,
    RECORDED_PERSISTENT,
    RECORDED_SHMEM,
    RECORDED_FORMS
} recorded_form_t;

typedef enum {
    RANK_BEFORE_CALLS,
    RANK_IN_CALL,
    RANK_LEFT_CALL,
    RANK_ENDED,
    RANK_STATES
} rank_state_t;

enum { NO_OBJECT = UINT8_MAX };

/* A program or library that makes calls. */
typedef struct {
    char path[232];
    uint8_t build_id[24]; /* the start of its GNU build ID; zeros if it has none */
} stored_object_t;

typedef struct {
    uint64_t id; /* the same on all its ranks */
    uint32_t ranks, remote_ranks, nodes, most_on_a_node;
    char name[40]; /* empty unless the program or MPI has given it one */
} stored_communicator_t;

/* What tells calls apart. The one with no operation stands for all that found no room. */
typedef struct {
    stored_communicator_t communicator;
    char operation[24];
    uint8_t form;
    uint8_t size_class; /* n: blocks of up to 2^(n-1) bytes; 0 if the ranks do not all know them */
    uint8_t object;     /* the caller's, or NO_OBJECT */
    uint8_t unused[5];
    uint64_t address; /* to which the call returns, as the object's file has it */
} stored_subject_t;

typedef struct {
    uint64_t calls, nanoseconds;
} stored_total_t;

/* Octave n has the durations below 2^n times the first's end, from half of that on. */
enum { FIRST_OCTAVE_NANOSECONDS = 4096, QUICK_OCTAVES = 2 };

/* A rank's totals for one subject. */
typedef struct {
    stored_subject_t subject;
    stored_total_t all;
    uint64_t bytes; /* of a block, summed over the calls */
    /* The calls in the lowest octave that has any, and those in the next. The nanoseconds of each
     * are in `quick_nanoseconds`. */
    uint64_t quick_nanoseconds[QUICK_OCTAVES];
    uint32_t quick_calls[QUICK_OCTAVES];
    uint32_t octave, unused;
} stored_site_t;

typedef struct {
    char magic[8];
    uint32_t version;
    uint32_t bytes;    /* of the snapshot */
    uint64_t checksum; /* of all that follows it */
    uint64_t job;
    uint64_t elapsed; /* since the rank's start in MPI_Init */
    uint64_t written; /* since 1970 */
    uint32_t rank, ranks;
    uint32_t objects, sites;
    char host[64], program[64];

    uint32_t state, unused;
    stored_subject_t call; /* that the rank is in, or left last */
    uint64_t call_number;  /* among the rank's on that communicator, from 1 */
    uint64_t call_elapsed; /* how long it has waited in it, which no site has yet */
} snapshot_head_t;

_Static_assert(sizeof(snapshot_head_t) == 320 && sizeof(stored_object_t) == 256 &&
                   sizeof(stored_site_t) == 160,
               "the layout of version 1");
_Static_assert(sizeof(snapshot_head_t) + MOST_OBJECTS * sizeof(stored_object_t) +
                       MOST_SITES * sizeof(stored_site_t) <=
                   SNAPSHOT_BYTES,
               "a full snapshot fits its place");

typedef union {
    snapshot_head_t head;
    uint64_t words[SNAPSHOT_BYTES / sizeof(uint64_t)];
} snapshot_t;

static inline size_t snapshot_bytes(size_t objects, size_t sites)
{
    return sizeof(snapshot_head_t) + objects * sizeof(stored_object_t) +
           sites * sizeof(stored_site_t);
}

static inline stored_object_t *snapshot_objects(snapshot_t *snapshot)
{
    return (stored_object_t *)(&snapshot->head + 1);
}

/* Once the head has the number of objects. */
static inline stored_site_t *snapshot_sites(snapshot_t *snapshot)
{
    return (stored_site_t *)(snapshot_objects(snapshot) + snapshot->head.objects);
}

/* FNV-1a by words, with a shift that carries a word's high bits down. */
static inline uint64_t hash_words(const void *data, size_t bytes)
{
    uint64_t hash = HASH_SEED, word;

    for (size_t i = 0; i < bytes; i += sizeof word) {
        memcpy(&word, (const char *)data + i, sizeof word);
        hash = (hash ^ word) * UINT64_C(0x100000001b3);
        hash ^= hash >> 32;
    }
    return hash;
}

static inline uint64_t snapshot_checksum(const snapshot_t *snapshot)
{
    size_t first = offsetof(snapshot_head_t, job);

    return hash_words((const char *)snapshot + first, snapshot->head.bytes - first);
}

/* Fills in the first four fields, once the rest is there. */
static inline void snapshot_seal(snapshot_t *snapshot)
{
    snapshot_head_t *head = &snapshot->head;

    memcpy(head->magic, RECORD_MAGIC, sizeof head->magic);
    head->version = RECORD_VERSION;
    head->bytes = (uint32_t)snapshot_bytes(head->objects, head->sites);
    head->checksum = snapshot_checksum(snapshot);
}

/* Where a place begins in its file. `member` counts the node's ranks, and `turn` is 0 or 1. */
static inline size_t snapshot_offset(size_t member, size_t turn)
{
    return (2 * member + turn) * SNAPSHOT_BYTES;
}

static inline uint32_t octave_of(uint64_t nanoseconds)
{
    return (uint32_t)ceil_log2(nanoseconds / FIRST_OCTAVE_NANOSECONDS + 1);
}

#endif
