#include "trace/merge/otf2.h"

#include "base/output.h"
#include "config.h"
#include "trace/merge/align.h"
#include "trace/merge/events.h"
#include "trace/merge/otf2_definitions.h"
#include "trace/merge/replay.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define ARCHIVE "traces"

/* A chunk must hold the longest record, which is a group of all ranks. */
enum { BYTES_PER_RANK = 10 };

struct archive {
    const struct trace *trace;
    const char *directory;
    OTF2_Archive *handle;
    OTF2_EvtWriter *events;
    struct otf2_layout layout;
    bool failed;
    struct error *err;
};

/* The library reports each failure here, and would otherwise print it. */
static OTF2_ErrorCode note_error(void *context, const char *file, uint64_t line,
                                 const char *function, OTF2_ErrorCode code, const char *format,
                                 va_list arguments)
{
    struct archive *archive = context;
    (void)file, (void)line, (void)function, (void)format, (void)arguments;
    if (code > OTF2_SUCCESS && !archive->failed) {
        error_format(archive->err, 0, "cannot write %s/" ARCHIVE ".otf2: %s", archive->directory,
                     OTF2_Error_GetDescription(code));
        archive->failed = true;
    }
    return code;
}

static OTF2_FlushType always_flush(void *context, OTF2_FileType type, OTF2_LocationRef location,
                                   void *caller, bool final)
{
    (void)context, (void)type, (void)location, (void)caller, (void) final;
    return OTF2_FLUSH;
}

/* Each buffer gets one chunk. Refusing a second makes the library write the first. */
static void *allocate_chunk(void *context, OTF2_FileType type, OTF2_LocationRef location,
                            void **chunk, uint64_t size)
{
    (void)context, (void)type, (void)location;
    return *chunk ? NULL : (*chunk = malloc(size));
}

static void free_chunk(void *context, OTF2_FileType type, OTF2_LocationRef location, void **chunk,
                       bool final)
{
    (void)context, (void)type, (void)location, (void) final;
    free(*chunk);
    *chunk = NULL;
}

static int write_event(void *context, const struct stream_item *event, struct error *err)
{
    struct archive *archive = context;
    const struct profiler_message *message = &event->message;
    OTF2_TimeStamp time = (OTF2_TimeStamp)event->time;
    (void)err;
    if (event->time > archive->layout.length)
        archive->layout.length = event->time;
    if (event->kind == RAW_ENTER)
        OTF2_EvtWriter_Enter(archive->events, NULL, time, event->number);
    else if (event->kind == RAW_LEAVE)
        OTF2_EvtWriter_Leave(archive->events, NULL, time, event->number);
    else if (event->kind == RAW_SEND || event->kind == RAW_RECEIVE)
        (event->kind == RAW_SEND ? OTF2_EvtWriter_MpiSend : OTF2_EvtWriter_MpiRecv)(
            archive->events, NULL, time, (uint32_t)message->peer, event->number,
            (uint32_t)message->tag, message->bytes);
    else
        OTF2_EvtWriter_Metric(archive->events, NULL, time, event->number, 1,
                              &(OTF2_Type){OTF2_TYPE_DOUBLE},
                              &(OTF2_MetricValue){.floating_point = event->value});
    return archive->failed ? -1 : 0;
}

static int write_location(struct archive *archive, size_t location)
{
    archive->events = OTF2_Archive_GetEvtWriter(archive->handle, location);
    if (!archive->events ||
        (location < archive->trace->stream_count &&
         events_visit(archive->trace, location, write_event, archive, archive->err) < 0))
        return -1;
    OTF2_EvtWriter_GetNumberOfEvents(archive->events, &archive->layout.event_counts[location]);
    OTF2_Archive_CloseEvtWriter(archive->handle, archive->events);
    /* Readers expect a file of local definitions, even if it is empty. */
    OTF2_Archive_CloseDefWriter(archive->handle,
                                OTF2_Archive_GetDefWriter(archive->handle, location));
    return archive->failed ? -1 : 0;
}

static int write_contents(struct archive *archive)
{
    static const OTF2_FlushCallbacks flushing = {always_flush, NULL};
    static const OTF2_MemoryCallbacks memory = {allocate_chunk, free_chunk};
    OTF2_Archive *handle = archive->handle;
    OTF2_Archive_SetFlushCallbacks(handle, &flushing, NULL);
    OTF2_Archive_SetMemoryCallbacks(handle, &memory, NULL);
    OTF2_Archive_SetSerialCollectiveCallbacks(handle);
    OTF2_Archive_SetCreator(handle, PACKAGE_STRING);
    OTF2_Archive_OpenEvtFiles(handle);
    OTF2_Archive_OpenDefFiles(handle);
    for (size_t i = 0; i < archive->layout.location_count; i++)
        if (archive->failed || write_location(archive, i) < 0)
            return -1;
    OTF2_Archive_CloseEvtFiles(handle);
    OTF2_Archive_CloseDefFiles(handle);
    OTF2_GlobalDefWriter *definitions = OTF2_Archive_GetGlobalDefWriter(handle);
    if (definitions)
        otf2_define(definitions, archive->trace, &archive->layout);
    return 0;
}

static int lay_out(const struct trace *trace, struct otf2_layout *layout, struct error *err)
{
    size_t ranks = (size_t)trace->world_size, process = 0;
    layout->location_count = trace->stream_count;
    layout->rank_locations = calloc(ranks + 1, sizeof *layout->rank_locations);
    layout->event_counts = calloc(ranks + trace->stream_count, sizeof *layout->event_counts);
    if (!layout->rank_locations || !layout->event_counts)
        return error_no_memory(err);
    for (int rank = 0; rank < trace->world_size; rank++) {
        while (process < trace->process_count && trace->processes[process].raw.node < rank)
            process++;
        bool traced = process < trace->process_count && trace->processes[process].raw.node == rank;
        layout->rank_locations[rank] =
            traced ? trace->processes[process].first_stream : layout->location_count++;
    }
    return 0;
}

/* The library wants to make the archive's folder. Only its own kinds of files are removed. */
static int remove_archive(const char *directory, struct error *err)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/" ARCHIVE ".otf2", directory);
    unlink(path);
    snprintf(path, sizeof path, "%s/" ARCHIVE, directory);
    DIR *listing = opendir(path);
    for (const struct dirent *entry; listing && (entry = readdir(listing));) {
        const char *suffix = entry->d_name + strspn(entry->d_name, "0123456789");
        if (strcmp(suffix, ".evt") == 0 || strcmp(suffix, ".def") == 0)
            unlinkat(dirfd(listing), entry->d_name, 0);
    }
    if (listing)
        closedir(listing);
    return rmdir(path) == 0 || errno == ENOENT
               ? 0
               : error_system(err, errno, "%s is in the way of the archive", path);
}

static int write_archive(struct archive *archive)
{
    uint64_t chunk = OTF2_CHUNK_SIZE_MIN + BYTES_PER_RANK * (uint64_t)archive->trace->world_size;
    OTF2_Error_RegisterCallback(note_error, archive);
    archive->handle =
        OTF2_Archive_Open(archive->directory, ARCHIVE, OTF2_FILEMODE_WRITE, OTF2_CHUNK_SIZE_MIN,
                          chunk, OTF2_SUBSTRATE_POSIX, OTF2_COMPRESSION_NONE);
    int status = archive->handle ? write_contents(archive) : -1;
    archive->failed |= status < 0;
    if (archive->handle)
        OTF2_Archive_Close(archive->handle);
    OTF2_Error_RegisterCallback(NULL, NULL);
    if (status == 0 && !archive->failed)
        return 0;
    remove_archive(archive->directory, &(struct error){0});
    return -1;
}

int otf2_write(struct trace *trace, const char *directory, struct error *err)
{
    struct archive archive = {trace, directory, .err = err};
    bool written = align_clocks(trace, &archive.layout.origin, err) == 0 &&
                   replay_messages(trace, true, NULL, NULL, err) == 0 &&
                   lay_out(trace, &archive.layout, err) == 0 &&
                   output_make_folder(directory, err) == 0 && remove_archive(directory, err) == 0 &&
                   write_archive(&archive) == 0;
    free(archive.layout.rank_locations);
    free(archive.layout.event_counts);
    return written ? 0 : -1;
}
