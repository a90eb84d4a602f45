/* The size of a call in the record: the mean bytes of a block, as the rules count them. Where the
 * ranks do not all know the sizes, it is the mean of this rank's blocks.
 */
#ifndef NEWCOLL_ENGINE_RECORD_BLOCK_SIZE_H
#define NEWCOLL_ENGINE_RECORD_BLOCK_SIZE_H

#include "ompi/mca/common/newcoll/data/call.h"

/* `ranks` says who is who. */
size_t block_size(const newcoll_call_t *user, const call_t *ranks);

#endif
