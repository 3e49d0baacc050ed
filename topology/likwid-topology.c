#include "base/array.h"
#include "base/command.h"
#include "base/output.h"
#include "topology/load.h"
#include "topology/view/view.h"

#include <stdlib.h>
#include <strings.h>

static const struct {
    const char *suffix;
    machine_writer *write;
} FORMATS[] = {
    {"txt", machine_write_text}, {"csv", machine_write_csv}, {"json", machine_write_json},
    {"xml", machine_write_xml},  {"svg", machine_write_svg}, {"", machine_write_csv},
};

static machine_writer *choose_format(const char *path, bool csv)
{
    const char *suffix = path ? output_suffix(path) : "txt";
    for (size_t i = 0; i < ARRAY_LENGTH(FORMATS); i++)
        if (strcasecmp(suffix, FORMATS[i].suffix) == 0)
            return csv && FORMATS[i].write == machine_write_text ? machine_write_csv
                                                                 : FORMATS[i].write;
    command_note("'.%s' is none of .txt, .csv, .json, .xml and .svg, so the file is CSV", suffix);
    return machine_write_csv;
}

static int write_file(const struct machine_view *view, machine_writer *write, const char *path,
                      struct error *err)
{
    SCOPED(output_discard) struct output output = {0};
    if (output_open(&output, path, err) < 0 || write(view, output.stream, err) < 0)
        return -1;
    return output_commit(&output, err);
}

static int deliver(const struct machine_view *view, const char *pattern, bool csv,
                   struct error *err)
{
    SCOPED_FREE char *path = pattern ? output_expand(pattern) : NULL;
    if (pattern && !path)
        return error_no_memory(err);
    machine_writer *write = choose_format(path, csv);
    if (view->drawing && write != machine_write_text && write != machine_write_svg)
        command_note("-g draws only in text output; -o FILE.svg makes a picture");
    return path ? write_file(view, write, path, err) : write(view, stdout, err);
}

static int run(struct machine_view view, const char *pattern, bool csv, struct error *err)
{
    struct cpu_model model;
    struct topology *topology = topology_load(
        (view.devices ? TOPOLOGY_DEVICES : 0) | (view.cache_details ? TOPOLOGY_CACHE_INCLUSION : 0),
        err);
    if (!topology)
        return -1;
    if (cpu_model_find(&topology->identity, &model, err) < 0)
        command_note("%s", err->message);
    view.topology = topology;
    view.cpu_type = model.type;
    int status = deliver(&view, pattern, csv, err);
    topology_free(topology);
    return status;
}

int main(int argc, char **argv)
{
    struct machine_view view = {0};
    const char *pattern = NULL;
    bool csv = false;
    const struct option_spec options[] = {
        {"-c, --caches", OPTION_FLAG, NULL, &view.cache_details, "show the caches in detail"},
        {"-C, --clock", OPTION_FLAG, NULL, &view.clock, "show the nominal clock"},
        {"-G, --gpus", OPTION_FLAG, NULL, &view.devices,
         "show GPUs and network cards, with their nearest CPUs"},
        {"-g", OPTION_FLAG, NULL, &view.drawing, "draw each socket in ASCII"},
        {"-O", OPTION_FLAG, NULL, &csv, "write CSV"},
        {"-o, --output", OPTION_TEXT, "FILE", &pattern,
         "write to a .txt, .csv, .json, .xml or .svg file; %h stands for the host's name"},
        {"-V, --verbose", OPTION_INDEX, "LEVEL", NULL, "accepted, without effect"},
        {0},
    };
    const struct command command = {
        .name = "likwid-topology",
        .usage = "[OPTION...]",
        .summary =
            "Show a machine's CPUs, cores, sockets, caches and NUMA nodes.\n"
            "With HWLOC_XMLFILE or HWLOC_SYNTHETIC set, it shows the machine described there.",
        .options = options,
        .examples = "likwid-topology -c -G\n"
                    "  Show this machine with its cache details, GPUs and network cards.\n"
                    "likwid-topology -o %h.svg\n"
                    "  Draw it, in a file named after the host.\n"
                    "HWLOC_XMLFILE=node.xml likwid-topology\n"
                    "  Show the machine on which 'lstopo node.xml' was run.",
    };
    char **operands = command_start(&command, argc, argv);

    struct error err;
    int status = *operands ? error_set(&err, "unexpected '%s'; see --help", *operands)
                           : run(view, pattern, csv, &err);
    return command_finish(status < 0 ? command_fail(&err) : EXIT_SUCCESS);
}
