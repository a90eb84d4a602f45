/* Keeps the tags that Open MPI's nonblocking collectives draw clear of newcoll's.
 *
 * They come from one counter, from which newcoll took its block when the communicator was made.
 * The counter comes round to that block after 2^30 calls, or sooner under a PML that keeps few bits
 * of a tag: pml/ucx keeps 24. So each call that newcoll serves or hands on first moves the counter
 * past the block, if it is near. That changes what the next draw gives, wherever between two draws
 * it happens, so all ranks go on drawing the same tags.
 */
#ifndef NEWCOLL_ENGINE_OPENMPI_STOCK_TAGS_H
#define NEWCOLL_ENGINE_OPENMPI_STOCK_TAGS_H

#include "core/base/numbers.h"
#include "ompi/mca/common/newcoll/openmpi/compat.h"

typedef struct {
    int32_t first;   /* the one after newcoll's; tags count down */
    uint32_t mask;   /* the bits that tell two tags apart */
    uint32_t usable; /* so many may be drawn from `first` on */
} stock_tags_t;

/* MPI_TAG_UB. */
static inline int stock_tags_highest(void)
{
    return mca_pml.pml_max_tag;
}

/* Returns the first of the block. */
static inline int stock_tags_reserve(ompi_communicator_t *comm, int count)
{
    return ompi_coll_base_nbc_reserve_tags(comm, count);
}

/* Right after newcoll has reserved its block, which begins at `ours`. */
static inline stock_tags_t stock_tags_after(const ompi_communicator_t *comm, int ours)
{
    enum { COUNTER_BITS = 30, NEAR_FRACTION = 16 };
    uint32_t period = 1U << min_int(ceil_log2((size_t)mca_pml.pml_max_tag + 1) + 1, COUNTER_BITS);
    int32_t first = comm->c_nbc_tag;

    return (stock_tags_t){first, period - 1,
                          period - period / NEAR_FRACTION - (uint32_t)(ours - first)};
}

static inline void stock_tags_keep_clear(const stock_tags_t *tags, ompi_communicator_t *comm)
{
    if (((uint32_t)(tags->first - comm->c_nbc_tag) & tags->mask) > tags->usable)
        comm->c_nbc_tag = tags->first;
}

#endif
