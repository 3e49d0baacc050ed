#include "result/runfile/definitions.h"

#include "base/array.h"
#include "base/secrets.h"
#include "result/runfile/words.h"

#include <string.h>

static int32_t read_string(struct runfile_reader *reader, const cJSON *item)
{
    const char *text = field_text(reader, item, "a string");
    return reader->failed ? -1 : result_text(reader->result, text, reader->err);
}

static int32_t read_machine(struct runfile_reader *reader, const cJSON *item)
{
    SCOPED_FREE struct result_cpu *cpus = NULL;
    struct result_machine machine = {
        .cpu_name = field_text(reader, member(item, "cpu_name"), "cpu_name"),
        .cpu_type = field_text(reader, member(item, "cpu_type"), "cpu_type"),
        .architecture = field_text(reader, member(item, "architecture"), "architecture"),
        .clock_hz = (double)field_count(reader, member(item, "clock_hz"), "clock_hz"),
        .sockets = field_integer(reader, member(item, "sockets"), 0, "sockets"),
        .numa_domains = field_integer(reader, member(item, "numa_domains"), 0, "numa_domains"),
    };
    for (item = field_elements(reader, member(item, "cpus"), "cpus"); item; item = item->next) {
        const cJSON *field = field_elements(reader, item, "a CPU");
        struct result_cpu *cpu = ARRAY_APPEND(cpus, machine.cpu_count);
        if (!reader_allocated(reader, cpu))
            break;
        int *numbers[] = {&cpu->id, &cpu->core, &cpu->die, &cpu->llc, &cpu->numa, &cpu->socket};
        for (size_t i = 0; i < ARRAY_LENGTH(numbers); i++)
            *numbers[i] = field_integer(reader, next_element(&field), RESULT_NONE, "a CPU");
    }
    machine.cpus = cpus;
    if (reader->known_cpus && !cpus) {
        machine.cpus = reader->known_cpus;
        machine.cpu_count = reader->known_cpu_count;
    }
    reader->known_cpus = NULL;
    return reader->failed ? -1 : result_machine(reader->result, &machine, reader->err);
}

static int32_t read_group(struct runfile_reader *reader, const cJSON *definition)
{
    SCOPED_FREE struct result_event *events = NULL;
    SCOPED_FREE struct result_metric *metrics = NULL;
    struct result_group group = {field_text(reader, member(definition, "name"), "a group's name")};
    const cJSON *item = field_elements(reader, member(definition, "events"), "events");
    for (; item; item = item->next) {
        const cJSON *field = field_elements(reader, item, "an event");
        struct result_event *event = ARRAY_APPEND(events, group.event_count);
        if (!reader_allocated(reader, event))
            break;
        event->name = field_text(reader, next_element(&field), "an event's name");
        event->counter = field_text(reader, next_element(&field), "an event's counter");
        event->shared = cJSON_IsTrue(next_element(&field));
        event->share_of = field ? (uint16_t)field_integer(reader, field, 0, "an event's whole") : 0;
    }
    for (size_t i = 0; i < group.event_count; i++)
        if (events[i].share_of >= ROW_EVENTS + group.event_count)
            reader_reject(reader, "an event's whole");
    item = field_elements(reader, member(definition, "metrics"), "metrics");
    for (; item; item = item->next) {
        const cJSON *field = field_elements(reader, item, "a metric");
        struct result_metric *metric = ARRAY_APPEND(metrics, group.metric_count);
        if (!reader_allocated(reader, metric))
            break;
        metric->name = field_text(reader, next_element(&field), "a metric's name");
        metric->formula = field_text(reader, next_element(&field), "a metric's formula");
        metric->words = field ? field_text(reader, field, "a metric's meaning") : NULL;
    }
    group.events = events;
    group.metrics = metrics;
    return reader->failed ? -1 : result_group(reader->result, &group, reader->err);
}

static int32_t read_region(struct runfile_reader *reader, const cJSON *item)
{
    const cJSON *field = field_elements(reader, item, "a region");
    struct result_region region = {field_text(reader, next_element(&field), "a region's name")};
    region.kind = field_word(reader, next_element(&field), REGION_KIND_WORDS, "a region's kind");
    region.file = field_text(reader, next_element(&field), "a region's file");
    region.line = field_integer(reader, next_element(&field), INT32_MIN, "a region's line");
    region.label = field_text(reader, field, "a region's label");
    return reader->failed ? -1 : result_region(reader->result, &region, reader->err);
}

static int32_t read_path(struct runfile_reader *reader, const cJSON *item)
{
    const cJSON *field = field_elements(reader, item, "a path");
    const cJSON *above = next_element(&field);
    int32_t parent = field_integer(reader, above, RESULT_NONE, "a path's parent");
    if (parent != RESULT_NONE)
        parent = field_reference(reader, above, &reader->paths, "a path's parent");
    int32_t region = field_reference(reader, field, &reader->regions, "a path's region");
    return reader->failed ? -1 : result_path(reader->result, parent, region, reader->err);
}

static void read_numbered(struct runfile_reader *reader, const cJSON *record, const char *key,
                          struct numbering *numbering,
                          int32_t (*read)(struct runfile_reader *, const cJSON *))
{
    const cJSON *item = field_elements(reader, member(record, key), key);
    for (; item; item = item->next) {
        int32_t number = read(reader, item);
        if (!reader_require(reader, number >= 0))
            return;
        int32_t *slot = ARRAY_APPEND(numbering->numbers, numbering->count);
        if (!reader_allocated(reader, slot))
            return;
        *slot = number;
    }
}

static void read_ceiling(struct runfile_reader *reader, const cJSON *item)
{
    struct result *result = reader->result;
    struct result_ceiling ceiling = {
        .name = read_string(reader, member(item, "name")),
        .kernel = read_string(reader, member(item, "kernel")),
        .bandwidth = cJSON_IsTrue(member(item, "bandwidth")),
        .rate = (double)field_number(reader, member(item, "rate"), "a ceiling's rate"),
        .cpu_count = field_integer(reader, member(item, "cpu_count"), 0, "cpu_count"),
    };
    if (!reader_require(reader, ceiling.name >= 0 && ceiling.kernel >= 0) || reader->failed)
        return;
    struct result_ceiling *slot = ARRAY_APPEND(result->ceilings, result->ceiling_count);
    if (reader_allocated(reader, slot))
        *slot = ceiling;
}

/* Files from before notes had codes have only the wording of those releases. */
static struct result_note code_of_old_note(struct result *result, const char *text)
{
    static const struct {
        const char *words;
        enum note_code code;
    } wordings[] = {{"functions that were open are cut short: ", NOTE_CUT_SHORT},
                    {" is an estimate: its counters took turns", NOTE_ESTIMATE},
                    {" not measured: ", NOTE_ABSENCE},
                    {"some values are absent: ", NOTE_ABSENCE}};
    for (size_t i = 0; i < ARRAY_LENGTH(wordings); i++) {
        const char *at = strstr(text, wordings[i].words);
        if (at && wordings[i].code == NOTE_ABSENCE)
            return (struct result_note){NOTE_ABSENCE,
                                        result_reason(result, at + strlen(wordings[i].words))};
        if (at)
            return (struct result_note){wordings[i].code};
    }
    return (struct result_note){0};
}

/* `code` may be NULL. One that a later release added is read as free text. */
static void read_note(struct runfile_reader *reader, const cJSON *item, const cJSON *code)
{
    const char *text = field_text(reader, item, "a note");
    struct result_note note =
        code ? (struct result_note){0} : code_of_old_note(reader->result, text);
    const cJSON *field = field_elements(reader, code, "a note's code");
    const char *word = code ? field_text(reader, next_element(&field), "a note's code") : "";
    for (enum note_code known = 0; NOTE_CODE_WORDS[known]; known++)
        if (strcmp(word, NOTE_CODE_WORDS[known]) == 0)
            note.code = known;
    if (code && note.code == NOTE_ABSENCE)
        note.reason = result_reason(reader->result, field_text(reader, field, "a note's reason"));
    if (!reader->failed && result_add_note(reader->result, note, "%s", text) < 0)
        reader_allocated(reader, NULL);
}

void read_definitions(struct runfile_reader *reader, const cJSON *record)
{
    read_numbered(reader, record, "strings", &reader->strings, read_string);
    read_numbered(reader, record, "machines", &reader->machines, read_machine);
    read_numbered(reader, record, "groups", &reader->groups, read_group);
    read_numbered(reader, record, "regions", &reader->regions, read_region);
    read_numbered(reader, record, "paths", &reader->paths, read_path);
    const cJSON *item = field_elements(reader, member(record, "ceilings"), "ceilings");
    for (; item && !reader->failed; item = item->next)
        read_ceiling(reader, item);
    item = field_elements(reader, member(record, "notes"), "notes");
    const cJSON *code = field_elements(reader, member(record, "note_codes"), "note_codes");
    for (; item && !reader->failed; item = item->next)
        read_note(reader, item, next_element(&code));
}

void read_run(struct runfile_reader *reader, const cJSON *record)
{
    struct result *result = reader->result;
    uint64_t start_time = field_count(reader, member(record, "start_time"), "start_time");
    int expected = field_integer(reader, member(record, "expected_ranks"), 0, "expected_ranks");
    struct run_id run;
    if (run_id_parse(cJSON_GetStringValue(member(record, "run")), &run))
        result_add_run(result, run);
    if (!result->start_time && start_time <= INT64_MAX)
        result->start_time = (int64_t)start_time;
    if (expected > result->expected_ranks)
        result->expected_ranks = expected;
    if (!result->command.count)
        field_strings(reader, member(record, "command"), &result->command, "the command");
    secrets_hide_command(&result->command);
}
