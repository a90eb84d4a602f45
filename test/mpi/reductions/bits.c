/* The promises about bits, on sums that round differently in almost every order. */
#include "test/mpi/reductions/problem.h"

#include <inttypes.h>
#include <math.h>
#include <unistd.h>

enum { COLUMNS = 61, MOST_RANKS = 16 };

/* A vector repeats the columns. A row holds their sums over the ranks before `end`. */
static double totals[COLUMNS], prefixes[MOST_RANKS + 1][COLUMNS];
static bool scanning;

static double operand(int rank, size_t column)
{
    uint64_t word = random_word(rank, column);

    return ldexp((double)(int64_t)word, (int)(word % 8));
}

static void write_term(char *element, term_t term)
{
    size_t column = term.index % COLUMNS;
    double value = term.end == term.first + 1 ? operand(term.first, column)
                   : scanning                 ? prefixes[term.end][column]
                                              : totals[column];

    memcpy(element, &value, sizeof value);
}

static void sum(operation_t operation, const double *operands, double *results, int count)
{
    complete(&(invocation_t){operation,
                             BLOCKING,
                             {.buffer = (void *)operands},
                             {.buffer = results, .count = count, .type = MPI_DOUBLE},
                             MPI_SUM,
                             0,
                             .comm = MPI_COMM_WORLD});
}

/* Rank 0's totals are the standard for all. */
static void sum_one_by_one(void)
{
    double own[COLUMNS];
    int sensitive = 0;

    EXPECT(world.size <= MOST_RANKS);
    for (size_t column = 0; column < COLUMNS; column++) {
        double value = operand(world.rank, column), backwards = 0;

        sum(OP_ALLREDUCE, &value, &totals[column], 1);
        sum(OP_SCAN, &value, &own[column], 1);
        for (int rank = world.size; rank-- > 0;)
            backwards += operand(rank, column);
        EXPECT(fabs(backwards - totals[column]) < 0x1p24);
        sensitive += backwards != totals[column];
    }
    EXPECT(sensitive > 0);
    MPI_Bcast(totals, COLUMNS, MPI_DOUBLE, 0, MPI_COMM_WORLD);
    MPI_Allgather(own, COLUMNS, MPI_DOUBLE, prefixes[1], COLUMNS, MPI_DOUBLE, MPI_COMM_WORLD);
}

CASE(bits, sums_are_the_same_at_every_length_root_and_form)
{
    static const int counts[] = {1, 7, 130, 1100, 9001, 70001};

    sum_one_by_one();
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        for (int variant = 0; variant < VARIANTS; variant += counts[i] < 5000 ? 1 : 5) {
            scanning =
                variant_operation(variant) == OP_SCAN || variant_operation(variant) == OP_EXSCAN;
            solve((problem_t){"bits", MPI_DOUBLE, MPI_SUM, write_term, false}, variant, counts[i]);
        }
    if (world.rank == 0)
        printf("digest %016" PRIx64 "\n",
               hash_bytes(hash_bytes(HASH_SEED, totals, sizeof totals), prefixes, sizeof prefixes));
}

/* This much holds under any placement. */
CASE(agreement, all_ranks_and_reruns_get_the_same_bits_whoever_is_late)
{
    enum { LONGEST = 1 << 17 };
    static double operands[LONGEST], results[LONGEST];

    for (size_t i = 0; i < LONGEST; i++)
        operands[i] = operand(world.rank, i);
    for (int count = 2; count <= LONGEST; count *= 16) {
        uint64_t first = 0;

        for (int late = 0; late < 2 * world.size; late++) {
            usleep(world.rank == late % world.size ? 2000 : 0);
            sum(OP_ALLREDUCE, operands, results, count);

            uint64_t digest = hash_bytes(HASH_SEED, results, (size_t)count * sizeof *results);
            if (late == 0) {
                first = digest;
                MPI_Bcast(&first, 1, MPI_UINT64_T, 0, MPI_COMM_WORLD);
            }
            EXPECT(digest == first);
        }
    }
}
