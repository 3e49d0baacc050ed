#include "base/command.h"
#include "perfctr/powermeter/energy.h"
#include "perfctr/powermeter/sensors.h"
#include "perfctr/tool/console.h"
#include "perfctr/tool/tables.h"
#include "result/machine.h"
#include "topology/load.h"

#define DEFAULT_SECONDS 2.0

struct powermeter_options {
    const char *sockets;
    bool limits, clocks, celsius, fahrenheit;
    struct measure_request request;
};

static void parse_options(struct powermeter_options *options, int argc, char **argv)
{
    const struct option_spec specs[] = {
        {"-c", OPTION_TEXT, "SOCKETS", &options->sockets,
         "these sockets, such as 0,2-3; default all"},
        {"-s", OPTION_DURATION, "TIME", &options->request.duration,
         "measure for this long; default 2s"},
        {"-i, --info", OPTION_FLAG, NULL, &options->limits,
         "show clock range, turbo and power limits"},
        {"-p", OPTION_FLAG, NULL, &options->clocks, "measure clock and CPI too: the group CLOCK"},
        {"-t", OPTION_FLAG, NULL, &options->celsius, "show the temperatures"},
        {"-f", OPTION_FLAG, NULL, &options->fahrenheit, "show them in Fahrenheit"},
        {"--strict", OPTION_FLAG, NULL, &options->request.strict,
         "start only if all can be measured"},
        {"-M", OPTION_INDEX, "MODE", NULL, "accepted, without effect"},
        {"-V, --verbose", OPTION_INDEX, "LEVEL", NULL, "accepted, without effect"},
        {0},
    };
    const struct command command = {
        .name = "likwid-powermeter",
        .usage = "[OPTION]... [--] [COMMAND [ARGUMENT]...]",
        .summary =
            "Measure each socket's energy and power, for a period or a command.\n"
            "\n"
            "Energy is that of the whole socket, whatever runs on it. It comes from\n"
            "perf_event's power PMU, or else from powercap. The exit status is the command's.",
        .options = specs,
        .examples = "likwid-powermeter -s 4s -c 1\n"
                    "  The energy that socket 1 uses in the next four seconds.\n"
                    "likwid-powermeter ./app\n"
                    "  The energy that all sockets use while the program runs.",
    };
    char **operands = command_start(&command, argc, argv);
    if (*operands)
        options->request.command = operands;
    else if (!options->request.duration)
        options->request.duration = DEFAULT_SECONDS;
}

/* A socket's energy can be read from outside it, so its CPUs need not be available. */
static int select_sockets(const struct topology *topology, const char *text,
                          struct cpulist *sockets, struct cpulist *cpus, struct error *err)
{
    if (text && cpulist_parse(sockets, text, err) < 0)
        return error_context(err, "-c");
    for (size_t socket = 0; !text && socket < topology->socket_count; socket++)
        if (cpulist_add(sockets, (int)socket, err) < 0)
            return -1;
    if (cpulist_repeated(sockets) >= 0)
        return error_set(err, "-c names socket %d twice", cpulist_repeated(sockets));
    for (size_t i = 0; i < sockets->count; i++) {
        int socket = sockets->ids[i];
        if ((size_t)socket >= topology->socket_count)
            return error_set(err, "there is no socket %d; the last one is %zu", socket,
                             topology->socket_count - 1);
        for (size_t n = 0; n < topology->cpu_count; n++)
            if (topology->cpus[n].socket == socket &&
                cpulist_add(cpus, topology->cpus[n].id, err) < 0)
                return -1;
    }
    return 0;
}

static int show(const struct powermeter_options *options, const struct topology *topology,
                const struct cpulist *sockets, struct result *result)
{
    struct error err;
    if (result_add_machine(result, topology, &err) < 0)
        return command_fail(&err);
    view_write_banner(result->machines, stdout);
    if (options->limits &&
        sensors_write_limits(topology, sockets, stdout, &result->notes, &err) < 0)
        return command_fail(&err);
    if ((options->celsius || options->fahrenheit) &&
        sensors_write_temperatures(topology, sockets, options->fahrenheit, stdout, &err) < 0)
        return command_fail(&err);
    view_write_rule(stdout);
    command_notes(&result->notes);
    return 0;
}

static int measure_clocks(struct measure_request request, struct result *result)
{
    char *clock[] = {"CLOCK", NULL};
    request.groups = &(struct strlist){clock, 1};
    request.scope = MEASURE_CPUS;
    return tables_measure(request, &(struct destination){0}, result);
}

static int run(const struct powermeter_options *options, const struct topology *topology,
               struct result *result)
{
    struct cpulist sockets = {0}, cpus = {0};
    struct error err;
    int status;
    struct measure_request request = options->request;
    request.topology = topology;
    request.cpus = &cpus;
    console_survive_failed_writes();
    if (select_sockets(topology, options->sockets, &sockets, &cpus, &err) < 0)
        status = command_fail(&err);
    else if (options->limits || options->celsius || options->fahrenheit)
        status = show(options, topology, &sockets, result);
    else if (options->clocks)
        status = measure_clocks(request, result);
    else
        status = energy_measure(request, result);
    cpulist_clear(&sockets);
    cpulist_clear(&cpus);
    return status;
}

int main(int argc, char **argv)
{
    struct powermeter_options options = {0};
    struct error err;
    parse_options(&options, argc, argv);
    struct result *result = result_new();
    struct topology *topology = topology_load(0, &err);
    if (!result)
        (void)error_no_memory(&err);
    int status = result && topology ? run(&options, topology, result) : command_fail(&err);
    topology_free(topology);
    result_free(result);
    return command_finish(status);
}
