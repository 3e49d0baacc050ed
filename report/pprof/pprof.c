#include "base/command.h"
#include "base/number.h"
#include "report/pprof/listing.h"
#include "report/pprof/waits.h"
#include "result/outcome.h"

#include <stdlib.h>
#include <string.h>

/* A number is a node, and any other word the input. */
static int take_operands(char **operands, struct keyset *nodes, const char **input,
                         struct error *err)
{
    for (; *operands; operands++) {
        long node;
        if (number_parse_integer(*operands, 0, INT_MAX, &node, err) == 0) {
            if (keyset_add(nodes, &(int){(int)node}, sizeof(int)) < 0)
                return error_no_memory(err);
        } else if (*input) {
            return error_set(err, "'%s' is no node number, and the input is %s already", *operands,
                             *input);
        } else {
            *input = *operands;
        }
    }
    return 0;
}

static void note_unfinished(const struct tau_run *run)
{
    size_t programs = 0, children = 0;
    for (size_t i = 0; i < run->records.count; i++) {
        programs += outcome_is_unfinished(&run->owners[i].process);
        children +=
            run->owners[i].process.is_descendant && run->owners[i].process.ending == LIVE_UNENDED;
    }
    if (programs)
        command_note("%zu process(es) were killed or still run; their profiles are from the "
                     "records that they left",
                     programs);
    else if (children)
        command_note("%zu child process(es) had not ended; their profiles are from their records",
                     children);
}

static int show(const char *input, const struct pprof_request *request, struct error *err)
{
    char usual[PATH_MAX];
    const char *folder = getenv("PROFILEDIR");
    snprintf(usual, sizeof usual, "%s%sprofile", folder ? folder : "",
             folder && *folder ? "/" : "");
    struct pprof_source source;
    if (pprof_source_open(&source, input ? input : usual, err) < 0)
        return -1;
    note_unfinished(&source.run);
    /* Every metric has the same names, and tau_reduce takes one dump. */
    size_t count =
        (request->names_only || request->dump) && source.metric_count ? 1 : source.metric_count;
    int status = request->waits ? pprof_write_waits(&source, request, stdout, err) : 0;
    for (size_t i = 0; i < count && status == 0 && !request->waits; i++)
        status = pprof_write_listing(&source, &source.metrics[i], request, stdout, err);
    for (size_t i = 0; i < source.result->notes.count; i++) {
        enum note_code code = result_note_at(source.result, i).code;
        if (code == NOTE_CUT_SHORT || code == NOTE_ESTIMATE)
            command_note("%s", source.result->notes.items[i]);
    }
    command_notes(&source.run.notes);
    if (status == 0 && source.damage.message[0])
        status = error_set(err, "%s", source.damage.message);
    pprof_source_close(&source);
    return status;
}

int main(int argc, char **argv)
{
    struct pprof_request request = {0};
    bool by[PPROF_ORDER_COUNT] = {0};
    const char *input = NULL;
    const struct option_spec options[] = {
        {"-t", OPTION_FLAG, NULL, &by[PPROF_INCLUSIVE], "sort by inclusive value (the default)"},
        {"-m", OPTION_FLAG, NULL, &by[PPROF_EXCLUSIVE], "sort by exclusive value"},
        {"-c", OPTION_FLAG, NULL, &by[PPROF_CALLS], "sort by calls"},
        {"-b", OPTION_FLAG, NULL, &by[PPROF_CHILD_CALLS], "sort by child calls"},
        {"-e", OPTION_FLAG, NULL, &by[PPROF_EXCLUSIVE_PER_CALL],
         "sort by exclusive value per call"},
        {"-i", OPTION_FLAG, NULL, &by[PPROF_INCLUSIVE_PER_CALL],
         "sort by inclusive value per call"},
        {"-v", OPTION_FLAG, NULL, &by[PPROF_DEVIATION], "sort by deviation (legacy files have it)"},
        {"-r", OPTION_FLAG, NULL, &request.style.reverse, "reverse the order"},
        {"-s", OPTION_FLAG, NULL, &request.summary_only, "show only the total and the mean"},
        {"-a", OPTION_FLAG, NULL, &request.keep_locations, "keep files and lines in the names"},
        {"-p", OPTION_FLAG, NULL, &request.style.plain_times, "show plain milliseconds"},
        {"-n", OPTION_COUNT, "N", &request.style.most_rows, "show N rows, and the rest as one"},
        {"-f", OPTION_TEXT, "PREFIX", &input,
         "read PREFIX.N.C.T, a folder, TAU's XML, a .ppk or a run file (default: "
         "$PROFILEDIR/profile)"},
        {"-l", OPTION_FLAG, NULL, &request.names_only, "list the timers' names"},
        {"-d", OPTION_FLAG, NULL, &request.dump, "write a dump for tau_reduce"},
        {"-w", OPTION_FLAG, NULL, &request.waits, "show who waited for whom in MPI"},
        {0},
    };
    const struct command command = {
        .name = "pprof",
        .usage = "[OPTION]... [INPUT] [NODE]...",
        .summary = "Show function profiles as tables, for each thread and in sum.\n"
                   "With several metrics it shows one after the other.",
        .options = options,
        .examples = "pprof -s -m -n 10\n  The ten routines with the most exclusive time.\n"
                    "pprof -a 0 1\n  Ranks 0 and 1, with source files and lines.\n"
                    "pprof app.run\n  A run saved by likwid-perfctr --functions --save.",
        .operands_anywhere = true,
    };
    char **operands = command_start(&command, argc, argv);
    for (enum pprof_order order = 0; order < PPROF_ORDER_COUNT; order++)
        if (by[order])
            request.style.order = order;
    struct error err;
    int status = take_operands(operands, &request.nodes, &input, &err) < 0
                     ? -1
                     : show(input, &request, &err);
    keyset_clear(&request.nodes);
    return command_finish(status < 0 ? command_fail(&err) : 0);
}
