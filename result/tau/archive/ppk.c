/*
 * ParaProf's pack is what Java's DataOutputStream writes: big-endian numbers, and texts with a
 * 16-bit length. A list starts with its length. After the header come the lists of metrics, groups,
 * timers, user events and threads.
 */
#include "base/array.h"
#include "result/tau/archive/formats.h"

#include <endian.h>
#include <inttypes.h>
#include <string.h>

static const char MAGIC[] = {0, 'P', 0, 'P', 0, 'K'};

enum { LATEST_VERSION = 2, MOST_DEFINITIONS = 1 << 24 };

/* After a failure all reads give 0, so that only loops need to look at `failed`. */
struct ppk_reader {
    struct tau_archive *archive;
    struct archive_stream *stream;
    struct error *err;
    bool failed, names_file; /* the latter: the error does */
    char *text;              /* the last one read */
    long *metrics;
    const char **groups, **events;
    struct tau_timer *timers;
    size_t metric_count, group_count, event_count, timer_count;
};

static uint64_t position(const struct ppk_reader *reader)
{
    return reader->stream->total - (uint64_t)(reader->stream->end - reader->stream->at);
}

/* Evaluates `status` only while there is no failure, so that the first error stays. */
#define CHECK(reader, status)                                                                      \
    ((void)((reader)->failed || (status) >= 0 || ((reader)->failed = true)))

static bool has_more(struct ppk_reader *reader)
{
    if (reader->failed || reader->stream->at < reader->stream->end)
        return !reader->failed;
    int status = archive_stream_fill(reader->stream, reader->err);
    reader->failed = reader->names_file = status < 0;
    return status > 0;
}

/* Without `bytes` they are skipped. */
static void take_bytes(struct ppk_reader *reader, void *bytes, size_t size)
{
    struct archive_stream *stream = reader->stream;
    while (size && has_more(reader)) {
        size_t held = (size_t)(stream->end - stream->at), part = size < held ? size : held;
        if (bytes)
            bytes = mempcpy(bytes, stream->at, part);
        stream->at += part;
        size -= part;
    }
    if (size && bytes)
        memset(bytes, 0, size);
    if (size)
        CHECK(reader, error_set(reader->err, "the file is cut short"));
}

static int32_t take_integer(struct ppk_reader *reader)
{
    uint32_t bits;
    take_bytes(reader, &bits, sizeof bits);
    return (int32_t)be32toh(bits);
}

static double take_real(struct ppk_reader *reader)
{
    uint64_t bits;
    double number;
    take_bytes(reader, &bits, sizeof bits);
    bits = be64toh(bits);
    memcpy(&number, &bits, sizeof number);
    return number;
}

static size_t take_count(struct ppk_reader *reader, const char *what, int32_t most)
{
    int32_t count = take_integer(reader);
    if (count < 0 || count > most)
        CHECK(reader,
              error_set(reader->err, "%" PRId32 " %s; the limit is %" PRId32, count, what, most));
    return reader->failed ? 0 : (size_t)count;
}

/* False after any failure. */
static bool take_index(struct ppk_reader *reader, const char *what, size_t count, size_t *index)
{
    *index = (uint32_t)take_integer(reader);
    if (*index >= count)
        CHECK(reader, error_set(reader->err, "%s %zu is not defined", what, *index));
    return *index < count && !reader->failed;
}

/* Java writes a character above U+FFFF as two surrogates of three bytes each. */
static void join_surrogates(unsigned char *text)
{
    unsigned char *to = text;
    for (const unsigned char *at = text; *at;) {
        if (at[0] != 0xed || (at[1] & 0xf0) != 0xa0 || !at[2] || at[3] != 0xed ||
            (at[4] & 0xf0) != 0xb0 || !at[5]) {
            *to++ = *at++;
            continue;
        }
        unsigned code = 0x10000 + ((at[1] & 0xfU) << 16 | (at[2] & 0x3fU) << 10 |
                                   (at[4] & 0xfU) << 6 | (at[5] & 0x3fU));
        at += 6;
        *to++ = 0xf0 | code >> 18;
        for (int shift = 12; shift >= 0; shift -= 6)
            *to++ = 0x80 | (code >> shift & 0x3f);
    }
    *to = '\0';
}

static const char *take_text(struct ppk_reader *reader)
{
    uint16_t size;
    take_bytes(reader, &size, sizeof size);
    size = be16toh(size);
    take_bytes(reader, reader->text, size);
    reader->text[size] = '\0';
    join_surrogates((unsigned char *)reader->text);
    return reader->text;
}

static const char *keep(struct ppk_reader *reader, const char *text)
{
    const char *kept = "";
    CHECK(reader, (kept = tau_archive_text(reader->archive, text, reader->err)) ? 0 : -1);
    return kept;
}

static void check_memory(struct ppk_reader *reader, bool has_memory)
{
    CHECK(reader, has_memory ? 0 : error_no_memory(reader->err));
}

static struct tau_id take_id(struct ppk_reader *reader)
{
    struct tau_id id = {take_integer(reader)};
    id.context = take_integer(reader);
    id.thread = take_integer(reader);
    return id;
}

static void take_metadata(struct ppk_reader *reader, const struct tau_id *id)
{
    SCOPED(strlist_clear) struct strlist pairs = {0};
    size_t count = take_count(reader, "items of metadata", ARCHIVE_MOST_PAIRS);
    uint64_t start = position(reader);
    for (size_t i = 0; i < 2 * count && !reader->failed; i++) {
        strlist_add(&pairs, take_text(reader));
        CHECK(reader, archive_check_text_size(position(reader) - start, reader->err));
    }
    CHECK(reader, tau_archive_add_metadata(reader->archive, id, &pairs, reader->err));
}

static void take_header(struct ppk_reader *reader)
{
    take_bytes(reader, NULL, sizeof MAGIC);
    int32_t version = take_integer(reader), oldest_reader = take_integer(reader);
    if (version < 1 || oldest_reader > LATEST_VERSION)
        CHECK(reader, error_set(reader->err, "it has version %" PRId32 "; 1 and %d are known",
                                version, LATEST_VERSION));
    uint64_t end = take_count(reader, "bytes of header", INT32_MAX);
    end += position(reader);
    if (version >= 2) {
        take_bytes(reader, NULL, take_count(reader, "spare bytes", INT32_MAX));
        take_metadata(reader, NULL);
        size_t threads = take_count(reader, "threads", TAU_ARCHIVE_MOST_THREADS);
        for (size_t i = 0; i < threads && !reader->failed; i++) {
            struct tau_id id = take_id(reader);
            take_metadata(reader, &id);
        }
    }
    if (position(reader) < end)
        take_bytes(reader, NULL, end - position(reader));
}

static void take_names(struct ppk_reader *reader, const char *what, const char ***names,
                       size_t *count)
{
    for (size_t wanted = take_count(reader, what, MOST_DEFINITIONS);
         *count < wanted && !reader->failed;)
        check_memory(reader, ARRAY_PUSH(*names, *count, keep(reader, take_text(reader))) == 0);
}

/* A profile file has a timer's groups as one text. */
static const char *take_groups_of_timer(struct ppk_reader *reader)
{
    enum { MOST_GROUPS = 256 };
    SCOPED(strlist_clear) struct strlist labels = {0};
    size_t count = take_count(reader, "groups of a timer", MOST_GROUPS), index;
    for (size_t i = 0; i < count && take_index(reader, "group", reader->group_count, &index); i++)
        strlist_add(&labels, reader->groups[index]);
    SCOPED_FREE char *group = labels.failed ? NULL : strlist_join(&labels, "|");
    check_memory(reader, group);
    return group ? keep(reader, group) : "";
}

static void take_definitions(struct ppk_reader *reader)
{
    size_t count = take_count(reader, "metrics", TAU_ARCHIVE_MOST_METRICS);
    while (reader->metric_count < count && !reader->failed) {
        const char *name = take_text(reader);
        long metric = 0;
        CHECK(reader, metric = tau_archive_metric(reader->archive, name, reader->err));
        check_memory(reader, ARRAY_PUSH(reader->metrics, reader->metric_count, metric) == 0);
    }
    take_names(reader, "groups", &reader->groups, &reader->group_count);
    count = take_count(reader, "timers", MOST_DEFINITIONS);
    while (reader->timer_count < count && !reader->failed) {
        struct tau_timer timer = {keep(reader, take_text(reader))};
        timer.group = take_groups_of_timer(reader);
        check_memory(reader, ARRAY_PUSH(reader->timers, reader->timer_count, timer) == 0);
    }
    take_names(reader, "user events", &reader->events, &reader->event_count);
}

static void take_timer_rows(struct ppk_reader *reader)
{
    size_t count = take_count(reader, "timers of a thread", MOST_DEFINITIONS), index;
    for (size_t i = 0; i < reader->metric_count; i++)
        CHECK(reader, tau_archive_begin_metric(reader->archive, reader->metrics[i], reader->err));
    while (count-- && take_index(reader, "timer", reader->timer_count, &index)) {
        struct tau_timer timer = reader->timers[index];
        timer.calls = take_real(reader);
        timer.child_calls = take_real(reader);
        for (size_t i = 0; i < reader->metric_count; i++) {
            timer.exclusive = take_real(reader);
            timer.inclusive = take_real(reader);
            CHECK(reader,
                  tau_archive_add_timer(reader->archive, reader->metrics[i], timer, reader->err));
        }
    }
}

static void take_event_rows(struct ppk_reader *reader)
{
    size_t count = take_count(reader, "user events of a thread", MOST_DEFINITIONS), index;
    while (count-- && take_index(reader, "user event", reader->event_count, &index)) {
        struct tau_event event = {reader->events[index], take_integer(reader)};
        event.minimum = take_real(reader); /* first, unlike in the other formats */
        event.maximum = take_real(reader);
        event.mean = take_real(reader);
        event.sum_of_squares = take_real(reader);
        CHECK(reader, tau_archive_add_event(reader->archive, event, reader->err));
    }
}

static void take_threads(struct ppk_reader *reader)
{
    size_t count = take_count(reader, "threads", TAU_ARCHIVE_MOST_THREADS);
    while (count-- && !reader->failed) {
        struct tau_id id = take_id(reader);
        take_timer_rows(reader);
        take_event_rows(reader);
        CHECK(reader, tau_archive_end_profile(reader->archive, id, reader->err));
    }
    /* Only at the end does gzip's checksum tell of damage. */
    if (has_more(reader))
        CHECK(reader, error_set(reader->err, "data follows the last thread"));
}

bool archive_is_ppk(const struct archive_stream *stream)
{
    return stream->end - stream->at >= (long)sizeof MAGIC &&
           memcmp(stream->at, MAGIC, sizeof MAGIC) == 0;
}

int archive_read_ppk(struct tau_archive *archive, struct archive_stream *stream, struct error *err)
{
    struct ppk_reader reader = {archive, stream, err, .text = malloc(UINT16_MAX + 1)};
    if (!reader.text)
        return error_no_memory(err);
    take_header(&reader);
    take_definitions(&reader);
    take_threads(&reader);
    if (reader.failed && !reader.names_file)
        error_prepend(err, "%s: byte %" PRIu64, stream->path, position(&reader));
    free(reader.text);
    free(reader.metrics);
    free(reader.groups);
    free(reader.events);
    free(reader.timers);
    return reader.failed ? -1 : 0;
}
