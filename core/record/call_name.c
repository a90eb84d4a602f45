#include "core/record/call_name.h"

#include <stdio.h>

call_name_t call_name(kind_t kind, recorded_form_t form)
{
    static const char *const shmem[KIND_COUNT] = {
        [OP_BCAST] = "shmem_broadcast",    [OP_ALLGATHER] = "shmem_fcollect",
        [OP_ALLGATHERV] = "shmem_collect", [OP_BARRIER] = "shmem_barrier",
        [OP_ALLREDUCE] = "shmem_reduce",   [OP_ALLTOALL] = "shmem_alltoall"};
    const char *inter = kind_is_inter(kind) ? "inter_" : "";
    call_name_t name;

    snprintf(name.text, sizeof name.text, "%s%s%s%s", inter,
             form == RECORDED_NONBLOCKING ? "i" : "",
             form == RECORDED_SHMEM && shmem[kind] ? shmem[kind] : kind_name(kind) + strlen(inter),
             form == RECORDED_PERSISTENT ? "_init" : "");
    return name;
}
