#include "sampling/pages.h"

#include "base/clock.h"
#include "base/keyed.h"
#include "base/sysfs.h"
#include "result/live/event_format.h"
#include "topology/cpulist.h"

#include <dirent.h>
#include <stdio.h>
#include <unistd.h>

enum { LARGE_BYTES = 16 << 20, MOST_MAPPINGS = 1024, MOST_NODES = 1024 };

/* A look walks the page tables, so the pause after it is many times as long. */
enum { PAUSE_NANOSECONDS = 100000000, PAUSE_FACTOR = 50, LONGEST_AWAITED_NANOSECONDS = 300000000 };

/* With less of the CPU time on a known CPU, its shares are unknown. */
enum { LEAST_SEEN_PERCENT = 85 };

/* A first look that finds more CPU time than this came late, and the time is the program's own. */
enum { LONGEST_LOADING_MICROSECONDS = 200000 };

#define UNKNOWN UINT64_MAX
#define NODES_FOLDER "/sys/devices/system/node"

/* ---- The machine ---- */

static void read_cpus(struct pages *pages, int node)
{
    SCOPED(cpulist_clear) struct cpulist cpus = {0};
    struct error ignored;
    char text[8192];
    if (sysfs_read(text, sizeof text, NODES_FOLDER "/node%d/cpulist", node) < 0 ||
        cpulist_parse(&cpus, text, &ignored) < 0)
        return;
    for (size_t i = 0; i < cpus.count; i++)
        if ((size_t)cpus.ids[i] < pages->cpu_count)
            pages->nodes[cpus.ids[i]] = node;
}

static size_t entry_size(const struct pages *pages)
{
    return sizeof(struct samples_mapping) + pages->node_count * sizeof(uint64_t);
}

static struct samples_mapping *store_scratch(struct pages *pages, enum samples_type type)
{
    return store_append(pages->process.store, type, &pages->scratch->entry + 1,
                        entry_size(pages) - sizeof(struct live_entry));
}

void pages_start(struct pages *pages, const struct sampled_process *process)
{
    SCOPED(cpulist_clear) struct cpulist nodes = {0};
    struct error ignored;
    char text[1024];
    if (sysfs_read(text, sizeof text, NODES_FOLDER "/online") < 0 ||
        cpulist_parse(&nodes, text, &ignored) < 0 || nodes.count < 2 ||
        nodes.ids[nodes.count - 1] >= MOST_NODES)
        return;
    *pages = (struct pages){*process, (size_t)nodes.ids[nodes.count - 1] + 1,
                            .cpu_count = (size_t)rings_cpu_limit()};
    pages->nodes = array_new(pages->cpu_count, sizeof *pages->nodes);
    pages->cpu_times = array_new(pages->cpu_count, sizeof *pages->cpu_times);
    pages->scratch = calloc(1, entry_size(pages));
    if (!pages->nodes || !pages->cpu_times || !pages->scratch ||
        !(pages->times = store_scratch(pages, SAMPLES_NODE_TIMES))) {
        pages_clear(pages);
        return;
    }
    for (size_t i = 0; i < nodes.count; i++)
        read_cpus(pages, nodes.ids[i]);
    touches_start(&pages->touches, process);
}

static FILE *open_own(const struct pages *pages, const char *name)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", pages->process.folder, name);
    return fopen(path, "re");
}

/* ---- Threads ---- */

struct task_status {
    uint64_t microseconds, cpu;
};

static bool read_status(const struct pages *pages, const char *name, struct task_status *status)
{
    enum { FIRST_FIELD = 3, USER_TICKS = 14, SYSTEM_TICKS = 15, CPU = 39 };
    char line[2048];
    FILE *in = open_own(pages, name);
    if (!in)
        return false;
    line[fread(line, 1, sizeof line - 1, in)] = '\0';
    fclose(in);
    const char *at = strrchr(line, ')');
    uint64_t ticks = 0;
    for (int field = FIRST_FIELD; at && (at = strchr(at + 1, ' ')) && field < CPU; field++)
        if (field == USER_TICKS || field == SYSTEM_TICKS)
            ticks += strtoull(at, NULL, 10);
    *status = (struct task_status){ticks * 1000000 / (uint64_t)sysconf(_SC_CLK_TCK),
                                   at ? strtoull(at, NULL, 10) : UINT64_MAX};
    return status->cpu < pages->cpu_count;
}

/* The time since the last look goes to the CPU that the thread is on now. */
static void look_at_thread(struct pages *pages, const char *tid)
{
    char name[NAME_MAX + sizeof "task//stat"];
    struct task_status now;
    snprintf(name, sizeof name, "task/%s/stat", tid);
    uint64_t *former = KEYED_TEXT(&pages->tids, tid, pages->thread_times, pages->thread_count);
    if (!former || !read_status(pages, name, &now))
        return;
    pages->cpu_times[now.cpu] += now.microseconds - (now.microseconds >= *former ? *former : 0);
    *former = now.microseconds;
}

/* A thread that ends takes its last stretch along. Returns the time of all, or UNKNOWN. */
static uint64_t look_in_proc(struct pages *pages)
{
    char path[PATH_MAX];
    struct task_status process;
    snprintf(path, sizeof path, "%s/task", pages->process.folder);
    DIR *folder = read_status(pages, "stat", &process) ? opendir(path) : NULL;
    if (!folder)
        return UNKNOWN;
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (*entry->d_name != '.')
            look_at_thread(pages, entry->d_name);
    closedir(folder);
    return process.microseconds;
}

/* An event that follows the threads has run exactly as long on each CPU as they have. */
static void look_at_threads(struct pages *pages)
{
    bool is_exact = pages->touches.rings.count;
    uint64_t all = is_exact ? 0 : look_in_proc(pages), seen = 0;
    if (all == UNKNOWN)
        return;
    /* The first look finds what loading the program took, on whichever CPU. */
    if (!is_exact && !pages->thread_pace.due && all <= LONGEST_LOADING_MICROSECONDS) {
        memset(pages->cpu_times, 0, pages->cpu_count * sizeof *pages->cpu_times);
        pages->time_before = all;
    }
    all -= pages->time_before;
    for (size_t cpu = 0; cpu < pages->cpu_count; cpu++) {
        if (is_exact)
            pages->cpu_times[cpu] = rings_read(&pages->touches.rings, (int)cpu).running / 1000;
        seen += pages->cpu_times[cpu];
    }
    uint64_t *amounts = memset(pages->scratch->amounts, 0, pages->node_count * sizeof *amounts);
    for (size_t cpu = 0; seen >= all / 100 * LEAST_SEEN_PERCENT && cpu < pages->cpu_count; cpu++)
        amounts[pages->nodes[cpu]] += pages->cpu_times[cpu];
    memcpy(pages->times->amounts, amounts, pages->node_count * sizeof *amounts);
}

/* ---- Mappings ---- */

static uint64_t resident(const struct pages *pages, const struct samples_mapping *mapping)
{
    uint64_t bytes = 0;
    for (size_t node = 0; node < pages->node_count; node++)
        bytes += mapping->amounts[node];
    return bytes;
}

static bool overlap(const struct samples_mapping *a, const struct samples_mapping *b)
{
    return a->size && a->start < b->start + b->size && b->start < a->start + a->size;
}

/* Mappings grow and merge, so it replaces those that it overlaps; but not while it is freed. */
static void keep_scratch(struct pages *pages)
{
    struct samples_mapping *seen = pages->scratch, *place = NULL;
    struct site site;
    for (size_t i = 0; i < pages->mapping_count; i++)
        if (overlap(pages->mappings[i], seen) &&
            resident(pages, seen) < resident(pages, pages->mappings[i]) / 10 * 9)
            return;
    for (size_t i = 0; i < pages->mapping_count; i++) {
        if (overlap(pages->mappings[i], seen))
            pages->mappings[i]->size = 0;
        if (!place && !pages->mappings[i]->size)
            place = pages->mappings[i];
    }
    bool is_touched = touches_find(&pages->touches, seen->start, seen->size, &site) &&
                      store_add_objects(pages->process.store, pages->process.spaces);
    seen->object = is_touched ? site.file : LIVE_NONE;
    seen->offset = is_touched ? site.offset : 0;
    if (place)
        memcpy(&place->entry + 1, &seen->entry + 1, entry_size(pages) - sizeof seen->entry);
    else if (pages->mapping_count < MOST_MAPPINGS &&
             (place = store_scratch(pages, SAMPLES_MAPPING)))
        (void)ARRAY_PUSH(pages->mappings, pages->mapping_count, place);
}

/* As in "7f0000000000 default anon=4096 dirty=4096 N0=1024 N1=3072 kernelpagesize_kB=4". */
static void parse_placement(struct pages *pages, char *line)
{
    static const char size_key[] = " kernelpagesize_kB=";
    struct samples_mapping *seen = memset(pages->scratch, 0, entry_size(pages));
    const char *size = strstr(line, size_key);
    uint64_t page_bytes = size ? strtoull(size + strlen(size_key), NULL, 10) << 10 : 0;
    seen->start = strtoull(line, NULL, 16);
    for (char *word, *end; (word = strsep(&line, " \n"));) {
        unsigned long node = *word == 'N' ? strtoul(word + 1, &end, 10) : ULONG_MAX;
        if (node < pages->node_count && *end == '=')
            seen->amounts[node] = strtoull(end + 1, NULL, 10) * page_bytes;
        else if (strncmp(word, "file=", strlen("file=")) == 0)
            snprintf(seen->name, sizeof seen->name, "%s", basename(word));
        else if (strcmp(word, "heap") == 0 || strcmp(word, "stack") == 0)
            snprintf(seen->name, sizeof seen->name, "[%s]", word);
    }
}

/* Both lists are in the order of addresses. 0 for code, and for what has changed meanwhile. */
static uint64_t size_at(FILE *maps, uint64_t start)
{
    SCOPED_FREE char *line = NULL;
    size_t capacity = 0;
    while (getline(&line, &capacity, maps) > 0) {
        char *at;
        uint64_t first = strtoull(line, &at, 16), end = strtoull(at + 1, &at, 16);
        if (first >= start)
            return first == start && !memchr(at, 'x', strnlen(at, sizeof "rwx")) ? end - first : 0;
    }
    return 0;
}

/* move_pages() is cheaper, but some kernels deny that pages exist while they balance them. */
static void look_at_mappings(struct pages *pages)
{
    SCOPED_FREE char *line = NULL;
    size_t capacity = 0;
    FILE *placements = open_own(pages, "numa_maps"), *maps = open_own(pages, "maps");
    while (placements && maps && getline(&line, &capacity, placements) > 0) {
        parse_placement(pages, line);
        if (resident(pages, pages->scratch) >= LARGE_BYTES &&
            (pages->scratch->size = size_at(maps, pages->scratch->start))) {
            touches_update(&pages->touches);
            keep_scratch(pages);
        }
    }
    if (placements)
        fclose(placements);
    if (maps)
        fclose(maps);
}

/* The cost is CPU time, which a busy machine does not stretch. */
static void look_if_due(struct pages *pages, struct pace *pace, void (*look)(struct pages *),
                        bool is_wanted)
{
    if (clock_nanoseconds(CLOCK_MONOTONIC) < pace->due && !is_wanted)
        return;
    uint64_t before = clock_nanoseconds(CLOCK_THREAD_CPUTIME_ID);
    look(pages);
    pace->cost = clock_nanoseconds(CLOCK_THREAD_CPUTIME_ID) - before;
    pace->due = clock_nanoseconds(CLOCK_MONOTONIC) + PAUSE_NANOSECONDS + PAUSE_FACTOR * pace->cost;
}

void pages_update(struct pages *pages, bool is_wanted)
{
    if (!pages->node_count)
        return;
    touches_update(&pages->touches);
    /* Without the last look at the threads, their shares would be those of the run's start. */
    look_if_due(pages, &pages->thread_pace, look_at_threads, is_wanted);
    look_if_due(pages, &pages->mapping_pace, look_at_mappings,
                is_wanted && pages->mapping_pace.cost < LONGEST_AWAITED_NANOSECONDS);
}

void pages_clear(struct pages *pages)
{
    touches_clear(&pages->touches);
    keyset_clear(&pages->tids);
    free(pages->nodes);
    free(pages->scratch);
    free(pages->thread_times);
    free(pages->cpu_times);
    free(pages->mappings);
    *pages = (struct pages){0};
}
