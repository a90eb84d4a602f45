/* Names the place from which a call was made, with libdw, from the program's file as it is now. */
#ifndef NEWCOLL_TOOLS_COMMANDS_REPORT_SYMBOLS_H
#define NEWCOLL_TOOLS_COMMANDS_REPORT_SYMBOLS_H

#include "tools/record/record.h"

/* Its texts are safe to print, and empty where nothing is known. */
typedef struct {
    char function[512];
    char source[256];     /* a file's name and a line, or else the object's name and an address */
    const char *obstacle; /* NULL, or why the object's file is of no use */
    char path[sizeof(stored_object_t){0}.path];
} place_t;

/* The files that have been opened. */
typedef table_t symbols_t;

symbols_t symbols_open(void);
place_t symbols_find(symbols_t *symbols, const subject_t *subject);
void symbols_close(symbols_t *symbols);

#endif
