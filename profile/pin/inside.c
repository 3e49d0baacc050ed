#include "profile/pin/inside.h"

#include "base/array.h"
#include "launch/executable.h"
#include "sampling/channel.h"
#include "sampling/probes/rules.h"

#include <stdlib.h>
#include <string.h>

/* A child may be in another folder by the time that it applies the rule. */
static int add_rule(struct strlist *lines, const char *text, struct error *err)
{
    char path[PATH_MAX];
    SCOPED(rule_clear) struct routine_rule rule = {0};
    if (rule_parse(&rule, text, err) < 0)
        return -1;
    if (rule_named_file(&rule) && realpath(rule_named_file(&rule), path))
        strlist_addf(lines, "%s!%s", path, rule.routine);
    else
        strlist_add(lines, text);
    return 0;
}

static int pass_rules(struct launch *launch, const char *program, const struct strlist *rules,
                      struct error *err)
{
    enum { ROOM = sizeof((struct sampling_request){0}).routines };
    SCOPED(strlist_clear) struct strlist lines = {0};
    strlist_add(&lines, program);
    for (size_t i = 0; i < rules->count; i++)
        if (add_rule(&lines, rules->items[i], err) < 0)
            return -1;
    SCOPED_FREE char *text = lines.failed ? NULL : strlist_join(&lines, "\n");
    if (!text)
        return error_no_memory(err);
    if (strlen(text) >= ROOM)
        return error_set(err,
                         "without perf_event, the program's path and the rules must have fewer "
                         "than %d characters",
                         ROOM);
    for (size_t i = 0; i < lines.count; i++)
        if (strchr(lines.items[i], '\n'))
            return error_set(err, "without perf_event, no path or rule may hold a line break");
    launch_setenv(launch, SAMPLED_ROUTINES_VARIABLE, "%s", text);
    return 0;
}

int pin_inside_prepare(struct launch *launch, const struct choice *choice,
                       const struct strlist *rules, struct strlist *notes, struct error *err)
{
    /* The second half overrides what the notes have said to be without effect. */
    static const char *const settings[][2] = {
        {"TAU_SAMPLING", "1"},   {"TAU_EBS_SOURCE", "itimer"},  {"TAU_EBS_PERIOD", "1000"},
        {"TAU_EBS_UNWIND", "1"}, {"TAU_EBS_UNWIND_DEPTH", "0"}, {"TAU_TRACE", "0"},
        {"TAU_METRICS", "TIME"}, {"TAU_PROFILE", "1"},          {"TAU_PROFILE_FORMAT", "profile"}};
    if (executable_is_static(launch->path))
        return error_context(err, "a static program needs perf_event");
    if (pass_rules(launch, choice->modules->path, rules, err) < 0 ||
        launch_preload(launch, INSTALL_LIB, "libTAU.so.0", err) < 0 ||
        launch_preload(launch, INSTALL_LIB, "liblikwid.so.5", err) < 0)
        return -1;
    for (size_t i = 0; i < ARRAY_LENGTH(settings); i++)
        launch_setenv(launch, settings[i][0], "%s", settings[i][1]);
    strlist_add(notes,
                "there are no call counts, and times are estimates of CPU time; perf_event is "
                "closed, so the program's own CPU timers take the samples");
    return 0;
}
