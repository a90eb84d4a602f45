#include "ompi/mca/common/newcoll/task/stall.h"
#include "ompi/mca/common/newcoll/runtime/say.h"

enum { MOST_NAMED = 8 };

typedef struct {
    FILE *out;
    const lane_t *lane;
    int named[MOST_NAMED], count;
} sentence_t;

/* Open MPI drops some empty calls on some ranks only, so those cannot be counted. */
__attribute__((noinline)) void stall_enter(lane_t *lane, operation_t operation)
{
    const team_t *team = lane->team;
    bool counts = !team->remote_size && operations[operation].partners != PARTNERS_NEIGHBOURS;

    lane->watch = (watch_t){lane->watch.calls + counts, .operation = operation, .counts = counts};
    if (counts && node.channel)
        board_write(channel_board(node.channel, node.member), lane->key,
                    (board_entry_t){lane->watch.calls, operation});
}

static void name_peer(sentence_t *sentence, int peer, const char *remark, const char *detail)
{
    const team_t *team = sentence->lane->team;
    bool remote = peer >= team->size;
    int rank = team_comm_rank(team, peer);

    for (int i = 0; i < min_int(sentence->count, MOST_NAMED); i++)
        if (sentence->named[i] == peer)
            return;
    if (sentence->count++ >= MOST_NAMED)
        return;
    sentence->named[sentence->count - 1] = peer;

    opal_process_name_t name = team_peer_name(team, peer);
    char *host = team_member(team, peer) == NO_MEMBER ? compat_launcher_text(&name, COMPAT_HOST)
                                                      : strdup(ompi_process_info.nodename);
    fprintf(sentence->out, "%s%srank %d on host %s%s%s%s", sentence->count > 1 ? ", " : "",
            remote ? "remote " : "", rank, host ? host : "unknown", remark, detail,
            *remark ? ")" : "");
    free(host);
}

static void name_late_ranks(sentence_t *sentence)
{
    const lane_t *lane = sentence->lane;
    const team_t *team = lane->team;

    for (int rank = 0; lane->watch.counts && rank < team->size; rank++) {
        if (team->members[rank] == NO_MEMBER)
            continue;

        board_entry_t entry =
            board_read(channel_board(node.channel, team->members[rank]), lane->key);
        if (entry.calls < lane->watch.calls)
            name_peer(sentence, rank, " (has not entered it", "");
        else if (entry.calls == lane->watch.calls && entry.what != lane->watch.operation)
            name_peer(sentence, rank, " (entered ", operation_name((operation_t)entry.what));
    }
}

static void name_awaited_members(sentence_t *sentence, const run_t *run)
{
    const team_t *team = sentence->lane->team;
    const move_t *move = run->next;
    bool shares = move->kind == MOVE_SHARE;

    if (run_waits_for_pml(run)) {
        name_peer(sentence, move->peer, "", "");
        return;
    }
    for (int rank = 0; rank < team_peers(team); rank++)
        for (int i = 0; i < (shares ? move->readers : 1); i++)
            if (team->members[rank] == (shares ? move_readers(run->lowered, move)[i] : move->peer))
                name_peer(sentence, rank, "", "");
}

static void name_awaited_peers(sentence_t *sentence, const executor_t *executor)
{
    for (int i = 0; i < executor->stepper.window.count; i++) {
        const step_t *step = executor->order[i]->step;

        for (int j = 0; j < step_peer_count(step); j++)
            name_peer(sentence, step_peers(executor->spaces.plan, step)[j], "", "");
    }
}

static void speak(const lane_t *lane, const run_t *run, const executor_t *executor)
{
    const team_t *team = lane->team;
    char *peers = NULL;
    size_t length;
    sentence_t sentence = {.out = open_memstream(&peers, &length), .lane = lane};

    if (!sentence.out)
        return;
    name_late_ranks(&sentence);
    if (sentence.count == 0 && run)
        name_awaited_members(&sentence, run);
    else if (sentence.count == 0)
        name_awaited_peers(&sentence, executor);
    if (sentence.count > MOST_NAMED)
        fprintf(sentence.out, ", and %d more", sentence.count - MOST_NAMED);
    if (fclose(sentence.out) == 0)
        newcoll_say("%s on %s has stood still for %.7g s: rank %d waits for %s",
                    kind_name(kind_of(lane->watch.operation, team->remote_size > 0)),
                    team->blocking_form == FORM_SHMEM ? "an active set" : team_comm_name(team),
                    (double)settings.stall_nanoseconds / 1e9, team_comm_rank(team, team->rank),
                    peers);
    free(peers);
}

__attribute__((noinline)) void stall_watch(lane_t *lane, progress_t progress, const run_t *run,
                                           const executor_t *executor)
{
    watch_t *watch = &lane->watch;
    uint64_t now = progress == PROGRESS_NONE && !watch->said ? clock_nanoseconds() : 0;

    if (!now || !watch->since) {
        watch->since = now;
    } else if (now - watch->since >= settings.stall_nanoseconds) {
        watch->said = true;
        speak(lane, run, executor);
    }
}
