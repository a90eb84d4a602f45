#include "ompi/mca/common/newcoll/record/writer.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/clock.h"
#include "core/base/thread.h"
#include "ompi/mca/common/newcoll/openmpi/process.h"
#include "ompi/mca/common/newcoll/record/meter.h"
#include "ompi/mca/common/newcoll/runtime/directory.h"
#include "ompi/mca/common/newcoll/runtime/say.h"
#include "ompi/mca/common/newcoll/runtime/settings.h"

/* A killed job's record lacks a 64th of the run at most, within these nanoseconds. */
enum { RESTS_PER_RUN = 64, SHORTEST_REST = 10000000, SECOND = 1000000000 };

/* In place of a job's number: rank 0 cannot keep a record, and has said so. */
enum { NO_JOB = 0 };

static struct {
    bool has_begun;
    uint64_t job, began;
    unsigned first; /* of the node's ranks */
    int directory, file;
    snapshot_t snapshot;

    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t alarm;
    bool is_ending;
} writer = {.lock = PTHREAD_MUTEX_INITIALIZER};

static uint64_t nanoseconds_since_1970(void)
{
    struct timespec now;

    clock_gettime(CLOCK_REALTIME, &now);
    return (uint64_t)now.tv_sec * SECOND + (uint64_t)now.tv_nsec;
}

/* Open MPI's own number for a job comes from a process ID, and so repeats. */
static uint64_t draw_job_number(void)
{
    enum { RANDOM_BITS = 22 };
    uint64_t now = nanoseconds_since_1970(), random;

    if (getrandom(&random, sizeof random, GRND_NONBLOCK) != sizeof random)
        random = now ^ (uint64_t)getpid();
    return now / SECOND << JOB_SECONDS_SHIFT | now % SECOND / 1000000 << RANDOM_BITS |
           random % (1 << (RANDOM_BITS - 1)) << 1 | (process_was_spawned() ? JOB_WAS_SPAWNED : 0);
}

/* Makes it, with its parents, if need be. Returns a descriptor, or -1 with errno. */
static int open_directory(void)
{
    const int flags = O_PATH | O_DIRECTORY | O_CLOEXEC;
    int directory = open(settings.record, flags), error = 0;
    char *path = directory < 0 && errno == ENOENT ? strdup(settings.record) : NULL;

    if (!path)
        return directory;
    for (size_t end = 1, length = strlen(path); end <= length; end++) {
        if (end < length && path[end] != '/')
            continue;
        path[end] = '\0';
        if (mkdir(path, 0777) != 0 && errno != EEXIST && !error)
            error = errno;
        path[end] = settings.record[end];
    }
    free(path);
    if ((directory = open(settings.record, flags)) < 0 && error)
        errno = error;
    return directory;
}

/* That of the node with this first rank. Returns a descriptor, or -1 with errno. */
static int open_file(int directory, unsigned first, int flags)
{
    char name[64];

    snprintf(name, sizeof name, RECORD_FILE_NAME, writer.job, first);
    return directory < 0 ? -1
                         : openat(directory, name, O_RDWR | O_NOFOLLOW | O_CLOEXEC | flags, 0666);
}

static void complain(int error)
{
    newcoll_say("cannot write the record in %s on %s: %s; the job goes on without it",
                settings.record, ompi_process_info.nodename, strerror(error));
}

static void close_if_open(int descriptor)
{
    if (descriptor >= 0)
        close(descriptor);
}

void writer_prepare(void)
{
    if (OMPI_PROC_MY_NAME->vpid != 0)
        return;

    int directory = settings.record ? open_directory() : -1, file;
    int error = errno;
    do {
        writer.job = draw_job_number();
        file = open_file(directory, 0, O_CREAT | O_EXCL);
    } while (directory >= 0 && file < 0 && errno == EEXIST);
    if (settings.record && file < 0) {
        complain(directory < 0 ? error : errno);
        writer.job = NO_JOB;
    }
    close_if_open(file);
    close_if_open(directory);
    directory_number_job(writer.job);
}

/* Whoever first locks rank 0's file speaks for all who see that file, and keeps the lock for good.
 */
static void complain_if_first(int error)
{
    int file = open_file(writer.directory, 0, 0);

    if (file < 0)
        file = open_file(writer.directory, writer.first, 0);
    if (file < 0 ? ompi_process_info.my_local_rank == 0
                 : flock(file, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK)
        complain(error);
    else
        close_if_open(file);
}

/* Returns an errno. */
static int write_snapshot(size_t turn, bool is_last)
{
    snapshot_head_t *head = &writer.snapshot.head;
    size_t offset = snapshot_offset(ompi_process_info.my_local_rank, turn % 2);

    metering_take_snapshot(&writer.snapshot);
    head->elapsed = clock_nanoseconds() - writer.began;
    head->written = nanoseconds_since_1970();
    if (is_last)
        head->state = RANK_ENDED;
    snapshot_seal(&writer.snapshot);
    for (size_t done = 0; done < head->bytes;) {
        ssize_t bytes = pwrite(writer.file, (const char *)&writer.snapshot + done,
                               head->bytes - done, (off_t)(offset + done));

        if (bytes <= 0)
            return bytes < 0 ? errno : EIO;
        done += (size_t)bytes;
    }
    return 0;
}

/* Returns whether the next snapshot is the last. */
static bool rest(void)
{
    uint64_t now = clock_nanoseconds();
    uint64_t until =
        now + min_size(max_size((now - writer.began) / RESTS_PER_RUN, SHORTEST_REST), SECOND);
    const struct timespec deadline = {(time_t)(until / SECOND), (long)(until % SECOND)};

    pthread_mutex_lock(&writer.lock);
    while (!writer.is_ending && pthread_cond_timedwait(&writer.alarm, &writer.lock, &deadline) == 0)
        continue;

    bool is_ending = writer.is_ending;
    pthread_mutex_unlock(&writer.lock);
    return is_ending;
}

/* All that makes the file grow is done here, where SIGXFSZ is blocked. NFS may report a full disk
 * only when the file is closed. */
static void *keep_writing(void *unused)
{
    size_t members = (size_t)ompi_process_info.num_local_peers + 1;
    int error = ftruncate(writer.file, (off_t)snapshot_offset(members, 0)) == 0 ? 0 : errno;
    bool is_last = false;

    for (size_t turn = 0; !error && !(error = write_snapshot(turn, is_last)) && !is_last; turn++)
        is_last = rest();
    if (close(writer.file) != 0 && !error)
        error = errno;
    if (error)
        complain_if_first(error);
    return unused;
}

/* Returns an errno. */
static int start_writing(void)
{
    snapshot_head_t *head = &writer.snapshot.head;
    pthread_condattr_t attributes;

    *head = (snapshot_head_t){
        .job = writer.job, .rank = OMPI_PROC_MY_NAME->vpid, .ranks = ompi_process_info.num_procs};
    snprintf(head->host, sizeof head->host, "%s", ompi_process_info.nodename);
    snprintf(head->program, sizeof head->program, "%s", program_invocation_short_name);
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(&writer.alarm, &attributes);
    writer.is_ending = false;
    writer.began = clock_nanoseconds();
    metering_start();

    int error = thread_start(&writer.thread, "newcoll record", keep_writing, NULL);
    if (error)
        metering_stop();
    return error;
}

void newcoll_begin_record(void)
{
    if (writer.has_begun || !settings.record)
        return;
    writer.has_begun = true;
    if ((writer.job = directory_job_number()) == NO_JOB)
        return;
    writer.first = process_first_of_node();
    writer.directory = open_directory();
    writer.file = open_file(writer.directory, writer.first, O_CREAT);

    int error = writer.file < 0 ? errno : start_writing();
    if (!error)
        return;
    complain_if_first(error);
    close_if_open(writer.file);
    close_if_open(writer.directory);
}

void writer_end(void)
{
    writer.has_begun = false;
    if (!metering.is_on)
        return;
    pthread_mutex_lock(&writer.lock);
    writer.is_ending = true;
    pthread_cond_signal(&writer.alarm);
    pthread_mutex_unlock(&writer.lock);
    pthread_join(writer.thread, NULL);
    pthread_cond_destroy(&writer.alarm);
    close(writer.directory);
    metering_stop();
}
