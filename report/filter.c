#include "report/filter.h"

#include "base/install.h"
#include "base/output.h"
#include "launch/helper.h"

#include <unistd.h>

bool filter_find(const char *path, char filter[static PATH_MAX])
{
    struct error ignored;
    char name[64];
    const char *suffix = output_suffix(path);
    return *suffix && snprintf(name, sizeof name, "filter/%s", suffix) < (int)sizeof name &&
           install_path(filter, INSTALL_DATA, name, &ignored) == 0 && access(filter, X_OK) == 0;
}

int filter_run(const char *filter, const char *input, const char *tool, struct error *err)
{
    char *argv[] = {(char *)filter, (char *)input, (char *)tool, NULL};
    pid_t pid;
    int failure = helper_start(&pid, argv, NULL, false), status = failure ? 0 : helper_wait(pid);
    unlink(input);
    return failure || status > 0 ? error_system(err, failure, "the filter %s failed", filter) : 0;
}
