#include "core/verify/lowered_set.h"

#include <stdlib.h>

static bool is_among(uint64_t mask, int number)
{
    return mask >> number % 64 & 1;
}

static transport_facts_t transports_of(const participant_t *participant, const mix_t *mix,
                                       int *members)
{
    const call_t *call = &participant->call;

    for (int rank = 0; rank < call->size; rank++) {
        bool linked = is_on_own_node(call, rank) &&
                      !is_among(mix->off_channel, participant->first + rank) &&
                      !is_among(mix->off_channel, participant->first + call->rank);

        members[rank] = linked ? layout_index(call->layout, rank) : -1;
    }
    return (transport_facts_t){.members = members,
                               .count = call->size,
                               .most_readers = mix->most_readers,
                               .cell_room = mix->cell_room,
                               .chunk = mix->chunk,
                               .ring_bytes = mix->ring_bytes};
}

/* False when memory is exhausted. */
static bool lower_rank(lowered_set_t *lowered_set, const participant_t *participant, int *members)
{
    int number = participant->first + participant->call.rank;

    if (participant->idle || is_among(lowered_set->mix.unlowered, number))
        return true;

    transport_facts_t transports = transports_of(participant, &lowered_set->mix, members);
    size_t bytes = lowered_bytes(&participant->plan, &transports);
    if (bytes == 0)
        return true;

    lowered_t *lowered = lowered_set->ranks[number] = malloc(bytes);
    if (!lowered)
        return false;
    lower(lowered, bytes, &participant->plan, &transports);
    lowered_set->lowered++;
    return true;
}

lowered_set_t lowered_set_build(const plan_set_t *plan_set, mix_t mix, verdict_t *verdict)
{
    lowered_set_t lowered_set = {mix, calloc((size_t)plan_set->count, sizeof(lowered_t *)), 0, 0};
    int *members = calloc((size_t)plan_set->count, sizeof *members);
    bool enough = lowered_set.ranks && members;

    while (enough && lowered_set.count < plan_set->count)
        enough = lower_rank(&lowered_set, &plan_set->participants[lowered_set.count++], members);
    if (!enough)
        verdict_out_of_memory(verdict);
    free(members);
    return lowered_set;
}

void lowered_set_free(lowered_set_t *lowered_set)
{
    for (int number = 0; number < lowered_set->count; number++)
        free(lowered_set->ranks[number]);
    free(lowered_set->ranks);
    *lowered_set = (lowered_set_t){0};
}
