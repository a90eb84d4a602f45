#include "core/verify/listing.h"

static void list_range(FILE *file, range_t range)
{
    static const char *const spaces[] = {[SPACE_INPUT] = "input",
                                         [SPACE_OUTPUT] = "output",
                                         [SPACE_SCRATCH] = "scratch",
                                         [SPACE_BY_NODE] = "output-by-node"};

    fprintf(file, " %s[%zu, %zu)", spaces[range.space], range.offset, range_end(range));
}

static void list_peers(FILE *file, const participant_t *participant, const plan_t *plan,
                       const step_t *step)
{
    fputs(step->kind == STEP_SHARE ? " ranks" : " rank", file);
    for (int i = 0; i < step_peer_count(step); i++)
        fprintf(file, " %d", participant_peer(participant, step_peers(plan, step)[i]));
}

static void list_operand(FILE *file, const participant_t *participant, const step_t *step,
                         operand_t operand)
{
    if (step->operand == operand)
        fprintf(file, " (from rank %d)", participant_peer(participant, step->peer));
    else
        list_range(file, step->kind == STEP_REDUCE && operand == OPERAND_RIGHT ? step->right
                                                                               : step->source);
}

static void list_step(FILE *file, const participant_t *participant, const plan_t *plan,
                      const step_t *step)
{
    bool outgoing = step_is_outgoing(step), shares = step->kind == STEP_SHARE;

    if (step->kind == STEP_REDUCE || step->operand) {
        fputs("reduce ", file);
        list_operand(file, participant, step, OPERAND_LEFT);
        fputs(" op", file);
        list_operand(file, participant, step, OPERAND_RIGHT);
        fputs(" to", file);
        list_range(file, step->range);
    } else if (step->kind == STEP_COPY) {
        fputs("copy   ", file);
        list_range(file, step->source);
        fputs(" to", file);
        list_range(file, step->range);
    } else if (!step->range.bytes && !participant->call.sends_empty_blocks) {
        fputs(outgoing ? "signal " : "await  ", file);
        list_peers(file, participant, plan, step);
    } else {
        fputs(shares ? "share  " : outgoing ? "send   " : "receive", file);
        list_range(file, step->range);
        fputs(shares ? " with" : outgoing ? " to" : " from", file);
        list_peers(file, participant, plan, step);
    }
}

void list_plan(FILE *file, const participant_t *participant, const plan_t *plan)
{
    for (size_t i = 0; i < plan->count; i++) {
        fprintf(file, "%5zu  ", i);
        list_step(file, participant, plan, &plan->steps[i]);
        fputc('\n', file);
    }
}
