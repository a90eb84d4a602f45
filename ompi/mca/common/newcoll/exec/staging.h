/* Memory in which messages on the PML are packed and unpacked. It is bounded for all calls of the
 * process together, and any thread may take some.
 */
#ifndef NEWCOLL_ENGINE_EXEC_STAGING_H
#define NEWCOLL_ENGINE_EXEC_STAGING_H

#include <stdbool.h>
#include <stddef.h>

/* A message goes in fragments, so that a stage is short. Only a sender that needs no staging sends
 * a longer one whole, and none that is longer than the bound. */
enum { FRAGMENT_BYTES = 512 << 10, MOST_STAGING = 8 << 20 };

typedef enum { STAGING_TAKEN, STAGING_LATER, STAGING_NO_MEMORY } staging_t;

/* What a call needs next is `urgent`, and gets a fragment's worth even past the bound, since calls
 * could otherwise block each other. One whole message at a time gets past it too. */
staging_t staging_take(char **memory, size_t bytes, bool urgent);
void staging_give(char *memory, size_t bytes);

/* MOST_STAGING bytes that nobody reads, for messages that are only received to stay in step. */
char *staging_sink(void);

#endif
