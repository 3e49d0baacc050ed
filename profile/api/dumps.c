/* TAU.h: writing the totals while the program runs. */
#include "base/escape.h"
#include "base/number.h"
#include "base/output.h"
#include "base/text.h"
#include "profile/api/TAU.h"
#include "profile/api/lookup.h"
#include "profile/library/writing.h"
#include "runtime/core/tree.h"
#include "runtime/profiler/attention.h"
#include "runtime/profiler/profiler.h"

#include <stdlib.h>
#include <string.h>

struct chosen_timers {
    const char *const *names;
    int count;
    bool is_dated;
};

struct chosen_thread {
    const char *prefix;
    int number;
};

static int write_files(struct profile *profile, const void *prefix, struct error *err)
{
    struct profile_folder folder = writing_folder();
    return publish_files(profile, &folder, prefix, err);
}

void Tau_dump(const char *prefix)
{
    writing_with_profile(write_files, prefix ? prefix : "dump");
}

static int write_place(const struct profile *profile, struct result_place *place,
                       const char *prefix, struct error *err)
{
    struct result_rank part = *profile->rank;
    part.places = place;
    part.place_count = 1;
    return write_files(&(struct profile){profile->result, &part, profile->metrics}, prefix, err);
}

static int write_thread(struct profile *profile, const void *argument, struct error *err)
{
    const struct chosen_thread *chosen = argument;
    struct result_place *place = profile_thread(profile, chosen->number);
    return place ? write_place(profile, place, chosen->prefix, err) : 0;
}

void Tau_dump_task(const char *prefix, int task)
{
    writing_with_profile(write_thread, &(struct chosen_thread){prefix ? prefix : "dump", task});
}

enum { DATED_SIZE = 64 };

static const char *dated_prefix(char prefix[static DATED_SIZE])
{
    struct tm parts;
    time_t now = time(NULL);
    tzset();
    strftime_l(prefix, DATED_SIZE, "dump__%a-%b-%d-%T-%Y__", localtime_r(&now, &parts),
               number_locale());
    return prefix;
}

static int write_dated_files(struct profile *profile, const void *unused, struct error *err)
{
    (void)unused;
    char prefix[DATED_SIZE];
    return write_files(profile, dated_prefix(prefix), err);
}

void Tau_dump_incremental(void)
{
    writing_with_profile(write_dated_files, NULL);
}

/* The root stays open, for what the program does afterwards. Markers are not ours to stop. */
static void stop_timers(struct thread *thread)
{
    /* Their own stops may still come, and are no mistake. */
    attention_wanted |= ATTENTION_SWITCHES;
    for (const struct node *node = thread->top; node->parent && node->parent->parent;) {
        bool stopped =
            node->region->kind != LIVE_MARKER && corescope_leave(thread, node->region->key);
        node = stopped ? thread->top : node->parent;
    }
}

void Tau_exit(const char *message)
{
    struct thread *thread = thread_hold(false);
    if (thread) {
        stop_timers(thread);
        thread_release(thread);
    }
    Tau_metadata("Exit Message", message);
    Tau_dump("profile");
}

/* Adds a row that stands alone, as one from TAU's files does. */
static int add_flat_row(struct result *result, struct result_place *place,
                        const struct total *total, struct error *err)
{
    size_t size = result_value_count(result, total->group) * sizeof(struct value);
    int32_t path = result_path(result, RESULT_NONE, total->region, err);
    struct result_row *row =
        path < 0 ? NULL : result_add_row(result, place, path, total->group, err);
    if (!row)
        return -1;
    row->flags = total->flags;
    row->calls = total->calls;
    row->untimed_calls = total->untimed_calls;
    row->child_calls = total->child_calls;
    memcpy(row->values, total->inclusive, size);
    memcpy(row->exclusive, total->exclusive, size);
    return 0;
}

static int write_chosen(struct profile *profile, const void *argument, struct error *err)
{
    const struct chosen_timers *chosen = argument;
    struct lookup lookup;
    int status = lookup_open(&lookup, profile, TASKS_CALLER, err);
    /* The new place joins the rank, which then frees it, but it is written alone. */
    struct result_place *place =
        status < 0 ? NULL
                   : result_add_place(profile->rank, PLACE_THREAD, RESULT_NONE, lookup.thread, err);
    if (place)
        place->partial_paths = true;
    for (int i = 0; place && status == 0 && i < chosen->count; i++) {
        const struct total *total = lookup_find(&lookup, chosen->names[i]);
        status = total ? add_flat_row(profile->result, place, total, err) : 0;
    }
    lookup_clear(&lookup);
    if (!place || status < 0)
        return -1;
    char prefix[DATED_SIZE];
    return write_place(profile, place, chosen->is_dated ? dated_prefix(prefix) : "dump", err);
}

void Tau_dump_timers(const char *const *names, int count)
{
    writing_with_profile(write_chosen, &(struct chosen_timers){names, names ? count : 0});
}

void Tau_dump_timers_incremental(const char *const *names, int count)
{
    writing_with_profile(write_chosen, &(struct chosen_timers){names, names ? count : 0, true});
}

static int write_names(struct profile *profile, const void *unused, struct error *err)
{
    (void)unused;
    char path[PATH_MAX + 96];
    struct output output;
    SCOPED(lookup_clear) struct lookup lookup = {0};
    if (lookup_open(&lookup, profile, TASKS_CALLER, err) < 0)
        return -1;
    snprintf(path, sizeof path, "%s/dump_functionnames_n,c,t.%d.%lld.%d", writing_folder().results,
             profile->rank->rank, profile_number(profile, KEY_CONTEXT), lookup.thread);
    if (output_open(&output, path, err) < 0)
        return -1;
    fprintf(output.stream, "number of functions %zu\n", lookup.count);
    for (size_t i = 0; i < lookup.count; i++) {
        escape_terminal(output.stream, keyset_key(&lookup.names, i));
        putc('\n', output.stream);
    }
    return output_commit(&output, err);
}

void Tau_dump_names(void)
{
    writing_with_profile(write_names, NULL);
}

static int write_snapshot(struct profile *profile, const void *label, struct error *err)
{
    const struct result_place *place =
        corescope_thread ? profile_thread(profile, corescope_thread->number) : NULL;
    struct profile_folder folder = writing_folder();
    return place ? publish_snapshot(profile, &folder, place, label, err) : 0;
}

void Tau_snapshot(const char *label)
{
    writing_with_profile(write_snapshot, label ? label : "");
}

void Tau_numbered_snapshot(const char *label, long number)
{
    int saved = profiler_shield();
    char *whole = text_format("%s %ld", label ? label : "", number);
    Tau_snapshot(whole);
    free(whole);
    profiler_unshield(saved);
}

void Tau_purge(void)
{
    struct thread *thread = thread_hold(true);
    if (!thread)
        return;
    corescope_purge(thread);
    thread_release(thread);
}
