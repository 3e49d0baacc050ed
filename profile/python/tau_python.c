#include "base/command.h"
#include "base/install.h"
#include "launch/capture.h"
#include "profile/exec/run.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A script such as pyenv's is asked for the real one, or its commands would be profiled too. */
static void add_interpreter(struct strlist *words, const char *interpreter)
{
    char *question[] = {(char *)interpreter, "-c", "import sys; print(sys.executable)", NULL};
    char start[2] = "", path[PATH_MAX];
    struct strlist answer = {0};
    struct error ignored;
    FILE *file = launch_find(interpreter, path, &ignored) == 0 ? fopen(path, "re") : NULL;
    if (file && fread(start, sizeof start, 1, file) == 1 && memcmp(start, "#!", sizeof start) == 0)
        capture_lines(&answer, question, &ignored);
    const char *last = answer.count ? answer.items[answer.count - 1] : "";
    strlist_add(words, *last == '/' ? last : interpreter);
    if (file)
        fclose(file);
    strlist_clear(&answer);
}

static int list_words(struct strlist *words, const char *interpreter, const char *kind,
                      char *const *operands, struct error *err)
{
    char runner[PATH_MAX];
    if (!*operands)
        return error_set(err, "name a script to run; see tau_python --help");
    if (strcmp(kind, "script") == 0 && access(*operands, R_OK) < 0)
        return error_system(err, errno, "cannot read %s", *operands);
    if (install_path(runner, INSTALL_PRIVATE_LIB, "tau_python.py", err) < 0)
        return -1;
    add_interpreter(words, interpreter);
    strlist_add(words, runner);
    strlist_add(words, kind);
    strlist_add_all(words, operands);
    return words->failed ? error_no_memory(err) : 0;
}

int main(int argc, char **argv)
{
    const char *interpreter = "python3";
    bool is_module = false, is_code = false;
    const struct option_spec options[] = {
        {"-m", OPTION_FLAG, NULL, &is_module, "run a module, as python -m does"},
        {"-c", OPTION_FLAG, NULL, &is_code, "run the code that is given, as python -c does"},
        {"-tau-python-interpreter", OPTION_TEXT, "PYTHON", &interpreter,
         "the interpreter (default: python3)"},
        {0},
    };
    const struct command command = {
        .name = "tau_python",
        .usage = "[OPTION]... SCRIPT [ARGUMENT]...\n"
                 "[OPTION]... -m MODULE [ARGUMENT]...\n"
                 "[OPTION]... -c CODE [ARGUMENT]...",
        .summary =
            "Profile the functions of a Python program.\n"
            "It counts and times each call, in all threads, and takes the options of tau_exec.",
        .options = options,
        .examples = "tau_python solve.py input && pprof\n"
                    "  See which functions take the time.\n"
                    "mpirun -np 4 tau_python -io -m solver\n"
                    "  Also measure the MPI calls and the files of each rank.",
        .needs_arguments = true,
    };
    struct exec_choices chosen = {0};
    struct strlist words = {0};
    struct error err;
    char **operands = exec_parse(&chosen, command, argc, argv);
    const char *kind = is_module ? "module" : "script";
    int status = list_words(&words, interpreter, is_code ? "code" : kind, operands, &err) < 0
                     ? command_fail(&err)
                     : exec_run(&chosen, words.items);
    strlist_clear(&words);
    strlist_clear(&chosen.libraries);
    return command_finish(status);
}
