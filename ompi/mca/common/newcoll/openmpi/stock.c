/* `--mca coll newcoll` shuts out the components that serve all other operations, and Open MPI
 * would then refuse to start. This opens them on a copy of the framework and moves them over.
 */
#include "ompi/mca/common/newcoll/openmpi/stock.h"

#include "opal/mca/base/base.h"
#include "opal/util/argv.h"

static bool is_open(mca_base_framework_t *framework, const char *name)
{
    mca_base_component_list_item_t *item;

    OPAL_LIST_FOREACH (item, &framework->framework_components, mca_base_component_list_item_t)
        if (strcmp(item->cli_component->mca_component_name, name) == 0)
            return true;
    return false;
}

/* Those of `names` that are not open, as a list that the caller frees; NULL if there are none. */
static char *missing(mca_base_framework_t *framework, const char *names)
{
    char **all = opal_argv_split(names, ','), **absent = NULL;

    for (char **name = all; name && *name; name++)
        if (!is_open(framework, *name))
            opal_argv_append_nosize(&absent, *name);

    char *list = absent ? opal_argv_join(absent, ',') : NULL;
    opal_argv_free(all);
    opal_argv_free(absent);
    return list;
}

/* The selection of all that is not open, for the caller to free. */
static char *all_others(mca_base_framework_t *framework)
{
    mca_base_component_list_item_t *item;
    char **names = NULL, *selection;

    OPAL_LIST_FOREACH (item, &framework->framework_components, mca_base_component_list_item_t)
        opal_argv_append_nosize(&names, item->cli_component->mca_component_name);

    char *list = opal_argv_join(names, ',');
    if (!list || asprintf(&selection, "^%s", list) < 0)
        selection = NULL;
    opal_argv_free(names);
    free(list);
    return selection;
}

/* The framework is walking its list, and goes on to what is put at the end. Frees `selection`. */
static void adopt(mca_base_framework_t *framework, char *selection, bool at_end, usable_t *usable,
                  void *context)
{
    mca_base_framework_t shadow = *framework;

    shadow.framework_selection = selection;
    OBJ_CONSTRUCT(&shadow.framework_components, opal_list_t);
    OBJ_CONSTRUCT(&shadow.framework_failed_components, opal_list_t);
    if (mca_base_framework_components_register(&shadow, MCA_BASE_REGISTER_DEFAULT) == OPAL_SUCCESS)
        mca_base_framework_components_open(&shadow, MCA_BASE_OPEN_DEFAULT);

    for (opal_list_item_t *item; (item = opal_list_remove_first(&shadow.framework_components));) {
        const mca_base_component_t *component =
            ((mca_base_component_list_item_t *)item)->cli_component;

        if (!usable(component, context)) {
            mca_base_component_close(component, framework->framework_output);
            OBJ_RELEASE(item);
        } else if (at_end) {
            opal_list_append(&framework->framework_components, item);
        } else {
            opal_list_prepend(&framework->framework_components, item);
        }
    }
    OBJ_DESTRUCT(&shadow.framework_components);
    OPAL_LIST_DESTRUCT(&shadow.framework_failed_components);
    free(shadow.framework_selection);
}

bool newcoll_adopt_stock(mca_base_framework_t *framework, const char *needed, const char *wanted,
                         usable_t *usable, void *context)
{
    const char *selection = framework->framework_selection;
    char *lacking =
        selection && *selection && *selection != '^' ? missing(framework, needed) : NULL;

    if (!lacking)
        return false;
    free(lacking);
    adopt(framework, wanted ? missing(framework, wanted) : all_others(framework), false, usable,
          context);
    return true;
}

void newcoll_adopt_the_rest(mca_base_framework_t *framework, usable_t *usable, void *context)
{
    adopt(framework, all_others(framework), true, usable, context);
}
