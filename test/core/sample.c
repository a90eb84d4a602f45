#include "test/core/sample.h"

#include <inttypes.h>

#include "core/verify/listing.h"
#include "core/verify/node_shape.h"

size_t sample_lowered_ranks;

const rules_t *builtin_rules(void)
{
    static rules_t rules;
    rules_error_t error;

    if (!rules.count && !rules_load_builtin(&rules, &error))
        fail_msg("line %d of the built-in rules: %s", error.line, error.cause);
    return &rules;
}

static uint64_t noise(const sample_t *sample, int a, int b)
{
    return scramble(sample->salt ^ ((uint64_t)a << 32 | (uint64_t)b));
}

static uint64_t node_key(const sample_t *sample, int size, int rank, uint64_t previous)
{
    int per_node = max_int(sample->per_node, 1), nodes = (size - 1) / per_node + 1;

    switch (sample->placement) {
    case PLACED_TOGETHER:
        return 0;
    case PLACED_IN_RUNS:
        return (uint64_t)(rank / per_node);
    case PLACED_BY_NODE:
        return (uint64_t)(rank % nodes);
    case PLACED_UNEVENLY:
        return previous + (noise(sample, size, rank) % (uint64_t)per_node == 0);
    case PLACED_AT_RANDOM:
        return scramble(noise(sample, size, rank) % (uint64_t)nodes);
    default:
        return (uint64_t)rank;
    }
}

static void place(layout_t *layout, const sample_t *sample, int size)
{
    uint64_t *keys = test_calloc((size_t)size, sizeof *keys);

    for (int rank = 0; rank < size; rank++)
        keys[rank] = node_key(sample, size, rank, rank ? keys[rank - 1] : 0);
    assert_true(layout_from_keys(layout, keys, size));
    test_free(keys);
}

static void place_on_cores(layout_t *layout, const sample_t *sample, int size)
{
    location_t *locations = test_calloc((size_t)size, sizeof *locations);
    bool by_node = sample->placement == PLACED_BY_NODE;
    node_shape_t shape;

    assert_null(node_shape_parse(&shape, sample->node_shape));
    for (int rank = 0, nodes = (size - 1) / shape.cores + 1; rank < size; rank++) {
        int node = by_node ? rank % nodes : rank / shape.cores;
        int core = (by_node ? rank / nodes : rank) * max_int(sample->core_stride, 1) % shape.cores;

        locations[rank] = node_shape_locate(&shape, (uint64_t)node, core);
    }
    assert_true(layout_from_locations(layout, locations, size));
    test_free(locations);
}

static void connect_grid(graph_t *graph, const sample_t *sample)
{
    dimension_t dimensions[3];
    int count = 1 + (int)(noise(sample, 0, -1) % COUNT_OF(dimensions)), rest = sample->ranks[0];

    for (int i = 0; i < count; i++) {
        int length = i + 1 < count ? 1 + (int)(noise(sample, i, -2) % 4) : rest;

        while (length > 1 && rest % length)
            length--;
        rest /= max_int(length, 1);
        dimensions[i] = (dimension_t){length, noise(sample, i, -3) % 3 > 0};
    }
    assert_true(graph_of_grid(graph, dimensions, count));
}

static void connect_at_random(graph_t *graph, const sample_t *sample)
{
    uint64_t size = (uint64_t)max_int(sample->ranks[0], 1);
    int count = (int)(noise(sample, 0, -1) % (6 * size));
    edge_t *edges = test_calloc((size_t)count + 1, sizeof *edges);

    for (int i = 0; i < count; i++)
        edges[i] = (edge_t){(int)(noise(sample, i, -2) % size), (int)(noise(sample, i, -3) % size)};
    assert_true(graph_of_edges(graph, sample->ranks[0], edges, count));
    test_free(edges);
}

static void connect_ranks(graph_t *graph, const sample_t *sample)
{
    if (sample->neighbourhood == NEIGHBOURS_RING)
        assert_true(graph_of_grid(graph, &(dimension_t){sample->ranks[0], true}, 1));
    else
        (sample->neighbourhood == NEIGHBOURS_GRID ? connect_grid : connect_at_random)(graph,
                                                                                      sample);
}

static size_t block_bytes(const scenario_t *scenario, int from, int to)
{
    const sample_t *sample = &((const setting_t *)scenario)->sample;
    bool first_group = from < sample->ranks[0];

    /* A root's partners are told apart by `to` alone. */
    if (operations[sample->operation].gives == SIDE_ROOT_EACH)
        from = to;
    /* In place, a pair's two blocks are one size. */
    int a = sample->in_place ? min_int(from, to) : from;
    int b = sample->in_place ? max_int(from, to) : to;
    uint64_t random = noise(sample, a, b);

    switch (sample->sizes) {
    case BLOCKS_VARIED:
        return random % (sample->bytes + 1);
    case BLOCKS_SKEWED:
        return a == sample->root ? sample->bytes : 0;
    case BLOCKS_SPARSE:
        return random % 8 ? 0 : sample->bytes;
    case BLOCKS_MIXED:
        return scenario->tuning->bundle_limit - 1 + random % 3;
    case BLOCKS_ONE_WAY:
        return first_group ? 0 : sample->bytes;
    case BLOCKS_EMPTY:
        return 0;
    default:
        return sample->bytes;
    }
}

static size_t spare_bytes(const scenario_t *scenario, int from, int to)
{
    const sample_t *sample = &((const setting_t *)scenario)->sample;
    uint64_t random = noise(sample, to, from - 7);

    /* Whoever passes a broadcast on sends its whole room, so all have the same. */
    if (sample->operation == OP_BCAST || random % 3 == 0)
        return sample->spare;
    return random % 3 == 1 ? 0 : random / 3 % (sample->spare + 1);
}

/* Every rank that takes part must see the same facts, and come to the same method or refusal. */
static void choose(setting_t *setting)
{
    scenario_t *scenario = &setting->scenario;
    int last = scenario_ranks(scenario) - 1;
    const int witnesses[] = {scenario->root, 0, last / 2, last};
    choice_t first = {0};
    facts_t first_facts = {0};

    for (size_t i = 0; i < COUNT_OF(witnesses); i++) {
        participant_t participant;

        assert_true(participant_init(&participant, scenario, witnesses[i]));
        if (!participant.idle) {
            facts_t facts = call_facts(&participant.call);
            choice_t choice = policy_choose(&participant.call);

            method_apply(&choice.method, &participant.call);
            setting->canonical = algorithm_is_canonical(choice.method.algorithm, &participant.call);
            first = i ? first : choice;
            first_facts = i ? first_facts : facts;
            assert_ptr_equal(choice.rule, first.rule);
            assert_ptr_equal(choice.refusal, first.refusal);
            for (fact_t fact = 0; fact < FACT_COUNT; fact++)
                if (fact_is_known(fact, call_kind(&participant.call)) && !participant.generous)
                    assert_int_equal(facts.values[fact], first_facts.values[fact]);
        }
        participant_free(&participant);
    }
    setting->refusal = first.refusal;
    scenario->algorithm = first.method.algorithm;
    scenario->segment = first.method.segment;
    scenario->radix = first.method.radix;
}

static kind_t sample_kind(const sample_t *sample)
{
    return kind_of(sample->operation, sample->ranks[1] > 0);
}

void setting_init(setting_t *setting, sample_t sample)
{
    const operation_row_t *row = &operations[sample.operation];
    bool varies = row->sizes != SIZES_EQUAL || (sample.ranks[1] && row->gets == SIDE_ALL_EACH);

    *setting = (setting_t){.scenario = {.operation = sample.operation,
                                        .root = sample.root,
                                        .in_place = sample.in_place,
                                        .bytes = sample.bytes,
                                        .block_bytes = varies ? block_bytes : NULL,
                                        .spare_bytes = sample.spare ? spare_bytes : NULL,
                                        .sends_empty_blocks = sample.sends_empty_blocks,
                                        .has_loose_sizes = sample.has_loose_sizes,
                                        .element = sample.element,
                                        .commutes = sample.commutes,
                                        .tuning = &setting->policy.tuning},
                           .sample = sample,
                           .policy = policy_default(NULL, builtin_rules())};
    for (int side = 0; side < 2 && sample.ranks[side]; side++) {
        (sample.node_shape ? place_on_cores : place)(&setting->layouts[side], &sample,
                                                     sample.ranks[side]);
        setting->scenario.groups[side] = &setting->layouts[side];
    }
    if (row->partners == PARTNERS_NEIGHBOURS)
        connect_ranks(&setting->graph, &sample);
    setting->scenario.neighbours = setting->graph.ranks;
    if (sample.scratch_limit)
        setting->policy.tuning.scratch_limit = sample.scratch_limit;
    setting->policy.tuning.reproducible = sample.reproducible;
    setting->policy.forced[sample_kind(&sample)] = sample.method;
    choose(setting);
    setting->canonical |= row->effect == EFFECT_REDUCE && row->partners == PARTNERS_ALL &&
                          !sample.method.algorithm && !sample.method.radix && !sample.ranks[1] &&
                          setting->layouts->nodes == 1;
    setting->canonical |= row->effect == EFFECT_REDUCE && sample.reproducible;
    for (operation_t part = 0; part < OP_COUNT; part++) {
        bool fits = sample.inner && sample.inner->family == operations[part].family;

        setting->policy.forced[kind_of(part, false)] =
            (method_t){.algorithm = fits ? sample.inner : NULL};
    }
}

void setting_free(setting_t *setting)
{
    layout_free(&setting->layouts[0]);
    layout_free(&setting->layouts[1]);
    graph_free(&setting->graph);
}

sample_t sample_draw(operation_t operation, bool inter, const algorithm_t *algorithm, int ranks,
                     placement_t placement)
{
    static const size_t bytes[] = {1, 7, 100, 2048, 2049, 10007, 65537};
    static const int radices[] = {0, 2, 3, 5, 8, RADIX_MOST};
    static const size_t elements[] = {1, 4, 8, 8, 12, 10000};
    const operation_row_t *row = &operations[operation];
    bool spreads = !side_is_each(row->gives) && !side_is_each(row->gets);
    int side = inter ? random_int(2) : 0;
    sample_t sample = {
        .operation = operation, .method.algorithm = algorithm, .placement = placement};

    sample.ranks[side] = ranks;
    sample.ranks[!side] = inter ? 1 + random_int(min_int(ranks + 2, 20)) : 0;
    sample.per_node = 2 + random_int(7);
    sample.sizes = (block_sizes_t)random_int(BLOCK_SIZES_COUNT);
    sample.bytes = RANDOM_ITEM(bytes) * (spreads && random_int(2) ? 33 : 1);
    sample.root = random_int(sample.ranks[0]);
    sample.in_place = !inter && random_int(2);
    sample.neighbourhood = (neighbourhood_t)random_int(NEIGHBOURHOOD_COUNT);
    if (operation_reduces(operation)) {
        sample.element = RANDOM_ITEM(elements);
        sample.commutes = random_int(3);
        sample.reproducible = !random_int(4);
    }
    sample.method.radix = RANDOM_ITEM(radices);
    sample.scratch_limit = random_int(4) ? 0 : 64 * KIB;
    sample.salt = random_below(SIZE_MAX);
    sample.sends_empty_blocks = sample.salt % 2;
    if (random_int(2))
        sample.method.segment =
            divide_up(max_size(sample.bytes, sample.sizes == BLOCKS_MIXED ? 2049 : 0),
                      1 + random_below(spreads ? 40 : 4));
    return sample;
}

/* Of a few ranks, every plan; of more, that of the rank at fault. */
static void print_plans(const scenario_t *scenario, int faulty)
{
    enum { FEW_RANKS = 8 };
    verdict_t verdict = {0};
    plan_set_t plan_set = plan_set_build(scenario, &verdict);

    for (int rank = 0; rank < plan_set.count; rank++) {
        const participant_t *participant = &plan_set.participants[rank];

        if (rank == faulty || plan_set.count <= FEW_RANKS) {
            printf("%s of rank %d, on node %d:\n", verdict.fault ? "Survey" : "Plan", rank,
                   layout_node(participant->call.layout, participant->call.rank));
            list_plan(stdout, participant,
                      verdict.fault ? &participant->survey : &participant->plan);
        }
    }
    plan_set_free(&plan_set);
}

static void print_sample(const setting_t *setting)
{
    const sample_t *sample = &setting->sample;

    printf("%s by %s (inner %s) segment %zu radix %d, ranks %d + %d, placement %d of %d, sizes %d "
           "of %zu bytes and %zu spare, root %d, in place %d, element %zu, commutes %d, "
           "reproducible %d, "
           "neighbourhood %d, scratch limit %zu, sends empty blocks %d, loose sizes %d\n",
           operation_name(sample->operation), setting->scenario.algorithm->name,
           sample->inner ? sample->inner->name : "by rule", setting->scenario.segment,
           setting->scenario.radix, sample->ranks[0], sample->ranks[1], sample->placement,
           sample->per_node, sample->sizes, sample->bytes, sample->spare, sample->root,
           sample->in_place, sample->element, sample->commutes, sample->reproducible,
           sample->neighbourhood, setting->policy.tuning.scratch_limit, sample->sends_empty_blocks,
           sample->has_loose_sizes);
    if (sample->node_shape)
        printf("on nodes of %s, with a stride of %d\n", sample->node_shape, sample->core_stride);
}

/* The largest channel, the smallest, and one between them. */
static mix_t sample_mix(uint64_t random)
{
    static const mix_t channels[] = {
        {.cells = 64,
         .most_readers = 32,
         .cell_room = 624,
         .chunk = 32 * KIB,
         .ring_bytes = 512 * KIB},
        {.cells = 4, .most_readers = 32, .cell_room = 112, .chunk = KIB, .ring_bytes = 4 * KIB},
        {.cells = 4,
         .most_readers = 3,
         .cell_room = 112,
         .chunk = 4 * KIB,
         .ring_bytes = 64 * KIB}};
    const uint64_t masks[] = {0, 0, scramble(random + 1) & scramble(random + 2),
                              scramble(random + 3), UINT64_MAX};
    mix_t mix = channels[random % COUNT_OF(channels)];

    mix.unlowered = masks[scramble(random + 4) % (COUNT_OF(masks) - 1)] >> 1;
    mix.off_channel = masks[scramble(random + 5) % COUNT_OF(masks)];
    return mix;
}

static void check_lowered(const plan_set_t *plan_set, mix_t mix, verdict_t *verdict)
{
    verdict_t lowered = {.canonical = verdict->canonical};
    lowered_set_t lowered_set = lowered_set_build(plan_set, mix, &lowered);

    if (!lowered.fault && lowered_set.lowered > 0)
        lowered = check_plans(plan_set, &lowered_set);
    if (lowered.canonical != verdict->canonical)
        verdict_fail(&lowered, FAULT_TERM, 0, "the order of combining changes");
    if (lowered.fault)
        verdict_fail(verdict, lowered.fault, lowered.rank,
                     "lowered but for %" PRIx64 ", on %d cells and a ring of %zu but for %" PRIx64
                     ": %s",
                     mix.unlowered, mix.cells, mix.ring_bytes, mix.off_channel, lowered.text);
    sample_lowered_ranks += (size_t)lowered_set.lowered;
    lowered_set_free(&lowered_set);
}

/* The steps of more ranks than this would take much memory. */
enum { MOST_LOWERED = 130 };

static verdict_t check_setting(const setting_t *setting)
{
    if (scenario_ranks(&setting->scenario) > MOST_LOWERED)
        return check_scenario(&setting->scenario);

    verdict_t verdict = {0};
    plan_set_t plan_set = plan_set_build(&setting->scenario, &verdict);
    if (!verdict.fault)
        verdict = check_plans(&plan_set, NULL);
    if (!verdict.fault)
        check_lowered(&plan_set, sample_mix(noise(&setting->sample, plan_set.count, -9)), &verdict);
    plan_set_free(&plan_set);
    return verdict;
}

bool sample_try(sample_t sample, verdict_t *verdict)
{
    setting_t setting;

    setting_init(&setting, sample);
    *verdict = setting.refusal ? (verdict_t){0} : check_setting(&setting);
    if (!setting.refusal && setting.canonical && !verdict->canonical)
        verdict_fail(verdict, FAULT_TERM, sample.root, "a result is not the canonical term");

    if (verdict->fault) {
        print_plans(&setting.scenario, verdict->rank);
        print_sample(&setting);
        print_repeat_command();
    }
    setting_free(&setting);
    if (verdict->fault)
        fail_msg("%s", verdict->text);
    return !setting.refusal;
}

verdict_t sample_prove(sample_t sample)
{
    verdict_t verdict;

    assert_true(sample_try(sample, &verdict));
    return verdict;
}

needs_t sample_needs(sample_t sample, int rank)
{
    setting_t setting;
    participant_t participant;
    plan_t *plan = &participant.plan;

    setting_init(&setting, sample);
    assert_true(participant_init(&participant, &setting.scenario, rank));
    if (!setting.refusal && !participant.idle)
        setting.scenario.algorithm->build(plan, &participant.call);
    assert_false(plan->failed);

    needs_t needs = {plan->count, plan_footprint(plan), plan->scratch_bytes};
    participant_free(&participant);
    setting_free(&setting);
    return needs;
}
