#include "ompi/mca/common/newcoll/runtime/spelling.h"

#include "ompi/mca/common/newcoll/openmpi/compat.h"

#include <ctype.h>

#include "opal/util/argv.h"

#include "core/base/numbers.h"
#include "ompi/mca/common/newcoll/openmpi/parameter_names.h"
#include "ompi/mca/common/newcoll/runtime/counters.h"
#include "ompi/mca/common/newcoll/runtime/say.h"

enum { LONGEST_NAME = 96 };

/* Levenshtein's distance, whatever the case of the given name. While a letter of that is looked at,
 * row[i] is the distance from what came before it to the known name's first i letters. */
static int distance(const char *given, const char *known)
{
    int row[LONGEST_NAME + 1], length = (int)strnlen(known, LONGEST_NAME);

    for (int i = 0; i <= length; i++)
        row[i] = i;
    for (; *given; given++) {
        int diagonal = row[0]++;

        for (int i = 1; i <= length; i++) {
            int replaced = diagonal + (tolower((unsigned char)*given) != known[i - 1]);

            diagonal = row[i];
            row[i] = min_int(replaced, min_int(row[i], row[i - 1]) + 1);
        }
    }
    return row[length];
}

static const char *nearest_name(const char *given, const char *prefix)
{
    const char *nearest = "";
    int least = INT_MAX;

    for (int index = 0; index < mca_base_var_get_count(); index++) {
        const char *known = parameter_name_at(index);
        int edits = strncmp(known, prefix, strlen(prefix)) == 0 ? distance(given, known) : INT_MAX;

        if (edits < least) {
            least = edits;
            nearest = known;
        }
    }
    return nearest;
}

/* The priority belongs to coll/newcoll, which a job of OpenSHMEM may do without. */
static bool is_known(const char *name)
{
    int index;

    return mca_base_var_find_by_name(name, &index) == OPAL_SUCCESS ||
           strcmp(name, "coll_newcoll_priority") == 0;
}

void spelling_check(const char *prefix)
{
    char **names = parameter_names_given(prefix);

    for (char **name = names; name && *name; name++) {
        if (is_known(*name))
            continue;
        counters.totals[COUNTER_UNKNOWN_PARAMETERS]++;
        newcoll_say("there is no parameter %.200s, so it is ignored; the nearest name is %s", *name,
                    nearest_name(*name, prefix));
    }
    opal_argv_free(names);
}
