/* Finds the place in the program that has called MPI or OpenSHMEM. Any thread may ask. */
#ifndef NEWCOLL_ENGINE_RECORD_CALLERS_H
#define NEWCOLL_ENGINE_RECORD_CALLERS_H

#include "core/record/format.h"

typedef struct {
    uint8_t object; /* NO_OBJECT if the caller is unknown */
    uint64_t address;
} caller_t;

/* `frame` is that of a function of the engine which this thread is in. `hint` is any number that
 * tends to tell that frame's callers apart. */
caller_t callers_find(const void *frame, size_t hint);

/* Copies the objects that have been named so far, and returns their number. */
uint32_t callers_list_objects(stored_object_t objects[MOST_OBJECTS]);

#endif
