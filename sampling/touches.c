#include "sampling/touches.h"

#include "base/keyed.h"

#include <errno.h>

/* A huge page takes one fault, so a much longer period would miss whole arrays. */
enum { PERIOD = 7, STRETCH_SHIFT = 21, BUFFER_BYTES = 128 << 10 };

/* PERF_SAMPLE_DATA_PAGE_SIZE, from Linux 5.11. */
enum { SAMPLE_PAGE_SIZE = 1 << 22 };

struct touch {
    uint64_t stretch;
    struct site site;
};

static bool open_everywhere(struct touches *touches)
{
    const struct sampled_process *process = &touches->process;
    struct perf_event_attr attr = {
        .type = PERF_TYPE_SOFTWARE,
        .config = PERF_COUNT_SW_PAGE_FAULTS,
        .sample_period = PERIOD,
        .sample_type = PERF_SAMPLE_ADDR | (touches->tells_presence ? SAMPLE_PAGE_SIZE : 0),
        .inherit = true,
        .exclude_kernel = true,
        .exclude_hv = true,
    };
    if (touches->tells_presence)
        rings_refine(&attr, RINGS_INHERIT_THREAD);
    for (size_t i = 0; i < process->task_count; i++)
        for (int cpu = 0, limit = rings_cpu_limit(); cpu < limit; cpu++)
            if (rings_open(&touches->rings, attr, process->tasks[i].tid, cpu) < 0 && errno != ESRCH)
                return false;
    return true;
}

void touches_start(struct touches *touches, const struct sampled_process *process)
{
    struct error ignored;
    *touches = (struct touches){*process, .tells_presence = true};
    bool is_open = open_everywhere(touches);
    if (!is_open && errno == EINVAL) {
        rings_clear(&touches->rings);
        touches->tells_presence = false;
        is_open = open_everywhere(touches);
    }
    if (is_open && rings_map(&touches->rings, BUFFER_BYTES, &ignored) == 0)
        rings_control(&touches->rings, PERF_EVENT_IOC_ENABLE, NULL);
    else
        rings_clear(&touches->rings);
}

/*
 * NUMA balancing causes faults on pages that are there, which are no first touches. If the kernel
 * tells those apart, a later touch counts, since the addresses may have been mapped anew.
 */
static void on_record(const struct perf_event_header *record, uint64_t time, void *context)
{
    struct touches *touches = context;
    const struct {
        uint64_t code;
        pid_t pid, tid;
        uint64_t time, address, page_size;
    } *fault = (const void *)(record + 1);
    struct touch found;
    (void)time;
    if (record->type != PERF_RECORD_SAMPLE || fault->pid != touches->process.pid ||
        (touches->tells_presence && fault->page_size) ||
        !spaces_find(touches->process.spaces, fault->pid, fault->code, &found.site))
        return;
    found.stretch = fault->address >> STRETCH_SHIFT;
    struct touch *touch =
        KEYED_ELEMENT(&touches->stretches, found.stretch, touches->items, touches->count);
    if (touch && (touches->stretches.added || touches->tells_presence))
        *touch = found;
}

void touches_update(struct touches *touches)
{
    rings_drain(&touches->rings, on_record, touches);
}

bool touches_find(const struct touches *touches, uint64_t start, uint64_t size, struct site *site)
{
    SCOPED(keyset_clear) struct keyset sites = {0};
    SCOPED_FREE size_t *votes = NULL;
    size_t count = 0, most = 0;
    /* A stretch at either end may be a neighbour's. */
    for (const struct touch *it = touches->items; it < touches->items + touches->count; it++) {
        if (it->stretch << STRETCH_SHIFT < start ||
            (it->stretch + 1) << STRETCH_SHIFT > start + size)
            continue;
        size_t *vote = KEYED_ELEMENT(&sites, it->site, votes, count);
        if (vote && ++*vote > most) {
            most = *vote;
            *site = it->site;
        }
    }
    return most > 0;
}

void touches_clear(struct touches *touches)
{
    rings_clear(&touches->rings);
    keyset_clear(&touches->stretches);
    free(touches->items);
    *touches = (struct touches){0};
}
