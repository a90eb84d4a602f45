/* Runs the named scenarios in one job, and checks that newscoll served every call they made. */
#include <shmem.h>
#include <string.h>

#include "core/base/numbers.h"
#include "test/shmem/scenarios.h"
#include "test/shmem/trial.h"
#include "tools/util/counters.h"

static const struct {
    const char *name;
    void (*run)(void);
} scenarios[] = {
    {"random", scenario_random},
    {"reductions", scenario_reductions},
    {"bits", scenario_bits},
    {"mpi", scenario_mpi},
    {"puts", scenario_puts},
    {"root-ahead", scenario_root_ahead},
    {"polling", scenario_polling},
    {"crossing", scenario_crossing},
    {"threads", scenario_threads},
    {"sets", scenario_sets},
    {"heap", scenario_heap},
    {"short-heap", scenario_short_heap},
    {"heap-exchange", scenario_heap_exchange},
    {"huge", scenario_huge},
    {"root-length", scenario_root_length},
    {"negative-count", scenario_negative_count},
    {"no-stride", scenario_no_stride},
    {"huge-stride", scenario_huge_stride},
#ifdef SHMEM_TEAM_WORLD
    {"teams", scenario_teams},
    {"team-threads", scenario_team_threads},
    {"team-churn", scenario_team_churn},
    {"team-types", scenario_team_types},
    {"team-refusals", scenario_team_refusals},
    {"contexts", scenario_contexts},
    {"plain-context", scenario_plain_context},
    {"context-stranger", scenario_context_stranger},
#endif
};

uint32_t *words_allocate(size_t count)
{
    uint32_t *words = shmem_malloc((GUARD + count + GUARD) * sizeof *words);

    expect(words, "no room for %zu words in the symmetric heap", count);
    count_call(); /* its barrier */
    return words + GUARD;
}

static void run(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(scenarios); i++)
        if (strcmp(scenarios[i].name, name) == 0) {
            scenarios[i].run();
            return;
        }
    expect(false, "no scenario is called %s", name);
}

int main(int argc, char **argv)
{
    bool threads = argc > 1 && strstr(argv[1], "threads");
    int wanted = threads ? SHMEM_THREAD_MULTIPLE : SHMEM_THREAD_SINGLE;
    int provided;

    shmem_init_thread(wanted, &provided);
    expect(provided >= wanted, "thread level %d is not available", wanted);
    expect(counters_open(), "newscoll is not loaded");

    unsigned long long before = counter("shmem_calls");
    for (int i = 1; i < argc; i++) {
        run(argv[i]);
        expect(counter("shmem_calls") - before == calls_counted(),
               "%s: newscoll served %llu of %llu calls", argv[i], counter("shmem_calls") - before,
               calls_counted());
    }
    counters_close();
    shmem_finalize();
    return 0;
}
