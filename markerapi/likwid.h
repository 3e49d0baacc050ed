/*
 * The library interface: topology, counters, energy, clocks and timers, with LIKWID 5.5's names
 * and layouts. It includes the markers. docs/library.md has examples.
 *
 * Any thread may call any function. Indices start at 0, and a "thread" is a position in the list
 * given to perfmon_init(). Unless stated, a function that returns int gives 0 or a count on success
 * and a negative errno on failure. A double that was not measured, or whose index is wrong, is NaN.
 * Strings and structures belong to the library, and live until the matching finalize call.
 */
#ifndef CORESCOPE_LIKWID_H
#define CORESCOPE_LIKWID_H

#include "likwid-marker.h"

/* Programs rely on this header for these. */
#include <errno.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define DEBUGLEV_ONLY_ERROR 0
#define DEBUGLEV_INFO 1
#define DEBUGLEV_DETAIL 2
#define DEBUGLEV_DEVELOP 3

#ifdef __cplusplus
extern "C" {
#endif

/* The release of LIKWID whose interface this is. */
int likwid_getMajorVersion(void);
int likwid_getMinorVersion(void);
int likwid_getBugfixVersion(void);

/* Both are 65536: no table here has a fixed size below that. */
int likwid_getMaxSupportedThreads(void);
int likwid_getMaxSupportedSockets(void);

/* Both are 0: there are no sysft or GPU calls. */
int likwid_getSysFeaturesSupport(void);
int likwid_getNvidiaSupport(void);

/* ---- Pinning ---- */

/* The CPU that the calling thread is on. */
int likwid_getProcessorId(void);

/* Pin the calling thread, and so the threads that it creates later. 1 is success, 0 failure. */
int likwid_pinProcess(int processorId);
int likwid_pinThread(int processorId);

/* The same without a result; the third call allows a set of CPUs. */
void affinity_pinProcess(int processorId);
void affinity_pinThread(int processorId);
void affinity_pinProcesses(int cpu_count, const int *processorIds);

/* The lowest CPU that the main thread, or the calling one, may run on. */
int affinity_processGetProcessorId(void);
int affinity_threadGetProcessorId(void);

/* ---- Access: everything goes through perf_event, so these have nothing to do ---- */

typedef enum { ACCESSMODE_PERF = -1, ACCESSMODE_DIRECT = 0, ACCESSMODE_DAEMON = 1 } AccessMode;

void HPMmode(int mode);
int HPMinit(void);
int HPMaddThread(uint32_t cpu_id);
void HPMfinalize(void);
int perfmon_init_maps(void);
void perfmon_check_counter_map(int cpu_id);

/* ---- Configuration ---- */

typedef struct {
    char *configFileName;                   /* the likwid.cfg that was read, or empty */
    char *topologyCfgFileName, *daemonPath; /* empty */
    char *groupPath; /* from config_setGroupPath(), or likwid.cfg, or else the shipped folder */
    AccessMode daemonMode; /* ACCESSMODE_PERF */
    int maxNumThreads;     /* above every CPU number */
    int maxNumNodes;
} Likwid_Configuration;
typedef Likwid_Configuration *Configuration_t;

int init_configuration(void);
int destroy_configuration(void);
Configuration_t get_configuration(void);

/* Groups are sought first in PATH/ARCHITECTURE/, then in the usual places. */
int config_setGroupPath(const char *path);

/* ---- Topology. Each get_ call does the matching init call if need be ---- */

/* No string is NULL, on any processor. The fields marked so are always 0. */
typedef struct {
    uint32_t family, model, stepping;
    uint32_t vendor, part; /* Arm: implementer and part number */
    uint64_t clock;        /* nominal, in Hz; 0 if unknown */
    int turbo;             /* always 0 */
    char *osname;          /* the processor's own name */
    char *name;            /* its type */
    char *short_name;      /* the architecture that groups are filed under */
    char *features;        /* vector extensions, each followed by a blank */
    int isIntel;
    char architecture[20];                                                   /* as uname -m */
    int supportUncore, supportClientmem;                                     /* always 0 */
    uint64_t featureFlags;                                                   /* always 0 */
    uint32_t perf_version, perf_num_ctr, perf_width_ctr, perf_num_fixed_ctr; /* always 0 */
} CpuInfo;
typedef CpuInfo *CpuInfo_t;

typedef struct {
    uint32_t threadId; /* within its core */
    uint32_t coreId, packageId;
    uint32_t apicId; /* the kernel's number of the CPU */
    uint32_t dieId;
    uint32_t inCpuSet;
} HWThread;

typedef enum { NOCACHE, DATACACHE, INSTRUCTIONCACHE, UNIFIEDCACHE, ITLB, DTLB } CacheType;

typedef struct {
    uint32_t level;
    CacheType type;
    uint32_t associativity, sets, lineSize;
    uint32_t size;    /* bytes */
    uint32_t threads; /* that share one such cache */
    uint32_t inclusive;
} CacheLevel;

struct treeNode;

typedef struct {
    uint32_t numHWThreads; /* the highest online CPU number, plus one */
    uint32_t activeHWThreads;
    uint32_t numSockets, numDies, numCoresPerSocket, numThreadsPerCore, numCacheLevels;
    HWThread *threadPool; /* by CPU number; an offline CPU has only its apicId */
    CacheLevel *cacheLevels;
    struct treeNode *topologyTree; /* NULL */
} CpuTopology;
typedef CpuTopology *CpuTopology_t;

int topology_init(void);
void topology_finalize(void);
CpuInfo_t get_cpuInfo(void);
CpuTopology_t get_cpuTopology(void);

/* Prints the architectures that have groups. */
void print_supportedCPUs(void);

typedef struct {
    uint32_t id;
    uint64_t totalMemory, freeMemory; /* kB */
    uint32_t numberOfProcessors;
    uint32_t *processors;
    uint32_t numberOfDistances;
    uint32_t *distances;
} NumaNode;

typedef struct {
    uint32_t numberOfNodes;
    NumaNode *nodes;
} NumaTopology;
typedef NumaTopology *NumaTopology_t;

int numa_init(void);
void numa_finalize(void);
NumaTopology_t get_numaTopology(void);
int likwid_getNumberOfNodes(void);

/* The memory policy of the calling thread and of what it starts, over the nodes of these CPUs. */
void numa_setInterleaved(const int *processorList, int numberOfProcessors);
void numa_setMembind(const int *processorList, int numberOfProcessors);

/* Pages of the range that are touched from now on come from the node with that `id`. */
void numa_membind(void *ptr, size_t size, int domainId);

/* Run likwid-memsweeper on the domain M<domainId>, or on those of these CPUs, and wait for it. */
void memsweep_domain(int domainId);
void memsweep_threadGroup(const int *processorList, int numberOfProcessors);

typedef struct {
    char *tag; /* a program for LIKWID 5.2 may read it as a bstring */
    uint32_t numberOfProcessors, numberOfCores;
    int *processorList;
} AffinityDomain;

typedef struct {
    uint32_t numberOfSocketDomains, numberOfNumaDomains, numberOfProcessorsPerSocket;
    uint32_t numberOfCacheDomains, numberOfCoresPerCache, numberOfProcessorsPerCache;
    uint32_t numberOfAffinityDomains;
    AffinityDomain *domains;
} AffinityDomains;
typedef AffinityDomains *AffinityDomains_t;

int affinity_init(void);
void affinity_finalize(void);
AffinityDomains_t get_affinityDomains(void);

/* Resolves a CPU expression, stores up to `length` of its CPUs, and returns how many it stored. */
int cpustr_to_cpulist(const char *cpustring, int *cpulist, int length);

/* Likewise for a list of numbers of M or S domains. Those that do not exist are left out. */
int nodestr_to_nodelist(const char *nodestr, int *nodes, int length);
int sockstr_to_socklist(const char *sockstr, int *sockets, int length);

/* ---- Counters ---- */

/*
 * Chooses the CPUs. A second call changes nothing until perfmon_finalize(), and neither does one
 * after the markers have started: their CPUs and groups stay, until they are closed and finalized.
 */
int perfmon_init(int nrThreads, const int *threadsToCpu);
void perfmon_finalize(void);

/* From DEBUGLEV_INFO on, the events of each added group are named on stderr. */
void perfmon_setVerbosity(int verbose);

/* Takes anything that likwid-perfctr -g does, and returns the new group's index. */
int perfmon_addEventSet(const char *eventCString);

/* Opens the group's counters and makes it the active one. Says on stderr what cannot be counted. */
int perfmon_setupCounters(int groupId);
int perfmon_startCounters(void);
int perfmon_stopCounters(void);

/* Stops the active group if it runs, and then starts the new one. */
int perfmon_switchActiveGroup(int new_group);

/* Each of these ends an interval and begins the next: for all threads, or for one. */
int perfmon_readCounters(void);
int perfmon_readCountersCpu(int cpu_id);
int perfmon_readGroupCounters(int groupId);
int perfmon_readGroupThreadCounters(int groupId, int threadId);

/*
 * Totals over all intervals, or the latest interval. A counter that a socket shares is in its first
 * thread, and 0 in the others.
 */
double perfmon_getResult(int groupId, int eventId, int threadId);
double perfmon_getLastResult(int groupId, int eventId, int threadId);
double perfmon_getMetric(int groupId, int metricId, int threadId);
double perfmon_getLastMetric(int groupId, int metricId, int threadId);
double perfmon_getTimeOfGroup(int groupId);
double perfmon_getLastTimeOfGroup(int groupId);

/* In a program with markers, these describe the markers' groups without perfmon_init(). */
int perfmon_getNumberOfGroups(void);
int perfmon_getNumberOfThreads(void);
int perfmon_getIdOfActiveGroup(void);
int perfmon_getNumberOfEvents(int groupId);
int perfmon_getNumberOfMetrics(int groupId);
/* NULL for a wrong index. */
char *perfmon_getEventName(int groupId, int eventId);
char *perfmon_getCounterName(int groupId, int eventId);
char *perfmon_getMetricName(int groupId, int metricId);
char *perfmon_getGroupName(int groupId);
char *perfmon_getGroupInfoShort(int groupId);
char *perfmon_getGroupInfoLong(int groupId);

/* The groups for this processor. Returns their number; release them with the second call. */
int perfmon_getGroups(char ***groups, char ***shortinfos, char ***longinfos);
void perfmon_returnGroups(int nrgroups, char **groups, char **shortinfos, char **longinfos);

/* ---- Groups as data. Structures and returned strings are the caller's, to be released ---- */

typedef struct {
    char *groupname, *shortinfo;
    int nevents;
    char **events, **counters;
    int nmetrics;
    char **metricnames, **metricformulas;
    char *longinfo;
} GroupInfo;

/* These three overwrite the structure. After a failure it is empty. */
int perfgroup_new(GroupInfo *ginfo);
/* Reads GROUPPATH/ARCHITECTURE/GROUPNAME.txt, without looking its events up. */
int perfgroup_readGroup(const char *grouppath, const char *architecture, const char *groupname,
                        GroupInfo *ginfo);
/* The events that perfmon_addEventSet() would count for the string. All texts are "Custom". */
int perfgroup_customGroup(const char *eventStr, GroupInfo *ginfo);
/* Frees the members, and leaves it empty. */
void perfgroup_returnGroup(GroupInfo *ginfo);

/* Removing what is not there gives -ENOENT. */
int perfgroup_addEvent(GroupInfo *ginfo, const char *counter, const char *event);
int perfgroup_removeEvent(GroupInfo *ginfo, const char *counter);
int perfgroup_addMetric(GroupInfo *ginfo, const char *mname, const char *mcalc);
int perfgroup_removeMetric(GroupInfo *ginfo, const char *mname);

/* Adds the events of the second to the first. -EEXIST, and no change, if they differ on a counter.
 */
int perfgroup_mergeGroups(GroupInfo *grp1, GroupInfo *grp2);

/* "EVENT:COUNTER,...", or NULL without events. */
char *perfgroup_getEventStr(GroupInfo *ginfo);
void perfgroup_returnEventStr(char *text);

/* Each of these gives a copy or NULL, stores a copy, or frees one. */
char *perfgroup_getGroupName(GroupInfo *ginfo);
int perfgroup_setGroupName(GroupInfo *ginfo, const char *text);
void perfgroup_returnGroupName(char *text);
char *perfgroup_getShortInfo(GroupInfo *ginfo);
int perfgroup_setShortInfo(GroupInfo *ginfo, const char *text);
void perfgroup_returnShortInfo(char *text);
char *perfgroup_getLongInfo(GroupInfo *ginfo);
int perfgroup_setLongInfo(GroupInfo *ginfo, const char *text);
void perfgroup_returnLongInfo(char *text);

/* The groups in GROUPPATH/ARCHITECTURE. Returns their number; release them with the second call. */
int perfgroup_getGroups(const char *grouppath, const char *architecture, char ***groupnames,
                        char ***groupshort, char ***grouplong);
void perfgroup_returnGroups(int groups, char **groupnames, char **groupshort, char **grouplong);

/* ---- Marker result files. Here a thread is a position in the region's own list of CPUs ---- */

/* Replaces what was read before, and returns the number of regions. */
int perfmon_readMarkerFile(const char *filename);
void perfmon_destroyMarkerResults(void);
int perfmon_getNumberOfRegions(void);
char *perfmon_getTagOfRegion(int region);
int perfmon_getGroupOfRegion(int region);
int perfmon_getEventsOfRegion(int region);
int perfmon_getMetricsOfRegion(int region);
int perfmon_getThreadsOfRegion(int region);
/* Stores up to `count` CPUs, and returns how many it stored. */
int perfmon_getCpulistOfRegion(int region, int count, int *cpulist);
double perfmon_getTimeOfRegion(int region, int thread);
int perfmon_getCountOfRegion(int region, int thread);
double perfmon_getResultOfRegionThread(int region, int event, int thread);
double perfmon_getMetricOfRegionThread(int region, int metricId, int threadId);

/* ---- Timers ---- */

typedef union {
    uint64_t int64;
    struct {
        uint32_t lo, hi;
    } int32;
} TscCounter;

/* Only the difference has a meaning, and only through the two print calls. */
typedef struct {
    TscCounter start, stop;
} TimerData;

void timer_init(void);
void timer_finalize(void);
void timer_start(TimerData *time);
void timer_stop(TimerData *time);
void timer_reset(TimerData *time);
/* Seconds, and cycles at the nominal clock. Neither prints. */
double timer_print(const TimerData *time);
uint64_t timer_printCycles(const TimerData *time);
/* The cycles that a start and a stop take by themselves. */
uint64_t timer_getBaseline(void);
/* The nominal clock in Hz, or 0 if it is not known. */
uint64_t timer_getCpuClock(void);
uint64_t timer_getCycleClock(void);
/* What cpufreq reports for the CPU now, in Hz, or 0. */
uint64_t timer_getCpuClockCurrent(int cpu_id);
int timer_sleep(unsigned long usec);

/* ---- Energy ---- */

#define NUM_POWER_DOMAINS 5
typedef enum { PKG, PP0, PP1, DRAM, PLATFORM } PowerType;

#define POWER_DOMAIN_SUPPORT_STATUS (1ULL << 0) /* its energy can be read */
#define POWER_DOMAIN_SUPPORT_LIMIT (1ULL << 1)  /* its limit can be read */
#define POWER_DOMAIN_SUPPORT_POLICY (1ULL << 2)
#define POWER_DOMAIN_SUPPORT_PERF (1ULL << 3)
#define POWER_DOMAIN_SUPPORT_INFO (1ULL << 4) /* `tdp` is known */

typedef struct {
    int numSteps; /* always 0 */
    double *steps;
} TurboBoost;

/* Here and in PowerInfo, what the kernel does not tell is NaN. */
typedef struct {
    PowerType type;
    uint32_t supportFlags;
    double energyUnit;              /* joules */
    double tdp, minPower, maxPower; /* microwatts */
    double maxTimeWindow;
} PowerDomain;

typedef struct {
    double baseFrequency, minFrequency; /* MHz */
    TurboBoost turbo;
    int hasRAPL;
    double powerUnit, timeUnit;
    double uncoreMinFreq, uncoreMaxFreq;
    uint8_t perfBias;
    PowerDomain domains[NUM_POWER_DOMAINS];
} PowerInfo;
typedef PowerInfo *PowerInfo_t;

/* Readings in energy units. They wrap after 262 kJ. */
typedef struct {
    int domain;
    uint32_t before, after;
} PowerData;
typedef PowerData *PowerData_t;

extern const char *power_names[NUM_POWER_DOMAINS];

/* Prepares all sockets. Returns 1 if some energy can be read; else 0, and says why on stderr. */
int power_init(int cpuId);
void power_finalize(void);
PowerInfo_t get_powerInfo(void);

/* For the socket of that CPU. */
int power_start(PowerData_t data, int cpuId, PowerType type);
int power_stop(PowerData_t data, int cpuId, PowerType type);
/* The joules between the two; NaN if either failed. It does not print. */
double power_printEnergy(const PowerData *data);
double power_getEnergyUnit(int domain);

/* One reading; `reg` is the number of a RAPL energy status register. `socket_fd` is ignored. */
int power_read(int cpuId, uint64_t reg, uint32_t *data);
int power_tread(int socket_fd, int cpuId, uint64_t reg, uint32_t *data);

/* The long-term limit, in microwatts and microseconds, and whether it is enforced (1) or not. */
int power_limitGet(int cpuId, PowerType domain, double *power, double *time);
int power_limitState(int cpuId, PowerType domain);
/* Always -EPERM: nothing here changes the machine. */
int power_limitSet(int cpuId, PowerType domain, double power, double time, int doClamping);

/* ---- Clocks, from the kernel's cpufreq. Setting usually needs root ---- */

/* Neither is needed. */
int freq_init(void);
void freq_finalize(void);

/* In kHz; 0 on failure. The base clock is the driver's, or else the nominal one of the timers. */
uint64_t freq_getCpuClockCurrent(int cpu_id);
uint64_t freq_getCpuClockBase(int cpu_id);

/* The limits that are set, and those of the hardware, in kHz. All bits are set on failure. */
uint64_t freq_getCpuClockMin(int cpu_id);
uint64_t freq_getCpuClockMax(int cpu_id);
uint64_t freq_getConfCpuClockMin(int cpu_id);
uint64_t freq_getConfCpuClockMax(int cpu_id);

/* Return `freq`, or 0 on failure, as for a clock that the hardware lacks. */
uint64_t freq_setCpuClockMin(int cpu_id, uint64_t freq);
uint64_t freq_setCpuClockMax(int cpu_id, uint64_t freq);

/* Words with blanks between them, for the caller to free; or NULL. Not all drivers list clocks. */
char *freq_getGovernor(int cpu_id);
char *freq_getAvailGovs(int cpu_id);
char *freq_getAvailFreq(int cpu_id);
int freq_setGovernor(int cpu_id, const char *gov);

/* 1 is on, 0 off. Most drivers have one switch for all CPUs. */
int freq_getTurbo(int cpu_id);
int freq_setTurbo(int cpu_id, int turbo);

/* Intel's uncore, in MHz; 0 on failure. Setting gives -ENODEV where there is no such control. */
uint64_t freq_getUncoreFreqMin(int socket_id);
uint64_t freq_getUncoreFreqMax(int socket_id);
uint64_t freq_getUncoreFreqCur(int socket_id);
int freq_setUncoreFreqMin(int socket_id, uint64_t freq);
int freq_setUncoreFreqMax(int socket_id, uint64_t freq);

/* ---- Temperatures, from hwmon ---- */

void thermal_init(int cpuId);

/* The core's, or on AMD the socket's, in degrees Celsius. -EIO without a sensor. */
int thermal_read(int cpuId, uint32_t *data);
int thermal_tread(int socket_fd, int cpuId, uint32_t *data);

/* ---- Features. Most are known only to a model-specific register, and so not here ---- */

typedef enum {
    FEAT_HW_PREFETCHER,
    FEAT_CL_PREFETCHER,
    FEAT_DCU_PREFETCHER,
    FEAT_IP_PREFETCHER,
    FEAT_FAST_STRINGS,
    FEAT_THERMAL_CONTROL,
    FEAT_PERF_MON,
    FEAT_FERR_MULTIPLEX,
    FEAT_BRANCH_TRACE_STORAGE,
    FEAT_XTPR_MESSAGE,
    FEAT_PEBS,
    FEAT_SPEEDSTEP,
    FEAT_MONITOR,
    FEAT_SPEEDSTEP_LOCK,
    FEAT_CPUID_MAX_VAL,
    FEAT_XD_BIT,
    FEAT_DYN_ACCEL,
    FEAT_TURBO_MODE,
    FEAT_TM2,
    CPUFEATURES_MAX
} CpuFeature;

void cpuFeatures_init(void);
/* A phrase for people, or NULL. */
char *cpuFeatures_name(CpuFeature type);
/* 1, 0, or -EINVAL if it is not known. */
int cpuFeatures_get(int cpu, CpuFeature type);
/* Prints a line for each feature. */
void cpuFeatures_print(int cpu);

/* These change nothing: 0 if it is so already; else -EPERM for a prefetcher, or -EINVAL. */
int cpuFeatures_enable(int cpu, CpuFeature type, int print);
int cpuFeatures_disable(int cpu, CpuFeature type, int print);

#ifdef __cplusplus
}
#endif

#endif
