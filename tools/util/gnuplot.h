/* SVG pictures, drawn by gnuplot. It writes to a descriptor, so the user's file name reaches
 * neither it nor a shell. Each function returns NULL, or a message as in safe_file.h.
 */
#ifndef NEWCOLL_TOOLS_UTIL_GNUPLOT_H
#define NEWCOLL_TOOLS_UTIL_GNUPLOT_H

#include <stdio.h>

/* Readers who confuse red and green can tell these apart. */
#define PLOT_BLUE "#0072b2"
#define PLOT_ORANGE "#d55e00"
#define PLOT_GREEN "#009e73"

/* Whether gnuplot_draw could work, asked before the long work that gives the data. */
const char *gnuplot_check(const char *path);

/* Starts a script. NULL, with errno, if there is no room for it. */
FILE *gnuplot_begin(int width, int height);

/* Runs the script, and closes it. */
const char *gnuplot_draw(FILE *script, const char *path);

#endif
