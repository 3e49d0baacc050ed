#include "profile/library/writing.h"

#include "result/tau/run.h"
#include "runtime/profiler/ending.h"
#include "runtime/profiler/process.h"
#include "runtime/profiler/profiler.h"

#include <pthread.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

struct errand {
    profile_action *action;
    const void *argument;
    bool is_done;
};

static void renew_lock(void)
{
    pthread_mutex_init(&lock, NULL);
}

void writing_start(void)
{
    corescope_on_fork(renew_lock);
}

static void act(void *argument)
{
    struct errand *errand = argument;
    struct profile profile;
    struct error err;
    char *record = (char *)corescope_checkpoint(false);
    if (!record)
        return;
    ending_tell_listeners(LIVE_UNENDED, false);
    pthread_mutex_lock(&lock);
    errand->is_done =
        profile_load(&profile, &(struct strlist){&record, 1}, "/proc/self/exe", &err) == 0 &&
        errand->action(&profile, errand->argument, &err) == 0;
    pthread_mutex_unlock(&lock);
    if (!errand->is_done)
        profiler_note("%s", err.message);
    profile_clear(&profile);
}

bool writing_with_profile(profile_action *action, const void *argument)
{
    struct errand errand = {action, argument};
    int saved = profiler_shield();
    if (profiler_is_measuring())
        corescope_aside(act, &errand);
    profiler_unshield(saved);
    return errand.is_done;
}

struct profile_folder writing_folder(void)
{
    /* A process that writes no profile joins a run only once it writes something else. */
    static struct roster late;
    struct error ignored;
    if (!profiler_settings.writes_profile && !late.run.started)
        roster_join(&late, profiler_settings.directory, TAU_ROSTER, profiler_settings.rank,
                    profiler_settings.family, &ignored);
    const struct roster *roster = late.run.started ? &late : profiler_roster();
    return (struct profile_folder){profiler_settings.directory, roster->folder, roster->run};
}
