/* The report for scripts. Its keys are public: docs/report.md lists them. */
#include "tools/commands/report/summary.h"

#include "tools/util/errors.h"
#include "tools/util/json.h"

#include <math.h>

static json_t *count_json(double count)
{
    return json_integer((json_int_t)fmin(round(count), 0x1p62));
}

static json_t *known_text(const char *text)
{
    return json_text(text[0] ? text : NULL);
}

static json_t *subject_json(summary_t *summary, const subject_t *subject)
{
    place_t place = symbols_find(&summary->symbols, subject);

    return json_pack("{ss so so so so so so so}", "operation", subject_name(subject).text,
                     "communicator", known_text(subject->communicator), "ranks",
                     count_json(subject->ranks), "remote_ranks", count_json(subject->remote_ranks),
                     "nodes", count_json(subject->nodes), "function", known_text(place.function),
                     "source", known_text(place.source), "object", known_text(place.path));
}

static json_t *costs_json(summary_t *summary)
{
    json_t *list = json_array();

    for (size_t i = 0; i < summary->record->cost_count; i++) {
        const cost_t *cost = &summary->record->costs[i];
        json_t *item = subject_json(summary, &cost->subject);

        json_object_set_new(item, "bytes", count_json(cost->bytes));
        json_object_set_new(item, "calls", count_json(cost->calls));
        json_object_set_new(item, "seconds", json_figure(cost->seconds));
        json_object_set_new(item, "wait_seconds", json_figure(cost->wait_seconds));
        json_append(list, item);
    }
    return list;
}

static json_t *late_ranks_json(const summary_t *summary)
{
    json_t *list = json_array();

    for (const rank_t *rank = summary->late; rank < summary->late + summary->late_count; rank++)
        json_append(list,
                    json_pack("{so so so}", "rank", count_json(rank->rank), "host",
                              json_text(rank->host), "seconds", json_figure(rank->late_seconds)));
    return list;
}

static json_t *range_json(rank_range_t range)
{
    return json_pack("[oo]", count_json(range.first), count_json(range.last));
}

static json_t *group_json(summary_t *summary, const group_t *group)
{
    static const char *const states[] = {[RANK_BEFORE_CALLS] = "before",
                                         [RANK_IN_CALL] = "in",
                                         [RANK_LEFT_CALL] = "left",
                                         [RANK_ENDED] = "ended"};
    const subject_t *call = group->ranks->call;
    json_t *ranges = json_array();

    for (size_t index = 0; index < group->count;)
        json_append(ranges, range_json(group_next_range(group, &index)));
    return json_pack("{so ss so s[oo] so}", "ranks", ranges, "state", states[group->ranks->state],
                     "call", call ? subject_json(summary, call) : json_null(), "call_numbers",
                     count_json((double)group->first_call), count_json((double)group->last_call),
                     "seconds", json_figure(group->longest_seconds));
}

void summary_print_json(summary_t *summary)
{
    const record_t *record = summary->record;
    json_t *groups = json_array(), *missing = json_array(), *jobs = json_array();

    for (size_t i = 0; i < summary->group_count; i++)
        json_append(groups, group_json(summary, &summary->groups[i]));
    for (size_t i = 0; i < summary->missing_count; i++)
        json_append(missing, range_json(summary->missing[i]));
    for (size_t i = 0; i < record->job_count; i++)
        json_append(jobs, json_text(job_name(record->jobs[i]).text));

    const struct {
        const char *key;
        json_t *value;
    } members[] = {{"job", json_text(job_name(record->job).text)},
                   {"program", json_text(record->program)},
                   {"ranks", count_json((double)record->job_ranks)},
                   {"hosts", count_json((double)record->hosts)},
                   {"ended", json_boolean(record->has_ended)},
                   {"age_seconds", json_figure(record->age_seconds)},
                   {"run_seconds", json_figure(record->run_seconds)},
                   {"collective_seconds", json_figure(record->collective_seconds)},
                   {"wait_seconds", json_figure(record->wait_seconds)},
                   {"transfer_seconds",
                    json_figure(fmax(record->collective_seconds - record->wait_seconds, 0))},
                   {"late_ranks", late_ranks_json(summary)},
                   {"calls", costs_json(summary)},
                   {"positions", groups},
                   {"missing_ranks", missing},
                   {"damaged", count_json((double)record->damaged)},
                   {"jobs", jobs}};
    json_t *report = json_object();

    for (size_t i = 0; i < COUNT_OF(members); i++)
        json_object_set_new(report, members[i].key, allocated(members[i].value));
    json_print(report);
}
