#include "sampling/cpu_timers.h"

#include "base/array.h"
#include "base/clock.h"
#include "base/kernel.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/utsname.h>
#include <ucontext.h>
#include <unistd.h>

/*
 * The C library keeps this signal for setuid() in programs with threads. It lets no program block,
 * handle or await it, so every thread gets it and the program's own signals stay as they are.
 */
enum { TIMER_SIGNAL = __SIGRTMIN + 1 };

/* The C library's sigaction() refuses that signal, so this is the kernel's form. */
struct kernel_action {
    union {
        void (*handler)(int, siginfo_t *, void *);
        sighandler_t plain;
    };
    unsigned long flags;
    void (*restorer)(void);
    uint64_t mask;
};

static struct channel *_Atomic shared;
static void (*_Atomic library_handler)(int, siginfo_t *, void *);

/* The threads that were there at the start, whose timers another thread has made. */
static struct listed_task *elders;
static long elder_count;

static __thread struct {
    bool has_joined, has_timer;
    int timer;
} self __attribute__((tls_model("initial-exec")));

#if defined(__x86_64__)
/* Before Linux 5.10 the signal could arrive in the middle of a system call. */
#define OLDEST_KERNEL "5.10"

/* Unwinders know a signal's frame by these very instructions. */
void cpu_timers_return(void);
__asm__(".pushsection .text; nop; .type cpu_timers_return, @function; cpu_timers_return:"
        "movq $15, %rax; syscall; .popsection");
#define RESTORER cpu_timers_return
enum { HAS_RESTORER = 0x04000000 };

RUNS_EARLY static void read_registers(const mcontext_t *from, struct unwind_state *state)
{
    static const int IN_DWARF_ORDER[] = {REG_RAX, REG_RDX, REG_RCX, REG_RBX, REG_RSI, REG_RDI,
                                         REG_RBP, REG_RSP, REG_R8,  REG_R9,  REG_R10, REG_R11,
                                         REG_R12, REG_R13, REG_R14, REG_R15};
    for (size_t i = 0; i < ARRAY_LENGTH(IN_DWARF_ORDER); i++)
        state->registers[i] = from->gregs[IN_DWARF_ORDER[i]];
    state->pc = from->gregs[REG_RIP];
}
#else
#define RESTORER NULL
enum { HAS_RESTORER = 0 };

#if defined(__aarch64__)
#define OLDEST_KERNEL "5.16"

RUNS_EARLY static void read_registers(const mcontext_t *from, struct unwind_state *state)
{
    for (size_t i = 0; i < ARRAY_LENGTH(from->regs); i++)
        state->registers[i] = from->regs[i];
    state->registers[UNWIND_STACK_POINTER] = from->sp;
    state->pc = from->pc;
}
#else
#define OLDEST_KERNEL ""

static void read_registers(const mcontext_t *from, struct unwind_state *state)
{
    (void)from, (void)state;
}
#endif
#endif

/* ---- In the handler: plain system calls only, which no other library stands in for ---- */

/* The first free one, so that the others cost no memory. NULL if there is none. */
RUNS_EARLY static struct slot *take_slot(struct channel *channel)
{
    for (size_t i = 0; i < channel->shape.slot_count && !channel->is_ending; i++) {
        struct slot *slot = channel_slot(channel, i);
        uint32_t unused = SLOT_FREE;
        if (slot->use != SLOT_FREE ||
            !atomic_compare_exchange_strong(&slot->use, &unused, SLOT_TAKEN))
            continue;
        if (i == channel->shape.slot_count / 2)
            syscall(SYS_kill, channel->collector, SAMPLES_WAKE_SIGNAL);
        struct timespec now;
        syscall(SYS_clock_gettime, CLOCK_MONOTONIC, &now);
        slot->time = (uint64_t)now.tv_sec * NANOSECONDS_PER_SECOND + (uint64_t)now.tv_nsec;
        slot->tid = KERNEL_THREAD_ID();
        return slot;
    }
    return NULL;
}

/* The kernel stops at the end of the stack, where a plain copy would crash. */
RUNS_EARLY static size_t copy_stack(const struct channel *channel, struct slot *slot)
{
    struct iovec to = {slot->stack, channel->shape.stack_bytes};
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    struct iovec from = {(void *)slot->state.registers[UNWIND_STACK_POINTER], to.iov_len};
    long size = to.iov_len ? syscall(SYS_process_vm_readv, slot->tid, &to, 1L, &from, 1L, 0L) : 0;
    return size > 0 ? (size_t)size : 0;
}

RUNS_EARLY static void on_signal(int number, siginfo_t *info, void *context)
{
    struct channel *channel = shared;
    if (info->si_code != SI_TIMER && library_handler)
        library_handler(number, info, context);
    if (info->si_code != SI_TIMER || !channel || channel->is_ending)
        return;
    int saved = errno;
    /* The kernel looks at these timers only at its ticks, so one signal may be several periods. */
    uint64_t periods = 1 + (uint64_t)info->si_overrun;
    struct slot *slot = take_slot(channel);
    if (slot) {
        slot->periods = periods;
        read_registers(&((const ucontext_t *)context)->uc_mcontext, &slot->state);
        slot->state.stack_size = copy_stack(channel, slot);
        slot->use = SLOT_SAMPLE;
    } else {
        channel->periods_without_slot += periods;
    }
    errno = saved;
}

/* ---- The timers ---- */

/* No handler of the program's may run inside ours, and perhaps never return to it. */
static bool take_signal(void)
{
    struct kernel_action found = {0};
    struct kernel_action ours = {
        {on_signal}, SA_SIGINFO | SA_RESTART | SA_ONSTACK | HAS_RESTORER, RESTORER, UINT64_MAX};
    if (syscall(SYS_rt_sigaction, TIMER_SIGNAL, NULL, &found, sizeof found.mask) < 0)
        return false;
    if (found.handler == on_signal)
        return true;
    if (found.plain != SIG_DFL && found.plain != SIG_IGN)
        library_handler = found.handler;
    return syscall(SYS_rt_sigaction, TIMER_SIGNAL, &ours, NULL, sizeof ours.mask) == 0;
}

RUNS_EARLY static bool arm(const struct channel *channel, pid_t tid, int *timer)
{
    enum { MICROSECONDS_PER_SECOND = 1000000, CLOCK_SHIFT = 3, THREAD_RUNTIME = 6 };
    /* As pthread_getcpuclockid() makes it, which needs a pthread_t. */
    clockid_t clock = (clockid_t)(~(unsigned)tid << CLOCK_SHIFT | THREAD_RUNTIME);
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = TIMER_SIGNAL};
    event._sigev_un._tid = tid;
    struct timespec period = {(time_t)(channel->period / MICROSECONDS_PER_SECOND),
                              (long)(channel->period % MICROSECONDS_PER_SECOND * 1000)};
    return syscall(SYS_timer_create, clock, &event, timer) == 0 &&
           syscall(SYS_timer_settime, *timer, 0, &(struct itimerspec){period, period}, NULL) == 0;
}

int cpu_timers_start(struct channel *channel, struct error *err)
{
    struct utsname system;
    if (!*OLDEST_KERNEL || uname(&system) < 0 || strverscmp(system.release, OLDEST_KERNEL) < 0)
        return error_set(err, "perf_event is closed, and this kernel's CPU timers could cut system "
                              "calls short");
    if (!take_signal() || !arm(channel, KERNEL_THREAD_ID(), &self.timer))
        return error_system(err, errno, "perf_event is closed, and a CPU timer cannot be set");
    self.has_joined = self.has_timer = true;
    elder_count = tasks_list(&elders, channel->folder, err);
    for (long i = 0; i < elder_count; i++)
        if (elders[i].tid != KERNEL_THREAD_ID())
            arm(channel, elders[i].tid, &(int){0});
    shared = channel;
    return 0;
}

void cpu_timers_forget(void)
{
    shared = NULL;
    free(elders);
    elders = NULL;
    elder_count = 0;
    self.has_joined = self.has_timer = false;
}

RUNS_EARLY void cpu_timers_join(bool is_newborn)
{
    struct channel *channel = shared;
    if (!channel || self.has_joined)
        return;
    self.has_joined = true;
    pid_t tid = KERNEL_THREAD_ID();
    for (long i = 0; i < elder_count && !is_newborn; i++)
        if (elders[i].tid == tid)
            return;
    struct slot *slot = is_newborn ? take_slot(channel) : NULL;
    if (slot)
        slot->use = SLOT_BIRTH;
    self.has_timer = arm(channel, tid, &self.timer);
}

void cpu_timers_leave(void)
{
    if (self.has_timer)
        syscall(SYS_timer_delete, self.timer);
    self.has_timer = false;
}

void cpu_timers_keep_signal(void)
{
    if (shared)
        take_signal();
}
