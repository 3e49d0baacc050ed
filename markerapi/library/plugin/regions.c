/* The regions of the marker file that was read last. */
#include "markerapi/library/plugin/attach.h"
#include "markerapi/library/plugin/monitor.h"
#include "runtime/plugin/marker_file.h"

#include <limits.h>
#include <unistd.h>

static struct marker_file file;

void perfmon_destroyMarkerResults(void)
{
    marker_file_clear(&file);
}

int perfmon_readMarkerFile(const char *filename)
{
    if (!filename)
        return -EINVAL;
    struct error err;
    marker_file_clear(&file);
    const char *own = library_settings().marker_file;
    bool is_own = own && strcmp(own, filename) == 0, are_on = library_markers->active_group() >= 0;
    if (is_own && !are_on && library_markers->round() > 0) {
        library_say("the last LIKWID_MARKER_INIT has failed, so %s has no counts of it", filename);
        return -ENODATA;
    }
    library_markers->note_reading(filename);
    /* Under a launcher, closing the markers writes no file. The totals come from the record. */
    if (is_own && are_on && access(filename, F_OK) < 0) {
        int status = library_markers->totals(&file);
        return file.region_count ? (int)file.region_count : status;
    }
    return marker_file_read(&file, filename, &err) < 0 ? library_fail(&err)
                                                       : (int)file.region_count;
}

static const struct filed_region *region_at(int region)
{
    return is_index(region, file.region_count) ? &file.regions[region] : NULL;
}

static const struct filed_thread *thread_at(int region, int thread)
{
    const struct filed_region *filed = region_at(region);
    return filed && is_index(thread, filed->thread_count) ? &filed->threads[thread] : NULL;
}

int perfmon_getNumberOfRegions(void)
{
    return (int)file.region_count;
}

char *perfmon_getTagOfRegion(int region)
{
    return region_at(region) ? region_at(region)->tag : NULL;
}

int perfmon_getGroupOfRegion(int region)
{
    return region_at(region) ? region_at(region)->group : -EINVAL;
}

int perfmon_getEventsOfRegion(int region)
{
    return region_at(region) ? (int)region_at(region)->event_count : -EINVAL;
}

int perfmon_getMetricsOfRegion(int region)
{
    return perfmon_getNumberOfMetrics(perfmon_getGroupOfRegion(region));
}

int perfmon_getThreadsOfRegion(int region)
{
    return region_at(region) ? (int)region_at(region)->thread_count : -EINVAL;
}

int perfmon_getCpulistOfRegion(int region, int count, int *cpulist)
{
    if (!region_at(region) || !cpulist)
        return -EINVAL;
    int stored = 0;
    for (; stored < count && thread_at(region, stored); stored++)
        cpulist[stored] = thread_at(region, stored)->cpu;
    return stored;
}

double perfmon_getTimeOfRegion(int region, int thread)
{
    const struct filed_thread *filed = thread_at(region, thread);
    return filed ? (double)value_number(filed->values[ROW_TIME]) : NAN;
}

int perfmon_getCountOfRegion(int region, int thread)
{
    const struct filed_thread *filed = thread_at(region, thread);
    return !filed ? -EINVAL : filed->calls < INT_MAX ? (int)filed->calls : INT_MAX;
}

double perfmon_getResultOfRegionThread(int region, int event, int thread)
{
    const struct filed_thread *filed = thread_at(region, thread);
    return filed && is_index(event, region_at(region)->event_count)
               ? (double)value_number(filed->values[ROW_EVENTS + event])
               : NAN;
}

double perfmon_getMetricOfRegionThread(int region, int metricId, int threadId)
{
    const struct filed_thread *filed = thread_at(region, threadId);
    const struct monitor_group *group = monitor_group(perfmon_getGroupOfRegion(region));
    if (!filed || !group || group->events->event_count != region_at(region)->event_count ||
        !is_index(metricId, group->events->metric_count))
        return NAN;
    /* The file has top-down events as shares of the slots, but formulas expect counts. */
    struct value counts[monitor_row_length(group)];
    for (size_t i = 0; i < monitor_row_length(group); i++) {
        size_t whole = i < ROW_EVENTS ? 0 : group->events->events[i - ROW_EVENTS].share_of;
        counts[i] = filed->values[i];
        counts[i].number *= whole ? filed->values[whole].number : 1;
    }
    SCOPED_FREE struct value *metrics = monitor_evaluate(group, counts, 1);
    return metrics ? (double)value_number(metrics[metricId]) : NAN;
}
