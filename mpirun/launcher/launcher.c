#include "mpirun/launcher/launcher.h"

#include "base/array.h"
#include "base/text.h"
#include "launch/capture.h"

#include <regex.h>
#include <stdlib.h>
#include <string.h>

/* From this release on, by Slurm's changelog, heterogeneous steps do not hang under pmix. */
#define PMIX_MENDED "24.05.4"

static const struct adapter *const ADAPTERS[] = {&OPEN_MPI_ADAPTER, &INTEL_MPI_ADAPTER,
                                                 &MPICH_ADAPTER, &SLURM_ADAPTER};

/* Intel's mpirun is a script that passes no signal on, so mpiexec comes first. */
static const char ANY_MPIRUN[] = "mpiexec mpirun mpirun.openmpi mpiexec.hydra mpirun.mpich";

static bool matches(const char *text, const char *expression)
{
    regex_t compiled;
    if (regcomp(&compiled, expression, REG_EXTENDED | REG_NOSUB | REG_NEWLINE) != 0)
        return false;
    bool found = regexec(&compiled, text, 0, NULL, 0) == 0;
    regfree(&compiled);
    return found;
}

const struct adapter *launcher_adapter(const char *name, struct error *err)
{
    for (size_t i = 0; i < ARRAY_LENGTH(ADAPTERS); i++)
        if (text_has_word(ADAPTERS[i]->names, " ", name))
            return ADAPTERS[i];
    return error_null(err, "-mpi %.100s: expected openmpi, mpich, mvapich2, intelmpi or slurm",
                      name);
}

/* NULL if the program is none that is known. */
static const struct adapter *identify(const char *path)
{
    char answer[CAPTURE_ANSWER_SIZE], real[PATH_MAX];
    const char *name = basename(realpath(path, real) ? real : path);
    if (strcmp(basename(path), "srun") == 0)
        return &SLURM_ADAPTER;
    if (strcmp(name, "orterun") == 0)
        return &OPEN_MPI_ADAPTER;
    capture_answer(answer, (char *[]){(char *)path, "--version", NULL}, true);
    for (size_t i = 0; i < ARRAY_LENGTH(ADAPTERS); i++)
        if (matches(answer, ADAPTERS[i]->signature))
            return ADAPTERS[i];
    return NULL;
}

/* The executables with these names, in the order of PATH. */
static void list_programs(struct strlist *paths, const char *programs)
{
    SCOPED(strlist_clear) struct strlist names = {0};
    strlist_split(&names, programs, " ");
    launch_search(paths, names.items, SIZE_MAX);
}

static void choose(struct launcher *launcher, const struct adapter *adapter, const char *path)
{
    launcher->adapter = adapter;
    snprintf(launcher->path, sizeof launcher->path, "%s", path);
}

/* A site's wrapper may not say which MPI it belongs to, so an unknown program is taken too. */
static bool find_named(struct launcher *launcher, const struct adapter *adapter)
{
    SCOPED(strlist_clear) struct strlist paths = {0};
    list_programs(&paths, adapter->programs);
    for (size_t i = 0; i < paths.count && !launcher->adapter; i++) {
        const struct adapter *kind = identify(paths.items[i]);
        if (!kind || kind == adapter)
            choose(launcher, adapter, paths.items[i]);
    }
    return launcher->adapter;
}

/* The first of that flavour, or else the first at all. */
static bool find_mpirun(struct launcher *launcher, enum mpi_flavour flavour)
{
    SCOPED(strlist_clear) struct strlist paths = {0};
    list_programs(&paths, ANY_MPIRUN);
    for (size_t i = 0; i < paths.count; i++) {
        const struct adapter *kind = identify(paths.items[i]);
        bool suits = kind && (!flavour || kind->flavour == flavour);
        if (suits || (kind && !launcher->adapter))
            choose(launcher, kind, paths.items[i]);
        if (suits)
            break;
    }
    return launcher->adapter;
}

static bool find_installed(struct launcher *launcher, const struct adapter *named, bool in_slurm,
                           enum mpi_flavour flavour)
{
    if (named)
        return find_named(launcher, named);
    return (in_slurm && find_named(launcher, &SLURM_ADAPTER)) || find_mpirun(launcher, flavour);
}

static int take_given(struct launcher *launcher, const struct adapter *named, const char *program,
                      struct error *err)
{
    char path[PATH_MAX];
    int status = launch_find(program, path, err);
    if (status == 0)
        choose(launcher, named ? named : identify(path), path);
    if (status == 0 && !launcher->adapter)
        status = error_set(err, "%s does not say which MPI it belongs to; add -mpi", program);
    return status < 0 ? error_context(err, "--launcher") : 0;
}

static int take_missing(struct launcher *launcher, const struct adapter *named, bool in_slurm,
                        bool on_paper, struct strlist *notes, struct error *err)
{
    error_format(err, 0, "PATH has no launcher for %s; load its module, or use --launcher",
                 named ? "that MPI" : "MPI");
    if (!on_paper)
        return -1;
    strlist_add(notes, err->message);
    const struct adapter *adapter = named ? named : in_slurm ? &SLURM_ADAPTER : &OPEN_MPI_ADAPTER;
    choose(launcher, adapter, adapter->programs);
    launcher->path[strcspn(launcher->path, " ")] = '\0';
    return 0;
}

int launcher_find(struct launcher *launcher, const struct mpirun_request *request, bool on_paper,
                  struct strlist *notes, struct error *err)
{
    *launcher = (struct launcher){0};
    const struct adapter *named = request->mpi ? launcher_adapter(request->mpi, err) : NULL;
    if (request->mpi && !named)
        return -1;
    enum mpi_flavour flavour = mpi_library_of(request->programs[0].argv).flavour;
    bool in_slurm = request->environment.in_slurm;
    launcher->flavour = flavour;
    if (request->launcher && take_given(launcher, named, request->launcher, err) < 0)
        return -1;
    if (!request->launcher && !find_installed(launcher, named, in_slurm, flavour))
        return take_missing(launcher, named, in_slurm, on_paper, notes, err);
    if (launcher->adapter == &SLURM_ADAPTER && !in_slurm)
        strlist_add(notes, "outside a Slurm job, srun may offer only one CPU on each host; "
                           "use salloc or sbatch");
    if (launcher->adapter == &SLURM_ADAPTER)
        launcher->pmi = pmi_choose(launcher->path, request, flavour);
    else if (flavour && flavour != launcher->adapter->flavour)
        strlist_addf(notes, "%s seems to be built with another MPI than that of %s",
                     request->programs[0].argv[0], launcher->path);
    return 0;
}

/*
 * What goes wrong with a heterogeneous step, or NULL. Under pmi2, MPI_Init never returns. Under
 * pmix, components that end at the same moment all join one thread, and only one of them wakes.
 */
static const char *heterogeneous_fault(const struct launcher *srun)
{
    if (strcmp(srun->pmi.name, "pmi2") == 0)
        return "with pmi2 that hangs";
    if (!text_starts_with(srun->pmi.name, "pmix"))
        return NULL;
    char answer[CAPTURE_ANSWER_SIZE];
    capture_answer(answer, (char *[]){(char *)srun->path, "--version", NULL}, true);
    const char *version = answer + strcspn(answer, "0123456789");
    return strverscmp(version, PMIX_MENDED) < 0
               ? "with pmix that can hang before Slurm " PMIX_MENDED
               : NULL;
}

int launcher_reconsider(struct launcher *launcher, const struct mpirun_request *request,
                        const struct hosts *hosts, struct strlist *notes, struct error *err)
{
    if (launcher->adapter != &SLURM_ADAPTER || !slurm_step_is_heterogeneous(hosts))
        return 0;
    const char *fault = heterogeneous_fault(launcher);
    if (!fault)
        return 0;
    static const char need[] = "srun needs a heterogeneous step for such unequal counts of ranks";
    struct launcher own = {.flavour = launcher->flavour};
    bool asked_for = request->mpi || request->launcher || request->launcher_options.count ||
                     launcher->pmi.choice == PMI_OF_USER;
    if (asked_for || !find_mpirun(&own, own.flavour) ||
        (own.flavour && own.adapter->flavour != own.flavour))
        return error_set(err, "%s, and %s; name the program's own launcher with -mpi", need, fault);
    strlist_addf(notes, "%s, and %s; using %s instead", need, fault, own.path);
    *launcher = own;
    return 0;
}

bool launcher_needs_world_check(const struct launcher *launcher)
{
    if (launcher->adapter != &SLURM_ADAPTER)
        return launcher->flavour != launcher->adapter->flavour;
    return launcher->pmi.choice != PMI_OF_USER || strcmp(launcher->pmi.name, "none") != 0;
}

void launcher_compose(const struct launcher *launcher, const struct job_step *step,
                      struct launcher_call *call)
{
    strlist_add(&call->words, launcher->path);
    launcher->adapter->compose(call, step);
}
