#include "mpirun/rank/role.h"

#include "base/host.h"
#include "base/install.h"
#include "base/number.h"
#include "mpirun/launcher/launcher.h"
#include "mpirun/words.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int role_to_words(const struct role *role, const struct adapter *adapter,
                  const struct mpirun_request *request, const struct job_program *only,
                  struct strlist *words, struct error *err)
{
    char self[PATH_MAX];
    if (install_path(self, INSTALL_BIN, "likwid-mpirun", err) < 0)
        return -1;
    strlist_add(words, self);
    strlist_addf(words, ROLE_OPTION "=%s", role->name);
    strlist_addf(words, "--mpi=%.*s", (int)strcspn(adapter->names, " "), adapter->names);
    if (role->world)
        strlist_addf(words, "--world=%ld", role->world);
    if (role->checks_world)
        strlist_add(words, "--one-world");
    if (role->level)
        strlist_addf(words, "--level=%ld", role->level);
    if (role->by_path)
        strlist_add(words, "--by-path");
    if (role->saves)
        strlist_add(words, "--saves");
    if (role->folder) {
        strlist_add(words, "--folder");
        words_add_encoded(words, role->folder);
    }
    if (role->folder && request->run.started)
        strlist_addf(words, "--run=%s", run_id_format((char[RUN_ID_SIZE]){0}, request->run));
    request_to_words(request, only, words);
    return words->failed ? error_no_memory(err) : 0;
}

static int read_number(const char *name, long *number, struct error *err)
{
    const char *text = getenv(name);
    if (!text)
        return error_set(err, "the launcher has not set %s; is -mpi right?", name);
    return number_parse_integer(text, 0, RANKS_LIMIT, number, err) < 0
               ? error_context(err, "%s", name)
               : 0;
}

int role_enter(const struct mpirun_request *request, struct rank_position *position,
               struct error *err)
{
    const struct adapter *adapter = launcher_adapter(request->mpi ? request->mpi : "", err);
    *position = (struct rank_position){0};
    if (!adapter || read_number(adapter->rank_variable, &position->rank, err) < 0 ||
        read_number(adapter->local_rank_variable, &position->local_rank, err) < 0)
        return -1;
    const char *name = adapter->host_variable ? getenv(adapter->host_variable) : NULL;
    if (name)
        snprintf(position->host, sizeof position->host, "%s", name);
    else
        host_name(position->host);

    for (size_t i = 0; i < request->variables.count; i++) {
        char *copy = strdup(request->variables.items[i]), *value = copy;
        bool failed = !copy || !strsep(&value, "=") || setenv(copy, value, true) < 0;
        free(copy);
        if (failed)
            return error_no_memory(err);
    }
    return 0;
}
