/* The class of agreements is private to comm_cid.c. So we start one between two communicators that
 * exist only here, take the class from the object that its first allreduce points into, and fail
 * that call. From then on the class has room for a link at the end of each object, and a
 * constructor and destructor that keep the list.
 */
#include "ompi/mca/common/newcoll/openmpi/caller.h"

#include "ompi/mca/common/newcoll/openmpi/counts.h"

/* How every agreement begins. */
typedef struct {
    opal_object_t super;
    ompi_communicator_t *newcomm;
} agreement_t;

typedef struct link {
    struct link *next;
} link_t;

static struct {
    opal_mutex_t lock;
    opal_class_t *class; /* NULL while it is not watched */
    opal_class_t original;
    link_t *alive;
} agreements = {.lock = OPAL_MUTEX_STATIC_INIT};

/* The object is a structure with pointers, so its end is aligned for one more. */
static link_t *link_of(opal_object_t *object)
{
    return (link_t *)((char *)object + agreements.original.cls_sizeof);
}

static void construct(opal_object_t *object)
{
    agreements.original.cls_construct(object);
    OPAL_THREAD_LOCK(&agreements.lock);
    link_of(object)->next = agreements.alive;
    agreements.alive = link_of(object);
    OPAL_THREAD_UNLOCK(&agreements.lock);
}

/* An object that is older than the watch has no link, and is not found. */
static void destruct(opal_object_t *object)
{
    OPAL_THREAD_LOCK(&agreements.lock);
    for (link_t **at = &agreements.alive; *at; at = &(*at)->next) {
        if (*at == link_of(object)) {
            *at = (*at)->next;
            break;
        }
    }
    OPAL_THREAD_UNLOCK(&agreements.lock);
    agreements.original.cls_destruct(object);
}

bool newcoll_is_in_agreement(const void *address)
{
    bool found = false;

    OPAL_THREAD_LOCK(&agreements.lock);
    for (const link_t *link = agreements.alive; link && !found; link = link->next)
        found = (uintptr_t)link - (uintptr_t)address - 1 < agreements.original.cls_sizeof;
    OPAL_THREAD_UNLOCK(&agreements.lock);
    return found;
}

/* The class descends from opal_object_t, which has neither a constructor nor a destructor. So each
 * of the arrays that Open MPI calls through has one entry. */
static void set_methods(opal_class_t *class, opal_construct_t constructor,
                        opal_destruct_t destructor)
{
    class->cls_construct = class->cls_construct_array[0] = constructor;
    class->cls_destruct = class->cls_destruct_array[0] = destructor;
}

static struct {
    ompi_communicator_t parent, child;
    ompi_group_t group;
    mca_coll_base_comm_coll_t table;
    opal_class_t *class;
} probe;

static int find_class(const void *send, void *receive, native_count_t count, ompi_datatype_t *type,
                      ompi_op_t *op, ompi_communicator_t *comm, ompi_request_t **request,
                      mca_coll_base_module_t *module)
{
    enum { FARTHEST_WORD = 32 };
    void *const *word = (void *const *)((uintptr_t)receive & ~(uintptr_t)(sizeof *word - 1));

    (void)send, (void)count, (void)type, (void)op, (void)comm, (void)request, (void)module;
    for (int i = 0; i < FARTHEST_WORD && !probe.class; i++, word--)
        if (*word == &probe.child)
            probe.class =
                ((const agreement_t *)((const char *)word - offsetof(agreement_t, newcomm)))
                    ->super.obj_class;
    return OMPI_ERROR;
}

/* This rank is no member of the child, so the PML never hears of it. */
static opal_class_t *class_of_agreements(void)
{
    ompi_communicator_t *child = &probe.child;
    ompi_request_t *request;

    probe.class = NULL;
    probe.group.grp_my_rank = MPI_UNDEFINED;
    probe.child.c_local_group = probe.child.c_remote_group = &probe.group;
    probe.child.c_flags = COMPAT_NUMBERED_COMMUNICATOR;
    probe.table.coll_iallreduce = find_class;
    probe.parent.c_coll = &probe.table;
    ompi_comm_activate_nb(&child, &probe.parent, NULL, NULL, NULL, false, OMPI_COMM_CID_INTRA,
                          &request);

    opal_class_t *class = probe.class;
    return class && class->cls_parent == OBJ_CLASS(opal_object_t) && class->cls_construct &&
                   class->cls_destruct
               ? class
               : NULL;
}

bool newcoll_watch_agreements(void)
{
    if (agreements.class)
        return true;
    if (!(agreements.class = class_of_agreements()))
        return false;
    agreements.original = *agreements.class;
    agreements.class->cls_sizeof += sizeof(link_t);
    set_methods(agreements.class, construct, destruct);
    return true;
}

void newcoll_unwatch_agreements(void)
{
    if (!agreements.class)
        return;
    set_methods(agreements.class, agreements.original.cls_construct,
                agreements.original.cls_destruct);
    agreements.class->cls_sizeof = agreements.original.cls_sizeof;
    agreements.class = NULL;
    agreements.alive = NULL;
}
