/* The results as a table for people, or as CSV. Every word in them is one of our own. */
#include "core/base/quantity.h"
#include "tools/commands/bench/bench.h"
#include "tools/measure/statistics.h"

static bool has_peer(const bench_t *bench)
{
    return bench->race.sides > 1;
}

static bool shows_overlap(const bench_t *bench)
{
    return bench->race.pace == PACE_OVERLAP;
}

const char *table_title(const bench_t *bench)
{
    static const char *const paces[] = {[PACE_BACK_TO_BACK] = "calls back to back",
                                        [PACE_ISOLATED] = "one call at a time",
                                        [PACE_COLD] = "cold",
                                        [PACE_OVERLAP] = "each call with work beside it"};
    static char title[120];
    const job_t *job = bench->race.job;

    snprintf(title, sizeof title, "%s%s%s: %d ranks on %d host%s, %s", side_name(bench, SUBJECT),
             has_peer(bench) ? " against " : "", has_peer(bench) ? side_name(bench, PEER) : "",
             job->size, job->layout.nodes, job->layout.nodes > 1 ? "s" : "",
             paces[bench->race.pace]);
    return title;
}

void table_begin(const bench_t *bench)
{
    if (bench->csv)
        printf(
            "operation,form,ranks,hosts,bytes,subject,subject_us,peer,peer_us,speedup,speedup_low,"
            "speedup_high,mean_speedup,limit_us,subject_multiple,peer_multiple,algorithm,links%s\n",
            shows_overlap(bench) ? ",subject_hidden,peer_hidden" : "");
    else
        puts(table_title(bench));
}

static void print_heading(const bench_t *bench, const series_t *series)
{
    printf("\n%s, %s\n%7s", series->workload->name, form_name(series->form), "bytes");
    for (int side = 0; side < bench->race.sides; side++) {
        printf(" %9s us", side_name(bench, side));
        if (bench->link_rate > 0)
            printf(" %7s", "x limit");
        if (shows_overlap(bench))
            printf(" %7s", "hidden");
    }
    puts(has_peer(bench) ? "  speed-up" : "");
}

void table_add_row(const bench_t *bench, const series_t *series)
{
    const row_t *row = &series->rows[series->count - 1];
    const result_t *result = &row->result;

    if (bench->csv)
        return;
    if (series->count == 1)
        print_heading(bench, series);
    printf("%7s", quantity_format(result->bytes).text);
    for (int side = 0; side < bench->race.sides; side++) {
        printf(" %12.3f", 1e6 * result->seconds[side]);
        if (row->limit > 0)
            printf(" %7.2f", result->seconds[side] / row->limit);
        else if (bench->link_rate > 0)
            printf(" %7s", "-");
        if (shows_overlap(bench))
            printf(" %6.0f%%", 100 * result->hidden[side]);
    }
    if (has_peer(bench))
        printf(" %9.2f (%.2f-%.2f)", result->speedup, result->low, result->high);
    if (result->service.algorithm)
        printf("  %s", result->service.algorithm->name);
    if (*result->service.links.text)
        printf(" by %s", result->service.links.text);
    putchar('\n');
    fflush(stdout);
}

static void print_field(bool known, double value)
{
    printf(known ? "%.4f," : ",", value);
}

static void print_record(const bench_t *bench, const series_t *series, const row_t *row,
                         double mean)
{
    const job_t *job = bench->race.job;
    const result_t *result = &row->result;
    const double speedups[] = {result->speedup, result->low, result->high, mean};

    printf("%s,%s,%d,%d,%zu,", series->workload->name, form_name(series->form), job->size,
           job->layout.nodes, result->bytes);
    for (int side = 0; side < MOST_SIDES; side++) {
        printf("%s,", side < bench->race.sides ? side_name(bench, side) : "");
        print_field(side < bench->race.sides, 1e6 * result->seconds[side]);
    }
    for (size_t i = 0; i < COUNT_OF(speedups); i++)
        print_field(has_peer(bench), speedups[i]);
    print_field(row->limit > 0, 1e6 * row->limit);
    for (int side = 0; side < MOST_SIDES; side++)
        print_field(row->limit > 0 && side < bench->race.sides, result->seconds[side] / row->limit);
    printf("%s,", result->service.algorithm ? result->service.algorithm->name : "");
    for (const char *c = result->service.links.text; *c; c++)
        if (*c != ',')
            putchar(*c);
    for (int side = 0; shows_overlap(bench) && side < MOST_SIDES; side++)
        printf(side < bench->race.sides ? ",%.4f" : ",", result->hidden[side]);
    putchar('\n');
}

static void print_summary(const bench_t *bench, const series_t *series, double mean)
{
    const result_t *worst = &series->rows[0].result;
    int width = bench->link_rate > 0 || shows_overlap(bench) ? 49 : 33;

    for (size_t i = 1; i < series->count; i++)
        if (series->rows[i].result.speedup < worst->speedup)
            worst = &series->rows[i].result;
    printf("%*s %9.2f\n", width, "geometric mean", mean);
    if (series->count > 1)
        printf("%*s %9.2f at %s\n", width, "worst", worst->speedup,
               quantity_format(worst->bytes).text);
}

void table_end_series(const bench_t *bench, const series_t *series)
{
    mean_t mean = {0};

    for (size_t i = 0; i < series->count; i++)
        mean_add(&mean, series->rows[i].result.speedup);
    for (size_t i = 0; bench->csv && i < series->count; i++)
        print_record(bench, series, &series->rows[i], mean_value(&mean));
    if (!bench->csv && has_peer(bench))
        print_summary(bench, series, mean_value(&mean));
    fflush(stdout);
    if (series->count < series->sizes.count)
        fprintf(bench->csv ? stderr : stdout,
                "%s%s, %s: %s and more would take too long; name them in --sizes\n",
                bench->csv ? "newcoll: " : "  ", series->workload->name, form_name(series->form),
                quantity_format(series->sizes.bytes[series->count]).text);
}
