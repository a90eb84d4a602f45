/* `newcoll tune`: shares the time among the operations, and writes what their searches found. */
#include "tools/commands/commands.h"
#include "tools/commands/tune/recorded.h"
#include "tools/measure/candidate.h"
#include "tools/measure/progress.h"
#include "tools/util/options.h"
#include "tools/util/safe_file.h"

#include <stdlib.h>

static const char usage[] =
    "Usage: mpirun -n N newcoll tune --output FILE [OPTION]...\n"
    "       newcoll tune [--launcher COMMAND] --output FILE [OPTION]...   (srun in Slurm)\n"
    "Measure newcoll's algorithms and stock Open MPI on this allocation, and write a rule\n"
    "wherever one of them clearly beats the default. Use the file with\n"
    "--mca coll_newcoll_rules_file FILE.\n"
    "\n"
    "  --output FILE      written by rank 0, and replaced only at the very end\n"
    "  --from DIR         tune the calls that took the time in the latest job of this\n"
    "                     record (coll_newcoll_record), at their own sizes and on their\n"
    "                     own numbers of ranks, and say what the rules should save\n"
    "  --time SECONDS     for the whole run (default: 60)\n"
    "  --operations LIST  any of MPI's collectives in lower case, and inter_bcast and\n"
    "                     the like for inter-communicators (default: all)\n"
    "  --sizes N,...      bytes in a block; a rule runs from one size to the next\n"
    "                     (default: 4,256,4K,64K,512K,4M)\n"
    "  --isolated         one call at a time after a barrier, not back to back\n"
    "\n"
    "A rule matches only the ranks and placement that were measured. The defaults are the\n"
    "built-in rules: coll_newcoll_rules_file is ignored during the run.\n"
    "No rule changes what newcoll promises about the bits of a reduction.\n";

static const struct option options[] = {{"output", required_argument, NULL, 'o'},
                                        {"time", required_argument, NULL, 't'},
                                        {"operations", required_argument, NULL, 'p'},
                                        {"sizes", required_argument, NULL, 's'},
                                        {"isolated", no_argument, NULL, 'i'},
                                        {"from", required_argument, NULL, 'f'},
                                        {0}};

typedef struct {
    search_t search; /* but for its kind and deadline */
    choices_t operations;
    const char *output, *record;
} tune_t;

static kind_t kind_at(size_t index)
{
    kind_t kind = 0;

    while (index-- > 0 && kind < KIND_COUNT)
        kind = kind_next(kind);
    return kind;
}

static const char *tunable_name(size_t index)
{
    return kind_at(index) < KIND_COUNT ? kind_name(kind_at(index)) : NULL;
}

static tune_t tune_from_options(int argc, char **argv)
{
    tune_t tune = {
        .search = {.sizes = option_sizes((char[]){"4,256,4K,64K,512K,4M"}), .budget = 60},
        .operations = option_choices((char[]){"all"}, tunable_name)};
    bool has_sizes = false;

    for (int key; (key = option_next(argc, argv, options, usage)) != -1;) {
        has_sizes |= key == 's';
        if (key == 'f')
            tune.record = optarg;
        else if (key == 'o')
            tune.output = optarg;
        else if (key == 't')
            tune.search.budget = option_real(optarg, 0.001, 86400);
        else if (key == 'p')
            tune.operations = option_choices(optarg, tunable_name);
        else if (key == 's')
            tune.search.sizes = option_sizes(optarg);
        else
            tune.search.pace = PACE_ISOLATED;
    }
    operands_end(argc, argv);
    if (!tune.output)
        usage_error("--output FILE is missing");
    if (tune.record && has_sizes)
        usage_error("--from and --sizes exclude each other: the record gives the sizes");
    return tune;
}

static double weight_from(const tune_t *tune, size_t first)
{
    double weight = 0;

    for (size_t i = first; tunable_name(i); i++)
        if (is_chosen(tune->operations, i))
            weight += search_weight(kind_at(i), &tune->search.sizes);
    return weight;
}

static void tune_operation(const tune_t *tune, size_t index, findings_t *findings)
{
    search_t search = tune->search;
    double now = job_elapsed(search.job);
    size_t known = findings->count;

    search.kind = kind_at(index);
    search.deadline = now + (search.budget - now) * search_weight(search.kind, &search.sizes) /
                                weight_from(tune, index);
    search_run(&search, findings);
    progress_clear();
    for (size_t i = known; search.job->rank == 0 && i < findings->count; i++)
        finding_print(stdout, &findings->items[i]);
    fflush(stdout);
}

static void tune_all(const tune_t *tune, findings_t *findings)
{
    bool wanted[KIND_COUNT] = {false};

    for (size_t i = 0; tunable_name(i); i++) {
        wanted[kind_at(i)] = is_chosen(tune->operations, i);
        if (wanted[kind_at(i)] && !tune->record)
            tune_operation(tune, i, findings);
    }
    if (tune->record)
        tune_recorded(&tune->search, tune->record, wanted, findings);
}

static void print_summary(const findings_t *findings, const char *path)
{
    size_t rules = 0;

    for (size_t i = 0; i < findings->count; i++)
        rules += findings->items[i].outcome == FOUND_GAIN;
    printf("Wrote %zu rule%s to %s\n", rules, rules == 1 ? "" : "s", path);
}

int command_tune(int argc, char **argv)
{
    tune_t tune = tune_from_options(argc, argv);

    /* Or a second run would find no gain over its first one's rules, and drop them. */
    setenv("OMPI_MCA_coll_newcoll_rules_file", "", true);
    /* Or this job would become the latest in the record. */
    setenv("OMPI_MCA_coll_newcoll_record", "", true);

    job_t job = job_start(MPI_THREAD_SINGLE);
    findings_t findings = {.layout = &job.layout};

    provider_require(&job, PROVIDER_NEWCOLL);
    job_require(&job, job.rank == 0 ? safe_file_check(tune.output) : NULL);
    if (job.rank == 0)
        progress_start();
    tune.search.job = &job;
    findings.items = allocated(calloc((size_t)KIND_COUNT * MOST_FINDINGS, sizeof *findings.items));
    tune_all(&tune, &findings);
    job_require(&job,
                job.rank == 0 ? safe_file_write(tune.output, findings_write, &findings) : NULL);
    if (job.rank == 0)
        print_summary(&findings, tune.output);
    free(findings.items);
    job_stop(&job);
    return EXIT_SUCCESS;
}
