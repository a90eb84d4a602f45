/* What the commands' --json has in common, over Jansson. */
#ifndef NEWCOLL_TOOLS_UTIL_JSON_H
#define NEWCOLL_TOOLS_UTIL_JSON_H

#include <jansson.h>

/* A string, whatever bytes the text has. NULL becomes null. */
json_t *json_text(const char *text);

/* Null unless the value is finite. */
json_t *json_figure(double value);

/* Both take over the value, and end the command if memory ran out while it was made. */
void json_append(json_t *array, json_t *value);
void json_print(json_t *value);

#endif
