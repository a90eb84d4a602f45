#include "ompi/mca/common/newcoll/openmpi/parameter_names.h"

#include "ompi/mca/common/newcoll/openmpi/compat.h"

#include <strings.h>
#include <unistd.h>

#include "opal/util/argv.h"

#include "core/base/numbers.h"

#define ENVIRONMENT_PREFIX "OMPI_MCA_"
#define BLANKS " \t\r\n"

typedef struct {
    const char *prefix;
    char **names;
} search_t;

/* `setting` is a name, which "=" and a value may follow. */
static void note(search_t *search, const char *setting)
{
    if (strncasecmp(setting, search->prefix, strlen(search->prefix)) != 0)
        return;

    char *name = strndup(setting, strcspn(setting, "="));
    if (name)
        opal_argv_append_unique_nosize(&search->names, name, false);
    free(name);
}

/* A line is "NAME = VALUE", or holds options: "--mca NAME VALUE -x VARIABLE=VALUE". */
static void read_line(search_t *search, char *line)
{
    bool is_name = true;
    char *rest;

    for (char *word = strtok_r(line, BLANKS, &rest); word && *word != '#';
         word = strtok_r(NULL, BLANKS, &rest)) {
        if (is_name)
            note(search, word);
        is_name = strcmp(word, "--mca") == 0 || strcmp(word, "-mca") == 0;
    }
}

static void read_file(search_t *search, const char *path)
{
    FILE *file = fopen(path, "re");
    size_t room = 0;
    char *line = NULL;

    if (!file)
        return;
    while (getline(&line, &room, file) > 0)
        read_line(search, line);
    free(line);
    fclose(file);
}

/* `list` names the parameter of mca/base that holds their paths. */
static void read_files(search_t *search, const char *list)
{
    char *const *value = NULL;
    char *rest;

    mca_base_var_get_value(mca_base_var_find("opal", "mca", "base", list), (void *)&value, NULL,
                           NULL);

    char *paths = value && *value ? strdup(*value) : NULL;
    for (char *path = paths ? strtok_r(paths, ",:", &rest) : NULL; path;
         path = strtok_r(NULL, ",:", &rest))
        if (strcmp(path, "none") != 0)
            read_file(search, path);
    free(paths);
}

char **parameter_names_given(const char *prefix)
{
    static const char *const lists[] = {"param_files", "envar_file_prefix", "override_param_file"};
    search_t search = {prefix, NULL};

    for (char **entry = environ; *entry; entry++)
        if (strncmp(*entry, ENVIRONMENT_PREFIX, strlen(ENVIRONMENT_PREFIX)) == 0)
            note(&search, *entry + strlen(ENVIRONMENT_PREFIX));
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        read_files(&search, lists[i]);
    return search.names;
}

const char *parameter_name_at(int index)
{
    const mca_base_var_t *variable;

    return mca_base_var_get(index, &variable) == OPAL_SUCCESS ? variable->mbv_full_name : "";
}
