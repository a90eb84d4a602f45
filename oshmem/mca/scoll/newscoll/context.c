#include "oshmem/mca/scoll/newscoll/context.h"

#ifdef SHMEM_TEAM_WORLD

#include "oshmem/mca/atomic/atomic.h"
#include "oshmem/mca/spml/spml.h"
#include "oshmem/proc/proc.h"

typedef struct {
    opal_list_item_t super; /* in `live` */
    shmem_team_state_t *team;
} context_t;

static OBJ_CLASS_INSTANCE(context_t, opal_list_item_t, NULL, NULL);

/* The lock guards the list and `translating`. */
static opal_mutex_t lock = OPAL_MUTEX_STATIC_INIT;
static opal_list_t live;
static bool translating;

/* Open MPI's own functions, written before any stand-in can be called. */
static mca_spml_base_module_t stock_spml;
static mca_atomic_base_module_t stock_atomic;

/* NULL for one of Open MPI's. */
static context_t *context_of(shmem_ctx_t handle)
{
    return (uintptr_t)handle & 1 ? (context_t *)((char *)handle - 1) : NULL;
}

static shmem_ctx_t inner_of(shmem_ctx_t handle)
{
    return context_of(handle) ? SHMEM_CTX_DEFAULT : handle;
}

static int pe_of(shmem_ctx_t handle, int number)
{
    const context_t *context = context_of(handle);

    if (!context)
        return number;

    int pe = team_pe_of(context->team, number);
    if (pe == NO_PE) {
        char cause[64];

        snprintf(cause, sizeof cause, "the team has no PE %d", number);
        group_stop(&context->team->group, "a call on a team's context", cause);
    }
    return pe;
}

/* The arguments that stand between the context and the PE, declared and passed on. */
#define TRANSFER void *remote, size_t size, void *local
#define TRANSFER_PASSED remote, size, local
#define SIGNAL TRANSFER, uint64_t *signal, uint64_t value, int operation
#define SIGNAL_PASSED TRANSFER_PASSED, signal, value, operation
#define UPDATE void *remote, uint64_t value, size_t size
#define UPDATE_PASSED remote, value, size
#define FETCH void *remote, void *old, uint64_t value, size_t size
#define FETCH_PASSED remote, old, value, size
#define COMPARE void *remote, uint64_t *old, uint64_t expected, uint64_t value, size_t size
#define COMPARE_PASSED remote, old, expected, value, size
#define FETCH_LATER void *result, FETCH
#define FETCH_LATER_PASSED result, FETCH_PASSED
#define COMPARE_LATER void *result, COMPARE
#define COMPARE_LATER_PASSED result, COMPARE_PASSED

/* The functions whose first argument is a context, and whose last is a PE. */
/* clang-format off */
#if OSHMEM_MAJOR_VERSION >= 6
#define NEWER_CALLS(X) X(atomic, set, UPDATE)
#define LAST_ATOMIC atomic_set
#else
#define NEWER_CALLS(X)
#define LAST_ATOMIC atomic_fxor_nb
#endif
#define CALLS(X) \
    X(spml, put, TRANSFER) X(spml, get, TRANSFER) \
    X(spml, put_signal, SIGNAL) X(spml, put_signal_nb, SIGNAL) \
    X(atomic, add, UPDATE) X(atomic, fadd, FETCH) X(atomic, fadd_nb, FETCH_LATER) \
    X(atomic, and, UPDATE) X(atomic, fand, FETCH) X(atomic, fand_nb, FETCH_LATER) \
    X(atomic, or, UPDATE) X(atomic, for, FETCH) X(atomic, for_nb, FETCH_LATER) \
    X(atomic, xor, UPDATE) X(atomic, fxor, FETCH) X(atomic, fxor_nb, FETCH_LATER) \
    X(atomic, swap, FETCH) X(atomic, swap_nb, FETCH_LATER) \
    X(atomic, cswap, COMPARE) X(atomic, cswap_nb, COMPARE_LATER) \
    NEWER_CALLS(X)
/* clang-format on */

#define DEFINE_STAND_IN(table, name, arguments)                                                    \
    static int table##_##name(shmem_ctx_t handle, arguments, int pe)                               \
    {                                                                                              \
        return stock_##table.table##_##name(inner_of(handle), arguments##_PASSED,                  \
                                            pe_of(handle, pe));                                    \
    }

CALLS(DEFINE_STAND_IN)

static int spml_put_nb(shmem_ctx_t handle, TRANSFER, int pe, void **request)
{
    return stock_spml.spml_put_nb(inner_of(handle), TRANSFER_PASSED, pe_of(handle, pe), request);
}

static int spml_get_nb(shmem_ctx_t handle, TRANSFER, int pe, void **request)
{
    return stock_spml.spml_get_nb(inner_of(handle), TRANSFER_PASSED, pe_of(handle, pe), request);
}

/* PEs outside a team get SHMEM_CTX_INVALID, on which the standard has these two, and destroying,
 * do nothing. spml/ucx would crash. */
static int spml_fence(shmem_ctx_t handle)
{
    return handle == SHMEM_CTX_INVALID ? OSHMEM_SUCCESS : stock_spml.spml_fence(inner_of(handle));
}

static int spml_quiet(shmem_ctx_t handle)
{
    return handle == SHMEM_CTX_INVALID ? OSHMEM_SUCCESS : stock_spml.spml_quiet(inner_of(handle));
}

/* The context is in no list. */
static void retire(context_t *context)
{
    stock_spml.spml_quiet(SHMEM_CTX_DEFAULT);
    OBJ_RELEASE(context);
}

static void spml_ctx_destroy(shmem_ctx_t handle)
{
    context_t *context = context_of(handle);

    if (context) {
        OPAL_THREAD_SCOPED_LOCK(&lock, opal_list_remove_item(&live, &context->super));
        retire(context);
    } else if (handle != SHMEM_CTX_INVALID) {
        stock_spml.spml_ctx_destroy(handle);
    }
}

/* A function that a later Open MPI adds would be handed a handle that it cannot read. */
static bool knows_all_calls(void)
{
    enum { SPML_SLOTS = 55 };
    const size_t slot = sizeof(void *);

    return sizeof mca_spml == SPML_SLOTS * slot &&
           sizeof mca_atomic == offsetof(mca_atomic_base_module_t, LAST_ATOMIC) + slot;
}

#define INSTALL(table, name, arguments) mca_##table.table##_##name = table##_##name;

/* Another thread may be calling through the tables. It has none of our handles yet, so the old
 * function serves it as well as the new. */
static void start_translating(void)
{
    if (translating)
        return;
    CALLS(INSTALL)
    mca_spml.spml_put_nb = spml_put_nb;
    mca_spml.spml_get_nb = spml_get_nb;
    mca_spml.spml_fence = spml_fence;
    mca_spml.spml_quiet = spml_quiet;
    mca_spml.spml_ctx_destroy = spml_ctx_destroy;
    translating = true;
}

void contexts_open(void)
{
    OBJ_CONSTRUCT(&live, opal_list_t);
    stock_spml = mca_spml;
    stock_atomic = mca_atomic;
}

void contexts_close(void)
{
    OPAL_LIST_DESTRUCT(&live);
    mca_spml = stock_spml;
    mca_atomic = stock_atomic;
    translating = false;
}

/* Each option is a promise that the program makes, and none asks for anything. */
int context_create(shmem_team_t team, long options, shmem_ctx_t *handle)
{
    (void)options;
    OPAL_THREAD_SCOPED_LOCK(&lock, start_translating());
    *handle = SHMEM_CTX_INVALID;
    if (team == SHMEM_TEAM_INVALID)
        return OSHMEM_ERR_BAD_PARAM;
    if (!knows_all_calls())
        return OSHMEM_ERR_NOT_SUPPORTED;

    context_t *context = OBJ_NEW(context_t);
    if (!context)
        return OSHMEM_ERR_OUT_OF_RESOURCE;
    context->team = team_of(team);
    OPAL_THREAD_SCOPED_LOCK(&lock, opal_list_append(&live, &context->super));
    *handle = (shmem_ctx_t)((char *)context + 1);
    return OSHMEM_SUCCESS;
}

int context_get_team(shmem_ctx_t handle, shmem_team_t *team)
{
    const context_t *context = context_of(handle);

    if (handle == SHMEM_CTX_INVALID) {
        *team = SHMEM_TEAM_INVALID;
        return OSHMEM_ERR_BAD_PARAM;
    }
    *team = context ? (shmem_team_t)context->team : SHMEM_TEAM_WORLD;
    return OSHMEM_SUCCESS;
}

/* Takes one of the team's out of the list, if there is one. */
static context_t *take_live(const shmem_team_state_t *team)
{
    context_t *context, *found = NULL;

    OPAL_THREAD_LOCK(&lock);
    OPAL_LIST_FOREACH (context, &live, context_t)
        if (context->team == team)
            found = context;
    if (found)
        opal_list_remove_item(&live, &found->super);
    OPAL_THREAD_UNLOCK(&lock);
    return found;
}

void contexts_destroy_of(const shmem_team_state_t *team)
{
    for (context_t *context; (context = take_live(team));)
        retire(context);
}

#endif
