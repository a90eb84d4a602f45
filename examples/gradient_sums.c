/* Hides the gradient sums of data-parallel training behind the backward pass.
 *
 * The pass goes through the layers one by one. As soon as a layer's gradients are known, their sum
 * over the ranks starts, and the next layer is computed meanwhile. The computation makes no MPI
 * call, so the sums advance only if newcoll has its progress thread: this program asks for
 * MPI_THREAD_MULTIPLE, which turns that on.
 *
 *     mpirun -n 2 ./gradient_sums [MILLISECONDS-OF-WORK-FOR-A-LAYER]
 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { STEPS = 5, LAYERS = 8, WEIGHTS = 1 << 17 };

static float gradients[LAYERS][WEIGHTS];

static double processor_seconds(void)
{
    struct timespec now;

    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/* Stands for the real arithmetic, and keeps the core as busy. */
static void compute_layer(float *layer, int rank, double seconds)
{
    double end = processor_seconds() + seconds;

    do
        for (int i = 0; i < WEIGHTS; i++)
            layer[i] = (float)((rank + 1) * (i % 100));
    while (processor_seconds() < end);
}

static int count_wrong_sums(int size)
{
    int wrong = 0, ranks_sum = size * (size + 1) / 2;

    for (int layer = 0; layer < LAYERS; layer++)
        for (int i = 0; i < WEIGHTS; i++)
            wrong += (int)gradients[layer][i] != ranks_sum * (i % 100);
    return wrong;
}

int main(int argc, char **argv)
{
    int level, rank, size;

    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &level);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);

    double work = (argc > 1 ? strtod(argv[1], NULL) : 20) / 1000, began = MPI_Wtime();
    for (int step = 0; step < STEPS; step++) {
        MPI_Request sums[LAYERS];

        for (int layer = LAYERS - 1; layer >= 0; layer--) {
            compute_layer(gradients[layer], rank, work);
            MPI_Iallreduce(MPI_IN_PLACE, gradients[layer], WEIGHTS, MPI_FLOAT, MPI_SUM,
                           MPI_COMM_WORLD, &sums[layer]);
        }
        MPI_Waitall(LAYERS, sums, MPI_STATUSES_IGNORE);
    }

    double seconds = (MPI_Wtime() - began) / STEPS;
    int wrong = count_wrong_sums(size);
    if (rank == 0)
        printf("%.0f ms a step, of which %.0f ms are work; %d wrong sums\n", 1000 * seconds,
               1000 * LAYERS * work, wrong);
    MPI_Finalize();
    return wrong ? EXIT_FAILURE : EXIT_SUCCESS;
}
