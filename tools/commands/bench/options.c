#include "tools/util/options.h"

#include "tools/commands/bench/bench.h"

static const char usage[] =
    "Usage: mpirun -n N newcoll bench [OPTION]...\n"
    "Time newcoll beside Open MPI's own collectives in one job, and verify both.\n"
    "\n"
    "What to measure (a LIST has commas between its items, or is `all`):\n"
    "  --operations LIST  default: bcast,allgather,alltoallv,allreduce,barrier\n"
    "        any of MPI's collectives in lower case, with equal blocks: reductions\n"
    "        sum doubles, neighbours form a ring, the w forms use subarray types\n"
    "        inter_bcast and the like   between the two halves of the job\n"
    "        allgatherv_skewed          one rank has all the data\n"
    "        alltoallv_varied           blocks from 3/4 of the size to all of it\n"
    "        alltoallv_neighbours       blocks for the ranks before and after only\n"
    "  --forms LIST       blocking, nonblocking, persistent (default: all)\n"
    "  --sizes N,...      bytes in a block; 8..16M is every doubling (default:\n"
    "                     8,256,4K,64K,1M,16M, without those that take too long)\n"
    "  --time SECONDS     for the whole run (default: 10)\n"
    "\n"
    "Against what:\n"
    "  --peer NAME        stock: what Open MPI picks without newcoll (the default);\n"
    "                     sm, han: that component first; newcoll: its own defaults\n"
    "  --use RULES        force newcoll's side, as in 'bcast use chain segment 64K'\n"
    "  --control          time the peer against itself, which shows the noise\n"
    "  --alone            no peer: time whatever the MPI library picks\n"
    "\n"
    "How:\n"
    "  --isolated         one call at a time after a barrier, not back to back\n"
    "  --cold             on a new communicator: 30 calls of warm-up at each size\n"
    "                     (default: 8..1M), one root, unchanged buffers, a barrier\n"
    "                     between calls, and the mean over calls\n"
    "  --overlap          compute between each call's start and its wait, and show\n"
    "                     the fraction of the call that this hides (default:\n"
    "                     nonblocking, 64K,1M,16M); asks for MPI_THREAD_MULTIPLE\n"
    "  --link-rate MBITS  of each host's link: also show each time as a multiple of\n"
    "                     what the busiest link needs; implies --isolated\n"
    "  --link-burst N     bytes that a shaped link passes at once after a rest\n"
    "  --csv              print CSV, not a table\n"
    "  --plot FILE.svg    also draw time and speed-up against size (needs gnuplot)\n"
    "\n"
    "The speed-up is the median, over alternating rounds, of the peer's time over\n"
    "newcoll's on the slowest rank; beside it is its 95% confidence interval.\n";

enum {
    KEY_OPERATIONS = 1,
    KEY_FORMS,
    KEY_SIZES,
    KEY_TIME,
    KEY_PEER,
    KEY_USE,
    KEY_CONTROL,
    KEY_ALONE,
    KEY_ISOLATED,
    KEY_LINK_RATE,
    KEY_LINK_BURST,
    KEY_CSV,
    KEY_PLOT,
    KEY_COLD,
    KEY_OVERLAP,
    KEY_COUNT
};

static const struct option options[] = {{"operations", required_argument, NULL, KEY_OPERATIONS},
                                        {"forms", required_argument, NULL, KEY_FORMS},
                                        {"sizes", required_argument, NULL, KEY_SIZES},
                                        {"time", required_argument, NULL, KEY_TIME},
                                        {"peer", required_argument, NULL, KEY_PEER},
                                        {"use", required_argument, NULL, KEY_USE},
                                        {"control", no_argument, NULL, KEY_CONTROL},
                                        {"alone", no_argument, NULL, KEY_ALONE},
                                        {"isolated", no_argument, NULL, KEY_ISOLATED},
                                        {"link-rate", required_argument, NULL, KEY_LINK_RATE},
                                        {"link-burst", required_argument, NULL, KEY_LINK_BURST},
                                        {"csv", no_argument, NULL, KEY_CSV},
                                        {"plot", required_argument, NULL, KEY_PLOT},
                                        {"cold", no_argument, NULL, KEY_COLD},
                                        {"overlap", no_argument, NULL, KEY_OVERLAP},
                                        {0}};

static const char *workload_name(size_t index)
{
    return workload_at(index) ? workload_at(index)->name : NULL;
}

static const char *form_choice(size_t index)
{
    return index < FORM_COUNT ? form_name((form_t)index) : NULL;
}

static const char *peer_name(size_t index)
{
    return index < PROVIDER_ANY ? provider_name((provider_t)index) : NULL;
}

static void take_option(bench_t *bench, int key)
{
    if (key == KEY_OPERATIONS)
        bench->workloads = option_choices(optarg, workload_name);
    else if (key == KEY_FORMS)
        bench->forms = option_choices(optarg, form_choice);
    else if (key == KEY_SIZES)
        bench->sizes = option_sizes(optarg);
    else if (key == KEY_TIME)
        bench->seconds = option_real(optarg, 0.001, 86400);
    else if (key == KEY_PEER)
        bench->race.candidates[PEER].provider = (provider_t)option_choice(optarg, peer_name);
    else if (key == KEY_USE)
        bench->race.candidates[SUBJECT].rules = optarg;
    else if (key == KEY_LINK_RATE)
        bench->link_rate = option_real(optarg, 1, 1e7) * 1e6 / 8;
    else if (key == KEY_LINK_BURST)
        bench->link_burst = option_size(optarg, 0, GIB);
    else if (key == KEY_PLOT)
        bench->plot = optarg;
}

static void apply_overlap(bench_t *bench, const bool given[])
{
    if (given[KEY_COLD] || given[KEY_LINK_RATE])
        usage_error("--overlap does not go with --cold or --link-rate");
    if (!given[KEY_FORMS])
        bench->forms = option_choices((char[]){"nonblocking"}, form_choice);
    if (is_chosen(bench->forms, BLOCKING))
        usage_error("--overlap needs --forms nonblocking, persistent or both");
    if (!given[KEY_SIZES])
        bench->sizes = option_sizes((char[]){"64K,1M,16M"});
    bench->race.pace = PACE_OVERLAP;
}

static void apply_switches(bench_t *bench, const bool given[])
{
    race_t *race = &bench->race;
    const char *rules = race->candidates[SUBJECT].rules;

    if (given[KEY_ALONE] && (given[KEY_PEER] || given[KEY_CONTROL] || given[KEY_USE]))
        usage_error("--alone does not go with --peer, --control or --use");
    if (given[KEY_CONTROL] && given[KEY_USE])
        usage_error("--control does not go with --use");
    if (given[KEY_LINK_BURST] && !given[KEY_LINK_RATE])
        usage_error("--link-burst needs --link-rate");
    if (given[KEY_COLD] && (given[KEY_ISOLATED] || given[KEY_LINK_RATE] || given[KEY_TIME]))
        usage_error("--cold does not go with --isolated, --link-rate or --time");
    if (rules && (!*rules || strlen(rules) >= MPI_MAX_INFO_VAL))
        usage_error("--use takes 1 to %d characters", MPI_MAX_INFO_VAL - 1);
    if (given[KEY_CONTROL])
        race->candidates[SUBJECT] = race->candidates[PEER];
    if (given[KEY_ALONE])
        race->candidates[SUBJECT].provider = PROVIDER_ANY;
    race->sides = given[KEY_ALONE] ? 1 : 2;
    if (given[KEY_ISOLATED] || given[KEY_LINK_RATE])
        race->pace = PACE_ISOLATED;
    if (given[KEY_COLD])
        race->pace = PACE_COLD;
    if (given[KEY_COLD] && !given[KEY_SIZES])
        bench->sizes = option_sizes((char[]){"8..1M"});
    if (given[KEY_OVERLAP])
        apply_overlap(bench, given);
    /* Every call starts with a full token bucket, whichever side ran before it. */
    race->rest = given[KEY_LINK_RATE] ? (double)bench->link_burst / bench->link_rate : 0;
    bench->may_skip = !given[KEY_SIZES] && !given[KEY_COLD];
    bench->csv = given[KEY_CSV];
}

bench_t bench_from_options(int argc, char **argv)
{
    char defaults[] = "bcast,allgather,alltoallv,allreduce,barrier";
    bench_t bench = {.race.candidates = {{.provider = PROVIDER_NEWCOLL}, {PROVIDER_STOCK, NULL}},
                     .workloads = option_choices(defaults, workload_name),
                     .forms = option_choices((char[]){"all"}, form_choice),
                     .sizes = option_sizes((char[]){"8,256,4K,64K,1M,16M"}),
                     .seconds = 10};
    bool given[KEY_COUNT] = {false};

    for (int key; (key = option_next(argc, argv, options, usage)) != -1;) {
        given[key] = true;
        take_option(&bench, key);
    }
    operands_end(argc, argv);
    apply_switches(&bench, given);
    return bench;
}
