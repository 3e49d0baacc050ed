#include "profile/pin/output.h"

#include "base/array.h"
#include "base/secrets.h"
#include "launch/rank.h"
#include "profile/settings/settings.h"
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
                                        "TAU_TRACK_SIGNALS"};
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

int pin_output_prepare(struct pin_output *output, const char *program, struct strlist *notes,
                       struct error *err)
{
    struct tau_settings settings;
    settings_read(&settings, program, false);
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
    return status;
}

static void describe(struct result_rank *rank, const struct probe_run *run, const char *command)
{
    const char *host = result_string(run->family.result, rank->host);
    const char *const pairs[] = {
        "Hostname",     host,
        "Node Name",    host,
        "Executable",   run->family.choice->modules->path,
        "Command Line", command,
        "TAU Version",  PACKAGE "-" VERSION, /* NOLINT(bugprone-suspicious-missing-comma) */
        "Method",       run->sampled ? "sampled CPU time, without call counts" : "uprobes",
    };
    for (size_t i = 0; i < ARRAY_LENGTH(pairs); i++)
        strlist_add(&rank->metadata, pairs[i]);
    strlist_add(&rank->metadata, "Lost Records");
    strlist_addf(&rank->metadata, "%" PRIu64, run->feed.lost);
}

int pin_output_write(struct pin_output *output, struct probe_run *run, char *const *command,
                     struct error *err)
{
    struct result *result = run->family.result;
    struct roster *roster = &output->roster;
    struct shelf shelf;
    if (publish_open(&shelf,
                     &(struct profile_folder){output->directory, roster->folder, roster->run},
                     &run->notes, err) < 0)
        return -1;
    struct tau_layout layout = {.directory = shelf.folder,
                                .prefix = *shelf.prefix ? SHELF_EARLIER "profile" : "profile",
                                .group = run->family.group,
                                .metrics = &(struct tau_metric){"TIME", ROW_TIME, 1e6},
                                .metric_count = 1,
                                .callpath_depth = output->callpath_depth};
    struct strlist words = {0};
    strlist_add_all(&words, command);
    secrets_hide_command(&words);
    char *line = words.failed ? NULL : strlist_join(&words, " ");
    strlist_clear(&words);
    int status = line && !run->family.failed ? 0 : error_no_memory(err);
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
        describe(&result->ranks[i], run, line);
        outcome_to_metadata(&process, &result->ranks[i].metadata);
        status = tau_write_rank(result, &result->ranks[i], &layout, err);
    }
    roster_leave(roster);
    shelf_close(&shelf);
    free(line);
    return status;
}
