#include "profile/pin/output.h"

#include "base/array.h"
#include "base/number.h"
#include "launch/rank.h"
#include "result/tau/profile.h"
#include "runtime/profiler/flag.h"
#include "runtime/profiler/folder.h"

#include "config.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *variable(const char *name, const char *otherwise)
{
    const char *value = getenv(name);
    return value && *value ? value : otherwise;
}

static bool is_on(const char *name)
{
    return flag_is_on(variable(name, ""));
}

static bool has_settings_file(const char *program)
{
    char beside[PATH_MAX];
    snprintf(beside, sizeof beside, "%.*stau.conf", (int)(basename(program) - program), program);
    return variable("TAU_CONF", NULL) || access("tau.conf", F_OK) == 0 || access(beside, F_OK) == 0;
}

static void note_ignored(const char *program, struct strlist *notes)
{
    static const char *const missing[] = {"TAU_COMPENSATE", "TAU_CALLSITE", "TAU_TRACK_POWER"};
    static const char *const flags[] = {"TAU_TRACE",
                                        "TAU_SAMPLING",
                                        "TAU_COMM_MATRIX",
                                        "TAU_TRACK_MESSAGE",
                                        "TAU_TRACK_HEAP",
                                        "TAU_TRACK_HEADROOM",
                                        "TAU_TRACK_LOAD",
                                        "TAU_TRACK_MEMORY_FOOTPRINT",
                                        "TAU_TRACK_MEMORY_LEAKS",
                                        "TAU_TRACK_SIGNALS"};
    for (size_t i = 0; i < ARRAY_LENGTH(missing); i++)
        if (is_on(missing[i]))
            strlist_addf(notes, "%s is not supported, and has no effect", missing[i]);
    for (size_t i = 0; i < ARRAY_LENGTH(flags); i++)
        if (is_on(flags[i]))
            strlist_addf(notes, "%s has no effect on this profile; see tau_exec", flags[i]);
    if (strcasecmp(variable("TAU_METRICS", "TIME"), "TIME") != 0)
        strlist_add(notes, "TAU_METRICS has no effect on this profile, which has TIME alone");
    if (strcasecmp(variable("TAU_PROFILE_FORMAT", "profile"), "profile") != 0)
        strlist_add(notes, "TAU_PROFILE_FORMAT has no effect on this profile");
    if (variable("TAU_SELECT_FILE", NULL))
        strlist_add(notes, "TAU_SELECT_FILE has no effect on this profile; use -r");
    if (!flag_is_on(variable("TAU_PROFILE", "1")))
        strlist_add(notes, "TAU_PROFILE has no effect: the profile is written");
    if (has_settings_file(program))
        strlist_add(notes, "tau.conf has no effect on this profile; use the environment");
}

int pin_output_prepare(struct pin_output *output, const char *program, struct strlist *notes,
                       struct error *err)
{
    long depth;
    if (number_parse_integer(variable("TAU_CALLPATH_DEPTH", "2"), 0, INT_MAX, &depth, err) < 0)
        return error_context(err, "TAU_CALLPATH_DEPTH");
    output->callpath_depth = !is_on("TAU_CALLPATH") ? 0 : depth < 2 ? 2 : depth;
    output->node = rank_read().number;
    note_ignored(program, notes);
    return folder_prepare(output->directory, "PROFILEDIR", variable("PROFILEDIR", "."), err);
}

static void describe(struct result_rank *rank, const struct session *session, const char *command)
{
    const char *host = result_string(session->family.result, rank->host);
    const char *const pairs[] = {
        "Hostname",     host,
        "Node Name",    host,
        "Executable",   session->family.choice->modules->path,
        "Command Line", command,
        "TAU Version",  PACKAGE "-" VERSION, /* NOLINT(bugprone-suspicious-missing-comma) */
        "Method",       session->sampled ? "sampled CPU time, without call counts" : "uprobes",
    };
    for (size_t i = 0; i < ARRAY_LENGTH(pairs); i++)
        strlist_add(&rank->metadata, pairs[i]);
    strlist_add(&rank->metadata, "Lost Records");
    strlist_addf(&rank->metadata, "%" PRIu64, session->feed.lost);
}

int pin_output_write(const struct pin_output *output, struct session *session, char *const *command,
                     struct error *err)
{
    struct result *result = session->family.result;
    struct tau_layout layout = {.directory = output->directory,
                                .prefix = "profile",
                                .group = session->family.group,
                                .metrics = &(struct tau_metric){"TIME", ROW_TIME, 1e6},
                                .metric_count = 1,
                                .callpath_depth = output->callpath_depth};
    struct strlist words = {(char **)command};
    while (command[words.count])
        words.count++;
    char *line = strlist_join(&words, " ");
    int status = line && !session->family.failed ? 0 : error_no_memory(err);
    for (; status == 0 && (size_t)layout.context < result->rank_count; layout.context++) {
        describe(&result->ranks[layout.context], session, line);
        status = tau_write_rank(result, &result->ranks[layout.context], &layout, err);
    }
    free(line);
    return status;
}
