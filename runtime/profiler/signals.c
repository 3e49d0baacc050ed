#include "runtime/profiler/signals.h"

#include "base/array.h"
#include "base/install.h"
#include "result/live/keys.h"
#include "result/live/record.h"
#include "runtime/profiler/detached.h"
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
#include <unistd.h>

enum { MOST_FRAMES = 64, HANDLER_FRAMES = 2 };

/* The C library's sigaction(), wherever that library stands in the order of search. */
int __sigaction(int number, const struct sigaction *action, struct sigaction *former);

static char writer[PATH_MAX];

/* A handler cannot allocate, and a thread of ours would outlive the program's. */
static bool write_profile(const char *record)
{
    char *arguments[] = {writer, "-o", (char *)profiler_settings.directory, (char *)record, NULL};
    return record && detached_run(arguments);
}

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
    else if (write_profile(corescope_checkpoint(false)))
        profiler_note("SIGUSR1: wrote the profile so far to %s", profiler_settings.directory);
    else
        profiler_note("SIGUSR1: %s could not write the profile", writer);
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
    corescope_checkpoint(false);
    pass_on(number);
}

static void record_stack(void *const *frames, int count)
{
    for (int i = 0; i < count; i++) {
        char key[32], object[PATH_MAX], value[PATH_MAX + 32];
        uint64_t address;
        /* All but the first are return addresses, which may lie past their function's end. */
        if (!loaded_locate((char *)frames[i] - (i > 0), object, &address))
            continue;
        snprintf(key, sizeof key, KEY_BACKTRACE "%2d", i + 1);
        snprintf(value, sizeof value, "%#" PRIx64 " %s", address, object);
        corescope_metadata(key, value);
    }
}

static void on_crash(int number)
{
    static atomic_bool crashed;
    void *frames[MOST_FRAMES];
    if (!is_installed(number, on_crash))
        return;
    /* Another thread is writing, and will end the process. */
    while (atomic_exchange(&crashed, true))
        pause();
    profiler_shield();
    corescope_metadata("SIGNAL", strsignal(number));
    record_stack(frames + HANDLER_FRAMES, backtrace(frames, MOST_FRAMES) - HANDLER_FRAMES);
    const char *record = corescope_checkpoint(true);
    if (write_profile(record)) {
        profiler_note("%s: wrote the profile to %s", strsignal(number),
                      profiler_settings.directory);
        if (!profiler_settings.launched)
            live_remove(record);
    }
    pass_on(number);
}

static void take(int number, void (*handler)(int))
{
    struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESTART};
    sigfillset(&action.sa_mask);
    if (is_installed(number, SIG_DFL))
        __sigaction(number, &action, NULL);
}

/* A sanitizer's start, and other libraries', call sigaction() before the sanitizer can check. */
#define RUNS_EARLY __attribute__((no_sanitize("address", "thread")))

/* The crash handler shows, so that Open MPI, which gives way to another's, does not replace it. */
RUNS_EARLY static sighandler_t as_program_sees(sighandler_t handler)
{
    return handler == on_user_signal || handler == on_time_limit ? SIG_DFL : handler;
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
    static const int crashes[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};
    struct error ignored;
    if (install_path(writer, INSTALL_BIN, "tau_recover", &ignored) < 0)
        snprintf(writer, sizeof writer, "tau_recover");
    take(SIGUSR1, on_user_signal);
    take(SIGUSR2, on_user_signal);
    take(SIGTERM, on_time_limit);
    take(SIGXCPU, on_time_limit);
    if (!profiler_settings.tracks_crashes)
        return;
    /* Its first call loads a library, which must not happen in a handler. */
    backtrace((void *[1]){0}, 1);
    for (size_t i = 0; i < ARRAY_LENGTH(crashes); i++)
        take(crashes[i], on_crash);
}
