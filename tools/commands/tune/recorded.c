/* Each target is measured at its own size, on as many of the job's ranks and nodes as its
 * communicator had. Its rule covers the record's class of sizes, which spans a factor of two.
 */
#include "tools/commands/tune/recorded.h"

#include "core/base/quantity.h"
#include "tools/commands/tune/targets.h"
#include "tools/measure/progress.h"
#include "tools/util/errors.h"

#include <stdlib.h>

static targets_t read_targets(const job_t *job, const char *directory,
                              const bool wanted[KIND_COUNT])
{
    targets_t targets = {0};

    if (job->rank == 0) {
        record_t record = record_read(directory, LATEST_JOB);

        printf("The record shows %s on %zu ranks, for %.3g s.\n", record.program, record.job_ranks,
               record.run_seconds);
        targets = targets_of(&record, wanted);
        record_free(&record);
    }
    MPI_Bcast(&targets, sizeof targets, MPI_BYTE, 0, job->comm);
    return targets;
}

static double percent(double seconds, const targets_t *targets)
{
    return targets->run_seconds > 0 ? 100 * seconds / targets->run_seconds : 0;
}

static void print_target(const target_t *target, const targets_t *targets)
{
    const shape_t *shape = &target->shape;

    printf("\n%.1f%% of the run is transfer in %s", percent(target->transfer, targets),
           kind_name(target->kind));
    if (target->covered.most < SIZE_MAX)
        printf(" of up to %s bytes,", quantity_format(target->covered.most).text);
    if (kind_is_inter(target->kind))
        printf(" between %d and %d ranks.\n", shape->ranks, shape->remote_ranks);
    else
        printf(" on %d ranks and %d node%s.\n", shape->ranks, shape->nodes,
               shape->nodes == 1 ? "" : "s");
    fflush(stdout);
}

/* How many ranks each of the job's nodes gives. False if the job cannot have that shape. */
static bool fit_shape(const layout_t *job, const shape_t *shape, int *widths)
{
    int left = shape->ranks, nodes_left = shape->nodes, widest = 0;

    if (shape->remote_ranks) {
        for (int node = 0; node < job->nodes; node++)
            widths[node] = layout_width(job, node);
        return shape->ranks + shape->remote_ranks == job->size &&
               shape->ranks == lower_half(job->size);
    }
    for (int node = 0; node < job->nodes; node++) {
        int room = min_int(layout_width(job, node), shape->most_on_a_node);

        widths[node] = nodes_left > 0 ? max_int(min_int(room, left - --nodes_left), 0) : 0;
        left -= widths[node];
        widest = max_int(widest, widths[node]);
    }
    return left == 0 && nodes_left == 0 && widest == shape->most_on_a_node && widths[0] > 0;
}

static search_t search_for(const search_t *model, const target_t *target)
{
    search_t search = *model;

    search.kind = target->kind;
    search.sizes = (size_list_t){{target->bytes}, 1};
    return search;
}

static double weight_from(const search_t *model, const targets_t *targets, size_t first)
{
    double weight = 0;

    for (size_t i = first; i < targets->count; i++) {
        search_t search = search_for(model, &targets->items[i]);

        weight += search_weight(search.kind, &search.sizes);
    }
    return weight;
}

/* False if the job cannot have the target's shape. Otherwise rank 0 has one more finding. */
static bool tune_target(const search_t *model, const targets_t *targets, size_t index,
                        findings_t *findings)
{
    const target_t *target = &targets->items[index];
    const job_t *job = model->job;
    int *widths = allocated(calloc((size_t)job->layout.nodes, sizeof *widths));
    bool fits = fit_shape(&job->layout, &target->shape, widths);
    bool takes_part =
        layout_index(&job->layout, job->rank) < widths[layout_node(&job->layout, job->rank)];
    search_t search = search_for(model, target);
    double now = job_elapsed(job);

    free(widths);
    if (!fits)
        return false;
    search.deadline = now + (search.budget - now) * search_weight(search.kind, &search.sizes) /
                                weight_from(model, targets, index);

    job_t part = job_open_part(job, takes_part);
    search.job = &part;
    if (takes_part) {
        search_run(&search, findings);
        findings->items[findings->count - 1].rule.when[FACT_BYTES] = target->covered;
    }
    job_close_part(job, &part);
    progress_clear();
    return true;
}

/* Returns the seconds saved. */
static double print_outcome(const target_t *target, const targets_t *targets,
                            const finding_t *finding)
{
    double saving = target_saving(target, finding);

    fputs("  ", stdout);
    finding_print(stdout, finding);
    if (saving > 0)
        printf("  That should save %.1f%% of the run.\n", percent(saving, targets));
    return saving;
}

void tune_recorded(const search_t *search, const char *directory, const bool wanted[KIND_COUNT],
                   findings_t *findings)
{
    const targets_t targets = read_targets(search->job, directory, wanted);
    bool speaks = search->job->rank == 0;
    double saving = 0;

    if (speaks && targets.count == 0)
        puts("It has no calls that could be tuned.");
    for (size_t i = 0; i < targets.count; i++) {
        if (speaks)
            print_target(&targets.items[i], &targets);

        bool fits = tune_target(search, &targets, i, findings);
        if (speaks && fits)
            saving +=
                print_outcome(&targets.items[i], &targets, &findings->items[findings->count - 1]);
        else if (speaks)
            puts(kind_is_inter(targets.items[i].kind)
                     ? "  Not measured: between groups, tune measures only the two halves of its "
                       "job."
                     : "  Not measured: this job's ranks cannot be placed like that. Start tune on "
                       "the ranks and nodes that the program had.");
    }
    if (speaks)
        printf("\nIn all, the rules should save %.1f%% of the run (%.3g s of %.3g s).\n",
               percent(saving, &targets), saving, targets.run_seconds);
}
