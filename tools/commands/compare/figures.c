#include "tools/commands/compare/figures.h"

#include "tools/util/errors.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static const char separators[] = " \t:=";

/* Cuts the line down to the name. False if no word after the first `skipped` bytes is a number. */
static bool split_line(char *line, size_t skipped, double *value)
{
    char *number = NULL;

    for (char *word = line + skipped; *(word += strspn(word, separators));
         word += strcspn(word, separators))
        if (isdigit((unsigned char)word[*word == '-' || *word == '.']))
            number = word;
    if (!number)
        return false;
    *value = strtod(number, NULL);
    while (number > line && strchr(separators, number[-1]))
        number--;
    *number = '\0';
    return true;
}

static figure_t *figure_named(figures_t *figures, const char *name, bool may_be_new)
{
    for (size_t i = 0; i < figures->count; i++)
        if (strcmp(figures->items[i].name, name) == 0)
            return &figures->items[i];
    if (!may_be_new)
        fail("the first run did not print \"%s\" with a number, but a later one did", name);
    figures->items = allocated(reallocarray(figures->items, figures->count + 1, sizeof(figure_t)));
    figures->items[figures->count] =
        (figure_t){allocated(strdup(name)), allocated(calloc(figures->rounds, sizeof(times_t)))};
    return &figures->items[figures->count++];
}

void figures_read(figures_t *figures, FILE *output, size_t round, int side)
{
    size_t length = strlen(figures->start), capacity = 0;
    bool is_first = figures->count == 0;
    char *line = NULL;

    for (double value; getline(&line, &capacity, output) > 0;) {
        if (strncmp(line, figures->start, length) != 0 || !split_line(line, length, &value))
            continue;
        if (!(value > 0 && isfinite(value)))
            fail("the job printed %g for \"%s\"; a figure must be positive", value, line);

        double *largest = &figure_named(figures, line, is_first)->rounds[round].of[side];
        *largest = fmax(*largest, value);
    }
    free(line);
    if (figures->count == 0)
        fail("no line of the job's output starts with \"%s\" and has a number", figures->start);
    for (size_t i = 0; i < figures->count; i++)
        if (figures->items[i].rounds[round].of[side] == 0)
            fail("the first run printed \"%s\" with a number, but a later one did not",
                 figures->items[i].name);
}

void figures_free(figures_t *figures)
{
    for (size_t i = 0; i < figures->count; i++) {
        free(figures->items[i].name);
        free(figures->items[i].rounds);
    }
    free(figures->items);
}
