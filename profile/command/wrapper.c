/* tau_cc.sh and its siblings. This file is compiled once for each LANGUAGE. */
#include "base/command.h"
#include "base/text.h"
#include "launch/line.h"
#include "profile/wrapper/build.h"
#include "profile/wrapper/compiler.h"
#include "profile/wrapper/tags.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* Set for the compiler, which may be an mpicc that was told to call a wrapper in turn. */
#define NESTED_VARIABLE "CORESCOPE_IN_WRAPPER"

#define NAMES(name, make_variable, suffix)                                                         \
    name, "make " make_variable "=" name "\n  Build a project for profiling.\n" name               \
          " -optMPI -O2 -o app app." suffix "\n  Build an MPI program."

enum { LANGUAGE_CC, LANGUAGE_CXX, LANGUAGE_F90, LANGUAGE_F77, LANGUAGE_ANY };

static const struct language {
    const char *name, *examples;
    const char *variable; /* which names another compiler; NULL if that is an argument */
    const char *compiler, *mpi_compiler;
} LANGUAGES[] = {
    [LANGUAGE_CC] = {NAMES("tau_cc.sh", "CC", "c"), "TAU_CC", "gcc", "mpicc"},
    [LANGUAGE_CXX] = {NAMES("tau_cxx.sh", "CXX", "cpp"), "TAU_CXX", "g++", "mpicxx"},
    [LANGUAGE_F90] = {NAMES("tau_f90.sh", "FC", "f90"), "TAU_FC", "gfortran", "mpif90"},
    [LANGUAGE_F77] = {NAMES("tau_f77.sh", "F77", "f"), "TAU_FC", "gfortran", "mpif77"},
    [LANGUAGE_ANY] = {"tau_compiler.sh",
                      "make CC='tau_compiler.sh gcc'\n  Build a project for profiling.\n"
                      "tau_compiler.sh -optVerbose mpif90 -O2 -o app app.f90\n"
                      "  Build an MPI program, and show the command."},
};

struct wrapper {
    const struct language *language;
    const struct option_spec *options;
    struct build build;
    struct strlist typed, inherited; /* the words that the options' values point into */

    /* From the environment. */
    const char *tau_options, *other_compiler;
    bool nested;

    /* From the options. */
    const char *makefile, *select_file;
    char real_makefile[PATH_MAX];
    struct strlist more_options;
    bool disable, revert, no_revert, verbose, quiet;
    bool hooks, no_hooks, rewriting, track_pthread;
    bool show, show_compiler, show_includes, show_libraries, help;
};

static void show_help(struct wrapper *self)
{
    const struct language *language = self->language;
    char summary[512], role[128] = "The first word that is not an option names the compiler.";
    if (language->variable)
        snprintf(role, sizeof role,
                 "It stands in for %s, for %s under -optMPI, or for what %s names.",
                 language->compiler, language->mpi_compiler, language->variable);
    snprintf(summary, sizeof summary,
             "Compile and link a program so that it writes a profile of its functions.\n%s\n"
             "The options below may also stand in TAU_OPTIONS. All other words go to the\n"
             "compiler unchanged.",
             role);
    struct command command = {.name = self->language->name,
                              .usage = language->variable
                                           ? "[OPTION]... COMPILER-ARGUMENT..."
                                           : "[OPTION]... COMPILER COMPILER-ARGUMENT...",
                              .summary = summary,
                              .options = self->options,
                              .examples = self->language->examples};
    command_start(&command, 2, (char *[]){"", "--help", NULL});
}

/* The values stay in `words`. Its first item stands for the program's name. */
static int parse(const struct wrapper *self, const struct strlist *words, struct error *err)
{
    if (words->failed)
        return error_no_memory(err);
    int operand = options_parse(self->options, false, (int)words->count, words->items, err);
    if (operand >= 0 && words->items[operand])
        return error_set(err, "'%s' is not an option", words->items[operand]);
    return operand < 0 ? -1 : 0;
}

static int read_options(struct wrapper *self, struct error *err)
{
    strlist_add(&self->typed, "");
    strlist_extend(&self->typed, &self->build.invocation.own);
    if (parse(self, &self->typed, err) < 0)
        return -1;

    strlist_add(&self->inherited, "");
    int status =
        self->more_options.count ? 0 : line_split(&self->inherited, self->tau_options, true, err);
    for (size_t i = 0; status == 0 && i < self->more_options.count; i++)
        status = line_split(&self->inherited, self->more_options.items[i], true, err);
    if (status < 0 || parse(self, &self->inherited, err) < 0)
        return error_context(err, self->more_options.count ? "-tau_options" : "TAU_OPTIONS");
    return parse(self, &self->typed, err); /* The command line prevails. */
}

static const char *makefile_name(const struct wrapper *self)
{
    return self->makefile ? basename(self->makefile) : "";
}

static bool has_tag(const struct wrapper *self, const char *tag)
{
    struct strlist tags = {0};
    strlist_split(&tags, makefile_name(self), "-");
    bool found = strlist_find(&tags, tag) >= 0;
    strlist_clear(&tags);
    return found;
}

/* A link with another name, such as include/Makefile, has the tags of the file that it leads to. */
static void read_tags(struct wrapper *self)
{
    struct build *build = &self->build;
    if (self->makefile && !text_starts_with(makefile_name(self), "Makefile.tau") &&
        realpath(self->makefile, self->real_makefile))
        self->makefile = self->real_makefile;
    build->mpi = (build->mpi || has_tag(self, "mpi")) && !build->without_mpi;
    build->openmp = has_tag(self, "openmp");
    build->phases = has_tag(self, "phase");
    build->parameters = has_tag(self, "param");
    /* Older makefiles ask for -optTrackIO by a file of TAU's. */
    if (build->link_flags && *build->link_flags == '@' && !strchr(build->link_flags, ' ') &&
        strstr(build->link_flags, "/wrappers/io_wrapper/link_options.tau")) {
        build->link_flags = NULL;
        build->tracks_io = true;
    }
}

/* For tau_compiler.sh: moves the compiler, with any cache before it, out of the words. */
static void take_compiler(struct wrapper *self, char **words)
{
    while (*words && **words == '-')
        words++;
    for (bool is_cache = true; is_cache && *words && **words != '-';) {
        const char *name = basename(*words);
        is_cache = text_has_word("ccache sccache distcc", " ", name);
        self->build.cplusplus =
            strstr(name, "++") || strstr(name, "cxx") || strstr(name, "CC") || strstr(name, "icp");
        strlist_add(&self->build.compiler, *words);
        for (char **word = words; *word; word++)
            word[0] = word[1];
    }
}

static int choose_compiler(struct wrapper *self, struct error *err)
{
    self->disable |= self->nested;
    setenv(NESTED_VARIABLE, "1", 1);
    if (!self->language->variable)
        return self->build.compiler.count || self->show_includes || self->show_libraries
                   ? 0
                   : error_set(err, "name the compiler, as in: tau_compiler.sh gcc -c app.c");
    if (self->nested)
        return line_split(&self->build.compiler, self->language->compiler, true, err);
    if (line_split(&self->build.compiler, self->other_compiler, true, err) < 0)
        return error_context(err, "%s", self->language->variable);
    if (self->build.compiler.count)
        return 0;
    return line_split(&self->build.compiler,
                      self->build.mpi ? self->language->mpi_compiler : self->language->compiler,
                      true, err);
}

static int make_command(struct wrapper *self, bool plain, struct strlist *command,
                        struct error *err)
{
    if (self->show_includes)
        return build_add_includes(&self->build, command, err);
    if (self->show_libraries) {
        int status = build_add_libraries(&self->build, command, err);
        build_add_entries(&self->build, command);
        return status;
    }
    if (!plain && !self->show_compiler)
        return build_command(&self->build, self->show, command, err);
    strlist_extend(command, &self->build.compiler);
    if (!self->show_compiler)
        strlist_extend(command, &self->build.invocation.arguments);
    return 0;
}

/* Only a link gets these notes, so that a build does not repeat them for each of its files. */
static void note_missing_features(const struct wrapper *self)
{
    const struct invocation *invocation = &self->build.invocation;
    if (!invocation->has_inputs || invocation->skips_link || invocation->is_probe)
        return;
    if (self->no_hooks)
        command_note("source rewriting is not supported, and -optNoCompInst forbids compiler "
                     "hooks: only the timers of TAU.h measure");
    else if (!self->build.link_only && (self->rewriting || (has_tag(self, "pdt") && !self->hooks)))
        command_note("source rewriting (PDT, SALT) is not supported; compiler hooks are used");
    if (self->track_pthread)
        command_note("-optTrackPthread has no effect; tau_exec times pthread calls");
    tags_note_missing("TAU_MAKEFILE", makefile_name(self), "-");
}

/* Returns the compiler's exit status, or -1. */
static int compile(struct wrapper *self, bool plain, struct error *err)
{
    struct strlist command = {0};
    bool query = self->show || self->show_compiler || self->show_includes || self->show_libraries;
    int status = make_command(self, plain, &command, err);
    if (status == 0 && (query || (self->verbose && !self->quiet)))
        line_write(&command, query ? stdout : stderr);
    if (status == 0 && !query && !plain)
        note_missing_features(self);
    if (status == 0 && !query)
        status = compiler_run(&command, err);
    if (status == 0 && !query && !plain)
        status = build_finish(&self->build, err);
    strlist_clear(&command);
    return status;
}

static int run(struct wrapper *self, char **words, struct error *err)
{
    if (!self->language->variable)
        take_compiler(self, words);
    if (invocation_read(&self->build.invocation, words, err) < 0 || read_options(self, err) < 0)
        return -1;
    if (self->help)
        show_help(self);
    read_tags(self);
    if (choose_compiler(self, err) < 0)
        return -1;
    if (self->disable)
        return compile(self, true, err);
    self->build.link_only |= self->no_hooks;
    if (self->select_file && selection_load(&self->build.selection, self->select_file, err) < 0)
        return -1;
    int status = compile(self, false, err);
    if (status == 0 || status > 128 || !self->revert || self->no_revert)
        return status;
    command_note("%s; trying again without instrumentation",
                 status < 0 ? err->message : "the compiler failed");
    return compile(self, true, err);
}

static void read_environment(struct wrapper *self)
{
    self->makefile = getenv("TAU_MAKEFILE");
    self->tau_options = getenv("TAU_OPTIONS");
    self->other_compiler = self->language->variable ? getenv(self->language->variable) : NULL;
    self->nested = getenv(NESTED_VARIABLE);
    self->build.temporary_folder = getenv("TMPDIR");
}

int main(int argc, char **argv)
{
    struct wrapper self = {&LANGUAGES[LANGUAGE]};
    const struct option_spec options[] = {
        {"-optMPI, -optMpi", OPTION_FLAG, NULL, &self.build.mpi, "wrap the MPI compiler"},
        {"-optNoMpi", OPTION_FLAG, NULL, &self.build.without_mpi,
         "do not, whatever TAU_MAKEFILE says, and time no MPI calls"},
        {"-optTauSelectFile", OPTION_TEXT, "FILE", &self.select_file,
         "measure only what this select file admits"},
        {"-optHeaderInst", OPTION_FLAG, NULL, &self.build.with_headers,
         "also measure functions that your headers define"},
        {"-optInlinedInst", OPTION_FLAG, NULL, &self.build.with_inlined,
         "also measure functions that the compiler inlines, which is slower"},
        {"-optLinkOnly", OPTION_FLAG, NULL, &self.build.link_only,
         "add no hooks: only the timers of TAU.h measure"},
        {"-optNoCompInst, -optTauNoCompInst", OPTION_FLAG, NULL, &self.no_hooks,
         "the same, since no source is rewritten"},
        {"-optTrackIO", OPTION_FLAG, NULL, &self.build.tracks_io,
         "measure I/O, as tau_exec -io does"},
        {"-optDetectMemoryLeaks, -optMemDbg", OPTION_FLAG, NULL, &self.build.tracks_memory,
         "count allocations and leaks, as tau_exec -memory does"},
        {"-optDisable", OPTION_FLAG, NULL, &self.disable, "run the compiler with nothing added"},
        {"-optRevert", OPTION_FLAG, NULL, &self.revert, "do that after a failure"},
        {"-optNoRevert", OPTION_FLAG, NULL, &self.no_revert, "stop after a failure (the default)"},
        {"-optVerbose", OPTION_FLAG, NULL, &self.verbose, "show each command on stderr"},
        {"-optQuiet", OPTION_FLAG, NULL, &self.quiet, "do not (the default)"},
        {"-optCompile", OPTION_TEXT, "FLAGS", &self.build.compile_flags,
         "further flags for compiling"},
        {"-optLinking, -optLinkReset", OPTION_TEXT, "FLAGS", &self.build.link_flags,
         "further flags for linking"},
        {"-tau_options", OPTION_LIST, "OPTIONS", &self.more_options, "in place of TAU_OPTIONS"},
        {"-tau_makefile", OPTION_TEXT, "FILE", &self.makefile,
         "in place of TAU_MAKEFILE; a name with the tag -mpi means -optMPI"},
        {"-tau:show", OPTION_FLAG, NULL, &self.show, "print the command and do not run it"},
        {"-tau:showcompiler", OPTION_FLAG, NULL, &self.show_compiler, "print the compiler"},
        {"-tau:showincludes", OPTION_FLAG, NULL, &self.show_includes, "print the flags for TAU.h"},
        {"-tau:showlibs, -tau:showsharedlibs", OPTION_FLAG, NULL, &self.show_libraries,
         "print the flags that link the runtime"},
        {"-tau:help", OPTION_FLAG, NULL, &self.help, NULL},
        {"-optCompInst", OPTION_FLAG, NULL, &self.hooks, NULL},
        {"-optPDTInst, -optSaltInst", OPTION_FLAG, NULL, &self.rewriting, NULL},
        {"-optTrackPthread", OPTION_FLAG, NULL, &self.track_pthread, NULL},
        /* There is one way to instrument and one runtime, so these have nothing to choose. */
        {"-optShared, -optKeepFiles, -optPreProcess, -optNoHeaderInst, -optPdtGnuFortranParser, "
         "-optPdtCleanscapeParser",
         OPTION_FLAG},
        {"-optPdtDir, -optPdtUser, -optPdtCOpts, -optPdtCxxOpts, -optPdtF95Opts, -optPdtF90Parser, "
         "-optPdtCParser, -optPdtCxxParser, -optCPP, -optCPPOpts, -optTau",
         OPTION_TEXT, "TEXT"},
        {"-optTauWrapFile", OPTION_REFUSED, NULL, NULL,
         "libraries are not wrapped; build the library with a compiler wrapper instead"},
        {0},
    };
    struct error err;
    self.options = options;
    self.build.cplusplus = self.language == &LANGUAGES[LANGUAGE_CXX];
    program_invocation_short_name = (char *)self.language->name;
    read_environment(&self);
    if (argc < 2 || (argc == 2 && (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0)))
        show_help(&self);
    int status = run(&self, argv + 1, &err);
    build_clear(&self.build);
    strlist_clear(&self.typed);
    strlist_clear(&self.inherited);
    strlist_clear(&self.more_options);
    return command_finish(status < 0 ? command_fail(&err) : status);
}
