#include "findings/usage.h"

#include "base/number.h"
#include "result/tau/file.h"
#include "result/usage.h"
#include "topology/cpulist.h"

static double number_of(const struct result_rank *rank, const char *key, double otherwise)
{
    const char *text = tau_metadata_value(&rank->metadata, key);
    double number;
    return text && number_parse_real(text, &number, &(struct error){0}) == 0 && number >= 0
               ? number
               : otherwise;
}

static void keep_reason(struct error *reason, const struct result_rank *rank, const char *key)
{
    const char *text = tau_metadata_value(&rank->metadata, key);
    if (text)
        error_format(reason, 0, "%s", text);
}

static bool add_cpus(struct keyset *set, const struct result_rank *rank, const char *key)
{
    SCOPED(cpulist_clear) struct cpulist cpus = {0};
    const char *text = tau_metadata_value(&rank->metadata, key);
    if (!text || cpulist_parse(&cpus, text, &(struct error){0}) < 0)
        return true;
    for (size_t i = 0; i < cpus.count; i++)
        if (keyset_add(set, &cpus.ids[i], sizeof *cpus.ids) < 0)
            return false;
    return true;
}

static bool add_cores(struct usage *usage, const struct result_machine *machine)
{
    for (const struct result_cpu *cpu = machine->cpus; cpu < machine->cpus + machine->cpu_count;
         cpu++) {
        if (cpu->core >= 0 && (size_t)cpu->core >= usage->machine_cores)
            usage->machine_cores = (size_t)cpu->core + 1;
        if (keyset_find(&usage->given_cpus, &cpu->id, sizeof cpu->id) >= 0 &&
            keyset_add(&usage->given_cores, &cpu->core, sizeof cpu->core) < 0)
            return false;
    }
    return true;
}

int usage_add_rank(struct usage *usage, const struct result *result, const struct result_rank *rank,
                   double threads, struct error *err)
{
    if (!tau_metadata_value(&rank->metadata, USAGE_GIVEN_CPUS))
        return 0;
    /* Of the ranks that one script has started, the first has the sums, and the peak of any. */
    double faults = number_of(rank, USAGE_FAULTS, 0);
    usage->last_peak_bytes = number_of(rank, USAGE_PEAK_BYTES, usage->last_peak_bytes);
    if (!usage->ranks++)
        usage->host = rank->host;
    usage->faults += faults;
    usage->bytes_touched += faults * number_of(rank, USAGE_PAGE_BYTES, 0);
    usage->peak_bytes += usage->last_peak_bytes;
    usage->kernel_seconds += number_of(rank, USAGE_KERNEL_SECONDS, 0);
    usage->migrations += number_of(rank, USAGE_MIGRATIONS, faults ? NAN : 0);
    usage->start_up = fmax(usage->start_up, number_of(rank, USAGE_START_UP, 0));
    usage->is_batch_job |= tau_metadata_value(&rank->metadata, USAGE_BATCH_JOB) != NULL;
    keep_reason(&usage->no_core_counters, rank, USAGE_NO_CORE_COUNTERS);
    keep_reason(&usage->no_socket_counters, rank, USAGE_NO_SOCKET_COUNTERS);
    keep_reason(&usage->no_top_down, rank, USAGE_NO_TOP_DOWN);
    keep_reason(&usage->no_profile, rank, USAGE_NO_PROFILE);
    if (rank->host != usage->host)
        return 0;
    usage->host_ranks++;
    usage->host_threads += threads;
    bool went_well = add_cpus(&usage->given_cpus, rank, USAGE_GIVEN_CPUS) &&
                     add_cpus(&usage->busy_cpus, rank, USAGE_BUSY_CPUS) &&
                     add_cores(usage, &result->machines[rank->machine]);
    return went_well ? 0 : error_no_memory(err);
}

void usage_clear(struct usage *usage)
{
    keyset_clear(&usage->given_cpus);
    keyset_clear(&usage->given_cores);
    keyset_clear(&usage->busy_cpus);
    *usage = (struct usage){0};
}
