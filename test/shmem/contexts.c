/* A team's context numbers PEs as the team does, in every kind of call, and other contexts go on
 * numbering them as the job does. */
#include <shmem.h>

#include "core/base/numbers.h"
#include "test/shmem/scenarios.h"
#include "test/shmem/trial.h"

#ifdef SHMEM_TEAM_WORLD

/* A word for each kind of call. It starts as the mark of the PE that holds it. */
enum {
    PUT,
    PUT_NBI,
    IPUT,
    SIGNAL,
    SIGNAL_NBI,
    SET,
    ADD,
    AND,
    OR,
    XOR,
    FETCH_ADD,
    FETCH_AND,
    FETCH_OR,
    FETCH_XOR,
    SWAP,
    COMPARE_SWAP,
    GET,
    GET_NBI,
    WORDS
};

static uint64_t *words, *signals;

static uint64_t mark_of(int pe)
{
    return UINT64_C(1) << pe;
}

/* Adding, or, and xor join the two marks, since no PE is its own neighbour. */
static uint64_t word_after(int kind, uint64_t own, uint64_t writer)
{
    switch (kind) {
    case ADD:
    case OR:
    case XOR:
    case FETCH_ADD:
    case FETCH_OR:
    case FETCH_XOR:
        return own | writer;
    case AND:
    case FETCH_AND:
        return 0;
    case GET:
    case GET_NBI:
        return own;
    default:
        return writer;
    }
}

static void write_to(shmem_ctx_t context, int number, const uint64_t *mark)
{
    shmem_ctx_uint64_p(context, &words[PUT], *mark, number);
    shmem_ctx_uint64_put_nbi(context, &words[PUT_NBI], mark, 1, number);
    shmem_ctx_uint64_iput(context, &words[IPUT], mark, 1, 1, 1, number);
    shmem_ctx_fence(context);
#if OSHMEM_MAJOR_VERSION >= 6
    shmem_ctx_uint64_put_signal(context, &words[SIGNAL], mark, 1, &signals[0], 1, SHMEM_SIGNAL_ADD,
                                number);
    shmem_ctx_uint64_put_signal_nbi(context, &words[SIGNAL_NBI], mark, 1, &signals[1], 1,
                                    SHMEM_SIGNAL_ADD, number);
    /* On a node, its atomic_set fails an assertion of UCX, on any context. */
    shmem_ctx_uint64_p(context, &words[SET], *mark, number);
#else /* which has only stubs for signals */
    shmem_ctx_uint64_put(context, &words[SIGNAL], mark, 1, number);
    shmem_ctx_uint64_put(context, &words[SIGNAL_NBI], mark, 1, number);
    shmem_ctx_uint64_atomic_set(context, &words[SET], *mark, number);
#endif
    shmem_ctx_uint64_atomic_add(context, &words[ADD], *mark, number);
    shmem_ctx_uint64_atomic_and(context, &words[AND], *mark, number);
    shmem_ctx_uint64_atomic_or(context, &words[OR], *mark, number);
    shmem_ctx_uint64_atomic_xor(context, &words[XOR], *mark, number);
}

/* Open MPI has only stubs for the atomics that end in _nbi. */
static void fetch_from(shmem_ctx_t context, int number, uint64_t mark, uint64_t theirs,
                       uint64_t *got)
{
    got[FETCH_ADD] = shmem_ctx_uint64_atomic_fetch_add(context, &words[FETCH_ADD], mark, number);
    got[FETCH_AND] = shmem_ctx_uint64_atomic_fetch_and(context, &words[FETCH_AND], mark, number);
    got[FETCH_OR] = shmem_ctx_uint64_atomic_fetch_or(context, &words[FETCH_OR], mark, number);
    got[FETCH_XOR] = shmem_ctx_uint64_atomic_fetch_xor(context, &words[FETCH_XOR], mark, number);
    got[SWAP] = shmem_ctx_uint64_atomic_swap(context, &words[SWAP], mark, number);
    got[COMPARE_SWAP] =
        shmem_ctx_uint64_atomic_compare_swap(context, &words[COMPARE_SWAP], theirs, mark, number);
    got[GET] = shmem_ctx_uint64_g(context, &words[GET], number);
    shmem_ctx_uint64_get_nbi(context, &got[GET_NBI], &words[GET_NBI], 1, number);
}

/* Each PE calls on the next, which has this number on the context. */
static void verify_ring(shmem_ctx_t context, shmem_team_t team, int number)
{
    int me = shmem_my_pe(), pes = shmem_n_pes();
    uint64_t own = mark_of(me), next = mark_of((me + 1) % pes), got[WORDS] = {0};
    shmem_team_t found;

    expect(shmem_ctx_get_team(context, &found) == 0 && found == team, "a context has another team");
    for (int kind = 0; kind < WORDS; kind++)
        words[kind] = own;
    meet();
    write_to(context, number, &own);
    fetch_from(context, number, own, next, got);
    shmem_ctx_quiet(context);
    meet();
    for (int kind = 0; kind < WORDS; kind++) {
        expect(words[kind] == word_after(kind, own, mark_of((me + pes - 1) % pes)),
               "call %d on a context wrote to a wrong PE", kind);
        expect(kind < FETCH_ADD || got[kind] == next, "call %d on a context read a wrong PE", kind);
    }
}

static shmem_team_t reversed_world(void)
{
    int pes = shmem_n_pes();
    shmem_team_t team;

    expect(shmem_team_split_strided(SHMEM_TEAM_WORLD, pes - 1, -1, pes, NULL, 0, &team) == 0,
           "no team of all PEs in reverse");
    return team;
}

static shmem_ctx_t context_on(shmem_team_t team, long options)
{
    shmem_ctx_t context;

    expect(shmem_team_create_ctx(team, options, &context) == 0, "no context with options %ld",
           options);
    return context;
}

static void allocate(void)
{
    words = (uint64_t *)words_allocate((size_t)2 * WORDS);
    signals = (uint64_t *)words_allocate(4);
}

/* On two PEs or more. */
void scenario_contexts(void)
{
    static const long options[] = {0, SHMEM_CTX_PRIVATE, SHMEM_CTX_SERIALIZED};
    int pes = shmem_n_pes(), next = (shmem_my_pe() + 1) % pes;
    shmem_team_t team = reversed_world();

    allocate();
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        shmem_ctx_t context = context_on(team, options[i]);

        verify_ring(context, team, pes - 1 - next);
        shmem_ctx_destroy(context);
    }
    verify_ring(context_on(SHMEM_TEAM_WORLD, 0), SHMEM_TEAM_WORLD, next);
    verify_ring(SHMEM_CTX_DEFAULT, SHMEM_TEAM_WORLD, next);

    /* Destroying a team completes what its contexts have begun. */
    uint64_t own = mark_of(shmem_my_pe());
    meet();
    shmem_ctx_uint64_put_nbi(context_on(team, 0), &words[GET], &own, 1, pes - 1 - next);
    shmem_team_destroy(team);
    meet();
    expect(words[GET] == mark_of((shmem_my_pe() + pes - 1) % pes), "a put died with its team");
}

/* On two PEs or more of one node: over TCP, Open MPI cannot finalize with a context of its own. */
void scenario_plain_context(void)
{
    shmem_ctx_t plain;

    allocate();
    expect(shmem_ctx_create(0, &plain) == 0, "Open MPI gave no context");
    context_on(reversed_world(), 0);
    verify_ring(plain, SHMEM_TEAM_WORLD, (shmem_my_pe() + 1) % shmem_n_pes());
    shmem_ctx_destroy(plain);
}

/* Must stop the job: the PE exists, but not in the team. */
void scenario_context_stranger(void)
{
    static int word;
    shmem_team_t alone;

    shmem_team_split_strided(SHMEM_TEAM_WORLD, 0, 1, 1, NULL, 0, &alone);
    if (alone != SHMEM_TEAM_INVALID)
        shmem_ctx_int_p(context_on(alone, 0), &word, 1, 1);
}

#endif
