/* Preloaded, this prints how often MPI_Init has called PMIx_Get. */
#include <dlfcn.h>
#include <mpi.h>
#include <stdio.h>

/* PMIx's own declaration has pointers to its types in the same places. */
typedef int get_t(const void *process, const char *key, const void *options, size_t count,
                  void *value);

get_t PMIx_Get;

static _Atomic int look_ups;

int PMIx_Get(const void *process, const char *key, const void *options, size_t count, void *value)
{
    get_t *real;

    *(void **)&real = dlsym(RTLD_NEXT, "PMIx_Get");
    look_ups++;
    return real(process, key, options, count, value);
}

int MPI_Init(int *argc, char ***argv)
{
    int result = PMPI_Init(argc, argv);

    printf("look-ups: %d\n", look_ups);
    return result;
}
