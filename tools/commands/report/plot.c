/* A bar for each rank, of its transfer and its waiting. No text of the record reaches gnuplot. */
#include "tools/commands/report/summary.h"

#include "tools/util/gnuplot.h"

#include <errno.h>

enum { WIDTH = 800, HEIGHT = 400, MOST_BARS = 256, MOST_TICS = 16 };

/* Where a bar stands for several ranks, a mean would hide the late one. */
static void write_bars(FILE *script, const record_t *record, size_t ranks_a_bar)
{
    const rank_t *rank = record->ranks, *end = rank + record->rank_count;

    fputs("$bars << end\n", script);
    while (rank < end) {
        const rank_t *shown = rank;
        size_t bar = rank->rank / ranks_a_bar;

        for (; rank < end && rank->rank / ranks_a_bar == bar; rank++)
            if (rank->wait_seconds < shown->wait_seconds)
                shown = rank;

        double transfer = shown->collective_seconds - shown->wait_seconds;
        fprintf(script, "%.1f %g %g\n", (double)(bar * ranks_a_bar) + (double)(ranks_a_bar - 1) / 2,
                shown->collective_seconds, transfer > 0 ? transfer : 0);
    }
    fputs("end\n", script);
}

const char *record_plot(const record_t *record, const char *path)
{
    size_t ranks_a_bar = max_size(divide_up(record->job_ranks, MOST_BARS), 1), ranks_a_tic = 1;
    FILE *script = gnuplot_begin(WIDTH, HEIGHT);

    if (!script)
        return strerror(errno);
    while (record->job_ranks > ranks_a_tic * (ranks_a_tic < 1000 ? MOST_TICS : MOST_TICS / 2))
        ranks_a_tic *= 2;
    write_bars(script, record, ranks_a_bar);
    if (ranks_a_bar > 1)
        fprintf(script, "set xlabel 'rank (of each %zu, the one that waited least)'\n",
                ranks_a_bar);
    else
        fputs("set xlabel 'rank'\n", script);
    fprintf(
        script,
        "set title 'Time in collectives, in a run of %.2f s: a late rank waits least'\n"
        "set ylabel 'seconds'\nset yrange [0:%s]\nset xrange [-0.5:%zu-0.5]\n"
        "set xtics %zu nomirror out\nset format x '%%.0f'\n"
        "set grid ytics linetype 1 linecolor '#e0e0e0'\nset key outside top right Left reverse\n"
        "set style fill solid noborder\nset boxwidth %zu*%s\n"
        "plot $bars using 1:2 with boxes linecolor '" PLOT_ORANGE "' title 'waiting', "
        "$bars using 1:3 with boxes linecolor '" PLOT_BLUE "' title 'transfer'\n",
        record->run_seconds, record->collective_seconds > 0 ? "*" : "1", record->job_ranks,
        ranks_a_tic, ranks_a_bar, record->job_ranks <= MOST_BARS / 4 ? "0.8" : "1");
    return gnuplot_draw(script, path);
}
