/* Small calls, in any form. The team keeps each one's plan lowered, by its arguments,
 * so that the same call again costs a look-up and its moves.
 */
#ifndef NEWCOLL_ENGINE_TASK_SMALL_H
#define NEWCOLL_ENGINE_TASK_SMALL_H

#include "ompi/mca/common/newcoll/data/arguments.h"
#include "ompi/mca/common/newcoll/exec/run.h"

typedef struct {
    struct small_call *call; /* NULL if the call needs the executor */
    served_t served;
    run_t run;
} small_t;

/* Reads the call's arguments, and opens it if it is small. Returns an error class. There is no team
 * if memory has run out. */
int small_read(small_t *small, team_t *team, const newcoll_call_t *user, arguments_t *arguments);

/* For a call that was opened. */
bool small_uses_pml(const small_t *small);
void small_close(small_t *small);

/* False if this once the call needs the executor after all. The arguments must outlast the run. */
bool small_start(small_t *small, const lane_t *lane, form_t form, const arguments_t *arguments);
progress_t small_advance(small_t *small);

#endif
