/* Reads every thread's counters into the record, so that open functions count up to now. */
#include "runtime/core/lock.h"
#include "runtime/core/process.h"
#include "runtime/core/record.h"
#include "runtime/core/shared.h"
#include "runtime/core/workers.h"

static uint64_t final_ticks;

const char *corescope_checkpoint(bool finished)
{
    if (!process_lock())
        return NULL;
    const char *path = record_path();
    process_refine_clock();
    /* A stretch needs to be taken by only one of the threads that are inside. */
    for (struct node *node = corescope_thread ? corescope_thread->top : NULL; node;
         node = node->parent)
        if (node->is_inside && node->region->kind != LIVE_MARKER)
            shared_take(worker_of(corescope_thread), node);
    for (struct worker *worker = workers_first(); worker; worker = worker->next) {
        const struct meter *meter = &worker->track->meter;
        uint64_t *reading = live_checkpoint(worker->track->layout);
        meter_ask_kernel(meter, reading);
        if (meter->usage_word && &worker->thread == corescope_thread)
            meter_read_usage(reading + meter->usage_word);
        if (finished)
            final_ticks = reading[READING_TICKS];
    }
    if (path && finished) {
        record_header()->finished = true;
        record_note_shortage();
    }
    record_restore();
    lock_release();
    return path;
}

uint64_t corescope_final_ticks(void)
{
    return final_ticks;
}
