#include "profile/library/writing.h"

#include "profile/library/claim.h"
#include "profile/output/xml.h"
#include "result/live/record.h"
#include "runtime/profiler/process.h"
#include "runtime/profiler/profiler.h"
#include "runtime/profiler/shield.h"

#include <pthread.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct keyset snapshot_numbers;

static void renew_lock(void)
{
    pthread_mutex_init(&lock, NULL);
}

void writing_start(void)
{
    pthread_atfork(NULL, NULL, renew_lock);
}

static bool act_on(const char *record, profile_action *action, const void *argument, bool notes)
{
    struct profile profile;
    struct error err;
    bool muted = shield_mute_size_limit();
    pthread_mutex_lock(&lock);
    bool done = profile_load(&profile, record, &err) == 0 && action(&profile, argument, &err) == 0;
    pthread_mutex_unlock(&lock);
    shield_unmute_size_limit(muted);
    for (size_t i = 0; notes && profile.result && i < profile.result->notes.count; i++)
        profiler_note("%s", profile.result->notes.items[i]);
    if (!done)
        profiler_note("%s", err.message);
    profile_clear(&profile);
    return done;
}

bool writing_with_profile(profile_action *action, const void *argument)
{
    int saved = profiler_shield();
    const char *record = profiler_is_measuring() ? corescope_checkpoint(false) : NULL;
    bool done = record && act_on(record, action, argument, false);
    profiler_unshield(saved);
    return done;
}

int writing_add_snapshot(const struct profile *profile, const struct result_place *place,
                         const char *label, struct error *err)
{
    return xml_add_snapshot(profile, place, profiler_settings.directory, label, &snapshot_numbers,
                            err);
}

static int write_final(struct profile *profile, const void *argument, struct error *err)
{
    enum profile_format format = *(const enum profile_format *)argument;
    if (format == FORMAT_PROFILE)
        return profile_write(profile, profiler_settings.directory, "profile", err);
    if (format == FORMAT_MERGED)
        return xml_add_merged(profile, profiler_settings.directory, err);
    for (size_t i = 0; format == FORMAT_SNAPSHOT && i < profile->rank->place_count; i++)
        if (writing_add_snapshot(profile, &profile->rank->places[i], "final", err) < 0)
            return -1;
    return 0;
}

/* A record stays if its profile cannot be written. */
static bool conclude(const char *record, enum profile_format format)
{
    return act_on(record, write_final, &format, true) && live_remove(record) == 0;
}

void writing_conclude(const char *record, enum profile_format format)
{
    struct strlist children = {0};
    if (profiler_settings.launched && format != FORMAT_NONE)
        act_on(record, write_final, &format, false);
    /* Children often end by _exit() or exec(), and leave only their records. */
    if (!profiler_settings.launched && conclude(record, format) && !profiler_context())
        claim_list_dead(&children, profiler_settings.directory, profiler_settings.rank);
    for (size_t i = 0; i < children.count; i++)
        conclude(children.items[i], format);
    strlist_clear(&children);
}
