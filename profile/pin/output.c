#include "profile/pin/output.h"

#include "base/array.h"
#include "base/host.h"
#include "base/secrets.h"
#include "launch/rank.h"
#include "profile/settings/settings.h"
#include "result/live/keys.h"
#include "result/outcome.h"
#include "result/tau/run.h"

#include "config.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void note_ignored(struct tau_settings *settings, struct strlist *notes)
{
    static const char *const flags[] = {"TAU_TRACE",
                                        "TAU_SAMPLING",
                                        "TAU_CALLSITE",
                                        "TAU_COMM_MATRIX",
                                        "TAU_TRACK_MESSAGE",
                                        "TAU_TRACK_HEAP",
                                        "TAU_TRACK_HEADROOM",
                                        "TAU_TRACK_LOAD",
                                        "TAU_TRACK_MEMORY_FOOTPRINT",
                                        "TAU_TRACK_MEMORY_LEAKS",
                                        "TAU_TRACK_POWER",
                                        "TAU_TRACK_SIGNALS",
                                        "TAU_PROFILE_PHASE",
                                        "TAU_PROFILE_PARAM"};
    const struct strlist *metrics = &settings->metrics;
    strlist_extend(notes, &settings->notes);
    for (size_t i = 0; i < ARRAY_LENGTH(flags); i++)
        if (variables_flag(&settings->variables, flags[i], false))
            strlist_addf(notes, "%s has no effect on this profile; see tau_exec", flags[i]);
    if (metrics->count > 1 || (metrics->count && strcasecmp(*metrics->items, "TIME") != 0))
        strlist_add(notes, "TAU_METRICS has no effect on this profile, which has TIME alone");
    if (settings->select_file)
        strlist_add(notes, "TAU_SELECT_FILE has no effect on this profile; use -r");
    if (!variables_flag(&settings->variables, "TAU_PROFILE", true))
        strlist_add(notes, "TAU_PROFILE has no effect: the profile is written");
    else if (variables_choice(&settings->variables, "TAU_PROFILE_FORMAT", PROFILE_FORMATS))
        strlist_add(notes, "TAU_PROFILE_FORMAT has no effect on this profile");
}

static int describe(struct pin_output *output, char *const *command, const char *program,
                    struct error *err)
{
    char host[HOST_NAME_SIZE];
    struct strlist words = {0};
    strlist_add_all(&words, command);
    secrets_hide_command(&words);
    char *line = words.failed ? NULL : strlist_join(&words, " ");
    strlist_clear(&words);
    if (!line)
        return error_no_memory(err);
    const char *const pairs[] = {
        "Hostname",     host_name(host),
        "Node Name",    host,
        KEY_EXECUTABLE, program,
        "Command Line", line,
        "TAU Version",  PACKAGE "-" VERSION, /* NOLINT(bugprone-suspicious-missing-comma) */
        KEY_CALLPATH,   output->callpath_depth ? "on" : "off",
    };
    for (size_t i = 0; i < ARRAY_LENGTH(pairs); i++)
        strlist_add(&output->metadata, pairs[i]);
    strlist_add(&output->metadata, KEY_CALLPATH_DEPTH);
    strlist_addf(&output->metadata, "%zu", output->callpath_depth);
    free(line);
    return output->metadata.failed ? error_no_memory(err) : 0;
}

int pin_output_prepare(struct pin_output *output, const struct launch *launch,
                       const struct choice *choice, struct strlist *notes, struct error *err)
{
    struct tau_settings settings;
    settings_read(&settings, launch->path, false);
    size_t depth = settings.callpath_depth < 2 ? 2 : settings.callpath_depth;
    output->callpath_depth = settings.callpath ? depth : 0;
    int status = settings_check(&settings, err);
    if (status == 0)
        status = settings_make_folder(output->directory, "PROFILEDIR",
                                      settings.profile_folder ? settings.profile_folder : ".", err);
    if (status == 0)
        note_ignored(&settings, notes);
    struct error apart;
    if (status == 0 && roster_join(&output->roster, output->directory, TAU_ROSTER, rank_read(),
                                   settings.profiler.family, &apart) < 0)
        strlist_add(notes, apart.message);
    settings_clear(&settings);
    return status < 0 ? -1 : describe(output, launch->argv, choice->modules->path, err);
}

static void add_method(struct strlist *metadata, const struct probe_run *run)
{
    strlist_add(metadata, "Method");
    strlist_add(metadata, run->sampled ? "sampled CPU time, without call counts" : "uprobes");
    strlist_add(metadata, "Lost Records");
    strlist_addf(metadata, "%" PRIu64, run->feed.lost);
}

static int write_counted(struct pin_output *output, struct probe_run *run, const char *folder,
                         const char *prefix, struct error *err)
{
    struct result *result = run->family.result;
    struct roster *roster = &output->roster;
    struct tau_layout layout = {.directory = folder,
                                .prefix = prefix,
                                .group = run->family.group,
                                .metrics = &(struct tau_metric){"TIME", ROW_TIME, 1e6},
                                .metric_count = 1,
                                .callpath_depth = output->callpath_depth};
    int status = run->family.failed ? error_no_memory(err) : 0;
    struct live_process process = {
        .run = roster->run, .ending = LIVE_EXITED, .exit_status = run->child.status};
    for (size_t i = 0; status == 0 && i < result->rank_count; i++) {
        if (i)
            roster_inherit(roster, roster->context + 1);
        /* There is no record; the link only takes the context. */
        roster_sign(roster, "/none");
        layout.context = roster->context;
        process.is_descendant = roster->is_descendant;
        process.exit_status = i ? LIVE_NONE : process.exit_status;
        strlist_extend(&result->ranks[i].metadata, &output->metadata);
        add_method(&result->ranks[i].metadata, run);
        outcome_to_metadata(&process, &result->ranks[i].metadata);
        status = tau_write_rank(result, &result->ranks[i], &layout, err);
    }
    return status;
}

/* A record whose profile could not be written stays, for tau_recover. */
static int write_sampled(struct probe_run *run, const char *folder, const char *prefix,
                         struct error *err)
{
    const struct strlist *records = &run->samples.records;
    int status = 0;
    for (size_t i = 0; status == 0 && i < records->count; i++) {
        struct profile profile;
        status = profile_load(&profile, &(struct strlist){records->items + i, 1}, NULL, err);
        if (status == 0) {
            add_method(&profile.rank->metadata, run);
            status = profile_write(&profile, folder, prefix, err);
        }
        for (size_t note = 0; status == 0 && note < profile.result->notes.count; note++)
            strlist_add_once(&run->notes, "%s", profile.result->notes.items[note]);
        if (status == 0)
            live_remove(records->items[i]);
        profile_clear(&profile);
    }
    return status;
}

int pin_output_write(struct pin_output *output, struct probe_run *run, struct error *err)
{
    struct roster *roster = &output->roster;
    struct shelf shelf;
    if (publish_open(&shelf,
                     &(struct profile_folder){output->directory, roster->folder, roster->run},
                     &run->notes, err) < 0)
        return -1;
    const char *prefix = *shelf.prefix ? SHELF_EARLIER "profile" : "profile";
    int status = run->sampled ? write_sampled(run, shelf.folder, prefix, err)
                              : write_counted(output, run, shelf.folder, prefix, err);
    roster_leave(roster);
    shelf_close(&shelf);
    return status;
}
