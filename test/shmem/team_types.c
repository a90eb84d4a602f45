/* Every collective of a team, for every type, by its typed name and by the generic one. */
#include <complex.h>
#include <mpi.h>
#include <shmem.h>
#include <string.h>

#include "core/base/numbers.h"
#include "test/shmem/scenarios.h"
#include "test/shmem/trial.h"

#ifdef SHMEM_TEAM_WORLD

enum { COUNT = 5, TARGET_STRIDE = 3, SOURCE_STRIDE = 2, BLANK = 0xee };
enum { ROOM = (MOST_PES * COUNT * TARGET_STRIDE + 1) * sizeof(long double) };

static _Alignas(long double) unsigned char source[ROOM], target[ROOM];

/* All PEs in reverse, so that no number is right by chance. */
static shmem_team_t team;
static size_t me, pes;

typedef enum {
    MOVE_BROADCAST,
    MOVE_COLLECT,
    MOVE_FCOLLECT,
    MOVE_ALLTOALL,
    MOVE_ALLTOALLS,
    MOVES
} move_t;

/* In a collect, member m gives m % 2 + 1 elements. */
#define MOVE(broadcast, collect, fcollect, alltoall, alltoalls)                                    \
    (move == MOVE_BROADCAST  ? broadcast(team, to, from, COUNT, (int)pes - 1)                      \
     : move == MOVE_COLLECT  ? collect(team, to, from, me % 2 + 1)                                 \
     : move == MOVE_FCOLLECT ? fcollect(team, to, from, COUNT)                                     \
     : move == MOVE_ALLTOALL ? alltoall(team, to, from, COUNT)                                     \
                             : alltoalls(team, to, from, TARGET_STRIDE, SOURCE_STRIDE, COUNT))

/* NOLINTBEGIN(bugprone-macro-parentheses): a type cannot have any */
#define DEFINE_MOVES(name, type, wide)                                                             \
    static int move_##name(move_t move, bool generic)                                              \
    {                                                                                              \
        type *to = (void *)target;                                                                 \
        const type *from = (void *)source;                                                         \
                                                                                                   \
        if (generic)                                                                               \
            return MOVE(shmem_broadcast, shmem_collect, shmem_fcollect, shmem_alltoall,            \
                        shmem_alltoalls);                                                          \
        return MOVE(shmem_##name##_broadcast, shmem_##name##_collect, shmem_##name##_fcollect,     \
                    shmem_##name##_alltoall, shmem_##name##_alltoalls);                            \
    }

#define DO_sum(a, b) ((a) + (b))
#define DO_prod(a, b) ((a) * (b))
#define DO_max(a, b) ((a) > (b) ? (a) : (b))
#define DO_min(a, b) ((a) < (b) ? (a) : (b))
#define DO_and(a, b) ((a) & (b))
#define DO_or(a, b) ((a) | (b))
#define DO_xor(a, b) ((a) ^ (b))

/* `wide` is a type in which the operation cannot overflow. */
#define DEFINE_REDUCTION(name, type, wide, unit, op)                                               \
    static void name##_##op##_is_right(bool generic)                                               \
    {                                                                                              \
        type *to = (void *)target, *from = (void *)source;                                         \
                                                                                                   \
        memset(target, BLANK, ROOM);                                                               \
        for (size_t i = 0; i < COUNT; i++)                                                         \
            from[i] = (type)(operand(me, i) * (unit));                                             \
        bool right = (generic ? shmem_##op##_reduce(team, to, from, COUNT)                         \
                              : shmem_##name##_##op##_reduce(team, to, from, COUNT)) == 0;         \
        for (size_t i = 0; i < COUNT; i++) {                                                       \
            type result = (type)(operand(0, i) * (unit));                                          \
                                                                                                   \
            for (size_t member = 1; member < pes; member++)                                        \
                result = (type)DO_##op((wide)result, (wide)(type)(operand(member, i) * (unit)));   \
            right &= to[i] == result;                                                              \
        }                                                                                          \
        count_call();                                                                              \
        expect(right &&target[COUNT * sizeof *to] == BLANK, "%s: no", __func__);                   \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

/* The tables of the standard: the types that have bitwise reductions, and the other real ones. */
/* clang-format off */
#define BITWISE_TYPES(X) \
    X(uchar, unsigned char, uintmax_t) X(ushort, unsigned short, uintmax_t) \
    X(uint, unsigned, uintmax_t) X(ulong, unsigned long, uintmax_t) \
    X(ulonglong, unsigned long long, uintmax_t) X(size, size_t, uintmax_t) \
    X(int8, int8_t, intmax_t) X(int16, int16_t, intmax_t) \
    X(int32, int32_t, intmax_t) X(int64, int64_t, intmax_t) \
    X(uint8, uint8_t, uintmax_t) X(uint16, uint16_t, uintmax_t) \
    X(uint32, uint32_t, uintmax_t) X(uint64, uint64_t, uintmax_t)
#define REAL_TYPES(X) \
    BITWISE_TYPES(X) \
    X(char, char, intmax_t) X(schar, signed char, intmax_t) X(short, short, intmax_t) \
    X(int, int, intmax_t) X(long, long, intmax_t) X(longlong, long long, intmax_t) \
    X(ptrdiff, ptrdiff_t, intmax_t) \
    X(float, float, float) X(double, double, double) X(longdouble, long double, long double)

#define BITWISE(name, type, wide) \
    EACH(name, type, wide, 1, and) EACH(name, type, wide, 1, or) EACH(name, type, wide, 1, xor)
#define ARITHMETIC(name, type, wide, unit) \
    EACH(name, type, wide, unit, sum) EACH(name, type, wide, unit, prod)
#define REAL(name, type, wide) \
    ARITHMETIC(name, type, wide, 1) EACH(name, type, wide, 1, max) EACH(name, type, wide, 1, min)
#define REDUCTIONS \
    BITWISE_TYPES(BITWISE) REAL_TYPES(REAL) \
    ARITHMETIC(complexf, float complex, float complex, 1 + I) \
    ARITHMETIC(complexd, double complex, double complex, 1 + I)
/* clang-format on */

/* Of both signs, and so small that all results are exact on up to 9 PEs. */
static short operand(size_t member, size_t index)
{
    return (short)((int)((member * (index + 1) + index) % 7) - 3);
}

REAL_TYPES(DEFINE_MOVES)

#define EACH DEFINE_REDUCTION
REDUCTIONS
#undef EACH

static int move_bytes(move_t move, bool generic)
{
    void *to = target;
    const void *from = source;

    (void)generic;
    return MOVE(shmem_broadcastmem, shmem_collectmem, shmem_fcollectmem, shmem_alltoallmem,
                shmem_alltoallsmem);
}

typedef struct {
    const char *name;
    size_t size;
    int (*move)(move_t move, bool generic);
} mover_t;

static unsigned char source_byte(size_t member, size_t offset)
{
    return (unsigned char)(member * 31 + offset * 7 + offset / 256);
}

/* The target that a call must leave, with its gaps and what follows it. */
static void predict(unsigned char *wanted, move_t move, size_t size)
{
    size_t to_stride = move == MOVE_ALLTOALLS ? TARGET_STRIDE : 1;
    size_t from_stride = move == MOVE_ALLTOALLS ? SOURCE_STRIDE : 1;
    size_t first = move >= MOVE_ALLTOALL ? me * COUNT : 0, placed = 0;

    memset(wanted, BLANK, ROOM);
    for (size_t member = move == MOVE_BROADCAST ? pes - 1 : 0; member < pes; member++)
        for (size_t i = 0; i < (move == MOVE_COLLECT ? member % 2 + 1 : COUNT); i++, placed++)
            for (size_t byte = 0; byte < size; byte++)
                wanted[placed * to_stride * size + byte] =
                    source_byte(member, (first + i) * from_stride * size + byte);
}

static void verify_moves(const mover_t *mover, bool generic)
{
    static unsigned char wanted[ROOM];

    for (size_t i = 0; i < ROOM; i++)
        source[i] = source_byte(me, i);
    for (move_t move = 0; move < MOVES; move++) {
        memset(target, BLANK, ROOM);
        predict(wanted, move, mover->size);
        expect(mover->move(move, generic) == 0 && memcmp(target, wanted, ROOM) == 0,
               "call %d on %s is wrong, by its %s name", move, mover->name,
               generic ? "generic" : "typed");
        count_call();
    }
}

/* Needs coll/newcoll. The operands' sum is rounded differently in nearly every order. */
static void verify_bits(void)
{
    enum { LONGEST = 40000 };
    static double operands[LONGEST], sum[LONGEST], by_mpi[LONGEST];
    MPI_Comm reversed;

    MPI_Comm_split(MPI_COMM_WORLD, 0, (int)me, &reversed);
    for (int i = 0; i < LONGEST; i++)
        operands[i] = 1.0 / (3 + shmem_my_pe() * 7 + i % 101);
    for (int count = LONGEST; count > 0; count /= 9) {
        shmem_double_sum_reduce(team, sum, operands, (size_t)count);
        count_call();
        MPI_Allreduce(operands, by_mpi, count, MPI_DOUBLE, MPI_SUM, reversed);
        expect(memcmp(sum, by_mpi, (size_t)count * sizeof *sum) == 0,
               "a team's sum of %d differs from MPI's", count);
    }
    MPI_Comm_free(&reversed);
}

#define LIST_MOVER(name, type, wide) {#name, sizeof(type), move_##name},
#define EACH(name, type, wide, unit, op) name##_##op##_is_right,

void scenario_team_types(void)
{
    static const mover_t movers[] = {{"bytes", 1, move_bytes}, REAL_TYPES(LIST_MOVER)};
    static void (*const reductions[])(bool generic) = {REDUCTIONS};
    int size = shmem_n_pes();

    expect(shmem_team_split_strided(SHMEM_TEAM_WORLD, size - 1, -1, size, NULL, 0, &team) == 0,
           "no team of all PEs in reverse");
    pes = (size_t)size;
    me = (size_t)(size - 1 - shmem_my_pe());
    for (int generic = 0; generic < 2; generic++) {
        for (size_t i = 0; i < COUNT_OF(movers); i++)
            verify_moves(&movers[i], generic);
        for (size_t i = 0; i < COUNT_OF(reductions); i++)
            reductions[i](generic);
    }
    verify_bits();
    shmem_team_destroy(team);
}

#endif
