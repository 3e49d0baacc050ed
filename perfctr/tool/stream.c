#include "perfctr/tool/stream.h"

#include "base/command.h"
#include "perfctr/measure/measure.h"
#include "perfctr/tool/console.h"
#include "report/journal.h"
#include "report/timeline.h"

#include <errno.h>
#include <string.h>

struct timeline_stream {
    const struct destination *destination;
    const char *prefix;
    FILE *file; /* -o; samples go to stderr without it */
    struct journal saved;
    size_t notes_shown;
    int status;
};

static int begin(struct result *result, void *context, struct error *err)
{
    struct timeline_stream *stream = context;
    const struct destination *destination = stream->destination;
    if (destination->save_path &&
        journal_open(&stream->saved, destination->save_path, result, err) < 0)
        return -1;
    if (!destination->output_path)
        view_write_banner(&result->machines[0], stdout);
    else if (!(stream->file = fopen(destination->output_path, "we")))
        return error_system(err, errno, "cannot write %s", destination->output_path);
    FILE *out = stream->file ? stream->file : stdout;
    timeline_write_header(result, result->ranks, out);
    if (fflush(out) != 0 && stream->file)
        return error_system(err, errno, "cannot write %s", destination->output_path);
    console_show_notes(&result->notes, &stream->notes_shown);
    return 0;
}

/* Returns 0 or an errno value. */
static int write_sample(const struct timeline_stream *stream, const struct result *result,
                        FILE *out)
{
    struct error err;
    char separator = stream->destination->view.format == VIEW_CSV ? ',' : ' ';
    if (stream->prefix)
        fputs(stream->prefix, out);
    if (timeline_write_interval(result, result->ranks, result->ranks->intervals, separator, out,
                                &err) < 0)
        return ENOMEM;
    return fflush(out) == 0 && !ferror(out) ? 0 : errno;
}

static void pass_on(struct result *result, void *context)
{
    struct timeline_stream *stream = context;
    journal_add_intervals(&stream->saved);
    int failure = stream->file ? write_sample(stream, result, stream->file) : 0;
    if (failure) {
        command_note("cannot write %s: %s; the timeline goes on here",
                     stream->destination->output_path, strerror(failure));
        fclose(stream->file);
        stream->file = NULL;
        stream->status = 1;
        timeline_write_header(result, result->ranks, stderr);
    }
    if (!stream->file && write_sample(stream, result, stderr) != 0)
        stream->status = 1;
    result_drop_intervals(result->ranks);
}

/* A timeline has no column for the coverage, so a note gives the lowest. */
static void note_coverage(struct result *result)
{
    float lowest = 1;
    for (size_t place = 0; place < result->ranks->place_count; place++) {
        const struct result_place *column = &result->ranks->places[place];
        for (const struct result_row *row = column->rows; row < column->rows + column->row_count;
             row++)
            for (size_t i = 0; i < result_value_count(result, row->group); i++)
                if (row->values[i].state == VALUE_MEASURED)
                    lowest = fminf(lowest, row->values[i].coverage);
    }
    if (lowest < 1)
        strlist_addf(&result->notes,
                     "the events had to share the counters, and are scaled up; the lowest "
                     "coverage is %.1f%%",
                     100 * (double)lowest);
}

static void end(struct result *result, void *context)
{
    struct timeline_stream *stream = context;
    struct error err;
    note_coverage(result);
    console_show_notes(&result->notes, &stream->notes_shown);
    journal_add_rank(&stream->saved);
    if (journal_finish(&stream->saved, &err) < 0)
        stream->status = command_fail(&err);
}

int stream_measure(struct measure_request request, const struct destination *destination,
                   const char *prefix, struct result *result)
{
    static char buffer[1 << 16];
    struct timeline_stream stream = {destination, prefix};
    struct error err;
    if (destination->view.format == VIEW_JSON || destination->view.format == VIEW_XML) {
        command_note("a timeline is written as .csv or .txt; --save keeps it as JSON Lines");
        return 1;
    }
    /* One write for each sample keeps it in one piece among the command's messages. */
    setvbuf(stderr, buffer, _IOLBF, sizeof buffer);
    request.observer = (struct measure_observer){begin, pass_on, end, &stream};
    int status;
    if (measure(&request, result, &status, &err) < 0)
        command_fail(&err);
    journal_close(&stream.saved);
    if (stream.file && fclose(stream.file) != 0 && status == 0) {
        command_note("cannot write %s: %s", destination->output_path, strerror(errno));
        status = 1;
    }
    return status ? status : stream.status;
}
