/* Whether the Open MPI library in this process is the one that the headers describe.
 *
 * Its structures change between patch releases, and between builds of one release: for debugging,
 * fault tolerance or CUDA. This touches none of them, works before MPI_Init, and needs nothing
 * else of newcoll, so that configure can run it too.
 */
#ifndef NEWCOLL_ENGINE_OPENMPI_LIBRARY_H
#define NEWCOLL_ENGINE_OPENMPI_LIBRARY_H

#include "ompi/mca/common/newcoll/openmpi/compat.h"

#include <ctype.h>
#include <stdio.h>

#include "ompi/op/op.h"
#include "ompi/runtime/mpiruntime.h"
#include "opal/datatype/opal_convertor.h"

typedef struct {
    char text[256]; /* empty if the library fits */
} mismatch_t;

/* From Open MPI 6 on the bindings are in one of two libraries above the one that newcoll links to.
 * A program may have opened that for itself alone. */
#if OMPI_MAJOR_VERSION >= 6
#pragma weak PMPI_Get_library_version
#endif

/* As "Open MPI v5.0.7, package: ...", or NULL if that cannot be known. */
static inline const char *library_release(void)
{
    enum { LONGEST_IN_ANY_ABI = 8192 };
    static char text[LONGEST_IN_ANY_ABI];
    int (*volatile ask)(char *, int *) = PMPI_Get_library_version;
    int length;

    if (ask)
        ask(text, &length);
    else if (isdigit((unsigned char)ompi_version_string[0])) /* a site may put any text there */
        snprintf(text, sizeof text, "Open MPI v%s", ompi_version_string);
    return text[0] ? text : NULL;
}

static inline mismatch_t library_release_mismatch(const char *built)
{
    const char *running = library_release();
    size_t digits = strlen(built);
    mismatch_t mismatch = {""};

    if (running &&
        (strncmp(running, built, digits) != 0 || isdigit((unsigned char)running[digits])))
        snprintf(mismatch.text, sizeof mismatch.text, "built for %s but loaded by %.*s", built,
                 (int)strcspn(running, ","), running);
    return mismatch;
}

/* Each class of the library records the size that the library was compiled with. */
static inline mismatch_t library_layout_mismatch(const char *built)
{
#define LAYOUT(type) OBJ_CLASS(type), sizeof(type)
    static const struct {
        const opal_class_t *theirs;
        size_t bytes;
    } layouts[] = {
        {LAYOUT(opal_object_t)},          {LAYOUT(opal_list_t)},
        {LAYOUT(opal_list_item_t)},       {LAYOUT(opal_mutex_t)},
        {LAYOUT(opal_infosubscriber_t)},  {LAYOUT(opal_datatype_t)},
        {LAYOUT(opal_convertor_t)},       {LAYOUT(mca_base_var_t)},
        {LAYOUT(ompi_datatype_t)},        {LAYOUT(ompi_op_t)},
        {LAYOUT(ompi_group_t)},           {LAYOUT(ompi_communicator_t)},
        {LAYOUT(ompi_request_t)},         {LAYOUT(ompi_coll_base_nbc_request_t)},
        {LAYOUT(mca_coll_base_module_t)},
    };
#undef LAYOUT
    mismatch_t mismatch = {""};

    for (size_t i = 0; i < sizeof layouts / sizeof *layouts && !mismatch.text[0]; i++)
        if (layouts[i].theirs->cls_sizeof != layouts[i].bytes)
            snprintf(mismatch.text, sizeof mismatch.text,
                     "built for an %s whose %s has %zu bytes but loaded by one that was configured "
                     "differently, where it has %zu",
                     built, layouts[i].theirs->cls_name, layouts[i].bytes,
                     layouts[i].theirs->cls_sizeof);
    return mismatch;
}

static inline mismatch_t library_mismatch(void)
{
    mismatch_t mismatch = library_release_mismatch(COMPAT_RELEASE);

    return mismatch.text[0] ? mismatch : library_layout_mismatch(COMPAT_RELEASE);
}

#endif
