#include "tools/commands/compare/verdict.h"

#include <string.h>

/* Whole jobs differ by this much for reasons that alternating cannot cancel. */
static const double least_difference = 1.01;

typedef enum { TIE, FASTER, SLOWER } outcome_t;

static const char *const outcome_names[] = {"tie", "faster", "slower"};

static outcome_t outcome_of(const comparison_t *comparison)
{
    if (comparison->low > least_difference)
        return FASTER;
    return comparison->high < 1 / least_difference ? SLOWER : TIE;
}

static void print_figures(const verdict_t *verdict)
{
    const figures_t *figures = verdict->figures;
    int width = (int)strlen("figure");

    for (size_t i = 0; i < figures->count; i++)
        width = (int)fmax(width, (double)strlen(figures->items[i].name));
    printf("\n%-*s %10s %10s  %s\n", width, "figure", verdict->control ? "stock" : "newcoll",
           "stock", "speed-up (95% interval)");
    for (size_t i = 0; i < figures->count; i++) {
        comparison_t figure = compare_rounds(figures->items[i].rounds, verdict->rounds);

        printf("%-*s %10.4g %10.4g  %.2f (%.2f to %.2f), %s\n", width, figures->items[i].name,
               figure.medians[SUBJECT], figure.medians[PEER], figure.speedup, figure.low,
               figure.high, outcome_names[outcome_of(&figure)]);
    }
}

void verdict_print(const verdict_t *verdict)
{
    static const char *const sentences[] = {[TIE] = "A tie: these runs show no difference.",
                                            [FASTER] = "The job is faster with newcoll.",
                                            [SLOWER] = "The job is slower with newcoll."};
    const comparison_t *job = &verdict->whole_job;

    puts(verdict->control ? "A control: both sides ran without newcoll, so any difference is noise."
                          : sentences[outcome_of(job)]);
    printf("The speed-up is %.2f, with a 95%% confidence interval from %.2f to %.2f.\n",
           job->speedup, job->low, job->high);
    printf("Over %zu rounds, the median run took %.3f s %s and %.3f s %s.\n", verdict->rounds,
           job->medians[SUBJECT], verdict->control ? "on one side" : "with newcoll",
           job->medians[PEER], verdict->control ? "on the other" : "without it");
    if (!verdict->control && verdict->served_calls == 0)
        puts("newcoll was loaded, but served no call of rank 0.");
    if (verdict->figures->count > 0)
        print_figures(verdict);
}

static void print_json_string(const char *text)
{
    putchar('"');
    for (; *text; text++)
        if ((unsigned char)*text < ' ' || *text == '"' || *text == '\\')
            printf("\\u%04x", (unsigned)*text);
        else
            putchar(*text);
    putchar('"');
}

static void print_json_members(const comparison_t *comparison)
{
    printf("\"verdict\": \"%s\", \"speed_up\": %g, \"low\": %g, \"high\": %g, \"newcoll\": %g, "
           "\"stock\": %g",
           outcome_names[outcome_of(comparison)], comparison->speedup, comparison->low,
           comparison->high, comparison->medians[SUBJECT], comparison->medians[PEER]);
}

void verdict_print_json(const verdict_t *verdict)
{
    const figures_t *figures = verdict->figures;

    putchar('{');
    print_json_members(&verdict->whole_job);
    printf(", \"rounds\": %zu, \"served_calls\": %llu, \"figures\": [", verdict->rounds,
           verdict->served_calls);
    for (size_t i = 0; i < figures->count; i++) {
        comparison_t figure = compare_rounds(figures->items[i].rounds, verdict->rounds);

        printf("%s\n  {\"name\": ", i ? "," : "");
        print_json_string(figures->items[i].name);
        fputs(", ", stdout);
        print_json_members(&figure);
        putchar('}');
    }
    puts("]}");
}
