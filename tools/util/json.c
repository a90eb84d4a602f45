#include "tools/util/json.h"

#include "tools/util/errors.h"
#include "tools/util/text.h"

#include <math.h>
#include <string.h>

enum { SIGNIFICANT_DIGITS = 7 };

json_t *json_text(const char *text)
{
    json_t *string = text ? json_string(text) : json_null();

    if (string || !text)
        return string;

    char *copy = allocated(malloc(strlen(text) + 1));
    text_copy_safely(copy, strlen(text) + 1, text);
    string = json_string(copy);
    free(copy);
    return string;
}

json_t *json_figure(double value)
{
    return isfinite(value) ? json_real(value) : json_null();
}

void json_append(json_t *array, json_t *value)
{
    allocated(json_array_append_new(array, value) == 0 ? array : NULL);
}

void json_print(json_t *value)
{
    json_dumpf(allocated(value), stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(SIGNIFICANT_DIGITS));
    putchar('\n');
    json_decref(value);
}
