/* The kernel's PMUs, as sysfs describes them. */
#ifndef PERFCTR_EVENTS_PMU_H
#define PERFCTR_EVENTS_PMU_H

#include "perfctr/events/encoding.h"
#include "perfctr/events/terms.h"

/* The family of the cores' own PMUs, whatever the kernel calls them. */
#define PMU_CORE "core"

struct pmu {
    char name[ENCODING_PMU_SIZE];
    bool core;
    /* These are known once pmu_list_next() has returned it. */
    bool loaded;
    bool shared; /* it has a cpumask */
    uint32_t type;
    uint64_t cpus[ENCODING_MAX_CPUS / 64];
};

/* Starts zeroed. */
struct pmu_list {
    struct pmu *items;
    size_t count;
    size_t core_count;
};

/* A machine without that part of sysfs has no PMUs. */
int pmu_list_read(struct pmu_list *list, struct error *err);
void pmu_list_clear(struct pmu_list *list);

/* Whether a PMU of that name would be a core's. */
bool pmu_is_core_name(const char *name);

/*
 * Whether `name` is `family`, or that with a number: uncore_imc_3 belongs to uncore_imc. A family
 * with "*" is a pattern, for names with several numbers such as hisi_sccl1_ddrc0.
 */
bool pmu_in_family(const char *name, const char *family);

/* The PMU of `family` that follows `previous`, or the first for NULL. Any family for NULL. */
struct pmu *pmu_list_next(const struct pmu_list *list, const char *family,
                          const struct pmu *previous);

/*
 * Its number within its socket, as in MBOX3C0. Intel's PMUs each serve all sockets, whereas AMD's
 * memory controllers are numbered on from one socket to the next.
 */
int pmu_unit(const struct pmu_list *list, const char *family, const struct pmu *pmu);

/* An event that the kernel has a name for. */
struct pmu_alias {
    char terms[256];
    char unit[16];
    double scale;
    bool snapshot;
};

bool pmu_has_alias(const struct pmu *pmu, const char *name);
bool pmu_read_alias(const struct pmu *pmu, const char *name, struct pmu_alias *alias);

/* Whether the PMU has a field for this term. Each has the whole words: config, config1, config2. */
bool pmu_has_field(const struct pmu *pmu, const char *term);
bool pmu_is_whole_word(const char *term);

/* Fills in the config words. Fails if the PMU has no field for a term, or too narrow a one. */
int pmu_encode(const struct pmu *pmu, const struct terms *terms, struct event_encoding *encoding,
               struct error *err);

#endif
