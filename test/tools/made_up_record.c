/* Writes the record of a job that never ran: made_up_record DIRECTORY RANKS RANKS_A_NODE [TEXT].
 *
 * The job has hung after 100 s. Its ranks have made 20 kinds of call, each 1,000 times, with 0.1 s
 * of transfer. In each kind, all but the last rank have also waited 1 s. That one has not come to
 * the barrier in which the others have been for 30 s. TEXT replaces every name.
 */
#include "core/record/format.h"

#include <err.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define SECOND UINT64_C(1000000000)
#define JOB UINT64_C(0x6000000000000000)

enum { SITES = 20, CALLS = 1000 };

static unsigned ranks, ranks_a_node;
static const char *text;

/* As in a damaged record, a text that fills its field has no zero after it. */
static void set_name(char *field, size_t room, const char *usual)
{
    const char *name = text ? text : usual;

    memset(field, 0, room);
    memcpy(field, name, strnlen(name, room));
}

/* Every other site is on a communicator of one node. */
static stored_subject_t make_subject(unsigned rank, unsigned site, const char *operation)
{
    stored_subject_t subject = {
        .communicator = {1, ranks, 0, (uint32_t)divide_up(ranks, ranks_a_node), ranks_a_node, ""},
        .size_class = (uint8_t)(site + 1),
        .address = 0x1000 + 16 * site};

    if (site % 2)
        subject.communicator =
            (stored_communicator_t){2 + rank / ranks_a_node, ranks_a_node, 0, 1, ranks_a_node, ""};
    set_name(subject.communicator.name, sizeof subject.communicator.name,
             site % 2 ? "" : "MPI_COMM_WORLD");
    snprintf(subject.operation, sizeof subject.operation, "%s", operation);
    return subject;
}

static void make_snapshot(snapshot_t *snapshot, unsigned rank)
{
    bool is_late = rank == ranks - 1;
    uint64_t spent = SECOND / 10 + (is_late ? 0 : SECOND);
    snapshot_head_t *head = &snapshot->head;
    char host[32];

    *head = (snapshot_head_t){.job = JOB,
                              .elapsed = 100 * SECOND,
                              .written = ((JOB >> JOB_SECONDS_SHIFT) + 100) * SECOND,
                              .rank = rank,
                              .ranks = ranks,
                              .objects = 1,
                              .sites = SITES,
                              .state = is_late ? RANK_LEFT_CALL : RANK_IN_CALL,
                              .call = make_subject(rank, 0, is_late ? "allreduce" : "barrier"),
                              .call_number = SITES / 2 * CALLS + !is_late,
                              .call_elapsed = is_late ? 0 : 30 * SECOND};
    head->call.size_class = is_late;
    snprintf(host, sizeof host, "node%u", rank / ranks_a_node);
    set_name(head->host, sizeof head->host, host);
    set_name(head->program, sizeof head->program, "solver");
    set_name(snapshot_objects(snapshot)->path, sizeof snapshot_objects(snapshot)->path,
             "/none/solver");
    for (unsigned site = 0; site < SITES; site++)
        snapshot_sites(snapshot)[site] =
            (stored_site_t){.subject = make_subject(rank, site, "allreduce"),
                            .all = {CALLS, spent},
                            .bytes = (uint64_t)CALLS << site,
                            .quick_nanoseconds = {spent},
                            .quick_calls = {CALLS},
                            .octave = octave_of(spent / CALLS)};
    snapshot_seal(snapshot);
}

static void write_node(unsigned first)
{
    static snapshot_t snapshot;
    char name[64];

    snprintf(name, sizeof name, RECORD_FILE_NAME, JOB, first);

    int file = open(name, O_WRONLY | O_CREAT, 0666);
    for (unsigned rank = first; rank < first + ranks_a_node && rank < ranks; rank++) {
        make_snapshot(&snapshot, rank);
        if (pwrite(file, &snapshot, snapshot.head.bytes, (off_t)snapshot_offset(rank - first, 0)) !=
            (ssize_t)snapshot.head.bytes)
            err(EXIT_FAILURE, "%s", name);
    }
    close(file);
}

int main(int argc, char **argv)
{
    if (argc < 4 || chdir(argv[1]) != 0)
        errx(EXIT_FAILURE, "usage: made_up_record DIRECTORY RANKS RANKS_A_NODE [TEXT]");
    ranks = (unsigned)strtoul(argv[2], NULL, 10);
    ranks_a_node = (unsigned)strtoul(argv[3], NULL, 10);
    text = argv[4];
    for (unsigned first = 0; first < ranks; first += ranks_a_node)
        write_node(first);
    return EXIT_SUCCESS;
}
