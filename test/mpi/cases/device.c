/* Device memory, played by a stand-in for Open MPI 5's accelerator: it lies at addresses that
 * cannot be read or written, and only the accelerator's copy finds the bytes. */
#include "ompi/mca/common/newcoll/openmpi/compat.h"

#include "test/mpi/cases/cases.h"

#include <sys/mman.h>

#if OMPI_MAJOR_VERSION >= 5

enum { SEND, RECEIVE, BUFFERS };

static struct {
    char *device, *host;
    size_t bytes;
} mirrors[BUFFERS];

static size_t copies;

static char *on_host(const void *address)
{
    for (int i = 0; i < BUFFERS; i++) {
        uintptr_t offset = (uintptr_t)address - (uintptr_t)mirrors[i].device;

        if (offset < mirrors[i].bytes)
            return mirrors[i].host + offset;
    }
    return (char *)address;
}

static int check_address(const void *address, int *device, uint64_t *flags)
{
    *device = 0;
    *flags = 0;
    return on_host(address) != address;
}

static int copy(int to_device, int from_device, void *to, const void *from, size_t bytes,
                opal_accelerator_transfer_type_t kind)
{
    (void)to_device, (void)from_device, (void)kind;
    memmove(on_host(to), on_host(from), bytes);
    copies++;
    return OPAL_SUCCESS;
}

static void move_to_device(int index, buffer_t *buffer)
{
    if (buffer->bytes == 0)
        return;
    mirrors[index].device =
        mmap(NULL, buffer->bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    EXPECT(mirrors[index].device != MAP_FAILED);
    mirrors[index].host = buffer->actual;
    mirrors[index].bytes = buffer->bytes;
    buffer->argument = mirrors[index].device + buffer->origin;
}

/* Each rank has none, one or both of its buffers there. */
static void run_on_device(const testbed_t *testbed, recipe_t recipe)
{
    trial_t trial = trial_create(testbed, recipe);
    rng_t own = rng_for((rng_t){recipe.seed}, world.rank);

    if (!rng_one_in(&own, 3))
        move_to_device(SEND, &trial.send);
    if (!rng_one_in(&own, 3))
        move_to_device(RECEIVE, &trial.receive);
    EXPECT(trial_init(&trial) == MPI_SUCCESS);
    start(&trial);
    retire(&trial);
    for (int i = 0; i < BUFFERS; i++)
        if (mirrors[i].bytes)
            munmap(mirrors[i].device, mirrors[i].bytes);
    memset(mirrors, 0, sizeof mirrors);
}

CASE(device, device_memory_is_touched_only_by_the_accelerator)
{
    const opal_accelerator_base_module_t real = opal_accelerator;

    opal_accelerator.check_addr = check_address;
    opal_accelerator.mem_copy = opal_accelerator.mem_move = copy;
    for (int inter = 0; inter < 2; inter++) {
        testbed_t testbed = fresh_testbed(inter);

        for (int i = 0; i < 6 * TABLE; i++) {
            recipe_t recipe = table_recipe(i, i / TABLE % 2 ? TYPES_STRIDED : TYPES_BYTES,
                                           (size_t[]){24, 3000, 200000}[i / TABLE / 2]);

            recipe.in_place = rng_one_in(&rng, 3);
            run_on_device(&testbed, recipe);
        }
        MPI_Comm_free(&testbed.comm);
    }
    opal_accelerator = real;
    EXPECT(copies > 0 && counter_sum("fallback_single_copy") == 0);
}

#endif
