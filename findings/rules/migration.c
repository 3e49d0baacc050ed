/* Threads that the kernel keeps moving from CPU to CPU. */
#include "findings/rules/rules.h"

/* What filling a core's own caches again takes at most: a megabyte, at 10 GB/s. */
static const double REFILL_SECONDS = 100e-6;

void rule_migration(struct inquiry *inquiry)
{
    const struct usage *usage = &inquiry->findings->usage;
    if (!usage->ranks || isnan(usage->migrations) || rule_has_found(inquiry, FINDING_SHARED_CPU))
        return;
    double working = inquiry->survey->uses[USE_COMPUTE] + inquiry->survey->uses[USE_KERNEL];
    double lost = fmin(usage->migrations * REFILL_SECONDS, working) / inquiry->total;
    struct finding *finding = rule_report(inquiry, FINDING_MIGRATION, lost);
    if (!finding)
        return;
    SAY(finding->evidence,
        "Threads moved to another CPU %s times, once every %s each. Every move "
        "leaves a thread's data in the old core's caches.",
        COUNT(usage->migrations), SECONDS(inquiry->total / usage->migrations));
    SAY(finding->advice, "Pin each thread to a core.");
    rule_say_pinning(inquiry, finding,
                     (size_t)fmin(usage->host_threads, (double)usage->machine_cores));
}
