#include "tools/record/files.h"

#include "tools/record/table.h"
#include "tools/util/errors.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* Open MPI numbers the ranks of a node in 16 bits. */
enum { MOST_MEMBERS = 1 << 16 };

typedef struct {
    uint64_t job;
    snapshot_reader_t *reader;
    void *context;
    losses_t losses;
    snapshot_t snapshot;
} reading_t;

static DIR *open_directory(const char *directory)
{
    DIR *stream = opendir(directory);

    if (!stream)
        fail("cannot read %s: %s", directory, strerror(errno));
    return stream;
}

/* 0 unless a record's file can have this name. */
static uint64_t job_named(const char *name)
{
    char *end, spelt[NAME_MAX + 1];
    uint64_t job = strtoull(name, &end, 16);

    if (*end != '-')
        return 0;
    snprintf(spelt, sizeof spelt, RECORD_FILE_NAME, job, (unsigned)strtoul(end + 1, NULL, 10));
    return strcmp(spelt, name) == 0 ? job : 0;
}

static int latest_first(const void *left, const void *right)
{
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;

    return (a < b) - (a > b);
}

uint64_t *files_list_jobs(const char *directory, size_t *count)
{
    DIR *stream = open_directory(directory);
    uint64_t *jobs = NULL;
    size_t files = 0;

    for (const struct dirent *entry; (entry = readdir(stream));) {
        jobs = with_room_for_one_more(jobs, files, sizeof *jobs);
        jobs[files] = job_named(entry->d_name);
        files += jobs[files] != 0;
    }
    closedir(stream);
    if (files == 0)
        fail("%s holds no record; run the job with --mca coll_newcoll_record %s, and see "
             "`newcoll doctor` if you did",
             directory, directory);
    qsort(jobs, files, sizeof *jobs, latest_first);
    *count = 1;
    for (size_t i = 1; i < files; i++)
        if (jobs[i] != jobs[*count - 1])
            jobs[(*count)++] = jobs[i];
    return jobs;
}

static bool is_within_bounds(const stored_subject_t *subject, const snapshot_head_t *head)
{
    return subject->form < RECORDED_FORMS && subject->size_class <= 64 &&
           (subject->object == NO_OBJECT || subject->object < head->objects);
}

static bool is_plausible(const snapshot_head_t *head, uint64_t job)
{
    return memcmp(head->magic, RECORD_MAGIC, sizeof head->magic) == 0 && head->job == job &&
           head->objects <= MOST_OBJECTS && head->sites <= MOST_SITES &&
           head->bytes == snapshot_bytes(head->objects, head->sites) && head->rank < head->ranks &&
           head->ranks <= INT_MAX && head->state < RANK_STATES &&
           is_within_bounds(&head->call, head);
}

static bool read_snapshot(reading_t *reading, int file, const snapshot_head_t *seen, size_t offset)
{
    snapshot_t *snapshot = &reading->snapshot;
    const snapshot_head_t *head = &snapshot->head;

    if (!is_plausible(seen, reading->job) ||
        pread(file, snapshot, seen->bytes, (off_t)offset) != (ssize_t)seen->bytes ||
        !is_plausible(head, reading->job) || head->checksum != snapshot_checksum(snapshot))
        return false;
    for (size_t i = 0; i < head->sites; i++)
        if (!is_within_bounds(&snapshot_sites(snapshot)[i].subject, head))
            return false;
    return true;
}

static void read_member(reading_t *reading, int file, size_t member)
{
    static const snapshot_head_t blank;
    snapshot_head_t heads[2] = {0};

    for (size_t turn = 0; turn < 2; turn++)
        if (pread(file, &heads[turn], sizeof *heads, (off_t)snapshot_offset(member, turn)) < 0)
            reading->losses.error = errno;

    size_t later = heads[1].elapsed > heads[0].elapsed;
    for (size_t i = 0; i < 2; i++) {
        const snapshot_head_t *head = &heads[later ^ i];

        if (memcmp(head, &blank, sizeof blank) == 0)
            continue;
        if (head->version != RECORD_VERSION &&
            memcmp(head->magic, RECORD_MAGIC, sizeof head->magic) == 0) {
            reading->losses.other_version = head->version;
        } else if (read_snapshot(reading, file, head, snapshot_offset(member, later ^ i))) {
            reading->reader(&reading->snapshot, reading->context);
            return;
        }
        reading->losses.damaged++;
    }
}

static void read_file(reading_t *reading, int directory, const char *name)
{
    int file = openat(directory, name, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    struct stat status;

    if (file < 0)
        reading->losses.error = errno;
    if (file < 0 || fstat(file, &status) != 0 || !S_ISREG(status.st_mode)) {
        reading->losses.damaged++;
    } else {
        size_t members = divide_up((size_t)status.st_size, snapshot_offset(1, 0));

        /* To read ahead would mostly fill memory with the zeros between the snapshots. */
        posix_fadvise(file, 0, 0, POSIX_FADV_RANDOM);
        for (size_t member = 0; member < min_size(members, MOST_MEMBERS); member++)
            read_member(reading, file, member);
    }
    if (file >= 0)
        close(file);
}

losses_t files_read_job(const char *directory, uint64_t job, snapshot_reader_t *reader,
                        void *context)
{
    reading_t reading = {.job = job, .reader = reader, .context = context};
    DIR *stream = open_directory(directory);

    for (const struct dirent *entry; (entry = readdir(stream));)
        if (job_named(entry->d_name) == job)
            read_file(&reading, dirfd(stream), entry->d_name);
    closedir(stream);
    return reading.losses;
}
