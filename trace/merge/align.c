#include "trace/merge/align.h"

#include "trace/merge/replay.h"

enum { MOST_ROUNDS = 256, FIRST_SLACK_NANOSECONDS = 100 };

/* The quickest message from one process to another, by their own clocks. */
struct link {
    uint32_t from, to;
    int64_t delay;
};

struct alignment {
    struct trace *trace;
    struct map links;
};

static int note_delay(void *context, const struct transfer *transfer, struct error *err)
{
    struct alignment *alignment = context;
    const struct trace_stream *streams = alignment->trace->streams;
    struct link seen = {streams[transfer->from].process, streams[transfer->to].process,
                        transfer->arrived - transfer->sent};
    if (seen.from == seen.to)
        return 0;
    struct link *link = map_add(&alignment->links, (uint64_t)seen.from << 32 | seen.to);
    if (!link)
        return error_no_memory(err);
    if (link->from == link->to || seen.delay < link->delay)
        *link = seen;
    return 0;
}

/* Bellman and Ford's method. False if no offsets let each message be at most `slack` early. */
static bool solve(struct alignment *alignment, int64_t slack)
{
    struct trace_process *processes = alignment->trace->processes;
    size_t count = alignment->trace->process_count;
    for (size_t i = 0; i < count; i++)
        processes[i].offset = 0;
    for (size_t round = 0; round <= count && round < MOST_ROUNDS; round++) {
        bool changed = false;
        size_t position = 0;
        for (const struct link *link; (link = map_next(&alignment->links, &position));) {
            int64_t needed;
            if (__builtin_sub_overflow(processes[link->from].offset + 1 - slack, link->delay,
                                       &needed) ||
                needed > INT64_MAX / 4)
                return false;
            if (processes[link->to].offset < needed) {
                processes[link->to].offset = needed;
                changed = true;
            }
        }
        if (!changed)
            return true;
    }
    return false;
}

static int64_t start_at_zero(struct trace *trace)
{
    int64_t origin = INT64_MAX;
    for (const struct trace_stream *it = trace->streams; it < trace->streams + trace->stream_count;
         it++) {
        int64_t first = it->first_time + trace->processes[it->process].offset;
        origin = it->first_time && first < origin ? first : origin;
    }
    origin = origin == INT64_MAX ? 0 : origin;
    for (size_t i = 0; i < trace->process_count; i++)
        trace->processes[i].offset -= origin;
    return origin;
}

int align_clocks(struct trace *trace, int64_t *origin, struct error *err)
{
    struct alignment alignment = {trace, MAP_OF(struct link)};
    int status = replay_messages(trace, false, note_delay, &alignment, err);
    for (int64_t slack = 0; status == 0 && !solve(&alignment, slack);)
        if ((slack = slack ? 2 * slack : FIRST_SLACK_NANOSECONDS) > INT64_MAX / 8)
            status = error_set(err, "the clocks of the trace are decades apart");
    map_clear(&alignment.links);
    *origin = start_at_zero(trace);
    return status;
}
