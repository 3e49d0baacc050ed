#include "runtime/core/workers.h"

#include "base/kernel.h"

#include <unistd.h>

static struct worker *first;
static int last_number;

/* Plus one; 0 until the thread has one. */
static __thread int own_number __attribute__((tls_model("initial-exec")));

struct worker *workers_first(void)
{
    return first;
}

void workers_add(struct worker *worker)
{
    worker->next = first;
    if (first)
        first->previous = worker;
    first = worker;
}

void workers_remove(struct worker *worker)
{
    *(worker->previous ? &worker->previous->next : &first) = worker->next;
    if (worker->next)
        worker->next->previous = worker->previous;
}

int workers_own_number(void)
{
    if (!own_number)
        own_number = 1 + (KERNEL_THREAD_ID() == getpid() ? 0 : ++last_number);
    return own_number - 1;
}

int workers_claim_number(int number)
{
    if (number == LIVE_NONE)
        return ++last_number;
    last_number = number > last_number ? number : last_number;
    return number;
}

void workers_forget(void)
{
    first = NULL;
    last_number = own_number = 0;
}
