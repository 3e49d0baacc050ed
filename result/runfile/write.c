#include "base/escape.h"
#include "base/number.h"
#include "base/output.h"
#include "config.h"
#include "result/runfile.h"
#include "result/runfile/words.h"

#include <inttypes.h>

/* Most JSON readers hold numbers as doubles, so larger counts are strings of digits. */
static const long double LARGEST_PLAIN_COUNT = 1e15L;

static void write_number(FILE *out, long double number)
{
    if (!isfinite((double)number))
        fputs("null", out);
    else if (fabsl(number) >= LARGEST_PLAIN_COUNT)
        fprintf(out, "\"%.0Lf\"", number);
    else if (number == (long long)number)
        fprintf(out, "%lld", (long long)number);
    else
        fprintf(out, "%.15g", (double)number);
}

static void write_numbers(FILE *out, const long double *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (i)
            putc(',', out);
        write_number(out, numbers[i]);
    }
}

#define WRITE_NUMBERS(out, ...)                                                                    \
    write_numbers(out, (const long double[]){__VA_ARGS__},                                         \
                  sizeof((const long double[]){__VA_ARGS__}) / sizeof(long double))

/* Writes `before`, which is JSON, and then a string. */
static void write_string(FILE *out, const char *before, const char *text)
{
    fputs(before, out);
    escape_json(out, text);
}

static void write_strings(FILE *out, const char *key, const struct strlist *list)
{
    fprintf(out, ",\"%s\":[", key);
    for (size_t i = 0; i < list->count; i++)
        write_string(out, i ? "," : "", list->items[i]);
    putc(']', out);
}

static void write_value(FILE *out, const struct value *value)
{
    if (value->state == VALUE_ELSEWHERE) {
        fprintf(out, "{\"elsewhere\":%d}", value->unit);
    } else if (value->state == VALUE_ABSENT) {
        fprintf(out, "{\"absent\":%d", value->reason);
        if (value->unit)
            fprintf(out, ",\"unit\":%d", value->unit);
        putc('}', out);
    } else if (value->coverage == 1 && !value->unit && value->span == 0) {
        write_number(out, value->number);
    } else {
        fputs("{\"value\":", out);
        write_number(out, value->number);
        fprintf(out, ",\"coverage\":%.7g,\"unit\":%d", value->coverage, value->unit);
        if (value->span != 0)
            fprintf(out, ",\"span\":%.9g", value->span);
        putc('}', out);
    }
}

static void write_values(FILE *out, const struct value *values, size_t count)
{
    putc('[', out);
    for (size_t i = 0; i < count; i++) {
        if (i)
            putc(',', out);
        write_value(out, &values[i]);
    }
    putc(']', out);
}

static void write_text(FILE *out, const struct result *result, size_t number)
{
    escape_json(out, result_string(result, (int32_t)number));
}

static void write_note(FILE *out, const struct result *result, size_t number)
{
    escape_json(out, result->notes.items[number]);
}

void runfile_write_machine(FILE *out, const struct result *result, size_t number)
{
    const struct result_machine *machine = &result->machines[number];
    write_string(out, "{\"cpu_name\":", machine->cpu_name);
    write_string(out, ",\"cpu_type\":", machine->cpu_type);
    write_string(out, ",\"architecture\":", machine->architecture);
    fprintf(out, ",\"clock_hz\":%.0f,\"sockets\":%d,\"numa_domains\":%d,\"cpus\":[",
            machine->clock_hz, machine->sockets, machine->numa_domains);
    for (size_t i = 0; i < machine->cpu_count; i++) {
        const struct result_cpu *cpu = &machine->cpus[i];
        fprintf(out, "%s[%d,%d,%d,%d,%d,%d]", i ? "," : "", cpu->id, cpu->core, cpu->die, cpu->llc,
                cpu->numa, cpu->socket);
    }
    fputs("]}", out);
}

void runfile_write_group(FILE *out, const struct result *result, size_t number)
{
    const struct result_group *group = &result->groups[number];
    write_string(out, "{\"name\":", group->name);
    fputs(",\"events\":[", out);
    for (size_t i = 0; i < group->event_count; i++) {
        write_string(out, i ? ",[" : "[", group->events[i].name);
        write_string(out, ",", group->events[i].counter);
        fputs(group->events[i].shared ? ",true" : ",false", out);
        if (group->events[i].share_of)
            fprintf(out, ",%d", group->events[i].share_of);
        putc(']', out);
    }
    fputs("],\"metrics\":[", out);
    for (size_t i = 0; i < group->metric_count; i++) {
        write_string(out, i ? ",[" : "[", group->metrics[i].name);
        write_string(out, ",", group->metrics[i].formula);
        putc(']', out);
    }
    fputs("]}", out);
}

static void write_region(FILE *out, const struct result *result, size_t number)
{
    const struct result_region *region = &result->regions[number];
    write_string(out, "[", region->name);
    write_string(out, ",", REGION_KIND_WORDS[region->kind]);
    write_string(out, ",", region->file);
    fprintf(out, ",%d", region->line);
    write_string(out, ",", region->label);
    putc(']', out);
}

static void write_path(FILE *out, const struct result *result, size_t number)
{
    fprintf(out, "[%d,%d]", result->paths[number].parent, result->paths[number].region);
}

static void write_ceiling(FILE *out, const struct result *result, size_t number)
{
    const struct result_ceiling *ceiling = &result->ceilings[number];
    write_string(out, "{\"name\":", result_string(result, ceiling->name));
    write_string(out, ",\"kernel\":", result_string(result, ceiling->kernel));
    fprintf(out,
            ",\"bandwidth\":%s,\"cpu_count\":%d,\"rate\":", ceiling->bandwidth ? "true" : "false",
            ceiling->cpu_count);
    write_number(out, ceiling->rate);
    putc('}', out);
}

static void write_new(struct runfile_writer *writer, const char *key, size_t *written, size_t count,
                      void (*write)(FILE *, const struct result *, size_t))
{
    if (*written == count)
        return;
    fprintf(writer->out, ",\"%s\":", key);
    for (char before = '['; *written < count; before = ',') {
        putc(before, writer->out);
        write(writer->out, writer->result, (*written)++);
    }
    putc(']', writer->out);
}

/* Adds the definitions that the file lacks so far. Then ends the record, and leaves the C locale.
 */
static void end_record(struct runfile_writer *writer, locale_t outer)
{
    const struct result *result = writer->result;
    write_new(writer, "strings", &writer->strings, result_string_count(result), write_text);
    write_new(writer, "machines", &writer->machines, result->machine_count, runfile_write_machine);
    write_new(writer, "groups", &writer->groups, result->group_count, runfile_write_group);
    write_new(writer, "regions", &writer->regions, result->region_count, write_region);
    write_new(writer, "paths", &writer->paths, result->path_count, write_path);
    write_new(writer, "ceilings", &writer->ceilings, result->ceiling_count, write_ceiling);
    write_new(writer, "notes", &writer->notes, result->notes.count, write_note);
    fputs("}\n", writer->out);
    uselocale(outer);
}

/* Enters the C locale, and returns the one to go back to. */
static locale_t begin_record(struct runfile_writer *writer, const char *kind)
{
    fprintf(writer->out, "{\"record\":\"%s\"", kind);
    return uselocale(number_locale());
}

void runfile_begin(struct runfile_writer *writer, const struct result *result, FILE *out)
{
    *writer = (struct runfile_writer){.result = result, .out = out};
    locale_t outer = begin_record(writer, "header");
    fprintf(out,
            ",\"format\":%d,\"producer\":\"%s\",\"start_time\":%" PRId64 ",\"expected_ranks\":%d",
            RUNFILE_FORMAT, PACKAGE_STRING, result->start_time, result->expected_ranks);
    write_strings(out, "command", &result->command);
    end_record(writer, outer);
}

void runfile_write_intervals(struct runfile_writer *writer, const struct result_rank *rank)
{
    for (size_t i = 0; i < rank->interval_count; i++) {
        const struct result_interval *interval = &rank->intervals[i];
        locale_t outer = begin_record(writer, "interval");
        fprintf(writer->out, ",\"end\":%.15g,\"group\":%d,\"values\":", interval->end,
                interval->group);
        write_values(writer->out, interval->values,
                     rank->place_count * result_value_count(writer->result, interval->group));
        end_record(writer, outer);
    }
}

static void write_row(FILE *out, const struct result *result, const struct result_row *row)
{
    size_t count = result_value_count(result, row->group);
    fprintf(out, "[%d,%d,%u,", row->path, row->group, row->flags);
    WRITE_NUMBERS(out, row->calls, row->untimed_calls);
    putc(',', out);
    write_values(out, row->values, count);
    if (row->exclusive) {
        putc(',', out);
        write_number(out, row->child_calls);
        putc(',', out);
        write_values(out, row->exclusive, count);
    }
    putc(']', out);
}

static void write_place(FILE *out, const struct result *result, const struct result_place *place)
{
    fprintf(out, "{\"kind\":\"%s\",\"cpu\":%d,\"thread\":%d,\"partial_paths\":%s,\"rows\":[",
            PLACE_KIND_WORDS[place->kind], place->cpu, place->thread,
            place->partial_paths ? "true" : "false");
    for (size_t i = 0; i < place->row_count; i++) {
        if (i)
            putc(',', out);
        write_row(out, result, &place->rows[i]);
    }
    fputs("],\"user_events\":[", out);
    for (size_t i = 0; i < place->user_event_count; i++) {
        const struct result_user_event *event = &place->user_events[i];
        fputs(i ? ",[" : "[", out);
        WRITE_NUMBERS(out, event->name, event->count, event->minimum, event->maximum, event->sum,
                      event->sum_of_squares);
        putc(']', out);
    }
    fputs("]}", out);
}

void runfile_write_rank(struct runfile_writer *writer, const struct result_rank *rank)
{
    FILE *out = writer->out;
    runfile_write_intervals(writer, rank);
    locale_t outer = begin_record(writer, "rank");
    fprintf(out, ",\"rank\":%d,\"repeat\":%d,\"machine\":%d,\"exit_status\":%d", rank->rank,
            rank->repeat, rank->machine, rank->exit_status);
    write_string(out, ",\"host\":", result_string(writer->result, rank->host));
    write_strings(out, "metadata", &rank->metadata);
    fputs(",\"places\":[", out);
    for (size_t i = 0; i < rank->place_count; i++) {
        if (i)
            putc(',', out);
        write_place(out, writer->result, &rank->places[i]);
    }
    fputs("],\"messages\":[", out);
    for (size_t i = 0; i < rank->message_count; i++) {
        fputs(i ? ",[" : "[", out);
        WRITE_NUMBERS(out, rank->messages[i].peer, rank->messages[i].count,
                      rank->messages[i].bytes);
        putc(']', out);
    }
    putc(']', out);
    writer->ranks++;
    end_record(writer, outer);
}

void runfile_end(struct runfile_writer *writer)
{
    locale_t outer = begin_record(writer, "end");
    fprintf(writer->out, ",\"ranks\":%zu", writer->ranks);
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
