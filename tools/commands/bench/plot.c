/* The results as an SVG picture, drawn by gnuplot: a row of panels for each workload. */
#include "core/base/quantity.h"
#include "tools/commands/bench/bench.h"
#include "tools/util/gnuplot.h"

#include <errno.h>

enum { PANEL_WIDTH = 480, PANEL_HEIGHT = 320, MOST_TICS = 8 };

static const char *const colours[FORM_COUNT] = {PLOT_BLUE, PLOT_ORANGE, PLOT_GREEN};

static void write_settings(FILE *script, const bench_t *bench, int rows)
{
    const size_list_t *sizes = &bench->sizes;
    int columns = bench->race.sides;

    fprintf(script,
            "set multiplot layout %d,%d title '%s'\n"
            "set grid linetype 1 linecolor '#e0e0e0'\n"
            "set key top left Left reverse\n"
            "set logscale x 2\n"
            "set xlabel 'bytes in a block'\n"
            "set xrange [%zu/1.5:%zu*1.5]\n"
            "set xtics (",
            rows, columns, table_title(bench), sizes->bytes[0], sizes->bytes[sizes->count - 1]);
    for (size_t i = 0; i < sizes->count; i += divide_up(sizes->count, MOST_TICS))
        fprintf(script, "%s'%s' %zu", i ? ", " : "", quantity_format(sizes->bytes[i]).text,
                sizes->bytes[i]);
    fputs(")\n", script);
}

static void write_point(FILE *script, size_t bytes, const result_t *result)
{
    fprintf(script, "%zu %g %g %g %g %g\n", bytes, 1e6 * result->seconds[SUBJECT],
            1e6 * result->seconds[PEER], result->speedup, result->low, result->high);
}

/* A call that has no size becomes a level line. */
static void write_data(FILE *script, const size_list_t *sizes, const series_t *series)
{
    fprintf(script, "$%s << end\n", form_name(series->form));
    for (size_t i = 0; i < series->count; i++) {
        const result_t *result = &series->rows[i].result;

        write_point(script, result->bytes ? result->bytes : sizes->bytes[0], result);
        if (!result->bytes)
            write_point(script, sizes->bytes[sizes->count - 1], result);
    }
    fputs("end\n", script);
}

/* The series are one workload's. */
static void write_times(FILE *script, const bench_t *bench, const series_t *series, size_t count)
{
    fprintf(script,
            "set title '%s: time'\nset ylabel 'microseconds a call'\n"
            "set yrange [*:*]\nset logscale y\nset offsets 0, 0, graph 0.05, graph 0.05\nplot ",
            series->workload->name);
    for (size_t i = 0; i < count; i++)
        for (int side = 0; side < bench->race.sides; side++)
            fprintf(script, "%s$%s using 1:%d with linespoints linecolor '%s' %s title '%s, %s'",
                    i || side ? ", " : "", form_name(series[i].form), 2 + side,
                    colours[series[i].form],
                    side == PEER ? "dashtype 2 pointtype 6 pointsize 0.5"
                                 : "linewidth 2 pointtype 7 pointsize 0.5",
                    side_name(bench, side), form_name(series[i].form));
    fputc('\n', script);
}

static void write_speedups(FILE *script, const bench_t *bench, const series_t *series, size_t count)
{
    fprintf(script,
            "set title '%s: speed-up over %s'\nunset ylabel\nunset logscale y\n"
            "set yrange [0:*]\nset offsets 0, 0, graph 0.25, 0\nplot 1 linecolor 'black' notitle",
            series->workload->name, side_name(bench, PEER));
    for (size_t i = 0; i < count; i++)
        fprintf(script,
                ", $%s using 1:4:5:6 with yerrorlines linecolor '%s' linewidth 2 pointtype 7 "
                "pointsize 0.5 title '%s'",
                form_name(series[i].form), colours[series[i].form], form_name(series[i].form));
    fputc('\n', script);
}

const char *plot_write(const bench_t *bench, const series_t *series, size_t count)
{
    size_t forms = (size_t)__builtin_popcountll(bench->forms);
    int rows = __builtin_popcountll(bench->workloads);
    FILE *script = gnuplot_begin(bench->race.sides * PANEL_WIDTH, rows * PANEL_HEIGHT);

    if (!script)
        return strerror(errno);
    write_settings(script, bench, rows);
    for (size_t first = 0; first < count; first += forms) {
        for (size_t i = first; i < first + forms; i++)
            write_data(script, &bench->sizes, &series[i]);
        write_times(script, bench, &series[first], forms);
        if (bench->race.sides > 1)
            write_speedups(script, bench, &series[first], forms);
    }
    fputs("unset multiplot\n", script);
    return gnuplot_draw(script, bench->plot);
}
