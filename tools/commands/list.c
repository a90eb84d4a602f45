/* newcoll list: the catalogue of algorithms, or the built-in rules. */
#include "core/rules/rules.h"
#include "tools/commands/commands.h"
#include "tools/util/options.h"

#include <stdlib.h>

static const char usage[] =
    "Usage: newcoll list [OPERATION] [--markdown]\n"
    "       newcoll list --rules\n"
    "List the algorithms of one operation, or of all, with their parameters and cost.\n"
    "\n"
    "  --markdown   print tables in Markdown\n"
    "  --rules      print the built-in rules, as a rules file\n";

static const char legend[] = "p ranks, blocks of n bytes, s segments, radix k; "
                             "a message of m bytes takes a + m b.";

static name_list_t parameters_of(const algorithm_t *algorithm)
{
    name_list_t names = {""};

    if (algorithm->parameters & USES_SEGMENT)
        name_list_add(&names, "segment");
    if (algorithm->parameters & USES_RADIX)
        name_list_add(&names, "radix");
    return algorithm->parameters ? names : (name_list_t){"none"};
}

/* The kinds that share the algorithms of `kind`; empty unless it is the first of them. */
static name_list_t family_led_by(kind_t kind)
{
    name_list_t names = {""};

    for (kind_t other = 0; other < KIND_COUNT; other = kind_next(other)) {
        if (algorithm_for(other, 0) != algorithm_for(kind, 0))
            continue;
        if (other < kind)
            break;
        name_list_add(&names, kind_name(other));
    }
    return names;
}

static void print_family(const char *heading, kind_t kind, bool markdown)
{
    const algorithm_t *algorithm;

    if (markdown)
        printf("\n## %s\n\n| algorithm | how it works | cost | parameters |\n|---|---|---|---|\n",
               heading);
    else
        printf("\n%s\n", heading);
    for (size_t i = 0; (algorithm = algorithm_for(kind, i)); i++)
        printf(markdown ? "| `%s` | %s | %s | %s |\n"
                        : "  %s\n      %s\n      Cost: %s. Parameters: %s.\n",
               algorithm->name, algorithm->summary, algorithm->cost, parameters_of(algorithm).text);
}

int command_list(int argc, char **argv)
{
    static const struct option options[] = {
        {"markdown", no_argument, NULL, 'm'}, {"rules", no_argument, NULL, 'r'}, {0}};
    bool markdown = false, rules = false;

    for (int key; (key = option_next(argc, argv, options, usage)) != -1;)
        *(key == 'm' ? &markdown : &rules) = true;

    kind_t only = optind < argc ? operand_kind(argc, argv) : KIND_NONE;
    operands_end(argc, argv);
    if (rules && (markdown || only != KIND_NONE))
        usage_error("--rules takes no operation and no other option");
    if (rules) {
        fputs(builtin_rules_text, stdout);
        return EXIT_SUCCESS;
    }

    printf("Costs are for %s\n", legend);
    for (kind_t kind = 0; kind < KIND_COUNT; kind = kind_next(kind)) {
        name_list_t family = family_led_by(kind);

        if (only == KIND_NONE ? *family.text : kind == only)
            print_family(only == KIND_NONE ? family.text : kind_name(only), kind, markdown);
    }
    printf(markdown ? "\n## every operation\n\n`%s`: %s\n" : "\nevery operation\n  %s\n      %s\n",
           algorithm_stock.name, algorithm_stock.summary);
    return EXIT_SUCCESS;
}
