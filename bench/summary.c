#include "bench/summary.h"

#include "base/escape.h"
#include "report/view.h"

#include <inttypes.h>
#include <stdarg.h>
#include <string.h>

enum { TAB_WIDTH = 8, VALUE_COLUMN = 24, STREAM_ALIGNMENT = 4096, TEXT_SIZE = 1024 };

struct printer {
    FILE *out;
    bool csv;
    bool aligned; /* tabs, not a blank, stand before the value */
};

PRINTF_LIKE(3)
static void line(const struct printer *printer, const char *label, const char *format, ...)
{
    char value[TEXT_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(value, sizeof value, format, arguments);
    va_end(arguments);
    if (printer->csv) {
        escape_csv(printer->out, label);
        fputc(',', printer->out);
        escape_csv(printer->out, value);
        fputc('\n', printer->out);
        return;
    }
    int tabs = (VALUE_COLUMN - (int)strlen(label) - 2) / TAB_WIDTH + 1;
    fprintf(printer->out, "%s:%.*s", label, tabs, printer->aligned ? "\t\t\t" : " ");
    escape_line(printer->out, "", value);
}

static void real_line(const struct printer *printer, const char *label, int decimals, double value)
{
    if (isnan(value))
        line(printer, label, "-");
    else
        line(printer, label, "%.*f", decimals, value);
}

/* A multiple of a count that a kernel may leave unknown. */
static void count_line(const struct printer *printer, const char *label, int count, uint64_t value)
{
    if (count == KERNEL_UNKNOWN)
        line(printer, label, "-");
    else
        line(printer, label, "%" PRIu64, value);
}

static const char *type_name(const struct kernel *kernel)
{
    if (kernel->content != KERNEL_REALS)
        return kernel->content == KERNEL_CHAIN ? "Pointer" : "Integer";
    return kernel->element_size == sizeof(double) ? "Double precision float"
                                                  : "Single precision float";
}

static void describe(const struct kernel *kernel, char *text, size_t size)
{
    const char *missing = kernel_missing_feature(kernel) ? " (not on this CPU)" : "";
    if (kernel->from_file || kernel->content == KERNEL_CHAIN) {
        snprintf(text, size, "%s%s", kernel->formula, missing);
        return;
    }
    snprintf(text, size, "%s-precision %s, %s%s%s%s%s",
             kernel->element_size == sizeof(double) ? "Double" : "Single", kernel->formula,
             kernel->instruction_set, kernel->fused ? " with FMA" : "",
             kernel->nontemporal ? ", non-temporal" : "",
             kernel->line_by_line ? ", one element of each cache line" : "", missing);
}

void summary_write_entry(const struct kernel *kernel, bool csv, FILE *out)
{
    char description[TEXT_SIZE];
    describe(kernel, description, sizeof description);
    if (csv) {
        line(&(struct printer){out, csv}, kernel->name, "%s", description);
        return;
    }
    escape_terminal(out, kernel->name);
    escape_line(out, " - ", description);
}

void summary_write_kernel(const struct kernel *kernel, bool csv, FILE *out)
{
    const struct printer *printer = &(struct printer){out, csv};
    uint64_t size = kernel->element_size;
    char description[TEXT_SIZE];
    describe(kernel, description, sizeof description);
    line(printer, "Name", "%s", kernel->name);
    line(printer, "Description", "%s", description);
    line(printer, "Number of streams", "%d", kernel->streams);
    line(printer, "Loop stride", "%d", kernel->stride);
    line(printer, "Data Type", "%s", type_name(kernel));
    line(printer, "Flops per element", "%d", kernel->flops);
    line(printer, "Bytes per element", "%d", kernel->bytes);
    count_line(printer, "Load bytes per element", kernel->loads, kernel->loads * size);
    count_line(printer, "Store bytes per element", kernel->stores, kernel->stores * size);
    count_line(printer, "Load Ops", kernel->loads, kernel->loads);
    count_line(printer, "Store Ops", kernel->stores, kernel->stores);
    count_line(printer, "Constant instructions", kernel->trip_instructions,
               kernel->call_instructions + kernel->pass_instructions);
    count_line(printer, "Loop instructions", kernel->trip_instructions, kernel->trip_instructions);
}

void summary_write_domains(const struct topology *topology, FILE *out)
{
    fprintf(out, "Number of Domains %zu\n", topology->domain_count);
    for (size_t i = 0; i < topology->domain_count; i++) {
        const struct domain *domain = &topology->domains[i];
        fprintf(out, "Domain %zu:\n\tTag %s:", i, domain->tag);
        for (size_t k = 0; k < domain->compact.count; k++)
            fprintf(out, " %d", domain->compact.ids[k]);
        fputc('\n', out);
    }
}

static void write_streams(const struct workgroup *group, const struct kernel *kernel, FILE *out)
{
    for (int i = 0; i < kernel->streams; i++) {
        const struct stream_place *place = &group->streams[i];
        const struct domain *domain = place->domain ? place->domain : group->domain;
        fprintf(out,
                "Allocate: Process running on hwthread %d (Domain %s) - Vector length %zu/%" PRIu64
                " Offset %zu Alignment %d\n",
                domain->compact.ids[0], domain->tag, group->elements * group->cpus.count,
                workgroup_stream_bytes(group, kernel), place->offset, STREAM_ALIGNMENT);
    }
    fputs(group->local ? "Initialization: Each thread in domain initializes its own stream chunks\n"
                       : "Initialization: First thread in domain initializes the whole stream\n",
          out);
}

static void write_setup(const struct run_order *order, size_t thread_count, FILE *out)
{
    for (size_t g = 0; g < order->group_count; g++)
        write_streams(&order->groups[g], order->kernel, out);
    view_write_rule(out);
    escape_line(out, "LIKWID MICRO BENCHMARK\nTest: ", order->kernel->name);
    view_write_rule(out);
    fprintf(out, "Using %zu work groups\nUsing %zu threads\n", order->group_count, thread_count);
    view_write_rule(out);
    view_write_rule(out);
    for (size_t g = 0, global = 0; g < order->group_count; g++) {
        const struct workgroup *group = &order->groups[g];
        for (size_t i = 0; i < group->cpus.count; i++)
            fprintf(out,
                    "Group: %zu Thread %zu Global Thread %zu running on hwthread %d - Vector "
                    "length %zu Offset %zu\n",
                    g, i, global++, group->cpus.ids[i], group->elements, i * group->elements);
    }
    view_write_rule(out);
}

static void write_figures(const struct printer *printer, const struct run_order *order,
                          const struct run_outcome *outcome, double clock_hz)
{
    const struct kernel *kernel = order->kernel;
    const struct kernel_work *work = &outcome->work;
    uint64_t elements = work->updates / outcome->passes;
    uint64_t size = kernel->element_size;
    double cycles = outcome->seconds * clock_hz, per_update = cycles / (double)work->updates;

    real_line(printer, "Cycles", 0, cycles);
    real_line(printer, "CPU Clock", 0, clock_hz);
    real_line(printer, "Cycle Clock", 0, clock_hz);
    line(printer, "Time", "%e%s", outcome->seconds, printer->csv ? "" : " sec");
    line(printer, "Iterations", "%" PRIu64, outcome->passes * outcome->thread_count);
    line(printer, "Iterations per thread", "%" PRIu64, outcome->passes);
    line(printer, "Inner loop executions", "%zu",
         elements / kernel->stride / outcome->thread_count);
    line(printer, "Size (Byte)", "%" PRIu64, elements * size * kernel->streams);
    line(printer, "Size per thread", "%zu", order->groups[0].elements * size * kernel->streams);
    line(printer, "Number of Flops", "%" PRIu64, work->flops);
    real_line(printer, "MFlops/s", 2, (double)work->flops / outcome->seconds / 1e6);
    line(printer, "Data volume (Byte)", "%" PRIu64, work->bytes);
    real_line(printer, "MByte/s", 2, (double)work->bytes / outcome->seconds / 1e6);
    real_line(printer, "Cycles per update", 6, per_update);
    real_line(printer, "Cycles per cacheline", 6, per_update * KERNEL_LINE_BYTES / (double)size);
    if (kernel->content == KERNEL_CHAIN)
        real_line(printer, "Latency (ns)", 3, outcome->latency * 1e9);
    count_line(printer, "Loads per update", kernel->loads, kernel->loads);
    count_line(printer, "Stores per update", kernel->stores, kernel->stores);
    count_line(printer, "Load bytes per element", kernel->loads, kernel->loads * size);
    count_line(printer, "Store bytes per elem.", kernel->stores, kernel->stores * size);
    if (kernel->loads > 0 && kernel->stores > 0)
        real_line(printer, "Load/store ratio", 2, (double)kernel->loads / kernel->stores);
    count_line(printer, "Instructions", kernel->trip_instructions, work->instructions);
    /* They differ between processors, so no built-in kernel states them. */
    count_line(printer, "UOPs", kernel->trip_uops,
               work->updates / kernel->stride * kernel->trip_uops);
}

void summary_write_run(const struct run_order *order, const struct run_outcome *outcome,
                       double clock_hz, bool csv, FILE *out)
{
    const struct printer *printer = &(struct printer){out, csv, .aligned = true};
    if (csv) {
        line(printer, "Test", "%s", order->kernel->name);
        line(printer, "Work groups", "%zu", order->group_count);
        line(printer, "Threads", "%zu", outcome->thread_count);
    } else {
        write_setup(order, outcome->thread_count, out);
    }
    write_figures(printer, order, outcome, clock_hz > 0 ? clock_hz : NAN);
    if (!csv)
        view_write_rule(out);
}
