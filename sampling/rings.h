/* perf events that write to one buffer for each CPU, read back as one stream in order of time. */
#ifndef SAMPLING_RINGS_H
#define SAMPLING_RINGS_H

#include "base/error.h"

#include <linux/perf_event.h>
#include <poll.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

/* Starts zeroed. */
struct rings {
    struct ring *items;
    size_t count;
    struct ring_event *events;
    size_t event_count;
};

/* Flags of an event from Linux 5.12 and 5.13, by their bits. Older kernels answer with EINVAL. */
enum rings_refinement { RINGS_BUILD_ID = 34, RINGS_INHERIT_THREAD = 35 };

/* Sets one, also if the headers are older than the kernel. */
void rings_refine(struct perf_event_attr *attr, enum rings_refinement flag);

/* One more than the highest number that a CPU can have. */
int rings_cpu_limit(void);

/*
 * Opens an event, disabled, or returns -1 with errno set. A CPU that is offline is passed over.
 * Its samples start with the address, the process, the thread and the time of CLOCK_MONOTONIC.
 */
int rings_open(struct rings *rings, struct perf_event_attr attr, pid_t pid, int cpu);

/* Maps the buffers: `bytes` each, or as much as the limit on locked memory allows. */
int rings_map(struct rings *rings, size_t bytes, struct error *err);

/* Makes an ioctl() on all events, and says whether all took it. */
bool rings_control(const struct rings *rings, unsigned long request, const void *argument);

/* How many records found no room; 0 if the kernel does not say. */
uint64_t rings_count_lost(const struct rings *rings);

/* What the events of one CPU have counted, and for how many nanoseconds they had a counter. */
struct rings_totals {
    uint64_t count, running;
};
struct rings_totals rings_read(const struct rings *rings, int cpu);

/* Sleeps until a buffer is half full, one of the `others` is readable or the time is over. */
void rings_wait(struct rings *rings, struct pollfd *others, size_t other_count, int milliseconds);

typedef void record_reader(const struct perf_event_header *record, uint64_t time, void *context);

/* Hands over the records from before this call. */
void rings_drain(struct rings *rings, record_reader *reader, void *context);

void rings_clear(struct rings *rings);

#endif
