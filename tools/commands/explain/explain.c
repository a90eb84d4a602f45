/* newcoll explain: turns the command line into a question. */
#include "tools/commands/explain/explain.h"
#include "core/verify/graph.h"
#include "core/verify/node_shape.h"
#include "tools/commands/commands.h"
#include "tools/util/options.h"

#include <stdlib.h>

enum { MOST_RANKS = 1 << 20 };

static const char usage[] =
    "Usage: newcoll explain OPERATION --ranks N --bytes SIZE [OPTION]...\n"
    "Say which algorithm serves a call, by which rule, and what each algorithm would cost.\n"
    "\n"
    "The call:\n"
    "  --ranks N           ranks of the communicator, or of the root's group\n"
    "  --bytes SIZE        of each block, up to 4G; a barrier has none\n"
    "  --per-node N        ranks on each node (default: all on one)\n"
    "  --by-node           deal the ranks out to the nodes in turn\n"
    "  --node-topology T   of each node, such as 'package:2 numa:4 l3:6 core:8'; the ranks\n"
    "                      fill its cores in order, and --per-node defaults to their number\n"
    "  --remote-ranks N    ranks of the other group, for inter_* (default: as many)\n"
    "  --root RANK         where the operation has one (default 0)\n"
    "  --in-place          MPI_IN_PLACE\n"
    "  --element SIZE      of a reduction (default 8 if that divides --bytes, else 1)\n"
    "  --non-commutative   the reduction's operation does not commute\n"
    "The call is a blocking one. The neighbor_* operations run on a ring.\n"
    "The settings, as the MCA parameters would give them (those are not read):\n"
    "  --rules FILE        rules to try before the built-in ones\n"
    "  --algorithm NAME    force an algorithm, or stock\n"
    "  --segment SIZE      force a segment size\n"
    "  --radix N           force a radix\n"
    "  --latency NS        of a message between nodes\n"
    "  --bandwidth MBIT    of a node's link, in Mbit/s\n"
    "  --reproducible      a reduction's bits may not depend on the placement\n"
    "Other output:\n"
    "  --steps RANK        that rank's plan; the other group's ranks follow the root's\n"
    "  --graph             who sends to whom, for Graphviz: pipe it to `dot -Tsvg`\n";

static const struct option options[] = {{"ranks", required_argument, NULL, 'n'},
                                        {"bytes", required_argument, NULL, 'b'},
                                        {"per-node", required_argument, NULL, 'p'},
                                        {"by-node", no_argument, NULL, 'y'},
                                        {"remote-ranks", required_argument, NULL, 'm'},
                                        {"root", required_argument, NULL, 'o'},
                                        {"in-place", no_argument, NULL, 'i'},
                                        {"node-topology", required_argument, NULL, 'T'},
                                        {"element", required_argument, NULL, 'e'},
                                        {"non-commutative", no_argument, NULL, 'c'},
                                        {"reproducible", no_argument, NULL, 'R'},
                                        {"rules", required_argument, NULL, 'r'},
                                        {"algorithm", required_argument, NULL, 'a'},
                                        {"segment", required_argument, NULL, 's'},
                                        {"radix", required_argument, NULL, 'k'},
                                        {"latency", required_argument, NULL, 'l'},
                                        {"bandwidth", required_argument, NULL, 'w'},
                                        {"steps", required_argument, NULL, 't'},
                                        {"graph", no_argument, NULL, 'g'},
                                        {0}};

typedef struct {
    question_t question;
    int ranks[2], per_node, steps_of;
    node_shape_t shape; /* with no cores if none is given */
    bool by_node, graph;
    const char *algorithm;
    method_t forced;
} arguments_t;

static void read_node_shape(arguments_t *given)
{
    const char *fault = node_shape_parse(&given->shape, optarg);

    if (fault)
        usage_error("--node-topology does not take '%s': %s", optarg, fault);
}

static bool read_call_option(arguments_t *given, int key)
{
    question_t *question = &given->question;

    switch (key) {
    case 'n':
    case 'm':
        given->ranks[key == 'm'] = option_int(optarg, 1, MOST_RANKS);
        break;
    case 'b':
        question->scenario.bytes = option_size(optarg, 1, 4 * GIB);
        break;
    case 'p':
        given->per_node = option_int(optarg, 1, MOST_RANKS);
        break;
    case 'y':
        given->by_node = true;
        break;
    case 'o':
        question->scenario.root = option_int(optarg, 0, MOST_RANKS);
        break;
    case 'i':
        question->scenario.in_place = true;
        break;
    case 'T':
        read_node_shape(given);
        break;
    case 'e':
        question->scenario.element = option_size(optarg, 1, 4 * GIB);
        break;
    case 'c':
        question->scenario.commutes = false;
        break;
    default:
        return false;
    }
    return true;
}

static void read_other_option(arguments_t *given, int key)
{
    question_t *question = &given->question;

    switch (key) {
    case 'R':
        question->policy.tuning.reproducible = 1;
        break;
    case 'r':
        question->rules_path = optarg;
        break;
    case 'a':
        given->algorithm = optarg;
        break;
    case 's':
        given->forced.segment = option_size(optarg, 1, GIB);
        break;
    case 'k':
        given->forced.radix = option_int(optarg, 2, RADIX_MOST);
        break;
    case 'l':
        question->policy.tuning.latency_ns = option_size(optarg, 1, GIB);
        break;
    case 'w':
        question->policy.tuning.bandwidth_mbit = option_size(optarg, 1, GIB);
        break;
    case 't':
        given->steps_of = option_int(optarg, 0, 2 * MOST_RANKS);
        break;
    default:
        given->graph = true;
    }
}

static void settle_ranks(arguments_t *given, kind_t kind)
{
    int root = given->question.scenario.root;

    if (!given->ranks[0])
        usage_error("--ranks is missing");
    if (given->ranks[1] && !kind_is_inter(kind))
        usage_error("--remote-ranks is for the inter_* operations, and %s has one group",
                    kind_name(kind));
    if (kind_is_inter(kind) && !given->ranks[1])
        given->ranks[1] = given->ranks[0];
    if (root >= given->ranks[0])
        usage_error("the root is %d, and the last rank is %d", root, given->ranks[0] - 1);
    if (given->steps_of >= given->ranks[0] + given->ranks[1])
        usage_error("--steps names rank %d, and the last rank is %d", given->steps_of,
                    given->ranks[0] + given->ranks[1] - 1);
    if (given->shape.cores && given->per_node > given->shape.cores)
        usage_error("--per-node is %d, and a node has %d cores", given->per_node,
                    given->shape.cores);
    if (!given->per_node)
        given->per_node = given->shape.cores ? given->shape.cores : MOST_RANKS;
}

static void settle_data(scenario_t *scenario, kind_t kind)
{
    const operation_row_t *row = &operations[kind_operation(kind)];
    const char *name = kind_name(kind);

    if (row->gives == SIDE_NONE && scenario->bytes)
        usage_error("%s moves no data, and takes no --bytes", name);
    if (row->gives != SIDE_NONE && !scenario->bytes)
        usage_error("--bytes is missing");
    if (scenario->in_place && (kind_is_inter(kind) || row->in_place == IN_PLACE_NEVER ||
                               row->in_place == IN_PLACE_ALWAYS))
        usage_error("%s has no in-place form", name);
    if (row->effect != EFFECT_REDUCE && (scenario->element || !scenario->commutes))
        usage_error("--element and --non-commutative are for reductions, and %s is none", name);
    if (!scenario->element)
        scenario->element = scenario->bytes % sizeof(double) ? 1 : sizeof(double);
    if (scenario->bytes % scenario->element)
        usage_error("--bytes is %zu, which is no multiple of the element's %zu", scenario->bytes,
                    scenario->element);
    scenario->operation = kind_operation(kind);
}

static void settle(arguments_t *given, kind_t kind)
{
    settle_ranks(given, kind);
    settle_data(&given->question.scenario, kind);
    if (given->steps_of >= 0 && given->graph)
        usage_error("--steps and --graph exclude each other");
    if (given->algorithm && !(given->forced.algorithm = choosable_find(kind, given->algorithm)))
        usage_error("unknown %s algorithm '%s'; the valid ones are %s", kind_name(kind),
                    given->algorithm, choosable_names(kind).text);
    given->question.kind = kind;
    given->question.policy.forced[kind] = given->forced;
}

static layout_t place(const arguments_t *given, int size)
{
    layout_t layout = layout_in_runs(size, given->per_node);

    if (!given->by_node && !given->shape.cores)
        return layout;

    location_t *locations = allocated(calloc((size_t)size, sizeof *locations));
    for (int rank = 0; rank < size; rank++) {
        int node = given->by_node ? rank % layout.nodes : rank / given->per_node;
        int core = given->by_node ? rank / layout.nodes : rank % given->per_node;

        locations[rank] = given->shape.cores
                              ? node_shape_locate(&given->shape, (uint64_t)node, core)
                              : (location_t){(uint64_t)node, -1, -1, -1};
    }
    if (!layout_from_locations(&layout, locations, size))
        fail("out of memory");
    free(locations);
    return layout;
}

static void read_rules(const char *path, rules_t *user, rules_t *builtin)
{
    rules_error_t error;

    if (!rules_load_builtin(builtin, &error))
        fail("the built-in rules: %s", error.cause);
    if (!path || rules_load(user, path, &error))
        return;
    if (error.line)
        fail("%s:%d: %s", path, error.line, error.cause);
    fail("%s: %s", path, error.cause);
}

int command_explain(int argc, char **argv)
{
    static rules_t user, builtin;
    static layout_t layouts[2];
    static graph_t ring;
    arguments_t given = {.question.policy = policy_default(&user, &builtin),
                         .question.scenario.commutes = true,
                         .steps_of = -1};
    question_t *question = &given.question;

    for (int key; (key = option_next(argc, argv, options, usage)) != -1;)
        if (!read_call_option(&given, key))
            read_other_option(&given, key);
    settle(&given, operand_kind(argc, argv));
    operands_end(argc, argv);
    read_rules(question->rules_path, &user, &builtin);
    question->scenario.tuning = &question->policy.tuning;
    for (int side = 0; side < 2 && given.ranks[side]; side++) {
        layouts[side] = place(&given, given.ranks[side]);
        question->scenario.groups[side] = &layouts[side];
    }
    if (operations[question->scenario.operation].partners == PARTNERS_NEIGHBOURS &&
        !graph_of_grid(&ring, &(dimension_t){given.ranks[0], true}, 1))
        fail("out of memory");
    question->scenario.neighbours = ring.ranks;

    if (given.graph)
        explain_graph(question);
    else if (given.steps_of >= 0)
        explain_steps(question, given.steps_of);
    else
        explain_choice(question);
    return EXIT_SUCCESS;
}
