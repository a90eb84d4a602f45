/* Blocks of no bytes, and of nearly none. For 3 ranks or more. */
#include "test/mpi/cases/cases.h"

#include <stdlib.h>
#include <string.h>

enum { UNTOUCHED = 0xee };

/* The second call has the first one's key in the cache, and the third takes its shortcut. */
static void run_thrice(const testbed_t *testbed, recipe_t recipe)
{
    for (int call = 0; call < 3; call++)
        run(testbed, recipe);
}

static void run_with_room_for_empty_blocks(const testbed_t *testbed)
{
    static const size_t sizes[] = {0, 2, 100, 5000, 300000};

    for (int i = 0; i < TABLE * (int)COUNT_OF(sizes); i++) {
        recipe_t recipe =
            table_recipe(i, rng_one_in(&rng, 3) ? TYPES_STRIDED : TYPES_BYTES, sizes[i / TABLE]);

        if (!testbed_offers(testbed, recipe.operation) ||
            operations[recipe.operation].effect != EFFECT_MOVE)
            continue;
        recipe.ragged = true;
        recipe.spare_if_empty = stock_bears_room_for_empty_blocks(&recipe, testbed);
        recipe.spare = recipe.spare_if_empty ? (size_t)1 << rng_between(&rng, 0, 16) : 0;
        run_thrice(testbed, recipe);
    }
}

CASE(empty_blocks, a_receiver_may_name_room_for_an_empty_block_where_stock_bears_it)
{
    for (int inter = 0; inter <= 1; inter++) {
        testbed_t testbed = fresh_testbed(inter);

        run_with_room_for_empty_blocks(&testbed);
        MPI_Comm_free(&testbed.comm);
    }
}

/* Rank 1 has nothing for the root, and comes only once the root has its blocks. */
static void gather_without_rank_1(bool is_blocking)
{
    int *counts = allocated(calloc(3 * (size_t)world.size, sizeof *counts));
    int *places = counts + world.size, *all = places + world.size;
    MPI_Request request = MPI_REQUEST_NULL;

    for (int rank = 0; rank < world.size; rank++) {
        counts[rank] = rank != 1;
        places[rank] = rank;
    }
    if (world.rank == 1)
        MPI_Recv(NULL, 0, MPI_BYTE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    if (is_blocking)
        MPI_Gatherv(&world.rank, counts[world.rank], MPI_INT, all, counts, places, MPI_INT, 0,
                    MPI_COMM_WORLD);
    else
        MPI_Igatherv(&world.rank, counts[world.rank], MPI_INT, all, counts, places, MPI_INT, 0,
                     MPI_COMM_WORLD, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    for (int rank = 0; world.rank == 0 && rank < world.size; rank++)
        EXPECT(all[rank] == (rank == 1 ? 0 : rank));
    if (world.rank == 0)
        MPI_Send(NULL, 0, MPI_BYTE, 1, 0, MPI_COMM_WORLD);
    free(counts);
}

CASE(empty_blocks, nobody_waits_for_an_empty_block_where_stock_does_not)
{
    unsigned long long calls = counter("gatherv_calls");

    gather_without_rank_1(true);
    EXPECT(counter("gatherv_calls") == calls + 1);
}

/* For coll_newcoll_skip_empty_blocks. */
CASE(skipped_blocks, nobody_waits_for_an_empty_block_when_told)
{
    unsigned long long calls = counter("gatherv_calls");

    gather_without_rank_1(false);
    EXPECT(counter("gatherv_calls") == calls + 1);
}

/* On the PML, so many rounds include a probe. */
enum { ROUNDS = 210, LONGEST = 5, STRIDE = 2 };

/* Each rank of the ring gives `sent` chars to both its neighbours, which are `stride` apart. */
static void exchange_chars(MPI_Comm ring, int sent, int room, int stride, int round)
{
    unsigned char own[LONGEST * STRIDE], got[2 * LONGEST * STRIDE];
    MPI_Datatype type;

    MPI_Type_create_resized(MPI_UNSIGNED_CHAR, 0, stride, &type);
    MPI_Type_commit(&type);
    for (int i = 0; i < sent; i++)
        own[(ptrdiff_t)i * stride] = (unsigned char)(round + i);
    memset(got, UNTOUCHED, sizeof got);
    MPI_Neighbor_allgatherv(own, sent, type, got, (int[]){room, room}, (int[]){0, LONGEST}, type,
                            ring);
    for (int at = 0; at < (int)sizeof got; at++) {
        int i = at / stride % LONGEST;
        bool is_written = at % stride == 0 && at / stride < 2 * LONGEST && i < sent;

        EXPECT(got[at] == (is_written ? (unsigned char)(round + i) : UNTOUCHED));
    }
    MPI_Type_free(&type);
}

/* On the PML, such lengths lie around that of a mark. */
CASE(empty_blocks, the_shortest_blocks_arrive_in_any_room)
{
    testbed_t ring = fresh_testbed(false);
    unsigned long long calls = counter("neighbor_allgatherv_calls");

    for (int stride = 1; stride <= STRIDE; stride++)
        for (int sent = 0; sent < LONGEST; sent++)
            for (int round = 0; round < 2 * ROUNDS; round++, calls++)
                exchange_chars(ring.comm, sent, round < ROUNDS ? sent : LONGEST, stride, round);
    EXPECT(counter("neighbor_allgatherv_calls") == calls);
    MPI_Comm_free(&ring.comm);
}

/* The PML unpacks these blocks itself, so the mark of a probe ends inside their first double. */
CASE(empty_blocks, a_mark_does_no_harm_to_a_vector)
{
    enum { DOUBLES = 40, EXTENT = 2 * DOUBLES - 1 };
    testbed_t ring = fresh_testbed(false);
    unsigned long long calls = counter("neighbor_allgather_calls");
    double own[DOUBLES], got[2 * EXTENT];
    MPI_Datatype vector;

    MPI_Type_vector(DOUBLES, 1, 2, MPI_DOUBLE, &vector);
    MPI_Type_commit(&vector);
    for (int round = 0; round < ROUNDS; round++) {
        for (int i = 0; i < DOUBLES; i++)
            own[i] = (round + i) / 7.0;
        for (int at = 0; at < 2 * EXTENT; at++)
            got[at] = -1;
        MPI_Neighbor_allgather(own, DOUBLES, MPI_DOUBLE, got, 1, vector, ring.comm);
        for (int at = 0; at < 2 * EXTENT; at++)
            EXPECT(got[at] == (at % EXTENT % 2 ? -1 : own[at % EXTENT / 2]));
    }
    EXPECT(counter("neighbor_allgather_calls") == calls + ROUNDS);
    MPI_Type_free(&vector);
    MPI_Comm_free(&ring.comm);
}
