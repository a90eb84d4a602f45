/* One active set's collectives, as scoll calls them.
 *
 * Open MPI makes a module on each member when a set is first used, and keeps it until
 * shmem_finalize. One thread at a time calls on a set.
 */
#ifndef NEWCOLL_NEWSCOLL_MODULE_H
#define NEWCOLL_NEWSCOLL_MODULE_H

#include "oshmem_config.h"

#include "oshmem/mca/scoll/scoll.h"

#include "ompi/mca/common/newcoll/newcoll.h"

/* Whether coll_newcoll_operations leaves no call to another component. */
bool newscoll_serves_all(void);

/* NULL when memory is exhausted. */
mca_scoll_base_module_t *newscoll_module_new(const newcoll_set_t *all_pes);

#endif
