#include "perfctr/counters/group.h"

#include "base/descriptors.h"
#include "perfctr/counters/direct_call.h"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/select.h>

enum { ARM_USER_READS = 2, MOST_READ_ATTEMPTS = 10000 };

const struct event_encoding COUNTER_DUMMY = {
    .pmu = "software",
    .type = PERF_TYPE_SOFTWARE,
    .config = PERF_COUNT_SW_DUMMY,
    .exclude_kernel = true,
    .scale = 1,
};

/* Other files refuse this request, and are not changed by it. */
static uint64_t event_id(int fd)
{
    uint64_t id = 0;
    return direct_call(SYS_ioctl, fd, PERF_EVENT_IOC_ID, (long)&id) == 0 ? id : 0;
}

static bool is_ours(const struct counter_group *group, size_t position)
{
    return position < group->count && event_id(group->fds[position]) == group->ids[position];
}

int counter_group_adopt(struct counter_group *group, int fd)
{
    uint64_t id = event_id(fd);
    if (!id || group->count == COUNTER_GROUP_MAX) {
        close(fd);
        return id ? ENOSPC : ENOSYS;
    }
    group->ids[group->count] = id;
    group->fds[group->count++] = fd;
    return 0;
}

int counter_group_add(struct counter_group *group, const struct event_encoding *encoding,
                      const struct counter_target *target)
{
    bool leads = group->count == 0;
    struct perf_event_attr attr = encoding_attr(encoding);
    attr.read_format =
        PERF_FORMAT_GROUP | PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING;
    attr.disabled = leads;
    attr.pinned = leads && target->pinned;
    attr.enable_on_exec = leads && target->on_exec;
    attr.inherit = target->inherit;
    attr.context_switch = target->logs_switches;
#ifdef __aarch64__
    if (target->user_reads && encoding->type != PERF_TYPE_SOFTWARE)
        attr.config1 |= ARM_USER_READS;
#endif
    long fd = syscall(SYS_perf_event_open, &attr, target->pid, target->cpu,
                      leads ? -1 : group->fds[0], target->flags | PERF_FLAG_FD_CLOEXEC);
    return fd < 0 ? errno : counter_group_adopt(group, (int)fd);
}

int counter_group_open(struct counter_group *group, const struct event_encoding *encodings,
                       size_t count, const struct counter_target *target)
{
    int failure = 0;
    group->count = 0;
    for (size_t i = 0; i < count && !failure; i++)
        failure = counter_group_add(group, &encodings[i], target);
    if (failure)
        counter_group_close(group);
    return failure;
}

static int step_aside(int *fd)
{
    if (*fd < FD_SETSIZE / 4 && (rlim_t)*fd < descriptors_limit() / 4)
        return 0;
    rlim_t limit = descriptors_raise_limit(0);
    int high = *fd < FD_SETSIZE ? fcntl(*fd, F_DUPFD_CLOEXEC, FD_SETSIZE) : -1;
    if (high >= 0) {
        close(*fd);
        *fd = high;
    }
    return (rlim_t)*fd < limit - limit / 4 ? 0 : EMFILE;
}

int counter_group_step_aside(struct counter_group *group)
{
    int failure = 0;
    for (size_t i = 0; i < group->count && !failure; i++)
        failure = step_aside(&group->fds[i]);
    return failure;
}

int counter_group_enable(const struct counter_group *group, bool enable)
{
    if (!is_ours(group, 0))
        return EBADF;
    return (int)-direct_call(SYS_ioctl, group->fds[0],
                             enable ? PERF_EVENT_IOC_ENABLE : PERF_EVENT_IOC_DISABLE, 0);
}

int counter_group_read(const struct counter_group *group, uint64_t *block)
{
    if (!is_ours(group, 0))
        return EBADF;
    long size = (long)((BLOCK_COUNTS + group->count) * sizeof *block), got;
    /* The kernel refuses while a child's copy of the group is half built or half torn down. */
    for (int attempt = 1;
         (got = direct_call(SYS_read, group->fds[0], (long)block, size)) == -ECHILD &&
         attempt < MOST_READ_ATTEMPTS;
         attempt++)
        direct_call(SYS_sched_yield, 0, 0, 0);
    if (got == size)
        return 0;
    /* A group shrinks when a member is closed. */
    return got < 0 ? (int)-got : got == 0 ? ENODATA : EBADF;
}

int counter_probe(const struct event_encoding *encoding, const struct counter_target *target)
{
    struct counter_group group;
    int failure = counter_group_open(&group, encoding, 1, target);
    counter_group_close(&group);
    return failure;
}

void counter_group_close(struct counter_group *group)
{
    for (; group->count > 0; group->count--)
        if (is_ours(group, group->count - 1))
            close(group->fds[group->count - 1]);
}
