#include "tools/oracle/buffer.h"

#include "core/base/numbers.h"
#include "tools/util/errors.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { GUARD = 256 };

typedef struct block {
    const typemap_t *map;
    size_t count, bytes; /* of its data */
    size_t room;         /* the count that MPI gets */
    ptrdiff_t offset;    /* of its first element, from the origin */
} block_t;

typedef struct {
    ptrdiff_t low, high;
} span_t;

static span_t block_span(const block_t *block)
{
    ptrdiff_t reach = block->room ? (ptrdiff_t)(block->room - 1) * block->map->extent : 0;

    if (block->room == 0 || block->map->units == 0)
        return (span_t){block->offset, block->offset};
    return (span_t){block->offset + block->map->low + (reach < 0 ? reach : 0),
                    block->offset + block->map->high + (reach > 0 ? reach : 0)};
}

static size_t common_divisor(const size_t *numbers, int count)
{
    size_t divisor = 0;

    for (int i = 0; i < count; i++) {
        for (size_t rest = numbers[i], next; rest; divisor = rest, rest = next)
            next = divisor % rest;
    }
    return divisor;
}

static void draw_types(rng_t *rng, buffer_t *buffer, const contents_t *contents)
{
    bool each = contents->placement == PLACED_BY_BYTE;
    size_t count_of_nothing = rng_below(rng, 4);

    buffer->map_count = each ? buffer->blocks : !contents->map;
    buffer->maps = allocated(calloc((size_t)buffer->map_count + 1, sizeof *buffer->maps));
    for (int i = 0; i < buffer->map_count; i++)
        buffer->maps[i] =
            typemap_draw(rng, contents->types, &contents->unit,
                         common_divisor(contents->units + i, each ? 1 : buffer->blocks));
    for (int i = 0; i < buffer->blocks; i++) {
        const typemap_t *map = contents->map ? contents->map : &buffer->maps[each ? i : 0];

        buffer->places[i] =
            (block_t){.map = map,
                      .count = map->units ? contents->units[i] / map->units : count_of_nothing,
                      .bytes = contents->units[i] * contents->unit.bytes};
        buffer->places[i].room =
            buffer->places[i].count + (contents->spare ? contents->spare[i] : 0);
        buffer->counts[i] = (int)buffer->places[i].room;
    }
}

static void place_blocks(rng_t *rng, buffer_t *buffer, const contents_t *contents)
{
    bool free_hand = contents->placement != PLACED_IN_ORDER && contents->types == TYPES_ANY;
    bool shuffled = free_hand && rng_one_in(rng, 2), gaps = free_hand && rng_one_in(rng, 2);
    int *order = allocated(calloc((size_t)buffer->blocks, sizeof *order));
    ptrdiff_t next = gaps ? rng_between(rng, -5, 5) : 0;

    rng_order(shuffled ? rng : NULL, order, buffer->blocks);
    for (int i = 0; i < buffer->blocks; i++) {
        block_t *block = &buffer->places[order[i]];
        span_t span = block_span(block);

        if (contents->placement == PLACED_BY_BYTE) {
            block->offset = next - span.low;
            buffer->displacements[order[i]] = (int)block->offset;
            next += span.high - span.low;
        } else {
            block->offset = next * block->map->extent;
            buffer->displacements[order[i]] = (int)next;
            next += (ptrdiff_t)block->room;
        }
        next += gaps ? rng_between(rng, 0, 1) : 0;
    }
    free(order);
}

static void allocate(rng_t *rng, buffer_t *buffer, bool aligned)
{
    span_t all = {0, 0};
    size_t largest = 0;

    for (int i = 0; i < buffer->blocks; i++) {
        span_t span = block_span(&buffer->places[i]);

        all.low = span.low < all.low ? span.low : all.low;
        all.high = span.high > all.high ? span.high : all.high;
        largest = max_size(largest, buffer->places[i].bytes);
    }
    buffer->origin =
        GUARD - all.low + (!aligned && rng_one_in(rng, 4) ? rng_between(rng, 1, 15) : 0);
    buffer->bytes = round_up((size_t)(buffer->origin + all.high) + GUARD, sizeof(uint64_t));
    buffer->actual = allocated(malloc(buffer->bytes));
    buffer->expected = allocated(malloc(buffer->bytes));
    buffer->packed = allocated(malloc(largest + sizeof(uint64_t)));
    buffer->argument = buffer->actual + buffer->origin;
}

buffer_t buffer_draw(rng_t rng, const contents_t *contents)
{
    size_t blocks = (size_t)contents->blocks;
    size_t types = max_size(blocks, (size_t)contents->fewest_types);
    buffer_t buffer = {.blocks = contents->blocks,
                       .counts = allocated(calloc(blocks, sizeof(int))),
                       .displacements = allocated(calloc(blocks, sizeof(int))),
                       .wide_displacements = allocated(calloc(blocks, sizeof(MPI_Aint))),
                       .types = allocated(calloc(types, sizeof(MPI_Datatype))),
                       .places = allocated(calloc(blocks, sizeof(block_t)))};

    draw_types(&rng, &buffer, contents);
    place_blocks(&rng, &buffer, contents);
    allocate(&rng, &buffer, contents->aligned);
    if (contents->types == TYPES_ANY && rng_one_in(&rng, 8)) {
        for (int i = 0; i < buffer.map_count; i++)
            typemap_make_absolute(&buffer.maps[i], buffer.argument);
        buffer.argument = MPI_BOTTOM;
    }
    for (int i = 0; i < buffer.blocks; i++) {
        buffer.types[i] = buffer.places[i].map->type;
        buffer.wide_displacements[i] = buffer.displacements[i];
    }
    return buffer;
}

void buffer_spoil_counts(buffer_t *buffer)
{
    for (int i = 0; i < buffer->blocks; i++)
        buffer->wide_displacements[i] = buffer->counts[i] = buffer->displacements[i] = -1;
}

void buffer_forget_arguments(buffer_t *buffer)
{
    for (int i = 0; i < buffer->map_count; i++)
        typemap_free_type(&buffer->maps[i]);
    buffer_spoil_counts(buffer);
}

void buffer_free(buffer_t *buffer)
{
    void *owned[] = {buffer->counts,   buffer->displacements, buffer->types,
                     buffer->maps,     buffer->places,        buffer->actual,
                     buffer->expected, buffer->packed,        buffer->wide_displacements};

    for (int i = 0; i < buffer->map_count; i++)
        typemap_free(&buffer->maps[i]);
    for (size_t i = 0; i < COUNT_OF(owned); i++)
        free(owned[i]);
}

/* Rounds `bytes` up to whole words. No two words of one fill are equal. */
static void fill(char *memory, size_t bytes, rng_t rng)
{
    uint64_t word = rng_next(&rng), step = rng_next(&rng) | 1;

    for (size_t done = 0; done < bytes; done += sizeof word, word += step)
        memcpy(memory + done, &word, sizeof word);
}

void buffer_reset(buffer_t *buffer, rng_t rng)
{
    fill(buffer->actual, buffer->bytes, rng);
    fill(buffer->expected, buffer->bytes, rng);
}

static void unpack(const buffer_t *buffer, const block_t *block, char *twin)
{
    typemap_unpack(block->map, twin + buffer->origin + block->offset, block->count, buffer->packed);
}

void buffer_pack_noise(buffer_t *buffer, int block, rng_t rng)
{
    fill(buffer->packed, buffer->places[block].bytes, rng);
}

void buffer_expect(buffer_t *buffer, int block)
{
    unpack(buffer, &buffer->places[block], buffer->expected);
}

void buffer_provide(buffer_t *buffer, int block)
{
    buffer_expect(buffer, block);
    unpack(buffer, &buffer->places[block], buffer->actual);
}

size_t buffer_data_bytes(const buffer_t *buffer)
{
    size_t bytes = 0;

    for (int i = 0; i < buffer->blocks; i++)
        bytes += buffer->places[i].bytes;
    return bytes;
}

static void excuse(const buffer_t *buffer, const block_t *block, size_t first, size_t end)
{
    ptrdiff_t offset = buffer->origin + block->offset + (ptrdiff_t)first * block->map->extent;

    typemap_copy(block->map, buffer->expected + offset, buffer->actual + offset, end - first);
}

void buffer_excuse(const buffer_t *buffer, int block)
{
    excuse(buffer, &buffer->places[block], 0, buffer->places[block].count);
}

void buffer_excuse_spare(const buffer_t *buffer)
{
    for (int i = 0; i < buffer->blocks; i++)
        excuse(buffer, &buffer->places[i], buffer->places[i].count, buffer->places[i].room);
}

bool buffer_is_right(const buffer_t *buffer, const char *name)
{
    size_t wrong = 0, first = 0;

    if (buffer->bytes == 0 || memcmp(buffer->actual, buffer->expected, buffer->bytes) == 0)
        return true;
    for (size_t i = 0; i < buffer->bytes; i++)
        if (buffer->actual[i] != buffer->expected[i] && wrong++ == 0)
            first = i;
    fprintf(stderr, "%zu wrong bytes in the %s buffer%s, from offset %td on:\n", wrong, name,
            buffer->argument == MPI_BOTTOM ? " (MPI_BOTTOM)" : "",
            (ptrdiff_t)first - buffer->origin);
    for (int i = 0; i < buffer->blocks; i++) {
        const block_t *block = &buffer->places[i];
        span_t span = block_span(block);

        fprintf(stderr, "  block %d: %zu bytes within %td..%td; count %zu, extent %td, %zu runs\n",
                i, block->bytes, span.low, span.high, block->count, block->map->extent,
                block->map->run_count);
    }
    return false;
}
