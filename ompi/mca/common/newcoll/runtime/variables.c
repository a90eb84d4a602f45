/* The counters as MPI_T performance variables. */
#include "ompi/mca/common/newcoll/openmpi/compat.h"

#include "opal/mca/base/mca_base_pvar.h"

#include "ompi/mca/common/newcoll/runtime/counters.h"

enum { ANY = -1 };

typedef enum { FIELD_CALLS, FIELD_BYTES, FIELD_NANOSECONDS, FIELD_COUNT } field_t;

/* Which tallies a variable adds up. */
typedef struct {
    int kind, form, algorithm;
    field_t field;
} selection_t;

typedef struct {
    const char *name, *help;
} label_t;

static const label_t totals[COUNTER_COUNT] = {
    [COUNTER_PML_BYTES] = {"pml_bytes", "Bytes sent through the PML"},
    [COUNTER_PML_MESSAGES] = {"pml_messages", "Messages sent through the PML"},
    [COUNTER_RING_BYTES] = {"ring_bytes", "Bytes written to shared memory"},
    [COUNTER_SINGLE_COPY_BYTES] = {"single_copy_bytes", "Bytes sent by single copy"},
    [COUNTER_PLANS_BUILT] = {"plans_built", "Plans built, where none was at hand"},
    [COUNTER_SHM_MAPPED] = {"shm_mapped", "Bytes of shared memory mapped now"},
    [COUNTER_LINK_LATENCY] =
        {"measured_latency",
         "The coll_newcoll_latency that the last measurement of a link came to"},
    [COUNTER_FALLBACK_NO_SEGMENT] = {"fallback_no_segment",
                                     "Times that a rank of the node could not share memory"},
    [COUNTER_FALLBACK_SHM_LIMIT] = {"fallback_shm_limit",
                                    "Times that coll_newcoll_shm_limit left no room for an arena"},
    [COUNTER_FALLBACK_SINGLE_COPY] = {"fallback_single_copy", "Times that single copy was refused"},
    [COUNTER_FALLBACK_ALGORITHM] =
        {"fallback_algorithm",
         "Times that a forced algorithm, or stock in a rule, could not serve"},
    [COUNTER_FALLBACK_DEVICE] = {"fallback_device",
                                 "Times that newcoll stood aside for device memory"},
    [COUNTER_UNKNOWN_PARAMETERS] =
        {"unknown_parameters", "On rank 0: parameters that the job sets and newcoll does not have"},
};

static const label_t fields[FIELD_COUNT] = {
    {"calls", "Calls served"},
    {"bytes", "Bytes in this rank's receive buffers"},
    {"nanoseconds", "Time from the start of the calls to their end"},
};

static int read_total(const mca_base_pvar_t *variable, void *value, void *object)
{
    (void)object;
    *(unsigned long long *)value = *(_Atomic uint64_t *)variable->ctx;
    return OPAL_SUCCESS;
}

static uint64_t sum_over_sizes(const tally_t *tallies, field_t field)
{
    uint64_t sum = 0;

    for (const tally_t *tally = tallies; tally < tallies + SIZE_CLASSES; tally++)
        sum += (uint64_t[]){tally->calls, tally->bytes, tally->nanoseconds}[field];
    return sum;
}

static bool selects(int wanted, int value)
{
    return wanted == ANY || wanted == value;
}

static int read_selection(const mca_base_pvar_t *variable, void *value, void *object)
{
    const selection_t *wanted = variable->ctx;
    uint64_t sum = 0;

    (void)object;
    for (kind_t kind = 0; kind < KIND_COUNT; kind++)
        for (int form = 0; form < FORM_COUNT; form++)
            for (int algorithm = 0; algorithm <= NO_ALGORITHM; algorithm++)
                if (selects(wanted->kind, (int)kind) && selects(wanted->form, form) &&
                    selects(wanted->algorithm, algorithm))
                    sum += sum_over_sizes(counters.calls[kind][form][algorithm], wanted->field);
    *(unsigned long long *)value = sum;
    return OPAL_SUCCESS;
}

static int watch(mca_base_pvar_t *variable, mca_base_pvar_event_t event, void *object, int *count)
{
    (void)variable, (void)object;
    if (event == MCA_BASE_PVAR_HANDLE_BIND) {
        *count = 1;
        counters.watchers++;
    } else if (event == MCA_BASE_PVAR_HANDLE_UNBIND) {
        counters.watchers--;
    }
    return OPAL_SUCCESS;
}

static void add(label_t label, int class, mca_base_get_value_fn_t read, void *context)
{
    mca_base_pvar_register(
        "ompi", "coll", "newcoll", label.name, label.help, OPAL_INFO_LVL_5, class,
        MCA_BASE_VAR_TYPE_UNSIGNED_LONG_LONG, NULL, MCA_BASE_VAR_BIND_NO_OBJECT,
        MCA_BASE_PVAR_FLAG_READONLY | MCA_BASE_PVAR_FLAG_CONTINUOUS, read, NULL, watch, context);
}

static void add_selection(selection_t *home, const char *subject, selection_t selection)
{
    static const int classes[FIELD_COUNT] = {
        MCA_BASE_PVAR_CLASS_COUNTER, MCA_BASE_PVAR_CLASS_AGGREGATE, MCA_BASE_PVAR_CLASS_TIMER};
    char name[96];

    *home = selection;
    snprintf(name, sizeof name, "%s_%s", subject, fields[selection.field].name);
    add((label_t){name, fields[selection.field].help}, classes[selection.field], read_selection,
        home);
}

static void add_kind(kind_t kind)
{
    static selection_t by_field[KIND_COUNT][FIELD_COUNT], by_algorithm[KIND_COUNT][NO_ALGORITHM];

    for (field_t field = 0; field < FIELD_COUNT; field++)
        add_selection(&by_field[kind][field], kind_name(kind),
                      (selection_t){(int)kind, ANY, ANY, field});
    for (size_t i = 0; i < NO_ALGORITHM && choosable_for(kind, i); i++) {
        char subject[64];

        snprintf(subject, sizeof subject, "%s_%s", kind_name(kind), choosable_for(kind, i)->name);
        add_selection(&by_algorithm[kind][i], subject,
                      (selection_t){(int)kind, ANY, (int)i, FIELD_CALLS});
    }
}

/* A tool sees only how a COUNTER grows, and so would miss what MPI_Init has settled. */
static int class_of(counter_t counter)
{
    bool settled = counter == COUNTER_SHM_MAPPED || counter == COUNTER_FALLBACK_NO_SEGMENT ||
                   counter == COUNTER_FALLBACK_SHM_LIMIT || counter == COUNTER_FALLBACK_DEVICE ||
                   counter == COUNTER_LINK_LATENCY || counter == COUNTER_UNKNOWN_PARAMETERS;

    return settled ? MCA_BASE_PVAR_CLASS_LEVEL : MCA_BASE_PVAR_CLASS_COUNTER;
}

void variables_register(void)
{
    static const char *const forms[FORM_COUNT] = {"blocking", "nonblocking", "persistent", "shmem"};
    static selection_t by_form[FORM_COUNT];

    for (kind_t kind = 0; kind < KIND_COUNT; kind = kind_next(kind))
        add_kind(kind);
    for (int form = 0; form < FORM_COUNT; form++)
        add_selection(&by_form[form], forms[form], (selection_t){ANY, form, ANY, FIELD_CALLS});
    for (counter_t counter = 0; counter < COUNTER_COUNT; counter++)
        add(totals[counter], class_of(counter), read_total, (void *)&counters.totals[counter]);
}
