/* How a command ends early, with one line on stderr that starts "newcoll: ". */
#ifndef NEWCOLL_TOOLS_UTIL_ERRORS_H
#define NEWCOLL_TOOLS_UTIL_ERRORS_H

#include <stdbool.h>

#define PRINTF_LIKE __attribute__((format(printf, 1, 2)))

enum { EXIT_USAGE = 2 };

/* Names the running command, as in "newcoll bench". If it is `parallel`, every rank of a job runs
 * it, and the functions below that say "once" must be called by all ranks alike. */
void errors_set_command(const char *name, bool parallel);

/* Changes only the latter, for a time in which some ranks work without the others. */
void errors_set_parallel(bool parallel);

/* Prints once, and exits with 0. */
_Noreturn void exit_with_help(const char *text);

/* Prints once, points to --help, and exits with EXIT_USAGE. */
PRINTF_LIKE _Noreturn void usage_error(const char *format, ...);

/* Prints once, and exits with 1. */
PRINTF_LIKE _Noreturn void fail_together(const char *format, ...);

/* For a fault that this process alone may see. Exits with 1, which ends a job too. */
PRINTF_LIKE _Noreturn void fail(const char *format, ...);

/* Returns the result of an allocation, or fails if that is NULL. */
void *allocated(void *memory);

#endif
