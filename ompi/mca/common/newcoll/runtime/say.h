/* Messages to the user. Any thread may send one. */
#ifndef NEWCOLL_ENGINE_RUNTIME_SAY_H
#define NEWCOLL_ENGINE_RUNTIME_SAY_H

#include <stdbool.h>

#pragma GCC visibility push(default)

/* One line on stderr, after "newcoll: ". */
__attribute__((format(printf, 1, 2))) void newcoll_say(const char *format, ...);

/* The values of coll_newcoll_verbose from which a message appears. */
enum { VERBOSE_START_UP = 10, VERBOSE_CHOICES = 50 };

/* For a caller whose message takes work to compose. */
bool newcoll_is_verbose(int level);

/* One line on an output stream of Open MPI, if coll_newcoll_verbose is at least `level`. */
__attribute__((format(printf, 2, 3))) void newcoll_verbose(int level, const char *format, ...);

#pragma GCC visibility pop

/* The stream is open while the engine is. */
void verbose_open(int level);
void verbose_close(void);

#endif
