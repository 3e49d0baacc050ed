#include "bench/validate/verdicts.h"

#include "base/escape.h"
#include "base/sysfs.h"
#include "config.h"

#include <sys/utsname.h>

static const char *const verdict_names[VERDICT_COUNT] = {"pass", "FAIL", "not available"};

static double error_percent(const struct check *check)
{
    return 100 * (check->measured / check->expected - 1);
}

void verdicts_tabulate(const struct validation *validation, struct table *table)
{
    table_heading(table, "Group", "Metric", "Kernel", "Expected", "Measured", "Error [%]",
                  "Limit [%]", "Verdict");
    for (size_t i = 0; i < validation->check_count; i++) {
        const struct check *check = &validation->checks[i];
        table_row(table);
        table_label(table, "%s", check->group);
        table_label(table, "%s", check->name);
        table_label(table, "%s", check->kernel);
        table_number(table, check->expected);
        table_number(table, check->measured);
        if (isfinite(error_percent(check)))
            table_figure(table, "%.2f", error_percent(check));
        else
            table_number(table, NAN);
        table_number(table, round(100 * check->tolerance));
        table_label(table, "%s", verdict_names[check->verdict]);
    }
}

static void write_setting(const char *name, FILE *out)
{
    char text[32];
    bool known = sysfs_read(text, sizeof text, "/proc/sys/kernel/%s", name) == 0;
    fprintf(out, "%s: %s\n", name, known ? text : "-");
}

static void write_machine(const struct validation *validation, FILE *out)
{
    const struct topology *topology = validation->topology;
    const struct cpu_identity *cpu = &topology->identity;
    fprintf(out, "CPU name: %s\n", topology->cpu_name);
    if (*cpu->vendor)
        fprintf(out, "CPU id: %s family %d model %d stepping %d\n", cpu->vendor, cpu->family,
                cpu->model, cpu->stepping);
    else
        fprintf(out, "CPU id: implementer %#x part %#x\n", cpu->implementer, cpu->part);
    fprintf(out, "Architecture: %s\n", validation->result->machines->architecture);
    fprintf(out, "Topology: %zu sockets, %zu NUMA domains, %zu cores, %zu threads; ran on %d\n",
            topology->socket_count, topology->numa_count, topology->core_count, topology->cpu_count,
            validation->cpu);
    struct utsname system;
    if (uname(&system) == 0)
        fprintf(out, "Kernel: %s %s\n", system.release, system.machine);
    write_setting("perf_event_paranoid", out);
    write_setting("nmi_watchdog", out);
}

void verdicts_write_report(const struct validation *validation, FILE *out)
{
    for (size_t i = 0; i < validation->untried.count; i++) {
        fputs(i ? ", " : "Not checked, for lack of a known value: ", out);
        escape_terminal(out, validation->untried.items[i]);
    }
    if (validation->untried.count)
        fputc('\n', out);
    fputs("\nFor a bug report, paste this block:\n```\nVersion: " PACKAGE_STRING "\n", out);
    write_machine(validation, out);
    fprintf(out, "Checks: %zu passed, %zu failed, %zu not available\n",
            validate_count(validation, VERDICT_PASS), validate_count(validation, VERDICT_FAIL),
            validate_count(validation, VERDICT_NOT_AVAILABLE));
    for (size_t i = 0; i < validation->check_count; i++) {
        const struct check *check = &validation->checks[i];
        if (check->verdict != VERDICT_FAIL)
            continue;
        fputs("Failed: ", out);
        escape_terminal(out, check->group);
        fprintf(out, ", %s, %s: expected %g, measured %g\n", check->name, check->kernel,
                check->expected, check->measured);
    }
    const struct strlist *notes = &validation->result->notes;
    for (size_t i = 0; i < notes->count; i++)
        escape_line(out, "", notes->items[i]);
    fputs("```\n", out);
}
