/* To unwind the stack takes microseconds. So each *path* from a frame up to its caller is unwound
 * once, and noted as the places on the stack that hold its return addresses. A later call from the
 * same frame only compares those few words.
 */
#include "ompi/mca/common/newcoll/record/callers.h"

#include <link.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unwind.h>

enum { PATHS = 512, WAYS = 8, LONGEST_PATH = 8 };

typedef struct {
    const uintptr_t *frame; /* its highest word */
    size_t entry;
    int length;
    uint16_t places[LONGEST_PATH]; /* in words above the frame */
    uintptr_t returns[LONGEST_PATH];
    caller_t caller;
} path_t;

/* The loader's lock is never taken under this one. */
static struct {
    pthread_mutex_t lock;
    path_t paths[PATHS];
    size_t noted;
    stored_object_t objects[MOST_OBJECTS];
    uint32_t object_count;
} known = {.lock = PTHREAD_MUTEX_INITIALIZER};

typedef struct {
    path_t path;
    bool can_be_noted, has_caller;
    uintptr_t address; /* of the frame that is being looked at */
    stored_object_t object;
} search_t;

static bool is_part_of_mpi(const char *path)
{
    static const char *const prefixes[] = {"libmpi.",      "libmpi_",    "libopen_mpi.",
                                           "libopen-pal.", "liboshmem.", "libnewscoll_",
                                           "libmca_",      "mca_"};
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;

    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (strncmp(name, prefixes[i], strlen(prefixes[i])) == 0)
            return true;
    return false;
}

static void read_build_id(const struct dl_phdr_info *info, const ElfW(Phdr) * segment,
                          stored_object_t *object)
{
    const char *at = (const char *)(info->dlpi_addr + segment->p_vaddr);
    const char *end = at + segment->p_memsz;
    size_t unit = segment->p_align == 8 ? 8 : 4;

    while (end - at >= (ptrdiff_t)sizeof(ElfW(Nhdr))) {
        const ElfW(Nhdr) *note = (const ElfW(Nhdr) *)at;
        const char *value = at + round_up(sizeof *note + note->n_namesz, unit);

        at = value + round_up(note->n_descsz, unit);
        if (at <= end && note->n_type == NT_GNU_BUILD_ID && note->n_namesz == sizeof "GNU" &&
            memcmp(note + 1, "GNU", sizeof "GNU") == 0)
            memcpy(object->build_id, value, min_size(note->n_descsz, sizeof object->build_id));
    }
}

/* The loader has no name for the program, and a relative one for a library found by such a path. */
static void read_path(const char *name, stored_object_t *object)
{
    char *whole = *name == '/' ? NULL : realpath(*name ? name : "/proc/self/exe", NULL);

    snprintf(object->path, sizeof object->path, "%s", whole ? whole : name);
    free(whole);
}

static int look_at_object(struct dl_phdr_info *info, size_t bytes, void *context)
{
    search_t *search = context;
    const ElfW(Phdr) *first = info->dlpi_phdr, *end = first + info->dlpi_phnum, *segment = first;

    (void)bytes;
    while (segment < end &&
           (segment->p_type != PT_LOAD ||
            search->address - 1 - info->dlpi_addr - segment->p_vaddr >= segment->p_memsz))
        segment++;
    if (segment == end)
        return 0;
    if (is_part_of_mpi(info->dlpi_name))
        return 1;
    search->has_caller = true;
    search->path.caller.address = search->address - info->dlpi_addr;
    read_path(info->dlpi_name, &search->object);
    for (segment = first; segment < end; segment++)
        if (segment->p_type == PT_NOTE)
            read_build_id(info, segment, &search->object);
    return 1;
}

/* A return address lies below `top`, in the frame of the function that will return to it. These two
 * read other functions' frames, between which a sanitizer keeps its guards. */
static __attribute__((no_sanitize_address)) bool extend(path_t *path, const uintptr_t *top,
                                                        uintptr_t address)
{
    size_t lowest = path->length ? path->places[path->length - 1] + 1U : 0;
    size_t place = (size_t)(top - path->frame);

    if (path->length == LONGEST_PATH || place > UINT16_MAX)
        return false;
    while (place-- > lowest) {
        if (path->frame[place] == address) {
            path->places[path->length] = (uint16_t)place;
            path->returns[path->length++] = address;
            return true;
        }
    }
    return false;
}

static __attribute__((no_sanitize_address)) bool is_on_stack(const path_t *path)
{
    for (int i = 0; i < path->length; i++)
        if (path->frame[path->places[i]] != path->returns[i])
            return false;
    return true;
}

/* Code that is in no object, such as a just-in-time compiler's, is the caller but has no name. */
static _Unwind_Reason_Code look_at_frame(struct _Unwind_Context *frame, void *context)
{
    search_t *search = context;
    uintptr_t top = _Unwind_GetCFA(frame);

    if (top <= (uintptr_t)search->path.frame)
        return _URC_NO_REASON;
    search->address = _Unwind_GetIP(frame);

    bool is_found = extend(&search->path, (const uintptr_t *)top, search->address);
    bool is_in_mpi = dl_iterate_phdr(look_at_object, search) && !search->has_caller;

    /* Not every processor keeps the first return address at the top of its frame. That one matters
     * only if a binding has jumped to the engine, and so left no frame of its own. */
    search->can_be_noted &= is_found || (is_in_mpi && top == (uintptr_t)(search->path.frame + 1));
    return is_in_mpi ? _URC_NO_REASON : _URC_END_OF_STACK;
}

static uint8_t number_of(const stored_object_t *object)
{
    uint32_t number = 0;

    while (number < known.object_count &&
           memcmp(&known.objects[number], object, sizeof *object) != 0)
        number++;
    if (number == MOST_OBJECTS)
        return NO_OBJECT;
    if (number == known.object_count)
        known.objects[known.object_count++] = *object;
    return (uint8_t)number;
}

static caller_t unwind(const void *frame, size_t entry, path_t *ways)
{
    search_t search = {.path = {.frame = frame, .entry = entry}, .can_be_noted = true};
    caller_t *caller = &search.path.caller;
    size_t way = 0;

    _Unwind_Backtrace(look_at_frame, &search);
    pthread_mutex_lock(&known.lock);
    caller->object = search.has_caller ? number_of(&search.object) : NO_OBJECT;
    if (caller->object == NO_OBJECT)
        caller->address = 0;
    while (way < WAYS && ways[way].frame)
        way++;
    if (search.can_be_noted && search.path.length > 0)
        ways[way < WAYS ? way : known.noted++ % WAYS] = search.path;
    pthread_mutex_unlock(&known.lock);
    return *caller;
}

caller_t callers_find(const void *top, size_t entry)
{
    const uintptr_t *frame = (const uintptr_t *)top - 1;
    const uint64_t key[] = {(uintptr_t)frame, entry};
    path_t *ways = &known.paths[hash_words(key, sizeof key) % (PATHS / WAYS) * WAYS];
    size_t way = 0;

    pthread_mutex_lock(&known.lock);
    while (way < WAYS &&
           (ways[way].frame != frame || ways[way].entry != entry || !is_on_stack(&ways[way])))
        way++;

    caller_t caller = ways[way % WAYS].caller;
    pthread_mutex_unlock(&known.lock);
    return way < WAYS ? caller : unwind(frame, entry, ways);
}

uint32_t callers_list_objects(stored_object_t objects[MOST_OBJECTS])
{
    pthread_mutex_lock(&known.lock);
    uint32_t count = known.object_count;

    memcpy(objects, known.objects, count * sizeof *objects);
    pthread_mutex_unlock(&known.lock);
    return count;
}
