#include "trace/merge/chrome.h"

#include "base/escape.h"
#include "trace/merge/align.h"
#include "trace/merge/events.h"
#include "trace/merge/replay.h"

#include <inttypes.h>
#include <stdlib.h>

struct chrome {
    const struct trace *trace;
    bool with_counters;
    FILE *out;
    size_t stream;
    uint64_t transfers;
};

/* A node's main process has the node's number. Others follow the last node. */
static long long pid_of(const struct trace *trace, size_t process)
{
    return trace_is_main(trace, process)
               ? trace->processes[process].raw.node
               : trace->processes[trace->process_count - 1].raw.node + (long long)process;
}

/* Leaves the event's object open. */
static void begin_event(const struct chrome *chrome, char phase, size_t stream, int64_t time)
{
    const struct trace_stream *place = &chrome->trace->streams[stream];
    fprintf(chrome->out, ",\n{\"ph\":\"%c\",\"pid\":%lld,\"tid\":%d,\"ts\":%" PRId64 ".%03d", phase,
            pid_of(chrome->trace, place->process), place->thread, time / 1000, (int)(time % 1000));
}

static void write_text(FILE *out, const char *key, const char *text)
{
    fprintf(out, ",\"%s\":", key);
    escape_json(out, text);
}

static int write_transfer(void *context, const struct transfer *transfer, struct error *err)
{
    struct chrome *chrome = context;
    (void)err;
    chrome->transfers++;
    for (int arriving = 0; arriving <= 1; arriving++) {
        begin_event(chrome, arriving ? 'f' : 's', arriving ? transfer->to : transfer->from,
                    arriving ? transfer->arrived : transfer->sent);
        fprintf(chrome->out,
                ",\"name\":\"message\",\"cat\":\"MPI\",\"id\":%" PRIu64
                "%s,\"args\":{\"bytes\":%" PRIu64 ",\"tag\":%d}}",
                chrome->transfers, arriving ? ",\"bp\":\"e\"" : "", transfer->message.bytes,
                transfer->message.tag);
    }
    return 0;
}

static int write_event(void *context, const struct record *event, struct error *err)
{
    const struct chrome *chrome = context;
    FILE *out = chrome->out;
    (void)err;
    if (event->kind == RAW_ENTER || event->kind == RAW_LEAVE) {
        const struct result_region *region = &chrome->trace->result->regions[event->number];
        begin_event(chrome, event->kind == RAW_ENTER ? 'B' : 'E', chrome->stream, event->time);
        write_text(out, "name", region->name);
        if (event->kind == RAW_ENTER && *region->label)
            write_text(out, "cat", region->label);
        putc('}', out);
    } else if ((event->kind == RAW_VALUE || event->kind == RAW_COUNTER) && chrome->with_counters &&
               isfinite(event->value)) {
        begin_event(chrome, 'C', chrome->stream, event->time);
        write_text(out, "name", chrome->trace->counters[event->number].name);
        /* A counter belongs to a process, so its series tell the threads apart. */
        fprintf(out, ",\"args\":{\"thread %d\":%.17g}}",
                chrome->trace->streams[chrome->stream].thread, event->value);
    }
    return 0;
}

static void write_process_name(const struct trace *trace, size_t process, FILE *out)
{
    const struct raw_process *raw = &trace->processes[process].raw;
    char name[sizeof raw->host + 64];
    snprintf(name, sizeof name, "Rank %d (%s, pid %" PRId64 ")", raw->node, raw->host, raw->pid);
    fprintf(out, "%s\n{\"ph\":\"M\",\"pid\":%lld,\"name\":\"process_name\",\"args\":{\"name\":",
            process ? "," : "", pid_of(trace, process));
    escape_json(out, name);
    fputs("}}", out);
}

int chrome_write(struct trace *trace, bool with_counters, FILE *out, struct error *err)
{
    struct chrome chrome = {trace, with_counters, out};
    int64_t origin;
    if (align_clocks(trace, &origin, err) < 0)
        return -1;
    fputs("{\"displayTimeUnit\":\"ns\",\"traceEvents\":[", out);
    for (size_t i = 0; i < trace->process_count; i++)
        write_process_name(trace, i, out);
    if (replay_messages(trace, true, write_transfer, &chrome, err) < 0)
        return -1;
    for (; chrome.stream < trace->stream_count && !ferror(out); chrome.stream++)
        if (events_visit(trace, chrome.stream, write_event, &chrome, err) < 0)
            return -1;
    fputs("\n]}\n", out);
    return 0;
}
