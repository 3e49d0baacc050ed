/* What likwid-analyze has seen of a rank from outside. These are keys of the rank's metadata. */
#ifndef RESULT_USAGE_H
#define RESULT_USAGE_H

#define USAGE_KERNEL_SECONDS "Time in the Kernel (s)"
#define USAGE_FAULTS "Page Faults"
#define USAGE_PAGE_BYTES "Page Size (bytes)"
#define USAGE_PEAK_BYTES "Peak Resident Memory (bytes)"
#define USAGE_MIGRATIONS "CPU Migrations"
/* Lists of CPUs, as in "0-3,8": those that the rank was given, and its busy threads' masks. */
#define USAGE_GIVEN_CPUS "CPUs Given"
#define USAGE_BUSY_CPUS "CPUs of Busy Threads"
#define USAGE_BATCH_JOB "Batch Job"
#define USAGE_START_UP "Start-Up Left Out (s)"
/* Why something could not be counted, and the cure. */
#define USAGE_NO_CORE_COUNTERS "Core Counters Absent"
#define USAGE_NO_SOCKET_COUNTERS "Socket Counters Absent"
#define USAGE_NO_TOP_DOWN "Top-Down Shares Absent"
#define USAGE_NO_PROFILE "Profile Absent"

#endif
