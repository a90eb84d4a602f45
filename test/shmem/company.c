/* Collectives in the company of other things: MPI, puts and threads. */
#include <mpi.h>
#include <pthread.h>
#include <shmem.h>

#include "core/base/numbers.h"
#include "test/shmem/scenarios.h"
#include "test/shmem/trial.h"

enum { ROUNDS = 12, WORDS = 20000 };

/* Large enough for every routine. */
static trial_t trial_on(active_set_t set)
{
    static const size_t count = WORDS;
    trial_t trial = {.width = 1, .set = set, .counts = &count};

    trial.source = words_allocate(WORDS * (size_t)set.size);
    trial.target = words_allocate(WORDS * (size_t)set.size);
    return trial;
}

static void run_round(trial_t *trial, int round)
{
    static const routine_t routines[] = {BROADCAST, FCOLLECT, REDUCE, ALLTOALL, BARRIER};

    trial->routine = routines[(size_t)round % COUNT_OF(routines)];
    trial->root = round / 2 % trial->set.size;
    trial->salt = (uint32_t)round;
    trial_run(trial);
}

/* A wildcard receive and a nonblocking broadcast are pending during each call. */
void scenario_mpi(void)
{
    int me = shmem_my_pe(), pes = shmem_n_pes();
    trial_t trial = trial_on(all_pes());

    for (int round = 0; round < ROUNDS; round++) {
        MPI_Request requests[2];
        int spread = me == round % pes ? round : -1;
        int passed = -1;

        MPI_Irecv(&passed, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &requests[0]);
        MPI_Ibcast(&spread, 1, MPI_INT, round % pes, MPI_COMM_WORLD, &requests[1]);
        run_round(&trial, round);
        MPI_Send(&round, 1, MPI_INT, (me + 1) % pes, 0, MPI_COMM_WORLD);
        MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
        expect(spread == round && passed == round, "MPI gave %d and %d in round %d", spread, passed,
               round);
    }
}

/* PE 0 joins each call only once puts that PE 1 has to push or acknowledge have arrived, while
 * PE 1 is already waiting in the call. Over TCP, nothing but PE 1's progress moves them. */
void scenario_puts(void)
{
    enum { PUT_WORDS = 1 << 20 };
    static int arrived = -1;
    uint32_t *from = words_allocate(PUT_WORDS), *to = words_allocate(PUT_WORDS);
    trial_t trial = trial_on(all_pes());

    for (int round = 0; round < ROUNDS; round++) {
        from[PUT_WORDS - 1] = (uint32_t)round + 1;
        if (shmem_my_pe() == 1) {
            shmem_put32_nbi(to, from, PUT_WORDS, 0);
        } else if (shmem_my_pe() == 0) {
            shmem_uint32_wait_until(&to[PUT_WORDS - 1], SHMEM_CMP_EQ, (uint32_t)round + 1);
            shmem_int_p(&arrived, round, 1);
            shmem_quiet();
        }
        trial.routine = (routine_t[]){BROADCAST, REDUCE, ALLTOALL}[round % 3];
        trial.salt = (uint32_t)round;
        trial_run(&trial);
        expect(shmem_my_pe() != 1 || arrived == round, "the put of round %d is missing", round);

        /* Now the put is too long to have left, and only the barrier completes it. */
        from[PUT_WORDS - 1] = ~(uint32_t)round;
        if (shmem_my_pe() == 1)
            shmem_put32_nbi(to, from, PUT_WORDS, 0);
        meet();
        expect(shmem_my_pe() != 0 || to[PUT_WORDS - 1] == ~(uint32_t)round,
               "the barrier of round %d left a put behind", round);
        meet();
    }
}

/* PE 0 waits for a put in a loop of calls that never wait. */
void scenario_polling(void)
{
    static volatile int polling, arrived;
    trial_t trial = trial_on((active_set_t){0, 0, 1});

    trial.routine = REDUCE;
    trial.counts = &(size_t){1};
    if (shmem_my_pe() == 0) {
        shmem_int_p((int *)&polling, 1, 1);
        while (!arrived)
            trial_run(&trial);
    } else if (shmem_my_pe() == 1) {
        shmem_int_wait_until(&polling, SHMEM_CMP_EQ, 1);
        shmem_int_p((int *)&arrived, 1, 0);
    }
    meet();
}

/* PE 0 broadcasts on its sets in one order and the others listen in the opposite one, as threads
 * might: once when the sets are new, and once more. */
void scenario_crossing(void)
{
    static const size_t count = 1;
    int pes = shmem_n_pes();
    trial_t trial = trial_on(all_pes());

    trial.counts = &count;
    for (int pass = 0; pass < 2; pass++) {
        for (int i = 0; i < 2 * pes; i++) {
            int number = shmem_my_pe() > 0 ? 2 * pes - 1 - i : i;

            trial.set = (active_set_t){0, number / pes, number % pes + 1};
            trial.salt = (uint32_t)number;
            if ((trial.set.size - 1) << trial.set.log_stride < pes)
                trial_run(&trial);
        }
    }
}

static void *run_rounds(void *trial)
{
    for (int round = 0; round < 10 * ROUNDS; round++)
        run_round(trial, round);
    return NULL;
}

/* Two threads of each PE call on overlapping sets at once. */
void scenario_threads(void)
{
    trial_t all = trial_on(all_pes());
    trial_t even = trial_on((active_set_t){0, 1, (shmem_n_pes() + 1) / 2});
    pthread_t thread;

    /* Open MPI's table of groups is not safe to read while a thread adds to it. */
    run_round(&even, 0);
    expect(pthread_create(&thread, NULL, run_rounds, &even) == 0, "no thread");
    run_rounds(&all);
    pthread_join(thread, NULL);
}

/* The other PEs make their first call only once the root has made its last. */
void scenario_root_ahead(void)
{
    enum { CALLS = 5000 };
    static long sync[SHMEM_BCAST_SYNC_SIZE], source, target;
    static int go;

    if (shmem_my_pe() != 0)
        shmem_int_wait_until(&go, SHMEM_CMP_EQ, 1);
    for (source = 0; source < CALLS; source++) {
        shmem_broadcast64(&target, &source, 1, 0, 0, 0, shmem_n_pes(), sync);
        count_call();
        expect(shmem_my_pe() == 0 || target == source, "call %ld gave %ld", source, target);
    }
    for (int pe = 1; shmem_my_pe() == 0 && pe < shmem_n_pes(); pe++)
        shmem_int_p(&go, 1, pe);
    shmem_quiet();
}
