#include "result/live/events.h"

#include "base/json.h"
#include "base/keyed.h"
#include "result/live/event_format.h"
#include "result/sampled.h"
#include "symbols/inlines.h"
#include "symbols/loops.h"

#include <inttypes.h>
#include <stdio.h>

/* Below that share of the time, scaling a counter up would be guesswork. */
static const double LEAST_COVERAGE = 0.05;

struct events_row {
    enum sampled_scope scope;
    char *routine;
    const char *file;
    int line, last_line;
    uint64_t *samples; /* by counter */
};

struct events_writer {
    const struct live_samples *samples;
    struct resolver *resolver;
    struct json json;
    bool failed;

    const struct live_entry **objects;
    const struct samples_counter **counters;
    size_t object_count, counter_count;
    struct loop_finder finder;
    struct keyset keys; /* numbers `rows` */
    struct events_row *rows;
    size_t row_count;
};

/* The next entry of a type after `entry`, or the first after NULL. It stops at any damage. */
static const void *next_entry(const struct live_samples *samples, const void *entry,
                              enum samples_type type, size_t size)
{
    const struct live_entry *it = entry;
    size_t at =
        it ? (size_t)((const char *)it - samples->bytes) + it->size : sizeof(struct samples_header);
    for (; at + sizeof *it <= samples->size; at += it->size) {
        it = (const void *)(samples->bytes + at);
        if (it->size < sizeof *it || it->size > samples->size - at || it->size % sizeof(uint64_t))
            return NULL;
        if (it->type == type && it->size >= size)
            return it;
    }
    return NULL;
}

#define EACH(writer, kind, name, type)                                                             \
    for (const struct kind *(name) = NULL;                                                         \
         ((name) = next_entry((writer)->samples, name, type, sizeof *(name)));)

/* The string at `text` if it ends within the entry; else "". */
static const char *text_in(const struct live_entry *entry, const char *text)
{
    const char *end = (const char *)entry + entry->size;
    return text < end && memchr(text, 0, (size_t)(end - text)) ? text : "";
}

/* ---- Names ---- */

struct code {
    const char *path;
    struct object *object; /* NULL unless the address is known */
    uint64_t address;
};

static struct code code_at(struct events_writer *writer, int64_t number, uint64_t offset)
{
    if (number < 0 || (size_t)number >= writer->object_count)
        return (struct code){"[unknown]"};
    const struct live_entry *entry = writer->objects[number];
    struct code code = {text_in(entry, (const char *)(entry + 1))};
    const char *build = *code.path ? text_in(entry, code.path + strlen(code.path) + 1) : "";
    code.object = *build ? resolver_build(writer->resolver, code.path, build) : NULL;
    if (code.object && !object_address_of_offset(code.object, offset, &code.address))
        code.object = NULL;
    return code;
}

/* ---- Groups ---- */

static void count_in(struct events_writer *writer, struct events_row wanted,
                     const struct samples_hits *hits)
{
    SCOPED(strlist_clear) struct strlist key = {0};
    wanted.file = wanted.file ? wanted.file : "";
    strlist_addf(&key, "%d %d %s\n%s", wanted.scope, wanted.line, wanted.file, wanted.routine);
    struct events_row *row =
        key.failed ? NULL : KEYED_TEXT(&writer->keys, *key.items, writer->rows, writer->row_count);
    if (row && writer->keys.added) {
        *row = wanted;
        row->routine = strdup(wanted.routine);
        row->samples = array_new(writer->counter_count, sizeof *row->samples);
    }
    if (!row || !row->routine || !row->samples) {
        writer->failed = true;
        return;
    }
    row->samples[hits->spot.counter] += hits->samples;
    if (wanted.last_line > row->last_line)
        row->last_line = wanted.last_line;
}

/* The versions that a compiler has made of one source loop share a row. */
static void count_in_loop(struct events_writer *writer, struct code code,
                          const struct samples_hits *hits)
{
    SCOPED(strlist_clear) struct strlist name = {0};
    long number = loop_finder_at(&writer->finder, code.object, code.address);
    if (number < 0)
        return;
    const struct machine_loop *loop = &writer->finder.loops[number];
    if (loop->file)
        strlist_add(&name, loop->routine);
    else
        strlist_addf(&name, "%s+0x%" PRIx64, loop->routine, loop->offset);
    writer->failed |= name.failed;
    if (!name.failed)
        count_in(
            writer,
            (struct events_row){SAMPLED_LOOP, *name.items, loop->file, loop->line, loop->last_line},
            hits);
}

static void add_hits(struct events_writer *writer, const struct samples_hits *hits)
{
    char unresolved[PATH_MAX + sizeof "UNRESOLVED "];
    struct code code = code_at(writer, hits->spot.object, hits->spot.offset);
    const struct routine *routine =
        code.object ? object_routine_at(code.object, code.address) : NULL;
    count_in(writer, (struct events_row){SAMPLED_PROGRAM, ""}, hits);
    if (!routine) {
        snprintf(unresolved, sizeof unresolved, "UNRESOLVED %s", code.path);
        count_in(writer, (struct events_row){SAMPLED_FUNCTION, unresolved}, hits);
        return;
    }
    count_in_loop(writer, code, hits);
    count_in(writer,
             (struct events_row){SAMPLED_FUNCTION, (char *)routine->name,
                                 routine->file ? routine->file : code.path, routine->line},
             hits);
}

/* How much one sample stands for. */
static double weight_of(const struct events_writer *writer, const struct samples_term *term)
{
    const struct samples_counter *counter = writer->counters[term->counter];
    return term->scale * (double)counter->period / fmax(counter->coverage, LEAST_COVERAGE);
}

static const char *fault_of(const struct events_writer *writer, const struct samples_term *term)
{
    if (term->fault == SAMPLES_OVERRUN)
        return "samples were lost or held back; raise TAU_EBS_PERIOD";
    if (term->fault == SAMPLES_UNSERVED)
        return "threads ran on cores that lack it";
    return writer->counters[term->counter]->coverage >= LEAST_COVERAGE
               ? ""
               : "it hardly got a counter; measure fewer events at once";
}

static void write_row(struct json *json, const struct events_row *row,
                      const struct samples_term *terms, size_t term_count)
{
    json_open(json, NULL, '[');
    json_integer(json, NULL, row->scope);
    json_text(json, NULL, row->routine);
    json_text(json, NULL, row->file);
    json_integer(json, NULL, row->line);
    json_integer(json, NULL, row->last_line);
    for (size_t i = 0; i < term_count; i++)
        json_number(json, NULL, row->samples[terms[i].counter]);
    json_close(json, ']');
}

static void write_group(struct events_writer *writer, const struct live_entry *group)
{
    struct json *json = &writer->json;
    const void *end = next_entry(writer->samples, group, SAMPLES_GROUP, 0);
    SCOPED_FREE struct samples_term *terms = NULL;
    size_t term_count = 0;
    json_open(json, NULL, '{');
    json_text(json, "description", text_in(group, (const char *)(group + 1)));
    json_open(json, "terms", '[');
    for (const struct samples_term *term = (const void *)group;
         (term = next_entry(writer->samples, term, SAMPLES_TERM, sizeof *term)) &&
         (!end || (const void *)term < end);) {
        if ((size_t)term->counter >= writer->counter_count)
            continue;
        writer->failed |= ARRAY_PUSH(terms, term_count, *term) < 0;
        json_open(json, NULL, '[');
        json_integer(json, NULL, term->event);
        json_number(json, NULL, weight_of(writer, term));
        json_text(json, NULL, fault_of(writer, term));
        json_close(json, ']');
    }
    json_close(json, ']');
    json_open(json, "rows", '[');
    for (size_t i = 0; i < writer->row_count && !writer->failed; i++)
        write_row(json, &writer->rows[i], terms, term_count);
    json_close(json, ']');
    json_close(json, '}');
}

/* ---- Pages ---- */

static void write_amounts(struct json *json, const char *key, const struct samples_mapping *entry)
{
    json_open(json, key, '[');
    for (size_t i = 0; i < samples_node_count(entry); i++)
        json_number(json, NULL, entry->amounts[i]);
    json_close(json, ']');
}

static void write_mapping(struct events_writer *writer, const struct samples_mapping *mapping)
{
    struct json *json = &writer->json;
    struct code code = code_at(writer, mapping->object, mapping->offset);
    struct inline_chain chain;
    char name[sizeof mapping->name + 1] = "";
    memcpy(name, mapping->name, sizeof mapping->name);
    json_open(json, NULL, '{');
    json_number(json, "start", mapping->start);
    json_text(json, "name", name);
    write_amounts(json, "bytes", mapping);
    if (code.object && inline_chain_at(code.object, code.address, &chain)) {
        json_text(json, "routine", chain.frames[chain.own].name);
        json_text(json, "file", chain.frames[chain.own].file);
        json_integer(json, "line", chain.frames[chain.own].line);
    } else if (mapping->object != LIVE_NONE) {
        json_text(json, "routine", basename(code.path));
    }
    json_close(json, '}');
}

/* ---- The whole ---- */

static void write_all(struct events_writer *writer)
{
    struct json *json = &writer->json;
    EACH(writer, live_entry, object, SAMPLES_OBJECT)
    writer->failed |= ARRAY_PUSH(writer->objects, writer->object_count, object) < 0;
    EACH(writer, samples_counter, counter, SAMPLES_COUNTER)
    writer->failed |= ARRAY_PUSH(writer->counters, writer->counter_count, counter) < 0;
    EACH(writer, samples_hits, hits, SAMPLES_HITS)
    if ((size_t)hits->spot.counter < writer->counter_count)
        add_hits(writer, hits);
    json_open(json, NULL, '{');
    json_open(json, "groups", '[');
    EACH(writer, live_entry, group, SAMPLES_GROUP)
    write_group(writer, group);
    json_close(json, ']');
    const struct samples_mapping *times =
        next_entry(writer->samples, NULL, SAMPLES_NODE_TIMES, sizeof *times);
    if (times)
        write_amounts(json, "node_times", times);
    json_open(json, "mappings", '[');
    EACH(writer, samples_mapping, mapping, SAMPLES_MAPPING)
    if (mapping->size)
        write_mapping(writer, mapping);
    json_close(json, ']');
    json_close(json, '}');
}

int live_events_text(char **text, const struct live_samples *samples, struct resolver *resolver,
                     struct error *err)
{
    size_t size;
    if (!next_entry(samples, NULL, SAMPLES_GROUP, 0) &&
        !next_entry(samples, NULL, SAMPLES_MAPPING, 0))
        return 0;
    struct events_writer writer = {
        samples, resolver, {open_memstream(text, &size)}, .finder = {.scalable_bits = 128}};
    if (!writer.json.out)
        return error_no_memory(err);
    write_all(&writer);
    writer.failed |= fclose(writer.json.out) != 0 || writer.finder.failed;
    loop_finder_clear(&writer.finder);
    for (size_t i = 0; i < writer.row_count; i++) {
        free(writer.rows[i].routine);
        free(writer.rows[i].samples);
    }
    free(writer.rows);
    free(writer.objects);
    free(writer.counters);
    keyset_clear(&writer.keys);
    return writer.failed ? error_no_memory(err) : 0;
}
