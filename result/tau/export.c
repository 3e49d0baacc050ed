#include "result/tau/export.h"

#include "base/array.h"
#include "base/text.h"
#include "result/flat.h"
#include "result/tau/name.h"

#include <stdlib.h>
#include <string.h>

/* The frames of one sampled stack that a row's name shows. */
enum { MOST_SAMPLE_FRAMES = 256 };

/* Beside those of enum row_flag. The first is for a place that has gaps. */
enum { ROW_HAS_VALUE = 1 << 16, ROW_IS_CORRECTED = 1 << 17 };

struct exporter {
    struct tau_file *file;
    const struct result *result;
    const struct result_place *place;
    int32_t group;
    const struct tau_metric *metric;
    size_t depth;
    FILE *text; /* collects a timer's name, a 0 byte and its group */
    char *bytes;
    size_t size;
    bool by_phase, has_gaps, failed;
};

static double in_unit(const struct exporter *exporter, const struct total *total,
                      const struct value *values)
{
    if (exporter->has_gaps && !(total->flags & ROW_HAS_VALUE))
        return NAN;
    long double number = value_number(values[exporter->metric->value]) * exporter->metric->scale;
    /* Digits below a nanosecond are noise from the conversion. */
    return (double)(number < 1e12L ? roundl(number * 1000) / 1000 : number);
}

static struct tau_timer numbers_of(const struct exporter *exporter, const struct total *total)
{
    return (struct tau_timer){.calls = total->flags & ROW_NO_CALLS ? NAN : (double)total->calls,
                              .child_calls =
                                  total->flags & ROW_NO_CALLS ? NAN : (double)total->child_calls,
                              .exclusive = in_unit(exporter, total, total->exclusive),
                              .inclusive = in_unit(exporter, total, total->inclusive)};
}

/* The number of the collected text in `set`, or -1. Starts the next text. */
static long take_text(struct exporter *exporter, struct keyset *set)
{
    long number = fflush(exporter->text) ? -1 : keyset_add(set, exporter->bytes, exporter->size);
    rewind(exporter->text);
    exporter->failed |= number < 0;
    return number;
}

/* Adds `numbers` to the timer whose name was just written. Its group is `prefix` and `label`. */
static void add_timer(struct exporter *exporter, const char *prefix, const char *label,
                      struct tau_timer numbers)
{
    struct tau_file *file = exporter->file;
    fprintf(exporter->text, "%c%s%s", '\0', prefix, label);
    long number = take_text(exporter, &file->names);
    if (exporter->failed)
        return;
    if ((size_t)number == file->timer_count && !ARRAY_APPEND(file->timers, file->timer_count)) {
        exporter->failed = true;
        return;
    }
    struct tau_timer *timer = &file->timers[number];
    timer->name = keyset_key(&file->names, number);
    timer->group = timer->name + strlen(timer->name) + 1;
    tau_timer_add(timer, &numbers);
}

static const char *label_of(const struct result_region *region)
{
    return *region->label || region->kind == REGION_FUNCTION ? region->label : "TAU_USER";
}

/* Readers expect the holder's mark last. */
static const char *marks_of(const struct total *total)
{
    if (total->flags & ROW_IS_CORRECTED)
        return total->flags & ROW_HOLDS_UNTIMED ? TAU_CORRECTED_MARK TAU_HOLDER_MARK
                                                : TAU_CORRECTED_MARK;
    return total->flags & ROW_HOLDS_UNTIMED ? TAU_HOLDER_MARK : "";
}

static int first_group_length(const char *label)
{
    size_t length = strcspn(label, "|");
    while (length && label[length - 1] == ' ')
        length--;
    return (int)length;
}

static const struct result_region *region_at(const struct exporter *exporter, int32_t path)
{
    return &exporter->result->regions[exporter->result->paths[path].region];
}

/* Samples that came from TAU's files are spelled out already. */
static bool is_sampled(const struct exporter *exporter, const struct result_region *region)
{
    return region->kind == REGION_SAMPLE && !exporter->place->partial_paths;
}

/* For the timer whose name was just written. */
static void add_untimed(struct exporter *exporter, uint64_t calls)
{
    fputs(TAU_UNTIMED_MARK, exporter->text);
    add_timer(exporter, "", TAU_UNTIMED_GROUP,
              (struct tau_timer){.calls = (double)calls, .exclusive = NAN, .inclusive = NAN});
}

static void add_flat(struct exporter *exporter, const struct total *total)
{
    const struct result_region *region = &exporter->result->regions[total->region];
    bool throttled = total->flags & ROW_THROTTLED;
    bool corrected = total->flags & ROW_IS_CORRECTED;
    if (total->calls || total->inclusive[ROW_TIME].number > 0 || corrected ||
        (total->flags & ROW_OPEN && !total->untimed_calls) || region->kind == REGION_PROGRAM) {
        struct tau_timer numbers = numbers_of(exporter, total);
        if (numbers.calls == 0 && !corrected)
            numbers.calls = 1; /* the pass that is under way */
        tau_write_name(exporter->text, region);
        fputs(throttled ? TAU_THROTTLED_MARK : "", exporter->text);
        add_timer(exporter, throttled ? "TAU_DISABLE" : label_of(region), marks_of(total), numbers);
    }
    if (total->untimed_calls) {
        tau_write_name(exporter->text, region);
        add_untimed(exporter, total->untimed_calls);
    }
}

/* Writes the innermost `frames` timers of a path. */
static void write_path(struct exporter *exporter, int32_t path, size_t frames)
{
    const struct result_path *paths = exporter->result->paths;
    int32_t *chain = NULL;
    size_t length = 0;
    for (; path != RESULT_NONE && length < frames && !exporter->failed; path = paths[path].parent) {
        int32_t *link = ARRAY_APPEND(chain, length);
        if (link)
            *link = path;
        exporter->failed |= !link;
    }
    while (length--) {
        tau_write_name(exporter->text, region_at(exporter, chain[length]));
        fputs(length ? TAU_PATH_SEPARATOR : "", exporter->text);
    }
    free(chain);
}

static bool is_phase(const struct result_region *region)
{
    return strstr(region->label, TAU_PHASE_MARK);
}

/* The name of the second row of a timer that has a caller. */
static void write_path_row(struct exporter *exporter, int32_t path)
{
    const struct result_path *paths = exporter->result->paths;
    if (!exporter->by_phase) {
        write_path(exporter, path, exporter->depth);
        return;
    }
    int32_t phase = paths[path].parent;
    while (paths[phase].parent != RESULT_NONE && !is_phase(region_at(exporter, phase)))
        phase = paths[phase].parent;
    tau_write_name(exporter->text, region_at(exporter, phase));
    fputs(TAU_PATH_SEPARATOR, exporter->text);
    tau_write_name(exporter->text, region_at(exporter, path));
}

/* The path of the timer that a sample fell in, or RESULT_NONE. */
static int32_t context_of(const struct exporter *exporter, int32_t path)
{
    while (path != RESULT_NONE && region_at(exporter, path)->kind == REGION_SAMPLE)
        path = exporter->result->paths[path].parent;
    return path;
}

static void write_context(struct exporter *exporter, int32_t context, bool with_callers)
{
    if (with_callers) {
        write_path(exporter, context, exporter->depth > 1 ? exporter->depth - 1 : 1);
        fputs(TAU_PATH_SEPARATOR, exporter->text);
    }
    fputs("[CONTEXT] ", exporter->text);
    tau_write_name(exporter->text, region_at(exporter, context));
}

/* Writes the context and the sampled frames above `path`, each followed by the separator. */
static void write_sample_callers(struct exporter *exporter, int32_t path, size_t frames)
{
    int32_t parent = exporter->result->paths[path].parent;
    if (parent != RESULT_NONE && region_at(exporter, parent)->kind == REGION_SAMPLE && frames) {
        write_sample_callers(exporter, parent, frames - 1);
        if (region_at(exporter, parent)->role != REGION_INLINED)
            fputs(region_at(exporter, path)->role == REGION_INLINED ? "[SAMPLE] " : "[UNWIND] ",
                  exporter->text);
        tau_write_name(exporter->text, region_at(exporter, parent));
    } else if (context_of(exporter, parent) != RESULT_NONE) {
        write_context(exporter, context_of(exporter, parent), true);
    } else {
        return;
    }
    fputs(TAU_PATH_SEPARATOR, exporter->text);
}

/* Splits a frame's samples into its own and those of its callees. */
static void add_samples(struct exporter *exporter, const struct total *total)
{
    struct tau_timer all = numbers_of(exporter, total);
    bool inlined = exporter->result->regions[total->region].role == REGION_INLINED;
    const struct {
        const char *mark, *group;
        struct tau_timer numbers;
    } parts[] = {
        {"[UNWIND] ",
         "TAU_UNWIND",
         {.calls = all.child_calls, .inclusive = all.inclusive - all.exclusive}},
        {"[SAMPLE] ",
         "TAU_SAMPLE",
         {.calls = inlined ? 0 : (double)total->calls - all.child_calls,
          .exclusive = all.exclusive,
          .inclusive = all.exclusive}},
        {"", TAU_INLINED_GROUP, {.calls = inlined ? all.calls : 0, .inclusive = all.inclusive}},
    };
    for (size_t i = 0; i < ARRAY_LENGTH(parts); i++) {
        if (!(parts[i].numbers.calls > 0))
            continue;
        if (total->path != RESULT_NONE)
            write_sample_callers(exporter, total->path, MOST_SAMPLE_FRAMES);
        fputs(parts[i].mark, exporter->text);
        tau_write_name(exporter->text, &exporter->result->regions[total->region]);
        add_timer(exporter, parts[i].group, total->path != RESULT_NONE ? "|TAU_CALLPATH" : "",
                  parts[i].numbers);
    }
}

static void add_sample_path(struct exporter *exporter, const struct total *total)
{
    int32_t parent = exporter->result->paths[total->path].parent;
    if (parent == RESULT_NONE)
        return;
    struct tau_timer all = {.calls = (double)total->calls,
                            .inclusive = in_unit(exporter, total, total->inclusive)};
    for (int in_path = 0; in_path < 2 && context_of(exporter, parent) == parent; in_path++) {
        write_context(exporter, parent, in_path);
        add_timer(exporter, "TAU_SAMPLE_CONTEXT", in_path ? "|TAU_CALLPATH" : "", all);
    }
    add_samples(exporter, total);
}

/* Rows whose paths end alike share a timer; each sampled stack has its own. */
static void find_path_keys(struct exporter *exporter, int32_t *keys)
{
    struct keyset names = {0};
    for (size_t i = 0; i < exporter->place->row_count; i++) {
        int32_t path = exporter->place->rows[i].path;
        keys[i] = RESULT_NONE;
        if (is_sampled(exporter, region_at(exporter, path)))
            fprintf(exporter->text, "%c%d", '\0', path);
        else if (exporter->depth && exporter->result->paths[path].parent != RESULT_NONE)
            write_path_row(exporter, path);
        else
            continue;
        keys[i] = (int32_t)take_text(exporter, &names);
    }
    keyset_clear(&names);
}

static int add_paths(struct exporter *exporter, struct error *err)
{
    struct totals totals = {0};
    int32_t *keys = calloc(exporter->place->row_count + 1, sizeof *keys);
    if (!keys)
        return error_no_memory(err);
    find_path_keys(exporter, keys);
    int status = totals_by_key(&totals, exporter->result, exporter->place, keys, err);
    for (const struct total *total = totals.items; total < totals.items + totals.count; total++) {
        const struct result_region *region = &exporter->result->regions[total->region];
        if (total->group != exporter->group || !(total->calls || total->flags & ROW_NO_CALLS))
            continue;
        if (is_sampled(exporter, region)) {
            add_sample_path(exporter, total);
            continue;
        }
        write_path_row(exporter, total->path);
        SCOPED_FREE char *group = NULL;
        const char *label = label_of(region);
        int length = exporter->by_phase ? first_group_length(label) : (int)strlen(label);
        if (asprintf(&group, "%.*s%s", length, label, marks_of(total)) < 0)
            group = NULL;
        exporter->failed |= !group;
        add_timer(exporter, "TAU_CALLPATH|", group ? group : "", numbers_of(exporter, total));
    }
    totals_clear(&totals);
    free(keys);
    return status;
}

static uint64_t corrected_count(uint64_t count, double difference)
{
    return (uint64_t)fmin(fmax((double)count + difference, 0), 0x1p63);
}

static void correct_time(struct value *time, double difference)
{
    time->number = fmaxl(time->number + difference, 0);
}

bool tau_correct(struct total *total, const struct result_place *place)
{
    bool is_corrected = false;
    for (size_t i = 0; i < place->correction_count; i++) {
        const struct result_correction *by = &place->corrections[i];
        if (by->region != total->region)
            continue;
        total->calls = corrected_count(total->calls, by->calls);
        total->child_calls = corrected_count(total->child_calls, by->child_calls);
        correct_time(&total->inclusive[ROW_TIME], by->inclusive_seconds);
        correct_time(&total->exclusive[ROW_TIME], by->exclusive_seconds);
        is_corrected = true;
    }
    return is_corrected;
}

static int add_regions(struct exporter *exporter, struct error *err)
{
    struct totals totals;
    if (totals_by_region(&totals, exporter->result, exporter->place, err) < 0)
        return -1;
    for (struct total *total = totals.items; total < totals.items + totals.count; total++) {
        if (tau_correct(total, exporter->place))
            total->flags |= ROW_IS_CORRECTED;
        if (total->group == exporter->group)
            (is_sampled(exporter, &exporter->result->regions[total->region])
                 ? add_samples
                 : add_flat)(exporter, total);
    }
    totals_clear(&totals);
    return 0;
}

static bool lacks_value(const struct result_row *row, size_t value)
{
    return row->values[ROW_TIME].state != VALUE_ABSENT && row->values[value].state == VALUE_ABSENT;
}

/*
 * A file omits the timers that have no value, as most have none of a socket-wide counter. What they
 * used then belongs to their callers. So in a copy of the rows, each gets the sum of its callees.
 */
static void fill_gaps(const struct exporter *exporter, struct result_place *copy,
                      struct value *values, long double *below)
{
    const struct result *result = exporter->result;
    size_t value = exporter->metric->value, width = result_value_count(result, exporter->group);
    /* A row comes after that of its caller. */
    for (size_t i = copy->row_count; i-- > 0;) {
        struct result_row *row = memcpy(&copy->rows[i], &exporter->place->rows[i], sizeof *row);
        int32_t parent = result->paths[row->path].parent;
        if (row->group != exporter->group)
            continue;
        if (lacks_value(row, value)) {
            row->values = memcpy(values + i * width, row->values, width * sizeof *values);
            row->values[value] = value_measured(below[row->path]);
        } else {
            row->flags |= ROW_HAS_VALUE;
        }
        if (parent != RESULT_NONE)
            below[parent] += row->values[value].number;
    }
}

static int add_timers(struct exporter *exporter, struct error *err)
{
    const struct result_place *place = exporter->place;
    for (size_t i = 0; i < place->row_count && !place->partial_paths; i++)
        exporter->has_gaps |= place->rows[i].group == exporter->group &&
                              lacks_value(&place->rows[i], exporter->metric->value);
    if (!exporter->has_gaps)
        return add_regions(exporter, err) < 0 ? -1 : add_paths(exporter, err);
    struct result_place copy = *place;
    struct value *values = calloc(
        place->row_count * result_value_count(exporter->result, exporter->group), sizeof *values);
    long double *below = calloc(exporter->result->path_count, sizeof *below);
    copy.rows = calloc(place->row_count + 1, sizeof *copy.rows);
    int status = values && below && copy.rows ? 0 : error_no_memory(err);
    if (status == 0) {
        fill_gaps(exporter, &copy, values, below);
        exporter->place = &copy;
        status = add_regions(exporter, err) < 0 ? -1 : add_paths(exporter, err);
        exporter->place = place;
    }
    free(copy.rows);
    free(values);
    free(below);
    return status;
}

static void write_parameter(struct exporter *exporter, const struct result_parameter *parameter)
{
    const struct result_region *region = &exporter->result->regions[parameter->region];
    tau_write_name(exporter->text, region);
    fprintf(exporter->text, " [ <%s> = <%" PRId64 "> ]",
            result_string(exporter->result, parameter->name), parameter->value);
}

static void add_parameter(struct exporter *exporter, const struct result_parameter *parameter)
{
    const char *label = label_of(&exporter->result->regions[parameter->region]);
    SCOPED_FREE char *group = text_format("%.*s", first_group_length(label), label);
    struct total total = {.flags = ROW_HAS_VALUE,
                          .calls = parameter->calls,
                          .child_calls = parameter->child_calls,
                          .inclusive = parameter->values,
                          .exclusive = parameter->values +
                                       result_value_count(exporter->result, parameter->group)};
    exporter->failed |= !group;
    if (parameter->calls && group) {
        write_parameter(exporter, parameter);
        fputs("  ", exporter->text);
        add_timer(exporter, TAU_PARAMETER_GROUP " | ", group, numbers_of(exporter, &total));
    }
    if (parameter->untimed_calls) {
        write_parameter(exporter, parameter);
        add_untimed(exporter, parameter->untimed_calls);
    }
}

static void add_events(struct exporter *exporter)
{
    for (size_t i = 0; i < exporter->place->user_event_count && !exporter->failed; i++) {
        const struct result_user_event *own = &exporter->place->user_events[i];
        if (!own->count)
            continue;
        struct tau_event *event = ARRAY_APPEND(exporter->file->events, exporter->file->event_count);
        if (event)
            *event = (struct tau_event){result_string(exporter->result, own->name),
                                        (double)own->count,
                                        own->maximum,
                                        own->minimum,
                                        own->sum / (double)own->count,
                                        own->sum_of_squares};
        exporter->failed |= !event;
    }
}

/* The top rows cover the whole time. */
float tau_coverage(const struct result *result, const struct result_rank *rank, int32_t group,
                   const struct tau_metric *metric)
{
    float lowest = 1;
    for (const struct result_place *place = rank->places; place < rank->places + rank->place_count;
         place++)
        for (const struct result_row *row = place->rows; row < place->rows + place->row_count;
             row++)
            if (row->group == group && result->paths[row->path].parent == RESULT_NONE &&
                row->values[metric->value].state == VALUE_MEASURED)
                lowest = fminf(lowest, row->values[metric->value].coverage);
    return lowest;
}

int tau_export(struct tau_file *file, const struct result *result, const struct result_place *place,
               int32_t group, const struct tau_metric *metric, size_t callpath_depth,
               struct error *err)
{
    *file = (struct tau_file){.metric = metric->name};
    struct exporter exporter = {file, result, place, group, metric, callpath_depth};
    if (!(exporter.text = open_memstream(&exporter.bytes, &exporter.size)))
        return error_no_memory(err);
    exporter.by_phase = !place->partial_paths && place->row_count &&
                        is_phase(region_at(&exporter, place->rows->path));
    if (exporter.by_phase)
        exporter.depth = 2;
    int status = add_timers(&exporter, err);
    for (size_t i = 0; i < place->parameter_count; i++)
        if (place->parameters[i].group == group)
            add_parameter(&exporter, &place->parameters[i]);
    add_events(&exporter);
    fclose(exporter.text);
    free(exporter.bytes);
    if (status == 0 && exporter.failed)
        status = error_no_memory(err);
    if (status < 0)
        tau_file_clear(file);
    return status;
}
