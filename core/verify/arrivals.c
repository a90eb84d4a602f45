#include "core/verify/arrivals.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/numbers.h"

static uint64_t *set_of(const arrivals_t *arrivals, int rank)
{
    return arrivals->known + (size_t)rank * arrivals->words;
}

bool arrivals_init(arrivals_t *arrivals, int ranks)
{
    size_t words = divide_up((size_t)ranks, 64), all = words * (size_t)ranks + 1;

    *arrivals = (arrivals_t){.known = calloc(all, sizeof(uint64_t)), .words = words};
    for (int rank = 0; arrivals->known && rank < ranks; rank++)
        set_of(arrivals, rank)[rank / 64] = UINT64_C(1) << rank % 64;
    return arrivals->known != NULL;
}

void arrivals_free(arrivals_t *arrivals)
{
    free(arrivals->known);
    region_free(&arrivals->told);
}

bool arrivals_signal(arrivals_t *arrivals, int from, size_t signal)
{
    size_t bytes = arrivals->words * sizeof(uint64_t);
    char *told = region_reserve(&arrivals->told, (signal + 1) * bytes);

    if (told)
        memcpy(told + signal * bytes, set_of(arrivals, from), bytes);
    return told != NULL;
}

void arrivals_deliver(arrivals_t *arrivals, size_t signal, int to)
{
    const uint64_t *told = arrivals->told.data;

    for (size_t i = 0; i < arrivals->words; i++)
        set_of(arrivals, to)[i] |= told[signal * arrivals->words + i];
}

bool arrivals_knows(const arrivals_t *arrivals, int rank, int other)
{
    return set_of(arrivals, rank)[other / 64] >> other % 64 & 1;
}
