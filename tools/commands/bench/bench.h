/* The parts of `newcoll bench`: what was asked for, what was measured, and how it is shown. */
#ifndef NEWCOLL_TOOLS_COMMANDS_BENCH_BENCH_H
#define NEWCOLL_TOOLS_COMMANDS_BENCH_BENCH_H

#include "tools/measure/choices.h"
#include "tools/measure/race.h"

typedef struct {
    race_t race; /* but for its workload and form */
    choices_t workloads, forms;
    size_list_t sizes;
    bool may_skip; /* sizes that would take too long */
    double seconds;
    double link_rate; /* bytes a second, or 0 */
    size_t link_burst;
    bool csv;
    const char *plot; /* a path, or NULL */
} bench_t;

typedef struct {
    result_t result;
    double limit; /* seconds that the busiest link needs, or 0 */
} row_t;

/* One workload in one form, at the first `count` of its sizes. */
typedef struct {
    const workload_t *workload;
    form_t form;
    size_list_t sizes;
    row_t rows[MOST_SIZES];
    size_t count;
} series_t;

bench_t bench_from_options(int argc, char **argv);

/* These print to stdout: once, after each row, and after each series. */
void table_begin(const bench_t *bench);
void table_add_row(const bench_t *bench, const series_t *series);
void table_end_series(const bench_t *bench, const series_t *series);

/* "newcoll against stock: 2 ranks on 1 host, calls back to back", until the next call. */
const char *table_title(const bench_t *bench);

/* Returns NULL, or what is wrong. */
const char *plot_write(const bench_t *bench, const series_t *series, size_t count);

static inline const char *side_name(const bench_t *bench, int side)
{
    return provider_name(bench->race.candidates[side].provider);
}

#endif
