/* What every test of the core needs: cmocka, and seeded random numbers. */
#ifndef NEWCOLL_TEST_CORE_HARNESS_H
#define NEWCOLL_TEST_CORE_HARNESS_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

/* cmocka 2 deprecates assertions whose successors cmocka 1 lacks. */
#define CMOCKA_DISABLE_DEPRECATION_WARNINGS
#include <cmocka.h>

#include "core/base/numbers.h"

#define TEST(name) static void name(void **state __attribute__((unused)))

/* A number that looks random and depends on `value` alone. */
uint64_t scramble(uint64_t value);

/* Makes the numbers that follow depend only on the seed and on `selection`: the arguments with
 * which the program runs just what follows. The text is borrowed. */
void random_restart(const char *selection);
void print_repeat_command(void);

/* NEWCOLL_SEED sets the seed. For one thread. */
size_t random_below(size_t bound);
int random_int(int bound);

#define RANDOM_ITEM(array) ((array)[random_below(COUNT_OF(array))])

#endif
