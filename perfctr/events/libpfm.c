#include "perfctr/events/libpfm.h"

#include <linux/perf_event.h>

#include <dlfcn.h>
#include <perfmon/pfmlib_perf_event.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The library's state is process-wide. */
static pthread_once_t initialised = PTHREAD_ONCE_INIT;
static char load_failure[256];

static struct {
    __typeof__(pfm_initialize) *initialize;
    __typeof__(pfm_find_event) *find_event;
    __typeof__(pfm_get_pmu_info) *get_pmu_info;
    __typeof__(pfm_get_event_info) *get_event_info;
    __typeof__(pfm_get_event_next) *get_event_next;
    __typeof__(pfm_get_event_attr_info) *get_event_attr_info;
    __typeof__(pfm_get_os_event_encoding) *get_os_event_encoding;
} pfm;

/* Loaded on demand: relocating its tables would be a fifth of every start, and few need them. */
static bool load(void)
{
    void *library = dlopen("libpfm.so.4", RTLD_NOW);
#define FIND(name) (*(void **)&pfm.name = dlsym(library, "pfm_" #name))
    return library && FIND(initialize) && FIND(find_event) && FIND(get_pmu_info) &&
           FIND(get_event_info) && FIND(get_event_next) && FIND(get_event_attr_info) &&
           FIND(get_os_event_encoding);
#undef FIND
}

/*
 * The variable unlocks the tables of models that the library does not detect: other machines', and
 * this one's if it is a model that the library overlooks, such as a Ryzen 7000.
 */
static void initialise(void)
{
    static const char VARIABLE[] = "LIBPFM_ENCODE_INACTIVE";
    if (!load()) {
        snprintf(load_failure, sizeof load_failure, "%s", dlerror());
        return;
    }
    bool was_set = getenv(VARIABLE);
    setenv(VARIABLE, "1", 0);
    pfm.initialize();
    if (!was_set)
        unsetenv(VARIABLE);
}

const char *libpfm_failure(void)
{
    pthread_once(&initialised, initialise);
    return *load_failure ? load_failure : NULL;
}

static bool describe_model(int index, struct libpfm_event *event)
{
    pfm_event_info_t info = {.size = sizeof info};
    pfm_pmu_info_t model = {.size = sizeof model};
    if (pfm.get_event_info(index, PFM_OS_NONE, &info) != PFM_SUCCESS ||
        pfm.get_pmu_info(info.pmu, &model) != PFM_SUCCESS)
        return false;
    snprintf(event->model, sizeof event->model, "%s", model.name);
    event->core = model.type == PFM_PMU_TYPE_CORE;
    event->detected = model.is_present;
    return true;
}

bool libpfm_encode(const char *name, struct libpfm_event *event)
{
    struct perf_event_attr attr = {0};
    pfm_perf_encode_arg_t perf = {.attr = &attr, .size = sizeof perf};
    uint64_t codes[8] = {0};
    pfm_pmu_encode_arg_t raw = {.codes = codes, .count = 8, .size = sizeof raw};

    if (libpfm_failure())
        return false;
    if (pfm.get_os_event_encoding(name, PFM_PLM3, PFM_OS_PERF_EVENT, &perf) == PFM_SUCCESS) {
        *event = (struct libpfm_event){
            .type = attr.type, .config = attr.config, .config1 = attr.config1};
        return describe_model(perf.idx, event);
    }
    /* An uncore PMU that this kernel lacks has no type, but its events are still known. */
    if (pfm.get_os_event_encoding(name, PFM_PLM3, PFM_OS_NONE, &raw) != PFM_SUCCESS)
        return false;
    *event = (struct libpfm_event){.type = PERF_TYPE_RAW, .config = codes[0], .config1 = codes[1]};
    return describe_model(raw.idx, event) && !event->core;
}

/* The name of an event's attribute, if that is a unit mask. */
static const char *mask_name(int index, int attribute)
{
    pfm_event_attr_info_t info = {.size = sizeof info};
    bool known = pfm.get_event_attr_info(index, attribute, PFM_OS_NONE, &info) == PFM_SUCCESS;
    return known && info.type == PFM_ATTR_UMASK ? info.name : NULL;
}

bool libpfm_has_mask(const char *event, const char *mask)
{
    pfm_event_info_t info = {.size = sizeof info};
    int index = libpfm_failure() ? -1 : pfm.find_event(event);
    if (index < 0 || pfm.get_event_info(index, PFM_OS_NONE, &info) != PFM_SUCCESS)
        return false;
    for (int i = 0; i < info.nattrs; i++) {
        const char *name = mask_name(index, i);
        if (name && strcasecmp(name, mask) == 0)
            return true;
    }
    return false;
}

static void list_event(int index, struct strlist *names)
{
    pfm_event_info_t info = {.size = sizeof info};
    size_t before = names->count;
    if (pfm.get_event_info(index, PFM_OS_NONE, &info) != PFM_SUCCESS)
        return;
    for (int i = 0; i < info.nattrs; i++) {
        const char *mask = mask_name(index, i);
        if (mask)
            strlist_addf(names, "%s:%s", info.name, mask);
    }
    if (names->count == before)
        strlist_add(names, info.name);
}

void libpfm_list(const char *model, struct strlist *names)
{
    if (libpfm_failure())
        return;
    for (pfm_pmu_t pmu = PFM_PMU_NONE; pmu < PFM_PMU_MAX; pmu++) {
        pfm_pmu_info_t info = {.size = sizeof info};
        if (pfm.get_pmu_info(pmu, &info) != PFM_SUCCESS ||
            (model ? strcmp(info.name, model) != 0
                   : !info.is_present || info.type != PFM_PMU_TYPE_CORE))
            continue;
        for (int index = info.first_event; index >= 0; index = pfm.get_event_next(index))
            list_event(index, names);
    }
}
