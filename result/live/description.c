#include "result/live/description.h"

#include "base/array.h"
#include "base/json.h"
#include "result/runfile.h"
#include "result/runfile/definitions.h"

#include <stdlib.h>

char *description_write(const struct description *description, const struct result *result)
{
    char *text = NULL;
    size_t size;
    struct json json = {open_memstream(&text, &size)};
    if (!json.out)
        return NULL;
    json_open(&json, NULL, '{');
    json_integer(&json, "start_time", result->start_time);
    json_integer(&json, "expected_ranks", result->expected_ranks);
    json_texts(&json, "command", &result->command);
    runfile_write_notes(&json, result, 0);
    json_open(&json, "machines", '[');
    runfile_write_machine(&json, result, (size_t)description->machine);
    json_close(&json, ']');
    json_open(&json, "groups", '[');
    for (size_t i = 0; i < description->group_count; i++)
        runfile_write_group(&json, result, (size_t)description->groups[i].number);
    json_close(&json, ']');
    json_open(&json, "reasons", '[');
    for (size_t i = 0; i < description->group_count; i++)
        json_texts(&json, NULL, &description->groups[i].reasons);
    json_close(&json, ']');
    json_open(&json, "cpus", '[');
    for (size_t i = 0; i < description->cpu_count; i++)
        json_integer(&json, NULL, description->cpus[i]);
    json_close(&json, ']');
    json_finish(&json);
    if (fclose(json.out) == 0)
        return text;
    free(text);
    return NULL;
}

static void read_cpu(struct description *description, struct runfile_reader *reader,
                     const cJSON *item)
{
    int *cpu = ARRAY_APPEND(description->cpus, description->cpu_count);
    if (reader_allocated(reader, cpu))
        *cpu = field_integer(reader, item, RESULT_NONE, "a CPU");
}

/* Returns the list for its reasons, or NULL. */
static struct strlist *add_group(struct description *description, struct runfile_reader *reader,
                                 int32_t number)
{
    struct described_group *group = ARRAY_APPEND(description->groups, description->group_count);
    if (!reader_allocated(reader, group))
        return NULL;
    group->number = number;
    return &group->reasons;
}

static void read_choices(struct description *description, struct runfile_reader *reader,
                         const cJSON *head)
{
    const cJSON *item = field_elements(reader, member(head, "reasons"), "reasons");
    for (size_t i = 0; i < reader->groups.count; i++) {
        struct strlist *reasons = add_group(description, reader, reader->groups.numbers[i]);
        if (reasons)
            field_strings(reader, next_element(&item), reasons, "reasons");
    }
    for (item = field_elements(reader, member(head, "cpus"), "cpus"); item; item = item->next)
        read_cpu(description, reader, item);
}

/*
 * In formats 1 and 2 the description is a run file. Its second line is a rank with a place for each
 * CPU. The first place has a row for each -g group, whose absent values point to the reasons.
 */
static void read_old_choices(struct description *description, struct runfile_reader *reader,
                             const cJSON *strings, const char *line)
{
    enum { GROUP_FIELD = 1, VALUES_FIELD = 5 };
    cJSON *rank = cJSON_Parse(line);
    const cJSON *place = field_elements(reader, member(rank, "places"), "places");
    const cJSON *row = field_elements(reader, member(place, "rows"), "rows");
    for (; row; row = row->next) {
        int32_t group = field_reference(reader, cJSON_GetArrayItem(row, GROUP_FIELD),
                                        &reader->groups, "a group");
        struct strlist *reasons = add_group(description, reader, group);
        const cJSON *value = cJSON_GetArrayItem(cJSON_GetArrayItem(row, VALUES_FIELD), ROW_EVENTS);
        for (; reasons && value; value = value->next) {
            int number = field_integer(reader, member(value, "absent"), 0, "a reason");
            strlist_add(reasons,
                        field_text(reader, cJSON_GetArrayItem(strings, number), "a reason"));
        }
    }
    if (!place)
        reader_reject(reader, "a CPU");
    for (; place; place = place->next)
        read_cpu(description, reader, member(place, "cpu"));
    cJSON_Delete(rank);
}

int description_read(struct description *description, const char *text, struct result *result,
                     struct error *err)
{
    struct runfile_reader reader = {result, .err = err};
    if (!text) {
        int32_t group = result_group(result, &(struct result_group){.name = "TIME"}, err);
        description->machine = result_machine(result, &(struct result_machine){0}, err);
        return group >= 0 && description->machine >= 0 && add_group(description, &reader, group)
                   ? 0
                   : -1;
    }
    const char *rest = "";
    cJSON *head = cJSON_ParseWithOpts(text, &rest, false);
    /* Only the old form has these three. They are not the run's, so they stay out of the result. */
    cJSON *strings = cJSON_DetachItemFromObject(head, "strings");
    cJSON_DeleteItemFromObject(head, "regions");
    cJSON_DeleteItemFromObject(head, "paths");
    read_run(&reader, head);
    read_definitions(&reader, head);
    if (strings)
        read_old_choices(description, &reader, strings, rest);
    else
        read_choices(description, &reader, head);
    if (reader.machines.count == 1)
        description->machine = reader.machines.numbers[0];
    else
        reader_reject(&reader, "the machine");
    for (size_t i = 0; i < description->group_count && !reader.failed; i++)
        if (description->groups[i].reasons.count !=
            result->groups[description->groups[i].number].event_count)
            reader_reject(&reader, "a reason");
    reader_clear(&reader);
    cJSON_Delete(strings);
    cJSON_Delete(head);
    return reader.failed ? error_context(err, "the record's description") : 0;
}

void description_clear(struct description *description)
{
    for (size_t i = 0; i < description->group_count; i++)
        strlist_clear(&description->groups[i].reasons);
    free(description->groups);
    free(description->cpus);
    *description = (struct description){0};
}
