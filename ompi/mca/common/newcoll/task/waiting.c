#include "ompi/mca/common/newcoll/task/waiting.h"

#include <sched.h>
#include <time.h>

#include "ompi/mca/common/newcoll/openmpi/process.h"
#include "ompi/mca/common/newcoll/task/progress.h"

enum { POLLS_BETWEEN_PROGRESS = 32, POLLS_BEFORE_NAPPING = 64, POLLS_BEFORE_YIELDING = 1 << 12 };

/* A loop with no pause in it is slow to leave, and takes the line from the peer as it writes. */
static void relax(void)
{
#if defined __x86_64__
    __builtin_ia32_pause();
#elif defined __aarch64__
    __asm__ volatile("yield");
#endif
}

/* Ranks that only yield look busy, so the kernel may leave those with work on one core. The nap
 * lasts as long as the thread's timer slack, 50 microseconds by default. */
static void give_way(const patience_t *patience)
{
    if (process_has_windows()) {
        opal_progress();
    } else if (patience->polls < POLLS_BEFORE_NAPPING) {
        sched_yield();
    } else {
        opal_progress();
        nanosleep(&(struct timespec){.tv_nsec = 1}, NULL);
    }
}

/* Even a wait for shared memory keeps Open MPI going: the peer may be stuck in a send to us. */
void wait_a_little(patience_t *patience, bool for_pml)
{
    if (progress_is_due()) {
        progress_run();
    } else if (++patience->polls % POLLS_BETWEEN_PROGRESS == 0 || for_pml) {
        opal_progress();
        if (patience->polls > POLLS_BEFORE_YIELDING && !cores_are_shared())
            sched_yield();
    } else if (cores_are_shared()) {
        give_way(patience);
    } else {
        relax();
    }
}
