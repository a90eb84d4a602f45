#include "tools/commands/compare/verdict.h"

#include "tools/util/errors.h"
#include "tools/util/json.h"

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

static json_t *comparison_json(const comparison_t *comparison)
{
    return allocated(json_pack(
        "{ss so so so so so}", "verdict", outcome_names[outcome_of(comparison)], "speed_up",
        json_figure(comparison->speedup), "low", json_figure(comparison->low), "high",
        json_figure(comparison->high), "newcoll", json_figure(comparison->medians[SUBJECT]),
        "stock", json_figure(comparison->medians[PEER])));
}

void verdict_print_json(const verdict_t *verdict)
{
    const figures_t *figures = verdict->figures;
    json_t *job = comparison_json(&verdict->whole_job), *list = json_array();

    for (size_t i = 0; i < figures->count; i++) {
        comparison_t comparison = compare_rounds(figures->items[i].rounds, verdict->rounds);
        json_t *figure = comparison_json(&comparison);

        json_object_set_new(figure, "name", json_text(figures->items[i].name));
        json_append(list, figure);
    }
    json_object_set_new(job, "rounds", json_integer((json_int_t)verdict->rounds));
    json_object_set_new(job, "served_calls", json_integer((json_int_t)verdict->served_calls));
    json_object_set_new(job, "figures", list);
    json_print(job);
}
