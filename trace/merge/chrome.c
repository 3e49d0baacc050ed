#include "trace/merge/chrome.h"

#include "base/json.h"
#include "trace/merge/align.h"
#include "trace/merge/events.h"
#include "trace/merge/replay.h"

#include <float.h>
#include <inttypes.h>
#include <stdlib.h>

struct chrome {
    const struct trace *trace;
    bool with_counters;
    FILE *out;
    size_t stream;
    int64_t events, transfers;
};

/* A node's main process has the node's number. Others follow the last node. */
static long long pid_of(const struct trace *trace, size_t process)
{
    return trace_is_main(trace, process)
               ? trace->processes[process].raw.node
               : trace->processes[trace->process_count - 1].raw.node + (long long)process;
}

/* Each event is on a line of its own. Its object is left open. */
static struct json begin_event(struct chrome *chrome, const char *phase, size_t process)
{
    struct json json = {chrome->out, .digits = DBL_DECIMAL_DIG};
    fputs_unlocked(chrome->events++ ? ",\n" : "\n", chrome->out);
    json_open(&json, NULL, '{');
    json_text(&json, "ph", phase);
    json_integer(&json, "pid", pid_of(chrome->trace, process));
    return json;
}

static struct json begin_timed(struct chrome *chrome, const char *phase, size_t stream,
                               int64_t nanoseconds, const char *name)
{
    const struct trace_stream *place = &chrome->trace->streams[stream];
    struct json json = begin_event(chrome, phase, place->process);
    json_integer(&json, "tid", place->thread);
    json_integer(&json, "ts", nanoseconds / 1000);
    fprintf(json.out, ".%03d", (int)(nanoseconds % 1000));
    json_text(&json, "name", name);
    return json;
}

static void end_event(struct json *json)
{
    while (json->depth)
        json_close(json, '}');
}

static int write_transfer(void *context, const struct transfer *transfer, struct error *err)
{
    struct chrome *chrome = context;
    (void)err;
    chrome->transfers++;
    for (int arriving = 0; arriving <= 1; arriving++) {
        struct json json =
            begin_timed(chrome, arriving ? "f" : "s", arriving ? transfer->to : transfer->from,
                        arriving ? transfer->arrived : transfer->sent, "message");
        json_text(&json, "cat", "MPI");
        json_integer(&json, "id", chrome->transfers);
        if (arriving)
            json_text(&json, "bp", "e");
        json_open(&json, "args", '{');
        json_number(&json, "bytes", transfer->message.bytes);
        json_integer(&json, "tag", transfer->message.tag);
        end_event(&json);
    }
    return 0;
}

static int write_event(void *context, const struct stream_item *event, struct error *err)
{
    struct chrome *chrome = context;
    const struct trace *trace = chrome->trace;
    (void)err;
    if (event->kind == RAW_ENTER || event->kind == RAW_LEAVE) {
        const struct result_region *region = &trace->result->regions[event->number];
        struct json json = begin_timed(chrome, event->kind == RAW_ENTER ? "B" : "E", chrome->stream,
                                       event->time, region->name);
        if (*region->label)
            json_text(&json, "cat", region->label);
        end_event(&json);
    } else if ((event->kind == RAW_VALUE || event->kind == RAW_COUNTER) && chrome->with_counters &&
               isfinite(event->value)) {
        struct json json = begin_timed(chrome, "C", chrome->stream, event->time,
                                       trace->counters[event->number].name);
        /* A counter belongs to a process, so its series tell the threads apart. */
        char series[32];
        snprintf(series, sizeof series, "thread %d", trace->streams[chrome->stream].thread);
        json_open(&json, "args", '{');
        json_number(&json, series, event->value);
        end_event(&json);
    }
    return 0;
}

static void write_process_name(struct chrome *chrome, size_t process)
{
    const struct raw_process *raw = &chrome->trace->processes[process].raw;
    char name[sizeof raw->host + 64];
    snprintf(name, sizeof name, "Rank %d (%s, pid %" PRId64 ")", raw->node, raw->host, raw->pid);
    struct json json = begin_event(chrome, "M", process);
    json_text(&json, "name", "process_name");
    json_open(&json, "args", '{');
    json_text(&json, "name", name);
    end_event(&json);
}

int chrome_write(struct trace *trace, bool with_counters, FILE *out, struct error *err)
{
    struct chrome chrome = {trace, with_counters, out};
    int64_t origin;
    if (align_clocks(trace, &origin, err) < 0)
        return -1;
    fputs("{\"displayTimeUnit\":\"ns\",\"traceEvents\":[", out);
    for (size_t i = 0; i < trace->process_count; i++)
        write_process_name(&chrome, i);
    if (replay_messages(trace, true, write_transfer, &chrome, err) < 0)
        return -1;
    for (; chrome.stream < trace->stream_count && !ferror(out); chrome.stream++)
        if (events_visit(trace, chrome.stream, write_event, &chrome, err) < 0)
            return -1;
    fputs("\n]}\n", out);
    return 0;
}
