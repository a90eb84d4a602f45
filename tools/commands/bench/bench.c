/* `newcoll bench`: runs a race for each workload, form and size, within the time given. */
#include "tools/commands/bench/bench.h"

#include "core/base/quantity.h"
#include "tools/commands/commands.h"
#include "tools/measure/link_load.h"
#include "tools/measure/progress.h"
#include "tools/util/errors.h"
#include "tools/util/gnuplot.h"

#include <math.h>
#include <stdlib.h>

/* A default size is left out if it would take more than this many even shares of the time. */
enum { MOST_SHARES = 3 };

typedef struct {
    size_t rows, done;
} schedule_t;

static void check_request(const bench_t *bench)
{
    const job_t *job = bench->race.job;
    size_t largest = bench->sizes.bytes[bench->may_skip ? 0 : bench->sizes.count - 1];

    for (size_t i = 0; workload_at(i); i++)
        if (is_chosen(bench->workloads, i) &&
            !traffic_fits(&(traffic_t){workload_at(i), job->size, largest}))
            usage_error("%s with blocks of %s on %d ranks passes the 2 GiB that MPI can count",
                        workload_at(i)->name, quantity_format(largest).text, job->size);
    if (bench->link_rate > 0 && job->layout.nodes == 1)
        usage_error("--link-rate needs ranks on several hosts; these are all on one");
    for (int side = 0; side < bench->race.sides; side++)
        provider_require(job, bench->race.candidates[side].provider);
    job_require(job, bench->plot && job->rank == 0 ? gnuplot_check(bench->plot) : NULL);
}

static double link_limit(const bench_t *bench, const traffic_t *traffic)
{
    const job_t *job = bench->race.job;

    if (bench->link_rate == 0)
        return 0;

    size_t bytes = link_load(traffic, &job->layout, layout_node(&job->layout, job->rank));
    return fmax(0, job_max(job, (double)bytes) - (double)bench->link_burst) / bench->link_rate;
}

static bool is_worth_it(const bench_t *bench, const series_t *series, const traffic_t *traffic,
                        const schedule_t *schedule)
{
    if (!bench->may_skip || series->count == 0)
        return true;

    const result_t *last = &series->rows[series->count - 1].result;
    double cost = last->least_cost * (double)traffic->bytes / (double)last->bytes;
    return traffic_fits(traffic) && cost < MOST_SHARES * bench->seconds / (double)schedule->rows;
}

/* What the last rows took too much or too little is spread over the rest, within bounds. */
static double time_for_row(const bench_t *bench, const schedule_t *schedule)
{
    double left = bench->seconds - job_elapsed(bench->race.job);

    return fmax(left / (double)(schedule->rows - schedule->done),
                bench->seconds / (double)schedule->rows / 2);
}

static void run_series(const bench_t *bench, series_t *series, schedule_t *schedule)
{
    race_t race = bench->race;

    race.workload = series->workload;
    race.form = series->form;
    race_open(&race);
    while (series->count < series->sizes.count) {
        traffic_t traffic = {race.workload, race.job->size, series->sizes.bytes[series->count]};

        if (!is_worth_it(bench, series, &traffic, schedule))
            break;
        progress_show((double)schedule->done / (double)schedule->rows, "%s, %s, %s",
                      race.workload->name, form_name(race.form),
                      quantity_format(traffic.bytes).text);

        row_t *row = &series->rows[series->count++];
        row->result = race_run(&race, traffic.bytes, time_for_row(bench, schedule));
        row->limit = link_limit(bench, &traffic);
        schedule->done++;
        progress_clear();
        if (race.job->rank == 0)
            table_add_row(bench, series);
    }
    schedule->done += series->sizes.count - series->count;
    if (race.job->rank == 0)
        table_end_series(bench, series);
    race_close(&race);
}

static size_t list_series(const bench_t *bench, series_t *series)
{
    size_t count = 0;

    for (size_t i = 0; workload_at(i); i++) {
        for (form_t form = 0; form < FORM_COUNT; form++) {
            if (is_chosen(bench->workloads, i) && is_chosen(bench->forms, form)) {
                series[count].workload = workload_at(i);
                series[count].sizes = sizes_for(workload_at(i), &bench->sizes);
                series[count++].form = form;
            }
        }
    }
    return count;
}

int command_bench(int argc, char **argv)
{
    bench_t bench = bench_from_options(argc, argv);
    job_t job =
        job_start(bench.race.pace == PACE_OVERLAP ? MPI_THREAD_MULTIPLE : MPI_THREAD_SINGLE);

    bench.race.job = &job;
    check_request(&bench);
    if (job.rank == 0) {
        progress_start();
        table_begin(&bench);
    }

    series_t *series = allocated(calloc((size_t)MOST_WORKLOADS * FORM_COUNT, sizeof *series));
    size_t count = list_series(&bench, series);
    schedule_t schedule = {0};

    for (size_t i = 0; i < count; i++)
        schedule.rows += series[i].sizes.count;
    for (size_t i = 0; i < count; i++)
        run_series(&bench, &series[i], &schedule);
    job_require(&job, bench.plot && job.rank == 0 ? plot_write(&bench, series, count) : NULL);
    free(series);
    job_stop(&job);
    return EXIT_SUCCESS;
}
