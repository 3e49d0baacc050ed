/* Sets the markers up from inside, twice, as LIKWID.jl does, and then counts without them. */
#include "expect.h"

static void measure(const char *group)
{
    char cpu[16];
    snprintf(cpu, sizeof cpu, "%d", likwid_getProcessorId());
    setenv("LIKWID_EVENTS", group, 1);
    setenv("LIKWID_THREADS", cpu, 1);
    setenv("LIKWID_FILEPATH", "result.txt", 1);
    likwid_markerInit();
    EXPECT(perfmon_init(0, NULL) == 0 && perfmon_getNumberOfThreads() == 1);
    likwid_markerStartRegion("work");
    touch_pages(500);
    likwid_markerStopRegion("work");
    likwid_markerNextGroup();
    likwid_markerClose();
    EXPECT(perfmon_init(0, NULL) == 0 && perfmon_readMarkerFile("result.txt") == 1);
    EXPECT(strcmp(perfmon_getGroupName(perfmon_getGroupOfRegion(0)), "FAULTS") == 0);
    EXPECT(
        about(perfmon_getMetricOfRegionThread(0, 0, 0) / 2, 500 * perfmon_getCountOfRegion(0, 0)));
    perfmon_finalize();
    EXPECT(remove("result.txt") == 0);
}

int main(void)
{
    int cpu = likwid_getProcessorId();
    EXPECT(likwid_pinThread(cpu));
    measure("./FAULTS.txt");
    measure("TASK_CLOCK:SW0");
    EXPECT(perfmon_init(1, &cpu) == 0 && perfmon_getNumberOfGroups() == 0);
    EXPECT(perfmon_addEventSet("TIME") == 0);
    perfmon_finalize();
    return 0;
}
