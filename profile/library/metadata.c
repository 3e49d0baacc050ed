#include "profile/library/metadata.h"

#include "base/array.h"
#include "base/clock.h"
#include "base/secrets.h"
#include "base/sysfs.h"
#include "result/live/keys.h"

#include "config.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

enum { TEXT_SIZE = 8192 };

/* A key of ours, and the start of its line in a file of /proc. The lists end with a zeroed one. */
struct field {
    const char *key, *label;
};

static const struct field CPU_FIELDS[] = {
    {"CPU Cores", "\ncpu cores"},  {"CPU MHz", "\ncpu MHz"},       {"CPU Type", "\nmodel name"},
    {"CPU Vendor", "\nvendor_id"}, {"Cache Size", "\ncache size"}, {0},
};
static const struct field MEMORY_FIELDS[] = {{"Memory Size", "MemTotal:"}, {0}};
static const struct field STATUS_FIELDS[] = {
    {"CPUs Allowed", "\nCpus_allowed:"},
    {"CPUs Allowed List", "\nCpus_allowed_list:"},
    {"Memories Allowed", "\nMems_allowed:"},
    {"Memories Allowed List", "\nMems_allowed_list:"},
    {0},
};

static time_t started;

/* In microseconds since 1970. */
static void add_timestamp(const char *key)
{
    corescope_metadata_number(key, (long long)(clock_nanoseconds(CLOCK_REALTIME) / 1000));
}

static void add_fields(const char *path, const struct field *fields)
{
    char text[TEXT_SIZE], value[TEXT_SIZE];
    if (sysfs_read(text, sizeof text, "%s", path) < 0)
        return;
    for (; fields->key; fields++) {
        const char *start = strstr(text, fields->label);
        if (!start)
            continue;
        start += strlen(fields->label);
        start += strspn(start, ": \t");
        snprintf(value, sizeof value, "%.*s", (int)strcspn(start, "\n"), start);
        corescope_metadata(fields->key, value);
    }
}

/* A word is moved only after the next one has been judged by it. */
static void join_arguments(char *text, const char *end)
{
    char *joined = text;
    const char *previous = text;
    for (char *word = text + strlen(text) + 1, *next; word < end; previous = word, word = next) {
        next = word + strlen(word) + 1;
        secrets_hide_argument(previous, word);
        size_t length = strlen(previous);
        joined = (char *)memmove(joined, previous, length + 1) + length;
        *joined++ = ' ';
    }
    memmove(joined, previous, strlen(previous) + 1);
}

static void add_command(void)
{
    char text[TEXT_SIZE];
    if (getcwd(text, sizeof text))
        corescope_metadata("CWD", text);
    if (realpath("/proc/self/exe", text))
        corescope_metadata(KEY_EXECUTABLE, text);
    int file = open("/proc/self/cmdline", O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return;
    ssize_t length = read(file, text, sizeof text - 1);
    close(file);
    if (length <= 0)
        return;
    text[length] = '\0';
    join_arguments(text, text + length);
    corescope_metadata("Command Line", text);
}

static void add_system(void)
{
    struct utsname system;
    if (uname(&system) < 0)
        return;
    corescope_metadata("Hostname", system.nodename);
    corescope_metadata("Node Name", system.nodename);
    corescope_metadata("MPI Processor Name", system.nodename);
    corescope_metadata("TAU Architecture", system.machine);
    corescope_metadata("OS Machine", system.machine);
    corescope_metadata("OS Name", system.sysname);
    corescope_metadata("OS Release", system.release);
    corescope_metadata("OS Version", system.version);
}

/* Not at the start: localtime_r() would fix the time zone before the program can choose one. */
void metadata_add_ending(void)
{
    char text[64];
    struct tm parts;
    strftime(text, sizeof text, "%FT%TZ", gmtime_r(&started, &parts));
    corescope_metadata("UTC Time", text);
    /* strftime() has no form of the offset with a colon. */
    size_t length = strftime(text, sizeof text - 1, "%FT%T%z", localtime_r(&started, &parts));
    memmove(text + length - 1, text + length - 2, sizeof "00");
    text[length - 2] = ':';
    corescope_metadata("Local Time", text);
    add_timestamp("Ending Timestamp");
}

void metadata_add_standard(const char *makefile)
{
    add_fields("/proc/cpuinfo", CPU_FIELDS);
    add_fields("/proc/meminfo", MEMORY_FIELDS);
    add_fields("/proc/self/status", STATUS_FIELDS);
    add_command();
    add_system();
    started = time(NULL);
    add_timestamp("Starting Timestamp");
    add_timestamp("Timestamp");
    corescope_metadata_number("pid", getpid());
    corescope_metadata("TAU Makefile", makefile ? makefile : "");
    corescope_metadata("TAU Config", ""); /* there is only one */
    corescope_metadata("TAU Version", PACKAGE "-" VERSION);
}

static void add_switch(const char *key, bool on)
{
    corescope_metadata(key, on ? "on" : "off");
}

void metadata_add_settings(const struct tau_settings *settings)
{
    /* The final comma keeps a colon in a single name from parting it. */
    char *metrics = strlist_join(&settings->metrics, ","), text[PATH_MAX];
    snprintf(text, sizeof text, "%s%s", metrics && *metrics ? metrics : "TIME",
             metrics && strchr(metrics, ':') ? "," : "");
    free(metrics);
    corescope_metadata(KEY_METRICS, text);
    corescope_metadata(KEY_FORMAT, PROFILE_FORMATS[settings->format]);
    add_switch("TAU_PROFILE", settings->format != FORMAT_NONE);
    add_switch("TAU_TRACE", settings->trace);
    add_switch(KEY_CALLPATH, settings->callpath);
    corescope_metadata_number(KEY_CALLPATH_DEPTH, (long long)settings->callpath_depth);
    add_switch("TAU_THROTTLE", settings->throttle);
    corescope_metadata_number("TAU_THROTTLE_NUMCALLS", (long long)settings->throttle_calls);
    snprintf(text, sizeof text, "%g", settings->throttle_microseconds);
    corescope_metadata("TAU_THROTTLE_PERCALL", text);
}
