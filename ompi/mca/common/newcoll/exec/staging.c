#include "ompi/mca/common/newcoll/exec/staging.h"

#include <stdatomic.h>

#include "ompi/mca/common/newcoll/data/pool.h"

static atomic_size_t bytes_in_use;
static atomic_int wholes_in_use;

static void count(size_t bytes, int sign)
{
    bytes_in_use += (size_t)sign * bytes;
    if (bytes > FRAGMENT_BYTES)
        wholes_in_use += sign;
}

/* A whole message is staged only once its send is posted, so it never holds its memory for long. */
staging_t staging_take(char **memory, size_t bytes, bool urgent)
{
    if (bytes_in_use + bytes > MOST_STAGING &&
        (bytes > FRAGMENT_BYTES ? wholes_in_use > 0 : !urgent))
        return STAGING_LATER;
    if (!(*memory = pool_take(bytes)))
        return urgent ? STAGING_NO_MEMORY : STAGING_LATER;
    count(bytes, 1);
    return STAGING_TAKEN;
}

void staging_give(char *memory, size_t bytes)
{
    pool_give(memory, bytes);
    count(bytes, -1);
}

/* It takes no memory until it is written. */
char *staging_sink(void)
{
    static char sink[MOST_STAGING];

    return sink;
}
