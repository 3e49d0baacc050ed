#include "bench/summary.h"

#include "base/escape.h"
#include "report/view.h"

#include <inttypes.h>
#include <stdarg.h>
#include <string.h>

enum { TAB_WIDTH = 8, VALUE_COLUMN = 24, CACHE_LINE = 64, STREAM_ALIGNMENT = 4096 };

struct printer {
    FILE *out;
    bool csv;
    bool aligned; /* tabs, not a blank, stand before the value */
};

PRINTF_LIKE(3)
static void line(const struct printer *printer, const char *label, const char *format, ...)
{
    char value[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(value, sizeof value, format, arguments);
    va_end(arguments);
    if (printer->csv) {
        fprintf(printer->out, "%s,", label);
        escape_csv(printer->out, value);
        fputc('\n', printer->out);
        return;
    }
    int tabs = (VALUE_COLUMN - (int)strlen(label) - 2) / TAB_WIDTH + 1;
    fprintf(printer->out, "%s:%.*s%s\n", label, tabs, printer->aligned ? "\t\t\t" : " ", value);
}

static void real_line(const struct printer *printer, const char *label, int decimals, double value)
{
    if (isnan(value))
        line(printer, label, "-");
    else
        line(printer, label, "%.*f", decimals, value);
}

static void describe(const struct kernel *kernel, char *text, size_t size)
{
    const char *missing = kernel_missing_feature(kernel);
    snprintf(text, size, "%s-precision %s, %s%s%s%s%s",
             kernel->element_size == sizeof(double) ? "Double" : "Single", kernel->formula,
             kernel->instruction_set, kernel->fused ? " with FMA" : "",
             kernel->nontemporal ? ", non-temporal" : "",
             kernel->line_by_line ? ", one element of each cache line" : "",
             missing ? " (not on this CPU)" : "");
}

void summary_write_kernels(bool csv, FILE *out)
{
    for (const struct kernel *kernel = kernels; kernel < kernels_end; kernel++) {
        char description[160];
        describe(kernel, description, sizeof description);
        if (csv)
            line(&(struct printer){out, csv}, kernel->name, "%s", description);
        else
            fprintf(out, "%s - %s\n", kernel->name, description);
    }
}

void summary_write_kernel(const struct kernel *kernel, bool csv, FILE *out)
{
    const struct printer *printer = &(struct printer){out, csv};
    int size = kernel->element_size;
    char description[160];
    describe(kernel, description, sizeof description);
    line(printer, "Name", "%s", kernel->name);
    line(printer, "Description", "%s", description);
    line(printer, "Number of streams", "%d", kernel->streams);
    line(printer, "Loop stride", "%d", kernel->stride);
    line(printer, "Data Type", "%s precision float", size == sizeof(double) ? "Double" : "Single");
    line(printer, "Flops per element", "%d", kernel->flops);
    line(printer, "Bytes per element", "%d", (kernel->loads + kernel->stores) * size);
    line(printer, "Load bytes per element", "%d", kernel->loads * size);
    line(printer, "Store bytes per element", "%d", kernel->stores * size);
    line(printer, "Load Ops", "%d", kernel->loads);
    line(printer, "Store Ops", "%d", kernel->stores);
    line(printer, "Constant instructions", "%d",
         kernel->call_instructions + kernel->pass_instructions);
    line(printer, "Loop instructions", "%d", kernel->trip_instructions);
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
    fprintf(out, "LIKWID MICRO BENCHMARK\nTest: %s\n", order->kernel->name);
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
    uint64_t volume = work->loaded_bytes + work->stored_bytes;
    int size = kernel->element_size;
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
    line(printer, "Data volume (Byte)", "%" PRIu64, volume);
    real_line(printer, "MByte/s", 2, (double)volume / outcome->seconds / 1e6);
    real_line(printer, "Cycles per update", 6, per_update);
    real_line(printer, "Cycles per cacheline", 6, per_update * CACHE_LINE / size);
    line(printer, "Loads per update", "%d", kernel->loads);
    line(printer, "Stores per update", "%d", kernel->stores);
    line(printer, "Load bytes per element", "%d", kernel->loads * size);
    line(printer, "Store bytes per elem.", "%d", kernel->stores * size);
    if (kernel->loads && kernel->stores)
        real_line(printer, "Load/store ratio", 2, (double)kernel->loads / kernel->stores);
    line(printer, "Instructions", "%" PRIu64, work->instructions);
    line(printer, "UOPs", "-"); /* They differ between processors, and nothing here counts them. */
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
