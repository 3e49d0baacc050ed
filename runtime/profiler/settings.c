#include "runtime/profiler/settings.h"

#include "base/array.h"
#include "base/number.h"
#include "base/textfile.h"
#include "profile/api/TAU.h"
#include "profile/output/profile.h"
#include "runtime/profiler/flag.h"
#include "runtime/profiler/metadata.h"
#include "runtime/profiler/profiler.h"
#include "runtime/profiler/tracing.h"
#include "sampling/request.h"

#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { FILE_LIMIT = 1 << 20 };

static const char *const UNSUPPORTED[] = {"TAU_COMPENSATE", "TAU_CALLSITE", "TAU_TRACK_POWER"};

static const char *const FORMATS[] = {
    [FORMAT_PROFILE] = "profile",
    [FORMAT_MERGED] = "merged",
    [FORMAT_SNAPSHOT] = "snapshot",
    [FORMAT_NONE] = "none",
};

/* A key, its value, the next key... */
static struct strlist configured;

static char *trim(char *text, const char *unwanted)
{
    text += strspn(text, unwanted);
    for (size_t length = strlen(text); length && strchr(unwanted, text[length - 1]);)
        text[--length] = '\0';
    return text;
}

static void read_line(char *line, const struct textfile *file)
{
    for (char *hash = line; (hash = strchr(hash, '#')); hash++)
        if (hash == line || strchr(" \t", hash[-1])) {
            *hash = '\0';
            break;
        }
    line = trim(line, " \t");
    if (strncmp(line, "export ", strlen("export ")) == 0)
        line += strlen("export ");
    char *equals = strchr(line, '=');
    if (equals) {
        *equals = '\0';
        strlist_add(&configured, trim(line, " \t"));
        strlist_add(&configured, trim(equals + 1, " \t\"'"));
    } else if (*line) {
        profiler_note("%s:%zu: ignored, since it is not KEY=value", file->path, file->line);
    }
}

static const char *find_file(char beside_program[static PATH_MAX])
{
    const char *named = getenv("TAU_CONF");
    if (named && *named)
        return named;
    if (access("tau.conf", F_OK) == 0)
        return "tau.conf";
    char program[PATH_MAX];
    if (!realpath("/proc/self/exe", program))
        return NULL;
    snprintf(beside_program, PATH_MAX, "%.*stau.conf", (int)(basename(program) - program), program);
    return access(beside_program, F_OK) == 0 ? beside_program : NULL;
}

static void read_file(void)
{
    char room[PATH_MAX];
    struct textfile file;
    struct error err;
    const char *path = find_file(room);
    if (!path)
        return;
    if (textfile_open(&file, path, FILE_LIMIT, &err) < 0) {
        profiler_note("%s", err.message);
        return;
    }
    for (char *line; (line = textfile_next(&file));)
        read_line(line, &file);
    textfile_close(&file);
}

const char *profiler_setting(const char *name)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    int saved = profiler_shield();
    pthread_once(&once, read_file);
    profiler_unshield(saved);

    const char *value = getenv(name);
    for (size_t i = 0; i + 1 < configured.count; i += 2)
        if (strcasecmp(configured.items[i], name) == 0)
            value = configured.items[i + 1];
    return value && *value ? value : NULL;
}

bool profiler_flag(const char *name, bool otherwise)
{
    const char *value = profiler_setting(name);
    return value ? flag_is_on(value) : otherwise;
}

double profiler_number(const char *name, double otherwise)
{
    const char *text = profiler_setting(name);
    if (!text)
        return otherwise;
    struct error err;
    double number;
    int saved = profiler_shield();
    bool valid = number_parse_real(text, &number, &err) == 0 && number >= 0 && number < 1e18;
    profiler_unshield(saved);
    if (!valid)
        profiler_note("%s=%s is not a number from 0 up; using %.0f", name, text, otherwise);
    return valid ? number : otherwise;
}

static enum profile_format read_format(void)
{
    const char *name = profiler_setting(KEY_FORMAT);
    /* A trace holds no samples. */
    if (!profiler_flag("TAU_PROFILE", !tracing_is_on() || sampling_is_wanted()))
        return FORMAT_NONE;
    for (size_t i = 0; name && i < ARRAY_LENGTH(FORMATS); i++)
        if (strcasecmp(name, FORMATS[i]) == 0)
            return (enum profile_format)i;
    if (name)
        profiler_note(KEY_FORMAT "=%s is not profile, merged, snapshot or none; using profile",
                      name);
    return FORMAT_PROFILE;
}

static void read_metrics(struct settings *settings)
{
    const char *listed = profiler_setting(KEY_METRICS);
    if (listed)
        metrics_split(&settings->metrics, listed);
    for (int i = 1; !listed && i <= TAU_MAX_COUNTERS; i++) {
        char variable[32];
        snprintf(variable, sizeof variable, "COUNTER%d", i);
        if (profiler_setting(variable))
            strlist_add_once(&settings->metrics, "%s", profiler_setting(variable));
    }
    /* The samples of an event have no value in any other metric. */
    if (sampling_metric())
        strlist_add_once(&settings->metrics, "%s", sampling_metric());
    while (settings->metrics.count > TAU_MAX_COUNTERS) {
        char **last = &settings->metrics.items[--settings->metrics.count];
        profiler_note("the metric %s is left out: the limit is %d", *last, TAU_MAX_COUNTERS);
        free(*last);
        *last = NULL;
    }
    for (size_t i = 0; i < settings->metrics.count; i++) {
        const char *event = metrics_event(settings->metrics.items[i]);
        if (event)
            strlist_add_once(&settings->events, "%s", event);
    }
}

void settings_read(struct settings *settings, bool launched)
{
    *settings = (struct settings){
        .format = read_format(),
        .callpath = profiler_flag(KEY_CALLPATH, false),
        .callpath_depth = (uint64_t)profiler_number(KEY_CALLPATH_DEPTH, 2),
        .throttle = profiler_flag("TAU_THROTTLE", true),
        .throttle_calls = (uint64_t)profiler_number("TAU_THROTTLE_NUMCALLS", 100000),
        .throttle_microseconds = profiler_number("TAU_THROTTLE_PERCALL", 10),
    };
    if (!launched)
        read_metrics(settings);
    for (size_t i = 0; i < ARRAY_LENGTH(UNSUPPORTED); i++)
        if (profiler_flag(UNSUPPORTED[i], false))
            profiler_note("%s is not supported, and has no effect", UNSUPPORTED[i]);
}

void settings_record(const struct settings *settings)
{
    /* The final comma keeps a colon in a single name from parting it. */
    char *metrics = strlist_join(&settings->metrics, ","), text[PATH_MAX];
    snprintf(text, sizeof text, "%s%s", metrics && *metrics ? metrics : "TIME",
             metrics && strchr(metrics, ':') ? "," : "");
    free(metrics);
    corescope_metadata(KEY_METRICS, text);
    corescope_metadata(KEY_FORMAT, FORMATS[settings->format]);
    corescope_metadata("TAU_PROFILE", settings->format == FORMAT_NONE ? "off" : "on");
    corescope_metadata("TAU_TRACE", tracing_is_on() ? "on" : "off");
    corescope_metadata(KEY_CALLPATH, settings->callpath ? "on" : "off");
    metadata_add_number(KEY_CALLPATH_DEPTH, (long long)settings->callpath_depth);
    corescope_metadata("TAU_THROTTLE", settings->throttle ? "on" : "off");
    metadata_add_number("TAU_THROTTLE_NUMCALLS", (long long)settings->throttle_calls);
    snprintf(text, sizeof text, "%g", settings->throttle_microseconds);
    corescope_metadata("TAU_THROTTLE_PERCALL", text);
}
