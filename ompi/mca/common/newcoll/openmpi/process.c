#include "ompi/mca/common/newcoll/openmpi/process.h"

#include <dlfcn.h>
#include <stdatomic.h>

#include "ompi/win/win.h"

static atomic_int own_references;

/* MPI_Init looks for its parent by this variable too, but later. */
bool process_was_spawned(void)
{
    return getenv("OMPI_PARENT_PORT") != NULL;
}

unsigned process_first_of_node(void)
{
    opal_process_name_t job = {OMPI_PROC_MY_NAME->jobid, OPAL_VPID_WILDCARD};
    char *list = compat_launcher_text(&job, COMPAT_LOCAL_PEERS);
    unsigned first = list ? (unsigned)strtoul(list, NULL, 10) : OMPI_PROC_MY_NAME->vpid;

    free(list);
    return first;
}

/* The table's first entry is MPI_WIN_NULL. */
bool process_has_windows(void)
{
    return ompi_mpi_windows.size - ompi_mpi_windows.number_free > 1;
}

/* A program that uses OpenSHMEM is linked to its library, so one look for that is enough. */
bool process_has_symmetric_heap(void)
{
    static const bool never = false;
    static const volatile bool *_Atomic has_started;

    if (!has_started) {
        const bool *found = dlsym(RTLD_DEFAULT, "oshmem_shmem_initialized");

        has_started = found ? found : &never;
    }
    return *has_started;
}

void process_count_references(int change)
{
    if (opal_using_threads())
        own_references += change;
    else
        atomic_store_explicit(&own_references,
                              atomic_load_explicit(&own_references, memory_order_relaxed) + change,
                              memory_order_relaxed);
}

/* Beyond those that it has from its creation. An entry of 1 stands for a communicator to come. */
static int further_references(const ompi_communicator_t *comm)
{
    if ((uintptr_t)comm <= 1 || comm == &ompi_mpi_comm_null.comm)
        return 0;

    int references = ((const opal_object_t *)comm)->obj_reference_count - 1;
#if OMPI_MAJOR_VERSION < 6
    references -= OMPI_COMM_IS_EXTRA_RETAIN(comm) != 0;
#endif
    return references;
}

/* Each request of pml/ob1 and pml/cm holds its communicator. A communicator leaves the table, under
 * the table's lock, before it is freed. */
bool process_has_messages_pending(void)
{
    opal_pointer_array_t *table = &ompi_mpi_communicators;
    int references = 0;

    OPAL_THREAD_LOCK(&table->lock);
    for (int i = 0; i < table->size; i++)
        references += further_references(table->addr[i]);
    OPAL_THREAD_UNLOCK(&table->lock);
    return references > own_references;
}

/* Before Open MPI 5, only a PML's own function counts its events. */
bool process_progress(void)
{
#if OMPI_MAJOR_VERSION >= 5
    return opal_progress() > 0;
#else
    bool found = mca_pml.pml_progress && mca_pml.pml_progress() > 0;

    opal_progress();
    return found;
#endif
}
