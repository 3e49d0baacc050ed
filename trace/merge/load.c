#include "trace/merge/load.h"

#include "base/folder.h"
#include "base/keyed.h"
#include "base/output.h"
#include "launch/shelf.h"
#include "result/live/mapped.h"
#include "trace/merge/definitions.h"
#include "trace/merge/reader.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_RANKS = 1 << 20, MOST_THREADS = 1 << 22 };

struct process_files {
    struct raw_process raw;
    char *start; /* of its files' paths */
    bool done;
};

struct process_list {
    struct process_files *files;
    size_t count;
    struct keyset names; /* a process counts once, even if its folder is named twice */
};

static bool is_sane(const struct raw_process *raw)
{
    return memcmp(raw->magic, RAW_MAGIC, sizeof raw->magic) == 0 && raw->node >= 0 &&
           raw->world_size >= 0 && raw->world_size <= MOST_RANKS &&
           (!raw->world_size || raw->node < raw->world_size) && raw->thread_count <= MOST_THREADS &&
           raw->first_nanoseconds < (uint64_t)1 << 62 && raw->seconds_per_tick > 0 &&
           memchr(raw->host, '\0', sizeof raw->host);
}

static int add_process(struct process_list *list, const char *folder, const char *name,
                       struct error *err)
{
    const char *suffix = strrchr(name, '.');
    char path[PATH_MAX];
    struct raw_process raw = {0};
    if (!suffix || (strcmp(suffix, RAW_DONE) != 0 && strcmp(suffix, RAW_RUNNING) != 0) ||
        keyset_find(&list->names, name, (size_t)(suffix - name)) >= 0)
        return 0;
    int length = snprintf(path, sizeof path, "%s/%s", folder, name) - (int)strlen(suffix);
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return error_system(err, errno, "cannot read %s", path);
    bool whole = mapped_copy_start(fd, &raw, sizeof raw) >= offsetof(struct raw_process, job);
    close(fd);
    /* The process was killed before it wrote its header, or the disk was full. */
    if (!raw.magic[0])
        return 0;
    if (!whole || !is_sane(&raw))
        return error_set(err, "%s is damaged, or is from another release", path);
    struct process_files *files =
        KEYED_BYTES(&list->names, name, (size_t)(suffix - name), list->files, list->count);
    if (!files)
        return error_no_memory(err);
    *files = (struct process_files){raw, strndup(path, (size_t)length),
                                    strcmp(suffix, RAW_DONE) == 0 || raw.last_ticks};
    return files->start ? 0 : error_no_memory(err);
}

static int search_directory(struct process_list *list, const char *directory, struct error *err)
{
    static const char *const folders[] = {RAW_OPEN_FOLDER, RAW_WHOLE_FOLDER,
                                          SHELF_EARLIER RAW_OPEN_FOLDER,
                                          SHELF_EARLIER RAW_WHOLE_FOLDER, "."};
    const char *suffix = output_suffix(directory);
    if (strcmp(suffix, "trc") == 0 || strcmp(suffix, "edf") == 0)
        return error_set(err, "%s: TAU's .trc traces are not supported; name a TRACEDIR",
                         directory);
    size_t before = list->count, seen = 0;
    int status = access(directory, F_OK) < 0 ? error_system(err, errno, "%s", directory) : 0;
    for (size_t i = 0; status == 0 && i < ARRAY_LENGTH(folders); i++) {
        char folder[PATH_MAX];
        snprintf(folder, sizeof folder, "%s/%s", directory, folders[i]);
        struct strlist names = {0};
        if (folder_list(&names, folder, "*+*") < 0 && errno != ENOENT)
            status = error_system(err, errno, "cannot read %s", folder);
        for (size_t n = 0; status == 0 && n < names.count; n++, seen++)
            status = add_process(list, folder, names.items[n], err);
        strlist_clear(&names);
    }
    if (status == 0 && list->count == before && !(seen && before))
        return error_set(err, "%s holds no raw trace: run the program with TAU_TRACE=1", directory);
    return status;
}

static int compare_processes(const void *first, const void *second)
{
    const struct raw_process *a = first, *b = second;
    if (a->node != b->node)
        return a->node < b->node ? -1 : 1;
    if (!a->world_size != !b->world_size)
        return a->world_size ? -1 : 1;
    return (a->first_nanoseconds > b->first_nanoseconds) -
           (a->first_nanoseconds < b->first_nanoseconds);
}

static void find_moved(char path[static PATH_MAX])
{
    char *name = strrchr(path, '/');
    size_t length = strlen(RAW_OPEN_FOLDER);
    _Static_assert(sizeof RAW_WHOLE_FOLDER <= sizeof RAW_OPEN_FOLDER, "the path must not grow");
    if ((size_t)(name - path) >= length && memcmp(name - length, RAW_OPEN_FOLDER, length) == 0)
        memmove(mempcpy(name - length, RAW_WHOLE_FOLDER, strlen(RAW_WHOLE_FOLDER)), name,
                strlen(name) + 1);
}

/* Both formats have one MPI_COMM_WORLD: the first. The ranks of others count as plain processes. */
static void choose_world(struct process_list *list, struct strlist *notes)
{
    struct raw_process first = {0};
    int latest_node = -1;
    for (size_t i = 0; i < list->count; i++) {
        const struct raw_process *raw = &list->files[i].raw;
        if (raw->world_size &&
            (!first.world_size || raw->first_nanoseconds < first.first_nanoseconds))
            first = *raw;
    }
    qsort(list->files, list->count, sizeof *list->files, compare_processes);
    for (size_t i = 0; i < list->count; i++) {
        struct raw_process *raw = &list->files[i].raw;
        if (!raw->world_size)
            continue;
        if (raw->job == first.job && raw->world_size == first.world_size &&
            raw->node != latest_node) {
            latest_node = raw->node;
            continue;
        }
        raw->world_size = 0;
        strlist_add_once(notes, "the run had several MPI worlds; only the first has its messages");
    }
    qsort(list->files, list->count, sizeof *list->files, compare_processes);
}

static int add_stream(struct trace *trace, const char *start, int thread, struct error *err)
{
    char path[PATH_MAX];
    uint64_t word_count;
    snprintf(path, sizeof path, "%s.%d", start, thread);
    /* A job may have been killed while its files were being moved. */
    if (access(path, F_OK) < 0)
        find_moved(path);
    if (reader_measure(path, &word_count, err) < 0)
        return -1;
    if (!word_count)
        return strlist_add_once(&trace->result->notes, "some threads have no events");
    struct trace_stream *stream = ARRAY_APPEND(trace->streams, trace->stream_count);
    if (!stream)
        return error_no_memory(err);
    *stream =
        (struct trace_stream){strdup(path), (uint32_t)trace->process_count, thread, word_count};
    return stream->path ? 0 : error_no_memory(err);
}

static int take_process(struct trace *trace, const struct process_files *files, struct error *err)
{
    struct strlist *notes = &trace->result->notes;
    size_t first_stream = trace->stream_count;
    for (int thread = 0; thread < files->raw.thread_count; thread++)
        if (add_stream(trace, files->start, thread, err) < 0)
            return -1;
    if (!files->done)
        strlist_add_once(notes, "some processes had not finished: their open regions end with "
                                "the last event of the thread");
    if (files->raw.lost)
        strlist_add_once(notes, "the trace of node %d is incomplete: %s", files->raw.node,
                         strerror(files->raw.lost));
    if (trace->stream_count == first_stream)
        return 0;
    struct trace_process *process = ARRAY_APPEND(trace->processes, trace->process_count);
    if (!process)
        return error_no_memory(err);
    *process = (struct trace_process){files->raw, .first_stream = first_stream};
    if (files->raw.world_size > trace->world_size)
        trace->world_size = files->raw.world_size;
    return 0;
}

static void note_missing_ranks(struct trace *trace)
{
    int ranks = 0;
    for (size_t i = 0; i < trace->process_count; i++)
        ranks += trace_is_main(trace, i) && trace->processes[i].raw.world_size;
    if (ranks < trace->world_size)
        strlist_addf(&trace->result->notes, "the trace has only %d of %d ranks", ranks,
                     trace->world_size);
}

int trace_load(struct trace *trace, char *const *directories, const char *program,
               struct error *err)
{
    struct process_list list = {0};
    *trace = (struct trace){
        .result = result_new(), .by_number = MAP_OF(uint32_t), .by_identity = MAP_OF(uint32_t)};
    int status = trace->result ? 0 : error_no_memory(err);
    for (; status == 0 && *directories; directories++)
        status = search_directory(&list, *directories, err);
    if (status == 0 && list.count)
        choose_world(&list, &trace->result->notes);
    for (size_t i = 0; i < list.count; i++) {
        if (status == 0)
            status = take_process(trace, &list.files[i], err);
        free(list.files[i].start);
    }
    free(list.files);
    keyset_clear(&list.names);
    if (status < 0)
        return -1;
    if (!trace->stream_count)
        return error_set(err, "the raw trace has no events");
    note_missing_ranks(trace);
    return definitions_read(trace, program, err);
}

void trace_clear(struct trace *trace)
{
    for (size_t i = 0; i < trace->stream_count; i++) {
        free(trace->streams[i].path);
        free(trace->streams[i].corrections);
    }
    for (size_t i = 0; i < trace->counter_count; i++)
        free(trace->counters[i].name);
    for (size_t i = 0; i < trace->communicator_count; i++)
        free(trace->communicators[i].members);
    free(trace->processes);
    free(trace->streams);
    free(trace->counters);
    free(trace->communicators);
    result_free(trace->result);
    map_clear(&trace->by_number);
    map_clear(&trace->by_identity);
    keyset_clear(&trace->by_counter_name);
    *trace = (struct trace){0};
}
