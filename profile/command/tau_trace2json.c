#include "base/command.h"
#include "base/output.h"
#include "trace/merge/chrome.h"
#include "trace/merge/load.h"
#include "trace/merge/operands.h"

#include <limits.h>

struct json_request {
    const char *path, *program;
    bool without_counters;
};

static char **parse_options(struct json_request *request, int argc, char **argv)
{
    const struct option_spec options[] = {
        {"-o", OPTION_TEXT, "FILE", &request->path,
         "where to write (default: traces.json in the first TRACEDIR)"},
        {"-ignoreatomic", OPTION_FLAG, NULL, &request->without_counters,
         "leave out user events and counters"},
        {"-program", OPTION_TEXT, "FILE", &request->program, OPERANDS_PROGRAM_HELP},
        {"-chrome", OPTION_FLAG},
        {0},
    };
    const struct command command = {
        .name = "tau_trace2json",
        .usage = "[OPTION]... [TRACEDIR]...",
        .summary = "Merge the ranks of a traced job into one Chrome trace, for Perfetto.\n"
                   "It reads what a job with TAU_TRACE=1 has recorded, also one that was killed.",
        .options = options,
        .examples = "tau_trace2json -o job.json node1 node2\n"
                    "  Merge the folders of two hosts.",
        .operands_anywhere = true,
    };
    return command_start(&command, argc, argv);
}

static int convert(const struct json_request *request, struct trace *trace, char **directories,
                   struct error *err)
{
    char beside[PATH_MAX];
    struct output output;
    snprintf(beside, sizeof beside, "%s/traces.json", *directories);
    if (trace_load(trace, directories, request->program, err) < 0 ||
        output_open(&output, request->path ? request->path : beside, err) < 0)
        return -1;
    if (chrome_write(trace, !request->without_counters, output.stream, err) == 0)
        return output_commit(&output, err);
    output_discard(&output);
    return -1;
}

int main(int argc, char **argv)
{
    struct json_request request = {0};
    char *room[2], **directories = operands_or_default(parse_options(&request, argc, argv), room);
    struct trace trace;
    struct error err;
    int status =
        convert(&request, &trace, directories, &err) < 0 ? command_fail(&err) : EXIT_SUCCESS;
    if (status == EXIT_SUCCESS)
        command_notes(&trace.result->notes);
    trace_clear(&trace);
    return command_finish(status);
}
