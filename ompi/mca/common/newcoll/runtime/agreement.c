/* Ranks that choose differently would hang, so a job whose settings differ or are bad ends at its
 * start. Each rank compares itself with the next; the first that finds trouble speaks for all.
 */
#include "ompi/mca/common/newcoll/runtime/agreement.h"
#include "ompi/mca/common/newcoll/runtime/counters.h"
#include "ompi/mca/common/newcoll/runtime/directory.h"
#include "ompi/mca/common/newcoll/runtime/node.h"
#include "ompi/mca/common/newcoll/runtime/say.h"
#include "ompi/mca/common/newcoll/runtime/settings.h"
#include "ompi/mca/common/newcoll/runtime/spelling.h"

typedef struct {
    bool found, told;
    int rank, next;
    statement_t other;
} trouble_t;

static bool agreed;
static atomic_bool is_put_off; /* until the fence has ended */
static trouble_t trouble;

/* PMIx takes seconds to give up on a key. Only the next rank's decides, and is worth that. */
static statement_t statement_of(int rank, bool decides)
{
    opal_process_name_t name = {OMPI_PROC_MY_NAME->jobid, (opal_vpid_t)rank};
    record_t record;

    return (decides ? directory_read : directory_glance)(name, &record) ? record.statement
                                                                        : STATEMENT_ABSENT;
}

/* A faulty neighbour has more to say than that it differs. */
static bool finds_trouble(statement_t own, statement_t next)
{
    return own == STATEMENT_FAULTY ||
           (own != STATEMENT_ABSENT && next != STATEMENT_FAULTY && next != own);
}

static bool earlier_rank_finds_trouble(int own)
{
    for (int rank = 0; rank < own; rank++)
        if (finds_trouble(statement_of(rank, false), statement_of(rank + 1, false)))
            return true;
    return false;
}

static void complain(void)
{
    if (settings.fault[0])
        newcoll_say("%s (rank %d on %s)", settings.fault, trouble.rank, ompi_process_info.nodename);
    else if (trouble.other == STATEMENT_ABSENT)
        newcoll_say("rank %d runs newcoll and rank %d does not; install and enable it on every "
                    "node, or on none",
                    trouble.rank, trouble.next);
    else
        newcoll_say("ranks %d and %d have different settings or rules; give every rank the same "
                    "coll_newcoll parameters, rules file and version of newcoll",
                    trouble.rank, trouble.next);
}

static void complain_if_first(void)
{
    if (!trouble.told && !earlier_rank_finds_trouble(trouble.rank)) {
        complain();
        trouble.told = true;
    }
}

static void tell_decisions(void)
{
    location_t place = directory_locate(*OMPI_PROC_MY_NAME);
    uint64_t mapped = counters.totals[COUNTER_SHM_MAPPED];

    settings_tell();
    newcoll_verbose(VERBOSE_START_UP,
                    "on %s, socket %d, NUMA domain %d, cache %d (-1: not bound to one)",
                    ompi_process_info.nodename, place.socket, place.numa, place.cache);
    newcoll_verbose(VERBOSE_START_UP, "%zu bytes of shared memory are mapped; the PML is %s",
                    (size_t)mapped, compat_pml_name());
}

static void agree(void)
{
    int rank = (int)OMPI_PROC_MY_NAME->vpid, next = (rank + 1) % (int)ompi_process_info.num_procs;
    statement_t own = statement_of(rank, true);
    statement_t other = own == STATEMENT_FAULTY ? own : statement_of(next, true);

    agreed = true;
    if (own != STATEMENT_FAULTY)
        node_meet();
    if (rank == 0)
        spelling_check("coll_newcoll_");
    if (newcoll_is_verbose(VERBOSE_START_UP))
        tell_decisions();
    if (!finds_trouble(own, other))
        return;
    trouble = (trouble_t){true, false, rank, next, other};
    complain_if_first();
}

/* Before the fence has ended, a rank that is slow looks like one that lacks newcoll. */
void newcoll_agree(void)
{
    is_put_off = !compat_has_fenced();
    if (!is_put_off)
        agree();
}

/* With sessions, two threads may make the first communicators at once. */
static void agree_if_put_off(void)
{
    static opal_mutex_t lock = OPAL_MUTEX_STATIC_INIT;

    if (!is_put_off)
        return;
    OPAL_THREAD_LOCK(&lock);
    if (is_put_off)
        agree();
    is_put_off = false;
    OPAL_THREAD_UNLOCK(&lock);
}

/* The launchers of 4.1.4 and 5.0.7 can hang or crash if ranks die while others wait in a fence. */
void newcoll_stop_unless_agreed(void)
{
    agree_if_put_off();
    if (!trouble.found)
        return;
    complain_if_first();
    if (!trouble.told) {
        directory_let_another_speak();
        complain();
    }
    ompi_rte_abort(EXIT_FAILURE, NULL);
}

static ticket_t open_node(void)
{
    return settings.fault[0] ? (ticket_t){0} : node_open();
}

void newcoll_publish(void)
{
    directory_publish(open_node());
}

void newcoll_agree_over(ompi_communicator_t *everyone)
{
    if (ompi_comm_rank(everyone) == 0)
        spelling_check("scoll_newscoll_");
    if (agreed)
        return;
    directory_gather(open_node(), everyone);
    agree();
    newcoll_stop_unless_agreed();
}

void newcoll_introduce(ompi_communicator_t *everyone)
{
    directory_exchange(everyone);
}
