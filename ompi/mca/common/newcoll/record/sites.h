/* This rank's totals, one *site* for each subject, in a table of a fixed size. When that is full,
 * the cheapest sites are merged into one for the rest. The caller sees to locking.
 */
#ifndef NEWCOLL_ENGINE_RECORD_SITES_H
#define NEWCOLL_ENGINE_RECORD_SITES_H

#include "core/record/format.h"

/* Once its site has been merged, a handle stands for the rest. So does one that is zeroed. */
typedef struct {
    uint32_t index, serial;
} site_handle_t;

void sites_clear(void);

site_handle_t sites_find(const stored_subject_t *subject);

/* Adds calls of equal length and size. Time with no calls belongs to calls that were added before.
 */
void sites_add(site_handle_t handle, stored_total_t total, size_t bytes_each);

/* Returns their number. */
uint32_t sites_list(stored_site_t sites[MOST_SITES]);

#endif
