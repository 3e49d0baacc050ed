#include "runtime/profiler/shield.h"

#include "runtime/core/tree.h"
#include "runtime/profiler/profiler.h"

#include <errno.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static __thread struct {
    unsigned depth;
    uintptr_t level;     /* the stack pointer of the outermost caller */
    struct thread *held; /* so that hooks in the program's own malloc() stay out */
} shield __attribute__((tls_model("initial-exec")));

int profiler_shield(void)
{
    if (!shield.depth && corescope_thread)
        shield.held = thread_hold(false);
    if (!shield.depth++)
        shield.level = (uintptr_t)__builtin_dwarf_cfa();
    return errno;
}

void profiler_unshield(int saved_errno)
{
    if (!--shield.depth && shield.held) {
        thread_release(shield.held);
        shield.held = NULL;
    }
    errno = saved_errno;
}

bool shield_is_up(void)
{
    return shield.depth;
}

bool shield_outlasts_jump(uintptr_t stack_pointer)
{
    if (shield.depth && stack_pointer > shield.level) {
        shield.depth = 1;
        profiler_unshield(errno);
    }
    return shield.depth;
}

bool profiler_is_busy(void)
{
    return shield.depth || thread_is_held();
}

static sigset_t size_signal(void)
{
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, SIGXFSZ);
    return set;
}

static bool mute_size_limit(void)
{
    sigset_t set = size_signal(), former;
    return pthread_sigmask(SIG_BLOCK, &set, &former) == 0 && !sigismember(&former, SIGXFSZ);
}

static void unmute_size_limit(bool muted)
{
    sigset_t set = size_signal();
    if (!muted)
        return;
    sigtimedwait(&set, NULL, &(struct timespec){0});
    pthread_sigmask(SIG_UNBLOCK, &set, NULL);
}

void profiler_note(const char *format, ...)
{
    int saved = profiler_shield();
    char text[2048] = "TAU: ";
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text + strlen(text), sizeof text - strlen(text), format, arguments);
    va_end(arguments);
    size_t length = strlen(text);
    text[length] = '\n';
    bool muted = mute_size_limit();
    while (write(STDERR_FILENO, text, length + 1) < 0 && errno == EINTR)
        continue;
    unmute_size_limit(muted);
    profiler_unshield(saved);
}
