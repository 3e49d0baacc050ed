#include "perfctr/perfscope/choice.h"

#include "base/array.h"

#include <string.h>

/* What -a calls the metric on an axis, and the meaning that the metric must have. */
static const struct preset_axis {
    const char *title;
    struct meaning meaning;
} DP = {"DP [MFLOP/s]", {.role = ROLE_FLOP_RATE, .precision = PRECISION_DOUBLE}},
  SP = {"SP [MFLOP/s]", {.role = ROLE_FLOP_RATE, .precision = PRECISION_SINGLE}},
  BUSY = {"CPU utilisation [%]", {.role = ROLE_UTILISATION}},
  CLOCK = {"Clock [MHz]", {.role = ROLE_CLOCK}},
  FAULTS = {"Page fault rate [1/s]", {.role = ROLE_FAULT_RATE}},
  POWER = {"Power [W]", {.role = ROLE_POWER, .subject = OF_PACKAGE}},
  DRAM_POWER = {"Power DRAM [W]", {.role = ROLE_POWER, .subject = OF_MEMORY}};

#define BANDWIDTH(title, of, way)                                                                  \
    (&(const struct preset_axis){title " bandwidth",                                               \
                                 {.role = ROLE_BANDWIDTH, .subject = (of), .flow = (way)}})

static const struct preset {
    const char *group;
    const struct preset_axis *left, *right; /* `right` may be NULL */
} PRESETS[] = {
    {"FLOPS_DP", &DP},
    {"FLOPS_SP", &SP},
    {"L2", BANDWIDTH("L2D load", OF_L2, FLOW_IN), BANDWIDTH("L2D evict", OF_L2, FLOW_OUT)},
    {"L3", BANDWIDTH("L3 load", OF_L3, FLOW_IN), BANDWIDTH("L3 evict", OF_L3, FLOW_OUT)},
    {"MEM", BANDWIDTH("Memory", OF_MEMORY, FLOW_BOTH)},
    {"MEM_DP", &DP, BANDWIDTH("Memory", OF_MEMORY, FLOW_BOTH)},
    {"MEM_SP", &SP, BANDWIDTH("Memory", OF_MEMORY, FLOW_BOTH)},
    {"ENERGY", &POWER, &DRAM_POWER},
    {"QPI", BANDWIDTH("QPI data", OF_LINK_DATA, FLOW_BOTH),
     BANDWIDTH("QPI link", OF_LINK, FLOW_BOTH)},
    {"NUMA", BANDWIDTH("Local DRAM", OF_LOCAL_MEMORY, FLOW_BOTH),
     BANDWIDTH("Remote DRAM", OF_REMOTE_MEMORY, FLOW_BOTH)},
    {"CLOCK", &BUSY, &CLOCK},
    {"OS", &BUSY, &FAULTS},
};

size_t series_count(const struct result_group *group)
{
    return group->metric_count > 0 ? group->metric_count : group->event_count;
}

const char *series_name(const struct result_group *group, size_t series)
{
    return group->metric_count > 0 ? group->metrics[series].name : group->events[series].name;
}

static const struct meaning *meaning_at(const struct result_group *group, size_t series)
{
    static const struct meaning none;
    return group->metric_count > 0 ? &group->metrics[series].meaning : &none;
}

const char *series_unit(const struct result_group *group, size_t series)
{
    return meaning_at(group, series)->unit;
}

static bool belongs_on(const struct preset_axis *axis, const struct meaning *meaning)
{
    return axis && memcmp(&axis->meaning.aspects[ASPECT_ROLE], &meaning->aspects[ASPECT_ROLE],
                          ASPECT_COUNT - ASPECT_ROLE) == 0;
}

/* Returns whether the group has the preset's first metric. */
static bool apply_preset(const struct result_group *group, enum axis *axes)
{
    const struct preset *preset = PRESETS;
    while (preset < PRESETS + ARRAY_LENGTH(PRESETS) && strcmp(preset->group, group->name) != 0)
        preset++;
    bool fits = false;
    for (size_t i = 0; preset < PRESETS + ARRAY_LENGTH(PRESETS) && i < series_count(group); i++) {
        const struct meaning *meaning = meaning_at(group, i);
        axes[i] = belongs_on(preset->left, meaning)    ? AXIS_LEFT
                  : belongs_on(preset->right, meaning) ? AXIS_RIGHT
                                                       : AXIS_NONE;
        fits |= axes[i] == AXIS_LEFT;
    }
    return fits;
}

/* Higher for what is more worth a curve; 0 for what the user did not ask for. */
static int interest(const struct result_group *group, size_t series, const struct strlist *wanted)
{
    for (size_t i = 0; i < wanted->count; i++)
        if (strcasestr(series_name(group, series), wanted->items[i]))
            return 1;
    if (wanted->count > 0)
        return 0;
    /* Amounts for one interval say less than the rates beside them. */
    const struct meaning *meaning = meaning_at(group, series);
    enum meaning_role role = meaning->role;
    if (role == ROLE_VOLUME || !strcmp(meaning->unit, "s") || !strcmp(meaning->unit, "J") ||
        !strcmp(meaning->unit, "GBytes"))
        return 1;
    /* Nearly every group starts with these. */
    return role == ROLE_CLOCK || role == ROLE_CPI || role == ROLE_CYCLES_PER_UOP ||
                   role == ROLE_UTILISATION
               ? 2
               : 3;
}

/* The first unit gets the left axis and the second the right. Further ones only on request. */
static void choose_by_unit(const struct result_group *group, const struct strlist *wanted,
                           enum axis *axes)
{
    int best = 1;
    for (size_t i = 0; i < series_count(group); i++)
        if (interest(group, i, wanted) > best)
            best = interest(group, i, wanted);
    const char *left = NULL, *right = NULL;
    for (size_t i = 0; i < series_count(group); i++) {
        const char *unit = series_unit(group, i);
        axes[i] = AXIS_NONE;
        if (interest(group, i, wanted) < best)
            continue;
        if (!left || strcmp(unit, left) == 0) {
            left = unit;
            axes[i] = AXIS_LEFT;
        } else if (!right || strcmp(unit, right) == 0 || wanted->count > 0) {
            right = unit;
            axes[i] = AXIS_RIGHT;
        }
    }
}

size_t choice_make(const struct result_group *group, const struct strlist *wanted, enum axis *axes)
{
    if (wanted->count > 0 || !apply_preset(group, axes))
        choose_by_unit(group, wanted, axes);
    size_t shown = 0;
    for (size_t i = 0; i < series_count(group); i++)
        shown += axes[i] != AXIS_NONE;
    return shown;
}

void choice_write_presets(FILE *out)
{
    fprintf(out, "%-10s%-24s%s\n", "Plot", "Left axis", "Right axis");
    for (const struct preset *preset = PRESETS; preset < PRESETS + ARRAY_LENGTH(PRESETS); preset++)
        fprintf(out, "%-10s%-24s%s\n", preset->group, preset->left->title,
                preset->right ? preset->right->title : "-");
    fputs("Any other group of likwid-perfctr -a, or list of events, can be plotted too.\n", out);
}
