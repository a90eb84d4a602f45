/* What `test/shmem/run NAME...` can run. Every PE calls a scenario, between shmem_init and
 * shmem_finalize, with newcoll's counters open.
 */
#ifndef NEWCOLL_TEST_SHMEM_SCENARIOS_H
#define NEWCOLL_TEST_SHMEM_SCENARIOS_H

#include <stddef.h>
#include <stdint.h>

void scenario_random(void);
void scenario_reductions(void);
void scenario_bits(void);
void scenario_polling(void);
void scenario_mpi(void);
void scenario_puts(void);
void scenario_root_ahead(void);
void scenario_crossing(void);
void scenario_threads(void);
void scenario_sets(void);
void scenario_heap(void);
void scenario_short_heap(void);
void scenario_heap_exchange(void);
void scenario_huge(void);
void scenario_root_length(void);
void scenario_negative_count(void);
void scenario_no_stride(void);
void scenario_huge_stride(void);

/* Only where shmem.h has teams. */
void scenario_teams(void);
void scenario_team_threads(void);
void scenario_team_churn(void);
void scenario_team_types(void);
void scenario_team_refusals(void);
void scenario_contexts(void);
void scenario_plain_context(void);
void scenario_context_stranger(void);

/* From the symmetric heap, with a trial's guards on either side. Never freed. */
uint32_t *words_allocate(size_t count);

/* What malloc has given out and not got back. */
size_t bytes_allocated(void);

#endif
