#include "tools/commands/report/symbols.h"

#include "tools/util/errors.h"
#include "tools/util/text.h"

#include <dlfcn.h>
#include <dwarf.h>
#include <elfutils/libdwfl.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    const stored_object_t *object;
    Dwfl *session;
    Dwfl_Module *module; /* NULL if there is an obstacle */
    const char *obstacle;
} file_t;

typedef char *demangler_t(const char *name, char *room, size_t *length, int *status);

/* libdw would otherwise ask a server, and wait for it, about each library of the system. */
symbols_t symbols_open(void)
{
    unsetenv("DEBUGINFOD_URLS");
    return (symbols_t)TABLE_OF(const stored_object_t *, file_t);
}

static bool has_build_id(Dwfl_Module *module, const stored_object_t *object)
{
    uint8_t found[sizeof object->build_id] = {0};
    const unsigned char *bits;
    GElf_Addr unused;
    int bytes = dwfl_module_build_id(module, &bits, &unused);

    if (bytes > 0)
        memcpy(found, bits, min_size((size_t)bytes, sizeof found));
    return memcmp(found, object->build_id, sizeof found) == 0;
}

/* Returns the obstacle, or NULL. */
static const char *open_file(file_t *file)
{
    static const Dwfl_Callbacks callbacks = {.find_debuginfo = dwfl_standard_find_debuginfo};
    char path[sizeof file->object->path + 1] = "";
    struct stat status;

    memcpy(path, file->object->path, sizeof file->object->path);
    file->session = allocated(dwfl_begin(&callbacks));
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return "is not there";

    Dwfl_Module *module = dwfl_report_elf(file->session, path, path, -1, 0, true);
    dwfl_report_end(file->session, NULL, NULL);
    if (!module)
        return "cannot be read";
    if (!has_build_id(module, file->object))
        return "has changed since the job ran";
    file->module = module;
    return NULL;
}

/* The symbol table has only the function into which the caller may have been inlined. */
static const char *inlined_function(Dwfl_Module *module, Dwarf_Addr address)
{
    Dwarf_Addr bias;
    Dwarf_Die *unit = dwfl_module_addrdie(module, address, &bias), *scopes = NULL;
    int count = unit ? dwarf_getscopes(unit, address - bias, &scopes) : 0;
    const char *name = NULL;

    for (int i = 0; i < count && !name; i++)
        if (dwarf_tag(&scopes[i]) == DW_TAG_inlined_subroutine)
            name = dwarf_diename(&scopes[i]);
    free(scopes);
    return name;
}

/* For the caller to free. A system without the C++ library has no C++ programs to name. */
static char *demangled(const char *name)
{
    void *library = strncmp(name, "_Z", 2) == 0 ? dlopen("libstdc++.so.6", RTLD_LAZY) : NULL;
    demangler_t *demangle = library ? (demangler_t *)dlsym(library, "__cxa_demangle") : NULL;

    return demangle ? demangle(name, NULL, NULL, &(int){0}) : NULL;
}

static const char *base_name(const char *path)
{
    const char *slash = strrchr(path, '/');

    return slash ? slash + 1 : path;
}

static void name_function(place_t *place, Dwfl_Module *module, Dwarf_Addr address)
{
    const char *name = inlined_function(module, address);
    GElf_Off offset = 0;
    GElf_Sym symbol = {.st_size = 1};

    if (!name)
        name = dwfl_module_addrinfo(module, address, &offset, &symbol, NULL, NULL, NULL);
    if (!name || offset >= symbol.st_size)
        return;

    char *readable = demangled(name);
    text_copy_safely(place->function, sizeof place->function, readable ? readable : name);
    free(readable);
}

static void name_line(place_t *place, Dwfl_Module *module, Dwarf_Addr address)
{
    Dwfl_Line *line = dwfl_module_getsrc(module, address);
    int number = 0;
    const char *path = line ? dwfl_lineinfo(line, NULL, &number, NULL, NULL, NULL) : NULL;
    char name[sizeof place->path];

    if (!path)
        return;
    text_copy_safely(name, sizeof name, base_name(path));
    snprintf(place->source, sizeof place->source, "%s:%d", name, number);
}

place_t symbols_find(symbols_t *symbols, const subject_t *subject)
{
    place_t place = {0};

    if (!subject->object)
        return place;

    file_t *file = table_entry(symbols, (const void *)&subject->object);
    if (!file->session)
        file->obstacle = open_file(file);
    place.obstacle = file->obstacle;
    text_copy_safely(place.path, sizeof place.path, subject->object->path);
    snprintf(place.source, sizeof place.source, "%s+0x%" PRIx64, base_name(place.path),
             subject->address);
    /* The address is that of the instruction after the call. */
    if (file->module) {
        name_function(&place, file->module, subject->address - 1);
        name_line(&place, file->module, subject->address - 1);
    }
    return place;
}

void symbols_close(symbols_t *symbols)
{
    for (size_t i = 0; i < symbols->count; i++)
        dwfl_end(((file_t *)symbols->entries[i])->session);
    table_free(symbols);
}
