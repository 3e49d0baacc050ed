#include "runtime/profiler/ending.h"

#include "base/array.h"
#include "base/install.h"
#include "runtime/core/tree.h"
#include "runtime/profiler/detached.h"
#include "runtime/profiler/process.h"
#include "runtime/profiler/profiler.h"
#include "runtime/profiler/writer.h"

#include <stdio.h>
#include <stdlib.h>

static struct {
    char writer[PATH_MAX];
    void (*_Atomic last_words[4])(void);
    atomic_int steps; /* of the two that exit() takes: the handler, and the destructor */
    int exit_status;
} exiting;

static bool run_writer(const char *task, const char *record)
{
    const struct roster *roster = profiler_roster();
    char rank[16];
    snprintf(rank, sizeof rank, "%d", roster->rank);
    const char *arguments[] = {exiting.writer, task, record, profiler_settings.directory,
                               roster->folder, rank, NULL};
    int status = detached_run((char **)arguments);
    if (status && status != WRITER_HAS_TOLD)
        profiler_note("%s did not write the profile; pprof and tau_recover read %s", exiting.writer,
                      record);
    return !status;
}

void ending_tell_listeners(enum live_ending ending, bool is_final)
{
    for (profiler_listener *const *listener = profiler_settings.listeners; *listener; listener++)
        (*listener)(ending, is_final);
}

struct ending {
    enum live_ending kind;
    int exit_status;
    bool in_order, went_well;
};

static void finish(void *argument)
{
    struct ending *ending = argument;
    bool was_measuring = profiler_is_measuring();
    const char *record = profiler_end(ending->kind, ending->exit_status);
    if (was_measuring)
        ending_tell_listeners(ending->kind, true);
    if (record && !profiler_settings.launched)
        ending->went_well = run_writer(WRITER_CONCLUDE, record);
    else if (record && profiler_settings.writes_profile)
        ending->went_well = run_writer(WRITER_FINAL, record);
}

static void write_so_far(void *argument)
{
    const char *record = corescope_checkpoint(false);
    ending_tell_listeners(LIVE_UNENDED, false);
    ((struct ending *)argument)->went_well =
        record && !detached_would_be_init() && run_writer(WRITER_SO_FAR, record);
}

static void announce(void *argument)
{
    const struct ending *ending = argument;
    struct live_process *entry = corescope_process();
    if (!entry)
        return;
    entry->exit_status = ending->exit_status;
    entry->ending = ending->kind;
    const char *record = corescope_checkpoint(false);
    ending_tell_listeners(ending->kind, false);
    /* The next program may not be measured, and then nobody else would write this profile. */
    if (record && ending->kind == LIVE_REPLACED && !entry->is_descendant &&
        profiler_settings.writes_at_exec && !detached_would_be_init())
        run_writer(WRITER_SO_FAR, record);
}

static bool perform(void (*work)(void *), struct ending ending)
{
    if (!profiler_is_measuring() || corescope_is_borrower())
        return false;
    int saved = profiler_shield();
    corescope_set_impatient(!ending.in_order);
    corescope_aside(work, &ending);
    corescope_set_impatient(false);
    profiler_unshield(saved);
    return ending.went_well;
}

bool ending_finish(enum live_ending ending, int exit_status)
{
    return perform(finish, (struct ending){ending, exit_status});
}

bool ending_write_so_far(void)
{
    return perform(write_so_far, (struct ending){0});
}

void ending_announce(enum live_ending ending, int exit_status)
{
    perform(announce, (struct ending){ending, exit_status});
}

void ending_conclude(enum live_ending ending, int exit_status)
{
    if (corescope_is_borrower() || corescope_thread || !corescope_process() ||
        !corescope_process()->is_descendant)
        ending_finish(ending, exit_status);
    else
        ending_announce(ending, exit_status);
}

void profiler_at_exit(void (*last_words)(void))
{
    for (size_t i = 0; i < ARRAY_LENGTH(exiting.last_words); i++) {
        void (*none)(void) = NULL;
        if (atomic_compare_exchange_strong(&exiting.last_words[i], &none, last_words))
            return;
    }
}

static void take_step(void)
{
    if (++exiting.steps != 2)
        return;
    for (size_t i = 0; i < ARRAY_LENGTH(exiting.last_words) && exiting.last_words[i]; i++)
        exiting.last_words[i]();
    perform(finish, (struct ending){LIVE_EXITED, exiting.exit_status, .in_order = true});
}

/* Unless dlopen() brought us, this follows all destructors, such as Fortran's, which flushes. */
static void note_exit(int status, void *unused)
{
    (void)unused;
    exiting.exit_status = status & 0xff;
    /* No destructor runs if a library's constructor calls exit(). */
    if (!exiting.steps)
        ending_announce(LIVE_EXITED, exiting.exit_status);
    take_step();
}

void ending_note_unloading(void)
{
    take_step();
}

void ending_prepare(void)
{
    struct error ignored;
    if (install_path(exiting.writer, INSTALL_PRIVATE_LIB, WRITER_FILE, &ignored) < 0)
        snprintf(exiting.writer, sizeof exiting.writer, WRITER_FILE);
    detached_prepare();
    if (on_exit(note_exit, NULL) != 0) {
        exiting.exit_status = LIVE_NONE;
        exiting.steps++;
    }
}
