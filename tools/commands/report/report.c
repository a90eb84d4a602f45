/* `newcoll report`: what a job spent in collectives, from its record. */
#include "tools/commands/commands.h"
#include "tools/commands/report/summary.h"
#include "tools/util/options.h"

#include <stdlib.h>

static const char usage[] =
    "Usage: newcoll report [OPTION]... DIRECTORY\n"
    "Say what a job spent in collectives, and which ranks kept the others waiting. The job may be\n"
    "running, ended or killed:\n"
    "    mpirun -n 4 --mca coll_newcoll_record DIRECTORY ./program\n"
    "    newcoll report DIRECTORY\n"
    "\n"
    "  --json       print one JSON object\n"
    "  --plot FILE  also draw each rank's waiting and transfer, as SVG; needs gnuplot\n"
    "  --job JOB    which of the directory's jobs [the latest that was not spawned]\n"
    "\n"
    "The exit status is 0 if any rank's part of the record can be read.\n";

static uint64_t read_job(const char *text)
{
    uint64_t job = strtoull(text, NULL, 16);

    if (job == LATEST_JOB || strcmp(job_name(job).text, text) != 0)
        usage_error("--job takes the 16 characters with which a record's files begin, not '%s'",
                    text);
    return job;
}

int command_report(int argc, char **argv)
{
    static const struct option options[] = {{"json", no_argument, NULL, 'j'},
                                            {"plot", required_argument, NULL, 'p'},
                                            {"job", required_argument, NULL, 'J'},
                                            {0}};
    const char *plot = NULL;
    uint64_t job = LATEST_JOB;
    bool json = false;

    for (int key; (key = option_next(argc, argv, options, usage)) != -1;) {
        if (key == 'p')
            plot = optarg;
        else if (key == 'J')
            job = read_job(optarg);
        json |= key == 'j';
    }
    if (optind == argc)
        usage_error("the record's directory is missing");

    const char *directory = argv[optind++];
    operands_end(argc, argv);

    record_t record = record_read(directory, job);
    summary_t summary = summary_make(&record);
    if (json)
        summary_print_json(&summary);
    else
        screen_print(&summary);

    const char *problem = plot ? record_plot(&record, plot) : NULL;
    summary_free(&summary);
    record_free(&record);
    if (problem)
        fail("%s", problem);
    return EXIT_SUCCESS;
}
