/* Lays the PEs out as a matrix, with one element each, and finds its largest row sum and largest
 * column sum with the teams of OpenSHMEM 1.5. Nothing here is particular to newscoll.
 *
 *     oshcc shmem_teams.c -o shmem_teams && oshrun -n 4 ./shmem_teams
 */
#include <shmem.h>
#include <stdio.h>

#ifdef SHMEM_TEAM_WORLD

enum { ROW, COLUMN };

/* What a collective reads or writes must be symmetric: static, or from shmem_malloc. */
static int element, sums[2], largest[2];

int main(void)
{
    shmem_team_t row, column;
    int width = 1;

    shmem_init();
    while (width * width < shmem_n_pes())
        width++;
    if (shmem_team_split_2d(SHMEM_TEAM_WORLD, width, NULL, 0, &row, NULL, 0, &column) != 0)
        shmem_global_exit(1);

    element = shmem_my_pe() + 1;
    shmem_sum_reduce(row, &sums[ROW], &element, 1);
    shmem_sum_reduce(column, &sums[COLUMN], &element, 1);
    shmem_max_reduce(SHMEM_TEAM_WORLD, largest, sums, 2);
    if (shmem_my_pe() == 0)
        printf("%d PEs in rows of %d: the largest row sum is %d, the largest column sum %d\n",
               shmem_n_pes(), width, largest[ROW], largest[COLUMN]);

    shmem_team_destroy(row);
    shmem_team_destroy(column);
    shmem_finalize();
    return 0;
}

#else

int main(void)
{
    fputs("This shmem.h has no teams: they came with Open MPI 5.\n", stderr);
    return 1;
}

#endif
