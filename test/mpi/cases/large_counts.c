/* Counts and displacements past 2^31, between 2 ranks. One buffer of bytes serves all calls. Its
 * words hold their own index, so a block that lands 2^31 or 2^32 bytes astray is noticed. */
#include "test/mpi/cases/cases.h"
#include "tools/util/invoke.h"

#include <sys/mman.h>

#if HAVE_LARGE_COUNTS

#define BYTES ((MPI_Count)WORDS * 8)

enum { WORDS = (1 << 28) + 1000, TAIL = 72, WIPE_EVERY = 499 };

static uint64_t *words;

static void wipe(bool here, MPI_Count first_byte, MPI_Count end_byte)
{
    for (MPI_Count i = first_byte / 8; here && i < end_byte / 8; i += WIPE_EVERY)
        words[i] = UINT64_MAX;
}

static void expect_numbered(uint64_t flipped)
{
    uint64_t wrong = words[WORDS];

    for (size_t i = 0; i < WORDS; i++)
        wrong |= words[i] ^ i ^ flipped;
    EXPECT(wrong == 0);
}

static void run_persistent(MPI_Request request)
{
    MPI_Start(&request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Request_free(&request);
}

static void move_everything(bool first)
{
    const MPI_Count none[] = {0, 0}, to_second[] = {0, BYTES}, from_first[] = {BYTES, 0};
    const MPI_Count counts[] = {BYTES - TAIL, TAIL};
    const MPI_Aint zeros[] = {0, 0}, starts[] = {0, BYTES - TAIL};
    MPI_Request request;
    char unused;

    test_begin("a broadcast of large counts");
    MPI_Bcast_c(words, BYTES, MPI_BYTE, 0, MPI_COMM_WORLD);
    expect_numbered(0);

    test_begin("an allgatherv of large counts");
    wipe(first, BYTES - TAIL, BYTES);
    wipe(!first, 0, BYTES - TAIL);
    MPI_Iallgatherv_c(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, words, counts, starts, MPI_BYTE,
                      MPI_COMM_WORLD, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    expect_numbered(0);

    test_begin("an alltoallv of large counts");
    wipe(!first, 0, BYTES);
    MPI_Alltoallv_init_c(first ? (void *)words : &unused, first ? to_second : none, zeros, MPI_BYTE,
                         first ? &unused : (void *)words, first ? none : from_first, zeros,
                         MPI_BYTE, MPI_COMM_WORLD, MPI_INFO_NULL, &request);
    run_persistent(request);
    expect_numbered(0);
}

/* Only the second block moves, which starts past 2^31. */
static void move_the_end(bool root)
{
    const MPI_Count counts[] = {BYTES - TAIL, TAIL}, none[] = {0, 0};
    const MPI_Count to_second[] = {0, TAIL}, from_first[] = {TAIL, 0};
    const MPI_Aint starts[] = {0, BYTES - TAIL}, ends[] = {BYTES - TAIL, BYTES - TAIL};
    const MPI_Datatype types[] = {MPI_BYTE, MPI_BYTE};
    void *tail = root ? MPI_IN_PLACE : (char *)words + BYTES - TAIL;
    char unused;

    test_begin("a gatherv, a scatterv and an alltoallw with large displacements");
    wipe(root, BYTES - TAIL, BYTES);
    MPI_Gatherv_c(tail, TAIL, MPI_BYTE, words, counts, starts, MPI_BYTE, 0, MPI_COMM_WORLD);
    wipe(!root, BYTES - TAIL, BYTES);
    MPI_Scatterv_c(words, counts, starts, MPI_BYTE, tail, TAIL, MPI_BYTE, 0, MPI_COMM_WORLD);
    EXPECT(words[WORDS - TAIL / 8] == WORDS - TAIL / 8);
    wipe(!root, BYTES - TAIL, BYTES);
    MPI_Alltoallw_c(root ? (void *)words : &unused, root ? to_second : none, ends, types,
                    root ? &unused : (void *)words, root ? none : from_first, ends, types,
                    MPI_COMM_WORLD);
    expect_numbered(0);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the signature is MPI's */
static void neither(void *in, void *inout, MPI_Count *count, MPI_Datatype *type)
{
    const uint8_t *left = in;
    uint8_t *right = inout;
    MPI_Count i = 0;

    EXPECT(*type == MPI_UINT8_T);
    for (uint64_t a, b; i + 8 <= *count; i += 8) {
        memcpy(&a, left + i, 8);
        memcpy(&b, right + i, 8);
        memcpy(right + i, &(uint64_t){~(a | b)}, 8);
    }
    for (; i < *count; i++)
        right[i] = (uint8_t) ~(left[i] | right[i]);
}

static void reduce_everything(bool first)
{
    MPI_Request request;
    MPI_Op op;

    test_begin("an allreduce of large counts");
    wipe(first, 0, BYTES / 16 * 8);
    wipe(!first, BYTES / 16 * 8, BYTES);
    MPI_Allreduce_c(MPI_IN_PLACE, words, BYTES, MPI_UINT8_T, MPI_MIN, MPI_COMM_WORLD);
    expect_numbered(0);

    /* Two ranks combine once, so it need not be associative. */
    test_begin("an allreduce of large counts with a user's operation");
    MPI_Op_create_c(neither, true, &op);
    MPI_Iallreduce_c(MPI_IN_PLACE, words, BYTES, MPI_UINT8_T, op, MPI_COMM_WORLD, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Op_free(&op);
    expect_numbered(UINT64_MAX);
}

/* A virtual machine can take minutes to supply so many pages, so each part has its own time. */
static void fill(void)
{
    enum { PART = 1 << 24 };
    const uint64_t mask = world.rank == 0 ? UINT64_MAX : 0;

    for (size_t first = 0; first < WORDS; first += PART) {
        test_begin("filling the buffer");
        for (size_t i = first; i < min_size(first + PART, WORDS); i++)
            words[i] = i & mask;
    }
}

static unsigned long long calls(void)
{
    return counter("blocking_calls") + counter("nonblocking_calls") + counter("persistent_calls");
}

CASE(large_counts, counts_and_displacements_may_pass_2_to_the_31)
{
    const size_t bytes = (WORDS + 1) * sizeof *words;
    unsigned long long before = calls();

    words = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    EXPECT(world.size == 2 && words != MAP_FAILED);
    madvise(words, bytes, MADV_HUGEPAGE);
    fill();
    move_everything(world.rank == 0);
    move_the_end(world.rank == 0);
    reduce_everything(world.rank == 0);
    EXPECT(calls() - before == 8);
    munmap(words, bytes);
}

#endif
