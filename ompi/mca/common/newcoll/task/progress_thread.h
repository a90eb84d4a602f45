/* coll_newcoll_progress_thread: moves nonblocking calls while the program is outside MPI.
 *
 * The thread starts with the first call that does not end at once, and ends as MPI_Finalize begins.
 * It never runs a user's function: see progress.h.
 */
#ifndef NEWCOLL_ENGINE_TASK_PROGRESS_THREAD_H
#define NEWCOLL_ENGINE_TASK_PROGRESS_THREAD_H

#include <stdbool.h>

/* When the engine opens, which for coll/newcoll is before the PML is selected. */
void progress_thread_prepare(void);

/* After a job has been left under way. Any thread may call it. */
void progress_thread_rouse(void);

/* While a thread of the program works on the calls, the progress thread would only take its core.
 * If several do, the first to leave clears this, which costs them no more than time. */
void progress_thread_stand_back(bool stands_back);

#endif
