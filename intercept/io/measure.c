#include "intercept/io/measure.h"

#include "intercept/io/files.h"
#include "runtime/profiler/profiler.h"

#include <stdio.h>

uint64_t io_begin(struct io_site *site)
{
    static const char *const labels[] = {
        [IO_READ] = "TAU_READ|TAU_IO", [IO_WRITE] = "TAU_WRITE|TAU_IO", [IO_OTHER] = "TAU_IO"};
    if (!profiler_wants_call())
        return 0;
    if (!site->timer)
        site->timer = profiler_timer(
            site->name, site->is_direct && profiler_is_analysed() ? GROUP_DIRECT_IO : GROUP_IO,
            labels[site->kind]);
    /* Such calls only copy to or from a buffer. Counting their bytes would take longer than that.
     */
    bool is_only_counted = profiler_is_throttled(site->timer) && profiler_is_analysed();
    profiler_enter_call(site->timer);
    if (is_only_counted) {
        profiler_leave(site->timer);
        return 0;
    }
    return corescope_ticks();
}

void io_end(const struct io_site *site)
{
    profiler_leave(site->timer);
}

/* It is out of line for the sake of small signal stacks. */
__attribute__((noinline)) static struct region *name_event(const char *measure, const char *file)
{
    char name[FILES_LONGEST_NAME + 64];
    snprintf(name, sizeof name, "%s <file=%s>", measure, file);
    return profiler_event(name);
}

static void trigger(struct file *file, enum file_event event, double value)
{
    static const char *const names[] = {
        [FILE_BYTES + IO_READ] = "Bytes Read",
        [FILE_BYTES + IO_WRITE] = "Bytes Written",
        [FILE_BANDWIDTH + IO_READ] = "Read Bandwidth (MB/s)",
        [FILE_BANDWIDTH + IO_WRITE] = "Write Bandwidth (MB/s)",
    };
    static struct region *_Atomic totals[FILE_EVENT_COUNT];
    if (!totals[event])
        totals[event] = profiler_event(names[event]);
    profiler_trigger(totals[event], value, true);
    const char *name = file ? file->name : NULL;
    if (!name)
        return;
    if (!file->events[event])
        file->events[event] = name_event(names[event], name);
    profiler_trigger(file->events[event], value, true);
}

void io_count(enum io_kind kind, int fd, ssize_t bytes, uint64_t began)
{
    int64_t ticks = (int64_t)(corescope_ticks() - began);
    if (bytes < 0 || fd < 0)
        return;
    struct file *file = files_at(fd);
    trigger(file, FILE_BYTES + kind, (double)bytes);
    if (bytes && ticks > 0)
        trigger(file, FILE_BANDWIDTH + kind,
                (double)bytes / ((double)ticks * corescope_seconds_per_tick() * 1e6));
}
