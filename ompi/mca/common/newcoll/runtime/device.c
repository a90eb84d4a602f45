#include "ompi/mca/common/newcoll/runtime/device.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <glob.h>
#include <link.h>
#include <unistd.h>

#include "core/base/numbers.h"
#include "ompi/mca/common/newcoll/openmpi/compat.h"

static const char *const libraries[] = {"libcudart", "libcuda", "libamdhip64", "libhsa-runtime64",
                                        "libze_loader"};

/* Every maker's graphics driver has render nodes. Level Zero, Intel's library, takes an empty
 * ZE_AFFINITY_MASK for all devices, so no variable hides them. */
static const struct {
    const char *files, *family;
    const char *visible, *vendor; /* may be NULL */
} devices[] = {{"/dev/nvidia[0-9]*", "cuda", "CUDA_VISIBLE_DEVICES", NULL},
               {"/dev/kfd", "rocm", "ROCR_VISIBLE_DEVICES", NULL},
               {"/dev/dri/renderD*", "ze", NULL, "0x8086\n"}};

/* What Open MPI brings along, which loads a device's library whether or not the program has a use
 * for one. */
static const char *const mpi_stack[] = {
    "*mca_*",     "libmpi*", "libopen-*", "libuc[cmpst]*", "*hwloc*",
    "libfabric*", "libpsm*", "libhcoll*", "libnvidia-ml*", "librocm_smi*"};

typedef struct {
    const char *library;
    bool loaded, needed_by_stack, needed_by_program;
} search_t;

static bool is_library(const char *name, const char *library)
{
    size_t length = strlen(library);

    return strncmp(name, library, length) == 0 && strncmp(name + length, ".so", 3) == 0;
}

static bool is_mpi_or_device(const char *name)
{
    bool found = false;

    for (size_t i = 0; i < COUNT_OF(mpi_stack); i++)
        found |= fnmatch(mpi_stack[i], name, 0) == 0;
    for (size_t i = 0; i < COUNT_OF(libraries); i++)
        found |= is_library(name, libraries[i]);
    return found;
}

/* The loader relocates a dynamic section's addresses, unless that is read-only as in the vDSO. */
static bool needs(const struct dl_phdr_info *object, const char *library)
{
    const ElfW(Dyn) *dynamic = NULL;
    ElfW(Addr) names = 0;

    for (int i = 0; i < object->dlpi_phnum; i++)
        if (object->dlpi_phdr[i].p_type == PT_DYNAMIC)
            dynamic = (const void *)(object->dlpi_addr + object->dlpi_phdr[i].p_vaddr);
    for (const ElfW(Dyn) *entry = dynamic; entry && entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == DT_STRTAB)
            names =
                entry->d_un.d_ptr + (entry->d_un.d_ptr < object->dlpi_addr ? object->dlpi_addr : 0);
    for (const ElfW(Dyn) *entry = dynamic; names && entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == DT_NEEDED &&
            is_library(basename((const char *)(names + entry->d_un.d_val)), library))
            return true;
    return false;
}

static int look_at(struct dl_phdr_info *object, size_t size, void *context)
{
    const char *name = basename(object->dlpi_name);
    search_t *search = context;

    (void)size;
    search->loaded |= is_library(name, search->library);
    if (needs(object, search->library))
        *(is_mpi_or_device(name) ? &search->needed_by_stack : &search->needed_by_program) = true;
    return 0;
}

/* One that nothing links to was opened by name: by the program, or CUDA's driver by Open MPI. */
static bool program_uses(const char *library)
{
    search_t search = {.library = library};

    dl_iterate_phdr(look_at, &search);
    return search.needed_by_program ||
           (search.loaded && !search.needed_by_stack &&
            !(strcmp(library, "libcuda") == 0 && compat_knows_device_memory("cuda")));
}

static bool is_made_by(const char *render_node, const char *vendor)
{
    char text[80];

    snprintf(text, sizeof text, "/sys/class/drm/%.32s/device/vendor", basename(render_node));

    FILE *file = fopen(text, "re");
    if (!file)
        return false;

    bool matches = fgets(text, sizeof text, file) && strcmp(text, vendor) == 0;
    fclose(file);
    return matches;
}

/* A batch system keeps a job from a device by the variable, or by refusing to open its file. */
static bool is_in_reach(size_t device)
{
    const char *visible = devices[device].visible ? getenv(devices[device].visible) : NULL;
    bool opens = false;
    glob_t files;

    if ((visible && !*visible) || glob(devices[device].files, 0, NULL, &files) != 0)
        return false;
    for (size_t i = 0; !opens && i < files.gl_pathc; i++) {
        if (devices[device].vendor && !is_made_by(files.gl_pathv[i], devices[device].vendor))
            continue;

        int descriptor = open(files.gl_pathv[i], O_RDONLY | O_CLOEXEC);

        if ((opens = descriptor >= 0))
            close(descriptor);
    }
    globfree(&files);
    return opens;
}

device_sign_t device_find_sign(void)
{
    for (size_t i = 0; i < COUNT_OF(libraries); i++)
        if (program_uses(libraries[i]))
            return (device_sign_t)(1 + i);
    for (size_t i = 0; i < COUNT_OF(devices); i++)
        if (!compat_knows_device_memory(devices[i].family) && is_in_reach(i))
            return (device_sign_t)(1 + COUNT_OF(libraries) + i);
    return 0;
}

/* pml/ob1 moves only the device memory that Open MPI itself knows. */
bool device_sign_counts(device_sign_t sign)
{
    return sign > 0 && (sign <= COUNT_OF(libraries) || strcmp(compat_pml_name(), "ob1") != 0);
}

device_text_t device_describe(device_sign_t sign)
{
    size_t index = sign - 1U;
    device_text_t text;

    if (index < COUNT_OF(libraries))
        snprintf(text.text, sizeof text.text, "uses a device (%s)", libraries[index]);
    else
        snprintf(text.text, sizeof text.text,
                 "can reach a device (%s) whose memory this Open MPI cannot tell from the host's",
                 devices[(index - COUNT_OF(libraries)) % COUNT_OF(devices)].files);
    return text;
}
