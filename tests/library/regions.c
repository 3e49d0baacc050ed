/* Reads its own markers' results back. Its groups must be ./FAULTS.txt and TIME. */
#include "expect.h"

static void region(size_t pages)
{
    int events = 1, calls;
    double faults, seconds;
    likwid_markerStartRegion("a-b");
    touch_pages(pages);
    likwid_markerStopRegion("a-b");
    likwid_markerGetRegion("a-b", &events, &faults, &seconds, &calls);
    EXPECT(calls == 1 && about(faults, (double)pages));
}

int main(void)
{
    likwid_markerInit();
    EXPECT(perfmon_init(1, &(int){likwid_getProcessorId()}) == 0);
    EXPECT(perfmon_getIdOfActiveGroup() == 0 && perfmon_getNumberOfGroups() == 2);
    EXPECT(strcmp(perfmon_getEventName(0, 0), "PAGE_FAULTS") == 0);
    region(1000);
    EXPECT(likwid_markerResetRegion("a-b") == 0);
    region(300);
    likwid_markerNextGroup();
    EXPECT(strcmp(perfmon_getGroupName(perfmon_getIdOfActiveGroup()), "TIME") == 0);
    likwid_markerStartRegion("two\nlines \\ ");
    likwid_markerStopRegion("two\nlines \\ ");
    likwid_markerClose();

    int cpu = -1;
    EXPECT(perfmon_readMarkerFile("missing") == -ENOENT);
    EXPECT(perfmon_readMarkerFile(getenv("LIKWID_FILEPATH")) == 2);
    EXPECT(perfmon_getNumberOfRegions() == 2 && !perfmon_getTagOfRegion(2));
    EXPECT(strcmp(perfmon_getTagOfRegion(0), "a-b") == 0);
    EXPECT(strcmp(perfmon_getTagOfRegion(1), "two\nlines \\ ") == 0);
    EXPECT(perfmon_getGroupOfRegion(0) == 0 && perfmon_getGroupOfRegion(1) == 1);
    EXPECT(perfmon_getEventsOfRegion(0) == 1 && perfmon_getMetricsOfRegion(0) == 1);
    EXPECT(perfmon_getThreadsOfRegion(0) == 1 && perfmon_getCountOfRegion(0, 0) == 1);
    EXPECT(perfmon_getCpulistOfRegion(0, 1, &cpu) == 1 && cpu == likwid_getProcessorId());
    EXPECT(perfmon_getTimeOfRegion(0, 0) > 0 && isnan(perfmon_getTimeOfRegion(0, 1)));
    double faults = perfmon_getResultOfRegionThread(0, 0, 0);
    EXPECT(about(faults, 300) && perfmon_getMetricOfRegionThread(0, 0, 0) == 2 * faults);

    FILE *stored = fopen("stored", "w");
    EXPECT(stored && fputs("1 1 1\n0:often-1\n0 1 0 5000000000 0.25 0\n", stored) >= 0);
    EXPECT(fclose(stored) == 0 && perfmon_readMarkerFile("stored") == 1);
    EXPECT(perfmon_getCountOfRegion(0, 0) == 2147483647 && perfmon_getTimeOfRegion(0, 0) == 0.25);
    perfmon_destroyMarkerResults();
    EXPECT(perfmon_getNumberOfRegions() == 0);
    return 0;
}
