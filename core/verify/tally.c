#include "core/verify/tally.h"

#include <stdlib.h>

struct rank_tally {
    int sent_in, received_in; /* the last round that used each port */
    int leader;               /* the first rank of its node, which keeps the link's counts */
    size_t link_out, link_in;
    int polled_by; /* the last rank found to receive from it, plus one */
};

static bool find_domains(tally_t *tally, const layout_t *layout)
{
    tally->levels = node_level(layout) + 1;
    tally->domains = calloc((size_t)layout->size * (size_t)tally->levels, sizeof(int));
    for (int i = 0; tally->domains && i < layout->size * tally->levels; i++)
        tally->domains[i] =
            domain_at(layout, i % tally->levels, layout_position(layout, i / tally->levels)).first;
    return tally->domains != NULL;
}

static void count_crossings(tally_t *tally, const passage_t *passage)
{
    if (max_int(passage->from, passage->to) >= tally->plan_set->participants->call.size)
        return;
    for (int level = 0; level < tally->levels; level++)
        if (tally->domains[passage->from * tally->levels + level] !=
            tally->domains[passage->to * tally->levels + level])
            tally->verdict->crossing_bytes[level] += passage->source.bytes;
}

bool tally_init(tally_t *tally, const plan_set_t *plan_set, verdict_t *verdict)
{
    *tally = (tally_t){.plan_set = plan_set,
                       .verdict = verdict,
                       .ranks = calloc((size_t)plan_set->count, sizeof *tally->ranks)};
    for (int rank = 0; tally->ranks && rank < plan_set->count; rank++) {
        const participant_t *participant = &plan_set->participants[rank];
        const layout_t *layout = participant->call.layout;

        tally->ranks[rank].leader =
            participant->first +
            layout_member(layout, layout_node(layout, participant->call.rank), 0);
    }
    return tally->ranks && find_domains(tally, plan_set->participants->call.layout);
}

void tally_free(tally_t *tally)
{
    free(tally->ranks);
    free(tally->domains);
}

int tally_message(tally_t *tally, const passage_t *passage, int ready)
{
    struct rank_tally *from = &tally->ranks[passage->from], *to = &tally->ranks[passage->to];
    struct rank_tally *from_node = &tally->ranks[from->leader],
                      *to_node = &tally->ranks[to->leader];
    verdict_t *verdict = tally->verdict;
    int round = 1 + max_int(max_int(from->sent_in - passage->repeats, to->received_in), ready);

    from->sent_in = to->received_in = round;
    verdict->rounds = max_int(verdict->rounds, round);
    verdict->messages += !passage->repeats;
    verdict->bytes += passage->source.bytes;
    count_crossings(tally, passage);
    if (from_node != to_node) {
        from_node->link_out += passage->source.bytes;
        to_node->link_in += passage->source.bytes;
        verdict->link_bytes =
            max_size(verdict->link_bytes, max_size(from_node->link_out, to_node->link_in));
    }
    return round;
}

void tally_plan(tally_t *tally, int rank)
{
    const participant_t *participant = &tally->plan_set->participants[rank];
    script_reader_t script = script_open(&tally->plan_set->scripts[rank]);
    verdict_t *verdict = tally->verdict;
    int polled = 0;

    for (step_t step; script_read(&script, &step);) {
        if (step.kind == STEP_SHARE)
            verdict->readers = max_int(verdict->readers, step.readers);
        if (step.kind != STEP_RECEIVE)
            continue;

        struct rank_tally *peer = &tally->ranks[participant_peer(participant, step.peer)];
        polled += peer->leader == tally->ranks[rank].leader && peer->polled_by != rank + 1;
        peer->polled_by = rank + 1;
    }
    verdict->polled = max_int(verdict->polled, polled);
    verdict->scratch_bytes = max_size(verdict->scratch_bytes, participant->plan.scratch_bytes);
}
