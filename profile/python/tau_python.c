#include "base/command.h"
#include "base/install.h"
#include "launch/capture.h"
#include "profile/exec/run.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *interpreter = "python3";
static bool is_module;

static const struct option_spec OWN_OPTIONS[] = {
    {"-m", OPTION_FLAG, NULL, &is_module, "run a module, as python -m does"},
    {"-tau-python-interpreter", OPTION_TEXT, "PYTHON", &interpreter,
     "the interpreter (default: python3)"},
};

static struct command command = {
    .name = "tau_python",
    .usage = "[OPTION]... SCRIPT [ARGUMENT]...\n"
             "[OPTION]... -m MODULE [ARGUMENT]...",
    .summary = "Profile the functions of a Python program.\n"
               "It counts and times each call, in all threads, and takes the options of tau_exec.",
    .examples = "tau_python solve.py input && pprof\n"
                "  See which functions take the time.\n"
                "mpirun -np 4 tau_python -io -m solver\n"
                "  Also measure the MPI calls and the files of each rank.",
    .needs_arguments = true,
};

/* Ours, then those of tau_exec. To be freed. */
static struct option_spec *all_options(void)
{
    size_t count = 0;
    while (EXEC_OPTIONS[count++].names)
        continue;
    struct option_spec *options = malloc(sizeof OWN_OPTIONS + count * sizeof *options);
    if (options)
        memcpy(mempcpy(options, OWN_OPTIONS, sizeof OWN_OPTIONS), EXEC_OPTIONS,
               count * sizeof *options);
    return options;
}

/* If it is a script, such as pyenv's, all the commands of that would be profiled too. */
static void add_interpreter(struct strlist *words)
{
    char *question[] = {(char *)interpreter, "-c", "import sys; print(sys.executable)", NULL};
    char start[2] = "";
    struct strlist answer = {0};
    struct launch launch;
    struct error ignored;
    FILE *file = launch_init(&launch, question, &ignored) == 0 ? fopen(launch.path, "re") : NULL;
    if (file && fread(start, sizeof start, 1, file) == 1 && memcmp(start, "#!", sizeof start) == 0)
        capture_lines(&answer, question, &ignored);
    const char *last = answer.count ? answer.items[answer.count - 1] : "";
    strlist_add(words, *last == '/' ? last : interpreter);
    if (file)
        fclose(file);
    strlist_clear(&answer);
    launch_clear(&launch);
}

static int list_words(struct strlist *words, char *const *operands, struct error *err)
{
    char runner[PATH_MAX];
    if (!*operands)
        return error_set(err, "name a script to run; see tau_python --help");
    if (!is_module && access(*operands, R_OK) < 0)
        return error_system(err, errno, "cannot read %s", *operands);
    if (install_path(runner, INSTALL_PRIVATE_LIB, "tau_python.py", err) < 0)
        return -1;
    add_interpreter(words);
    strlist_add(words, runner);
    strlist_add(words, is_module ? "module" : "script");
    for (; *operands; operands++)
        strlist_add(words, *operands);
    return words->failed ? error_no_memory(err) : 0;
}

int main(int argc, char **argv)
{
    struct strlist words = {0};
    struct error err;
    if (!(command.options = all_options())) {
        error_no_memory(&err);
        return command_fail(&err);
    }
    char **operands = command_start(&command, argc, argv);
    int status =
        list_words(&words, operands, &err) < 0 ? command_fail(&err) : exec_run(words.items);
    strlist_clear(&words);
    return command_finish(status);
}
