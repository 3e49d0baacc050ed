#include "perfctr/tool/info.h"

#include "base/array.h"
#include "base/escape.h"
#include "base/sysfs.h"
#include "report/view.h"

#include <string.h>
#include <sys/utsname.h>

#ifdef __x86_64__
#include <cpuid.h>
#endif

/* The kernel's name, and LIKWID's. */
static const char *const FEATURES[][2] = {
    {"fpu", "FP"},        {"fp", "FP"},          {"mmx", "MMX"},       {"sse", "SSE"},
    {"sse2", "SSE2"},     {"pni", "SSE3"},       {"ssse3", "SSSE"},    {"sse4_1", "SSE4.1"},
    {"sse4_2", "SSE4.2"}, {"ht", "HTT"},         {"rdtscp", "RDTSCP"}, {"fma", "FMA"},
    {"aes", "AES"},       {"rdrand", "RDRAND"},  {"rdseed", "RDSEED"}, {"avx", "AVX"},
    {"avx2", "AVX2"},     {"avx512f", "AVX512"}, {"amx_tile", "AMX"},  {"asimd", "ASIMD"},
    {"sve", "SVE"},       {"sve2", "SVE2"},
};

static void read_flags(struct strlist *flags)
{
    char text[16384];
    if (sysfs_read(text, sizeof text, "/proc/cpuinfo") < 0)
        return;
    char *line = strstr(text, "\nflags");
    if (line || (line = strstr(text, "\nFeatures"))) {
        line[1 + strcspn(line + 1, "\n")] = '\0';
        strlist_split(flags, line, " \t:");
    }
}

bool info_cpu_has(const char *flag)
{
    struct strlist flags = {0};
    read_flags(&flags);
    bool found = strlist_find(&flags, flag) >= 0;
    strlist_clear(&flags);
    return found;
}

static void write_features(FILE *out)
{
    struct strlist flags = {0};
    read_flags(&flags);
    fputs("CPU features:\t", out);
    for (size_t i = 0; i < ARRAY_LENGTH(FEATURES); i++)
        if (strlist_find(&flags, FEATURES[i][0]) >= 0)
            fprintf(out, "%s ", FEATURES[i][1]);
    putc('\n', out);
    strlist_clear(&flags);
}

/* Only Intel's processors have this leaf of CPUID; the others get dashes. */
static void write_perfmon(FILE *out)
{
    static const char *const LABELS[] = {"version:\t\t\t", "number of counters:\t\t",
                                         "width of counters:\t\t", "number of fixed counters:\t"};
    unsigned eax = 0, edx = 0;
#ifdef __x86_64__
    enum { PERFMON_LEAF = 0xa };
    unsigned ebx, ecx;
    __get_cpuid(PERFMON_LEAF, &eax, &ebx, &ecx, &edx);
#endif
    unsigned values[] = {eax & 0xff, eax >> 8 & 0xff, eax >> 16 & 0xff, edx & 0x1f};
    for (size_t i = 0; i < ARRAY_LENGTH(LABELS); i++) {
        if (values[0])
            fprintf(out, "PERFMON %s%u\n", LABELS[i], values[i]);
        else
            fprintf(out, "PERFMON %s-\n", LABELS[i]);
    }
}

void info_write(const struct topology *topology, const struct result_machine *machine, FILE *out)
{
    const struct cpu_identity *cpu = &topology->identity;
    struct utsname system;
    uname(&system);
    view_write_banner(machine, out);
    fprintf(out, "CPU family:\t%d\nCPU model:\t%d\nCPU vendor:\t", cpu->family, cpu->model);
    if (*cpu->vendor)
        escape_terminal(out, cpu->vendor);
    else
        fprintf(out, "%d", cpu->implementer);
    fprintf(out, "\nCPU part:\t%d\nCPU short:\t%s\nCPU stepping:\t%d\n", cpu->part,
            machine->architecture, cpu->stepping);
    /* The rest is known only of the machine that this runs on. */
    if (topology->is_this_system) {
        write_features(out);
        fprintf(out, "CPU arch:\t%s\n", system.machine);
        view_write_rule(out);
        write_perfmon(out);
    }
    view_write_rule(out);
}
