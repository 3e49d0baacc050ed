/*
 * Creates and frees a result, and keeps the definitions that its ranks share. Each is stored once:
 * its strings are interned, so their addresses and its numbers make a key to look it up by.
 */
#include "base/array.h"
#include "base/secrets.h"
#include "base/text.h"
#include "formula/formula.h"
#include "launch/mpi.h"
#include "result/parallel.h"
#include "result/result.h"
#include "result/tau/name.h"
#include "result/unsampled.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct result_index {
    struct keyset texts; /* numbered by result_text() */
    struct keyset names; /* the interned strings of definitions */
    struct keyset machines, groups, regions, paths;
    struct formula ***formulas; /* by group and metric */
    size_t formula_groups;
    bool failed; /* intern() ran out of memory */
};

struct result *result_new(void)
{
    struct error err;
    struct result *result = calloc(1, sizeof *result);
    if (result && (result->index = calloc(1, sizeof *result->index)) &&
        result_text(result, "not measured", &err) == 0)
        return result;
    result_free(result);
    return NULL;
}

static void free_group(const struct result_group *group, struct formula **formulas)
{
    for (size_t i = 0; formulas && i < group->metric_count; i++)
        formula_free(formulas[i]);
    free(formulas);
    free((void *)group->events);
    free((void *)group->metrics);
}

void result_free(struct result *result)
{
    if (!result)
        return;
    struct result_index *index = result->index;
    result_drop_ranks(result);
    for (size_t i = 0; i < result->machine_count; i++)
        free((void *)result->machines[i].cpus);
    if (index) {
        for (size_t i = 0; i < result->group_count; i++)
            free_group(&result->groups[i], index->formulas[i]);
        struct keyset *sets[] = {&index->texts,  &index->names,   &index->machines,
                                 &index->groups, &index->regions, &index->paths};
        for (size_t i = 0; i < ARRAY_LENGTH(sets); i++)
            keyset_clear(sets[i]);
        free(index->formulas);
    }
    strlist_clear(&result->command);
    strlist_clear(&result->notes);
    free(result->note_codes);
    free(result->ceilings);
    free(result->machines);
    free(result->groups);
    free(result->regions);
    free(result->paths);
    free(index);
    free(result);
}

int32_t result_text(struct result *result, const char *text, struct error *err)
{
    char *copy = strdup(text ? text : "");
    if (copy)
        secrets_hide_in_url(copy);
    long number = copy ? keyset_add(&result->index->texts, copy, strlen(copy)) : -1;
    free(copy);
    return number < 0 ? error_no_memory(err) : (int32_t)number;
}

uint32_t result_reason(struct result *result, const char *text)
{
    struct error err;
    int32_t number = text && *text ? result_text(result, text, &err) : 0;
    return number < 0 ? 0 : number;
}

const char *result_string(const struct result *result, int32_t number)
{
    return keyset_key(&result->index->texts, number);
}

size_t result_string_count(const struct result *result)
{
    return result->index->texts.count;
}

/* Equal texts get one address. Without memory it returns "", and find_or_append() then fails. */
static const char *intern(struct result_index *index, const char *text)
{
    long number = keyset_add(&index->names, text ? text : "", text ? strlen(text) : 0);
    index->failed |= number < 0;
    return number < 0 ? "" : keyset_key(&index->names, number);
}

/*
 * The number of the definition that `key` identifies. If it is new, `definition` is appended to the
 * array at `items_address`, which has `*count` elements.
 */
static int32_t find_or_append(struct result_index *index, struct keyset *set, const void *key,
                              size_t key_size, void *items_address, size_t *count,
                              const void *definition, size_t size, struct error *err)
{
    long number = index->failed ? -1 : keyset_find(set, key, key_size);
    if (number >= 0)
        return (int32_t)number;
    void *slot = index->failed ? NULL : array_append(items_address, count, size);
    if (!slot)
        return error_no_memory(err);
    memcpy(slot, definition, size);
    if ((number = keyset_add(set, key, key_size)) >= 0)
        return (int32_t)number;
    --*count;
    return error_no_memory(err);
}

int32_t result_path(struct result *result, int32_t parent, int32_t region, struct error *err)
{
    struct result_path path = {parent, region};
    return find_or_append(result->index, &result->index->paths, &path, sizeof path, &result->paths,
                          &result->path_count, &path, sizeof path, err);
}

/* In TAU's files such a row has the mark of all samples. */
static enum region_role role_of_unsampled(const char *name)
{
    name = tau_unmarked_name(name);
    return strcmp(name, UNSAMPLED_KERNEL_ROW) == 0    ? REGION_IN_KERNEL
           : strcmp(name, UNSAMPLED_RUNNING_ROW) == 0 ? REGION_RUNNING
           : strcmp(name, UNSAMPLED_WAITING_ROW) == 0 ? REGION_CPU_WAIT
           : strcmp(name, UNSAMPLED_ASLEEP_ROW) == 0  ? REGION_ASLEEP
                                                      : REGION_OWN;
}

/* A label is a list of groups, such as "TAU_CALLPATH|MPI". */
static bool has_group(const char *label, const char *group)
{
    while (*(label += strspn(label, "| "))) {
        size_t length = strcspn(label, "| ");
        if (length == strlen(group) && strncmp(label, group, length) == 0)
            return true;
        label += length;
    }
    return false;
}

/* A sample without a source file has that of its library. */
static bool is_in_mpi(const struct result_region *region)
{
    return strcmp(region->label, "MPI") == 0 || text_starts_with(region->label, "MPI|") ||
           (region->kind == REGION_SAMPLE && mpi_owns_file(region->file));
}

/* A program may give its own routines and labels MPI's names. Their group tells them apart. */
static bool may_be_mpi(const struct result_region *region)
{
    return region->kind == REGION_SAMPLE
               ? is_in_mpi(region)
               : region->kind == REGION_FUNCTION &&
                     (!*region->label || has_group(region->label, "MPI") ||
                      has_group(region->label, "TAU_MESSAGE"));
}

/* No source of regions has more than TAU's names and labels to tell their roles by. */
static enum region_role role_of(const struct result_region *region)
{
    static const struct {
        const char *prefix;
        enum region_role role;
    } names[] = {{"MPI Collective Sync", REGION_MPI_WAIT},
                 {"MPI_Wait", REGION_MPI_WAIT},
                 {"MPI_Barrier", REGION_MPI_WAIT},
                 {"MPI_Init(", REGION_MPI_SETUP},
                 {"MPI_Init_thread(", REGION_MPI_SETUP},
                 {"MPI_Finalize(", REGION_MPI_SETUP},
                 {"MPI_", REGION_MPI_CALL},
                 {PARALLEL_SHARE_ROW, REGION_OPENMP_SHARE},
                 {PARALLEL_REGION_ROW, REGION_OPENMP_WAIT},
                 {PARALLEL_SYNC_ROW, REGION_OPENMP_WAIT},
                 {PARALLEL_MUTEX_ROW, REGION_OPENMP_WAIT},
                 {PARALLEL_WORKER_ROW, REGION_OPENMP_IDLE},
                 {"pthread_join", REGION_THREAD_WAIT},
                 {".TAU ", REGION_OURS},
                 {TAU_INLINED_MARK, REGION_INLINED},
                 {"[CONTEXT] ", REGION_CONTEXT}};
    enum region_role unsampled =
        region->kind == REGION_SAMPLE ? role_of_unsampled(region->name) : REGION_OWN;
    if (unsampled != REGION_OWN)
        return unsampled;
    if (has_group(region->label, TAU_PARAMETER_GROUP))
        return REGION_CONTEXT;
    const char *name = region->name + (tau_is_site(region->name) ? strlen(TAU_SITE_MARK) : 0);
    for (size_t i = 0; i < ARRAY_LENGTH(names); i++)
        if (strncmp(name, names[i].prefix, strlen(names[i].prefix)) == 0 &&
            (strncmp(name, "MPI", 3) != 0 || may_be_mpi(region)))
            return names[i].role;
    /* Samples also fall in MPI's inner routines. */
    return is_in_mpi(region) ? REGION_MPI_CALL : REGION_OWN;
}

static enum placeholder placeholder_of(const struct result_region *region)
{
    static const struct {
        const char *prefix;
        enum placeholder placeholder;
    } names[] = {{".TAU ", PLACEHOLDER_THREAD},
                 {TAU_PRELOAD_MAIN, PLACEHOLDER_THREAD},
                 {"[PTHREAD] ", PLACEHOLDER_THREAD},
                 {PLACEHOLDER_MEASURING_ROW, PLACEHOLDER_MEASURING},
                 {"UNRESOLVED ", PLACEHOLDER_UNNAMED},
                 {"[stack cut]", PLACEHOLDER_CUT},
                 {PLACEHOLDER_CALLERS_ROW, PLACEHOLDER_CALLERS},
                 {PLACEHOLDER_UNTIMED_ROW, PLACEHOLDER_UNTIMED}};
    const char *name = tau_unmarked_name(region->name);
    for (size_t i = 0; region->kind != REGION_MARKER && i < ARRAY_LENGTH(names); i++)
        if (strncmp(name, names[i].prefix, strlen(names[i].prefix)) == 0)
            return names[i].placeholder;
    return PLACEHOLDER_NONE;
}

int32_t result_region(struct result *result, const struct result_region *region, struct error *err)
{
    struct result_index *index = result->index;
    struct result_region copy = {intern(index, region->name), region->kind,
                                 intern(index, region->file), region->line,
                                 intern(index, region->label)};
    copy.role = role_of(&copy);
    copy.placeholder = placeholder_of(&copy);
    uintptr_t key[] = {(uintptr_t)copy.name, copy.kind, (uintptr_t)copy.file, copy.line,
                       (uintptr_t)copy.label};
    return find_or_append(index, &index->regions, key, sizeof key, &result->regions,
                          &result->region_count, &copy, sizeof copy, err);
}

int32_t result_program_path(struct result *result, struct error *err)
{
    int32_t region = result_region(result, &(struct result_region){"program", REGION_PROGRAM}, err);
    return region < 0 ? -1 : result_path(result, RESULT_NONE, region, err);
}

/*
 * Each process measures the clock itself, so two measurements of one machine differ a little. The
 * key therefore holds the clock's band, which is at most 0.05% wide. If the machine is known in a
 * neighbouring band, the key gets that one.
 */
static void end_key_with_clock(const struct keyset *machines, char *key, size_t size, double hz)
{
    enum { DROPPED_BITS = 41 };
    static const int steps[] = {0, -1, 1, 0};
    uint64_t bits;
    memcpy(&bits, &hz, sizeof bits);
    for (size_t i = 0; i < ARRAY_LENGTH(steps); i++) {
        uint64_t band = (bits >> DROPPED_BITS) + steps[i];
        memcpy(key + size - sizeof band, &band, sizeof band);
        if (keyset_find(machines, key, size) >= 0)
            return;
    }
}

int32_t result_machine(struct result *result, const struct result_machine *machine,
                       struct error *err)
{
    struct result_index *index = result->index;
    struct result_machine copy = *machine;
    copy.cpu_name = intern(index, machine->cpu_name);
    copy.cpu_type = intern(index, machine->cpu_type);
    copy.architecture = intern(index, machine->architecture);
    uint64_t head[] = {(uintptr_t)copy.cpu_name,
                       (uintptr_t)copy.cpu_type,
                       (uintptr_t)copy.architecture,
                       copy.sockets,
                       copy.numa_domains,
                       0};

    /* The key starts with the CPUs, so a new definition keeps it as its copy of them. */
    size_t cpus_size = machine->cpu_count * sizeof *machine->cpus, known = result->machine_count;
    char *key = malloc(cpus_size + sizeof head);
    if (!key)
        return error_no_memory(err);
    if (cpus_size)
        memcpy(key, machine->cpus, cpus_size);
    memcpy(key + cpus_size, head, sizeof head);
    end_key_with_clock(&index->machines, key, cpus_size + sizeof head, copy.clock_hz);
    copy.cpus = (const struct result_cpu *)key;
    int32_t number =
        find_or_append(index, &index->machines, key, cpus_size + sizeof head, &result->machines,
                       &result->machine_count, &copy, sizeof copy, err);
    if (result->machine_count == known)
        free(key);
    return number; /* NOLINT(clang-analyzer-unix.Malloc): the new definition holds it */
}

/* Fills `copy` and its `key`, which needs two words, three for each event and two for each metric.
 */
static int copy_group(struct result_index *index, const struct result_group *group,
                      struct result_group *copy, uintptr_t *key)
{
    struct result_event *events = calloc(group->event_count + 1, sizeof *events);
    struct result_metric *metrics = calloc(group->metric_count + 1, sizeof *metrics);
    *copy = (struct result_group){intern(index, group->name), events, group->event_count, metrics,
                                  group->metric_count};
    if (!events || !metrics || !key)
        return -1;
    *key++ = (uintptr_t)copy->name;
    *key++ = group->event_count;
    for (size_t i = 0; i < group->event_count; i++) {
        const struct result_event *event = &group->events[i];
        events[i] = (struct result_event){intern(index, event->name), intern(index, event->counter),
                                          event->shared, event->share_of};
        *key++ = (uintptr_t)events[i].name;
        *key++ = (uintptr_t)events[i].counter;
        *key++ = 2 * event->share_of + event->shared;
    }
    for (size_t i = 0; i < group->metric_count; i++) {
        metrics[i] = (struct result_metric){intern(index, group->metrics[i].name),
                                            intern(index, group->metrics[i].formula),
                                            intern(index, group->metrics[i].words)};
        *key++ = (uintptr_t)metrics[i].name;
        *key++ = (uintptr_t)metrics[i].formula;
    }
    return 0;
}

static int compile_metrics(const struct result_group *group, struct formula **formulas,
                           struct error *err)
{
    const char **counters = calloc(group->event_count + 1, sizeof *counters);
    if (!counters)
        return error_no_memory(err);
    for (size_t i = 0; i < group->event_count; i++)
        counters[i] = group->events[i].counter;
    size_t done = 0;
    while (done < group->metric_count &&
           (formulas[done] =
                formula_parse(group->metrics[done].formula, counters, group->event_count, err)))
        done++;
    free(counters);
    return done == group->metric_count
               ? 0
               : error_context(err, "metric '%.200s'", group->metrics[done].name);
}

static void give_meanings(const struct result_group *group)
{
    struct result_event *events = (struct result_event *)group->events;
    struct result_metric *metrics = (struct result_metric *)group->metrics;
    for (size_t i = 0; i < group->event_count; i++)
        events[i].role = meaning_of_event(events[i].name);
    for (size_t i = 0; i < group->metric_count; i++)
        metrics[i].meaning = meaning_of_metric(metrics[i].name, metrics[i].words);
}

/* `group` is from copy_group(). If this succeeds, the result owns its arrays. */
static int32_t add_group(struct result *result, const struct result_group *group,
                         const uintptr_t *key, size_t key_size, struct error *err)
{
    struct result_index *index = result->index;
    struct formula ***slot = ARRAY_APPEND(index->formulas, index->formula_groups);
    if (!slot)
        return error_no_memory(err);
    int32_t number = -1;
    give_meanings(group);
    if (!(*slot = calloc(group->metric_count + 1, sizeof **slot)))
        error_format(err, 0, "out of memory");
    else if (compile_metrics(group, *slot, err) == 0)
        number = find_or_append(index, &index->groups, key, key_size, &result->groups,
                                &result->group_count, group, sizeof *group, err);
    if (number < 0) {
        free_group(&(struct result_group){.metric_count = group->metric_count}, *slot);
        index->formula_groups--;
    }
    return number;
}

int32_t result_group(struct result *result, const struct result_group *group, struct error *err)
{
    struct result_group copy;
    size_t key_size = (2 + 3 * group->event_count + 2 * group->metric_count) * sizeof(uintptr_t);
    size_t known = result->group_count;
    uintptr_t *key = malloc(key_size);
    int32_t number = -1;
    if (copy_group(result->index, group, &copy, key) < 0 || result->index->failed)
        error_format(err, 0, "out of memory");
    else if ((number = (int32_t)keyset_find(&result->index->groups, key, key_size)) < 0)
        number = add_group(result, &copy, key, key_size, err);
    if (result->group_count == known)
        free_group(&copy, NULL);
    free(key);
    return number; /* NOLINT(clang-analyzer-unix.Malloc): the new definition holds the copy */
}

const struct formula *result_formula(const struct result *result, int32_t group, size_t metric)
{
    return result->index->formulas[group][metric];
}
