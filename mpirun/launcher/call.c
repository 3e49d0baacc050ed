#include "mpirun/launcher/call.h"

#include "base/array.h"
#include "base/host.h"
#include "launch/line.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

void call_add(struct launcher_call *call, const char *words)
{
    strlist_split(&call->words, words, " ");
}

void call_set(struct launcher_call *call, const char *variables)
{
    strlist_split(&call->variables, variables, " ");
}

static void write_host(FILE *out, const struct job_host *host, bool alone, enum host_lines lines)
{
    char own[HOST_NAME_MAX + 1] = "";
    switch (lines) {
    case LINE_FOR_EACH_HOST:
        fprintf(out, "%s\n", host->name);
        break;
    case LINE_WITH_COUNT: /* A lone machine's name need not resolve. */
        fprintf(out, "%s:%zu\n", alone && host->local ? "localhost" : host->name, host->ranks);
        break;
    case LINE_FOR_EACH_RANK:
        if (host->local)
            host_name(own);
        for (size_t i = 0; i < host->ranks; i++)
            fprintf(out, "%s\n", *own ? own : host->name);
    }
}

void call_add_hostfile(struct launcher_call *call, const struct job_host *hosts, size_t count,
                       enum host_lines lines)
{
    int *file = ARRAY_APPEND(call->files, call->file_count);
    if (file)
        *file = memfd_create("hosts", MFD_CLOEXEC);
    FILE *out = file && *file >= 0 ? fdopen(dup(*file), "w") : NULL;
    for (size_t i = 0; out && i < count; i++)
        if (hosts[i].ranks)
            write_host(out, &hosts[i], count == 1, lines);
    if (!out || fclose(out) != 0)
        call->failure = errno;
    else
        strlist_addf(&call->words, "/proc/%d/fd/%d", getpid(), *file);
}

int call_prepare(const struct launcher_call *call, struct launch *launch, struct error *err)
{
    *launch = (struct launch){0};
    if (call->failure)
        return error_set(err, "cannot make a host file: %s", strerror(call->failure));
    if (call->words.failed || call->variables.failed)
        return error_no_memory(err);
    if (launch_init(launch, call->words.items, err) < 0)
        return -1;
    launch_putenv(launch, &call->variables);
    /* A launcher that is killed outright leaves its ranks running. */
    launch->orphan_signal = SIGTERM;
    return 0;
}

void call_write(const struct launcher_call *call, FILE *out)
{
    for (size_t i = 0, removed = 0; i < call->variables.count; i++)
        if (!strchr(call->variables.items[i], '='))
            fprintf(out, "%s-u %s ", removed++ ? "" : "env ", call->variables.items[i]);
    for (size_t i = 0; i < call->variables.count; i++)
        if (strchr(call->variables.items[i], '='))
            fprintf(out, "%s ", call->variables.items[i]);
    line_write(&call->words, out);
}

void call_clear(struct launcher_call *call)
{
    for (size_t i = 0; i < call->file_count; i++)
        close(call->files[i]);
    free(call->files);
    strlist_clear(&call->words);
    strlist_clear(&call->variables);
    *call = (struct launcher_call){0};
}
