#include "base/number.h"
#include "base/output.h"
#include "config.h"
#include "result/runfile.h"
#include "result/runfile/words.h"

/* Most JSON readers hold numbers as doubles, so larger counts are strings of digits. */
static const long double LARGEST_PLAIN_COUNT = 1e15L;

static void write_number(struct json *json, const char *key, long double number)
{
    if (isfinite((double)number) && fabsl(number) >= LARGEST_PLAIN_COUNT)
        fprintf(json_value(json, key), "\"%.0Lf\"", number);
    else
        json_number(json, key, number);
}

/* Opens an array, and writes these numbers into it. */
static void open_with(struct json *json, const long double *numbers, size_t count)
{
    json_open(json, NULL, '[');
    for (size_t i = 0; i < count; i++)
        write_number(json, NULL, numbers[i]);
}

#define OPEN_WITH(json, ...)                                                                       \
    open_with(json, (const long double[]){__VA_ARGS__},                                            \
              sizeof((const long double[]){__VA_ARGS__}) / sizeof(long double))
#define WRITE_ARRAY(json, ...) (OPEN_WITH(json, __VA_ARGS__), json_close(json, ']'))

static void write_flag(struct json *json, const char *key, bool flag)
{
    json_raw(json, key, flag ? "true" : "false");
}

static void write_value(struct json *json, const struct value *value)
{
    if (value->state == VALUE_MEASURED && value->coverage == 1 && !value->unit &&
        value->span == 0) {
        write_number(json, NULL, value->number);
        return;
    }
    json_open(json, NULL, '{');
    if (value->state == VALUE_ELSEWHERE) {
        json_integer(json, "elsewhere", value->unit);
    } else if (value->state == VALUE_ABSENT) {
        json_integer(json, "absent", value->reason);
        if (value->unit)
            json_integer(json, "unit", value->unit);
    } else {
        write_number(json, "value", value->number);
        fprintf(json_value(json, "coverage"), "%.7g", value->coverage);
        json_integer(json, "unit", value->unit);
        if (value->span != 0)
            fprintf(json_value(json, "span"), "%.9g", value->span);
    }
    json_close(json, '}');
}

static void write_values(struct json *json, const char *key, const struct value *values,
                         size_t count)
{
    json_open(json, key, '[');
    for (size_t i = 0; i < count; i++)
        write_value(json, &values[i]);
    json_close(json, ']');
}

static void write_text(struct json *json, const struct result *result, size_t number)
{
    json_text(json, NULL, result_string(result, (int32_t)number));
}

void runfile_write_notes(struct json *json, const struct result *result, size_t first)
{
    if (first >= result->notes.count)
        return;
    json_texts(json, "notes",
               &(struct strlist){result->notes.items + first, result->notes.count - first});
    json_open(json, "note_codes", '[');
    for (size_t i = first; i < result->notes.count; i++) {
        struct result_note note = result_note_at(result, i);
        json_open(json, NULL, '[');
        json_text(json, NULL, NOTE_CODE_WORDS[note.code]);
        if (note.code == NOTE_ABSENCE)
            write_text(json, result, note.reason);
        json_close(json, ']');
    }
    json_close(json, ']');
}

void runfile_write_machine(struct json *json, const struct result *result, size_t number)
{
    const struct result_machine *machine = &result->machines[number];
    json_open(json, NULL, '{');
    json_text(json, "cpu_name", machine->cpu_name);
    json_text(json, "cpu_type", machine->cpu_type);
    json_text(json, "architecture", machine->architecture);
    json_number(json, "clock_hz", rint(machine->clock_hz));
    json_integer(json, "sockets", machine->sockets);
    json_integer(json, "numa_domains", machine->numa_domains);
    json_open(json, "cpus", '[');
    for (size_t i = 0; i < machine->cpu_count; i++) {
        const struct result_cpu *cpu = &machine->cpus[i];
        WRITE_ARRAY(json, cpu->id, cpu->core, cpu->die, cpu->llc, cpu->numa, cpu->socket);
    }
    json_close(json, ']');
    json_close(json, '}');
}

void runfile_write_group(struct json *json, const struct result *result, size_t number)
{
    const struct result_group *group = &result->groups[number];
    json_open(json, NULL, '{');
    json_text(json, "name", group->name);
    json_open(json, "events", '[');
    for (size_t i = 0; i < group->event_count; i++) {
        json_open(json, NULL, '[');
        json_text(json, NULL, group->events[i].name);
        json_text(json, NULL, group->events[i].counter);
        write_flag(json, NULL, group->events[i].shared);
        if (group->events[i].share_of)
            json_integer(json, NULL, group->events[i].share_of);
        json_close(json, ']');
    }
    json_close(json, ']');
    json_open(json, "metrics", '[');
    for (size_t i = 0; i < group->metric_count; i++) {
        json_open(json, NULL, '[');
        json_text(json, NULL, group->metrics[i].name);
        json_text(json, NULL, group->metrics[i].formula);
        if (*group->metrics[i].words)
            json_text(json, NULL, group->metrics[i].words);
        json_close(json, ']');
    }
    json_close(json, ']');
    json_close(json, '}');
}

static void write_region(struct json *json, const struct result *result, size_t number)
{
    const struct result_region *region = &result->regions[number];
    json_open(json, NULL, '[');
    json_text(json, NULL, region->name);
    json_text(json, NULL, REGION_KIND_WORDS[region->kind]);
    json_text(json, NULL, region->file);
    json_integer(json, NULL, region->line);
    json_text(json, NULL, region->label);
    json_close(json, ']');
}

static void write_path(struct json *json, const struct result *result, size_t number)
{
    WRITE_ARRAY(json, result->paths[number].parent, result->paths[number].region);
}

static void write_ceiling(struct json *json, const struct result *result, size_t number)
{
    const struct result_ceiling *ceiling = &result->ceilings[number];
    json_open(json, NULL, '{');
    json_text(json, "name", result_string(result, ceiling->name));
    json_text(json, "kernel", result_string(result, ceiling->kernel));
    write_flag(json, "bandwidth", ceiling->bandwidth);
    json_integer(json, "cpu_count", ceiling->cpu_count);
    write_number(json, "rate", ceiling->rate);
    json_close(json, '}');
}

static void write_new(struct runfile_writer *writer, const char *key, size_t *written, size_t count,
                      void (*write)(struct json *, const struct result *, size_t))
{
    if (*written == count)
        return;
    json_open(&writer->json, key, '[');
    while (*written < count)
        write(&writer->json, writer->result, (*written)++);
    json_close(&writer->json, ']');
}

/* Adds the definitions that the file lacks so far, ends the record, and leaves the C locale. */
static void end_record(struct runfile_writer *writer, locale_t outer)
{
    const struct result *result = writer->result;
    write_new(writer, "strings", &writer->strings, result_string_count(result), write_text);
    write_new(writer, "machines", &writer->machines, result->machine_count, runfile_write_machine);
    write_new(writer, "groups", &writer->groups, result->group_count, runfile_write_group);
    write_new(writer, "regions", &writer->regions, result->region_count, write_region);
    write_new(writer, "paths", &writer->paths, result->path_count, write_path);
    write_new(writer, "ceilings", &writer->ceilings, result->ceiling_count, write_ceiling);
    runfile_write_notes(&writer->json, result, writer->notes);
    writer->notes = result->notes.count;
    json_finish(&writer->json);
    uselocale(outer);
}

/* Enters the C locale, and returns the one to go back to. */
static locale_t begin_record(struct runfile_writer *writer, const char *kind)
{
    json_open(&writer->json, NULL, '{');
    json_text(&writer->json, "record", kind);
    return uselocale(number_locale());
}

static void write_row(struct json *json, const struct result *result, const struct result_row *row)
{
    size_t count = result_value_count(result, row->group);
    OPEN_WITH(json, row->path, row->group, row->flags, row->calls, row->untimed_calls);
    write_values(json, NULL, row->values, count);
    if (row->exclusive) {
        write_number(json, NULL, row->child_calls);
        write_values(json, NULL, row->exclusive, count);
    }
    json_close(json, ']');
}

static void write_place(struct json *json, const struct result *result,
                        const struct result_place *place)
{
    json_open(json, NULL, '{');
    json_text(json, "kind", PLACE_KIND_WORDS[place->kind]);
    json_integer(json, "cpu", place->cpu);
    json_integer(json, "thread", place->thread);
    write_flag(json, "partial_paths", place->partial_paths);
    json_open(json, "rows", '[');
    for (size_t i = 0; i < place->row_count; i++)
        write_row(json, result, &place->rows[i]);
    json_close(json, ']');
    json_open(json, "user_events", '[');
    for (size_t i = 0; i < place->user_event_count; i++) {
        const struct result_user_event *event = &place->user_events[i];
        WRITE_ARRAY(json, event->name, event->count, event->minimum, event->maximum, event->sum,
                    event->sum_of_squares);
    }
    json_close(json, ']');
    json_close(json, '}');
}

static void write_outline(struct json *json, const struct result *result,
                          const struct result_rank *rank)
{
    json_open(json, "growing", '{');
    json_integer(json, "rank", rank->rank);
    json_integer(json, "repeat", rank->repeat);
    json_integer(json, "machine", rank->machine);
    json_integer(json, "exit_status", RESULT_NONE);
    json_text(json, "host", result_string(result, rank->host));
    json_open(json, "places", '[');
    for (const struct result_place *at = rank->places; at < rank->places + rank->place_count; at++)
        write_place(json, result, &(struct result_place){at->kind, at->cpu, at->thread});
    json_close(json, ']');
    json_close(json, '}');
}

void runfile_begin_growing(struct runfile_writer *writer, const struct result *result,
                           const struct result_rank *first, FILE *out)
{
    *writer = (struct runfile_writer){result, {out}};
    locale_t outer = begin_record(writer, "header");
    json_integer(&writer->json, "format", RUNFILE_FORMAT);
    json_text(&writer->json, "producer", PACKAGE_STRING);
    json_integer(&writer->json, "start_time", result->start_time);
    char run[RUN_ID_SIZE];
    if (result->run.started)
        json_text(&writer->json, "run", run_id_format(run, result->run));
    json_integer(&writer->json, "expected_ranks", result->expected_ranks);
    json_texts(&writer->json, "command", &result->command);
    if (first)
        write_outline(&writer->json, result, first);
    end_record(writer, outer);
}

void runfile_begin(struct runfile_writer *writer, const struct result *result, FILE *out)
{
    runfile_begin_growing(writer, result, NULL, out);
}

void runfile_write_intervals(struct runfile_writer *writer, const struct result_rank *rank)
{
    for (size_t i = 0; i < rank->interval_count; i++) {
        const struct result_interval *interval = &rank->intervals[i];
        locale_t outer = begin_record(writer, "interval");
        json_number(&writer->json, "end", interval->end);
        json_integer(&writer->json, "group", interval->group);
        write_values(&writer->json, "values", interval->values,
                     rank->place_count * result_value_count(writer->result, interval->group));
        end_record(writer, outer);
    }
}

void runfile_write_rank(struct runfile_writer *writer, const struct result_rank *rank)
{
    struct json *json = &writer->json;
    runfile_write_intervals(writer, rank);
    locale_t outer = begin_record(writer, "rank");
    json_integer(json, "rank", rank->rank);
    json_integer(json, "repeat", rank->repeat);
    json_integer(json, "machine", rank->machine);
    json_integer(json, "exit_status", rank->exit_status);
    if (rank->is_unfinished)
        json_integer(json, "unfinished", 1);
    json_text(json, "host", result_string(writer->result, rank->host));
    json_texts(json, "metadata", &rank->metadata);
    json_open(json, "places", '[');
    for (size_t i = 0; i < rank->place_count; i++)
        write_place(json, writer->result, &rank->places[i]);
    json_close(json, ']');
    json_open(json, "messages", '[');
    for (size_t i = 0; i < rank->message_count; i++)
        WRITE_ARRAY(json, rank->messages[i].peer, rank->messages[i].count, rank->messages[i].bytes);
    json_close(json, ']');
    writer->ranks++;
    end_record(writer, outer);
}

void runfile_end(struct runfile_writer *writer)
{
    locale_t outer = begin_record(writer, "end");
    json_integer(&writer->json, "ranks", (int64_t)writer->ranks);
    end_record(writer, outer);
}

void runfile_write(const struct result *result, FILE *out)
{
    struct runfile_writer writer;
    runfile_begin(&writer, result, out);
    for (size_t i = 0; i < result->rank_count; i++)
        runfile_write_rank(&writer, &result->ranks[i]);
    runfile_end(&writer);
}

int runfile_save(const struct result *result, const char *path, struct error *err)
{
    struct output output;
    if (output_open(&output, path, err) < 0)
        return -1;
    runfile_write(result, output.stream);
    return output_commit(&output, err);
}
