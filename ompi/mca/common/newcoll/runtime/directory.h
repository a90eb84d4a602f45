/* What each process says of itself as MPI starts, so that no call has to ask.
 *
 * The launcher hands out whole records, at the price of a request for each. So a rank reads only
 * those of its node and of the next rank. Of the others it needs a summary, which the ranks of a
 * job exchange in MPI_Init. A summary that is missing, as in a job that has only sessions or for a
 * rank of another job, is read from the record, once. Any thread may read either.
 */
#ifndef NEWCOLL_ENGINE_RUNTIME_DIRECTORY_H
#define NEWCOLL_ENGINE_RUNTIME_DIRECTORY_H

#include "core/shm/mapping.h"
#include "core/topology/layout.h"
#include "ompi/mca/common/newcoll/openmpi/compat.h"
#include "ompi/mca/common/newcoll/runtime/device.h"

/* One of the two below, or else the digest of a rank's settings. */
typedef uint64_t statement_t;

enum { STATEMENT_ABSENT, STATEMENT_FAULTY };

typedef struct {
    statement_t statement;
    location_t location;
    ticket_t ticket;
    device_sign_t device;
    uint64_t job_number; /* only rank 0 has one */
} record_t;

typedef struct {
    statement_t statement; /* STATEMENT_ABSENT while the summary is missing */
    location_t location;
    device_sign_t device;
} summary_t;

/* For coll_newcoll_record. Rank 0 gives the number before it publishes, and any rank may read it.
 */
void directory_number_job(uint64_t number);
uint64_t directory_job_number(void);

/* Before the PMIx fence. */
void directory_publish(ticket_t ticket);

/* After it, in place of that: over a communicator of the whole job, which newcoll does not serve.
 */
void directory_gather(ticket_t ticket, ompi_communicator_t *everyone);

/* Collective over the whole job, once its ranks have agreed and the PML works. */
void directory_exchange(ompi_communicator_t *everyone);

void directory_free(void);

/* False if the process has published none, which PMIx takes seconds to be sure of. */
bool directory_read(opal_process_name_t name, record_t *record);

/* The same, but false too for a record that is not at hand. */
bool directory_glance(opal_process_name_t name, record_t *record);

/* For a rank that has found trouble which an earlier one has probably found too, and ends the job
 * for: waits long enough for that. */
void directory_let_another_speak(void);

/* False as for directory_read. */
bool directory_summary(opal_process_name_t name, summary_t *summary);

/* Ends the job if there is no record. */
location_t directory_locate(opal_process_name_t name);

#endif
