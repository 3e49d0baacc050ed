/* How a hybrid processor says that it is one, and which kind of core is asking. */
#include "pmu.h"

enum { E_CORE = 0x20, P_CORE = 0x40, NATIVE_MODEL = 1 };

static void cpuid(const struct pmu *pmu, struct cpuid *query)
{
    if (query->leaf == 7 && query->subleaf == 0)
        query->edx |= 1 << 15;
    if (query->leaf == 0x1a)
        query->eax = (pmu->is_e_core ? E_CORE : P_CORE) << 24 | NATIVE_MODEL;
}

const struct part intel_hybrid = {cpuid, NULL, NULL};
