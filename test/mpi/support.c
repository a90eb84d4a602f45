#include "test/mpi/support.h"

#include "core/algorithms/algorithm.h"

#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/uio.h>
#include <unistd.h>

char test_label[400];

static void report_hang(int signal)
{
    struct iovec line[] = {{"no end to ", 10}, {test_label, strlen(test_label)}, {"\n", 1}};

    // NOLINTNEXTLINE(bugprone-signal-handler): a bare system call
    (void)!writev(STDERR_FILENO, line, COUNT_OF(line));
    _exit(128 + signal);
}

/* Less than the harness allows a job, so that the label is printed first. */
static unsigned patience_seconds(void)
{
    const char *limit = getenv("NEWCOLL_TIME_LIMIT");

    return limit ? (unsigned)strtoul(limit, NULL, 10) * 3 / 5 : 60;
}

void test_begin(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(test_label, sizeof test_label, format, arguments);
    va_end(arguments);
    signal(SIGALRM, report_hang);
    alarm(patience_seconds());
}

uint64_t test_seed(void)
{
    const char *text = getenv("NEWCOLL_SEED");

    return text ? strtoull(text, NULL, 10) : 1;
}

served_t served_now(const char *const forced[KIND_COUNT])
{
    served_t served = {.refusals = counter("fallback_algorithm")};

    for (kind_t kind = 0; kind < KIND_COUNT; kind = kind_next(kind)) {
        served.tally.kinds[kind] = counter("%s_calls", kind_name(kind));
        if (forced && forced[kind])
            served.by_algorithm[kind] = counter("%s_%s_calls", kind_name(kind), forced[kind]);
    }
    for (form_t form = 0; form < FORM_COUNT; form++)
        served.tally.forms[form] = counter("%s_calls", form_name(form));
    return served;
}

static void expect_at_least(unsigned long long made, unsigned long long counted, const char *kind,
                            const char *by)
{
    if (counted < made)
        fail("of %llu %s calls, %s served %llu (%s)", made, kind, by, counted, test_label);
}

void expect_served(const served_t *before, const tally_t *made,
                   const char *const forced[KIND_COUNT])
{
    served_t now = served_now(forced);

    for (kind_t kind = 0; kind < KIND_COUNT; kind = kind_next(kind)) {
        expect_at_least(made->kinds[kind], now.tally.kinds[kind] - before->tally.kinds[kind],
                        kind_name(kind), "newcoll");
        if (!forced || !forced[kind] ||
            (algorithm_find(kind, forced[kind])->refuses && now.refusals > before->refusals))
            continue;
        expect_at_least(made->kinds[kind], now.by_algorithm[kind] - before->by_algorithm[kind],
                        kind_name(kind), forced[kind]);
    }
    for (form_t form = 0; form < FORM_COUNT; form++)
        expect_at_least(made->forms[form], now.tally.forms[form] - before->tally.forms[form],
                        form_name(form), "newcoll");
}

bool stock_bears_room_for_empty_blocks(const recipe_t *recipe, const testbed_t *testbed)
{
    const int release =
        10000 * OMPI_MAJOR_VERSION + 100 * OMPI_MINOR_VERSION + OMPI_RELEASE_VERSION;
    bool blocks = recipe->form == BLOCKING;

    switch (recipe->operation) {
    case OP_NEIGHBOR_ALLGATHERV:
    case OP_NEIGHBOR_ALLTOALLV:
    case OP_NEIGHBOR_ALLTOALLW:
        return true;
    case OP_NEIGHBOR_ALLGATHER:
    case OP_SCATTERV:
        return !blocks;
    case OP_GATHERV:
        return !blocks || testbed->inter;
    case OP_ALLGATHERV:
        return blocks && testbed->inter;
    case OP_ALLTOALLV:
        return blocks && !testbed->inter && !recipe->in_place && release <= 40105;
    default:
        return false;
    }
}

void print_counters(void)
{
    int count = 0;

    while (counter_name(count))
        count++;

    unsigned long long *values = allocated(calloc((size_t)count + 1, sizeof *values));
    for (int i = 0; i < count; i++)
        values[i] = counter("%s", counter_name(i));
    MPI_Allreduce(MPI_IN_PLACE, values, count, MPI_UNSIGNED_LONG_LONG, MPI_SUM, MPI_COMM_WORLD);
    for (int i = 0; i < count && testbed_of(MPI_COMM_WORLD, 0).rank == 0; i++)
        printf("%s %llu\n", counter_name(i), values[i]);
    free(values);
}
