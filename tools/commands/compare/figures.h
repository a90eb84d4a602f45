/* *Figures* are times that the job prints itself, one on each line that starts with a given text.
 * The line's last number is the value, and what comes before that number is the name.
 */
#ifndef NEWCOLL_TOOLS_COMMANDS_COMPARE_FIGURES_H
#define NEWCOLL_TOOLS_COMMANDS_COMPARE_FIGURES_H

#include "tools/measure/statistics.h"

#include <stdio.h>

typedef struct {
    char *name;
    times_t *rounds;
} figure_t;

/* Starts with `start` and `rounds` set, and the rest zeroed. It owns its items. */
typedef struct {
    const char *start;
    size_t rounds;
    figure_t *items;
    size_t count;
} figures_t;

/* Takes the figures of one run. Where a name repeats, the largest value counts, as the slowest
 * rank's would. Fails unless the run has the same names as all before it, and positive values. */
void figures_read(figures_t *figures, FILE *output, size_t round, int side);
void figures_free(figures_t *figures);

#endif
