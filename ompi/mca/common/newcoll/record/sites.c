#include "ompi/mca/common/newcoll/record/sites.h"

#include <stdlib.h>

/* To merge many at a time leaves a new site the time to show its cost. */
enum { THE_REST = 0, MERGED_AT_ONCE = MOST_SITES / 4, BUCKETS = 1024 };

static struct {
    stored_site_t sites[MOST_SITES];
    uint32_t serials[MOST_SITES]; /* 0 for a free site */
    uint32_t last_serial;
    uint16_t buckets[BUCKETS]; /* indices of sites; THE_REST if empty */
} table;

void sites_clear(void)
{
    memset(&table, 0, sizeof table);
    table.sites[THE_REST].subject.object = NO_OBJECT;
}

static uint16_t *bucket_of(const stored_subject_t *subject)
{
    size_t at = hash_words(subject, sizeof *subject) % BUCKETS;

    while (table.buckets[at] != THE_REST &&
           memcmp(&table.sites[table.buckets[at]].subject, subject, sizeof *subject) != 0)
        at = (at + 1) % BUCKETS;
    return &table.buckets[at];
}

static int cheapest_first(const void *left, const void *right)
{
    uint64_t a = table.sites[*(const uint16_t *)left].all.nanoseconds;
    uint64_t b = table.sites[*(const uint16_t *)right].all.nanoseconds;

    return (a > b) - (a < b);
}

/* Returns a site that is now free. */
static uint16_t merge_cheapest(void)
{
    stored_site_t *rest = &table.sites[THE_REST];
    uint16_t order[MOST_SITES - 1];

    for (size_t i = 0; i < COUNT_OF(order); i++)
        order[i] = (uint16_t)(i + 1);
    qsort(order, COUNT_OF(order), sizeof *order, cheapest_first);
    for (size_t i = 0; i < MERGED_AT_ONCE; i++) {
        const stored_site_t *site = &table.sites[order[i]];

        rest->all.calls += site->all.calls;
        rest->all.nanoseconds += site->all.nanoseconds;
        rest->bytes += site->bytes;
        table.serials[order[i]] = 0;
    }
    memset(table.buckets, 0, sizeof table.buckets);
    for (size_t i = MERGED_AT_ONCE; i < COUNT_OF(order); i++)
        *bucket_of(&table.sites[order[i]].subject) = order[i];
    return order[0];
}

static uint16_t add_site(const stored_subject_t *subject)
{
    uint16_t index = THE_REST + 1;

    while (index < MOST_SITES && table.serials[index])
        index++;
    if (index == MOST_SITES)
        index = merge_cheapest();
    table.sites[index] = (stored_site_t){.subject = *subject};
    table.serials[index] = table.last_serial = table.last_serial % UINT32_MAX + 1;
    return *bucket_of(subject) = index;
}

site_handle_t sites_find(const stored_subject_t *subject)
{
    uint16_t index = *bucket_of(subject);

    if (index == THE_REST)
        index = add_site(subject);
    return (site_handle_t){index, table.serials[index]};
}

/* Only the mean of the quick calls matters, so a count that would overflow is halved. */
static void add_if_quick(stored_site_t *site, stored_total_t total)
{
    uint32_t octave = octave_of(total.nanoseconds / total.calls);

    if (site->quick_calls[0] == 0 || octave < site->octave) {
        bool stays = octave + 1 == site->octave;

        site->quick_calls[1] = stays ? site->quick_calls[0] : 0;
        site->quick_nanoseconds[1] = stays ? site->quick_nanoseconds[0] : 0;
        site->quick_nanoseconds[0] = site->quick_calls[0] = 0;
        site->octave = octave;
    }

    size_t at = octave - site->octave;
    if (at >= QUICK_OCTAVES)
        return;
    for (size_t i = 0, halves = site->quick_calls[at] > INT32_MAX; halves && i < QUICK_OCTAVES;
         i++) {
        site->quick_calls[i] -= site->quick_calls[i] / 2;
        site->quick_nanoseconds[i] /= 2;
    }
    site->quick_calls[at] += (uint32_t)total.calls;
    site->quick_nanoseconds[at] += total.nanoseconds;
}

void sites_add(site_handle_t handle, stored_total_t total, size_t bytes_each)
{
    stored_site_t *site =
        &table.sites[table.serials[handle.index] == handle.serial ? handle.index : THE_REST];

    site->all.calls += total.calls;
    site->all.nanoseconds += total.nanoseconds;
    site->bytes += total.calls * bytes_each;
    if (total.calls > 0)
        add_if_quick(site, total);
}

uint32_t sites_list(stored_site_t sites[MOST_SITES])
{
    uint32_t count = 0;

    for (size_t i = 0; i < MOST_SITES; i++)
        if (i == THE_REST ? table.sites[i].all.nanoseconds > 0 : table.serials[i] != 0)
            sites[count++] = table.sites[i];
    return count;
}
