#include "perfctr/tool/doctor.h"

#include "base/array.h"
#include "base/escape.h"
#include "base/install.h"
#include "base/sysfs.h"
#include "perfctr/counters/probe.h"
#include "perfctr/tool/info.h"

#include <errno.h>
#include <sched.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/utsname.h>
#include <unistd.h>

#define PMU_FOLDER "/sys/bus/event_source/devices"

enum { LABEL_WIDTH = 19 };

struct patient {
    const struct event_target *target;
    FILE *out;
    bool is_virtual;
};

/* The verdict is "yes", "no", "part", or "" for a plain fact. */
PRINTF_LIKE(4)
static void say(const struct patient *patient, const char *label, const char *verdict,
                const char *format, ...)
{
    char text[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    fprintf(patient->out, "%-*s%s%s", LABEL_WIDTH, label, verdict, *verdict ? ": " : "");
    escape_terminal(patient->out, text);
    putc('\n', patient->out);
}

static bool exists(const char *name)
{
    char path[PATH_MAX];
    return sysfs_path(path, "%s", name) == 0 && access(path, F_OK) == 0;
}

/* `otherwise` if the kernel has no such setting. */
static long long setting(const char *name, long long otherwise)
{
    long long value;
    return sysfs_read_integer(&value, "/proc/sys/kernel/%s", name) == 0 ? value : otherwise;
}

static bool is_virtual_machine(void)
{
    char vendor[64] = "";
    sysfs_read(vendor, sizeof vendor, "/sys/class/dmi/id/sys_vendor");
    return info_cpu_has("hypervisor") || exists("/sys/hypervisor/type") ||
           exists("/proc/device-tree/platform-bus@c000000") || strcmp(vendor, "QEMU") == 0;
}

static bool is_container(void)
{
    return exists("/.dockerenv") || exists("/run/.containerenv") || exists("/.singularity.d") ||
           exists("/run/systemd/container");
}

static void describe_system(const struct patient *patient, const struct result_machine *machine)
{
    struct utsname system;
    uname(&system);
    say(patient, "Processor", "", "%s; groups of '%s'", machine->cpu_name, machine->architecture);
    say(patient, "Kernel", "", "%s %s", system.sysname, system.release);
    say(patient, "Virtual machine", "", "%s", patient->is_virtual ? "yes" : "none detected");
    say(patient, "Container", "", "%s", is_container() ? "yes" : "none detected");
    long long level = setting("perf_event_paranoid", LLONG_MIN);
    if (level == LLONG_MIN)
        say(patient, "Permissions", "", "user %d; there is no kernel.perf_event_paranoid",
            (int)geteuid());
    else
        say(patient, "Permissions", "", "user %d; kernel.perf_event_paranoid is %lld",
            (int)geteuid(), level);
}

/* Returns 0, or the errno of the failure. */
static int check_access(const struct patient *patient, const char *label,
                        enum counter_access access, const char *use)
{
    struct event_encoding encoding = COUNTER_DUMMY;
    struct counter_target target = COUNTER_THIS_THREAD;
    encoding.exclude_kernel = access != COUNTER_ACCESS_KERNEL;
    if (access == COUNTER_ACCESS_CPUS)
        target = (struct counter_target){.pid = -1, .cpu = sched_getcpu()};
    int failure = counter_probe(&encoding, &target);
    char cure[COUNTER_FAILURE_SIZE];
    if (failure)
        counter_failure_text(cure, failure, access);
    say(patient, label, failure ? "no" : "yes", "%s", failure ? cure : use);
    return failure;
}

static void point_to_prolog(const struct patient *patient)
{
    char path[PATH_MAX];
    if (install_path(path, INSTALL_DATA, "slurm/counter-access", &(struct error){0}) == 0)
        say(patient, "Under Slurm", "",
            "a job with --exclusive --comment=hwperf gets whole CPUs, MEM and ENERGY, if the "
            "administrator has made this the Prolog and Epilog: %s",
            path);
}

/* How many copies of the event the kernel can count at once. */
static int count_counters(const struct event_encoding *encoding)
{
    struct event_encoding copies[COUNTER_GROUP_MAX];
    int count = 0;
    for (; count < COUNTER_GROUP_MAX; count++) {
        copies[count] = *encoding;
        if (counter_try_together(copies, (size_t)count + 1, EVENT_THREAD) != 0)
            break;
    }
    return count;
}

static bool reads_in_user_space(const struct event_encoding *encoding)
{
    struct counter_group group = {0};
    struct counter_target target = COUNTER_THIS_THREAD;
    target.user_reads = true;
    if (counter_group_add(&group, encoding, &target) != 0)
        return false;
    size_t size = (size_t)sysconf(_SC_PAGESIZE);
    struct perf_event_mmap_page *page = mmap(NULL, size, PROT_READ, MAP_SHARED, group.fds[0], 0);
    bool possible = page != MAP_FAILED && counter_group_enable(&group, true) == 0 &&
                    page->cap_user_rdpmc && page->index != 0;
    if (page != MAP_FAILED)
        munmap(page, size);
    counter_group_close(&group);
    return possible;
}

static void check_user_reads(const struct patient *patient, const struct event_encoding *encoding)
{
    static const char LABEL[] = "User-space reads";
    static const char CURE[] =
        "markers make system calls; an administrator can spare them that with: ";
    if (!encoding)
        say(patient, LABEL, "no", "they need the core PMU");
    else if (reads_in_user_space(encoding))
        say(patient, LABEL, "yes", "markers read the counters without a system call");
    else if (setting("perf_user_access", -1) >= 0)
        say(patient, LABEL, "no", "%ssudo sysctl -w kernel.perf_user_access=1", CURE);
    else
        say(patient, LABEL, "no", "%secho 1 | sudo tee " PMU_FOLDER "/%s/rdpmc", CURE,
            encoding->pmu);
}

/* On a hybrid processor, the PMU of the core that this runs on. */
static const struct event_encoding *encoding_here(const struct counter_choice *choice)
{
    for (size_t i = 0; i < choice->encoding_count; i++)
        if (encoding_has_cpu(&choice->encodings[i], sched_getcpu()))
            return &choice->encodings[i];
    return choice->encodings;
}

static void check_core(const struct patient *patient)
{
    static const char LABEL[] = "Core PMU";
    struct error err;
    struct event_set *set = event_set_resolve(patient->target, "instructions", &err);
    if (!set) {
        say(patient, LABEL, "no", "%s", err.message);
        return;
    }
    struct counter_choice choice = counter_choose(set->events, false);
    const struct event_encoding *encoding =
        choice.source == COUNTER_PERF ? encoding_here(&choice) : NULL;
    if (encoding)
        say(patient, LABEL, "yes", "%s counts %d events at once, and takes turns for more",
            encoding->pmu, count_counters(encoding));
    else if (patient->is_virtual && set->events->status != EVENT_OK)
        say(patient, LABEL, "no",
            "the hypervisor hides it; turn on its virtual PMU (QEMU: -cpu host,pmu=on), or use a "
            "bare-metal instance. Times, page faults and the group OS work without it");
    else
        say(patient, LABEL, "no", "%s", choice.reason);
    check_user_reads(patient, encoding);
    event_set_free(set);
}

static void check_watchdog(const struct patient *patient)
{
    if (setting("nmi_watchdog", 0))
        say(patient, "NMI watchdog", "",
            "on: it holds a counter, so a full group loses its clock and CPI, or takes turns; an "
            "administrator can free it with: sudo sysctl -w kernel.nmi_watchdog=0");
    else
        say(patient, "NMI watchdog", "", "off");
}

/* Judges a group by the shared events of `sample`, a -g argument. */
static void check_shared(const struct patient *patient, const char *label, const char *group,
                         const char *sample)
{
    struct error err;
    struct event_set *set = event_set_resolve(patient->target, sample, &err);
    size_t wanted = 0, had = 0;
    const char *source = "";
    char reason[COUNTER_FAILURE_SIZE] = "";
    for (size_t i = 0; set && i < set->event_count; i++) {
        if (set->events[i].scope == EVENT_THREAD)
            continue;
        struct counter_choice choice = counter_choose(&set->events[i], true);
        wanted++;
        had += choice.source != COUNTER_NO_SOURCE;
        if (choice.source != COUNTER_NO_SOURCE)
            source = choice.source == COUNTER_PERF ? "perf_event" : "powercap";
        else if (!*reason)
            snprintf(reason, sizeof reason, "%.60s: %.250s", set->events[i].name, choice.reason);
    }
    if (wanted == 0)
        say(patient, label, "no", "no such counters are known for this processor (group %s)",
            group);
    else if (had == wanted)
        say(patient, label, "yes", "group %s, through %s", group, source);
    else if (had > 0)
        say(patient, label, "part", "%zu of %zu events of group %s; %s", had, wanted, group,
            reason);
    else
        say(patient, label, "no", "%s", reason);
    event_set_free(set);
}

static void list_pmus(const struct patient *patient)
{
    struct strlist names = {0}, kinds = {0};
    sysfs_list(&names, PMU_FOLDER);
    for (size_t i = 0; i < names.count; i++) {
        const char *name = names.items[i], *tail = strrchr(name, '_');
        bool numbered = tail && tail[1] && !tail[1 + strspn(tail + 1, "0123456789")];
        strlist_add_once(&kinds, "%.*s%s", (int)(numbered ? (size_t)(tail - name) : strlen(name)),
                         name, numbered ? "_*" : "");
    }
    char *text = strlist_join(&kinds, " ");
    say(patient, "Kernel's PMUs", "", "%s", text && *text ? text : "none");
    free(text);
    strlist_clear(&kinds);
    strlist_clear(&names);
}

void doctor_write(const struct event_target *target, const struct result_machine *machine,
                  FILE *out)
{
    const struct patient patient = {target, out, is_virtual_machine()};
    describe_system(&patient, machine);
    list_pmus(&patient);
    check_watchdog(&patient);
    putc('\n', out);
    check_access(&patient, "Own programs", COUNTER_ACCESS_USER, "in user mode");
    check_access(&patient, "Kernel mode", COUNTER_ACCESS_KERNEL,
                 "the KERNEL option, context switches and migrations");
    if (check_access(&patient, "Whole CPUs", COUNTER_ACCESS_CPUS,
                     "-c, and -S or -t without a command") == EACCES)
        point_to_prolog(&patient);
    check_core(&patient);
    check_shared(&patient, "Uncore", "MEM", "MEM");
    check_shared(&patient, "Energy", "ENERGY", "PWR_PKG_ENERGY");
}
