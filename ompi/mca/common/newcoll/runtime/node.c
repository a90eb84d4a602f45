#include "ompi/mca/common/newcoll/runtime/node.h"

#include <errno.h>
#include <unistd.h>

#include "opal/util/argv.h"

#include "ompi/mca/common/newcoll/runtime/counters.h"
#include "ompi/mca/common/newcoll/runtime/directory.h"
#include "ompi/mca/common/newcoll/runtime/say.h"
#include "ompi/mca/common/newcoll/runtime/settings.h"

node_t node;

static int by_rank(const void *left, const void *right)
{
    opal_vpid_t a = *(const opal_vpid_t *)left, b = *(const opal_vpid_t *)right;

    return (a > b) - (a < b);
}

static int find_member(opal_vpid_t rank, int members)
{
    const opal_vpid_t *found = bsearch(&rank, node.ranks, (size_t)members, sizeof rank, by_rank);

    return found ? (int)(found - node.ranks) : NO_MEMBER;
}

/* Returns their number. */
static int list_members(void)
{
    opal_process_name_t job = {OMPI_PROC_MY_NAME->jobid, OPAL_VPID_WILDCARD};
    char *list = compat_launcher_text(&job, COMPAT_LOCAL_PEERS);
    char **words = list ? opal_argv_split(list, ',') : NULL;
    int count = opal_argv_count(words);

    node.ranks = calloc((size_t)count + 1, sizeof *node.ranks);
    for (int i = 0; node.ranks && i < count; i++)
        node.ranks[i] = (opal_vpid_t)strtoul(words[i], NULL, 10);
    opal_argv_free(words);
    free(list);
    if (!node.ranks)
        return 0;
    qsort(node.ranks, (size_t)count, sizeof *node.ranks, by_rank);
    node.member = find_member(OMPI_PROC_MY_NAME->vpid, count);
    return node.member == NO_MEMBER ? 0 : count;
}

static bool fits_limit(size_t bytes)
{
    if (counters.totals[COUNTER_SHM_MAPPED] + bytes <= settings.shm_limit)
        return true;
    count_fallback(COUNTER_FALLBACK_SHM_LIMIT);
    return false;
}

static void count_mapping(bool mapped, size_t bytes)
{
    if (mapped) {
        counters.totals[COUNTER_SHM_MAPPED] += bytes;
    } else {
        counters.segment_errno = errno;
        count_fallback(COUNTER_FALLBACK_NO_SEGMENT);
    }
}

/* Smaller rings for all are better than the PML for some. */
static geometry_t choose_geometry(int members)
{
    const size_t smallest_ring = 16 * KIB;
    geometry_t geometry =
        channel_geometry(members, settings.shm_ring_size, settings.shm_chunk_size);

    while (geometry.ring_bytes > smallest_ring &&
           (size_t)members * arena_bytes(&geometry) > settings.shm_limit)
        geometry = channel_geometry(members, geometry.ring_bytes / 2, settings.shm_chunk_size);
    return geometry;
}

ticket_t node_open(void)
{
    int members = settings.shm ? list_members() : 0;

    node.geometry = choose_geometry(members);
    node.has_copy_device =
        access("/dev/xpmem", R_OK | W_OK) == 0 || access("/dev/knem", R_OK | W_OK) == 0;
    if (members > 1 && fits_limit(arena_bytes(&node.geometry))) {
        node.channel = channel_open(&node.geometry, node.member, settings.single_copy);
        count_mapping(node.channel, arena_bytes(&node.geometry));
    }
    return node.channel ? channel_ticket(node.channel) : (ticket_t){0};
}

/* A writer rings again for as long as it is stuck. If this rank waits for that writer, and has no
 * memory to make room with, neither would ever go on. */
static void end_job_unless_recovering(bool made_room)
{
    enum { MOST_SECONDS = 30 };
    static _Atomic uint64_t since, last;
    uint64_t now = made_room ? 0 : clock_nanoseconds() / 1000000000;

    if (now - atomic_exchange(&last, now) > 1 || made_room)
        since = now;
    if (now - since < MOST_SECONDS)
        return;
    newcoll_say(
        "rank %u has had no memory for the messages that wait for it for %d s, and ends the "
        "job; give it more",
        (unsigned)OMPI_PROC_MY_NAME->vpid, MOST_SECONDS);
    ompi_rte_abort(EXIT_FAILURE, NULL);
}

static int make_room(void)
{
    if (!channel_is_wanted(node.channel))
        return 0;
    end_job_unless_recovering(channel_make_room(node.channel));
    return 1;
}

static void meet(int member)
{
    opal_process_name_t name = {OMPI_PROC_MY_NAME->jobid, node.ranks[member]};
    record_t record;

    if (!directory_read(name, &record) || record.ticket.bytes == 0) {
        count_fallback(COUNTER_FALLBACK_NO_SEGMENT);
        channel_meet(node.channel, member, NULL);
    } else if (!fits_limit(record.ticket.bytes)) {
        channel_meet(node.channel, member, NULL);
    } else {
        count_mapping(channel_meet(node.channel, member, &record.ticket), record.ticket.bytes);
    }
}

void node_meet(void)
{
    if (!node.channel)
        return;
    for (int member = 0; member < node.geometry.members; member++)
        if (member != node.member)
            meet(member);
    if (opal_using_threads())
        channel_allow_threads(node.channel);
    opal_progress_register(make_room);
}

void node_close(void)
{
    if (node.channel)
        opal_progress_unregister(make_room);
    channel_close(node.channel);
    free(node.ranks);
    node.channel = NULL;
    node.ranks = NULL;
    counters.totals[COUNTER_SHM_MAPPED] = 0;
}

int node_member_of(opal_process_name_t name)
{
    int member = node.channel && name.jobid == OMPI_PROC_MY_NAME->jobid
                     ? find_member(name.vpid, node.geometry.members)
                     : NO_MEMBER;

    return member != NO_MEMBER && channel_links(node.channel, member) ? member : NO_MEMBER;
}
