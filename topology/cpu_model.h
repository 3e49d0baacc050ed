/* Which architecture of groups/ a processor belongs to. The map is groups/cpu-models.txt. */
#ifndef TOPOLOGY_CPU_MODEL_H
#define TOPOLOGY_CPU_MODEL_H

#include "base/error.h"

/* What is not known stays zeroed. */
struct cpu_identity {
    char vendor[32];                 /* x86: CPUID's string, such as "GenuineIntel" */
    int family, model, stepping;     /* x86: as in /proc/cpuinfo */
    int implementer, part, revision; /* Arm: the fields of MIDR_EL1 */
};

struct cpu_model {
    char architecture[32]; /* "generic" if the map lacks the processor */
    char type[96];         /* the text of "CPU type:"; never empty */
};

/* Looks the processor up in the installed map. After a failure, `model` is the generic one. */
int cpu_model_find(const struct cpu_identity *cpu, struct cpu_model *model, struct error *err);

/* Likewise, in the map at `path`. */
int cpu_model_find_in(const char *path, const struct cpu_identity *cpu, struct cpu_model *model,
                      struct error *err);

#endif
