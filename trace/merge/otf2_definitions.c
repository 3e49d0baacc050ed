#include "trace/merge/otf2_definitions.h"

#include "base/clock.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { LONGEST_STRING = 1 << 16 };

struct definer {
    OTF2_GlobalDefWriter *writer;
    const struct trace *trace;
    const struct otf2_layout *layout;
    struct keyset strings;
};

PRINTF_LIKE(2) static OTF2_StringRef string(struct definer *definer, const char *format, ...)
{
    char text[LONGEST_STRING];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    long number = keyset_add(&definer->strings, text, strlen(text));
    if (definer->strings.added)
        OTF2_GlobalDefWriter_WriteString(definer->writer, (OTF2_StringRef)number, text);
    return number < 0 ? OTF2_UNDEFINED_STRING : (OTF2_StringRef)number;
}

#define TEXT(text) string(definer, "%s", text)

/* The system tree has the machine as node 0, and the hosts under it. */
static void define_processes(struct definer *definer)
{
    const struct trace *trace = definer->trace;
    struct keyset hosts = {0};
    OTF2_GlobalDefWriter_WriteSystemTreeNode(definer->writer, 0, TEXT("job"), TEXT("machine"),
                                             OTF2_UNDEFINED_SYSTEM_TREE_NODE);
    for (uint32_t i = 0; i < trace->process_count; i++) {
        const struct raw_process *raw = &trace->processes[i].raw;
        uint32_t host = (uint32_t)(1 + keyset_add(&hosts, raw->host, strlen(raw->host)));
        if (hosts.added)
            OTF2_GlobalDefWriter_WriteSystemTreeNode(definer->writer, host, TEXT(raw->host),
                                                     TEXT("node"), 0);
        OTF2_StringRef name = trace_is_main(trace, i)
                                  ? string(definer, "Rank %d", raw->node)
                                  : string(definer, "Rank %d, pid %" PRId64, raw->node, raw->pid);
        OTF2_GlobalDefWriter_WriteLocationGroup(definer->writer, i, name,
                                                OTF2_LOCATION_GROUP_TYPE_PROCESS, host,
                                                OTF2_UNDEFINED_LOCATION_GROUP);
    }
    keyset_clear(&hosts);
}

static void define_locations(struct definer *definer)
{
    const struct trace *trace = definer->trace;
    for (size_t i = 0; i < trace->stream_count; i++)
        OTF2_GlobalDefWriter_WriteLocation(
            definer->writer, i, string(definer, "Thread %d", trace->streams[i].thread),
            OTF2_LOCATION_TYPE_CPU_THREAD, definer->layout->event_counts[i],
            trace->streams[i].process);
    uint32_t group = (uint32_t)trace->process_count;
    for (int rank = 0; rank < trace->world_size; rank++) {
        uint64_t location = definer->layout->rank_locations[rank];
        if (location < trace->stream_count)
            continue;
        OTF2_GlobalDefWriter_WriteLocationGroup(
            definer->writer, group, string(definer, "Rank %d (not traced)", rank),
            OTF2_LOCATION_GROUP_TYPE_PROCESS, 0, OTF2_UNDEFINED_LOCATION_GROUP);
        OTF2_GlobalDefWriter_WriteLocation(definer->writer, location, TEXT("Thread 0"),
                                           OTF2_LOCATION_TYPE_CPU_THREAD, 0, group++);
    }
}

static void define_region(struct definer *definer, uint32_t number)
{
    const struct result_region *region = &definer->trace->result->regions[number];
    bool is_marker = region->kind == REGION_MARKER, is_io = strstr(region->label, "TAU_IO");
    OTF2_Paradigm paradigm = strcmp(region->label, "MPI") == 0 ? OTF2_PARADIGM_MPI
                             : *region->file                   ? OTF2_PARADIGM_COMPILER
                                                               : OTF2_PARADIGM_USER;
    OTF2_RegionRole role = is_marker ? OTF2_REGION_ROLE_CODE
                           : is_io   ? OTF2_REGION_ROLE_FILE_IO
                                     : OTF2_REGION_ROLE_FUNCTION;
    OTF2_StringRef name = TEXT(region->name);
    OTF2_GlobalDefWriter_WriteRegion(definer->writer, number, name, name, TEXT(region->label), role,
                                     paradigm, OTF2_REGION_FLAG_NONE,
                                     *region->file ? TEXT(region->file) : OTF2_UNDEFINED_STRING,
                                     (uint32_t)region->line, 0);
}

static void define_counter(struct definer *definer, uint32_t number)
{
    const struct trace_counter *counter = &definer->trace->counters[number];
    OTF2_GlobalDefWriter_WriteMetricMember(
        definer->writer, number, TEXT(counter->name), TEXT(""),
        counter->accumulates ? OTF2_METRIC_TYPE_OTHER : OTF2_METRIC_TYPE_USER,
        counter->accumulates ? OTF2_METRIC_ACCUMULATED_START : OTF2_METRIC_ABSOLUTE_POINT,
        OTF2_TYPE_DOUBLE, OTF2_BASE_DECIMAL, 0, TEXT(""));
    OTF2_GlobalDefWriter_WriteMetricClass(definer->writer, number, 1, &number,
                                          counter->accumulates ? OTF2_METRIC_SYNCHRONOUS
                                                               : OTF2_METRIC_ASYNCHRONOUS,
                                          OTF2_RECORDER_KIND_CPU);
}

/* Group 0 is the world's locations. Each rank defines MPI_COMM_WORLD before any other. */
static void define_communicators(struct definer *definer)
{
    const struct trace *trace = definer->trace;
    if (trace->world_size)
        OTF2_GlobalDefWriter_WriteGroup(
            definer->writer, 0, TEXT(""), OTF2_GROUP_TYPE_COMM_LOCATIONS, OTF2_PARADIGM_MPI,
            OTF2_GROUP_FLAG_NONE, (uint32_t)trace->world_size, definer->layout->rank_locations);
    for (uint32_t i = 0; i < trace->communicator_count; i++) {
        const struct trace_communicator *it = &trace->communicators[i];
        OTF2_GlobalDefWriter_WriteGroup(
            definer->writer, i + 1, TEXT(""), OTF2_GROUP_TYPE_COMM_GROUP, OTF2_PARADIGM_MPI,
            OTF2_GROUP_FLAG_GLOBAL_MEMBERS, (uint32_t)it->member_count, it->members);
        OTF2_GlobalDefWriter_WriteComm(
            definer->writer, i, i ? string(definer, "Communicator %u", i) : TEXT("MPI_COMM_WORLD"),
            i + 1, OTF2_UNDEFINED_COMM, OTF2_COMM_FLAG_NONE);
    }
}

void otf2_define(OTF2_GlobalDefWriter *writer, const struct trace *trace,
                 const struct otf2_layout *layout)
{
    struct definer definer = {writer, trace, layout};
    OTF2_GlobalDefWriter_WriteClockProperties(writer, NANOSECONDS_PER_SECOND, 0,
                                              (uint64_t)layout->length, (uint64_t)layout->origin);
    define_processes(&definer);
    define_locations(&definer);
    for (uint32_t i = 0; i < trace->result->region_count; i++)
        define_region(&definer, i);
    for (uint32_t i = 0; i < trace->counter_count; i++)
        define_counter(&definer, i);
    define_communicators(&definer);
    keyset_clear(&definer.strings);
}
