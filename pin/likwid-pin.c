#include "base/command.h"
#include "pin/placement.h"
#include "pin/sweep.h"
#include "topology/expression.h"
#include "topology/load.h"

#include <stdlib.h>

struct pin_command {
    /* From the command line. */
    const char *expression;
    const char *separator;
    bool print, interleave, bind, sweep, gpus;
    struct placement placement;

    struct topology *topology;
    struct cpulist cpus;
    struct strlist notes;
};

static void tell(struct pin_command *pin)
{
    if (pin->placement.quiet)
        strlist_clear(&pin->notes);
    command_notes(&pin->notes);
}

static void print_list(const struct cpulist *cpus, const char *separator)
{
    for (size_t i = 0; i < cpus->count; i++)
        printf("%s%d", i ? separator : "", cpus->ids[i]);
    putchar('\n');
}

static void print_domains(const struct topology *topology, const char *separator)
{
    for (size_t i = 0; i < topology->domain_count; i++) {
        printf("Domain %s:\n\t", topology->domains[i].tag);
        print_list(&topology->domains[i].compact, separator);
        putchar('\n');
    }
}

static int sweep_nodes(struct pin_command *pin, struct error *err)
{
    const struct topology *topology = pin->topology;
    for (size_t i = 0; i < topology->node_count; i++) {
        const struct numa_node *node = &topology->nodes[i];
        bool used = false;
        for (size_t k = 0; node->domain >= 0 && k < pin->cpus.count; k++)
            used |= topology_cpu(topology, pin->cpus.ids[k])->numa == node->domain;
        if (used && node->allowed && sweep_node(topology, node, &pin->notes, err) < 0)
            return -1;
        tell(pin);
    }
    return 0;
}

static int prepare(struct launch *launch, void *context, struct error *err)
{
    struct pin_command *pin = context;
    char text[CPULIST_BRIEF_SIZE];
    if (placement_apply(&pin->placement, pin->topology, &pin->cpus, launch, &pin->notes, err) < 0 ||
        (pin->sweep && sweep_nodes(pin, err) < 0))
        return -1;
    strlist_addf(&pin->notes,
                 pin->cpus.count == 1 ? "all threads run on CPU %s" : "starting on CPUs %s",
                 cpulist_brief(&pin->cpus, text));
    tell(pin);
    return 0;
}

static int run(struct pin_command *pin, char **command)
{
    struct error err;
    const char *expression = pin->expression ? pin->expression : "N";
    unsigned extras = expression_extras(expression) | (pin->gpus ? TOPOLOGY_DEVICES : 0);
    if (pin->interleave && pin->bind) {
        command_note("-i and -m exclude each other: memory is interleaved or bound");
        return EXIT_FAILURE;
    }
    if (pin->interleave || pin->bind)
        pin->placement.memory = pin->bind ? MEMORY_BIND : MEMORY_INTERLEAVE;
    pin->topology = topology_load(extras, &err);
    if (!pin->topology)
        return command_fail(&err);
    if (pin->print && !pin->expression) {
        print_domains(pin->topology, pin->separator);
        return EXIT_SUCCESS;
    }
    if (expression_resolve(pin->topology, expression, pin->placement.quiet, &pin->cpus, &pin->notes,
                           &err) < 0)
        return command_fail(&err);
    if (!pin->print) {
        int status = launch_become(command, prepare, pin, &err);
        command_fail(&err);
        return status;
    }
    tell(pin);
    print_list(&pin->cpus, pin->separator);
    return EXIT_SUCCESS;
}

static const char SUMMARY[] =
    "Run a command with each of its threads pinned to a CPU.\n"
    "The main thread gets the first CPU of the list and new threads the next ones.\n"
    "OpenMP thread i gets entry i, whatever other threads exist.\n"
    "\n"
    "A CPU expression is one or more of these, joined by @:\n"
    "  0,2,4-7           CPU numbers; inside a cpuset, positions among its CPUs\n"
    "  S0                a whole domain: N node, S socket, D die, C last-level cache,\n"
    "                    M NUMA node, G near a GPU\n"
    "  S0:0-3            positions in a domain, physical cores first\n"
    "  E:N:8:1:2         8 CPUs of N in runs of 1, 2 apart, SMT siblings together\n"
    "  S:scatter:8       8 CPUs, from each socket in turn\n"
    "  M:balanced:8      8 CPUs in equal shares; cbalanced uses physical cores first";

static const char EXAMPLES[] = "likwid-pin -c S0:0-7 ./app\n"
                               "  Run eight threads on the first eight cores of socket 0.\n"
                               "likwid-pin -i -c M:scatter ./app\n"
                               "  Spread threads and memory over all NUMA nodes.\n"
                               "likwid-pin -c E:N:4:1:2 -p\n"
                               "  Show which CPUs an expression means.";

int main(int argc, char **argv)
{
    struct pin_command pin = {.separator = ",", .placement.quiet = getenv("LIKWID_SILENT")};
    const struct option_spec options[] = {
        {"-c, -C", OPTION_TEXT, "EXPR", &pin.expression, "the CPUs; by default N, all of them"},
        {"-p", OPTION_FLAG, NULL, &pin.print,
         "run nothing; print the CPUs of -c, or else of each domain"},
        {"-d", OPTION_TEXT, "TEXT", &pin.separator, "the separator for -p; by default a comma"},
        {"-G, --gpus", OPTION_FLAG, NULL, &pin.gpus, "let -p list the G domains too"},
        {"-s, --skip", OPTION_TEXT, "HEX", &pin.placement.skip_mask,
         "leave threads unpinned: bit 0 is the first one created; OpenMP threads do not count"},
        {"-i", OPTION_FLAG, NULL, &pin.interleave, "interleave memory over the list's NUMA nodes"},
        {"-m", OPTION_FLAG, NULL, &pin.bind, "bind memory to the list's NUMA nodes"},
        {"-S, --sweep", OPTION_FLAG, NULL, &pin.sweep,
         "first push cached files out of those nodes, and empty their last-level caches"},
        {"-q, --quiet", OPTION_FLAG, NULL, &pin.placement.quiet, "print nothing but errors"},
        {"-V, --verbose", OPTION_INDEX, "LEVEL", NULL, "accepted, without effect"},
        {"-t", OPTION_TEXT, "TYPE", NULL, NULL},
        {0},
    };
    const struct command command = {
        .name = "likwid-pin",
        .usage = "[OPTION...] COMMAND [ARGUMENT...]\n[-c EXPR] -p",
        .summary = SUMMARY,
        .options = options,
        .examples = EXAMPLES,
        .needs_arguments = true,
    };
    int status = run(&pin, command_start(&command, argc, argv));
    strlist_clear(&pin.notes);
    cpulist_clear(&pin.cpus);
    topology_free(pin.topology);
    return command_finish(status);
}
