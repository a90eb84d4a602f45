/* Nonblocking and persistent calls are Open MPI's requests: see forms.h. */
#ifndef NEWCOLL_ENGINE_TASK_REQUEST_H
#define NEWCOLL_ENGINE_TASK_REQUEST_H

/* Empties their pool. */
void requests_free(void);

#endif
