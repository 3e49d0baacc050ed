#include "analyze/launcher.h"

#include "base/text.h"
#include "launch/launch.h"

#include <stdio.h>

/*
 * Options whose value may be the name of a command, as in "--map-by node" or "-p batch". Any other
 * option's value is passed over because it is none.
 */
static const char TAKE_ONE[] =
    "map-by rank-by bind-to host hosts H hostfile machinefile f rankfile rf x wdir wd path prefix "
    "output-filename tune launcher launcher-exec bootstrap rmk iface genvlist envlist demux "
    "launch-agent stdin p partition J job-name A account w nodelist exclude C constraint D chdir o "
    "output e error i input m distribution qos reservation comment export mpi cpu-bind mem-bind "
    "hint prolog epilog task-prolog task-epilog gres mpiopts g group omp save record-dir";
static const char TAKE_TWO[] = "mca gmca pmixmca prtemca env genv";

/* These are flags of likwid-mpirun, and take one or two values elsewhere. */
static const char OWN_FLAGS[] = "f m";

bool launcher_is_known(const char *name)
{
    char stem[NAME_MAX + 1];
    snprintf(stem, sizeof stem, "%.*s", (int)strcspn(basename(name), "."), basename(name));
    return text_has_word("mpirun mpiexec orterun prterun srun aprun jsrun ibrun likwid-mpirun", " ",
                         stem);
}

static int count_values(const char *launcher, const char *option)
{
    bool is_ours = strcmp(basename(launcher), "likwid-mpirun") == 0;
    option += strspn(option, "-");
    if (is_ours && text_has_word(OWN_FLAGS, " ", option))
        return 0;
    if (text_has_word(TAKE_TWO, " ", option))
        return is_ours ? 1 : 2;
    return text_has_word(TAKE_ONE, " ", option) ||
           (strcmp(basename(launcher), "srun") == 0 && strcmp(option, "q") == 0);
}

/* Open MPI also looks for a program in the current folder. */
static bool is_program(const char *word, const char *previous, char path[static PATH_MAX])
{
    struct error ignored;
    SCOPED_FREE char *here = text_format("./%s", word);
    if (launch_find(word, path, &ignored) == 0) {
        snprintf(path, PATH_MAX, "%s", word);
        return true;
    }
    return *previous != '-' && here && launch_find(here, path, &ignored) == 0;
}

int launcher_insert(struct strlist *words, char *const *command, const struct strlist *prefix,
                    struct error *err)
{
    char path[PATH_MAX];
    bool is_found = false;
    int values = 0;
    strlist_add(words, *command);
    for (char *const *word = command + 1; *word; word++) {
        const char *text = *word;
        if (is_found) {
            is_found = strcmp(text, ":") != 0 || !word[1];
        } else if (values) {
            values--;
        } else if (*text == '-') {
            values = count_values(*command, text);
        } else if (is_program(text, word[-1], path)) {
            strlist_extend(words, prefix);
            text = path;
            is_found = true;
        }
        strlist_add(words, text);
    }
    if (!is_found)
        return error_set(err,
                         "none of the words after %s is a program that can be run; if one is, "
                         "put likwid-analyze directly before it",
                         *command);
    return words->failed ? error_no_memory(err) : 0;
}
