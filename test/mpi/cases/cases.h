/* The directed tests, which `directed NAME...` runs by their own or their group's name.
 * A case runs on all ranks. Afterwards, newcoll must have served every trial that it started.
 */
#ifndef NEWCOLL_TEST_MPI_CASES_H
#define NEWCOLL_TEST_MPI_CASES_H

#include "test/mpi/support.h"

typedef struct {
    const char *group, *name;
    void (*run)(void);
} case_t;

/* Defines a case, and lists it in a section of its own that the linker gathers. */
#define CASE(group, name)                                                                          \
    static void name(void);                                                                        \
    __attribute__((used, section("cases"))) static const case_t *const name##_entry =              \
        &(const case_t){#group, #name, name};                                                      \
    static void name(void)

/* So many requests at once still fit a PML with few tags: see tags.c. */
enum { FEW_PERSISTENT = 6 };

extern testbed_t world;

/* The same on all ranks, and for each case whichever others run. For the main thread. */
extern rng_t rng;

/* An unused communicator of all ranks: a periodic ring, or an inter-communicator with a third of
 * them on side 0. */
testbed_t fresh_testbed(bool inter);

testbed_t testbed_with_info(const char *key, const char *value);

/* Makes a call in each form, so that the communicator has what it keeps. */
void warm_up(const testbed_t *testbed);

/* The `index`-th call of the table of operations and forms, with a new seed and root. */
recipe_t table_recipe(int index, types_t types, size_t bytes);

/* A random call of at most `largest` bytes. */
recipe_t any_recipe(const testbed_t *testbed, form_t form, size_t largest);

trial_t prepare(const testbed_t *testbed, recipe_t recipe);
void start(trial_t *trial);
void finish(trial_t *trial); /* waits, and compares every byte */
void retire(trial_t *trial); /* finishes and frees */
void run(const testbed_t *testbed, recipe_t recipe);

/* For calls that may fail. `attempt` takes a created trial to its end, and gives an error class. */
void return_errors(MPI_Comm comm);
int attempt(trial_t *trial);

/* A batch of random calls; safe in threads. */
void run_batch(const testbed_t *testbed, rng_t own, int trials, size_t largest);

/* Over all ranks. */
unsigned long long counter_sum(const char *name);

#endif
