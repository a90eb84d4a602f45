#include "ompi/mca/common/newcoll/team/detached.h"

#include <assert.h>
#include <stdatomic.h>

#include "ompi/mca/common/newcoll/data/pool.h"

/* A long queue is looked through over several turns. */
enum { POLLED_AT_ONCE = 16 };

typedef struct send {
    struct send *next;
    ompi_request_t *request;
    witness_t witness;
    char data[LONGEST_DETACHED];
} send_t;

static struct {
    opal_mutex_t lock;
    send_t *first, *last;
    atomic_int count;
    atomic_bool registered;
} sends = {.lock = OPAL_MUTEX_STATIC_INIT};

static void put(send_t *send)
{
    OPAL_THREAD_LOCK(&sends.lock);
    send->next = NULL;
    *(sends.first ? &sends.last->next : &sends.first) = send;
    sends.last = send;
    sends.count++;
    OPAL_THREAD_UNLOCK(&sends.lock);
}

static send_t *take(void)
{
    OPAL_THREAD_LOCK(&sends.lock);
    send_t *send = sends.first;
    if (send) {
        sends.first = send->next;
        sends.count--;
    }
    OPAL_THREAD_UNLOCK(&sends.lock);
    return send;
}

static void end(send_t *send)
{
    if (send->witness.matched)
        send->witness.matched(send->witness.context);
    pool_give((char *)send, sizeof *send);
}

static bool finish(send_t *send)
{
    if (!pml_is_complete(send->request)) {
        put(send);
        return false;
    }
    pml_finish(&send->request, NULL);
    end(send);
    return true;
}

static int finish_some(void)
{
    int turns = atomic_load_explicit(&sends.count, memory_order_relaxed), finished = 0;
    send_t *send;

    for (turns = turns < POLLED_AT_ONCE ? turns : POLLED_AT_ONCE; turns > 0 && (send = take());
         turns--)
        finished += finish(send);
    return finished;
}

int detached_send(envelope_t envelope, const void *data, size_t bytes, witness_t witness)
{
    send_t *send = (send_t *)pool_take(sizeof *send);

    assert(bytes <= LONGEST_DETACHED);
    if (!send)
        return MPI_ERR_NO_MEM;
    if (!sends.registered && !atomic_exchange(&sends.registered, true))
        opal_progress_register(finish_some);
    if (bytes > 0)
        memcpy(send->data, data, bytes);
    send->witness = witness;

    int error = pml_send(envelope, bytes_at(send->data, bytes),
                         witness.matched ? SEND_UNTIL_MATCHED : SEND_STANDARD, &send->request);
    if (error)
        pool_give((char *)send, sizeof *send);
    else
        finish(send);
    return error;
}

void detached_forget_all(void)
{
    if (atomic_exchange(&sends.registered, false))
        opal_progress_unregister(finish_some);
    for (send_t *send; (send = take());)
        end(send);
}
