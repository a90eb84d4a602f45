/* Text that others wrote, on its way to a terminal or into JSON. */
#ifndef NEWCOLL_TOOLS_UTIL_TEXT_H
#define NEWCOLL_TOOLS_UTIL_TEXT_H

#include <stddef.h>

/* Copies as much of `text` as fits, and fills the rest of `room` bytes with zeros. It reads fewer
 * than `room` bytes. Control characters, and bytes that are not UTF-8, become question marks. */
void text_copy_safely(char *copy, size_t room, const char *text);

#endif
