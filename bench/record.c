#include "bench/record.h"

#include "base/array.h"

static int32_t define_group(struct result *result, const struct kernel *kernel, struct error *err)
{
    static const struct result_event events[] = {
        {"KERNEL_FLOPS", "FLOPS"},         {"KERNEL_LOADED_BYTES", "LOADED"},
        {"KERNEL_STORED_BYTES", "STORED"}, {"KERNEL_INSTRUCTIONS", "INSTR"},
        {"KERNEL_BYTES", "BYTES"},         {"KERNEL_NANOSECONDS", "BUSY"}};
    bool is_double = kernel->element_size == sizeof(double);
    const struct result_metric metrics[] = {
        {"Runtime (RDTSC) [s]", "time", "less"},
        {is_double ? "DP [MFLOP/s]" : "SP [MFLOP/s]", "1.0E-06*FLOPS/time",
         is_double ? "more flops DP" : "more flops SP"},
        {"Bandwidth [MBytes/s]", "1.0E-06*BYTES/time", "more bandwidth"},
        {"Data volume [GBytes]", "1.0E-09*BYTES", "less volume"},
        {"Operational intensity [FLOP/Byte]", "FLOPS/BYTES", "more"},
        {"Latency [ns]", "BUSY*64/BYTES", "less"},
    };
    struct result_group group = {"BENCH", events, ARRAY_LENGTH(events), metrics,
                                 ARRAY_LENGTH(metrics) - (kernel->content != KERNEL_CHAIN)};
    return result_group(result, &group, err);
}

/* A user's kernel need not state the count that a number follows from. */
static struct value value_of(struct result *result, uint64_t number, int count)
{
    return count == KERNEL_UNKNOWN
               ? value_absent(result_reason(result, "the kernel's file does not state it"))
               : value_measured(number);
}

int record_run(struct result *result, struct result_rank *rank, const struct kernel *kernel,
               const struct run_outcome *outcome, struct error *err)
{
    int32_t group = define_group(result, kernel, err);
    int32_t region =
        result_region(result, &(struct result_region){kernel->name, REGION_MARKER}, err);
    int32_t path = group < 0 || region < 0 ? -1 : result_path(result, RESULT_NONE, region, err);
    if (path < 0)
        return -1;
    for (size_t i = 0; i < outcome->thread_count; i++) {
        const struct thread_outcome *thread = &outcome->threads[i];
        struct result_place *place = result_add_place(rank, PLACE_THREAD, thread->cpu, (int)i, err);
        struct result_row *row = place ? result_add_row(result, place, path, group, err) : NULL;
        if (!row)
            return -1;
        const struct kernel_work *work = &thread->work;
        const struct value values[] = {
            value_measured(thread->seconds),
            value_measured(work->flops),
            value_of(result, work->loaded_bytes, kernel->loads),
            value_of(result, work->stored_bytes, kernel->stores),
            value_of(result, work->instructions, kernel->trip_instructions),
            value_measured(work->bytes),
            value_measured(round(1e9 * thread->kernel_seconds)),
        };
        row->calls = 1;
        for (size_t k = 0; k < ARRAY_LENGTH(values); k++)
            row->values[k] = values[k];
    }
    return 0;
}
