#include "perfctr/powermeter/energy.h"

#include "base/array.h"
#include "base/command.h"
#include "perfctr/counters/probe.h"
#include "perfctr/measure/measure.h"
#include "perfctr/tool/console.h"
#include "report/view.h"
#include "result/flat.h"

#include <stdlib.h>

static const struct {
    const char *name, *event;
} DOMAINS[] = {
    {"PKG", "PWR_PKG_ENERGY"},   {"PP0", "PWR_PP0_ENERGY"},    {"PP1", "PWR_PP1_ENERGY"},
    {"DRAM", "PWR_DRAM_ENERGY"}, {"CORE", "RAPL_CORE_ENERGY"}, {"PLATFORM", "PWR_PLATFORM_ENERGY"},
};

struct energy_report {
    const struct topology *topology;
    const char *domains[ARRAY_LENGTH(DOMAINS)]; /* parallel to the events */
    size_t domain_count;
};

/* The domains that the machine has. The package is always there, so that a note explains it. */
static int choose_domains(struct energy_report *report, struct strlist *groups, struct error *err)
{
    struct cpu_model model;
    if (cpu_model_find(&report->topology->identity, &model, err) < 0)
        return -1;
    const struct event_target target = {model.architecture};
    SCOPED(strlist_clear) struct strlist events = {0};
    for (size_t i = 0; i < ARRAY_LENGTH(DOMAINS); i++) {
        struct event_set *set = event_set_resolve(&target, DOMAINS[i].event, err);
        if (i == 0 ||
            (set && (set->events->status == EVENT_OK || counter_probe_event(set->events)))) {
            report->domains[report->domain_count++] = DOMAINS[i].name;
            strlist_add(&events, DOMAINS[i].event);
        }
        event_set_free(set);
    }
    SCOPED_FREE char *text = events.failed ? NULL : strlist_join(&events, ",");
    return text && strlist_add(groups, text) == 0 ? 0 : error_no_memory(err);
}

static int write_banner(struct result *result, void *context, struct error *err)
{
    (void)context;
    (void)err;
    view_write_banner(result->machines, stdout);
    fflush(stdout);
    return 0;
}

static void write_figure(const char *label, long double number, const char *suffix)
{
    if (isnan(number))
        printf("%s consumed: - %s\n", label, suffix);
    else
        printf("%s consumed: %.8Lg %s\n", label, number, suffix);
}

/* `places` are those of one socket. */
static void write_socket(const struct energy_report *report, const struct result_place *places,
                         size_t count)
{
    long double seconds = places->rows->values[ROW_TIME].number;
    printf("Measure for socket %d on CPU %d\n", topology_cpu(report->topology, places->cpu)->socket,
           places->cpu);
    for (size_t domain = 0; domain < report->domain_count; domain++) {
        struct value joules = value_measured(0);
        for (size_t i = 0; i < count; i++)
            value_add(&joules, places[i].rows->values[ROW_EVENTS + domain]);
        printf("Domain %s:\n", report->domains[domain]);
        write_figure("Energy", value_number(joules), "Joules");
        write_figure("Power", value_number(joules) / seconds, "Watt");
    }
}

static void write_results(struct result *result, void *context)
{
    const struct energy_report *report = context;
    const struct result_rank *rank = result->ranks;
    view_write_rule(stdout);
    printf("Runtime: %Lg s\n", rank->places->rows->values[ROW_TIME].number);
    for (size_t first = 0, end = 0; first < rank->place_count; first = end) {
        int socket = topology_cpu(report->topology, rank->places[first].cpu)->socket;
        while (end < rank->place_count &&
               topology_cpu(report->topology, rank->places[end].cpu)->socket == socket)
            end++;
        if (first > 0)
            putchar('\n');
        write_socket(report, rank->places + first, end - first);
    }
    view_write_rule(stdout);
    size_t shown = 0;
    console_show_notes(&result->notes, &shown);
}

int energy_measure(struct measure_request request, struct result *result)
{
    struct energy_report report = {request.topology};
    SCOPED(strlist_clear) struct strlist groups = {0};
    struct error err;
    int status = EXIT_FAILURE;
    request.groups = &groups;
    request.scope = MEASURE_COMMAND; /* Energy is the socket's in any case. */
    request.observer = (struct measure_observer){write_banner, NULL, write_results, &report};
    if (choose_domains(&report, &groups, &err) < 0 || measure(&request, result, &status, &err) < 0)
        command_fail(&err);
    return status;
}
