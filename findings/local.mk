noinst_LTLIBRARIES += findings/libfindings.la
findings_libfindings_la_SOURCES = \
	findings/cost.c findings/cost.h \
	findings/estimates.c findings/estimates.h \
	findings/placement.c findings/placement.h \
	findings/run_times.c findings/run_times.h \
	findings/scaling.c findings/scaling.h \
	findings/sampled.c findings/sampled.h \
	findings/efficiency.c findings/efficiency.h \
	findings/loops.c findings/loops.h \
	findings/finding.c findings/finding.h \
	findings/findings.c findings/findings.h \
	findings/counted.c findings/counted.h \
	findings/gaps.c findings/gaps.h \
	findings/spots.c findings/spots.h \
	findings/survey.c findings/survey.h \
	findings/thread_time.c findings/thread_time.h \
	findings/usage.c findings/usage.h \
	findings/verdict.c findings/verdict.h \
	findings/rules/allocations.c \
	findings/rules/branch_misses.c \
	findings/rules/idle_cpus.c \
	findings/rules/late_sender.c \
	findings/rules/lock_contention.c \
	findings/rules/loops.c \
	findings/rules/memory.c \
	findings/rules/migration.c \
	findings/rules/page_faults.c \
	findings/rules/rank_imbalance.c \
	findings/rules/remote_memory.c \
	findings/rules/rule.c \
	findings/rules/rule.h \
	findings/rules/rules.h \
	findings/rules/serial.c \
	findings/rules/shared_cpu.c \
	findings/rules/small_io.c \
	findings/rules/small_messages.c \
	findings/rules/small_regions.c \
	findings/rules/thread_imbalance.c \
	findings/rules/unoptimised.c

FINDINGS_LIBS = findings/libfindings.la
