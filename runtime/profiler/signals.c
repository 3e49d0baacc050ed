#include "runtime/profiler/signals.h"

#include "base/array.h"
#include "pin/preload/interpose.h"
#include "result/live/keys.h"
#include "runtime/profiler/ending.h"
#include "runtime/profiler/profiler.h"
#include "runtime/profiler/settings.h"
#include "runtime/profiler/switches.h"
#include "symbols/loaded.h"

#include <dlfcn.h>
#include <errno.h>
#include <execinfo.h>
#include <inttypes.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum { MOST_FRAMES = 64, HANDLER_FRAMES = 2, SIGNAL_STATUS = 128, LAST_SECONDS = 60 };

/* The C library's sigaction(), wherever that library stands in the order of search. */
int __sigaction(int number, const struct sigaction *action, struct sigaction *former);

/* What the crashes are called: strsignal() may allocate. */
static const char *const CRASHES[] = {[SIGSEGV] = "Segmentation fault",
                                      [SIGBUS] = "Bus error",
                                      [SIGFPE] = "Floating point exception",
                                      [SIGILL] = "Illegal instruction",
                                      [SIGABRT] = "Aborted"};

/* A program that has come by one of our handlers may call it from its own. */
static bool is_installed(int number, void (*handler)(int))
{
    struct sigaction current;
    return __sigaction(number, NULL, &current) == 0 && current.sa_handler == handler;
}

static void on_user_signal(int number)
{
    int saved = profiler_shield();
    if (!is_installed(number, on_user_signal))
        ;
    else if (number == SIGUSR2)
        profiler_note("SIGUSR2: measuring is %s", switches_toggle() ? "on" : "off");
    else if (ending_write_so_far())
        profiler_note("SIGUSR1: wrote the profile so far to %s", profiler_settings.directory);
    profiler_unshield(saved);
}

/* The signal is blocked, and so ends the process when the handler returns. */
static void pass_on(int number)
{
    __sigaction(number, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
    raise(number);
}

static void on_time_limit(int number)
{
    if (!is_installed(number, on_time_limit))
        return;
    ending_announce(LIVE_SIGNALLED, SIGNAL_STATUS + number);
    pass_on(number);
}

/* This is how the writers of a pipeline usually end. The signal does nothing to process 1. */
static void on_broken_pipe(int number)
{
    if (!is_installed(number, on_broken_pipe) || getpid() == 1)
        return;
    ending_conclude(LIVE_SIGNALLED, SIGNAL_STATUS + number);
    pass_on(number);
}

struct crash {
    int number, frame_count;
    void *frames[MOST_FRAMES];
};

static void record_crash(void *argument)
{
    const struct crash *crash = argument;
    corescope_metadata_number(KEY_SIGNAL, crash->number);
    for (int i = HANDLER_FRAMES; i < crash->frame_count; i++) {
        char key[32], object[PATH_MAX], build[BUILD_SIZE], value[PATH_MAX + 64];
        uint64_t address;
        /* All but the first are return addresses, which may lie past their function's end. */
        const char *code = (char *)crash->frames[i] - (i > HANDLER_FRAMES);
        if (!loaded_locate(code, object, &address))
            continue;
        loaded_build(code, build);
        snprintf(key, sizeof key, KEY_BACKTRACE "%2d", i - HANDLER_FRAMES + 1);
        snprintf(value, sizeof value, "%#" PRIx64 ":%s %s", address, build, object);
        corescope_metadata(key, value);
    }
}

/*
 * The stack and the loader's list are read under the loader's lock, whose holder may be waiting for
 * the crashed thread. Then the kernel ends the process a little later.
 */
static void set_deadline(void)
{
    struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGKILL};
    int timer;
    if (syscall(SYS_timer_create, CLOCK_MONOTONIC, &event, &timer) == 0)
        syscall(SYS_timer_settime, timer, 0, &(struct itimerspec){.it_value.tv_sec = LAST_SECONDS},
                NULL);
}

static void on_crash(int number)
{
    static atomic_bool crashed;
    static struct crash crash;
    if (!is_installed(number, on_crash))
        return;
    /* Another thread is writing, and will end the process. */
    while (atomic_exchange(&crashed, true))
        pause();
    set_deadline();
    profiler_shield();
    corescope_set_impatient(true);
    crash.number = number;
    crash.frame_count = backtrace(crash.frames, MOST_FRAMES);
    corescope_aside(record_crash, &crash);
    if (ending_finish(LIVE_SIGNALLED, SIGNAL_STATUS + number))
        profiler_note("%s: wrote the profile to %s", CRASHES[number], profiler_settings.directory);
    pass_on(number);
}

static void take(int number, void (*handler)(int))
{
    struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESTART};
    sigfillset(&action.sa_mask);
    if (is_installed(number, SIG_DFL))
        __sigaction(number, &action, NULL);
}

/* The crash handler shows, so that Open MPI, which gives way to another's, does not replace it. */
RUNS_EARLY static sighandler_t as_program_sees(sighandler_t handler)
{
    return handler == on_user_signal || handler == on_time_limit || handler == on_broken_pipe
               ? SIG_DFL
               : handler;
}

static __typeof__(sigaction) *next_sigaction;
static __typeof__(signal) *next_signal, *next_strict_signal;

/* Early, since a signal handler may call these, and must not call dlsym(). */
RUNS_EARLY __attribute__((constructor)) static void find_next(void)
{
    next_sigaction = dlsym(RTLD_NEXT, "sigaction");
    next_signal = dlsym(RTLD_NEXT, "signal");
    next_strict_signal = dlsym(RTLD_NEXT, "__sysv_signal");
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): glibc's are reserved. */
RUNS_EARLY EXPORTED int sigaction(int number, const struct sigaction *action,
                                  struct sigaction *former)
{
    if (!next_sigaction)
        find_next();
    int status = next_sigaction(number, action, former);
    if (status == 0 && former && as_program_sees(former->sa_handler) != former->sa_handler)
        *former = (struct sigaction){.sa_handler = SIG_DFL};
    return status;
}

RUNS_EARLY EXPORTED sighandler_t signal(int number, sighandler_t handler)
{
    if (!next_signal)
        find_next();
    return as_program_sees(next_signal(number, handler));
}

/* What signal() stands for in strict ISO C. */
RUNS_EARLY EXPORTED sighandler_t __sysv_signal(int number, sighandler_t handler)
{
    if (!next_strict_signal)
        find_next();
    return as_program_sees(next_strict_signal(number, handler));
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

void signals_install(void)
{
    take(SIGUSR1, on_user_signal);
    take(SIGUSR2, on_user_signal);
    take(SIGTERM, on_time_limit);
    take(SIGXCPU, on_time_limit);
    take(SIGPIPE, on_broken_pipe);
    if (!profiler_settings.tracks_crashes)
        return;
    /* Its first call loads a library, which must not happen in a handler. */
    backtrace((void *[1]){0}, 1);
    for (size_t number = 0; number < ARRAY_LENGTH(CRASHES); number++)
        if (CRASHES[number])
            take((int)number, on_crash);
}
