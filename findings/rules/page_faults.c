/* Memory that is given back to the kernel, and then asked for and touched again. */
#include "findings/rules/rules.h"

/* If the kernel took longer for each fault than this, it was busy with something else. */
static const double SLOWEST_FAULT_SECONDS = 20e-6;

/* Where the kernel's time has no samples, the faults have. */
static struct spot sampled_spot(const struct inquiry *inquiry)
{
    const struct group_estimates *estimates = &inquiry->findings->sampled.estimates;
    const struct estimated_row *best = NULL;
    for (size_t i = 0; estimates->count && i < estimates->groups->row_count; i++) {
        const struct estimated_row *row = &estimates->groups->rows[i];
        if (row->scope == SAMPLED_FUNCTION &&
            row->sums[ROW_EVENTS].value > (best ? best->sums[ROW_EVENTS].value : 0))
            best = row;
    }
    if (!best)
        return (struct spot){0};
    struct spot caller = spots_caller_of(&inquiry->survey->spots, best->routine);
    return caller.routine ? caller
                          : (struct spot){best->routine, best->line ? best->file : "", best->line};
}

void rule_page_faults(struct inquiry *inquiry)
{
    const struct survey *survey = inquiry->survey;
    const struct usage *usage = &inquiry->findings->usage;
    double kernel = survey->uses[USE_KERNEL];
    if (!usage->ranks || !(usage->bytes_touched >= 3 * usage->peak_bytes) ||
        kernel > usage->faults * SLOWEST_FAULT_SECONDS)
        return;
    double avoidable = 1 - usage->peak_bytes / usage->bytes_touched;
    struct finding *finding = rule_report(inquiry, FINDING_PAGE_FAULTS,
                                          avoidable * survey->held_up_in_kernel / inquiry->total);
    if (!finding)
        return;
    inquiry->serial_time += survey->held_up_in_kernel - kernel;
    finding->spot = spots_total(&survey->spots, SPOT_KERNEL) > 0
                        ? spots_heaviest(&survey->spots, SPOT_KERNEL, SPOTS_ANY_ROUTINE)
                    : inquiry->findings->sampled.estimates.count ? sampled_spot(inquiry)
                                                                 : (struct spot){0};
    SAY(finding->evidence,
        "The kernel took %s to hand out %s of fresh pages, though the program "
        "never held more than %s: it frees memory and then asks for it again.",
        SECONDS(kernel), BYTES(usage->bytes_touched), BYTES(usage->peak_bytes));
    SAY(finding->advice, "Allocate large arrays once, outside the loop. Without a change of code, "
                         "tell malloc to keep what is freed:");
    finding->command_cures = true;
    SAY(finding->command, "export MALLOC_MMAP_MAX_=0 MALLOC_TRIM_THRESHOLD_=1000000000000");
}
