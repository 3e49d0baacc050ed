/* Two threads are in a region for 0.1 s and 0.4 s. Prints its first metric from the marker file. */
#include "expect.h"

#include <pthread.h>
#include <unistd.h>

static void *stay(void *microseconds)
{
    likwid_markerStartRegion("a");
    usleep(*(useconds_t *)microseconds);
    likwid_markerStopRegion("a");
    return NULL;
}

int main(void)
{
    pthread_t other;
    likwid_markerInit();
    useconds_t longer = 400000;
    EXPECT(pthread_create(&other, NULL, stay, &longer) == 0);
    stay(&(useconds_t){100000});
    pthread_join(other, NULL);
    likwid_markerClose();
    EXPECT(perfmon_readMarkerFile(getenv("LIKWID_FILEPATH")) == 1);
    printf("%f\n", perfmon_getMetricOfRegionThread(0, 0, 0));
    return 0;
}
