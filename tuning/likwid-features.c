#include "base/array.h"
#include "base/command.h"
#include "topology/expression.h"
#include "topology/load.h"
#include "tuning/features.h"

struct arguments {
    bool all, list;
    const char *cpus;
    struct strlist wishes[2]; /* the lists to disable, and those to enable */
};

/* A star after a name would mark it as one that can be changed. */
static void show_names(void)
{
    puts("Available features:");
    for (int i = 0; i < FEATURE_COUNT; i++)
        printf("\t%s\n", FEATURES[i].name);
    puts("Modifiable features are marked with *");
}

static int show_states(const struct cpulist *cpus, struct error *err)
{
    static const char *const WORDS[] = {"-", "off", "on"};
    SCOPED_FREE int(*states)[FEATURE_COUNT] = array_new(cpus->count, sizeof *states);
    if (!states)
        return error_no_memory(err);
    printf("%-22s", "Feature");
    for (size_t i = 0; i < cpus->count; i++) {
        features_read(cpus->ids[i], states[i]);
        printf("HWThread %d\t", cpus->ids[i]);
    }
    for (int feature = 0; feature < FEATURE_COUNT; feature++) {
        printf("\n%-22s", FEATURES[feature].name);
        for (size_t i = 0; i < cpus->count; i++)
            printf("%s\t", WORDS[states[i][feature] + 1]);
    }
    putchar('\n');
    command_note(
        "'-' is not known: only a model-specific register tells, and Corescope reads none");
    return 0;
}

static int require(const struct strlist *lists, bool on, const struct cpulist *cpus,
                   struct error *err)
{
    SCOPED(strlist_clear) struct strlist names = {0};
    for (size_t i = 0; i < lists->count; i++)
        if (strlist_split(&names, lists->items[i], ", ") < 0)
            return error_no_memory(err);
    for (size_t i = 0; i < names.count; i++) {
        int feature = feature_find(names.items[i], err);
        for (size_t at = 0; at < cpus->count; at++) {
            if (feature < 0 || feature_require(cpus->ids[at], feature, on, err) < 0)
                return -1;
            printf("%s %s for HWThread %d\n", on ? "Enabled" : "Disabled", FEATURES[feature].name,
                   cpus->ids[at]);
        }
    }
    return 0;
}

static int run(char **operands, const struct arguments *given, struct error *err)
{
    SCOPED(cpulist_clear) struct cpulist cpus = {0};
    SCOPED(strlist_clear) struct strlist notes = {0};
    if (*operands)
        return error_set(err, "unexpected '%.80s' (--help lists the options)", *operands);
    if (given->all) {
        show_names();
        return 0;
    }
    if (!given->cpus || !(given->list || given->wishes[0].count || given->wishes[1].count))
        return error_set(err, "give -a, or CPUs with -c and one of -l, -e and -d");
    struct topology *topology = topology_load(expression_extras(given->cpus), err);
    int status =
        topology ? expression_resolve(topology, given->cpus, false, &cpus, &notes, err) : -1;
    topology_free(topology);
    command_notes(&notes);
    if (status == 0 && given->list)
        return show_states(&cpus, err);
    for (int on = 1; status == 0 && on >= 0; on--)
        status = require(&given->wishes[on], on, &cpus, err);
    return status;
}

int main(int argc, char **argv)
{
    struct arguments given = {0};
    const struct option_spec options[] = {
        {"-a, --all", OPTION_FLAG, NULL, &given.all, "list the names of the features"},
        {"-l, --list", OPTION_FLAG, NULL, &given.list, "show their states on the CPUs"},
        {"-c, --cpus", OPTION_TEXT, "CPUS", &given.cpus, "the CPUs"},
        {"-e, --enable", OPTION_LIST, "FEATURES", &given.wishes[1],
         "succeed if these are on, or else say how to turn them on"},
        {"-d, --disable", OPTION_LIST, "FEATURES", &given.wishes[0], "likewise for off"},
        {0},
    };
    const struct command command = {
        .name = "likwid-features",
        .usage = "-a\n"
                 "-c CPUS -l\n"
                 "-c CPUS [-e FEATURES] [-d FEATURES]",
        .summary = "Show the features of CPUs, as far as the kernel tells.\n"
                   "Most of them, and all prefetchers, are bits of model-specific registers.\n"
                   "Corescope neither reads nor writes those.",
        .options = options,
        .examples = "likwid-features -c S0:0 -l\n"
                    "  Show the features of the first socket's first CPU.",
        .needs_arguments = true,
    };
    char **operands = command_start(&command, argc, argv);
    struct error err;
    int status = run(operands, &given, &err) < 0 ? command_fail(&err) : EXIT_SUCCESS;
    strlist_clear(&given.wishes[0]);
    strlist_clear(&given.wishes[1]);
    return command_finish(status);
}
