#include "result/tau/import.h"

#include "base/keyed.h"
#include "result/loops.h"
#include "result/outcome.h"
#include "result/sampled.h"
#include "result/tau/name.h"
#include "result/waits/format.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

struct imported_thread {
    struct tau_import *import;
    struct result_place *place;
    int32_t group;
    struct keyset rows; /* by path */
    struct error *err;
};

static uint64_t count_of(double number)
{
    return number < 0x1p63 ? (uint64_t)(number + 0.5) : UINT64_MAX;
}

static size_t without_blanks(const char *text, size_t length)
{
    while (length && text[length - 1] == ' ')
        length--;
    return length;
}

static bool take_mark(const char *name, size_t *length, const char *mark)
{
    size_t size = strlen(mark);
    if (*length < size || memcmp(name + *length - size, mark, size) != 0)
        return false;
    *length = without_blanks(name, *length - size);
    return true;
}

static int32_t remember(struct imported_thread *thread, const char *name, size_t length,
                        int32_t path)
{
    struct tau_import *import = thread->import;
    if (path < 0)
        return -1;
    int32_t *slot = KEYED_BYTES(&import->names, name, length, import->paths, import->path_count);
    return slot ? *slot = path : error_no_memory(thread->err);
}

/* The top-level path of one timer. */
static int32_t frame_of(struct imported_thread *thread, const char *name, size_t length,
                        const char *label)
{
    struct tau_import *import = thread->import;
    long known = keyset_find(&import->names, name, length);
    if (known >= 0)
        return import->paths[known];
    char *copy = strndup(name, length);
    if (!copy)
        return error_no_memory(thread->err);
    struct result_region region = tau_parse_name(copy);
    region.label = label;
    int32_t number = result_region(import->result, &region, thread->err);
    free(copy);
    return remember(thread, name, length,
                    number < 0 ? -1
                               : result_path(import->result, RESULT_NONE, number, thread->err));
}

static int32_t path_of(struct imported_thread *thread, const char *name, size_t length,
                       const char *label)
{
    struct result *result = thread->import->result;
    const char *end = name + length;
    size_t gap = strlen(TAU_PATH_SEPARATOR);
    long known = keyset_find(&thread->import->names, name, length);
    if (known >= 0)
        return thread->import->paths[known];
    if (!memmem(name, length, TAU_PATH_SEPARATOR, gap))
        return frame_of(thread, name, length, label);
    int32_t path = RESULT_NONE;
    for (const char *at = name, *stop = name; stop < end; at = stop + gap) {
        stop = memmem(at, end - at, TAU_PATH_SEPARATOR, gap);
        stop = stop ? stop : end;
        int32_t frame = frame_of(thread, at, without_blanks(at, stop - at), "");
        if (frame < 0 ||
            (path = result_path(result, path, result->paths[frame].region, thread->err)) < 0)
            return -1;
    }
    return remember(thread, name, length, path);
}

static void add_number(struct value *value, double number, long double scale)
{
    *value = value_measured((value->state == VALUE_MEASURED ? value->number : 0) + number * scale);
}

/* The calls are the same in each metric's file, so they are taken from the first. */
static int add_timer(struct imported_thread *thread, const struct tau_timer *timer, size_t value,
                     bool with_calls)
{
    struct result_place *place = thread->place;
    size_t length = without_blanks(timer->name, strlen(timer->name));
    bool throttled = take_mark(timer->name, &length, TAU_THROTTLED_MARK);
    bool untimed = isnan(timer->inclusive);
    if (untimed)
        take_mark(timer->name, &length, TAU_UNTIMED_MARK);
    size_t label_length = strlen(timer->group);
    bool holds_untimed = take_mark(timer->group, &label_length, TAU_HOLDER_MARK);
    char *label = holds_untimed ? strndup(timer->group, label_length) : NULL;
    int32_t path = path_of(thread, timer->name, length, label ? label : timer->group);
    free(label);
    if (path < 0)
        return -1;
    long number = keyset_add(&thread->rows, &path, sizeof path);
    if (number < 0)
        return error_no_memory(thread->err);
    bool is_new = (size_t)number == place->row_count;
    if (is_new && !result_add_row(thread->import->result, place, path, thread->group, thread->err))
        return -1;
    struct result_row *row = &place->rows[number];
    row->flags |= (throttled ? ROW_THROTTLED : 0) | (holds_untimed ? ROW_HOLDS_UNTIMED : 0);
    if (isnan(timer->calls)) {
        row->flags |= ROW_NO_CALLS;
    } else if (with_calls || is_new) {
        *(untimed ? &row->untimed_calls : &row->calls) += count_of(timer->calls);
        row->child_calls += count_of(timer->child_calls);
    }
    if (!untimed) {
        add_number(&row->values[value], timer->inclusive, value == ROW_TIME ? 1e-6L : 1);
        add_number(&row->exclusive[value], timer->exclusive, value == ROW_TIME ? 1e-6L : 1);
    }
    return 0;
}

/* Flat rows come first, because only they tell a timer's group. */
static int add_timers(struct imported_thread *thread, const struct tau_file *file, size_t value,
                      bool with_calls)
{
    for (int paths = 0; paths < 2; paths++)
        for (size_t i = 0; i < file->timer_count; i++)
            if (!!strstr(file->timers[i].name, TAU_PATH_SEPARATOR) == paths &&
                add_timer(thread, &file->timers[i], value, with_calls) < 0)
                return -1;
    float coverage = tau_file_coverage(file);
    for (size_t i = 0; i < thread->place->row_count && coverage < 1; i++)
        thread->place->rows[i].values[value].coverage =
            thread->place->rows[i].exclusive[value].coverage = coverage;
    return 0;
}

static int add_events(struct imported_thread *thread, struct result_rank *rank,
                      const struct tau_file *file)
{
    struct result_place *place = thread->place;
    for (size_t i = 0; i < file->event_count; i++) {
        const struct tau_event *event = &file->events[i];
        int32_t name = result_text(thread->import->result, event->name, thread->err);
        struct result_user_event *slot = ARRAY_APPEND(place->user_events, place->user_event_count);
        if (name < 0 || !slot)
            return error_no_memory(thread->err);
        *slot = (struct result_user_event){
            name,           count_of(event->count),     event->minimum,
            event->maximum, event->mean * event->count, event->sum_of_squares};
        if (result_add_traffic(rank, tau_parse_peer(event->name), slot->count, slot->sum,
                               thread->err) < 0)
            return -1;
    }
    return 0;
}

static int add_rank(struct result *result, int node, const struct tau_file *file, struct error *err)
{
    struct strlist pairs = {0};
    struct result_rank *rank = NULL;
    if (tau_file_metadata(file, &pairs, err) == 0) {
        const char *command = tau_metadata_value(&pairs, "Command Line");
        const char *start = tau_metadata_value(&pairs, "Starting Timestamp");
        struct result_machine machine = {.cpu_name = tau_metadata_value(&pairs, "CPU Type")};
        int32_t number = result_machine(result, &machine, err);
        if (command && !result->command.count)
            strlist_split(&result->command, command, " ");
        if (start && !result->start_time)
            result->start_time = strtoll(start, NULL, 10) / 1000000;
        if (number >= 0)
            rank =
                result_add_rank(result, node, tau_metadata_value(&pairs, "Hostname"), number, err);
    }
    if (rank)
        rank->metadata = pairs;
    else
        strlist_clear(&pairs);
    return rank ? 0 : -1;
}

/* A rank's further process has its samples' entries and its waits in its own first file. */
static int add_process(struct result_rank *rank, const struct tau_file *file, struct error *err)
{
    SCOPED(strlist_clear) struct strlist pairs = {0};
    if ((tau_file_may_have_key(file, SAMPLED_KEY) || tau_file_may_have_key(file, LOOPS_KEY) ||
         tau_file_may_have_key(file, WAITS_KEY)) &&
        tau_file_metadata(file, &pairs, err) < 0)
        return -1;
    for (size_t i = 0; i + 1 < pairs.count; i += 2)
        if (waits_is_key(pairs.items[i])) {
            waits_keep(&rank->metadata, pairs.items[i + 1]);
        } else if (loops_is_key(pairs.items[i]) ||
                   (sampled_is_key(pairs.items[i]) &&
                    !tau_metadata_value(&rank->metadata, pairs.items[i]))) {
            strlist_add(&rank->metadata, pairs.items[i]);
            strlist_add(&rank->metadata, pairs.items[i + 1]);
        }
    return rank->metadata.failed ? error_no_memory(err) : 0;
}

/* The position of the file that has wall-clock time, or `count`. */
static size_t find_time(const struct tau_file *files, size_t count)
{
    static const char *const names[] = {"TIME", "GET_TIME_OF_DAY", "LINUX_TIMERS",
                                        "P_WALL_CLOCK_TIME"};
    for (size_t i = 0; i < count; i++)
        for (size_t name = 0; name < ARRAY_LENGTH(names); name++)
            if (strcmp(files[i].metric, names[name]) == 0)
                return i;
    return count;
}

static int32_t define_group(struct result *result, const struct tau_file *files, size_t count,
                            size_t time, struct error *err)
{
    struct result_event *events = calloc(count + 1, sizeof *events);
    struct result_group group = {"TAU", events};
    if (!events)
        return error_no_memory(err);
    for (size_t i = 0; i < count; i++)
        if (i != time)
            events[group.event_count++] = (struct result_event){files[i].metric, files[i].metric};
    int32_t number = result_group(result, &group, err);
    free(events);
    return number;
}

int tau_import_thread(struct tau_import *import, struct tau_id id, bool starts_rank,
                      const struct tau_file *files, size_t file_count, struct error *err)
{
    struct result *result = import->result;
    size_t time = find_time(files, file_count);
    struct imported_thread thread = {
        import, .group = define_group(result, files, file_count, time, err), .err = err};
    if (thread.group < 0 || (starts_rank && add_rank(result, id.node, files, err) < 0))
        return -1;
    struct result_rank *rank = &result->ranks[result->rank_count - 1];
    if (!starts_rank && add_process(rank, files, err) < 0)
        return -1;
    struct live_process process;
    if ((starts_rank || id.context != import->context) && outcome_from_file(files, &process))
        outcome_add(result, rank, &process);
    import->context = id.context;
    /* The threads of a forked child, which has a context of its own, follow its parent's. */
    int before = rank->place_count ? rank->places[rank->place_count - 1].thread : -1;
    thread.place = result_add_place(rank, PLACE_THREAD, RESULT_NONE,
                                    id.thread > before ? id.thread : before + 1, err);
    if (!thread.place)
        return -1;
    thread.place->partial_paths = true;
    for (size_t i = 0; i < file_count; i++)
        tau_file_add_notes(&files[i], result);
    int status = add_events(&thread, rank, files);
    for (size_t i = 0; i < file_count && status == 0; i++)
        status = add_timers(&thread, &files[i], i == time ? ROW_TIME : ROW_EVENTS + i - (i > time),
                            i == 0);
    keyset_clear(&thread.rows);
    return status;
}

void tau_import_clear(struct tau_import *import)
{
    keyset_clear(&import->names);
    free(import->paths);
    *import = (struct tau_import){0};
}
