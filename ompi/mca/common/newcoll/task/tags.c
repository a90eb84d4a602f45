/* Where a persistent request's tag does not follow from its number (see own_lane_t), each rank says
 * what it will receive under to those who will send to it through the PML.
 */
#include "ompi/mca/common/newcoll/task/execution.h"

static size_t peers_of(const task_t *task)
{
    return (size_t)task->call.size + (size_t)task->call.remote_size;
}

static range_t note(size_t index)
{
    return (range_t){SPACE_OUTPUT, index * sizeof(int), sizeof(int)};
}

/* A tag goes against the first message between two ranks. The exchange is thus a part of the
 * request's own plan turned round, and as free of deadlock. */
static void meet(task_t *task, bool *met, way_t way, int peer)
{
    if (met[2 * peer + (int)way] || team_member(task->home->team, peer) != NO_MEMBER)
        return;
    met[2 * peer + (int)way] = true;
    if (way == WAY_OUT)
        plan_receive(&task->prelude, peer, note((size_t)peer));
    else
        plan_send(&task->prelude, peer, note(peers_of(task)));
}

/* The notes: each peer's tag, and then this rank's. One with no tag left says so, or the others
 * would wait for it. */
static bool begin(task_t *task)
{
    if (!task->tells_tags)
        return false;

    int *tags = plan_notes(&task->prelude, (peers_of(task) + 1) * sizeof *tags);
    bool *met = plan_workspace(&task->prelude, 2 * peers_of(task));
    if (!tags || !met || !task_plan(task)) {
        task->error = MPI_ERR_NO_MEM;
        return false;
    }
    tags[peers_of(task)] = task->home->tag;
    memset(met, false, 2 * peers_of(task));

    const plan_t *plan = task->plan;
    for (const step_t *step = plan->steps; step < plan->steps + plan->count; step++)
        for (int i = 0; i < step_peer_count(step); i++)
            meet(task, met, step_is_outgoing(step) ? WAY_OUT : WAY_IN, step_peers(plan, step)[i]);
    return task->prelude.count > 0 || task->prelude.failed;
}

static int end(task_t *task)
{
    const int *tags = task->prelude.notes.data;
    size_t bytes = peers_of(task) * sizeof *tags;

    for (size_t peer = 0; peer < peers_of(task); peer++)
        if (tags[peer] == NO_TAG)
            return MPI_ERR_OTHER;
    task->home->their_tags = malloc(bytes);
    if (!task->home->their_tags)
        return MPI_ERR_NO_MEM;
    memcpy(task->home->their_tags, tags, bytes);
    return MPI_SUCCESS;
}

const stage_t stage_tags = {begin, end};
