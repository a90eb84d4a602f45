/* mpirun tells a rank where it has bound it. srun may not, and then the kernel is asked. */
#include "ompi/mca/common/newcoll/runtime/binding.h"

#include "ompi/mca/common/newcoll/openmpi/compat.h"

#include <glob.h>
#include <sched.h>

enum { NO_DOMAIN = -1, MOST_CPUS = INT16_MAX + 1 };

/* A locality reads "SK0:L30:L24-5:NM0": for each level, the domains that the rank may run in. */
static int16_t domain_in(const char *locality, const char *level)
{
    for (const char *at = locality; at; at = strchr(at, ':')) {
        char *end;

        at += *at == ':';
        if (strncmp(at, level, strlen(level)) != 0)
            continue;

        long domain = strtol(at + strlen(level), &end, 10);
        return (int16_t)(*end && *end != ':' ? NO_DOMAIN : domain);
    }
    return NO_DOMAIN;
}

typedef struct {
    cpu_set_t *cpus;
    size_t bytes, first;
} affinity_t;

/* A list reads "0-3,8-11". Returns its first CPU if it holds all of this process's. */
static int16_t first_if_all_in(const char *list, const affinity_t *own)
{
    int missing = CPU_COUNT_S(own->bytes, own->cpus);
    char *end;

    for (const char *at = list; *at >= '0' && *at <= '9'; at = end + (*end == ',')) {
        size_t cpu = strtoul(at, &end, 10), last = *end == '-' ? strtoul(end + 1, &end, 10) : cpu;

        for (; cpu <= last && cpu < MOST_CPUS; cpu++)
            missing -= CPU_ISSET_S(cpu, own->bytes, own->cpus) != 0;
    }
    return (int16_t)(missing == 0 ? strtol(list, NULL, 10) : NO_DOMAIN);
}

/* `pattern` matches the file, under a CPU's directory, that lists the CPUs of its domain. */
static int16_t kernels_domain(const char *pattern, const affinity_t *own)
{
    int16_t domain = NO_DOMAIN;
    char path[96], *list = NULL;
    size_t room = 0;
    glob_t found;

    snprintf(path, sizeof path, "/sys/devices/system/cpu/cpu%zu/%s", own->first, pattern);
    if (glob(path, 0, NULL, &found) != 0)
        return NO_DOMAIN;

    FILE *file = fopen(found.gl_pathv[0], "re");
    if (file && getline(&list, &room, file) > 0)
        domain = first_if_all_in(list, own);
    if (file)
        fclose(file);
    free(list);
    globfree(&found);
    return domain;
}

static location_t ask_kernel(void)
{
    location_t location = {0, NO_DOMAIN, NO_DOMAIN, NO_DOMAIN};
    affinity_t own = {CPU_ALLOC(MOST_CPUS), CPU_ALLOC_SIZE(MOST_CPUS), 0};

    if (own.cpus && sched_getaffinity(0, own.bytes, own.cpus) == 0) {
        while (!CPU_ISSET_S(own.first, own.bytes, own.cpus))
            own.first++;
        location.socket = kernels_domain("topology/core_siblings_list", &own);
        location.numa = kernels_domain("node[0-9]*/cpulist", &own);
        location.cache = kernels_domain("cache/index3/shared_cpu_list", &own);
    }
    CPU_FREE(own.cpus);
    return location;
}

location_t binding_find(void)
{
    char *locality = compat_launcher_text(OMPI_PROC_MY_NAME, COMPAT_LOCALITY);
    location_t location = locality && *locality
                              ? (location_t){0, domain_in(locality, "SK"),
                                             domain_in(locality, "NM"), domain_in(locality, "L3")}
                              : ask_kernel();

    free(locality);
    return location;
}
