/* Every parameter is registered as text: Open MPI would read a mistyped number as 0. */
#include "ompi/mca/common/newcoll/runtime/settings.h"

#include <ctype.h>
#include <locale.h>
#include <math.h>
#include <stdarg.h>
#include <strings.h>

#include "core/base/quantity.h"
#include "newcoll_config.h"
#include "ompi/mca/common/newcoll/openmpi/compat.h"
#include "ompi/mca/common/newcoll/runtime/say.h"

settings_t settings;

/* What the ranks of a job must have alike, since they would otherwise choose differently. */
typedef enum { MAY_DIFFER, SAME_VALUE } sameness_t;

typedef struct {
    const char *name;
    mca_base_var_info_lvl_t level;
    sameness_t sameness;
    size_t *value;
    size_t least, most, initial;
    const char *help;
} number_t;

typedef enum { PART_ALGORITHM, PART_SEGMENT, PART_RADIX, PART_COUNT } part_t;

typedef struct {
    char text[64];
} name_t;

static const number_t numbers[] = {
    {"shm", OPAL_INFO_LVL_3, MAY_DIFFER, &settings.shm, 0, 1, 1,
     "1: use shared memory inside a node; 0: everything goes through the PML"},
    {"single_copy", OPAL_INFO_LVL_3, MAY_DIFFER, &settings.single_copy, 0, 2, 1,
     "Copy large messages straight between processes: 0 never, 1 where it measures faster, 2 "
     "always"},
    {"report", OPAL_INFO_LVL_2, MAY_DIFFER, &settings.report, 0, 2, 0,
     "1: at exit, rank 0 prints how its calls were served; 2: every rank does"},
    {"verbose", OPAL_INFO_LVL_3, MAY_DIFFER, &settings.verbose, 0, 100, 0,
     "From 10: say what start-up decided; from 50: each new choice of algorithm too"},
    {"check", OPAL_INFO_LVL_2, SAME_VALUE, &settings.check, 0, 1, 0,
     "1: before each call, compare its operation, root and sizes across the ranks"},
    {"latency", OPAL_INFO_LVL_5, SAME_VALUE, &settings.policy.tuning.latency_ns, 1, 1000000000,
     DEFAULT_LATENCY_NS,
     "What one more message between nodes costs, in nanoseconds; sets segment sizes. Measured "
     "unless this or the bandwidth is set"},
    {"bandwidth", OPAL_INFO_LVL_5, SAME_VALUE, &settings.policy.tuning.bandwidth_mbit, 1, 100000000,
     DEFAULT_BANDWIDTH_MBIT, "Of a node's link, in Mbit/s; sets segment sizes"},
    {"scratch_limit", OPAL_INFO_LVL_5, SAME_VALUE, &settings.policy.tuning.scratch_limit, 4 * KIB,
     GIB, DEFAULT_SCRATCH_LIMIT,
     "Bytes of scratch memory for an alltoall or a reduce_scatter in place"},
    {"bundle_limit", OPAL_INFO_LVL_6, SAME_VALUE, &settings.policy.tuning.bundle_limit, 0, MIB,
     DEFAULT_BUNDLE_LIMIT, "Bytes of the largest alltoall block that may travel with others"},
    {"reproducible", OPAL_INFO_LVL_3, SAME_VALUE, &settings.policy.tuning.reproducible, 0, 1, 0,
     "1: a reduction's bits depend only on its operands and the number of ranks"},
    {"skip_empty_blocks", OPAL_INFO_LVL_4, SAME_VALUE, &settings.skip_empty_blocks, 0, 1, 0,
     "1: never send an empty block, so no receiver may name room for one; 0: send it where Open "
     "MPI does"},
    {"shm_limit", OPAL_INFO_LVL_4, MAY_DIFFER, &settings.shm_limit, 0, 1024 * GIB, 0,
     "Bytes of shared memory that a process maps at most; 0: 8M a rank of the node, at least 64M"},
    {"shm_ring_size", OPAL_INFO_LVL_6, MAY_DIFFER, &settings.shm_ring_size, 4 * KIB, 64 * MIB,
     512 * KIB, "Bytes of a rank's ring; rounded up to a power of two"},
    {"shm_chunk_size", OPAL_INFO_LVL_6, MAY_DIFFER, &settings.shm_chunk_size, 256, 16 * MIB,
     32 * KIB, "Bytes that go through the ring buffer as one piece; a quarter of it at most"},
    {"single_copy_min", OPAL_INFO_LVL_5, MAY_DIFFER, &settings.single_copy_min, 0, 1024 * GIB,
     16 * KIB, "Bytes of the smallest message sent by single copy"},
    {"streaming_min", OPAL_INFO_LVL_6, MAY_DIFFER, &settings.streaming_min, 0, 1024 * GIB, 32 * MIB,
     "Bytes of the smallest output that is written past the processor's cache"},
};

static const struct {
    const char *suffix;
    mca_base_var_info_lvl_t level;
    parameter_t heeded_as; /* 0 if every kind of call has it */
    const char *help;
} parts[PART_COUNT] = {
    {"algorithm", OPAL_INFO_LVL_4, 0, "The algorithm for every form of"},
    {"segment_size", OPAL_INFO_LVL_5, USES_SEGMENT, "Bytes of a segment in"},
    {"radix", OPAL_INFO_LVL_5, USES_RADIX, "The radix of a tree or of Bruck's algorithm in"},
};

/* Open MPI owns these while the parameters are registered. */
static struct {
    char *numbers[COUNT_OF(numbers)];
    char *parts[KIND_COUNT][PART_COUNT];
    char *rules_file, *operations, *device, *progress_thread, *stall_seconds, *record;
} texts;

static name_t part_name(kind_t kind, part_t part)
{
    name_t name;

    snprintf(name.text, sizeof name.text, "%s_%s", kind_name(kind), parts[part].suffix);
    return name;
}

/* Open MPI leaves the CR of a parameter file's line in the value, with the blanks before it. Like
 * Open MPI, this turns an empty value into NULL. */
static void trim(char **text)
{
    size_t length = *text ? strlen(*text) : 0;

    while (length > 0 && isspace((unsigned char)(*text)[length - 1]))
        (*text)[--length] = '\0';
    if (length == 0) {
        free(*text);
        *text = NULL;
    }
}

static void add(const char *name, const char *help, mca_base_var_info_lvl_t level, char **text,
                const char *initial)
{
    *text = (char *)initial;
    if (mca_base_var_register("ompi", "coll", "newcoll", name, help, MCA_BASE_VAR_TYPE_STRING, NULL,
                              0, 0, level, MCA_BASE_VAR_SCOPE_READONLY, text) >= 0)
        trim(text);
}

static unsigned heeded_by(kind_t kind)
{
    unsigned heeded = 0;

    for (size_t i = 0; algorithm_for(kind, i); i++)
        heeded |= algorithm_for(kind, i)->parameters;
    return heeded;
}

/* Between groups, a broadcast or a reduction has a tree inside a group, which inherits the radix.
 */
static bool has_part(kind_t kind, part_t part)
{
    operation_t operation = kind_operation(kind);
    bool has_tree = kind_is_inter(kind) && (operation == OP_BCAST || operation_reduces(operation));
    unsigned heeded = heeded_by(kind) | (has_tree ? USES_RADIX : 0);

    return (heeded & parts[part].heeded_as) == parts[part].heeded_as;
}

static void add_parts(kind_t kind)
{
    for (part_t part = 0; part < PART_COUNT; part++) {
        char help[720];

        if (!has_part(kind, part))
            continue;
        snprintf(help, sizeof help, "%s %s: auto%s%s", parts[part].help, kind_name(kind),
                 part == PART_ALGORITHM ? ", " : ", or a number",
                 part == PART_ALGORITHM ? choosable_names(kind).text : "");
        add(part_name(kind, part).text, help, parts[part].level, &texts.parts[kind][part], "auto");
    }
}

void settings_register(void)
{
    add("rules_file", "Rules that are tried before the built-in ones", OPAL_INFO_LVL_3,
        &texts.rules_file, NULL);
    add("operations",
        "Those to serve: all, a list with commas, or ^ and a list of those to leave to Open MPI",
        OPAL_INFO_LVL_2, &texts.operations, "all");
    add("device",
        "auto: stand aside in a job that uses device memory; stage: serve it through the host",
        OPAL_INFO_LVL_3, &texts.device, "auto");
    add("progress_thread",
        "1: nonblocking calls advance outside MPI; 0: never; auto: where the program has "
        "MPI_THREAD_MULTIPLE",
        OPAL_INFO_LVL_3, &texts.progress_thread, "auto");
    add("stall_seconds",
        "A call that has stood still for so long says once whom it waits for; takes fractions; 0: "
        "never",
        OPAL_INFO_LVL_2, &texts.stall_seconds, "0");
    add("record", "A directory in which the job keeps its record, for `newcoll report`",
        OPAL_INFO_LVL_2, &texts.record, NULL);
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        add(numbers[i].name, numbers[i].help, numbers[i].level, &texts.numbers[i],
            quantity_format(numbers[i].initial).text);
    for (kind_t kind = 0; kind < KIND_COUNT; kind = kind_next(kind))
        add_parts(kind);
}

__attribute__((format(printf, 1, 2))) static void complain(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    if (!settings.fault[0])
        vsnprintf(settings.fault, sizeof settings.fault, format, arguments);
    va_end(arguments);
}

static bool read_switch(const char *text, size_t *value)
{
    static const char *const switches[] = {"false", "true", "no", "yes", "off", "on"};

    for (size_t i = 0; i < COUNT_OF(switches); i++) {
        if (strcasecmp(text, switches[i]) == 0) {
            *value = i % 2;
            return true;
        }
    }
    return false;
}

static size_t read_number(const char *name, const char *text, size_t least, size_t most)
{
    size_t value;

    text = text ? text : "";
    if (most <= 2 && read_switch(text, &value))
        return value;
    if (quantity_parse(text, &value) && value >= least && value <= most)
        return value;
    complain("coll_newcoll_%s is \"%.100s\"; valid values are %s to %s", name, text,
             quantity_format(least).text, quantity_format(most).text);
    return least;
}

static bool is_forced(const char *text)
{
    return text && strcasecmp(text, "auto") != 0;
}

static method_t read_method(kind_t kind)
{
    char *const *text = texts.parts[kind];
    method_t method = {0};

    if (is_forced(text[PART_ALGORITHM]) &&
        !(method.algorithm = choosable_find(kind, text[PART_ALGORITHM])))
        complain("coll_newcoll_%s is \"%.100s\"; valid values are auto, %s",
                 part_name(kind, PART_ALGORITHM).text, text[PART_ALGORITHM],
                 choosable_names(kind).text);
    if (is_forced(text[PART_SEGMENT]))
        method.segment =
            read_number(part_name(kind, PART_SEGMENT).text, text[PART_SEGMENT], 1, GIB);
    if (is_forced(text[PART_RADIX]))
        method.radix =
            (int)read_number(part_name(kind, PART_RADIX).text, text[PART_RADIX], 2, RADIX_MOST);
    return method;
}

static void read_rules(void)
{
    const char *path = texts.rules_file;
    rules_error_t error;

    if (!rules_load_builtin(&settings.builtin_rules, &error))
        complain("built-in rules: %s", error.cause);
    if (!path || !*path || rules_load(&settings.user_rules, path, &error))
        return;
    if (error.line)
        complain("rules file %.300s, line %d: %s", path, error.line, error.cause);
    else
        complain("rules file %.300s: %s", path, error.cause);
}

static void read_operation(const char *name, bool leaves_out)
{
    kind_t kind = kind_find(name);
    name_list_t names = {""};

    if (!kind_is_inter(kind)) {
        settings.left_out[kind_operation(kind)] = leaves_out;
        return;
    }
    for (operation_t operation = 0; operation < OP_COUNT; operation++)
        name_list_add(&names, operation_name(operation));
    complain("coll_newcoll_operations names \"%.100s\"; the valid ones are %s", name, names.text);
}

static void read_operations(void)
{
    const char *text =
        texts.operations ? texts.operations + strspn(texts.operations, " \t") : "all";
    bool leaves_out = *text == '^';
    char *list, *rest;

    if (strcasecmp(text, "all") == 0)
        return;
    if (!(list = strdup(text + leaves_out))) {
        complain("out of memory");
        return;
    }
    memset(settings.left_out, !leaves_out, sizeof settings.left_out);

    const char *name = strtok_r(list, ", \t", &rest);
    do
        read_operation(name ? name : "", leaves_out);
    while (name && (name = strtok_r(NULL, ", \t", &rest)));
    free(list);
}

static void read_device(void)
{
    settings.stages_device_memory = texts.device && strcasecmp(texts.device, "stage") == 0;
    if (is_forced(texts.device) && !settings.stages_device_memory)
        complain("coll_newcoll_device is \"%.100s\"; valid values are auto, stage", texts.device);
}

static void read_progress_thread(void)
{
    size_t on;

    settings.progress_thread = PROGRESS_THREAD_AUTO;
    if (!is_forced(texts.progress_thread))
        return;
    if (read_switch(texts.progress_thread, &on) ||
        (quantity_parse(texts.progress_thread, &on) && on <= 1))
        settings.progress_thread = on ? PROGRESS_THREAD_ALWAYS : PROGRESS_THREAD_NEVER;
    else
        complain("coll_newcoll_progress_thread is \"%.100s\"; valid values are auto, 0, 1",
                 texts.progress_thread);
}

/* The program may have set a locale with a decimal comma. */
static double read_decimal(const char *text)
{
    locale_t plain = newlocale(LC_NUMERIC_MASK, "C", NULL);
    char *end = NULL;
    double value = plain ? strtod_l(text, &end, plain) : 0;

    if (plain)
        freelocale(plain);
    return end && end != text && !*end ? value : NAN;
}

static void read_stall_seconds(void)
{
    enum { MOST_SECONDS = 1000000 };
    const char *text = texts.stall_seconds ? texts.stall_seconds : "";
    size_t whole;
    double seconds = quantity_parse(text, &whole) ? (double)whole : read_decimal(text);

    if (seconds >= 0 && seconds <= MOST_SECONDS)
        settings.stall_nanoseconds = (uint64_t)ceil(seconds * 1e9);
    else
        complain("coll_newcoll_stall_seconds is \"%.100s\"; valid values are 0 to %d, such as 0.5",
                 text, MOST_SECONDS);
}

static bool is_given(const char *name)
{
    mca_base_var_source_t source = MCA_BASE_VAR_SOURCE_DEFAULT;

    mca_base_var_get_value(mca_base_var_find("ompi", "coll", "newcoll", name), NULL, &source, NULL);
    return source != MCA_BASE_VAR_SOURCE_DEFAULT;
}

void settings_read(void)
{
    memset(&settings, 0, sizeof settings);
    settings.policy = policy_default(&settings.user_rules, &settings.builtin_rules);
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        *numbers[i].value =
            read_number(numbers[i].name, texts.numbers[i], numbers[i].least, numbers[i].most);
    for (kind_t kind = 0; kind < KIND_COUNT; kind = kind_next(kind))
        settings.policy.forced[kind] = read_method(kind);
    read_rules();
    read_operations();
    read_device();
    read_progress_thread();
    read_stall_seconds();
    settings.record = texts.record ? strdup(texts.record) : NULL;
    settings.link_is_given = is_given("latency") || is_given("bandwidth");
    if (compat_single_copy_is_off())
        settings.single_copy = 0;
    if (settings.shm_limit == 0)
        settings.shm_limit =
            max_size(64, 8 * ((size_t)ompi_process_info.num_local_peers + 1)) * MIB;
}

void settings_free(void)
{
    rules_free(&settings.user_rules);
    rules_free(&settings.builtin_rules);
    free(settings.record);
    settings.record = NULL;
}

/* The parameter belongs to coll/newcoll, which a job of OpenSHMEM may do without. */
static int coll_priority(void)
{
    int index = mca_base_var_find("ompi", "coll", "newcoll", "priority");
    const int *priority = NULL;

    mca_base_var_get_value(index, (void *)&priority, NULL, NULL);
    return priority ? *priority : -1;
}

/* The parameters that are not numbers count by what they came to mean. */
uint64_t settings_digest(void)
{
    const size_t meanings[] = {(size_t)coll_priority(), settings.stages_device_memory,
                               settings.link_is_given, settings.stall_nanoseconds > 0};
    uint64_t digest = hash_bytes(policy_digest(&settings.policy), meanings, sizeof meanings);

    for (const number_t *number = numbers; number < numbers + COUNT_OF(numbers); number++)
        if (number->sameness == SAME_VALUE)
            digest = hash_bytes(digest, number->value, sizeof *number->value);
    digest = hash_bytes(digest, settings.left_out, sizeof settings.left_out);
    return hash_bytes(digest, NEWCOLL_VERSION, sizeof NEWCOLL_VERSION);
}

void settings_tell(void)
{
    newcoll_verbose(VERBOSE_START_UP, "version %s, built for %s", NEWCOLL_VERSION, COMPAT_RELEASE);
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        if (*numbers[i].value != numbers[i].initial)
            newcoll_verbose(VERBOSE_START_UP, "coll_newcoll_%s comes to %s", numbers[i].name,
                            quantity_format(*numbers[i].value).text);
    for (operation_t operation = 0; operation < OP_COUNT; operation++)
        if (settings.left_out[operation])
            newcoll_verbose(VERBOSE_START_UP, "%s is left to Open MPI", operation_name(operation));
    if (settings.stall_nanoseconds)
        newcoll_verbose(VERBOSE_START_UP, "coll_newcoll_stall_seconds comes to %s",
                        texts.stall_seconds);
    if (settings.record)
        newcoll_verbose(VERBOSE_START_UP, "the record goes to %s", settings.record);
    if (texts.rules_file)
        newcoll_verbose(VERBOSE_START_UP, "%zu rules come from %s", settings.user_rules.count,
                        texts.rules_file);
}
