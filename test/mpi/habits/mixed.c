/* Before late ranks join the call, they need a rank that may be inside it already: for the rest of
 * a long message, and as the target of a window. All the while a receive waits for any message on
 * the call's communicator, and must get none.
 */
#include "test/mpi/habits/habit.h"

#include <stdlib.h>
#include <string.h>

enum { LONG_MESSAGE = 200000, MESSAGE_TAG = 103 };

static bool adapt(recipe_t *recipe, const testbed_t *testbed, rng_t *rng)
{
    (void)recipe, (void)testbed, (void)rng;
    return true;
}

static int world_rank(MPI_Comm comm, int rank)
{
    MPI_Group group, world;

    MPI_Comm_group(comm, &group);
    MPI_Comm_group(MPI_COMM_WORLD, &world);
    MPI_Group_translate_ranks(group, 1, (int[]){rank}, world, &rank);
    MPI_Group_free(&group);
    MPI_Group_free(&world);
    return rank;
}

static bool window_keeps_a_value(const play_t *play, int peer)
{
    int target = world_rank(play->all.comm, peer), own = world_rank(play->all.comm, play->all.rank);
    uint64_t value = play->rng.state, read = 0;

    MPI_Win_lock(MPI_LOCK_EXCLUSIVE, target, 0, play->window);
    MPI_Put(&value, 1, MPI_UINT64_T, target, own, 1, MPI_UINT64_T, play->window);
    MPI_Win_flush(target, play->window);
    MPI_Get(&read, 1, MPI_UINT64_T, target, own, 1, MPI_UINT64_T, play->window);
    MPI_Win_unlock(target, play->window);
    return read == value;
}

/* All ranks send the same message. */
static bool visit_previous(const play_t *play, const char *message)
{
    int previous = (play->all.rank + play->all.size - 1) % play->all.size;
    char *got = allocated(calloc(LONG_MESSAGE, 1));

    MPI_Recv(got, LONG_MESSAGE, MPI_BYTE, previous, MESSAGE_TAG, play->all.comm, MPI_STATUS_IGNORE);

    bool arrived = memcmp(got, message, LONG_MESSAGE) == 0;

    free(got);
    return window_keeps_a_value(play, previous) && arrived;
}

static bool is_unmatched(MPI_Request *request)
{
    MPI_Status status;
    int cancelled;

    MPI_Cancel(request);
    MPI_Wait(request, &status);
    MPI_Test_cancelled(&status, &cancelled);
    return cancelled;
}

static bool play_mixed(play_t *play)
{
    char *message =
        memset(allocated(malloc(LONG_MESSAGE)), (char)(play->rng.state | 1), LONG_MESSAGE);
    bool late = play_is_late(play), right = true;
    MPI_Request send, any;

    trial_init(&play->trial);
    MPI_Irecv(NULL, 0, MPI_BYTE, MPI_ANY_SOURCE, MPI_ANY_TAG, play->trial.testbed.comm, &any);
    MPI_Isend(message, LONG_MESSAGE, MPI_BYTE, (play->all.rank + 1) % play->all.size, MESSAGE_TAG,
              play->all.comm, &send);
    if (late)
        right = visit_previous(play, message);
    right &= play_start(play) && play_wait(play) && trial_is_right(&play->trial);
    if (!late)
        right &= visit_previous(play, message);
    MPI_Wait(&send, MPI_STATUS_IGNORE);
    free(message);
    return is_unmatched(&any) && right;
}

const habit_t habit_mixed = {.name = "mixed", .promised = true, .adapt = adapt, .play = play_mixed};
