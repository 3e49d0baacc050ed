/* For the x86 guest: prints a top-down event, and a metric of it, after work without arithmetic. */
#include "expect.h"

int main(void)
{
    EXPECT(perfmon_init(1, &(int){0}) == 0);
    int group = perfmon_addEventSet("./SHARES.txt");
    EXPECT(group == 0 && perfmon_setupCounters(group) == 0 && perfmon_startCounters() == 0);
    for (long i = 0; i < 1000000; i++)
        __asm__ volatile("");
    EXPECT(perfmon_stopCounters() == 0);
    printf("share,%f,%f\n", perfmon_getResult(group, 0, 0), perfmon_getMetric(group, 0, 0));
    perfmon_finalize();
    return 0;
}
