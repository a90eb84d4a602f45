#include "tools/commands/tune/finding.h"

#include "core/base/quantity.h"

bool score_is_gain(const score_t *score)
{
    return score->mean_low >= LEAST_GAIN && score->worst >= MOST_LOSS;
}

static void print_default(FILE *file, const finding_t *finding)
{
    const algorithm_t *const *defaults = finding->defaults;

    if (defaults[0] == defaults[1])
        fprintf(file, "the default (%s)", defaults[0]->name);
    else
        fprintf(file, "the default (%s at %s, %s at %s)", defaults[0]->name,
                quantity_format(finding->measured.least).text, defaults[1]->name,
                quantity_format(finding->measured.most).text);
}

/* Why the best of the first tries did not become a rule. */
static void print_doubt(FILE *file, const finding_t *finding)
{
    const score_t *score = &finding->score;

    fprintf(file, "%s ", finding->rule.method.algorithm->name);
    if (score->mean < LEAST_GAIN)
        fprintf(file, "was %.2f times as fast when measured again, and a rule needs %.2f\n",
                score->mean, LEAST_GAIN);
    else if (score->worst < MOST_LOSS)
        fprintf(file, "is %.2f times as fast on average, but slower at %s bytes (%.2f)\n",
                score->mean, quantity_format(score->worst_bytes).text, score->worst);
    else
        fprintf(file,
                "is %.2f times as fast, but the timings vary so much that it may be only %.2f; a "
                "longer --time may settle that\n",
                score->mean, score->mean_low);
}

void finding_print(FILE *file, const finding_t *finding)
{
    const interval_t *measured = &finding->measured;

    fputs(kind_name(finding->rule.kind), file);
    if (measured->least < measured->most)
        fprintf(file, ", %s to %s bytes", quantity_format(measured->least).text,
                quantity_format(measured->most).text);
    else if (measured->most > 0)
        fprintf(file, ", %s bytes", quantity_format(measured->most).text);
    fputs(": ", file);
    switch (finding->outcome) {
    case FOUND_GAIN:
        fprintf(file, "%s is %.2f times as fast as ", finding->rule.method.algorithm->name,
                finding->score.mean);
        print_default(file, finding);
        fprintf(file, ", and %.2f at worst\n", finding->score.worst);
        break;
    case FOUND_NOISE:
        print_default(file, finding);
        fputs(" stays; ", file);
        print_doubt(file, finding);
        break;
    case FOUND_NOTHING:
        print_default(file, finding);
        fputs(" stays; nothing was faster\n", file);
        break;
    case FOUND_NO_TIME:
        fputs("not measured; that needs a longer --time\n", file);
    }
}

const char *findings_write(FILE *file, const void *findings)
{
    const findings_t *all = findings;

    fprintf(file,
            "newcoll-rules %d\n"
            "# Measured by `newcoll tune` on %d ranks, %d node%s, at most %d a node.\n"
            "# Calls that match no rule here keep the built-in ones.\n",
            RULES_VERSION, all->layout->size, all->layout->nodes, all->layout->nodes > 1 ? "s" : "",
            all->layout->widest);
    for (size_t i = 0; i < all->count; i++) {
        const finding_t *finding = &all->items[i];

        if (i == 0 || finding->rule.kind != all->items[i - 1].rule.kind)
            fputc('\n', file);
        fputs("# ", file);
        finding_print(file, finding);
        if (finding->outcome == FOUND_GAIN)
            fprintf(file, "%s\n", rule_format(&finding->rule).text);
    }
    return NULL;
}
