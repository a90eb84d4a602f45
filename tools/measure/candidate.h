/* One side of a comparison: a communicator on the wanted collectives, and proof of who served it.
 * All ranks call these alike.
 */
#ifndef NEWCOLL_TOOLS_MEASURE_CANDIDATE_H
#define NEWCOLL_TOOLS_MEASURE_CANDIDATE_H

#include "core/rules/stock.h"
#include "tools/measure/caller.h"
#include "tools/measure/job.h"

typedef enum {
    PROVIDER_STOCK,
    PROVIDER_SM,
    PROVIDER_HAN,
    PROVIDER_NEWCOLL,
    PROVIDER_ANY /* whatever a program would get, from any MPI library */
} provider_t;

typedef struct {
    provider_t provider;
    const char *rules; /* for newcoll's info key, or NULL */
} candidate_t;

/* How newcoll served a call. */
typedef struct {
    const algorithm_t *algorithm; /* NULL if it did not */
    name_list_t links;
} service_t;

const char *provider_name(provider_t provider);

/* Ends the job, naming the remedy, if the provider cannot serve it. */
void provider_require(const job_t *job, provider_t provider);

MPI_Comm candidate_communicator(const job_t *job, const candidate_t *candidate, kind_t kind);

/* Makes one call with newcoll counting, and ends the job if the wrong provider served it. */
service_t candidate_prove(const job_t *job, const candidate_t *candidate, const caller_t *caller);

#endif
