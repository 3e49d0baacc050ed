#include "report/command/request.h"

#include "base/array.h"
#include "base/output.h"
#include "report/command/ceilings.h"
#include "report/command/inputs.h"
#include "report/command/progress.h"
#include "report/command/sides.h"
#include "report/compare/table.h"
#include "report/digest/export.h"
#include "report/html/page.h"
#include "report/view/findings.h"
#include "report/view/scaling.h"
#include "result/tau/file.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum format { FORMAT_HTML, FORMAT_CSV, FORMAT_FOLDED, FORMAT_TEXT, FORMAT_RECORDS };

/* What is written. */
struct content {
    enum format format;
    const struct inputs *inputs;         /* of one size; NULL for a study alone */
    const struct scaling *study;         /* or NULL */
    const struct comparison *comparison; /* or NULL */
};

static int refuse_overwriting(const struct report_request *request, struct error *err)
{
    struct stat output, input;
    if (stat(request->destination.output, &output) != 0)
        return 0;
    for (char **path = request->paths; *path; path++)
        if (stat(*path, &input) == 0 && input.st_dev == output.st_dev &&
            input.st_ino == output.st_ino)
            return error_set(err, "%s is an input; the report would replace it", *path);
    return 0;
}

/* The format by the output's suffix, after checking that the file can be written; or -1. */
static int choose_format(const struct report_request *request, struct error *err)
{
    static const struct {
        const char *suffix;
        enum format format;
    } formats[] = {{"html", FORMAT_HTML},     {"htm", FORMAT_HTML}, {"csv", FORMAT_CSV},
                   {"folded", FORMAT_FOLDED}, {"txt", FORMAT_TEXT}, {"json", FORMAT_RECORDS},
                   {"xml", FORMAT_RECORDS}};
    const char *output = request->destination.output;
    int format = output ? -1 : FORMAT_TEXT;
    for (size_t i = 0; output && i < ARRAY_LENGTH(formats); i++)
        if (strcasecmp(output_suffix(output), formats[i].suffix) == 0)
            format = formats[i].format;
    if (format < 0)
        return error_set(err, "%s must end in .html, .csv, .folded, .txt, .json or .xml", output);
    if (request->findings_only && format != FORMAT_TEXT &&
        strcasecmp(output_suffix(output), "json") != 0)
        return error_set(err, "--findings writes .txt or .json; a page has them without it");
    if (request->destination.view.summary && (format != FORMAT_TEXT || request->findings_only))
        return error_set(err, "--summary is for the tables: as text, with -O, or in FILE.txt");
    if (request->with_source && format != FORMAT_HTML)
        return error_set(err, "source can be embedded only in a page: add -o FILE.html");
    if (output && (refuse_overwriting(request, err) < 0 || output_check(output, err) < 0))
        return -1;
    return format;
}

static int write_page(const struct report_request *request, const struct content *content,
                      FILE *out, struct strlist *notes, struct error *err)
{
    const struct inputs *inputs = content->inputs;
    const struct strlist *command = &inputs->result->command;
    const struct page page = {.title = command->count && inputs->digest.lineup.rank_count
                                           ? command->items[0]
                                           : request->paths[0],
                              .digest = &inputs->digest,
                              .programs = inputs->programs,
                              .program_count = inputs->program_count,
                              .comparison = content->comparison,
                              .study = content->study,
                              .metric = request->gate.metric,
                              .with_source = request->with_source,
                              .source_folders = &request->source_folders};
    return page_write(&page, out, notes, err);
}

static int write_findings(enum format format, const struct digest *digest, FILE *out,
                          struct error *err)
{
    struct json json = {out, .indented_levels = 2, .digits = 4};
    if (format == FORMAT_TEXT)
        return findings_write_text(&digest->findings, digest->result, &digest->waits, out, err);
    json_open(&json, NULL, '{');
    findings_write_json(&digest->findings, digest->result, &digest->waits, &json);
    json_finish(&json);
    return 0;
}

static int write_study(const struct report_request *request, const struct content *content,
                       FILE *out, struct error *err)
{
    struct json json = {out, .indented_levels = 3, .digits = 7};
    if (content->format == FORMAT_RECORDS) {
        json_open(&json, NULL, '{');
        scaling_write_json(content->study, &json);
        json_finish(&json);
    } else if (content->format == FORMAT_CSV || request->destination.csv) {
        scaling_write_csv(content->study, out);
    } else {
        return scaling_write_text(content->study, out, err);
    }
    return 0;
}

static int write_content(const struct report_request *request, const struct content *content,
                         FILE *out, struct strlist *notes, struct error *err)
{
    const struct inputs *inputs = content->inputs;
    const struct comparison *comparison = content->comparison;
    enum format format = content->format;
    if (!inputs)
        return write_study(request, content, out, err);
    if (request->findings_only)
        return write_findings(format, &inputs->digest, out, err);
    if (format == FORMAT_HTML)
        return write_page(request, content, out, notes, err);
    if (comparison)
        return comparison_write_table(comparison, request->gate.metric,
                                      format == FORMAT_CSV || request->destination.csv, out, err);
    if (format == FORMAT_TEXT) {
        for (size_t i = 0; i < inputs->program_count; i++)
            if (program_write_table(&inputs->programs[i], out, err) < 0)
                return -1;
        return ceilings_write_table(inputs->result, out, err);
    }
    if (!inputs->digest.entry_count)
        return error_set(err, "the inputs hold no measurements for %s",
                         request->destination.output);
    return format == FORMAT_CSV ? export_tidy(&inputs->digest, out, err)
                                : export_folded(&inputs->digest, out, err);
}

static int deliver(const struct report_request *request, const struct content *content,
                   struct strlist *notes, struct error *err)
{
    struct output output;
    if (!request->destination.output) {
        progress_end();
        return write_content(request, content, stdout, notes, err);
    }
    progress_stage("writing");
    if (output_open(&output, request->destination.output, err) < 0)
        return -1;
    if (write_content(request, content, output.stream, notes, err) == 0)
        return output_commit(&output, err);
    output_discard(&output);
    return -1;
}

static int deliver_tables(struct report_request *request, const struct inputs *inputs,
                          struct strlist *notes, struct error *err)
{
    const struct result *result = inputs->result;
    for (size_t i = 0; i < result->notes.count; i++)
        strlist_add_once(notes, "%s", result->notes.items[i]);
    if (request->destination.output)
        progress_stage("writing");
    else
        progress_end();
    if (destination_prepare(&request->destination, notes, err) < 0)
        return -1;
    return destination_show(&request->destination, &inputs->view, stdout, stdout, notes, err);
}

static bool is_cut_short(const struct inputs *inputs)
{
    return result_has_note(inputs->result, (struct result_note){NOTE_CUT_SHORT});
}

static void add_run_notes(const struct result *result, const char *path, struct strlist *notes)
{
    for (size_t i = 0; i < result->notes.count; i++)
        if (result_note_at(result, i).code == NOTE_RUN)
            strlist_add_once(notes, "%s%s%s", path, *path ? ": " : "", result->notes.items[i]);
}

static int deliver_one_size(struct report_request *request, const struct content *content,
                            struct strlist *notes, struct error *err)
{
    const struct inputs *inputs = content->inputs;
    if ((content->format == FORMAT_CSV || content->format == FORMAT_FOLDED ||
         request->findings_only) &&
        is_cut_short(inputs))
        strlist_add(notes, TAU_CUT_SHORT_NOTE);
    return inputs->use.for_tables && inputs->runs.count
               ? deliver_tables(request, inputs, notes, err)
               : deliver(request, content, notes, err);
}

static void note_runs_left_out(const struct inputs *study, struct strlist *notes)
{
    for (size_t i = 0; i < study->times.run_count; i++) {
        const struct timed_run *run = &study->times.runs[i];
        if (run_has_failed(run) || !(run->seconds > 0))
            strlist_add_once(notes, "%s holds a run that %s, which the scaling study leaves out",
                             study->sources[study->runs.items[i].source].path,
                             run_has_failed(run) ? "failed" : "has no wall time");
    }
}

/* What has no form for several sizes shows the largest one that has a sound run. */
static int deliver_study(struct report_request *request, enum format format, struct inputs *study,
                         struct strlist *notes, struct error *err)
{
    const struct scaling *scaling = &study->scaling;
    struct content content = {format, .study = scaling};
    note_runs_left_out(study, notes);
    if (!request->findings_only &&
        (format == FORMAT_TEXT || format == FORMAT_CSV ||
         strcasecmp(output_suffix(request->destination.output), "json") == 0))
        return deliver(request, &content, notes, err);
    SCOPED(inputs_clear) struct inputs largest = {study->use};
    largest.use.folds_above = 0;
    char label[SCALING_LABEL_SIZE];
    size_t size = scaling->size_count - 1;
    while (size > scaling->base && !scaling->sizes[size].runs)
        size--;
    strlist_addf(notes, "the inputs are a scaling study; %s the runs with %s",
                 format == FORMAT_HTML ? "the views other than Scaling show" : "this shows only",
                 scaling_label(label, &scaling->sizes[size]));
    content.inputs = &largest;
    return inputs_select(&largest, study, size, err) < 0
               ? -1
               : deliver_one_size(request, &content, notes, err);
}

static int deliver_inputs(struct report_request *request, enum format format, struct inputs *inputs,
                          struct strlist *notes, struct error *err)
{
    if (inputs_finish(inputs, request->weak_scaling, err) < 0)
        return -1;
    add_run_notes(inputs->result, "", notes);
    if (scaling_is_study(&inputs->scaling))
        return deliver_study(request, format, inputs, notes, err);
    if (request->weak_scaling)
        return error_set(err, "--weak needs runs with different numbers of ranks or threads");
    return deliver_one_size(request, &(struct content){format, inputs}, notes, err);
}

static bool can_be_read_again(char **paths)
{
    struct stat status;
    for (; *paths; paths++)
        if (stat(*paths, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode))
            return false;
    return true;
}

static struct input_use choose_use(const struct report_request *request, enum format format)
{
    static const unsigned parts[] = {
        [FORMAT_HTML] = DIGEST_ALL, [FORMAT_CSV] = DIGEST_PLACES, [FORMAT_FOLDED] = DIGEST_STACKS};
    const struct destination *destination = &request->destination;
    if (request->findings_only)
        return (struct input_use){.digest_parts = DIGEST_FINDINGS};
    if (format < FORMAT_TEXT)
        return (struct input_use){.digest_parts = parts[format]};
    struct input_use use = {true, destination->view.tree};
    if (!can_be_read_again(request->paths))
        return use;
    if (destination->view.summary)
        use.folds_above = 1;
    else if (!destination->output && !destination->csv && isatty(STDOUT_FILENO))
        use.folds_above = VIEW_MANY_RANKS;
    return use;
}

/* Ranks that cannot be folded host by host are read again, and kept. */
static int read_inputs(struct inputs *inputs, char **paths, struct strlist *notes,
                       struct error *err)
{
    SCOPED(strlist_clear) struct strlist own_notes = {0};
    struct input_use use = inputs->use;
    int status = 0;
    progress_stage("reading");
    for (char **path = paths; status == 0 && *path; path++)
        status = inputs_add(inputs, *path, &own_notes, err);
    if (!inputs->folding.is_refused) {
        strlist_extend(notes, &own_notes);
        return status;
    }
    inputs_clear(inputs);
    inputs->use = use;
    inputs->use.folds_above = 0;
    return read_inputs(inputs, paths, notes, err);
}

int request_report(struct report_request *request, struct strlist *notes, struct error *err)
{
    int format = choose_format(request, err);
    if (format < 0)
        return -1;
    SCOPED(inputs_clear) struct inputs inputs = {choose_use(request, format)};
    int status = read_inputs(&inputs, request->paths, notes, err);
    if (status == 0)
        status = deliver_inputs(request, format, &inputs, notes, err);
    progress_end();
    return status;
}

static int load_side(struct inputs *inputs, const char *path, struct strlist *notes,
                     struct error *err)
{
    progress_stage("reading");
    if (inputs_add(inputs, path, notes, err) < 0 || inputs_finish(inputs, false, err) < 0)
        return -1;
    add_run_notes(inputs->result, path, notes);
    if (is_cut_short(inputs))
        strlist_addf(notes, "%s: " TAU_CUT_SHORT_NOTE, path);
    return inputs->digest.entry_count ? 0 : error_set(err, "%s holds no measurements", path);
}

static bool knows_noise(const struct comparison *comparison)
{
    SCOPED(comparison_walk_clear) struct comparison_walk walk = {comparison};
    for (const struct change *change; comparison->has_repeats && (change = comparison_next(&walk));)
        if (!isnan(change_noise_percent(change)))
            return true;
    return false;
}

static int judge(const struct report_request *request, const struct comparison *comparison,
                 struct strlist *failures, struct strlist *notes, struct error *err)
{
    for (int side = OLD; side < SIDE_COUNT; side++)
        if (*comparison->failures[side])
            strlist_addf(notes, "%s holds a failed run: %s", comparison->names[side],
                         comparison->failures[side]);
    if (!knows_noise(comparison))
        strlist_add(notes, "the noise is unknown: repeat the runs (likwid-perfctr -r N), or "
                           "compare folders of run files");
    struct gate gate = request->gate;
    if (!gate.metric)
        gate.metric = "Time";
    if ((request->gate.metric || request->gated) && gate_find_metric(&gate, comparison, err) < 0)
        return -1;
    return request->gated ? gate_check(&gate, comparison, failures, err) : 0;
}

int request_comparison(struct report_request *request, struct strlist *failures,
                       struct strlist *notes, struct error *err)
{
    int format = choose_format(request, err);
    if (format == FORMAT_FOLDED || format == FORMAT_RECORDS)
        return error_set(err, "a comparison can be written as .html, .csv or .txt");
    struct sides sides = {.whole[NEW].use.digest_parts = format == FORMAT_HTML ? DIGEST_ALL : 0};
    struct comparison comparison = {{request->paths[OLD], request->paths[NEW]}};
    bool failed =
        format < 0 || load_side(&sides.whole[OLD], request->paths[OLD], notes, err) < 0 ||
        load_side(&sides.whole[NEW], request->paths[NEW], notes, err) < 0 ||
        sides_compare(&sides, &comparison, notes, err) < 0 ||
        judge(request, &comparison, failures, notes, err) < 0 ||
        deliver(request, &(struct content){format, sides.shown, .comparison = &comparison}, notes,
                err) < 0;
    progress_end();
    comparison_clear(&comparison);
    sides_clear(&sides);
    return failed ? -1 : 0;
}
