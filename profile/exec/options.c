#include "profile/exec/options.h"

#include "base/clock.h"
#include "base/number.h"
#include "launch/executable.h"
#include "launch/rank.h"
#include "launch/roster.h"
#include "profile/settings/settings.h"
#include "profile/wrapper/tags.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

char **exec_parse(struct exec_choices *chosen, struct command command, int argc, char **argv)
{
    const struct option_spec options[] = {
        {"-io", OPTION_FLAG, NULL, &chosen->io, "measure calls, bytes and bandwidth of each file"},
        {"-memory", OPTION_FLAG, NULL, &chosen->memory,
         "measure allocations, the heap's high-water mark, footprint, headroom and leaks"},
        {"-ebs", OPTION_FLAG, NULL, &chosen->sampling, "sample the program's own functions"},
        {"-ebs_period", OPTION_TEXT, "N", &chosen->period,
         "microseconds, or counts of the source, between samples"},
        {"-ebs_source", OPTION_TEXT, "EVENT", &chosen->source,
         "sample on this event instead of the CPU clock"},
        {"-ebs_group", OPTION_TEXT, "GROUP", &chosen->group,
         "estimate a performance group's events and metrics for each function and loop"},
        {"-ebs_resolution", OPTION_TEXT, "UNIT", &chosen->resolution,
         "add samples up by file, function or line (the default)"},
        {"-ebs_unwind", OPTION_FLAG, NULL, &chosen->unwinding, "record each sample's call stack"},
        {"-ompt", OPTION_FLAG, NULL, &chosen->openmp,
         "accepted, without effect: OpenMP is always measured"},
        {"-T", OPTION_TEXT, "TAGS", &chosen->tags,
         "TAU's configuration tags; the tag serial leaves MPI calls unmeasured"},
        {"-loadlib", OPTION_LIST, "LIBRARY", &chosen->libraries, "preload this library as well"},
        {"-s", OPTION_FLAG, NULL, &chosen->show,
         "print the variables and the command, and do not run it"},
        {"-v", OPTION_FLAG, NULL, &chosen->verbose, "show them on stderr, and run it"},
        {"-gdb", OPTION_FLAG, NULL, &chosen->debugger, "run the program under gdb"},
        {"-memory_debug", OPTION_REFUSED, NULL, NULL,
         "there are no guard pages; -memory finds leaks"},
        {"-cupti, -cuda, -cupti_pc, -um, -rocm, -rocm_pc, -l0, -opencl, -openacc", OPTION_REFUSED,
         NULL, NULL, "GPUs are not measured"},
        {"-syscall", OPTION_REFUSED, NULL, NULL, "-io times the calls on files"},
        {"-monitoring", OPTION_REFUSED, NULL, NULL, "likwid-perfctr -t takes periodic readings"},
        {0},
    };
    command.shared_options = options;
    return command_start(&command, argc, argv);
}

static bool lists(const char *list, const char *word)
{
    struct strlist words = {0};
    bool found = false;
    strlist_split(&words, list ? list : "", ",");
    for (size_t i = 0; i < words.count; i++)
        found |= strcasecmp(words.items[i], word) == 0;
    strlist_clear(&words);
    return found;
}

static void pass_on(struct launch *launch, const char *variable, const char *value)
{
    if (!value)
        return;
    launch_setenv(launch, variable, "%s", value);
    launch_setenv(launch, "TAU_SAMPLING", "1");
}

static int choose_sampling(const struct exec_choices *chosen, struct launch *launch,
                           struct error *err)
{
    long period;
    if (chosen->period && number_parse_integer(chosen->period, 1, LONG_MAX, &period, err) < 0)
        return error_context(err, "-ebs_period");
    if (chosen->resolution && !lists("file,function,line", chosen->resolution))
        return error_set(err, "-ebs_resolution: '%.100s' is not file, function or line",
                         chosen->resolution);
    pass_on(launch, "TAU_SAMPLING", chosen->sampling ? "1" : NULL);
    pass_on(launch, "TAU_EBS_PERIOD", chosen->period);
    pass_on(launch, "TAU_EBS_SOURCE", chosen->source);
    pass_on(launch, "TAU_EBS_GROUP", chosen->group);
    pass_on(launch, "TAU_EBS_RESOLUTION", chosen->resolution);
    pass_on(launch, "TAU_EBS_UNWIND", chosen->unwinding ? "1" : NULL);
    return 0;
}

static int choose_memory(const struct exec_choices *chosen, struct launch *launch,
                         struct error *err)
{
    static const char *const readings[] = {"TAU_TRACK_MEMORY_FOOTPRINT", "TAU_TRACK_HEADROOM",
                                           NULL};
    if (!chosen->memory)
        return 0;
    for (const char *const *variable = readings; *variable; variable++)
        if (!launch_getenv(launch, *variable))
            launch_setenv(launch, *variable, "1");
    /* The user may preload an allocator. */
    return launch_preload_first(launch, INSTALL_PRIVATE_LIB, "libTAU-memory.so", err);
}

static int preload_own(const struct exec_choices *chosen, struct launch *launch, struct error *err)
{
    if (launch_preload(launch, INSTALL_PRIVATE_LIB, "libTAU-exec.so", err) < 0 ||
        choose_memory(chosen, launch, err) < 0 ||
        (chosen->io && launch_preload(launch, INSTALL_PRIVATE_LIB, "libTAU-io.so", err) < 0) ||
        launch_preload_first(launch, INSTALL_LIB, "libTAU-openmp.so.0", err) < 0 ||
        (!lists(chosen->tags, "serial") &&
         launch_preload(launch, INSTALL_LIB, "libTAU-mpi.so.0", err) < 0))
        return -1;
    /* As a mere dependency it would come after the C library, whose longjmp() it replaces. */
    if (launch_preload(launch, INSTALL_LIB, "libTAU.so.0", err) < 0)
        return -1;
    /* The program's own search path may lead to another release's, which libTAU cannot use. */
    return launch_preload(launch, INSTALL_LIB, "liblikwid.so.5", err);
}

static int preload_users(struct launch *launch, const char *library, struct error *err)
{
    char path[PATH_MAX];
    /* The program may change its folder, and then start others. */
    if (access(library, F_OK) == 0 || strchr(library, '/')) {
        if (!realpath(library, path))
            return error_system(err, errno, "-loadlib: cannot use %s", library);
        library = path;
    }
    return launch_preload_file(launch, library, err);
}

/* The program reads them again, and tells what has no effect. */
static int check_settings(struct exec_choices *chosen, const struct launch *launch,
                          struct error *err)
{
    struct tau_settings settings;
    settings_read(&settings, launch->path, chosen->memory);
    chosen->memory |= settings.tracks_leaks;
    int status = settings_check(&settings, err);
    settings_clear(&settings);
    return status;
}

int exec_prepare(const struct exec_choices *given, struct launch *launch, struct error *err)
{
    struct exec_choices settled = *given, *chosen = &settled;
    if (executable_is_static(launch->path))
        return error_set(err, "%s is statically linked, so nothing can be preloaded; try tau_pin",
                         launch->argv[0]);
    if (rank_read().number == 0)
        tags_note_missing("-T", chosen->tags, ",");
    if (lists(chosen->tags, "phase"))
        launch_setenv(launch, PHASES_VARIABLE, "1");
    if (lists(chosen->tags, "param"))
        launch_setenv(launch, PARAMETERS_VARIABLE, "1");
    if (check_settings(chosen, launch, err) < 0 || choose_sampling(chosen, launch, err) < 0 ||
        preload_own(chosen, launch, err) < 0)
        return -1;
    for (size_t i = 0; i < chosen->libraries.count; i++)
        if (preload_users(launch, chosen->libraries.items[i], err) < 0)
            return -1;
    char here[PATH_MAX];
    if (!chosen->show)
        launch_setenv(launch, START_FOLDER_VARIABLE, "%s", getcwd(here, sizeof here) ? here : "");
    if (!launch_getenv(launch, ROSTER_FAMILY_VARIABLE) && !chosen->show)
        launch_setenv(launch, ROSTER_FAMILY_VARIABLE, "%d-%" PRIu64, (int)getpid(),
                      clock_nanoseconds(CLOCK_REALTIME));
    return launch->environment.failed ? error_no_memory(err) : 0;
}
