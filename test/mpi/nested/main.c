/* `nested TYPES`: so many random nested datatypes. Each is packed and unpacked in pieces that begin
 * and end anywhere, and then takes part in a collective call.
 */
#include "ompi/mca/common/newcoll/openmpi/typemap.h"
#include "test/mpi/nested/bytemap.h"
#include "test/mpi/support.h"

#include <inttypes.h>
#include <stdlib.h>

enum { MOST_RANKS = 16, PIECES = 12, UNTOUCHED = -1 };

typedef enum { BCAST, ALLGATHER, ALLTOALL, ALLTOALLV, ALLTOALLW, PATTERNS } pattern_t;

/* A buffer with one block for each rank, described by the type or as packed bytes. */
typedef struct {
    char *memory;
    void *base;
    MPI_Datatype type;
    int count;
} argument_t;

static int rank, size;

static char *pack(const bytemap_t *map, char *memory)
{
    char *packed = allocated(malloc(map->bytes + 1));

    for (size_t i = 0; i < map->bytes; i++)
        packed[i] = *bytemap_byte(map, memory, i);
    return packed;
}

static void unpack(const bytemap_t *map, const char *packed, size_t from, size_t to, char *memory)
{
    for (size_t i = from; i < to; i++)
        *bytemap_byte(map, memory, i) = packed[i];
}

static void copy_pieces(const bytemap_t *map, rng_t *rng)
{
    char *source = bytemap_fill(map, 0), *packed = pack(map, source);
    char *target = bytemap_fill(map, UNTOUCHED), *expected = bytemap_fill(map, UNTOUCHED);
    type_index_t index = {allocated(calloc(type_index_length(map->type) + 1, sizeof(size_t))), 0};

    for (int i = 0; i < PIECES && map->bytes > 0; i++) {
        size_t from = rng_below(rng, map->bytes), left = map->bytes - from;
        size_t bytes = 1 + rng_below(rng, i % 2 ? left : min_size(left, 40));
        char *piece = allocated(calloc(bytes + 1, 1));

        type_copy(map->type, (uintptr_t)bytemap_origin(map, source), from,
                  &(packing_t){PACK, piece, bytes, .index = i % 4 ? &index : NULL});
        EXPECT(memcmp(piece, packed + from, bytes) == 0 && piece[bytes] == 0);
        type_copy(map->type, (uintptr_t)bytemap_origin(map, target), from,
                  &(packing_t){UNPACK, piece, bytes, .index = &index});
        unpack(map, packed, from, from + bytes, expected);
        free(piece);
    }
    EXPECT(memcmp(target, expected, map->span) == 0);
    free(index.offsets), free(source), free(packed), free(target), free(expected);
}

static argument_t argument_of(const bytemap_t *map, int count, int key, bool typed)
{
    char *memory = bytemap_fill(map, key);

    if (typed)
        return (argument_t){memory, bytemap_origin(map, memory), map->type, count};

    char *packed = pack(map, memory);
    free(memory);
    return (argument_t){packed, packed, MPI_PACKED, (int)map->bytes / size};
}

/* The listed forms receive their blocks in falling order. */
static void call(pattern_t pattern, int root, const argument_t *send, const argument_t *receive)
{
    int counts[2][MOST_RANKS], places[2][MOST_RANKS];
    MPI_Datatype types[2][MOST_RANKS];

    for (int way = 0; way < 2; way++) {
        const argument_t *argument = way ? receive : send;
        MPI_Aint lb, unit = 1;

        if (pattern == ALLTOALLW)
            MPI_Type_get_extent(argument->type, &lb, &unit);
        for (int i = 0; i < size; i++) {
            counts[way][i] = argument->count;
            places[way][i] = (way ? size - 1 - i : i) * argument->count * (int)unit;
            types[way][i] = argument->type;
        }
    }

    const argument_t *own = rank == root ? send : receive;
    if (pattern == BCAST)
        MPI_Bcast(own->base, own->count * size, own->type, root, MPI_COMM_WORLD);
    else if (pattern == ALLGATHER || pattern == ALLTOALL)
        (pattern == ALLGATHER ? MPI_Allgather : MPI_Alltoall)(send->base, send->count, send->type,
                                                              receive->base, receive->count,
                                                              receive->type, MPI_COMM_WORLD);
    else if (pattern == ALLTOALLV)
        MPI_Alltoallv(send->base, counts[0], places[0], send->type, receive->base, counts[1],
                      places[1], receive->type, MPI_COMM_WORLD);
    else
        MPI_Alltoallw(send->base, counts[0], places[0], types[0], receive->base, counts[1],
                      places[1], types[1], MPI_COMM_WORLD);
}

/* What must arrive, packed. */
static char *arrivals(const bytemap_t *map, pattern_t pattern, int root)
{
    size_t block = map->bytes / (size_t)size;
    char *packed = allocated(calloc(map->bytes + 1, 1));

    for (int i = 0; i < size; i++) {
        int sender = pattern == BCAST ? root : pattern >= ALLTOALLV ? size - 1 - i : i;
        int sent = pattern == BCAST ? i : pattern == ALLGATHER ? 0 : rank;
        char *theirs = bytemap_fill(map, sender);

        for (size_t k = 0; k < block; k++)
            packed[(size_t)i * block + k] = *bytemap_byte(map, theirs, (size_t)sent * block + k);
        free(theirs);
    }
    return packed;
}

static void exchange(const bytemap_t *map, int count, rng_t *rng)
{
    pattern_t pattern = (pattern_t)rng_below(rng, PATTERNS);
    int root = rng_between(rng, 0, size - 1);
    rng_t own = rng_for(*rng, rank);
    bool typed = !map->overlaps && !rng_one_in(&own, 4);
    argument_t send = argument_of(map, count, rank, !rng_one_in(&own, 4));
    argument_t receive = argument_of(map, count, UNTOUCHED, typed);
    char *packed = arrivals(map, pattern, root), *image = bytemap_fill(map, UNTOUCHED);

    call(pattern, root, &send, &receive);
    unpack(map, packed, 0, map->bytes, image);
    if (pattern != BCAST || rank != root)
        EXPECT(typed ? memcmp(receive.memory, image, map->span) == 0
                     : memcmp(receive.memory, packed, map->bytes) == 0);
    free(send.memory), free(receive.memory), free(packed), free(image);
}

int main(int argc, char **argv)
{
    unsigned long long with_bytes = 0;

    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    EXPECT(argc == 2 && size <= MOST_RANKS && counters_open());
    for (long i = 0, types = strtol(argv[1], NULL, 10); i < types; i++) {
        rng_t rng = rng_for((rng_t){test_seed()}, i);

        test_begin("type %ld, NEWCOLL_SEED=%" PRIu64, i, test_seed());

        MPI_Datatype type = draw_type(&rng);
        int count = rng_between(&rng, 1, 3);
        bytemap_t map = bytemap_of(type, count * size);
        rng_t own = rng_for(rng, -rank);

        copy_pieces(&map, &own);
        exchange(&map, count, &rng);
        with_bytes += map.bytes > 0;
        bytemap_free(&map);
        MPI_Type_free(&type);
    }
    EXPECT(with_bytes > 0 && counter("blocking_calls") >= with_bytes);
    print_counters();
    counters_close();
    MPI_Finalize();
    return EXIT_SUCCESS;
}
