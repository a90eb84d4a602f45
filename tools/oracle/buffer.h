/* One buffer argument of a call: its blocks, laid out at random between guard bytes, and a twin
 * that holds what every byte, gaps and guards too, should be after the call.
 */
#ifndef NEWCOLL_TOOLS_ORACLE_BUFFER_H
#define NEWCOLL_TOOLS_ORACLE_BUFFER_H

#include "tools/oracle/typemap.h"

typedef enum {
    PLACED_IN_ORDER,  /* one count, one type */
    PLACED_BY_EXTENT, /* as the v calls do */
    PLACED_BY_BYTE,   /* as the w calls do, with a type for each block */
} placement_t;

typedef struct {
    placement_t placement;
    types_t types;
    unit_t unit;
    int blocks;
    const size_t *units;  /* in each block */
    const size_t *spare;  /* if given, the elements that each block's count has beyond its data */
    const typemap_t *map; /* if given, the type of all blocks; it stays the caller's */
    bool aligned;         /* as malloc's memory is */
    int fewest_types;     /* the array of types is filled up to this with null pointers */
} contents_t;

/* A zeroed buffer has no blocks. */
typedef struct {
    void *argument; /* what MPI gets: the origin, or MPI_BOTTOM */
    int *counts, *displacements;
    MPI_Aint *wide_displacements;
    MPI_Datatype *types;

    int blocks, map_count;
    typemap_t *maps;
    struct block *places;
    size_t bytes;
    ptrdiff_t origin; /* from the start of `actual` */
    char *actual, *expected;
    char *packed; /* room for any one block */
} buffer_t;

buffer_t buffer_draw(rng_t rng, const contents_t *contents);
void buffer_spoil_counts(buffer_t *buffer); /* and the displacements */
void buffer_forget_arguments(buffer_t *buffer);
void buffer_free(buffer_t *buffer);

/* In this order before each call: noise everywhere, the blocks to send, the blocks to come.
 * A block's data is what `packed` holds. None of these allocates. */
void buffer_reset(buffer_t *buffer, rng_t rng);
void buffer_pack_noise(buffer_t *buffer, int block, rng_t rng);
void buffer_provide(buffer_t *buffer, int block);
void buffer_expect(buffer_t *buffer, int block);

/* The bytes of data in all blocks. */
size_t buffer_data_bytes(const buffer_t *buffer);

/* After the call: whatever the block holds is right; or whatever the spare elements of all do. */
void buffer_excuse(const buffer_t *buffer, int block);
void buffer_excuse_spare(const buffer_t *buffer);

/* Whether all bytes are as expected. If not, says on stderr which are not. */
bool buffer_is_right(const buffer_t *buffer, const char *name);

#endif
