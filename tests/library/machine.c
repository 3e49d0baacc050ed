/* The calls for clocks, temperatures and features, on the tree of tests/tuning. */
#include "expect.h"

static int is(char *text, const char *expected)
{
    int same = text && strcmp(text, expected) == 0;
    free(text);
    return same;
}

static void without_drivers(void)
{
    uint32_t degrees = 7;
    for (int again = 0; again < 2; again++) {
        EXPECT(freq_getCpuClockCurrent(0) == 0 && freq_getCpuClockMax(0) == UINT64_MAX);
        EXPECT(freq_getConfCpuClockMin(0) == UINT64_MAX && freq_setCpuClockMin(0, 1000000) == 0);
        EXPECT(!freq_getGovernor(0) && !freq_getAvailFreq(0) &&
               freq_setGovernor(0, "a") == -ENODEV);
        EXPECT(freq_getTurbo(0) == -ENODEV && freq_setTurbo(0, 1) == -ENODEV);
        EXPECT(freq_getUncoreFreqMax(0) == 0 && freq_setUncoreFreqMax(0, 2000) == -ENODEV);
        EXPECT(thermal_read(0, &degrees) == -EIO && degrees == 7);
        EXPECT(cpuFeatures_get(0, FEAT_TURBO_MODE) == -EINVAL);
    }
}

static void cores(void)
{
    EXPECT(freq_getCpuClockCurrent(2) == 1894563 && timer_getCpuClockCurrent(2) == 1894563000);
    EXPECT(freq_getCpuClockMin(2) == 1200000 && freq_getCpuClockMax(2) == 2000000);
    EXPECT(freq_getConfCpuClockMin(2) == 800000 && freq_getConfCpuClockMax(2) == 3500000);
    EXPECT(freq_getCpuClockBase(2) == 2400000);
    EXPECT(is(freq_getGovernor(2), "powersave") &&
           is(freq_getAvailGovs(2), "performance powersave"));
    EXPECT(is(freq_getAvailFreq(2), "3000000 800000"));
    EXPECT(freq_setCpuClockMin(1, 2100000) == 2100000 &&
           freq_setCpuClockMax(1, 2200000) == 2200000);
    EXPECT(freq_setCpuClockMax(1, 2200) == 0 && freq_setCpuClockMax(1, UINT64_MAX) == 0);
    EXPECT(freq_setGovernor(1, "performance") == 0 && freq_setGovernor(1, "fast") == -EINVAL);
    EXPECT(freq_getTurbo(1) == 1 && freq_setTurbo(1, 0) == 0 && freq_getTurbo(1) == 0);
    EXPECT(freq_setTurbo(99, 1) == -ENODEV);
}

static void sockets(void)
{
    EXPECT(freq_getUncoreFreqMin(1) == 1400 && freq_getUncoreFreqMax(1) == 2000);
    EXPECT(freq_getUncoreFreqCur(1) == 1700 && freq_getUncoreFreqCur(2) == 0);
    EXPECT(freq_setUncoreFreqMin(1, 1500) == 0 && freq_setUncoreFreqMax(1, 1600) == 0);
    EXPECT(freq_setUncoreFreqMax(1, 3600) == -EINVAL && freq_setUncoreFreqMin(1, 700) == -EINVAL);
}

static void features(void)
{
    uint32_t degrees;
    thermal_init(3);
    EXPECT(thermal_read(3, &degrees) == 0 && degrees == 51);
    EXPECT(thermal_tread(-1, 2, &degrees) == 0 && degrees == 48);
    EXPECT(thermal_read(0, &degrees) == 0 && degrees == 63);
    EXPECT(thermal_read(4, &degrees) == -EINVAL);
    cpuFeatures_init();
    EXPECT(FEAT_PEBS == 10 && CPUFEATURES_MAX == 19);
    EXPECT(cpuFeatures_get(0, FEAT_TURBO_MODE) == 0 && cpuFeatures_get(9, FEAT_TURBO_MODE) < 0);
    EXPECT(cpuFeatures_get(0, FEAT_HW_PREFETCHER) == -EINVAL);
    EXPECT(cpuFeatures_disable(0, FEAT_HW_PREFETCHER, 1) == -EPERM);
    EXPECT(cpuFeatures_disable(0, FEAT_TURBO_MODE, 1) == 0);
    EXPECT(cpuFeatures_enable(0, FEAT_TURBO_MODE, 1) == -EINVAL);
    EXPECT(cpuFeatures_name(FEAT_TM2) && !cpuFeatures_name(CPUFEATURES_MAX));
    cpuFeatures_print(0);
}

int main(int argc, char **argv)
{
    (void)argv;
    EXPECT(getenv("CORESCOPE_SYSROOT") != NULL);
    errno = EDOM;
    EXPECT(freq_init() == 0);
    if (argc > 1) {
        without_drivers();
    } else {
        cores();
        sockets();
        features();
    }
    freq_finalize();
    EXPECT(errno == EDOM);
    return 0;
}
