#include "sampling/rings.h"

#include "base/array.h"
#include "base/clock.h"
#include "base/descriptors.h"

#include <errno.h>
#include <limits.h>
#include <sched.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

/* A process seldom leaves the CPUs that it starts with, so the others get smaller buffers. */
enum { FOREIGN_CPU_DIVISOR = 8, SAMPLE_TIME_OFFSET = 24 };

/* PERF_FORMAT_LOST, from Linux 6.0. */
enum { READ_LOST = 1 << 4 };

struct ring {
    int cpu, fd;
    bool hung_up;
    struct perf_event_mmap_page *page;
    size_t size; /* of the data: a power of 2 */
    uint64_t head, next_time;
};

struct ring_event {
    int fd;
    size_t ring;
};

void rings_refine(struct perf_event_attr *attr, enum rings_refinement flag)
{
    unsigned char *flags = (unsigned char *)attr + offsetof(struct perf_event_attr, read_format) +
                           sizeof attr->read_format;
    flags[flag / CHAR_BIT] |= 1U << flag % CHAR_BIT;
}

int rings_cpu_limit(void)
{
    return (int)sysconf(_SC_NPROCESSORS_CONF);
}

static int open_event(struct perf_event_attr *attr, pid_t pid, int cpu)
{
    long fd = syscall(SYS_perf_event_open, attr, pid, cpu, -1, PERF_FLAG_FD_CLOEXEC);
    if (fd < 0 && errno == EMFILE) {
        descriptors_raise_limit(0);
        fd = syscall(SYS_perf_event_open, attr, pid, cpu, -1, PERF_FLAG_FD_CLOEXEC);
    }
    return (int)fd;
}

int rings_open(struct rings *rings, struct perf_event_attr attr, pid_t pid, int cpu)
{
    attr.size = sizeof attr;
    attr.sample_type |= PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME;
    attr.disabled = attr.sample_id_all = attr.use_clockid = true;
    attr.clockid = CLOCK_MONOTONIC;
    attr.read_format = PERF_FORMAT_TOTAL_TIME_RUNNING | READ_LOST;
    int fd = open_event(&attr, pid, cpu);
    if (fd < 0 && errno == EINVAL) {
        attr.read_format = PERF_FORMAT_TOTAL_TIME_RUNNING;
        fd = open_event(&attr, pid, cpu);
    }
    if (fd < 0)
        return errno == ENODEV ? 0 : -1;
    size_t ring = 0;
    while (ring < rings->count && rings->items[ring].cpu != cpu)
        ring++;
    if (ring == rings->count && ARRAY_APPEND(rings->items, rings->count))
        rings->items[ring] = (struct ring){.cpu = cpu, .fd = fd};
    if (ring == rings->count || !ARRAY_APPEND(rings->events, rings->event_count)) {
        close(fd);
        errno = ENOMEM;
        return -1;
    }
    rings->events[rings->event_count - 1] = (struct ring_event){fd, ring};
    return 0;
}

static void unmap_all(struct rings *rings)
{
    for (struct ring *ring = rings->items; ring < rings->items + rings->count; ring++) {
        if (ring->page)
            munmap(ring->page, getpagesize() + ring->size);
        ring->page = NULL;
    }
}

static bool map_all(struct rings *rings, size_t bytes)
{
    size_t page_size = getpagesize();
    cpu_set_t usual;
    bool known = sched_getaffinity(0, sizeof usual, &usual) == 0;
    for (struct ring *ring = rings->items; ring < rings->items + rings->count; ring++) {
        bool foreign = known && !CPU_ISSET(ring->cpu, &usual);
        ring->size = foreign ? bytes / FOREIGN_CPU_DIVISOR : bytes;
        ring->size = ring->size < page_size ? page_size : ring->size;
        void *page =
            mmap(NULL, page_size + ring->size, PROT_READ | PROT_WRITE, MAP_SHARED, ring->fd, 0);
        if (page == MAP_FAILED)
            return false;
        ring->page = page;
    }
    return true;
}

int rings_map(struct rings *rings, size_t bytes, struct error *err)
{
    for (; !map_all(rings, bytes); bytes /= 2) {
        if ((errno != EPERM && errno != ENOMEM) || bytes <= (size_t)getpagesize())
            return error_system(err, errno, "cannot map the kernel's buffers (see ulimit -l)");
        unmap_all(rings);
    }
    for (const struct ring_event *event = rings->events; event < rings->events + rings->event_count;
         event++) {
        int owner = rings->items[event->ring].fd;
        if (event->fd != owner && ioctl(event->fd, PERF_EVENT_IOC_SET_OUTPUT, owner) < 0)
            return error_system(err, errno, "cannot share the kernel's buffers");
    }
    return 0;
}

bool rings_control(const struct rings *rings, unsigned long request, const void *argument)
{
    bool all = true;
    for (size_t i = 0; i < rings->event_count; i++)
        all &= ioctl(rings->events[i].fd, request, argument) == 0;
    return all;
}

struct ring_reading {
    uint64_t count, running, lost;
};

static struct ring_reading read_event(const struct ring_event *event)
{
    struct ring_reading reading = {0};
    return read(event->fd, &reading, sizeof reading) > 0 ? reading : (struct ring_reading){0};
}

uint64_t rings_count_lost(const struct rings *rings)
{
    uint64_t lost = 0;
    for (size_t i = 0; i < rings->event_count; i++)
        lost += read_event(&rings->events[i]).lost;
    return lost;
}

struct rings_totals rings_read(const struct rings *rings, int cpu)
{
    struct rings_totals totals = {0};
    for (size_t i = 0; i < rings->event_count; i++) {
        if (rings->items[rings->events[i].ring].cpu != cpu)
            continue;
        struct ring_reading reading = read_event(&rings->events[i]);
        totals.count += reading.count;
        totals.running += reading.running;
    }
    return totals;
}

void rings_wait(struct rings *rings, struct pollfd *others, size_t other_count, int milliseconds)
{
    struct pollfd watched[rings->count + other_count];
    for (size_t i = 0; i < rings->count; i++)
        watched[i] = (struct pollfd){rings->items[i].hung_up ? -1 : rings->items[i].fd, POLLIN};
    for (size_t i = 0; i < other_count; i++)
        watched[rings->count + i] = (struct pollfd){others[i].fd, POLLIN};
    poll(watched, rings->count + other_count, milliseconds);
    for (size_t i = 0; i < rings->count; i++)
        rings->items[i].hung_up |= watched[i].revents & POLLHUP;
    for (size_t i = 0; i < other_count; i++)
        others[i] = watched[rings->count + i];
}

/* Records are aligned to 8 bytes, so a word of theirs never wraps round. */
static const void *word_at(const struct ring *ring, uint64_t position)
{
    return (const char *)ring->page + ring->page->data_offset + (position & (ring->size - 1));
}

static void look_ahead(struct ring *ring)
{
    uint64_t tail = ring->page->data_tail;
    const struct perf_event_header *record = word_at(ring, tail);
    ring->next_time = UINT64_MAX;
    if (tail == ring->head)
        return;
    size_t offset =
        record->type == PERF_RECORD_SAMPLE ? SAMPLE_TIME_OFFSET : record->size - sizeof(uint64_t);
    ring->next_time = *(const uint64_t *)word_at(ring, tail + offset);
}

static void read_next(struct ring *ring, record_reader *reader, void *context)
{
    uint64_t tail = ring->page->data_tail, whole[(UINT16_MAX + 1) / sizeof(uint64_t)];
    const struct perf_event_header *record = word_at(ring, tail);
    size_t before_end = ring->size - (tail & (ring->size - 1));
    if (record->size > before_end) {
        memcpy(whole, record, before_end);
        memcpy((char *)whole + before_end, word_at(ring, 0), record->size - before_end);
        record = (const void *)whole;
    }
    reader(record, ring->next_time, context);
    __atomic_store_n(&ring->page->data_tail, tail + record->size, __ATOMIC_RELEASE);
    look_ahead(ring);
}

/* A later record could belong to a thread whose earlier one, on another CPU, was not seen yet. */
void rings_drain(struct rings *rings, record_reader *reader, void *context)
{
    uint64_t now = clock_nanoseconds(CLOCK_MONOTONIC);
    struct ring *waiting[rings->count + 1];
    size_t count = 0;
    for (struct ring *ring = rings->items; ring < rings->items + rings->count; ring++) {
        ring->head = __atomic_load_n(&ring->page->data_head, __ATOMIC_ACQUIRE);
        look_ahead(ring);
        if (ring->next_time <= now)
            waiting[count++] = ring;
    }
    while (count) {
        size_t first = 0;
        for (size_t i = 1; i < count; i++)
            if (waiting[i]->next_time < waiting[first]->next_time)
                first = i;
        read_next(waiting[first], reader, context);
        if (waiting[first]->next_time > now)
            waiting[first] = waiting[--count];
    }
}

void rings_clear(struct rings *rings)
{
    unmap_all(rings);
    for (size_t i = 0; i < rings->event_count; i++)
        close(rings->events[i].fd);
    free(rings->items);
    free(rings->events);
    *rings = (struct rings){0};
}
