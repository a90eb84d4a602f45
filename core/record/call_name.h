/* A call's name in reports, such as "iallreduce" or "shmem_collect". */
#ifndef NEWCOLL_RECORD_CALL_NAME_H
#define NEWCOLL_RECORD_CALL_NAME_H

#include "core/op/operation.h"
#include "core/record/format.h"

typedef struct {
    char text[56];
} call_name_t;

call_name_t call_name(kind_t kind, recorded_form_t form);

#endif
