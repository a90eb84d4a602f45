/* The report for people, which fits one screen whatever the size of the job. */
#include "tools/commands/report/summary.h"

#include <math.h>
#include <stdio.h>
#include <time.h>

enum { MOST_COSTS = 8, MOST_LATE = 5, MOST_GROUPS = 6, MOST_RANGES = 6, MOST_JOBS = 3 };

/* A running job writes every second, but a shared file system may take long to show that. */
enum { RECENT_SECONDS = 120 };

typedef struct {
    char text[128];
} phrase_t;

static const char *plural(size_t count)
{
    return count == 1 ? "" : "s";
}

static double percent(const record_t *record, double seconds)
{
    return record->run_seconds > 0 ? 100 * seconds / record->run_seconds : 0;
}

static phrase_t date_of(time_t seconds)
{
    phrase_t phrase = {""};

    strftime(phrase.text, sizeof phrase.text, "%F %T", localtime_r(&seconds, &(struct tm){0}));
    return phrase;
}

static phrase_t start_of(uint64_t job)
{
    return date_of((time_t)(job >> JOB_SECONDS_SHIFT));
}

static phrase_t size_of(const cost_t *cost)
{
    static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB"};
    double amount = cost->bytes;
    phrase_t phrase = {"-"};
    size_t unit = 0;

    for (; amount >= 1024 && unit + 1 < COUNT_OF(units); unit++)
        amount /= 1024;
    if (cost->bytes > 0)
        snprintf(phrase.text, sizeof phrase.text, "%.*f %s",
                 unit > 0 && amount < 10 && amount != floor(amount), amount, units[unit]);
    return phrase;
}

static phrase_t communicator_of(const subject_t *subject)
{
    const char *member = subject->form == RECORDED_SHMEM ? "PE" : "rank";
    phrase_t phrase = {"-"};

    if (subject->communicator[0])
        snprintf(phrase.text, sizeof phrase.text, "%s", subject->communicator);
    else if (subject->remote_ranks)
        snprintf(phrase.text, sizeof phrase.text, "%u + %u ranks", subject->ranks,
                 subject->remote_ranks);
    else if (subject->ranks)
        snprintf(phrase.text, sizeof phrase.text, "%u %s%s", subject->ranks, member,
                 plural(subject->ranks));
    return phrase;
}

static void print_place(const place_t *place)
{
    if (place->function[0])
        printf("%s (%s)", place->function, place->source);
    else
        fputs(place->source[0] ? place->source : "-", stdout);
}

static void print_range(rank_range_t range, bool is_first)
{
    printf(range.first == range.last ? "%s%u" : "%s%u-%u", is_first ? "" : ",", range.first,
           range.last);
}

static void print_heading(const record_t *record)
{
    printf("%s on %zu rank%s and %zu host%s, started %s (job %s)\n", record->program,
           record->job_ranks, plural(record->job_ranks), record->hosts, plural(record->hosts),
           start_of(record->job).text, job_name(record->job).text);
    if (record->has_ended)
        printf("The job ended after %.2f s.\n", record->run_seconds);
    else if (record->age_seconds < RECENT_SECONDS)
        printf("The job is running or was killed. The record covers %.2f s, up to %.0f s ago.\n",
               record->run_seconds, record->age_seconds);
    else
        printf("The job stopped before its end. The record covers %.2f s, up to %s.\n",
               record->run_seconds, date_of(time(NULL) - (time_t)record->age_seconds).text);
}

static void print_losses(const summary_t *summary)
{
    const record_t *record = summary->record;
    size_t missing = record->job_ranks - record->rank_count;

    if (missing > 0) {
        printf("The record lacks %zu rank%s, which the figures leave out: ", missing,
               plural(missing));
        for (size_t i = 0; i < min_size(summary->missing_count, MOST_RANGES); i++)
            print_range(summary->missing[i], i == 0);
        puts(summary->missing_count > MOST_RANGES ? ",..." : "");
    }
    if (record->damaged > 0)
        printf("%zu part%s of the record %s damaged or cannot be read. Earlier figures stand in "
               "where there are any.\n",
               record->damaged, plural(record->damaged), record->damaged == 1 ? "is" : "are");
}

static void print_totals(const record_t *record)
{
    const char *const labels[] = {"In collectives", "  waiting for late ranks", "  transfer"};
    const double seconds[] = {record->collective_seconds, record->wait_seconds,
                              fmax(record->collective_seconds - record->wait_seconds, 0)};

    putchar('\n');
    for (size_t i = 0; i < COUNT_OF(labels); i++)
        printf("%-24s %9.3f s %5.1f%%%s\n", labels[i], seconds[i], percent(record, seconds[i]),
               i == 0 ? " of the run, as a mean over the ranks" : "");
}

static void print_costs(summary_t *summary)
{
    const record_t *record = summary->record;
    size_t shown = min_size(record->cost_count, MOST_COSTS);
    int name_width = (int)strlen("call"), communicator_width = (int)strlen("communicator");
    place_t hindered = {0};
    double rest = record->collective_seconds;

    for (const cost_t *cost = record->costs; cost < record->costs + shown; cost++) {
        name_width = max_int(name_width, (int)strlen(subject_name(&cost->subject).text));
        communicator_width =
            max_int(communicator_width, (int)strlen(communicator_of(&cost->subject).text));
    }
    printf("\nThe costliest calls:\n%9s %9s %9s  %-*s %8s  %-*s  %s\n", "seconds", "waiting",
           "calls", name_width, "call", "block", communicator_width, "communicator", "called from");
    for (const cost_t *cost = record->costs; cost < record->costs + shown; cost++) {
        place_t place = symbols_find(&summary->symbols, &cost->subject);

        printf("%9.3f %9.3f %9.0f  %-*s %8s  %-*s  ", cost->seconds, cost->wait_seconds,
               cost->calls, name_width, subject_name(&cost->subject).text, size_of(cost).text,
               communicator_width, communicator_of(&cost->subject).text);
        print_place(&place);
        putchar('\n');
        if (place.obstacle && !hindered.obstacle)
            hindered = place;
        rest -= cost->seconds;
    }
    if (record->cost_count > shown)
        printf("%9.3f in %zu more, which --json lists\n", fmax(rest, 0),
               record->cost_count - shown);
    if (hindered.obstacle)
        printf("Some functions have no names, since %s %s.\n", hindered.path, hindered.obstacle);
}

static void print_late_ranks(const summary_t *summary)
{
    if (summary->late_count == 0) {
        puts("\nNo rank stands out as late.");
        return;
    }
    puts("\nRanks that kept the others waiting:");
    for (size_t i = 0; i < min_size(summary->late_count, MOST_LATE); i++) {
        const rank_t *rank = &summary->late[i];

        printf("  rank %u on %s, for %.3f s (%.0f%% of the run)\n", rank->rank, rank->host,
               rank->late_seconds, percent(summary->record, rank->late_seconds));
    }
    if (summary->late_count > MOST_LATE)
        printf("  and %zu more, which --json lists\n", summary->late_count - MOST_LATE);
}

static void print_members(const group_t *group)
{
    bool has_one_host = true;
    size_t index = 0;

    printf("  rank%s ", plural(group->count));
    for (size_t ranges = 0; index < group->count && ranges < MOST_RANGES; ranges++)
        print_range(group_next_range(group, &index), ranges == 0);
    if (index < group->count)
        printf(",... (%zu in all)", group->count);
    for (size_t i = 0; i < group->count; i++)
        has_one_host &= group->ranks[i].host == group->ranks->host;
    if (has_one_host)
        printf(" on %s", group->ranks->host);
}

static void print_group(summary_t *summary, const group_t *group)
{
    static const char *const states[] = {[RANK_BEFORE_CALLS] = "before any collective",
                                         [RANK_IN_CALL] = "in",
                                         [RANK_LEFT_CALL] = "last left",
                                         [RANK_ENDED] = "ended"};
    const subject_t *call = group->ranks->call;

    print_members(group);
    printf(": %s", states[group->ranks->state]);
    if (call) {
        place_t place = symbols_find(&summary->symbols, call);

        printf(" %s", subject_name(call).text);
        if (group->longest_seconds > 0)
            printf(" for %.2f s", group->longest_seconds);
        printf(group->first_call == group->last_call ? ", call %" PRIu64
                                                     : ", calls %" PRIu64 " to %" PRIu64,
               group->first_call, group->last_call);
        printf(" on %s", communicator_of(call).text);
        if (place.source[0]) {
            fputs(", from ", stdout);
            print_place(&place);
        }
    }
    putchar('\n');
}

/* The largest group is always shown, since it is what the odd ranks differ from. */
static void print_groups(summary_t *summary)
{
    size_t count = summary->group_count;

    puts("\nWhere the ranks were, the fewest first:");
    for (size_t i = 0; i < min_size(count, MOST_GROUPS) - 1; i++)
        print_group(summary, &summary->groups[i]);
    if (count > MOST_GROUPS)
        printf("  %zu more group%s, which --json lists\n", count - MOST_GROUPS,
               plural(count - MOST_GROUPS));
    print_group(summary, &summary->groups[count - 1]);
}

static void print_other_jobs(const record_t *record)
{
    size_t others = record->job_count - 1, shown = 0;

    printf("\nThe directory holds %zu other job%s%s:\n", others, plural(others),
           others > MOST_JOBS ? ", of which these are the latest" : "");
    for (size_t i = 0; i < record->job_count && shown < MOST_JOBS; i++) {
        if (record->jobs[i] == record->job)
            continue;
        printf("  --job %s, %s %s\n", job_name(record->jobs[i]).text,
               record->jobs[i] & JOB_WAS_SPAWNED ? "spawned" : "started",
               start_of(record->jobs[i]).text);
        shown++;
    }
}

void screen_print(summary_t *summary)
{
    const record_t *record = summary->record;

    print_heading(record);
    print_losses(summary);
    if (record->cost_count == 0) {
        puts("\nThe record has no collective call that newcoll served.");
    } else {
        print_totals(record);
        print_costs(summary);
        print_late_ranks(summary);
    }
    if (summary->group_count > 0)
        print_groups(summary);
    if (record->job_count > 1)
        print_other_jobs(record);
}
