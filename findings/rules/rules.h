/* Each is in the file of its name. */
#ifndef FINDINGS_RULES_RULES_H
#define FINDINGS_RULES_RULES_H

#include "findings/rules/rule.h"

typedef void rule(struct inquiry *inquiry);
rule rule_shared_cpu, rule_idle_cpus, rule_migration, rule_remote_memory;
rule rule_rank_imbalance, rule_late_sender, rule_small_messages;
rule rule_thread_imbalance, rule_serial, rule_lock_contention, rule_small_regions;
rule rule_small_io, rule_page_faults, rule_allocations;
rule rule_unoptimised, rule_loops, rule_memory, rule_branch_misses;

/* The share of the cycles that wrong guesses of branches have cost; NaN if not counted. */
double rule_misprediction_share(const struct counted *counted);

#endif
