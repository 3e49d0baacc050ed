#include "tests/fuzz/targets.h"

#include "base/array.h"
#include "formula/formula.h"
#include "mpirun/map/batch.h"
#include "mpirun/map/hostfile.h"
#include "perfctr/events/event_set.h"
#include "profile/reduce/rules.h"
#include "profile/select/selection.h"
#include "report/view.h"
#include "result/input.h"
#include "result/live/record.h"
#include "result/runfile.h"
#include "result/tau/import.h"
#include "symbols/code/flow.h"
#include "symbols/inlines.h"
#include "tests/support/synthetic.h"
#include "topology/expression.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

struct input {
    const char *text; /* followed by a 0 byte */
    size_t size;
    const char *path; /* of a file with the same bytes */
    FILE *discard;
};

static void require(bool condition)
{
    if (!condition)
        abort();
}

static int parse_expression(const struct input *input, struct error *err)
{
    static struct topology *topology;
    struct cpulist cpus = {0};
    struct strlist notes = {0};
    if (!topology)
        topology = synthetic_topology("pack:2 l3:2 [numa] core:3 pu:2", err);
    int status = expression_resolve(topology, input->text, false, &cpus, &notes, err);
    require((status == 0) == (cpus.count > 0));
    for (size_t i = 0; i < cpus.count; i++)
        require(cpus.ids[i] >= 0 && cpus.ids[i] < 2 * 2 * 3 * 2);
    cpulist_clear(&cpus);
    strlist_clear(&notes);
    return status;
}

static int parse_formula(const struct input *input, struct error *err)
{
    static const char *const COUNTERS[] = {"PMC0", "PMC1", "PMC1:EDGEDETECT"};
    struct formula *formula = formula_parse(input->text, COUNTERS, ARRAY_LENGTH(COUNTERS), err);
    if (!formula)
        return -1;
    require(!isinf(formula_evaluate(formula, (long double[]){3, 0, NAN},
                                    (long double[FORMULA_VARIABLE_COUNT]){1, 1e-9, 2, 4})));
    formula_free(formula);
    return 0;
}

static int resolve_group(const char *argument, struct error *err)
{
    char data[PATH_MAX];
    snprintf(data, sizeof data, "%s/share/likwid", getenv("INSTALLED"));
    struct event_target target = {.architecture = "SPR", .on_paper = true, .data_folder = data};
    struct event_set *set = event_set_resolve(&target, argument, err);
    if (!set)
        return -1;
    struct result *result = result_new();
    require(event_set_define(set, result, err) == 0);
    result_free(result);
    event_set_free(set);
    return 0;
}

static int parse_group(const struct input *input, struct error *err)
{
    return resolve_group(input->path, err);
}

static int parse_events(const struct input *input, struct error *err)
{
    /* Any other string could be taken for the path of a file or device. */
    if (input->text[0] == '/' || input->text[0] == '.')
        return error_set(err, "a path");
    return resolve_group(input->text, err);
}

static int parse_hostfile(const struct input *input, struct error *err)
{
    struct hosts hosts = {0};
    struct strlist notes = {0};
    int status = hostfile_read(&hosts, input->path, 0, &notes, err);
    require(status < 0 || hosts.count > 0);
    strlist_clear(&notes);
    hosts_clear(&hosts);
    return status;
}

static int parse_nodelist(const struct input *input, struct error *err)
{
    struct hosts hosts = {0};
    int status = batch_expand_nodelist(&hosts, input->text, err);
    hosts_clear(&hosts);
    return status;
}

static int parse_selection(const struct input *input, struct error *err)
{
    struct selection selection = {0};
    int status = selection_load(&selection, input->path, err);
    if (status == 0) {
        selection_admits_file(&selection, "/src/solver/main.c");
        selection_admits_routine(&selection, "void solve(double *, int)", "_Z5solvePdi", false);
        selection_write(&selection, input->discard);
    }
    selection_clear(&selection);
    return status;
}

static int parse_rules(const struct input *input, struct error *err)
{
    struct reduce_rules rules = {0};
    int status = rules_load(&rules, input->path, err);
    rules_clear(&rules);
    return status;
}

static int parse_dump(const struct input *input, struct error *err)
{
    struct dump dump = {0};
    FILE *in = fopen(input->path, "r");
    int status = dump_read(&dump, in, input->path, err);
    fclose(in);
    dump_clear(&dump);
    return status;
}

/* What was read before any damage is shown too, as the commands do. Frees the result. */
static int show(struct result *result, int status, const struct input *input)
{
    static const struct view_options VIEWS[] = {
        {VIEW_TEXT, .tree = true}, {VIEW_CSV}, {VIEW_JSON}, {VIEW_XML}};
    struct strlist notes = {0};
    struct error ignored;
    if (result->rank_count > 0)
        view_write(result, &VIEWS[input->size % ARRAY_LENGTH(VIEWS)], input->discard, &notes,
                   &ignored);
    runfile_write(result, input->discard);
    strlist_clear(&notes);
    result_free(result);
    return status;
}

static int parse_profile(const struct input *input, struct error *err)
{
    struct tau_file file = {0};
    struct result *result = result_new();
    struct tau_import import = {result};
    int status = tau_file_read(&file, input->path, err);
    if (status == 0)
        status = tau_import_thread(&import, (struct tau_id){0}, true, &file, 1, err);
    tau_import_clear(&import);
    tau_file_clear(&file);
    return show(result, status, input);
}

static int parse_archive(const struct input *input, struct error *err)
{
    struct result *result = result_new();
    return show(result, input_load(result, input->path, NULL, NULL, err), input);
}

static int parse_runfile(const struct input *input, struct error *err)
{
    struct result *result = result_new();
    return show(result, runfile_load(result, input->path, NULL, NULL, err), input);
}

static int parse_record(const struct input *input, struct error *err)
{
    struct result *result = result_new();
    return show(result, live_read(result, input->path, err), input);
}

static int parse_object(const struct input *input, struct error *err)
{
    enum { MOST_BYTES = 64 };
    struct inline_chain chain;
    struct object *object = object_open(input->path, err);
    if (!object)
        return -1;
    for (size_t i = 0; i < object_routine_count(object); i++) {
        const struct routine *routine = object_routine(object, i);
        for (uint64_t at = 0; at < routine->size && at < MOST_BYTES; at++) {
            if (!inline_chain_at(object, routine->address + at, &chain))
                continue;
            require(chain.first_own <= chain.own && chain.own < chain.count);
            for (const struct source_frame *it = chain.frames; it < chain.frames + chain.count;
                 it++)
                fprintf(input->discard, "%s %s", it->name, it->file ? it->file : "");
        }
    }
    object_close(object);
    return 0;
}

static void walk_code(const struct decoder *decoder, const struct input *input, struct error *err)
{
    const unsigned char *code = (const void *)input->text;
    struct flow flow;
    struct work work = {0};
    require(flow_build(&flow, decoder, code, 0, input->size, err) == 0);
    for (const struct flow_step *step = flow.steps; step && step < flow.steps + flow.step_count;
         step++) {
        require(step->instruction.address + step->instruction.size <= input->size);
        require(step->loop < (long)flow.loop_count);
        decoder->weigh(code + step->instruction.address, step->instruction.size, 2048, &work);
    }
    for (long i = 0; i < (long)flow.loop_count; i++) {
        int32_t parent = flow.loops[i].parent;
        require(parent == FLOW_NONE ||
                (parent > i && flow.loops[parent].height > flow.loops[i].height));
    }
    flow_clear(&flow);
}

/* Any bytes are code, for either processor. */
static int parse_code(const struct input *input, struct error *err)
{
    const struct decoder *x86 = decoder_for_x86(err);
    if (x86)
        walk_code(x86, input, err);
    walk_code(decoder_for_arm(), input, err);
    return 0;
}

static const struct target {
    const char *name;
    int (*parse)(const struct input *input, struct error *err);
} TARGETS[] = {
    {"code", parse_code},         {"dump", parse_dump},
    {"events", parse_events},     {"expression", parse_expression},
    {"formula", parse_formula},   {"group", parse_group},
    {"hostfile", parse_hostfile}, {"nodelist", parse_nodelist},
    {"object", parse_object},     {"profile", parse_profile},
    {"record", parse_record},     {"rules", parse_rules},
    {"runfile", parse_runfile},   {"selection", parse_selection},
    {"archive", parse_archive},
};

int fuzz_run(const char *target, const void *bytes, size_t size, struct error *err)
{
    size_t found = 0;
    while (strcmp(TARGETS[found].name, target) != 0)
        require(++found < ARRAY_LENGTH(TARGETS));

    char path[32], *text = calloc(size + 1, 1);
    int file = memfd_create("input", 0);
    require(text && write(file, bytes, size) == (ssize_t)size);
    snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    struct input input = {memcpy(text, bytes, size), size, path, fopen("/dev/null", "w")};

    *err = (struct error){0};
    int status = TARGETS[found].parse(&input, err);
    require(status == 0 || err->message[0]);
    fclose(input.discard);
    close(file);
    free(text);
    return status;
}
