#include "ompi/mca/common/newcoll/data/arguments.h"

#include "ompi/mca/common/newcoll/data/view.h"

static bool is_empty(const newcoll_buffer_t *buffer, int blocks)
{
    if (blocks == 0)
        return true;
    if (buffer->starts)
        return buffer->starts[blocks] == 0;

    size_t count = buffer->count;
    for (int i = 0; buffer_has_counts(buffer) && count == 0 && i < blocks; i++)
        count = counts_at(buffer->counts, (size_t)i);
    return count == 0 || type_bytes(buffer->type) == 0;
}

bool arguments_are_void(const arguments_t *arguments, bool inter)
{
    const newcoll_call_t *user = arguments->user;

    return arguments->root == ROOT_ELSEWHERE ||
           (holds_on(operations[user->operation].dropped, inter) &&
            is_empty(&user->receive, arguments->blocks[SPACE_OUTPUT]) &&
            is_empty(&user->send, arguments->blocks[SPACE_INPUT]));
}

static void *copy_table(char **memory, const void *table, size_t bytes)
{
    if (!table)
        return NULL;
    *memory += round_up(bytes, sizeof(MPI_Aint));
    return memcpy(*memory - round_up(bytes, sizeof(MPI_Aint)), table, bytes);
}

static void copy_tables(newcoll_buffer_t *buffer, size_t blocks, char **memory)
{
    buffer->types = copy_table(memory, buffer->types, blocks * sizeof(ompi_datatype_t *));
    buffer->offsets = copy_table(memory, buffer->offsets, blocks * sizeof(MPI_Aint));
    buffer->counts = counts_like(buffer->counts, copy_table(memory, counts_data(buffer->counts),
                                                            counts_bytes(buffer->counts, blocks)));
    buffer->displacements = displacements_like(
        buffer->displacements, copy_table(memory, displacements_data(buffer->displacements),
                                          displacements_bytes(buffer->displacements, blocks)));
}

static void hold_all(const arguments_t *arguments, bool hold)
{
    for (space_t space = SPACE_INPUT; space <= SPACE_OUTPUT; space++) {
        const newcoll_buffer_t *buffer = arguments_buffer(arguments, space);

        type_hold(buffer->type, hold);
        for (int i = 0; buffer->types && i < arguments->blocks[space]; i++)
            type_hold(buffer->types[i], hold);
    }
    op_hold(arguments->reducer.op, hold);
}

__attribute__((noinline)) bool arguments_keep(arguments_t *arguments, kept_t *kept)
{
    size_t inputs = (size_t)arguments->blocks[SPACE_INPUT];
    size_t outputs = (size_t)arguments->blocks[SPACE_OUTPUT];
    newcoll_call_t *call = &kept->call;

    *call = *arguments->user;
    arguments->user = call;
    if (inputs == 0)
        call->send = (newcoll_buffer_t){0};
    if (outputs == 0)
        call->receive = (newcoll_buffer_t){0};
    if (buffer_has_counts(&call->send) || buffer_has_counts(&call->receive)) {
        char *memory = region_reserve(&kept->tables, (inputs + outputs) * 4 * sizeof(MPI_Aint));

        if (!memory)
            return false;
        copy_tables(&call->send, inputs, &memory);
        copy_tables(&call->receive, outputs, &memory);
    }
    hold_all(arguments, true);
    return true;
}

__attribute__((noinline)) void arguments_release(const arguments_t *arguments)
{
    hold_all(arguments, false);
}
