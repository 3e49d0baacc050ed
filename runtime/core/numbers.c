/* Thread numbers that the program chooses: for tasks, and for its real threads. */
#include "runtime/core/forks.h"
#include "runtime/core/lock.h"
#include "runtime/core/nodes.h"
#include "runtime/core/process.h"
#include "runtime/core/tracks.h"
#include "runtime/core/workers.h"

static struct worker *find_worker(int number)
{
    struct worker *worker = workers_first();
    while (worker && worker->thread.number != number)
        worker = worker->next;
    return worker;
}

/* Needs the lock. */
static struct worker *add_task(int number)
{
    struct worker *worker = forks_map_behind_wiped(sizeof *worker);
    if (!worker)
        return NULL;
    worker->is_task = true;
    worker->cpu = LIVE_NONE;
    worker->thread.number = workers_claim_number(number);
    if (!nodes_start(worker) || !tracks_use(worker, (uint32_t)process_active_group())) {
        arena_release(worker->arena);
        forks_unmap(worker, sizeof *worker);
        return NULL;
    }
    workers_add(worker);
    return worker;
}

struct thread *corescope_add_task(int number)
{
    if (!process_lock())
        return NULL;
    struct worker *worker = number == LIVE_NONE || !find_worker(number) ? add_task(number) : NULL;
    lock_release();
    struct node *root = worker ? corescope_child(&worker->thread, process_setup()->root) : NULL;
    if (root)
        tree_enter(&worker->thread, root, 0);
    return worker ? &worker->thread : NULL;
}

bool corescope_renumber(struct thread *thread, int number)
{
    if (thread->number == number)
        return true;
    if (thread->observer || !lock_take())
        return false;
    thread->number = workers_claim_number(number);
    for (const struct track *track = worker_of(thread)->tracks; track; track = track->next)
        if (track->layout)
            track->layout->thread = (uint32_t)number;
    lock_release();
    return true;
}
