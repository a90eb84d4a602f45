/* Scenarios about memory: the mapped heap, and more than 2 GiB. */
#include <shmem.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#include "core/base/numbers.h"
#include "test/shmem/scenarios.h"
#include "test/shmem/trial.h"
#include "tools/util/counters.h"

static int system_copies;

/* Stands in for libc's, in the plugin too. */
ssize_t process_vm_readv(pid_t pid, const struct iovec *lvec, unsigned long liovcnt,
                         const struct iovec *rvec, unsigned long riovcnt, unsigned long flags)
{
    system_copies++;
    return syscall(SYS_process_vm_readv, pid, lvec, liovcnt, rvec, riovcnt, flags);
}

static int system_copies_of(trial_t *trial)
{
    system_copies = 0;
    for (int round = 0; round < 8; round++, trial->salt++) {
        trial->root = round % 2;
        trial_run(trial);
    }
    return system_copies;
}

/* On two PEs of one node. */
void scenario_heap(void)
{
    static uint32_t fixed[MIB / 4];
    const size_t count = COUNT_OF(fixed);
    trial_t trial = {.routine = BROADCAST, .width = 1, .set = all_pes(), .counts = &count};

    trial.source = words_allocate(count);
    trial.target = words_allocate(count);
    expect(shmem_ptr(trial.source, 1 - shmem_my_pe()), "shmem_ptr does not reach the other PE");
    unsigned long long before = counter("single_copy_bytes");
    expect(system_copies_of(&trial) == 0, "a source in the heap cost a system call");
    expect(counter("single_copy_bytes") - before == 4 * MIB, "the data was not copied once");

    trial.source = fixed;
    expect(system_copies_of(&trial) > 0, "a static source cost no system call");
}

/* On two PEs that have a core each. */
void scenario_short_heap(void)
{
    size_t count = 4 * KIB;
    trial_t trial = {.routine = BROADCAST, .width = 1, .set = all_pes(), .counts = &count};

    trial.source = words_allocate(count);
    trial.target = words_allocate(count);
    for (; count >= 4 * KIB - 1; count--) {
        unsigned long long before = counter("single_copy_bytes");

        expect(system_copies_of(&trial) == 0, "a source in the heap cost a system call");
        expect(counter("single_copy_bytes") - before == (count == 4 * KIB ? 64 * KIB : 0),
               "%zu words went the wrong way", count);
    }
}

/* On two PEs that have a core each. The rounds cover the trials of both ways to copy, and every
 * pairing of heap and static buffers. */
void scenario_heap_exchange(void)
{
    static const routine_t routines[] = {FCOLLECT, COLLECT, ALLTOALL};
    enum { WORDS = 20001, ROUNDS = 8 };
    static uint32_t fixed[GUARD + 2 * WORDS + GUARD];
    const size_t counts[] = {WORDS, WORDS};
    uint32_t *source = words_allocate(2 * counts[0]), *target = words_allocate(2 * counts[0]);
    trial_t trial = {.width = 1, .set = all_pes(), .counts = counts};

    for (int pairing = 0; pairing < 4; pairing++) {
        trial.source = pairing == 1 || (pairing == 3 && shmem_my_pe() == 0) ? fixed : source;
        trial.target = pairing == 2 ? fixed + GUARD : target;
        for (size_t i = 0; i < COUNT_OF(routines); i++) {
            unsigned long long before = counter("single_copy_bytes");

            trial.routine = routines[i];
            system_copies = 0;
            for (int round = 0; round < ROUNDS; round++, trial.salt++)
                trial_run(&trial);
            expect(pairing > 0 || (system_copies == 0 && counter("single_copy_bytes") - before ==
                                                             ROUNDS * counts[0] * sizeof *source),
                   "routine %zu did not copy once from heap to heap", i);
        }
    }
}

/* On two PEs, in place to save memory. */
void scenario_huge(void)
{
    const size_t counts[] = {2 * GIB / 8 + 5, 3};
    trial_t trial = {.routine = BROADCAST, .width = 2, .set = all_pes(), .counts = counts};

    trial.source = trial.target = words_allocate((counts[0] + counts[1]) * trial.width);
    trial.root = 1;
    trial_run(&trial);
    trial.routine = COLLECT;
    trial_run(&trial);
}
