#include "profile/wrapper/build.h"

#include "base/install.h"
#include "launch/line.h"
#include "profile/library/build_marks.h"
#include "profile/wrapper/headers.h"
#include "profile/wrapper/prune.h"
#include "profile/wrapper/support.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/*
 * GCC's hooks after inlining. -fprofile is -pg without gprof's start-up code. The rest keeps the
 * calls true: a tail call would end its caller early, a routine's split-off part would be a second
 * call of it, and routines with the same code would be counted as one.
 */
static const char FRAME_HOOK_FLAGS[] =
    "-fprofile -mfentry -minstrument-return=call -fno-optimize-sibling-calls "
    "-fno-partial-inlining -fno-ipa-icf";

static bool has_selected_source(const struct build *build)
{
    const struct strlist *sources = &build->invocation.sources;
    char absolute[PATH_MAX];
    for (size_t i = 0; i < sources->count; i++)
        if (selection_admits_file(&build->selection, realpath(sources->items[i], absolute)))
            return true;
    return false;
}

static bool wants_hooks(const struct build *build)
{
    return !build->link_only && !build->invocation.is_probe && !build->invocation.makes_no_code;
}

/* A routine that an include list names may be inlined, and must have its row all the same. */
static bool hooks_follow_inlining(const struct build *build)
{
    return (build->kind == COMPILER_CLANG || build->kind == COMPILER_GCC_WITH_FRAMES) &&
           !build->with_inlined && !build->invocation.needs_early_hooks &&
           !build->selection.patterns[SELECT_INCLUDED_ROUTINES].count;
}

static bool makes_library(const struct build *build)
{
    return strlist_find(&build->invocation.arguments, "-shared") >= 0;
}

static bool is_gcc(const struct build *build)
{
    return build->kind == COMPILER_GCC || build->kind == COMPILER_GCC_WITH_FRAMES;
}

static void add_frame_hooks(const struct build *build, struct strlist *command)
{
    strlist_split(command, FRAME_HOOK_FLAGS, " ");
    strlist_addf(command, "-mfentry-name=Tau_hook_entry%s",
                 build->with_headers ? "_with_headers" : "");
}

static void add_hooks(const struct build *build, struct strlist *command)
{
    strlist_add(command, "-g");
    if (build->invocation.chooses_hooks)
        return;
    if (!hooks_follow_inlining(build)) {
        strlist_add(command, "-finstrument-functions");
        if (is_gcc(build))
            headers_add_flags(command, &build->invocation.sources, build->with_headers);
    } else if (is_gcc(build)) {
        add_frame_hooks(build, command);
    } else {
        strlist_add(command, "-finstrument-functions-after-inlining");
    }
}

/* Unlike -Wl, this passes a path that holds a comma. */
static void add_for_linker(struct strlist *command, const char *word)
{
    strlist_add(command, "-Xlinker");
    strlist_add(command, word);
}

static int make_support_object(struct build *build, const struct support *support,
                               struct error *err)
{
    FILE *source = support_source(support, err);
    if (!source)
        return -1;
    build->support_object = compiler_make_object(&build->compiler, &build->invocation.arguments,
                                                 source, build->temporary_folder, err);
    fclose(source);
    return build->support_object ? 0 : -1;
}

static void remove_support_object(struct build *build)
{
    if (build->support_object)
        unlink(build->support_object);
    free(build->support_object);
    build->support_object = NULL;
}

static int add_support_object(struct build *build, struct strlist *command, struct error *err)
{
    struct support support = {
        &build->selection,
        .reports_unwinding = wants_hooks(build) && build->cplusplus && build->kind != COMPILER_GCC,
        .has_frame_hooks = build->kind == COMPILER_GCC_WITH_FRAMES,
    };
    support.reports_throws =
        support.reports_unwinding && makes_library(build) && hooks_follow_inlining(build);
    if (!support.reports_unwinding && !support.has_frame_hooks &&
        selection_is_empty(&build->selection))
        return 0;
    if (make_support_object(build, &support, err) < 0)
        return -1;
    if (support.reports_unwinding)
        strlist_add(command, SUPPORT_UNWINDING_FLAG);
    if (support.reports_throws)
        strlist_add(command, SUPPORT_THROWS_FLAG);
    add_for_linker(command, build->support_object);
    return 0;
}

int build_add_includes(const struct build *build, struct strlist *command, struct error *err)
{
    char folder[PATH_MAX];
    if (install_path(folder, INSTALL_INCLUDE, "", err) < 0)
        return -1;
    strlist_add(command, "-DPROFILING_ON");
    if (build->mpi)
        strlist_add(command, "-DTAU_MPI");
    strlist_addf(command, "-I%s", folder);
    return 0;
}

void build_add_entries(const struct build *build, struct strlist *command)
{
    if (build->invocation.is_probe)
        return;
    strlist_add(command, "-Wl,--push-state,--no-as-needed");
    if (build->tracks_memory)
        strlist_add(command, "-lTAU-memory");
    if (build->tracks_io)
        strlist_add(command, "-lTAU-io");
    if (!build->without_mpi)
        strlist_add(command, "-lTAU-mpi");
    strlist_split(command, "-lTAU-openmp -Wl,--pop-state", " ");
}

static int add_folder(struct strlist *command, enum install_folder which, struct error *err)
{
    char folder[PATH_MAX];
    if (install_path(folder, which, "", err) < 0)
        return -1;
    strlist_addf(command, "-L%s", folder);
    if (strchr(folder, ',')) {
        add_for_linker(command, "-rpath");
        add_for_linker(command, folder);
    } else { /* the form that libtool and CMake understand */
        strlist_addf(command, "-Wl,-rpath,%s", folder);
    }
    return 0;
}

int build_add_libraries(const struct build *build, struct strlist *command, struct error *err)
{
    if (add_folder(command, INSTALL_LIB, err) < 0 ||
        ((build->tracks_io || build->tracks_memory) &&
         add_folder(command, INSTALL_PRIVATE_LIB, err) < 0))
        return -1;
    if (build->phases)
        strlist_add(command, "-Wl,--defsym=" MARK_PHASES "=1");
    if (build->parameters)
        strlist_add(command, "-Wl,--defsym=" MARK_PARAMETERS "=1");
    /* A build system's test programs are not to leave profiles behind. */
    strlist_addf(command, "-Wl,--push-state,--%sas-needed",
                 build->invocation.is_probe ? "" : "no-");
    strlist_add(command, "-lTAU");
    strlist_add(command, "-Wl,--pop-state");
    strlist_add(command, "-Wl,--wrap=__cyg_profile_func_enter,--wrap=__cyg_profile_func_exit");
    if (makes_library(build))
        strlist_add(command, "-Wl,--wrap=__cxa_finalize");
    return 0;
}

static int add_link_flags(struct build *build, struct strlist *command, struct error *err)
{
    if (build->invocation.links_statically)
        return error_set(err, "a static program cannot be profiled: link without -static, or add "
                              "-optDisable to TAU_OPTIONS");
    if (build_add_libraries(build, command, err) < 0)
        return -1;
    return line_split(command, build->link_flags, true, err);
}

int build_command(struct build *build, bool only_to_show, struct strlist *command,
                  struct error *err)
{
    const struct invocation *invocation = &build->invocation;
    bool generic = only_to_show && !invocation->has_inputs;
    bool compiles = generic || invocation->sources.count;
    bool links = (generic || invocation->has_inputs) && !invocation->skips_link;
    bool hooks = (compiles || links) && wants_hooks(build);
    build->kind = hooks ? compiler_identify(&build->compiler) : COMPILER_OTHER;

    /* The last flag wins, but the first folder does: so the user's words stand between ours. */
    strlist_extend(command, &build->compiler);
    if (hooks && (generic || has_selected_source(build)))
        add_hooks(build, command);
    /* With LTO the link makes the code. What was compiled without any hooks gets none there. */
    else if (!compiles && build->kind == COMPILER_GCC_WITH_FRAMES && !invocation->needs_early_hooks)
        add_frame_hooks(build, command);
    if (compiles && line_split(command, build->compile_flags, true, err) < 0)
        return -1;
    if (build->openmp && !invocation->is_probe && (compiles || links) &&
        (hooks ? build->kind : compiler_identify(&build->compiler)) != COMPILER_OTHER)
        strlist_add(command, "-fopenmp");
    if (links)
        build_add_entries(build, command);
    strlist_extend(command, &invocation->arguments);
    if (compiles && build_add_includes(build, command, err) < 0)
        return -1;
    /* Other compilers' hooks from before inlining cannot be left out, so the runtime skips them. */
    if (hooks && !is_gcc(build))
        headers_exclude(&build->selection, build->with_headers);
    if (links && !only_to_show && !invocation->is_probe &&
        add_support_object(build, command, err) < 0)
        return -1;
    if (links && add_link_flags(build, command, err) < 0)
        return -1;
    return command->failed ? error_no_memory(err) : 0;
}

static int attach_selection(struct build *build, const char *source, struct error *err)
{
    char by_default[PATH_MAX];
    const char *name = basename(source), *dot = strrchr(name, '.');
    snprintf(by_default, sizeof by_default, "%.*s.o", dot ? (int)(dot - name) : PATH_MAX, name);
    const char *object = build->invocation.output ? build->invocation.output : by_default;
    struct stat status;
    if (stat(object, &status) < 0 || !S_ISREG(status.st_mode))
        return 0;
    if (make_support_object(build, &(struct support){&build->selection, name}, err) < 0)
        return -1;
    int outcome = compiler_merge(&build->compiler, object, build->support_object, err);
    remove_support_object(build);
    return outcome;
}

int build_finish(struct build *build, struct error *err)
{
    const struct invocation *invocation = &build->invocation;
    const struct strlist *lists = build->selection.patterns;
    if (!invocation->skips_link &&
        (build->kind == COMPILER_GCC_WITH_FRAMES || hooks_follow_inlining(build)))
        return prune_hooks(
            invocation->output ? invocation->output : "a.out",
            &(struct pruning){&build->selection, build->with_headers, !is_gcc(build)}, err);
    if (!invocation->makes_objects || invocation->defers_code || !wants_hooks(build) ||
        !has_selected_source(build) ||
        !(lists[SELECT_EXCLUDED_ROUTINES].count || lists[SELECT_INCLUDED_ROUTINES].count))
        return 0;
    for (size_t i = 0; i < invocation->sources.count; i++)
        if (attach_selection(build, invocation->sources.items[i], err) < 0)
            return -1;
    return 0;
}

void build_clear(struct build *build)
{
    remove_support_object(build);
    strlist_clear(&build->compiler);
    invocation_clear(&build->invocation);
    selection_clear(&build->selection);
}
