#include "base/command.h"
#include "trace/merge/load.h"
#include "trace/merge/operands.h"
#include "trace/merge/otf2.h"

static char **parse_options(const char **folder, const char **program, int argc, char **argv)
{
    const struct option_spec options[] = {
        {"-o", OPTION_TEXT, "FOLDER", folder,
         "where to write traces.otf2 (default: the first TRACEDIR)"},
        {"-program", OPTION_TEXT, "FILE", program, OPERANDS_PROGRAM_HELP},
        {0},
    };
    const struct command command = {
        .name = "tau_trace2otf2",
        .usage = "[OPTION]... [TRACEDIR]...",
        .summary = "Merge the ranks of a traced job into one OTF2 archive, for Vampir.\n"
                   "It reads what a job with TAU_TRACE=1 has recorded, also one that was killed.",
        .options = options,
        .examples = "tau_trace2otf2 && otf2-print traces.otf2\n"
                    "  Convert what a job left at its time limit.",
        .operands_anywhere = true,
    };
    return command_start(&command, argc, argv);
}

int main(int argc, char **argv)
{
    const char *folder = NULL, *program = NULL;
    char *room[2],
        **directories = operands_or_default(parse_options(&folder, &program, argc, argv), room);
    struct trace trace;
    struct error err;
    int status = EXIT_SUCCESS;
    if (trace_load(&trace, directories, program, &err) < 0 ||
        otf2_write(&trace, folder ? folder : *directories, &err) < 0)
        status = command_fail(&err);
    else
        command_notes(&trace.result->notes);
    trace_clear(&trace);
    return command_finish(status);
}
