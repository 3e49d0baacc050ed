#include "pin/preload/messages.h"

#include "pin/preload/mask.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Lines beyond one for each CPU are limited, as some programs start a thread for every task. */
enum { MOST_EXTRA_LINES = 256 };

struct load {
    unsigned threads;
    unsigned most_threads;
};

static struct {
    const struct cpulist *cpus;
    struct load *loads; /* by CPU number */
    bool warned;
} state;

void messages_enable(const struct cpulist *cpus)
{
    state.cpus = cpus;
    state.loads = calloc(mask_cpu_limit(), sizeof *state.loads);
}

/* One write, past the program's stdio and its locks. */
void messages_say(const char *format, ...)
{
    char text[200], line[sizeof text + 32];
    va_list arguments;
    if (!state.loads)
        return;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    int length = snprintf(line, sizeof line, "[pin-%d] %s\n", getpid(), text);
    if (write(STDERR_FILENO, line, length) < 0)
        state.warned = true;
}

static void warn(int shared, bool has_been_used)
{
    for (size_t i = 0; !state.warned && i < state.cpus->count; i++) {
        const struct load *load = &state.loads[state.cpus->ids[i]];
        if (!load->threads && (load->most_threads > 0) == has_been_used) {
            messages_say("warning: threads share CPU %d while CPU %d of the list has none", shared,
                         state.cpus->ids[i]);
            state.warned = true;
        }
    }
}

static void tell_place(size_t thread, const char *remark, int cpu)
{
    char name[32] = "main thread", place[32] = "not pinned";
    size_t last = state.cpus->count + MOST_EXTRA_LINES;
    if (thread)
        snprintf(name, sizeof name, "thread %zu", thread);
    if (cpu != SEVERAL_CPUS)
        snprintf(place, sizeof place, "CPU %d", cpu);
    if (thread < last)
        messages_say("%s%s -> %s", name, remark, place);
    else if (thread == last)
        messages_say("later threads are pinned likewise, but not listed");
}

void messages_thread_placed(size_t thread, const char *remark, int cpu)
{
    if (!state.loads)
        return;
    tell_place(thread, remark, cpu);
    if (cpu == SEVERAL_CPUS)
        return;
    struct load *load = &state.loads[cpu];
    if (++load->threads > load->most_threads)
        load->most_threads = load->threads;
    if (load->threads > 1)
        warn(cpu, true);
}

void messages_thread_ended(int cpu)
{
    if (state.loads && state.loads[cpu].threads)
        state.loads[cpu].threads--;
}

void messages_process_ends(void)
{
    for (size_t i = 0; state.loads && i < state.cpus->count; i++)
        if (state.loads[state.cpus->ids[i]].most_threads > 1) {
            warn(state.cpus->ids[i], false);
            return;
        }
}

void messages_forget_threads(void)
{
    if (state.loads)
        memset(state.loads, 0, mask_cpu_limit() * sizeof *state.loads);
}
