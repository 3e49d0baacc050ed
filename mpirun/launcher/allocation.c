#include "mpirun/launcher/allocation.h"

#include "base/text.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define CPUS_PER_TASK "SLURM_CPUS_PER_TASK"
#define TRES_PER_TASK "SLURM_TRES_PER_TASK"
#define TASKS_PER_GPU "SLURM_NTASKS_PER_GPU"

static const char *inherited(const char *name)
{
    return strlist_value(environ, name);
}

/* "cpu=4,gres/gpu=1" keeps its GPU. */
static void hide_cpus_among_resources(struct strlist *settings, const char *resources)
{
    SCOPED(strlist_clear) struct strlist all = {0}, kept = {0};
    strlist_split(&all, resources, ",");
    for (size_t i = 0; i < all.count; i++)
        if (!text_starts_with(all.items[i], "cpu=") && !text_starts_with(all.items[i], "cpu:"))
            strlist_add(&kept, all.items[i]);
    char *text = strlist_join(&kept, ",");
    settings->failed |= !text || all.failed || kept.failed;
    if (text && kept.count < all.count)
        strlist_addf(settings, TRES_PER_TASK "%s%s", kept.count ? "=" : "", text);
    free(text);
}

static void hide(struct strlist *settings, const char *const *names)
{
    for (; *names; names++)
        if (inherited(*names))
            strlist_add(settings, *names);
}

void allocation_hide_cpus(struct strlist *settings)
{
    hide(settings, (const char *const[]){CPUS_PER_TASK, "SRUN_CPUS_PER_TASK", "SLURM_CPUS_PER_GPU",
                                         "SLURM_EXACT", NULL});
    if (inherited(TRES_PER_TASK))
        hide_cpus_among_resources(settings, inherited(TRES_PER_TASK));
}

void allocation_hide_tasks_per_gpu(struct strlist *settings, const struct hosts *hosts)
{
    size_t gpus = 0,
           per_gpu = inherited(TASKS_PER_GPU) ? strtoul(inherited(TASKS_PER_GPU), NULL, 10) : 0;
    hide(settings, (const char *const[]){TASKS_PER_GPU, "SLURM_NTASKS_PER_TRES", NULL});
    if (!per_gpu)
        return;
    if (!inherited("SLURM_GPU_BIND") && !inherited("SLURM_TRES_BIND"))
        strlist_addf(settings, "SLURM_GPU_BIND=single:%zu", per_gpu);
    /* A step does not inherit the GPUs that a job has got only through its count of tasks. */
    for (const struct job_host *host = hosts->items; host < hosts->items + hosts->count; host++)
        gpus += host->ranks ? (host->tasks + per_gpu - 1) / per_gpu : 0;
    if (gpus && !inherited("SLURM_GPUS_PER_NODE") && !inherited("SLURM_GRES"))
        strlist_addf(settings, "SLURM_GPUS=%zu", gpus);
}

void allocation_pass_on(struct strlist *variables)
{
    static const char *const names[] = {CPUS_PER_TASK, TASKS_PER_GPU, NULL};
    for (const char *const *name = names; *name; name++)
        if (inherited(*name) && !strlist_value(variables->items, *name))
            strlist_addf(variables, "%s=%s", *name, inherited(*name));
}

void allocation_drop_options(struct strlist *options, struct strlist *notes)
{
    struct strlist kept = {0};
    for (size_t i = 0; i < options->count; i++) {
        const char *word = options->items[i];
        if (!text_starts_with(word, "-c") && !text_starts_with(word, "--cpus-per-task")) {
            strlist_add(&kept, word);
            continue;
        }
        i += strcmp(word, "-c") == 0 || strcmp(word, "--cpus-per-task") == 0;
        strlist_add_once(notes,
                         "--mpiopts: --cpus-per-task has no effect; -t gives each rank's CPUs");
    }
    strlist_clear(options);
    *options = kept;
}
