#include "base/command.h"
#include "base/number.h"
#include "report/command/request.h"

#include <stdlib.h>
#include <string.h>

struct settings {
    struct report_request request;
    bool compare;
    const char *limit;
};

static char **read_command_line(struct settings *settings, int argc, char **argv)
{
    struct report_request *request = &settings->request;
    const struct option_spec options[] = {
        {"-o, --output", OPTION_TEXT, "FILE", &request->destination.output,
         "write FILE: .html (the report), .csv (one row for each rank, thread, region and metric), "
         ".folded (stacks), or the tables as .txt, .json or .xml"},
        {"--source", OPTION_FLAG, NULL, &request->with_source, "embed the source in the report"},
        {"--source-dir", OPTION_LIST, "DIR", &request->source_folders,
         "look here for source that has moved; implies --source"},
        {"-O", OPTION_FLAG, NULL, &request->destination.csv, "print the tables as CSV"},
        {"--stats", OPTION_FLAG, NULL, &request->destination.view.statistics,
         "print statistics even for one thread, and the true totals of ratios"},
        {"--tree", OPTION_FLAG, NULL, &request->destination.view.tree,
         "print the regions as they nested"},
        {"--summary", OPTION_FLAG, NULL, &request->destination.view.summary,
         "print statistics and outliers, and no column for each rank or thread"},
        {"--findings", OPTION_FLAG, NULL, &request->findings_only,
         "say why the run was slow, as likwid-analyze does, with its hot loops and efficiencies; "
         "-o takes .txt or .json"},
        {"--weak", OPTION_FLAG, NULL, &request->weak_scaling,
         "in a scaling study, the problem grew with the number of ranks and threads"},
        {"--compare", OPTION_FLAG, NULL, &settings->compare,
         "show the change in each region and metric from OLD to NEW"},
        {"--fail-above", OPTION_TEXT, "PERCENT", &settings->limit,
         "exit with 1 if a region's time got worse by more than this"},
        {"--metric", OPTION_TEXT, "NAME", &request->gate.metric,
         "judge this metric or event instead of the time"},
        {"--higher-is-better", OPTION_FLAG, NULL, &request->gate.higher_is_better,
         "the gate's metric gets worse when it falls, whatever its name suggests"},
        {"--lower-is-better", OPTION_FLAG, NULL, &request->gate.lower_is_better,
         "the gate's metric gets worse when it rises"},
        {0},
    };
    const struct command command = {
        .name = "likwid-report",
        .usage = "[OPTION]... INPUT...\n--compare [OPTION]... OLD NEW",
        .summary = "Show, export or compare results.\n\n"
                   "An input is a run file (from --save), a folder of run files or of TAU\n"
                   "profiles, or an executable. Without -o the usual tables are printed.\n"
                   "Runs with different numbers of ranks or threads are a scaling study.",
        .options = options,
        .examples = "likwid-report app.run -o report.html\n"
                    "    One page with every view, which opens offline.\n"
                    "likwid-report app.run roofline.run -o report.html\n"
                    "    Add a roofline, from likwid-bench --roofline --save roofline.run.\n"
                    "likwid-report ./app --source -o app.html\n"
                    "    Browse the routines, source and calls of a program before any run.\n"
                    "likwid-report np1.run np4.run np16.run\n"
                    "    Speed-up and efficiency, and the routines that stop scaling.\n"
                    "likwid-report --compare old.run new.run --fail-above 5%\n"
                    "    Fail if a region became more than 5% slower.",
        .needs_arguments = true,
        .operands_anywhere = true,
    };
    return command_start(&command, argc, argv);
}

static int parse_limit(const char *text, double *percent, struct error *err)
{
    char number[64];
    size_t length = strlen(text);
    length -= length && text[length - 1] == '%';
    snprintf(number, sizeof number, "%.*s", (int)length, text);
    if (length >= sizeof number || number_parse_real(number, percent, err) < 0 || *percent < 0)
        return error_set(err, "--fail-above wants a percentage such as 5%%, not '%s'", text);
    return 0;
}

static int run(struct settings *settings, struct strlist *failures, struct strlist *notes,
               struct error *err)
{
    struct report_request *request = &settings->request;
    char **paths = request->paths;
    const struct gate *gate = &request->gate;
    request->with_source |= request->source_folders.count > 0;
    request->gated = settings->limit;
    if (!request->gated && (gate->higher_is_better || gate->lower_is_better))
        return error_set(err, "--higher-is-better and --lower-is-better need --fail-above");
    if (gate->higher_is_better && gate->lower_is_better)
        return error_set(err, "--higher-is-better and --lower-is-better exclude each other");
    if (settings->compare && request->findings_only)
        return error_set(err, "--findings and --compare exclude each other");
    if (settings->compare && request->destination.view.summary)
        return error_set(err, "--summary and --compare exclude each other");
    if (settings->compare && request->weak_scaling)
        return error_set(err, "--weak and --compare exclude each other");
    if (!settings->compare) {
        if (request->gated || gate->metric)
            return error_set(err, "--fail-above and --metric need --compare OLD NEW");
        return paths[0] ? request_report(request, notes, err) : error_set(err, "name an input");
    }
    if (!paths[0] || !paths[1] || paths[2])
        return error_set(err, "--compare wants two inputs, OLD and NEW");
    if (request->gated && parse_limit(settings->limit, &request->gate.limit, err) < 0)
        return -1;
    return request_comparison(request, failures, notes, err);
}

int main(int argc, char **argv)
{
    enum { WIDEST_TABLE = 64 };
    struct settings settings = {0};
    struct strlist failures = {0}, notes = {0};
    struct error err;
    struct destination *destination = &settings.request.destination;
    settings.request.paths = read_command_line(&settings, argc, argv);
    destination->view.widest = destination->output ? 0 : WIDEST_TABLE;

    bool refused = run(&settings, &failures, &notes, &err) < 0, regressed = failures.count;
    command_notes(&notes);
    command_notes(&failures);
    destination_clear(destination);
    strlist_clear(&settings.request.source_folders);
    return command_finish(refused ? command_fail(&err) : regressed ? EXIT_FAILURE : EXIT_SUCCESS);
}
