/* What newcoll does to Open MPI's own objects: their references and tags. */
#include "ompi/mca/common/newcoll/openmpi/compat.h"
#include "test/mpi/cases/cases.h"
#include "tools/oracle/reduction.h"

static int references_to(const void *object)
{
    return ((const opal_object_t *)object)->obj_reference_count;
}

/* It is left for MPI_Finalize, which reports whatever has a second reference. */
CASE(objects, an_idle_inter_communicator_has_no_reference_of_ours)
{
    testbed_t testbed = fresh_testbed(true);
    int before = references_to(testbed.comm->c_local_comm);

    warm_up(&testbed);
    EXPECT(references_to(testbed.comm->c_local_comm) == before);
}

#ifdef OMPI_COMM_EXTRA_RETAIN
/* From 5.0.10 on, coll/han marks its sub-communicators like this. */
CASE(objects, the_extra_reference_of_a_sub_communicator_is_left_alone)
{
    testbed_t testbed = fresh_testbed(false);

    OMPI_COMM_SET_EXTRA_RETAIN(testbed.comm);
    OBJ_RETAIN(testbed.comm);

    int before = references_to(testbed.comm);
    warm_up(&testbed);
    EXPECT(OMPI_COMM_IS_EXTRA_RETAIN(testbed.comm) && references_to(testbed.comm) == before);
    MPI_Comm_free(&testbed.comm);
}
#endif

static int references_of(const trial_t *trial)
{
    const buffer_t *buffer = trial->send.blocks ? &trial->send : &trial->receive;

    if (trial->reduction)
        return references_to(trial->reduction->op) + references_to(trial->reduction->map.type);
    return buffer->blocks ? references_to(*buffer->types) : 0;
}

CASE(objects, a_request_lets_go_of_its_datatypes_and_its_operation)
{
    testbed_t testbed = fresh_testbed(false);

    for (int i = NONBLOCKING * OPERATIONS; i < TABLE; i++) {
        trial_t trial = trial_create(&testbed, table_recipe(i, TYPES_STRIDED, 100));
        int before = references_of(&trial);

        EXPECT(trial_init(&trial) == MPI_SUCCESS);
        start(&trial);
        finish(&trial);
        if (trial.recipe.form == PERSISTENT)
            MPI_Request_free(&trial.request);
        EXPECT(references_of(&trial) == before);
        trial_free(&trial);
    }
    MPI_Comm_free(&testbed.comm);
}

/* Takes tags as libnbc does, in large steps, each after a broadcast. The PML's tags repeat after
 * `period`. */
static void draw_tags_after(void (*broadcast)(const testbed_t *testbed))
{
    int64_t period = mca_pml.pml_max_tag >= 1 << 29 ? 1 << 30 : 2 * (mca_pml.pml_max_tag + 1);
    int32_t step = (int32_t)(period / 1024);
    testbed_t testbed = fresh_testbed(false);
    int64_t ours = MCA_COLL_BASE_TAG_NONBLOCKING_BASE - testbed.comm->c_nbc_tag;

    EXPECT(ours > 0);
    for (int i = 0; i < 2100; i++) {
        broadcast(&testbed);

        int64_t drawn = ompi_coll_base_nbc_reserve_tags(testbed.comm, step);
        int64_t first = (MCA_COLL_BASE_TAG_NONBLOCKING_BASE - drawn) % period;
        EXPECT(first >= ours && first + step <= period);
    }
    MPI_Comm_free(&testbed.comm);
}

static void broadcast_by_newcoll(const testbed_t *testbed)
{
    run(testbed, (recipe_t){.operation = OP_BCAST, .bytes = 8});
}

CASE(objects, open_mpi_never_draws_a_tag_that_the_pml_confuses_with_ours)
{
    draw_tags_after(broadcast_by_newcoll);
}

static void broadcast_by_libnbc(const testbed_t *testbed)
{
    int word = testbed->rank;
    MPI_Request request;

    MPI_Ibcast(&word, 1, MPI_INT, 1, testbed->comm, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    EXPECT(word == 1);
}

/* For a job that leaves bcast to Open MPI. */
CASE(left_out, the_tags_stay_apart_though_no_call_is_newcolls)
{
    draw_tags_after(broadcast_by_libnbc);
    EXPECT(counter("bcast_calls") == 0);
}
