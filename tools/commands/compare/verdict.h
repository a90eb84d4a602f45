/* What `newcoll compare` prints at its end, for people or as JSON. */
#ifndef NEWCOLL_TOOLS_COMMANDS_COMPARE_VERDICT_H
#define NEWCOLL_TOOLS_COMMANDS_COMPARE_VERDICT_H

#include "tools/commands/compare/figures.h"

#include <stdbool.h>

typedef struct {
    size_t rounds;
    bool control;                    /* neither side had newcoll */
    unsigned long long served_calls; /* on rank 0, in the untimed run */
    comparison_t whole_job;
    const figures_t *figures;
} verdict_t;

void verdict_print(const verdict_t *verdict);
void verdict_print_json(const verdict_t *verdict);

#endif
