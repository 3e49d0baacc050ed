#include "base/command.h"
#include "base/output.h"
#include "profile/reduce/rules.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

struct reduce_request {
    const char *dump_path, *rules_path, *output_path;
    bool verbose, list_all;
};

static char **parse_options(struct reduce_request *request, int argc, char **argv)
{
    const struct option_spec options[] = {
        {"-f", OPTION_TEXT, "FILE", &request->dump_path,
         "the output of pprof -d; - for standard input"},
        {"-r", OPTION_TEXT, "FILE", &request->rules_path,
         "rules, one to a line (default: " DEFAULT_RULE ")"},
        {"-o", OPTION_TEXT, "FILE", &request->output_path, "write the select file there"},
        {"-v", OPTION_FLAG, NULL, &request->verbose, "add what each rule matched, as comments"},
        {"-p", OPTION_FLAG, NULL, &request->list_all,
         "list all routines with their totals instead"},
        {"-n", OPTION_FLAG, NULL, NULL, NULL},
        {0},
    };
    const struct command command = {
        .name = "tau_reduce",
        .usage = "-f DUMP [-r RULES] [-o SELECT-FILE] [-v] [-p]",
        .summary =
            "Write a select file that excludes the routines too small to be worth measuring.\n"
            "A rule is [GROUP:]FIELD <|>|= NUMBER; & joins several. The fields are numcalls,\n"
            "numsubrs, percent, usec, cumusec, usecs/call, count, totalcount and counts/call.",
        .options = options,
        .examples = "pprof -d | tau_reduce -f - -o select.tau\n"
                    "  Then run with TAU_SELECT_FILE=select.tau.",
        .needs_arguments = true,
    };
    return command_start(&command, argc, argv);
}

static int load_dump(struct dump *dump, const char *path, struct error *err)
{
    if (!path)
        return error_set(err, "name the output of pprof -d with -f");
    if (strcmp(path, "-") == 0)
        return dump_read(dump, stdin, "standard input", err);
    FILE *in = fopen(path, "re");
    if (!in)
        return error_system(err, errno, "cannot read %s", path);
    int status = dump_read(dump, in, path, err);
    fclose(in);
    return status;
}

static void write_totals(const struct dump *dump, FILE *out)
{
    fprintf(out, "%12s %12s %8s %14s %14s %12s  name\n", "numcalls", "numsubrs", "percent", "usec",
            "cumusec", "usecs/call");
    for (const struct dump_routine *it = dump->routines; it < dump->routines + dump->count; it++)
        fprintf(out, "%12.0f %12.0f %8.1f %14.0f %14.0f %12.3f  %s\n", it->calls, it->child_calls,
                it->percent, it->exclusive, it->inclusive, it->inclusive / it->timed_calls,
                it->name);
}

static void write_matches(const struct dump *dump, const struct reduce_rule *rule, FILE *out)
{
    fprintf(out, "# Rule: %s\n", rule->text);
    for (size_t i = 0; i < dump->count; i++)
        if (rule_matches(rule, &dump->routines[i]))
            fprintf(out, "#     %s\n", dump->routines[i].name);
}

static bool is_excluded(const struct reduce_rules *rules, const struct dump_routine *routine)
{
    for (size_t i = 0; i < rules->count; i++)
        if (rule_matches(&rules->items[i], routine))
            return true;
    return false;
}

static void write_selection(const struct dump *dump, const struct reduce_rules *rules, bool verbose,
                            FILE *out)
{
    fputs("# Routines that tau_reduce found too small to measure.\n", out);
    for (size_t i = 0; verbose && i < rules->count; i++)
        write_matches(dump, &rules->items[i], out);
    fputs("BEGIN_EXCLUDE_LIST\n", out);
    for (size_t i = 0; i < dump->count; i++) {
        const char *name = dump->routines[i].name;
        if (is_excluded(rules, &dump->routines[i]))
            fprintf(out, strchr("#\" ", name[0]) ? "\"%s\"\n" : "%s\n", name);
    }
    fputs("END_EXCLUDE_LIST\n", out);
}

static int reduce(const struct reduce_request *request, struct dump *dump,
                  struct reduce_rules *rules, struct error *err)
{
    struct output output = {.stream = stdout};
    if ((request->rules_path ? rules_load(rules, request->rules_path, err)
                             : rules_add(rules, DEFAULT_RULE, err)) < 0)
        return -1;
    if (load_dump(dump, request->dump_path, err) < 0 ||
        (request->output_path && output_open(&output, request->output_path, err) < 0))
        return -1;
    if (request->list_all)
        write_totals(dump, output.stream);
    else
        write_selection(dump, rules, request->verbose, output.stream);
    return request->output_path ? output_commit(&output, err) : 0;
}

int main(int argc, char **argv)
{
    struct reduce_request request = {0};
    char **operands = parse_options(&request, argc, argv);
    struct dump dump = {0};
    struct reduce_rules rules = {0};
    struct error err;
    int status = operands[0] ? error_set(&err, "unexpected argument '%s'", operands[0])
                             : reduce(&request, &dump, &rules, &err);
    dump_clear(&dump);
    rules_clear(&rules);
    return command_finish(status < 0 ? command_fail(&err) : EXIT_SUCCESS);
}
