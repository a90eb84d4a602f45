/* Reduces packed elements with a function that is not ours: a user's, or Open MPI's. Such a
 * function overwrites its right operand, and expects memory laid out and aligned as the datatype
 * says.
 */
#ifndef NEWCOLL_ENGINE_DATA_CALLBACK_H
#define NEWCOLL_ENGINE_DATA_CALLBACK_H

#include "ompi/mca/common/newcoll/data/reducer.h"

/* As reducer_apply. It borrows at most 64 KiB, or room for two elements if that is more. For an
 * operation that does not commute, it may borrow room for both operands. */
bool callback_apply(const reducer_t *reducer, const char *left, const char *right, char *target,
                    size_t bytes);

#endif
