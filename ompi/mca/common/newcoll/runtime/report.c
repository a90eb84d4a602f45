/* coll_newcoll_report: what this rank's calls were, and how they were served. */
#include <inttypes.h>

#include "core/base/quantity.h"
#include "core/record/call_name.h"
#include "ompi/mca/common/newcoll/openmpi/compat.h"
#include "ompi/mca/common/newcoll/runtime/counters.h"

_Static_assert((int)FORM_NONBLOCKING == RECORDED_NONBLOCKING &&
                   (int)FORM_PERSISTENT == RECORDED_PERSISTENT && (int)FORM_SHMEM == RECORDED_SHMEM,
               "the forms have the numbers that a record gives them");

static quantity_text_t class_end(int size_class)
{
    if (size_class < 0 || size_class == SIZE_CLASSES - 1)
        return (quantity_text_t){""};
    return quantity_format((size_t)SMALLEST_CLASS_BYTES << (size_class * SIZE_CLASS_BITS));
}

static name_list_t transport_names(unsigned transports)
{
    name_list_t names = {""};

    if (transports & TRANSPORT_RING)
        name_list_add(&names, "ring");
    if (transports & TRANSPORT_SINGLE_COPY)
        name_list_add(&names, "single copy");
    if (transports & TRANSPORT_PML)
        name_list_add(&names, "pml");
    if (!transports)
        name_list_add(&names, "-");
    return names;
}

static void print_algorithm(FILE *out, kind_t kind, form_t form, size_t index)
{
    const algorithm_t *algorithm = choosable_for(kind, index);

    for (int size_class = 0; size_class < SIZE_CLASSES; size_class++) {
        const tally_t *tally = &counters.calls[kind][form][index][size_class];
        char sizes[2 * sizeof(quantity_text_t) + 1];

        if (tally->calls == 0)
            continue;
        snprintf(sizes, sizeof sizes, "%s..%s", class_end(size_class - 1).text,
                 class_end(size_class).text);
        fprintf(out, "newcoll: %-26s %-18s %-9s %9" PRIu64 " %13" PRIu64 " %10.6f  %s\n",
                call_name(kind, (recorded_form_t)form).text, algorithm ? algorithm->name : "-",
                sizes, tally->calls, tally->bytes, (double)tally->nanoseconds / 1e9,
                transport_names(tally->transports).text);
    }
}

static void print_fallback(FILE *out, counter_t counter, const char *what, const char *why)
{
    uint64_t times = counters.totals[counter];

    if (times > 0)
        fprintf(out, "newcoll: fallback (%" PRIu64 "x): %s: %s\n", times, what, why);
}

static void print_all(FILE *out)
{
    fprintf(out, "newcoll: report of rank %u\n", (unsigned)OMPI_PROC_MY_NAME->vpid);
    fprintf(out, "newcoll: %-26s %-18s %-9s %9s %13s %10s  %s\n", "operation", "algorithm", "sizes",
            "calls", "bytes", "seconds", "links");
    for (kind_t kind = 0; kind < KIND_COUNT; kind = kind_next(kind))
        for (form_t form = 0; form < FORM_COUNT; form++)
            for (size_t index = 0; index <= NO_ALGORITHM; index++)
                print_algorithm(out, kind, form, index);
    if (counters.totals[COUNTER_LINK_LATENCY])
        fprintf(out,
                "newcoll: the link between nodes measures like coll_newcoll_latency %" PRIu64 "\n",
                counters.totals[COUNTER_LINK_LATENCY]);
    print_fallback(out, COUNTER_FALLBACK_NO_SEGMENT, "the PML in place of shared memory",
                   counters.segment_errno ? strerror(counters.segment_errno)
                                          : "another rank of the node has none");
    print_fallback(out, COUNTER_FALLBACK_SHM_LIMIT, "the PML in place of shared memory",
                   "coll_newcoll_shm_limit was reached");
    print_fallback(out, COUNTER_FALLBACK_SINGLE_COPY, "the ring buffer in place of single copy",
                   "the kernel refused process_vm_readv");
    print_fallback(out, COUNTER_FALLBACK_ALGORITHM,
                   "the rules in place of a forced algorithm or of stock",
                   "it could not serve the call");
    print_fallback(out, COUNTER_FALLBACK_DEVICE,
                   "Open MPI in place of newcoll (coll_newcoll_device)", counters.device_reason);
}

/* One write, so that the ranks' reports mix only where mpirun splits them. */
void report_print(void)
{
    char *text = NULL;
    size_t length;
    FILE *out = open_memstream(&text, &length);

    if (!out)
        return;
    print_all(out);
    if (fclose(out) == 0)
        fputs(text, stderr);
    free(text);
}
