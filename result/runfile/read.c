#include "base/array.h"
#include "base/secrets.h"
#include "result/intervals.h"
#include "result/runfile.h"
#include "result/runfile/definitions.h"
#include "result/runfile/memo.h"
#include "result/runfile/rows.h"
#include "result/runfile/words.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct reading {
    struct runfile_reader reader;
    size_t line, ranks;
    bool is_large, ended;
    struct cut_rows rows; /* of the record at hand */
    /* The intervals that wait for their rank, and how many places they are for. */
    struct result_rank waiting;
    /* Of a growing file: the outline of its first rank. A rank's visit waits for what follows. */
    cJSON *outline;
    bool visit_is_due;
    runfile_visitor *visit;
    void *context;
    struct runfile_memo *memo; /* may be NULL */
};

static void visit_rank(struct reading *reading)
{
    struct runfile_reader *reader = &reading->reader;
    if (reading->visit_is_due && reading->visit)
        reader_require(reader, reading->visit(reader->result, reading->context, reader->err) == 0);
    reading->visit_is_due = false;
}

static void read_header(struct runfile_reader *reader, const cJSON *record)
{
    int format = field_integer(reader, member(record, "format"), 1, "the format");
    if (format > RUNFILE_FORMAT) {
        error_format(reader->err, 0,
                     "a newer Corescope wrote this run file: its format is %d, and this version "
                     "reads up to %d",
                     format, RUNFILE_FORMAT);
        reader->failed = true;
    }
    read_run(reader, record);
}

static void read_interval(struct reading *reading, const cJSON *record)
{
    struct runfile_reader *reader = &reading->reader;
    const cJSON *values = member(record, "values");
    int32_t group = field_reference(reader, member(record, "group"), &reader->groups, "a group");
    double end = (double)field_number(reader, member(record, "end"), "an interval's end");
    if (reader->failed)
        return;
    size_t count = result_value_count(reader->result, group);
    if (!reading->waiting.interval_count)
        reading->waiting.place_count = cJSON_GetArraySize(values) / count;
    struct result_interval *interval =
        result_add_interval(reader->result, &reading->waiting, group, end, reader->err);
    if (reader_require(reader, interval))
        field_values(reader, values, interval->values, reading->waiting.place_count * count);
}

static void read_user_event(struct runfile_reader *reader, struct result_place *place,
                            const cJSON *item)
{
    const cJSON *field = field_elements(reader, item, "a user event");
    struct result_user_event *event = ARRAY_APPEND(place->user_events, place->user_event_count);
    if (!reader_allocated(reader, event))
        return;
    event->name = field_reference(reader, next_element(&field), &reader->strings, "a user event");
    event->count = field_count(reader, next_element(&field), "a user event's count");
    double *numbers[] = {&event->minimum, &event->maximum, &event->sum, &event->sum_of_squares};
    for (size_t i = 0; i < ARRAY_LENGTH(numbers); i++)
        *numbers[i] = (double)field_number(reader, next_element(&field), "a user event's value");
}

static void read_place(struct reading *reading, struct result_rank *rank, const cJSON *definition)
{
    struct runfile_reader *reader = &reading->reader;
    int kind = field_word(reader, member(definition, "kind"), PLACE_KIND_WORDS, "a place's kind");
    int cpu = field_integer(reader, member(definition, "cpu"), RESULT_NONE, "a place's CPU");
    int thread = field_integer(reader, member(definition, "thread"), RESULT_NONE, "a thread");
    struct result_place *place = result_add_place(rank, kind, cpu, thread, reader->err);
    if (!reader_require(reader, place))
        return;
    place->partial_paths = cJSON_IsTrue(member(definition, "partial_paths"));
    rows_read(reader, &reading->rows, member(definition, "rows"), place);
    const cJSON *item = field_elements(reader, member(definition, "user_events"), "user_events");
    for (; item && !reader->failed; item = item->next)
        read_user_event(reader, place, item);
}

static void read_message(struct runfile_reader *reader, struct result_rank *rank, const cJSON *item)
{
    const cJSON *field = field_elements(reader, item, "a message");
    struct result_message *message = ARRAY_APPEND(rank->messages, rank->message_count);
    if (!reader_allocated(reader, message))
        return;
    message->peer = field_integer(reader, next_element(&field), 0, "a message's peer");
    message->count = field_count(reader, next_element(&field), "a message count");
    message->bytes = field_count(reader, field, "a message's bytes");
}

static void fill_rank(struct reading *reading, struct result_rank *rank, const cJSON *record)
{
    struct runfile_reader *reader = &reading->reader;
    rank->repeat = field_integer(reader, member(record, "repeat"), 0, "repeat");
    rank->exit_status =
        field_integer(reader, member(record, "exit_status"), RESULT_NONE, "exit_status");
    rank->is_unfinished = member(record, "unfinished");
    field_strings(reader, member(record, "metadata"), &rank->metadata, "metadata");
    if (rank->metadata.count % 2)
        reader_reject(reader, "a value of the metadata");
    secrets_hide_pairs(&rank->metadata);
    const cJSON *item = field_elements(reader, member(record, "places"), "places");
    for (; item && !reader->failed; item = item->next)
        read_place(reading, rank, item);
    item = field_elements(reader, member(record, "messages"), "messages");
    for (; item && !reader->failed; item = item->next)
        read_message(reader, rank, item);
}

static void read_rank(struct reading *reading, const cJSON *record)
{
    struct runfile_reader *reader = &reading->reader;
    int number = field_integer(reader, member(record, "rank"), 0, "the rank");
    const char *host = field_text(reader, member(record, "host"), "the host");
    int32_t machine =
        field_reference(reader, member(record, "machine"), &reader->machines, "the machine");
    struct result_rank *rank =
        reader->failed ? NULL : result_add_rank(reader->result, number, host, machine, reader->err);
    if (!reader_require(reader, rank))
        return;
    fill_rank(reading, rank, record);
    if (reading->waiting.interval_count && reading->waiting.place_count != rank->place_count)
        reader_reject(reader, "the number of values in the rank's intervals");
    if (reader->failed) {
        result_drop_last_rank(reader->result);
        return;
    }
    rank->intervals = reading->waiting.intervals;
    rank->interval_count = reading->waiting.interval_count;
    reading->waiting = (struct result_rank){0};
    reading->ranks++;
    reading->visit_is_due = true;
    if (!reading->outline)
        visit_rank(reading);
}

/* A growing file ends without an end record if its writer was killed, or is still at work. */
static void end_unfinished(struct reading *reading, const char *name)
{
    struct runfile_reader *reader = &reading->reader;
    struct result *result = reader->result;
    bool has_rows = reading->ranks > 0;
    if (!has_rows)
        read_rank(reading, reading->outline);
    if (reader->failed)
        return;
    struct result_rank *rank = &result->ranks[result->rank_count - 1];
    rank->is_unfinished = true;
    if (!has_rows)
        reader_require(reader, intervals_add_up(result, rank, reader->err) == 0);
    result_add_note(result, (struct result_note){NOTE_RUN},
                    "%s is unfinished: its writer was killed or still runs; it has the %s so far",
                    name, has_rows ? "runs" : "intervals");
    visit_rank(reading);
    reading->ended = true;
}

static void read_record(struct reading *reading, const cJSON *record)
{
    static const char *const kinds[] = {"header", "interval", "rank", "end", NULL};
    enum { HEADER, INTERVAL, RANK, END };
    struct runfile_reader *reader = &reading->reader;
    int kind = field_word(reader, member(record, "record"), kinds, "the kind of record");
    if ((kind == HEADER) != (reading->line == 1))
        reader_reject(reader, "the header");
    if (kind == HEADER && !reader->failed)
        read_header(reader, record);
    if (kind == HEADER && !reader->failed)
        reading->outline = cJSON_Duplicate(member(record, "growing"), true);
    visit_rank(reading);
    read_definitions(reader, record);
    if (reader->failed)
        return;
    if (kind == INTERVAL)
        read_interval(reading, record);
    if (kind == RANK)
        read_rank(reading, record);
    if (kind == END &&
        (field_count(reader, member(record, "ranks"), "the rank count") != reading->ranks ||
         reading->waiting.interval_count))
        reader_reject(reader, "a rank");
    reading->ended = kind == END;
}

/* A pipe cannot be looked into, and passes. */
static bool may_have_long_lines(FILE *in)
{
    struct stat file;
    return fstat(fileno(in), &file) == 0 && file.st_size > RUNFILE_RECORD_LIMIT;
}

/* Looks ahead without keeping what it sees. */
static bool line_is_too_long(FILE *in)
{
    char block[1 << 13];
    off_t start = ftello(in);
    for (off_t seen = 0; seen < RUNFILE_RECORD_LIMIT; seen += sizeof block) {
        ssize_t size = pread(fileno(in), block, sizeof block, start + seen);
        if (size <= 0 || memchr(block, '\n', (size_t)size))
            return false;
    }
    return true;
}

/* The next record, or NULL with `err` filled. */
static cJSON *next_record(struct reading *reading, FILE *in, char **line, size_t *room)
{
    struct error *err = reading->reader.err;
    bool first = ++reading->line == 1;
    /* Looking at one byte spares reading an endless line of some other file. */
    int start = ungetc(getc(in), in);
    cJSON *record = NULL;
    if (start == '{' && reading->is_large && line_is_too_long(in))
        return error_format(err, 0, "a record can have at most 512 MiB"), NULL;
    ssize_t length = start == '{' ? getline(line, room, in) : 0;
    reading->rows.count = 0;
    if (length > 0 && first) {
        if (reading->memo)
            memo_cut(reading->memo, *line, &reading->reader);
        record = cJSON_ParseWithOpts(*line, NULL, true);
    } else if (length > 0) {
        record = rows_parse_record(&reading->rows, *line, (size_t)length);
    } else if (ferror(in) || start == '{') {
        return error_format(err, errno, "cannot read"), NULL;
    }
    if (record)
        return record;
    if (feof(in) && (!first || start == '{'))
        error_format(err, 0, "the run file is cut short: it has no end record");
    else
        error_format(err, 0, first ? "not a run file" : "damaged run file (this is not JSON)");
    return NULL;
}

static int read_all(struct reading reading, FILE *in, const char *name)
{
    struct runfile_reader *reader = &reading.reader;
    char *line = NULL;
    size_t room = 0;
    reading.is_large = may_have_long_lines(in);
    while (!reading.ended && !reader->failed) {
        cJSON *record = next_record(&reading, in, &line, &room);
        if (!record && feof(in) && reading.outline &&
            (reading.ranks ? reading.visit_is_due : reading.waiting.interval_count > 0))
            end_unfinished(&reading, name);
        else if (reader_require(reader, record))
            read_record(&reading, record);
        if (reading.line == 1 && reading.memo && !reader->failed)
            memo_finish(reading.memo, line, reader);
        cJSON_Delete(record);
    }
    free(line);
    cut_rows_clear(&reading.rows);
    cJSON_Delete(reading.outline);
    result_drop_intervals(&reading.waiting);
    reader_clear(reader);
    return reader->failed ? error_context(reader->err, "%s:%zu", name, reading.line) : 0;
}

int runfile_read(struct result *result, FILE *in, const char *name, runfile_visitor *visit,
                 void *context, struct error *err)
{
    return read_all(
        (struct reading){{.result = result, .err = err}, .visit = visit, .context = context}, in,
        name);
}

static int load(struct reading start, const char *path)
{
    FILE *in = fopen(path, "re");
    if (!in)
        return error_system(start.reader.err, errno, "cannot read %s", path);
    int status = read_all(start, in, path);
    /* Run files that were joined into one are merged, like separate ones. */
    while (status == 0 && ungetc(getc(in), in) == '{')
        status = read_all(start, in, path);
    fclose(in);
    return status;
}

int runfile_load(struct result *result, const char *path, runfile_visitor *visit, void *context,
                 struct error *err)
{
    return load(
        (struct reading){{.result = result, .err = err}, .visit = visit, .context = context}, path);
}

int runfile_load_alike(struct result *result, const char *path, struct runfile_memo *memo,
                       struct error *err)
{
    return load((struct reading){{.result = result, .err = err}, .memo = memo}, path);
}
