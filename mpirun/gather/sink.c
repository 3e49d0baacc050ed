#include "mpirun/gather/sink.h"

#include "base/escape.h"
#include "report/timeline.h"

#include <errno.h>

int sink_add_summary(struct sink *sink, const struct summary *summary, struct error *err)
{
    sink->has_begun = true;
    return view_add_summary(&sink->view, summary, err);
}

static bool shows_timelines(const struct sink *sink, const struct result_rank *first)
{
    const struct view_options *view = &sink->destination->view;
    bool is_too_wide = view->format == VIEW_TEXT && view->widest &&
                       (size_t)sink->result->expected_ranks > view->widest;
    return first->interval_count && view->format <= VIEW_CSV && !view->summary && !is_too_wide;
}

static void begin(struct sink *sink, const struct result_rank *first)
{
    const struct destination *destination = sink->destination;
    sink->has_begun = true;
    if (destination->save_path &&
        output_open(&sink->saved, destination->save_path, &sink->failure) == 0)
        runfile_begin(&sink->writer, sink->result, sink->saved.stream);
    if (!shows_timelines(sink, first))
        return;
    sink->timelines = stdout;
    if (destination->output_path &&
        output_open(&sink->timeline_file, destination->output_path, &sink->failure) == 0)
        sink->timelines = sink->timeline_file.stream;
}

static int write_timeline(const struct sink *sink, const struct result_rank *rank,
                          struct error *err)
{
    char separator = sink->destination->view.format == VIEW_CSV ? ',' : ' ';
    fprintf(sink->timelines, "# Rank: %d\n", rank->rank);
    escape_line(sink->timelines, "# Host: ", result_string(sink->result, rank->host));
    timeline_write_header(sink->result, rank, sink->timelines);
    for (size_t i = 0; i < rank->interval_count; i++)
        if (timeline_write_interval(sink->result, rank, &rank->intervals[i], separator,
                                    sink->timelines, err) < 0)
            return -1;
    return 0;
}

int sink_add_rank(struct sink *sink, const struct result_rank *rank, struct error *err)
{
    if (!sink->has_begun)
        begin(sink, rank);
    if (sink->saved.stream)
        runfile_write_rank(&sink->writer, rank);
    return sink->timelines ? write_timeline(sink, rank, err)
                           : view_add_rank(&sink->view, rank, err);
}

static int show(struct sink *sink, struct strlist *notes, struct error *err)
{
    if (sink->timeline_file.stream)
        return output_commit(&sink->timeline_file, err);
    if (sink->timelines)
        return fflush(stdout) == 0 && !ferror(stdout)
                   ? 0
                   : error_system(err, errno, "cannot write the timelines");
    if (view_finish(&sink->view, err) < 0)
        return -1;
    return destination_show(sink->destination, &sink->view, stdout, stderr, notes, err);
}

int sink_finish(struct sink *sink, struct strlist *notes, struct error *err)
{
    if (!sink->has_begun)
        return 0;
    if (sink->saved.stream) {
        runfile_end(&sink->writer);
        output_commit(&sink->saved, &sink->failure);
    }
    int shown = show(sink, notes, err);
    if (!*sink->failure.message)
        return shown;
    if (shown < 0)
        strlist_add(notes, err->message);
    *err = sink->failure;
    return -1;
}

void sink_clear(struct sink *sink)
{
    output_discard(&sink->saved);
    output_discard(&sink->timeline_file);
    view_clear(&sink->view);
}
