#include "ompi/mca/common/newcoll/data/local_reduction.h"

#include "core/base/numbers.h"
#include "ompi/mca/common/newcoll/data/reducer.h"
#include "ompi/mca/common/newcoll/openmpi/typemap.h"

/* A whole number of packed elements of any predefined type: they have 1 to 32 bytes, in powers of
 * two, or 6, 12 or 20. */
enum { BATCH_BYTES = 480 };

static void convert(const ompi_datatype_t *type, const void *base, size_t skip,
                    direction_t direction, char *packed, size_t bytes)
{
    type_copy(type, (uintptr_t)base, skip,
              &(packing_t){.direction = direction, .packed = packed, .bytes = bytes});
}

/* Kernels work on packed elements, and a pair such as MPI_DOUBLE_INT has padding. */
static void reduce_in_batches(const reducer_t *reducer, const void *in, void *inout, size_t bytes)
{
    char left[BATCH_BYTES], right[BATCH_BYTES];

    for (size_t done = 0; done < bytes; done += BATCH_BYTES) {
        size_t batch = min_size(bytes - done, BATCH_BYTES);

        convert(reducer->type, in, done, PACK, left, batch);
        convert(reducer->type, inout, done, PACK, right, batch);
        reducer->kernel(left, right, right, batch);
        convert(reducer->type, inout, done, UNPACK, right, batch);
    }
}

int newcoll_reduce_local(const void *in, void *inout, size_t count, ompi_datatype_t *type,
                         ompi_op_t *op)
{
    reducer_t reducer;
    int error = reducer_open(&reducer, op, type);

    if (error || reducer.element == 0)
        return error;
    if (!reducer.kernel) {
        ompi_op_reduce(op, (void *)in, inout, count, type);
    } else if (type_is_dense(type)) {
        char *target = (char *)inout + type_bounds(type).true_lb;

        reducer.kernel((const char *)in + type_bounds(type).true_lb, target, target,
                       count * reducer.element);
    } else {
        reduce_in_batches(&reducer, in, inout, count * reducer.element);
    }
    return MPI_SUCCESS;
}
