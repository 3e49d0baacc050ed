#include "profile/wrapper/build.h"

#include "base/array.h"
#include "base/install.h"
#include "launch/line.h"
#include "profile/wrapper/compiler.h"
#include "profile/wrapper/support.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/*
 * Functions from headers are mostly tiny, and get no rows. GCC leaves out their hooks, by parts of
 * the path. With other compilers the runtime skips them, by the patterns of a select file.
 */
static const struct header_rule {
    const char *path_part, *patterns;
    bool system;
} HEADER_RULES[] = {
    {"/usr/include/", "/usr/include/*", true},
    {"/include/c++/", "include/c++/*", true},
    {"/lib/gcc/", "lib/gcc/* lib/clang/*", true},
    {".h", "*.h *.hh *.hpp *.hxx", false},
    {"include/", NULL, false},
};

static bool applies(const struct build *build, const struct header_rule *rule)
{
    return rule->system || !build->with_headers;
}

static bool is_in_a_source_path(const struct build *build, const char *part)
{
    const struct strlist *sources = &build->invocation.sources;
    for (size_t i = 0; i < sources->count; i++)
        if (strstr(sources->items[i], part))
            return true;
    return false;
}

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

static void add_hooks(const struct build *build, bool gnu, struct strlist *command)
{
    strlist_add(command, "-g");
    if (!build->invocation.chooses_hooks)
        strlist_add(command, "-finstrument-functions");
    for (size_t i = 0; gnu && i < ARRAY_LENGTH(HEADER_RULES); i++) {
        const struct header_rule *rule = &HEADER_RULES[i];
        /* A source in /home/j.hill must keep its hooks. */
        if (applies(build, rule) && !is_in_a_source_path(build, rule->path_part))
            strlist_addf(command, "-finstrument-functions-exclude-file-list=%s", rule->path_part);
    }
}

static void exclude_headers_at_run_time(struct build *build)
{
    for (size_t i = 0; i < ARRAY_LENGTH(HEADER_RULES); i++)
        if (applies(build, &HEADER_RULES[i]) && HEADER_RULES[i].patterns)
            strlist_split(&build->selection.patterns[SELECT_EXCLUDED_FILES],
                          HEADER_RULES[i].patterns, " ");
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

static int add_support_object(struct build *build, bool reports_unwinding, struct strlist *command,
                              struct error *err)
{
    struct support support = {&build->selection, .reports_unwinding = reports_unwinding};
    if (!reports_unwinding && selection_is_empty(&build->selection))
        return 0;
    if (make_support_object(build, &support, err) < 0)
        return -1;
    if (reports_unwinding)
        strlist_add(command, SUPPORT_UNWINDING_FLAG);
    add_for_linker(command, build->support_object);
    return 0;
}

int build_add_includes(struct strlist *command, struct error *err)
{
    char folder[PATH_MAX];
    if (install_path(folder, INSTALL_INCLUDE, "", err) < 0)
        return -1;
    strlist_add(command, "-DPROFILING_ON");
    strlist_addf(command, "-I%s", folder);
    return 0;
}

void build_add_mpi_entries(const struct build *build, struct strlist *command)
{
    if (!build->without_mpi && !build->invocation.is_probe)
        strlist_split(command, "-Wl,--push-state,--no-as-needed -lTAU-mpi -Wl,--pop-state", " ");
}

int build_add_libraries(const struct build *build, struct strlist *command, struct error *err)
{
    char folder[PATH_MAX];
    if (install_path(folder, INSTALL_LIB, "", err) < 0)
        return -1;
    strlist_addf(command, "-L%s", folder);
    if (strchr(folder, ',')) {
        add_for_linker(command, "-rpath");
        add_for_linker(command, folder);
    } else { /* the form that libtool and CMake understand */
        strlist_addf(command, "-Wl,-rpath,%s", folder);
    }
    /* A build system's test programs are not to leave profiles behind. */
    strlist_addf(command, "-Wl,--push-state,--%sas-needed",
                 build->invocation.is_probe ? "" : "no-");
    strlist_add(command, "-lTAU");
    strlist_add(command, "-Wl,--pop-state");
    strlist_add(command, "-Wl,--wrap=__cyg_profile_func_enter,--wrap=__cyg_profile_func_exit");
    if (strlist_find(&build->invocation.arguments, "-shared") >= 0)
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
    bool gnu = hooks && compiler_is_gnu(&build->compiler);

    /* The last flag wins, but the first folder does: so the user's words stand between ours. */
    strlist_extend(command, &build->compiler);
    if (hooks && (generic || has_selected_source(build)))
        add_hooks(build, gnu, command);
    if (compiles && line_split(command, build->compile_flags, true, err) < 0)
        return -1;
    if (links)
        build_add_mpi_entries(build, command);
    strlist_extend(command, &invocation->arguments);
    if (compiles && build_add_includes(command, err) < 0)
        return -1;
    if (hooks && !gnu)
        exclude_headers_at_run_time(build);
    if (links && !only_to_show && !invocation->is_probe &&
        add_support_object(build, hooks && !gnu && build->cplusplus, command, err) < 0)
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
