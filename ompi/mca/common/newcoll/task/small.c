#include "ompi/mca/common/newcoll/task/small.h"

#include "ompi/mca/common/newcoll/openmpi/pml.h"
#include "ompi/mca/common/newcoll/runtime/settings.h"
#include "ompi/mca/common/newcoll/task/link_speed.h"
#include "ompi/mca/common/newcoll/task/execution.h"

/* A call is in one of so many slots in a row. */
enum { WAYS = 4 };

/* With a buffer's tables, all that a lowered plan depends on. */
typedef struct {
    const policy_t *policy;
    size_t units[SPACE_OUTPUT + 1]; /* bytes of a block, or with tables of an element */
    size_t element;
    uint64_t rest;
} signature_t;

/* One allocation, with the moves and then the tables. */
typedef struct small_call {
    signature_t signature;
    int users;          /* the team's table, and each small_t */
    lowered_t *lowered; /* NULL if the plan cannot be lowered */
    const algorithm_t *algorithm;
    size_t bytes;
    int *tables;
} small_call_t;

/* A call as the program spelt it. Only predefined types and operations are noted, since another's
 * handle may come back with a new meaning. */
typedef struct repeat {
    small_call_t *call; /* NULL if none is noted; it counts as no user */
    const policy_t *policy;
    const ompi_datatype_t *types[SPACE_OUTPUT + 1];
    size_t counts[SPACE_OUTPUT + 1];
    const ompi_op_t *op;
    uint64_t rest;
    arguments_t arguments;
} repeat_t;

enum { REPEATS = 16, LONGEST_REPEAT = 4 << 10 };

static uint64_t mix(uint64_t hash, uint64_t value)
{
    return (hash + value) * UINT64_C(0x9e3779b97f4a7c15);
}

/* Of a dense buffer. Its base need not lie in it, but its first block that is not empty does. */
static inline bool is_on_device(const arguments_t *arguments, space_t space)
{
    if (!COMPAT_KNOWS_DEVICES || arguments->blocks[space] == 0)
        return false;

    const newcoll_buffer_t *buffer = arguments_buffer(arguments, space);
    int blocks = arguments->blocks[space], first = 0;

    if (!buffer->displacements)
        return compat_is_device_memory(
            elements_first_byte((elements_t){(uintptr_t)buffer->base, buffer->type, 0}));
    while (first < blocks - 1 && buffer->counts[first] == 0)
        first++;
    return compat_is_device_memory(elements_first_byte(buffer_block(buffer, first)));
}

/* False unless the buffer is dense host memory, and its blocks are small. */
static inline bool open_buffer(small_t *small, const arguments_t *arguments, space_t space,
                               signature_t *signature, uint64_t *hash)
{
    const newcoll_buffer_t *buffer = arguments_buffer(arguments, space);
    size_t blocks = (size_t)arguments->blocks[space], count = 0;

    if (blocks == 0)
        return true;
    if (buffer->types || buffer->starts || !type_is_dense(buffer->type))
        return false;

    const opal_datatype_t *type = &buffer->type->super;
    uintptr_t origin = (uintptr_t)buffer->base + (uintptr_t)type->true_lb;
    size_t unit = signature->units[space] = type->size * (buffer->counts ? 1 : buffer->count);
    for (size_t i = 0; buffer->counts && i < blocks; i++) {
        count += (size_t)buffer->counts[i];
        *hash = 31 * *hash + count;
    }
    small->run.origins[space] = (char *)origin;
    *hash = mix(*hash, unit);
    return (buffer->counts ? count * unit <= blocks * node.geometry.chunk
                           : unit <= node.geometry.chunk) &&
           !is_on_device(arguments, space);
}

typedef enum { TABLES_MEASURE, TABLES_COPY, TABLES_COMPARE } table_action_t;

static inline int visit_table(const int *table, size_t blocks, table_action_t action, int *kept,
                              size_t *used)
{
    int differ = 0;

    for (size_t i = 0; table && i < blocks; i++, ++*used)
        if (action == TABLES_COPY)
            kept[*used] = table[i];
        else if (action == TABLES_COMPARE)
            differ |= kept[*used] ^ table[i];
    return differ;
}

/* Returns how many numbers the call's tables hold, or SIZE_MAX if they differ from `kept`. */
static inline size_t visit_tables(const arguments_t *arguments, table_action_t action, int *kept)
{
    const newcoll_buffer_t *send = &arguments->user->send, *receive = &arguments->user->receive;
    size_t inputs = (size_t)arguments->blocks[SPACE_INPUT], used = 0;
    size_t outputs = (size_t)arguments->blocks[SPACE_OUTPUT];
    int differ = visit_table(send->counts, inputs, action, kept, &used);

    differ |= visit_table(send->displacements, inputs, action, kept, &used);
    differ |= visit_table(receive->counts, outputs, action, kept, &used);
    differ |= visit_table(receive->displacements, outputs, action, kept, &used);
    return differ ? SIZE_MAX : used;
}

static inline bool matches(const small_call_t *call, const signature_t *signature,
                           const arguments_t *arguments)
{
    const signature_t *known = &call->signature;

    return known->rest == signature->rest && known->policy == signature->policy &&
           known->units[SPACE_INPUT] == signature->units[SPACE_INPUT] &&
           known->units[SPACE_OUTPUT] == signature->units[SPACE_OUTPUT] &&
           known->element == signature->element &&
           (!call->tables || visit_tables(arguments, TABLES_COMPARE, call->tables) != SIZE_MAX);
}

static bool needs_executor(const task_t *task)
{
    operation_t operation = task->call.operation;

    return link_speed_heeds(task) ||
           (operation_has_root(operation) && !operation_reduces(operation) &&
            team_may_halve(task->home->team, task->plan->longest_message));
}

typedef struct {
    spaces_t spaces;
    char *const *origins;
} binding_t;

static bool locate(void *context, range_t range, ptrdiff_t *offset)
{
    const binding_t *binding = context;
    const char *address = spaces_address(&binding->spaces, &range);

    *offset = (ptrdiff_t)((uintptr_t)address - (uintptr_t)binding->origins[range.space]);
    return address != NULL;
}

static small_call_t *lower_task(task_t *task, const small_t *small, const arguments_t *arguments)
{
    const team_t *team = task->home->team;
    const link_facts_t links = {.members = team->members,
                                .count = team->size,
                                .most_readers = MOST_READERS,
                                .cell_room = geometry_cell_room(&node.geometry),
                                .chunk = node.geometry.chunk,
                                .ring_bytes = node.geometry.ring_bytes};
    size_t list_bytes = task->plan && !needs_executor(task) ? lowered_bytes(task->plan, &links) : 0;
    size_t numbers = visit_tables(arguments, TABLES_MEASURE, NULL);
    small_call_t *call = malloc(sizeof *call + list_bytes + numbers * sizeof(int));

    if (!call)
        return NULL;
    *call = (small_call_t){.users = 1,
                           .algorithm = task->algorithm,
                           .bytes = task_bytes(task),
                           .tables = numbers ? (int *)((char *)(call + 1) + list_bytes) : NULL};
    visit_tables(arguments, TABLES_COPY, call->tables);
    if (list_bytes) {
        lowered_t *lowered = (lowered_t *)(call + 1);
        binding_t binding = {spaces_of(task->plan, &task->input, &task->output),
                             small->run.origins};

        lower(lowered, list_bytes, task->plan, &links);
        call->lowered = lowered_rebind(lowered, locate, &binding) ? lowered : NULL;
    }
    return call;
}

static inline void release(small_call_t *call)
{
    if (call && --call->users == 0)
        free(call);
}

static inline uint64_t spelling_of(const newcoll_call_t *user)
{
    return (uint64_t)user->root << 16 | (uint64_t)user->operation << 2 |
           (uint64_t)(user->receive.starts != NULL) << 15 |
           (uint64_t)(user->send.base == MPI_IN_PLACE) << 1 | (user->receive.base == MPI_IN_PLACE);
}

static inline repeat_t *repeat_of(const team_t *team, const newcoll_call_t *user)
{
    size_t mixed =
        5 * (size_t)user->operation + 3 * user->receive.count + ((uintptr_t)user->op >> 11);

    return &team->repeats[(mixed + (size_t)user->root) % REPEATS];
}

static bool is_plain(const arguments_t *arguments, space_t space)
{
    const newcoll_buffer_t *buffer = arguments_buffer(arguments, space);

    return arguments->blocks[space] == 0 || ompi_datatype_is_predefined(buffer->type);
}

/* Only from a call's second time on, since many communicators see none twice. */
static __attribute__((noinline)) void note_repeat(team_t *team, small_call_t *call,
                                                  arguments_t arguments)
{
    const newcoll_call_t *user = arguments.user;

    /* Whether a longer one is better offered depends on its address. */
    if (call->bytes > LONGEST_REPEAT || !is_plain(&arguments, SPACE_INPUT) ||
        !is_plain(&arguments, SPACE_OUTPUT) || (user->op && !ompi_op_is_intrinsic(user->op)) ||
        (!team->repeats && !(team->repeats = calloc(REPEATS, sizeof(repeat_t)))))
        return;
    *repeat_of(team, user) = (repeat_t){call,
                                        call->signature.policy,
                                        {user->send.type, user->receive.type},
                                        {user->send.count, user->receive.count},
                                        user->op,
                                        spelling_of(user),
                                        arguments};
}

static inline bool repeats(const repeat_t *repeat, const team_t *team, const newcoll_call_t *user,
                           arguments_t *arguments)
{
    if (!repeat->call || repeat->rest != spelling_of(user) ||
        repeat->policy != team_policy(team, user) || repeat->op != user->op ||
        repeat->types[SPACE_INPUT] != user->send.type ||
        repeat->types[SPACE_OUTPUT] != user->receive.type ||
        repeat->counts[SPACE_INPUT] != user->send.count ||
        repeat->counts[SPACE_OUTPUT] != user->receive.count)
        return false;
    *arguments = repeat->arguments;
    arguments->user = user;
    return (!repeat->call->tables ||
            visit_tables(arguments, TABLES_COMPARE, repeat->call->tables) != SIZE_MAX) &&
           !is_on_device(arguments, SPACE_INPUT) && !is_on_device(arguments, SPACE_OUTPUT);
}

/* For a call that came before just so, but for its addresses. This takes a fraction of the time of
 * reading its arguments. */
static inline bool reopen(small_t *small, team_t *team, const newcoll_call_t *user,
                          arguments_t *arguments)
{
    OPAL_THREAD_LOCK(&node.lock);
    const repeat_t *repeat = team->repeats ? repeat_of(team, user) : NULL;
    small->call = repeat && repeats(repeat, team, user, arguments) ? repeat->call : NULL;
    if (small->call)
        small->call->users++;
    OPAL_THREAD_UNLOCK(&node.lock);
    small->run.origins[SPACE_INPUT] = (char *)user->send.base;
    small->run.origins[SPACE_OUTPUT] = (char *)user->receive.base;
    return small->call;
}

/* The oldest call of the row makes room. NULL when memory is exhausted. */
static __attribute__((noinline)) small_call_t *add(team_t *team, small_call_t **row,
                                                   const small_t *small, signature_t signature,
                                                   arguments_t arguments)
{
    task_t *task =
        task_open(&team->lanes[LANE_BLOCKING], team->blocking_form, signature.policy, &arguments);

    if (!task)
        return NULL;

    small_call_t *call = task_plan_alone(task) ? lower_task(task, small, &arguments) : NULL;
    task_close(task);
    if (!call)
        return NULL;
    call->signature = signature;
    for (int i = 0; team->repeats && i < REPEATS; i++)
        if (team->repeats[i].call == row[WAYS - 1])
            team->repeats[i].call = NULL;
    release(row[WAYS - 1]);
    memmove(row + 1, row, (WAYS - 1) * sizeof *row);
    return *row = call;
}

/* An active set's dense buffers count bytes. */
static inline bool is_better_offered(const team_t *team, const newcoll_call_t *call)
{
    return !call->op && team_copies_between_heaps(team, call->receive.base, call->receive.count);
}

static inline void open_call(small_t *small, team_t *team, const arguments_t *arguments)
{
    signature_t signature = {
        .policy = team_policy(team, arguments->user),
        .element = arguments->reducer.element,
        .rest = (uint64_t)arguments->root << 16 | (uint64_t)arguments->user->operation << 2 |
                (uint64_t)team->link_is_known << 15 | (uint64_t)arguments->in_place << 1 |
                arguments->reducer.commutes};
    uint64_t hash = mix(0, signature.rest);

    if (team->remote_size || team->set_tags || settings.check ||
        is_better_offered(team, arguments->user) ||
        !open_buffer(small, arguments, SPACE_INPUT, &signature, &hash) ||
        !open_buffer(small, arguments, SPACE_OUTPUT, &signature, &hash))
        return;

    small_call_t **row = team->small_calls + (hash >> 48 & team->small_mask & ~(size_t)(WAYS - 1));
    small_call_t *call = NULL;
    OPAL_THREAD_LOCK(&node.lock);
    for (int way = 0; !call && way < WAYS && row[way]; way++)
        call = matches(row[way], &signature, arguments) ? row[way] : NULL;
    if (!call)
        call = add(team, row, small, signature, *arguments);
    else if (call->lowered)
        note_repeat(team, call, *arguments);
    if (call && call->lowered) {
        call->users++;
        small->call = call;
    }
    OPAL_THREAD_UNLOCK(&node.lock);
}

static __attribute__((noinline, flatten)) int
read_anew(small_t *small, team_t *team, const newcoll_call_t *user, arguments_t *arguments)
{
    if (operations[user->operation].partners == PARTNERS_NEIGHBOURS && !team->neighbours.sources &&
        !team_find_neighbours(team))
        return MPI_ERR_NO_MEM;

    int error = arguments_read(arguments, user,
                               (call_t){.rank = team->rank,
                                        .size = team->size,
                                        .remote_size = team->remote_size,
                                        .neighbours = &team->neighbours});
    if (!error)
        open_call(small, team, arguments);
    return error;
}

int small_read(small_t *small, team_t *team, const newcoll_call_t *user, arguments_t *arguments)
{
    if (!team)
        return MPI_ERR_NO_MEM;
    return reopen(small, team, user, arguments) ? MPI_SUCCESS
                                                : read_anew(small, team, user, arguments);
}

bool small_uses_pml(const small_t *small)
{
    return small->call->lowered->uses_pml;
}

void small_close(small_t *small)
{
    OPAL_THREAD_LOCK(&node.lock);
    release(small->call);
    OPAL_THREAD_UNLOCK(&node.lock);
}

bool small_start(small_t *small, const lane_t *lane, form_t form, const arguments_t *arguments)
{
    const small_call_t *call = small->call;

    OPAL_THREAD_LOCK(&node.lock);
    bool crowded = node.channel && channel_is_crowded(node.channel);
    OPAL_THREAD_UNLOCK(&node.lock);
    small->served.began = arguments->user->auxiliary ? 0 : count_begin();
    if (small->served.began)
        small->served = (served_t){kind_of(arguments->user->operation, false),
                                   form,
                                   call->algorithm,
                                   call->bytes,
                                   (call->lowered->uses_channel ? LINK_RING : 0U) |
                                       (call->lowered->uses_pml ? LINK_PML : 0U),
                                   small->served.began};
    return !crowded && !(small_uses_pml(small) && pml_may_overtake(lane->team, 0)) &&
           run_start(&small->run, call->lowered, lane, &arguments->reducer);
}

progress_t small_advance(small_t *small)
{
    progress_t progress = run_advance(&small->run);

    if (progress == PROGRESS_DONE && small->served.began)
        count_call(&small->served);
    return progress;
}
