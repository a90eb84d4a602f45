/* What the MPI test programs share. A failed expectation ends the job. */
#ifndef NEWCOLL_TEST_MPI_SUPPORT_H
#define NEWCOLL_TEST_MPI_SUPPORT_H

#include "core/base/numbers.h"
#include "tools/oracle/batch.h"
#include "tools/util/counters.h"
#include "tools/util/errors.h"

#define EXPECT(condition)                                                                          \
    ((condition) ? (void)0                                                                         \
                 : fail("%s:%d: expected %s (%s)", __FILE__, __LINE__, #condition, test_label))

/* The *table* is every operation in every form. */
enum { OPERATIONS = OP_COUNT, TABLE = OPERATIONS * FORM_COUNT };

/* What is running and how to repeat it, for the end of every message. */
extern char test_label[400];

/* Sets the label. If the next test_begin is a minute in coming, prints it and ends the job. */
PRINTF_LIKE void test_begin(const char *format, ...);

/* Seeds the tests from NEWCOLL_SEED, or with a fixed number. */
uint64_t test_seed(void);

typedef struct {
    tally_t tally;
    unsigned long long refusals; /* of a forced algorithm */
    unsigned long long by_algorithm[KIND_COUNT];
} served_t;

/* What newcoll has counted so far. `forced` names each kind's algorithm, or holds NULL. */
served_t served_now(const char *const forced[KIND_COUNT]);

/* Since `before`, newcoll must have served all that `made` counts, by the forced algorithms. */
void expect_served(const served_t *before, const tally_t *made,
                   const char *const forced[KIND_COUNT]);

/* Whether stock ends such a call if a receiver names room for a block that is empty. The test of
 * bad habits would hang on stock if this said too much. */
bool stock_bears_room_for_empty_blocks(const recipe_t *recipe, const testbed_t *testbed);

/* Collective over MPI_COMM_WORLD: rank 0 prints "NAME SUM" for each of newcoll's counters. */
void print_counters(void);

#endif
