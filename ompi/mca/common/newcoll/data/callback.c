#include "ompi/mca/common/newcoll/data/callback.h"

#include <sys/mman.h>

#include "core/base/copy.h"
#include "core/base/numbers.h"
#include "ompi/mca/common/newcoll/data/pool.h"
#include "ompi/mca/common/newcoll/openmpi/typemap.h"

enum { BATCH_BYTES = 16 << 10, SHORT_BYTES = 256, MOST_PADDING = 4096 };

/* Room for a batch of elements, as the datatype lays them out. */
typedef struct {
    size_t count;
    ptrdiff_t lowest; /* the displacement of the room's first byte */
    size_t bytes;
} room_t;

static size_t stride_of(type_bounds_t type)
{
    return (size_t)labs(type.ub - type.lb);
}

static size_t padding(ptrdiff_t distance)
{
    return distance > 0 ? min_size((size_t)distance, MOST_PADDING) : 0;
}

static size_t width_of(type_bounds_t type)
{
    return (size_t)(type.true_ub - type.true_lb);
}

/* An operation that does not commute may treat its vector as one record, and so gets all of it.
 * Otherwise elements that interleave go one at a time, since they may overlap too. */
static size_t batch_of(const reducer_t *reducer, size_t count)
{
    type_bounds_t type = type_bounds(reducer->type);
    size_t stride = stride_of(type);

    if (!reducer->commutes && stride > 0)
        return count;
    if (stride < width_of(type) || stride > BATCH_BYTES)
        return 1;
    return min_size(count, BATCH_BYTES / max_size(stride, 1));
}

/* A function may assign whole structs, so the room includes their padding. Displacement 0 falls on
 * a cache line. */
static room_t room_for(type_bounds_t type, size_t count)
{
    size_t stride = stride_of(type), width = width_of(type);
    size_t others = (count - 1) * stride;
    size_t below = padding(type.true_lb - type.lb) + (type.ub < type.lb ? others : 0);
    size_t above = padding(type.ub - type.true_ub) + (type.ub < type.lb ? 0 : others);

    below += ((size_t)type.true_lb - below) % CACHE_LINE;
    return (room_t){count, type.true_lb - (ptrdiff_t)below,
                    round_up(below + width + above, CACHE_LINE)};
}

/* A type of absolute addresses may span more than there is memory, and touch a few pages of it. */
static char *borrow(size_t bytes)
{
    if (bytes < GIB)
        return pool_take(bytes);

    char *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return memory == MAP_FAILED ? NULL : memory;
}

static void give_back(char *memory, size_t bytes)
{
    if (bytes < GIB)
        pool_give(memory, bytes);
    else
        munmap(memory, bytes);
}

/* The address that packed elements have as a buffer of a dense type. */
static uintptr_t base_of(const ompi_datatype_t *type, const char *packed)
{
    return (uintptr_t)packed - (uintptr_t)type_bounds(type).true_lb;
}

/* Programs describe structs as so many MPI_BYTEs, so the alignment is judged by the size. */
static bool is_laid_out(const ompi_datatype_t *type, const char *packed)
{
    size_t sizes = type_bytes(type) | _Alignof(max_align_t), alignment = sizes & -sizes;

    return type_is_dense(type) && (base_of(type, packed) & (alignment - 1)) == 0;
}

static void convert(const ompi_datatype_t *type, direction_t direction, uintptr_t base,
                    char *packed, size_t bytes)
{
    if (type_is_dense(type)) {
        char *data = (char *)(base + (uintptr_t)type_bounds(type).true_lb);

        memcpy(direction == PACK ? packed : data, direction == PACK ? data : packed, bytes);
        return;
    }

    type_copy(type, base, 0,
              &(packing_t){.direction = direction, .packed = packed, .bytes = bytes});
}

/* An operand without a room is used where it lies, the right one in the target. */
static void apply_in_batches(const reducer_t *reducer, const char *left, const char *right,
                             char *target, size_t count, const room_t *room, const char *left_room,
                             const char *right_room)
{
    ompi_datatype_t *type = reducer->type;

    for (size_t done = 0; done < count; done += room->count) {
        size_t batch = min_size(count - done, room->count);
        size_t at = done * reducer->element, bytes = batch * reducer->element;
        uintptr_t in =
            left_room ? (uintptr_t)left_room - (uintptr_t)room->lowest : base_of(type, left + at);
        uintptr_t inout = right_room ? (uintptr_t)right_room - (uintptr_t)room->lowest
                                     : base_of(type, target + at);

        if (left_room)
            convert(type, UNPACK, in, (char *)left + at, bytes);
        if (right_room || right != target)
            convert(type, UNPACK, inout, (char *)right + at, bytes);
        ompi_op_reduce(reducer->op, (void *)in, (void *)inout, batch, type);
        if (right_room)
            convert(type, PACK, inout, target + at, bytes);
    }
}

static bool apply_with_room(const reducer_t *reducer, const char *left, const char *right,
                            char *target, size_t count)
{
    _Alignas(CACHE_LINE) char stack[SHORT_BYTES];
    room_t room = room_for(type_bounds(reducer->type), batch_of(reducer, count));
    bool moves_left = left == target || !is_laid_out(reducer->type, left);
    bool moves_right = !is_laid_out(reducer->type, target);
    size_t needed = (moves_left ? room.bytes : 0) + (moves_right ? room.bytes : 0);
    char *memory = needed <= sizeof stack ? stack : borrow(needed);

    if (!memory)
        return false;
    apply_in_batches(reducer, left, right, target, count, &room, moves_left ? memory : NULL,
                     moves_right ? memory + needed - room.bytes : NULL);
    if (memory != stack)
        give_back(memory, needed);
    return true;
}

__attribute__((noinline)) bool callback_apply(const reducer_t *reducer, const char *left,
                                              const char *right, char *target, size_t bytes)
{
    ompi_datatype_t *type = reducer->type;
    _Alignas(max_align_t) char saved[SHORT_BYTES];

    if (bytes == 0)
        return true;
    if (bytes > SHORT_BYTES)
        return apply_with_room(reducer, left, right, target, bytes / reducer->element);

    /* Most calls are short and dense; even a 64-bit division would show. */
    size_t count = (unsigned)bytes / (unsigned)reducer->element;
    const char *in = left == target ? saved : left;

    if (!is_laid_out(type, in) || !is_laid_out(type, target))
        return apply_with_room(reducer, left, right, target, count);
    if (in != left)
        copy_small(saved, left, bytes);
    if (right != target)
        copy_small(target, right, bytes);
    ompi_op_reduce(reducer->op, (void *)base_of(type, in), (void *)base_of(type, target), count,
                   type);
    return true;
}
