#include "tools/oracle/user_op.h"

#include "tools/util/errors.h"
#include "tools/util/invoke.h"

#include <pthread.h>

/* Newest first, since the handle of a freed type may come again. */
static layout_record_t *records;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

void user_op_learn(layout_record_t *record)
{
    pthread_mutex_lock(&lock);
    record->next = records;
    records = record;
    pthread_mutex_unlock(&lock);
}

void user_op_forget(const layout_record_t *record)
{
    layout_record_t **link = &records;

    pthread_mutex_lock(&lock);
    while (*link != record)
        link = &(*link)->next;
    *link = record->next;
    pthread_mutex_unlock(&lock);
}

/* Trials share a predefined type, and may free their records of it while another's is in use. So
 * the result is NULL for those, which have no gaps. */
static const layout_record_t *record_of(MPI_Datatype type)
{
    pthread_mutex_lock(&lock);

    const layout_record_t *record = records;
    while (record && record->type != type)
        record = record->next;
    if (!record)
        fail("a user's operation was given a datatype that no call has named");
    if (record->map->named)
        record = NULL;
    pthread_mutex_unlock(&lock);
    return record;
}

static void apply(formula_t formula, const void *left, void *right, MPI_Count count,
                  MPI_Datatype type)
{
    const layout_record_t *record = record_of(type);
    const arithmetic_t arithmetic = {formula, NULL};
    int size;

    if (!record) {
        MPI_Type_size(type, &size);
        arithmetic_combine(arithmetic, left, right, (size_t)count * (size_t)size);
        return;
    }
    for (MPI_Count i = 0; i < count; i++) {
        for (size_t run = 0; run < record->map->run_count; run++) {
            /* As numbers, since either buffer may be MPI_BOTTOM. */
            uintptr_t offset = (uintptr_t)(record->shift + i * record->map->extent +
                                           record->map->runs[run].offset);

            // NOLINTBEGIN(performance-no-int-to-ptr)
            arithmetic_combine(arithmetic, (const char *)((uintptr_t)left + offset),
                               (char *)((uintptr_t)right + offset), record->map->runs[run].bytes);
            // NOLINTEND(performance-no-int-to-ptr)
        }
    }
}

// NOLINTBEGIN(readability-non-const-parameter): the signature is MPI's
static void commuting(void *left, void *right, int *count, MPI_Datatype *type)
{
    apply(USER_COMMUTING, left, right, *count, *type);
}

static void ordered(void *left, void *right, int *count, MPI_Datatype *type)
{
    apply(USER_ORDERED, left, right, *count, *type);
}

#if HAVE_LARGE_COUNTS
static void commuting_c(void *left, void *right, MPI_Count *count, MPI_Datatype *type)
{
    apply(USER_COMMUTING, left, right, *count, *type);
}

static void ordered_c(void *left, void *right, MPI_Count *count, MPI_Datatype *type)
{
    apply(USER_ORDERED, left, right, *count, *type);
}
#endif
// NOLINTEND(readability-non-const-parameter)

MPI_Op user_op_create(formula_t formula, bool large)
{
    MPI_Op op;

#if HAVE_LARGE_COUNTS
    if (large) {
        MPI_Op_create_c(formula == USER_ORDERED ? ordered_c : commuting_c, formula != USER_ORDERED,
                        &op);
        return op;
    }
#endif
    (void)large;
    MPI_Op_create(formula == USER_ORDERED ? ordered : commuting, formula != USER_ORDERED, &op);
    return op;
}
