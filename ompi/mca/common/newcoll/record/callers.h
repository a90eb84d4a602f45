/* Finds the place in the program that has called MPI or OpenSHMEM. Any thread may ask. */
#ifndef NEWCOLL_ENGINE_RECORD_CALLERS_H
#define NEWCOLL_ENGINE_RECORD_CALLERS_H

#include "core/record/format.h"

typedef struct {
    uint8_t object; /* NO_OBJECT if the caller is unknown */
    uint64_t address;
} caller_t;

/* `top` is that of the frame of a function of the engine which this thread is in. Calls with
 * the same `entry` have come to that function through the same one of the component's. */
caller_t callers_find(const void *top, size_t entry);

/* Copies the objects that have been named so far, and returns their number. */
uint32_t callers_list_objects(stored_object_t objects[MOST_OBJECTS]);

#endif
