#include "mpirun/launcher/pmi.h"

#include "base/text.h"
#include "launch/capture.h"

#include <string.h>

enum { MOST_WRAPPER_WORDS = 32 };

static const char *asked_for(const struct mpirun_request *request)
{
    const struct strlist *words = &request->launcher_options;
    const char *name = request->environment.slurm_mpi_type;
    for (size_t i = 0; i < words->count; i++)
        if (text_starts_with(words->items[i], "--mpi="))
            name = words->items[i] + strlen("--mpi=");
        else if (strcmp(words->items[i], "--mpi") == 0)
            name = words->items[i + 1];
    return name;
}

static void read_site_default(struct pmi *pmi)
{
    SCOPED(strlist_clear) struct strlist lines = {0};
    capture_lines(&lines, (char *[]){"scontrol", "show", "config", NULL}, &(struct error){0});
    for (size_t i = 0; i < lines.count; i++)
        if (sscanf(lines.items[i], "MpiDefault = %31s", pmi->name) == 1 &&
            strcmp(pmi->name, "(null)") == 0)
            snprintf(pmi->name, sizeof pmi->name, "none");
}

/* MPICH can be built for PMIx, and Intel MPI can be told to load it. */
static bool speaks_pmix(const struct mpirun_request *request, enum mpi_flavour flavour)
{
    const char *told = request->environment.intel_pmi_library;
    bool speaks = flavour == FLAVOUR_OPEN_MPI || (told && strstr(told, "libpmix"));
    char path[PATH_MAX], *const *argv = request->programs[0].argv;
    for (size_t i = 0; !speaks && i < MOST_WRAPPER_WORDS && argv[i]; i++) {
        SCOPED(strlist_clear) struct strlist lines = {0};
        if (launch_find(argv[i], path, &(struct error){0}) == 0)
            capture_lines(&lines, (char *[]){"ldd", "--", path, NULL}, &(struct error){0});
        for (size_t n = 0; n < lines.count; n++)
            speaks |= strstr(lines.items[n], "libpmix.so") != NULL;
    }
    return speaks;
}

/* A plug-in of a vendor's, such as cray_shasta, is taken to suit the site's MPIs. */
static bool suits(const char *name, const struct mpirun_request *request, enum mpi_flavour flavour)
{
    if (text_starts_with(name, "pmix"))
        return speaks_pmix(request, flavour);
    if (strcmp(name, "pmi2") == 0)
        return flavour != FLAVOUR_OPEN_MPI;
    return *name && strcmp(name, "none") != 0;
}

struct pmi pmi_choose(const char *srun, const struct mpirun_request *request,
                      enum mpi_flavour flavour)
{
    struct pmi pmi = {0};
    const char *asked = asked_for(request);
    if (asked && *asked) {
        snprintf(pmi.name, sizeof pmi.name, "%s", asked);
        pmi.choice = PMI_OF_USER;
        return pmi;
    }
    read_site_default(&pmi);
    if (asked || !flavour || suits(pmi.name, request, flavour))
        return pmi;
    char offered[CAPTURE_ANSWER_SIZE];
    capture_answer(offered, (char *[]){(char *)srun, "--mpi=list", NULL}, true);
    if (strstr(offered, "pmix") && speaks_pmix(request, flavour))
        return (struct pmi){"pmix", PMI_OF_PROGRAM};
    return strstr(offered, "pmi2") ? (struct pmi){"pmi2", PMI_OF_PROGRAM} : pmi;
}
