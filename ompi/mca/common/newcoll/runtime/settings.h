/* The MCA parameters, read and checked. They do not change while the engine is open. */
#ifndef NEWCOLL_ENGINE_RUNTIME_SETTINGS_H
#define NEWCOLL_ENGINE_RUNTIME_SETTINGS_H

#include "core/rules/policy.h"

enum { REPORT_NONE, REPORT_FIRST_RANK, REPORT_EVERY_RANK };

enum { SINGLE_COPY_NEVER, SINGLE_COPY_IF_FASTER, SINGLE_COPY_ALWAYS };

typedef enum {
    PROGRESS_THREAD_NEVER,
    PROGRESS_THREAD_ALWAYS,
    PROGRESS_THREAD_AUTO
} progress_thread_t;

typedef struct {
    policy_t policy;
    rules_t user_rules, builtin_rules;
    size_t shm, single_copy, report, verbose, check, skip_empty_blocks;
    size_t shm_limit, shm_ring_size, shm_chunk_size;
    size_t single_copy_min, streaming_min;
    uint64_t stall_nanoseconds;
    char *record; /* a directory, or NULL */
    progress_thread_t progress_thread;
    bool left_out[OP_COUNT], stages_device_memory;
    bool link_is_given; /* the user has set its latency or bandwidth */
    char fault[768];    /* the first bad setting; empty if there is none */
} settings_t;

extern settings_t settings;

void settings_register(void);
void settings_read(void);
void settings_free(void);

/* Of those that all ranks must have alike. */
uint64_t settings_digest(void);

/* For coll_newcoll_verbose: those that are not at their defaults. */
void settings_tell(void);

#endif
