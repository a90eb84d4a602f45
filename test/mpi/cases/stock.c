/* The ranks of stock.tap. Whatever goes to stock here keeps to what Open MPI's own components get
 * right. */
#include "test/mpi/cases/cases.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>

enum { ELEMENTS = 64, MOST_RANKS = 16 };

static unsigned long long handed_over(operation_t operation, bool inter)
{
    return counter("%s_stock_calls", kind_name(kind_of(operation, inter)));
}

/* One that the oracle draws may have an operation or a type that is refused. */
static void reduce_integers(const testbed_t *testbed, operation_t operation)
{
    int given[MOST_RANKS], counts[MOST_RANKS], result = -1, expected = testbed->size;
    MPI_Comm comm = testbed->comm;

    EXPECT(testbed->size <= MOST_RANKS);
    for (int i = 0; i < MOST_RANKS; i++)
        given[i] = counts[i] = 1;
    if (operation == OP_REDUCE) {
        MPI_Reduce(given, &result, 1, MPI_INT, MPI_SUM, 1, comm);
        expected = testbed->rank == 1 ? expected : -1;
    } else if (operation == OP_ALLREDUCE) {
        MPI_Allreduce(given, &result, 1, MPI_INT, MPI_SUM, comm);
    } else if (operation == OP_REDUCE_SCATTER) {
        MPI_Reduce_scatter(given, &result, counts, MPI_INT, MPI_SUM, comm);
    } else if (operation == OP_REDUCE_SCATTER_BLOCK) {
        MPI_Reduce_scatter_block(given, &result, 1, MPI_INT, MPI_SUM, comm);
    } else if (operation == OP_SCAN) {
        MPI_Scan(given, &result, 1, MPI_INT, MPI_SUM, comm);
        expected = testbed->rank + 1;
    } else {
        MPI_Exscan(given, &result, 1, MPI_INT, MPI_SUM, comm);
        expected = testbed->rank > 0 ? testbed->rank : result;
    }
    EXPECT(result == expected);
}

/* The blocking call comes while the same operation is under way in both other forms. */
static void call_in_all_forms(const testbed_t *testbed, operation_t operation, size_t bytes)
{
    trial_t others[] = {prepare(testbed, table_recipe(NONBLOCKING * OPERATIONS + (int)operation,
                                                      TYPES_BYTES, bytes)),
                        prepare(testbed, table_recipe(PERSISTENT * OPERATIONS + (int)operation,
                                                      TYPES_BYTES, bytes))};
    recipe_t recipe = table_recipe((int)operation, TYPES_BYTES, bytes);
    unsigned long long before = handed_over(operation, testbed->inter);

    recipe.in_place = rng_one_in(&rng, 2);
    start(&others[0]);
    start(&others[1]);
    if (operation_reduces(operation))
        reduce_integers(testbed, operation);
    else
        run(testbed, recipe);

    /* coll/han makes further calls, on communicators of its own. */
    unsigned long long after = handed_over(operation, testbed->inter);
    bool may_stand_by = testbed->inter && operation_has_root(operation);
    EXPECT(after > before || may_stand_by);
    retire(&others[0]);
    retire(&others[1]);
    EXPECT(handed_over(operation, testbed->inter) == after);
}

/* With a rule that hands every operation to stock. A repeated call takes another path. */
CASE(stock, blocking_calls_go_to_stock_and_the_other_forms_stay)
{
    static const size_t sizes[] = {8, 8, 8, 40000};

    for (int inter = 0; inter < 2; inter++) {
        testbed_t testbed = fresh_testbed(inter);

        for (size_t i = 0; i < COUNT_OF(sizes); i++)
            for (operation_t operation = 0; operation < OP_COUNT; operation++)
                if (testbed_offers(&testbed, operation) && !(inter && operation_reduces(operation)))
                    call_in_all_forms(&testbed, operation, sizes[i]);
        MPI_Comm_free(&testbed.comm);
    }
}

/* The gather and the scatter of coll/han read arguments that MPI says to ignore. */
CASE(stock_han, calls_go_to_a_component_that_changes_the_table)
{
    static const operation_t served[] = {OP_BCAST, OP_ALLGATHER, OP_REDUCE, OP_ALLREDUCE,
                                         OP_BARRIER};

    for (size_t first = 0; first < COUNT_OF(served); first++) {
        testbed_t testbed = fresh_testbed(false);

        for (size_t i = 0; i <= COUNT_OF(served); i++)
            call_in_all_forms(&testbed, served[(first + i) % COUNT_OF(served)], 1000);
        MPI_Comm_free(&testbed.comm);
    }
}

/* These two are for rules with a limit of 1K. */
CASE(stock_by_size, ranks_with_different_datatypes_choose_alike)
{
    enum { LIMIT = KIB / sizeof(int) };
    int numbers[2 * (LIMIT + 1)] = {0}, step = world.rank == 1 ? 2 : 1;
    MPI_Datatype spaced;

    MPI_Type_create_resized(MPI_INT, 0, 2 * sizeof(int), &spaced);
    MPI_Type_commit(&spaced);
    for (int call = 0; call < 6; call++) {
        int count = LIMIT + call % 2, last = (count - 1) * step;
        unsigned long long before = handed_over(OP_BCAST, false);

        numbers[last] = world.rank == 0 ? call : -1;
        MPI_Bcast(numbers, count, step == 2 ? spaced : MPI_INT, 0, MPI_COMM_WORLD);
        EXPECT(numbers[last] == call);
        EXPECT(count == LIMIT || handed_over(OP_BCAST, false) == before);
    }
    MPI_Type_free(&spaced);
}

CASE(stock_by_size, calls_of_both_sizes_alternate)
{
    static const operation_t sized[] = {OP_BCAST, OP_ALLGATHER, OP_GATHER, OP_SCATTER};

    for (int trial = 0; trial < 200; trial++) {
        recipe_t recipe = recipe_draw(&rng, &world, sized[trial % 4], 8 * KIB);

        recipe.types = trial / 4 % 2 ? TYPES_BYTES : TYPES_STRIDED;
        run(&world, recipe);
    }
}

/* With coll/tuned set to its allgather for two ranks, which shows itself by failing on more. */
CASE(stock_tuned, the_error_of_tuned_reaches_the_program)
{
    int ranks[MOST_RANKS], class;

    EXPECT(world.size > 2 && world.size <= MOST_RANKS);
    return_errors(MPI_COMM_WORLD);
    MPI_Error_class(MPI_Allgather(&world.rank, 1, MPI_INT, ranks, 1, MPI_INT, MPI_COMM_WORLD),
                    &class);
    EXPECT(class == MPI_ERR_UNSUPPORTED_OPERATION);
}

/* Returns whether the allreduce went to stock. It comes thrice, to be found in the cache too. */
static bool goes_to_stock(void *vector, MPI_Datatype type, MPI_Op op)
{
    unsigned long long before = handed_over(OP_ALLREDUCE, false);

    for (int i = 0; i < 3; i++)
        MPI_Allreduce(MPI_IN_PLACE, vector, ELEMENTS, type, op, MPI_COMM_WORLD);

    unsigned long long handed = handed_over(OP_ALLREDUCE, false) - before;
    EXPECT(handed == 0 || handed == 3);
    return handed > 0;
}

/* With stock forced for allreduce. All but the last have elements of one size, and so would share
 * an entry in the cache. */
CASE(stock_bits, only_reductions_that_keep_their_bits_go_to_stock)
{
    double sums[ELEMENTS] = {1}, largest[ELEMENTS] = {world.rank == 1 ? NAN : 1};
    unsigned long unsigned_longs[ELEMENTS] = {world.rank == 1 ? ULONG_MAX : 1};
    int64_t integers[ELEMENTS] = {1};
    uint8_t bytes[ELEMENTS] = {200};
    int cube = world.size * world.size * world.size;

    bool sum_goes = goes_to_stock(sums, MPI_DOUBLE, MPI_SUM);
    EXPECT(sums[0] == cube);
    EXPECT(goes_to_stock(integers, MPI_INT64_T, MPI_SUM) && integers[0] == cube);
    EXPECT(!goes_to_stock(largest, MPI_DOUBLE, MPI_MAX) && isnan(largest[0]));
    EXPECT(!goes_to_stock(unsigned_longs, MPI_UNSIGNED_LONG, MPI_MAX));
    EXPECT(unsigned_longs[0] == ULONG_MAX);
    EXPECT(!goes_to_stock(bytes, MPI_UINT8_T, MPI_SUM) && bytes[0] == (uint8_t)(200 * cube));
    if (world.rank == 0)
        printf("the sum of doubles %s\n", sum_goes ? "went to stock" : "stayed");
}
