/* Preloaded into SMPI, to make thousands of ranks affordable.
 *
 * Before its first broadcast or reduction, a selector finds the nodes with a ring allgather of one
 * MPI_INT (Comm::init_smp), which is a message for every pair of ranks. This runs SMPI's Bruck
 * allgather in its place. No timed call uses MPI_INT, so none is affected.
 */
#include <dlfcn.h>
#include <smpi/smpi.h>
#include <xbt/asserts.h>

#define RING_NAME "_ZN7simgrid4smpi15allgather__ringEPKviPNS0_8DatatypeEPviS4_PNS0_4CommE"
#define BRUCK_NAME "_ZN7simgrid4smpi16allgather__bruckEPKviPNS0_8DatatypeEPviS4_PNS0_4CommE"

typedef int allgather_t(const void *input, int input_count, MPI_Datatype input_type, void *output,
                        int output_count, MPI_Datatype output_type, MPI_Comm comm);

__attribute__((visibility("default"))) allgather_t ring_allgather __asm__(RING_NAME);

int ring_allgather(const void *input, int input_count, MPI_Datatype input_type, void *output,
                   int output_count, MPI_Datatype output_type, MPI_Comm comm)
{
    allgather_t *allgather;

    *(void **)&allgather = dlsym(RTLD_NEXT, input_type == MPI_INT ? BRUCK_NAME : RING_NAME);
    xbt_assert(allgather, "this SimGrid lacks an allgather that the simulator expects");
    return allgather(input, input_count, input_type, output, output_count, output_type, comm);
}
