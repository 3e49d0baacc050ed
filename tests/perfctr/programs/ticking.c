/*
 * Usage: ticking COMMAND...
 * Runs the command so that the energy counters of machine.bash advance once a millisecond, as RAPL
 * does. They count nanoseconds. Counters are read without the C library, so no preloaded library
 * could round them: seccomp hands the calls to a helper process instead. It needs root.
 */
#include "../../lab/old-calls.h"

#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/perf_event.h>
#include <linux/seccomp.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

enum { ENERGY_EVENT = 0xeee, TICK_NS = 1000000 };

/* A group's reading has its size, two times, and the counts. */
enum { HEADING = 3, MOST_COUNTS = 5 };

/* An energy counter's signal is never sent. It marks the file in every process that gets it. */
enum { ENERGY_MARK = SIGURG };

static int install_filter(void)
{
    struct sock_filter code[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_perf_event_open, 4, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_read, 0, 4),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, args[2])),
        BPF_JUMP(BPF_JMP | BPF_JGT | BPF_K, HEADING * 8, 0, 2),
        BPF_JUMP(BPF_JMP | BPF_JGT | BPF_K, (HEADING + MOST_COUNTS) * 8, 1, 0),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_USER_NOTIF),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    struct sock_fprog program = {sizeof code / sizeof *code, code};
    return (int)syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_NEW_LISTENER,
                        &program);
}

/* Returns the first number of that row of the thread's status, or -1. */
static long status_of(pid_t thread, const char *label)
{
    char text[1024] = "";
    snprintf(text, sizeof text, "/proc/%d/status", thread);
    int file = open(text, O_RDONLY);
    if (file < 0)
        return -1;
    const char *row = read(file, text, sizeof text - 1) > 0 ? strstr(text, label) : NULL;
    close(file);
    return row ? strtol(row + strlen(label), NULL, 10) : -1;
}

/* Returns a copy of that thread's descriptor, or -1. */
static int borrow(pid_t thread, int fd)
{
    int process = (int)syscall(SYS_pidfd_open, status_of(thread, "\nTgid:"), 0, OLD_CALLS_PASS);
    if (process < 0)
        return -1;
    int copy = (int)syscall(SYS_pidfd_getfd, process, fd, 0);
    close(process);
    return copy;
}

static struct iovec buffer_of(const struct seccomp_notif *call, int argument, size_t size)
{
    return (struct iovec){(void *)(uintptr_t)call->data.args[argument], size};
}

/* This and the next return false for a call that is not about energy, or else set its result. */
static bool open_energy(int listener, const struct seccomp_notif *call, long *result)
{
    struct perf_event_attr attr;
    struct iovec ours = {&attr, sizeof attr}, theirs = buffer_of(call, 0, sizeof attr);
    pid_t thread = (pid_t)call->pid;
    if (process_vm_readv(thread, &ours, 1, &theirs, 1, 0) != sizeof attr ||
        attr.config1 != ENERGY_EVENT || (int)call->data.args[1] != -1 ||
        status_of(thread, "\nUid:") != 0)
        return false;
    int leader = borrow(thread, (int)call->data.args[3]);
    int fd = (int)syscall(SYS_perf_event_open, &attr, -1, (int)call->data.args[2], leader, 0);
    struct seccomp_notif_addfd gift = {.id = call->id, .srcfd = fd, .newfd_flags = O_CLOEXEC};
    if (fd < 0 || fcntl(fd, F_SETSIG, ENERGY_MARK) != 0 ||
        (*result = ioctl(listener, SECCOMP_IOCTL_NOTIF_ADDFD, &gift)) < 0)
        *result = -errno;
    if (fd >= 0)
        close(fd);
    if (leader >= 0)
        close(leader);
    return true;
}

static bool read_energy(const struct seccomp_notif *call, long *result)
{
    uint64_t block[HEADING + MOST_COUNTS];
    int fd = borrow((pid_t)call->pid, (int)call->data.args[0]);
    if (fd < 0)
        return false;
    bool is_energy = fcntl(fd, F_GETSIG) == ENERGY_MARK;
    if (is_energy && (*result = read(fd, block, call->data.args[2])) < 0)
        *result = -errno;
    close(fd);
    if (!is_energy || *result <= 0)
        return is_energy;
    /* The first tick comes after half a period, as it does on average. */
    for (long i = HEADING; i < *result / 8; i++)
        block[i] = (block[i] + TICK_NS / 2) / TICK_NS * TICK_NS;
    struct iovec ours = {block, *result}, theirs = buffer_of(call, 1, *result);
    if (process_vm_writev((pid_t)call->pid, &ours, 1, &theirs, 1, 0) < 0)
        *result = -errno;
    return true;
}

/* Ends with the last process that has the filter. */
static void serve(int listener)
{
    struct pollfd calls = {listener, POLLIN, 0};
    while (poll(&calls, 1, -1) > 0 && calls.revents == POLLIN) {
        struct seccomp_notif call = {0};
        if (ioctl(listener, SECCOMP_IOCTL_NOTIF_RECV, &call) != 0)
            continue;
        long result = 0;
        struct seccomp_notif_resp reply = {.id = call.id};
        if (!(call.data.nr == SYS_read ? read_energy(&call, &result)
                                       : open_energy(listener, &call, &result)))
            reply.flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE;
        else if (result < 0)
            reply.error = (int)result;
        else
            reply.val = result;
        ioctl(listener, SECCOMP_IOCTL_NOTIF_SEND, &reply);
    }
}

static void help(pid_t command, int channel)
{
    int listener;
    setsid();
    /* The command waits for each answer, so this must not queue behind other work. */
    sched_setscheduler(0, SCHED_FIFO, &(struct sched_param){1});
    if (read(channel, &listener, sizeof listener) != sizeof listener ||
        (listener = borrow(command, listener)) < 0 || write(channel, "", 1) != 1)
        return;
    /* Whoever reads the command's output would wait for this process too. */
    dup2(listener, 0);
    closefrom(1);
    serve(0);
}

int main(int argc, char **argv)
{
    int ends[2];
    pid_t command = getpid();
    if (argc < 2 || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        errx(125, "cannot start");
    /* The helper is a grandchild, so that the command has no child that it did not make. */
    if (fork() == 0) {
        close(ends[0]);
        if (fork() == 0)
            help(command, ends[1]);
        _exit(0);
    }
    wait(NULL);
    close(ends[1]);
    char ready;
    int listener = install_filter();
    if (listener < 0 || write(ends[0], &listener, sizeof listener) != sizeof listener ||
        read(ends[0], &ready, 1) != 1)
        err(125, "cannot hand system calls to a helper");
    execvp(argv[1], argv + 1);
    err(127, "%s", argv[1]);
}
