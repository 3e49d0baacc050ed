#include "base/command.h"
#include "base/output.h"
#include "launch/roster.h"
#include "profile/output/publish.h"
#include "result/tau/run.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

static const char DEFAULT_DIRECTORY[] = "./recovered";

static bool is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

/* A folder gives the records of its latest run. */
static int list_records(struct strlist *records, char *const *operands, struct strlist *notes,
                        struct error *err)
{
    struct tau_run run;
    for (; *operands; operands++) {
        if (!is_folder(*operands)) {
            strlist_add(records, *operands);
            continue;
        }
        if (tau_run_open(&run, *operands, "profile", err) < 0)
            return -1;
        strlist_extend(records, &run.records);
        strlist_extend(notes, &run.notes);
        tau_run_close(&run);
    }
    if (records->failed)
        return error_no_memory(err);
    return records->count ? 0
                          : error_set(err, "found no live records: a run that ends leaves none");
}

/* The files of another run make way, as they do for a program that writes there. */
static int prepare_folder(const char *directory, struct run_id run, struct strlist *notes,
                          struct error *err)
{
    char results[PATH_MAX];
    struct roster roster;
    struct shelf shelf;
    struct error ignored;
    if (output_make_folder(directory, err) < 0)
        return -1;
    if (!realpath(directory, results) || !tau_has_other_files(results, run))
        return 0;
    roster_join(&roster, results, TAU_ROSTER, (struct rank){.job_size = 1}, NULL, &ignored);
    if (publish_open(&shelf, &(struct profile_folder){results, roster.folder, roster.run}, notes,
                     err) < 0)
        return -1;
    shelf_close(&shelf);
    return 0;
}

static int recover(const struct strlist *records, const char *directory, struct strlist *notes,
                   struct error *err)
{
    struct profile profile;
    int status = profile_load(&profile, records, NULL, err);
    if (status == 0)
        status = profile_write(&profile, directory, "profile", err);
    for (size_t i = 0; status == 0 && i < profile.result->notes.count; i++)
        strlist_add_once(notes, "%s", profile.result->notes.items[i]);
    profile_clear(&profile);
    return status;
}

static int copy_file(const char *from, const char *to, struct error *err)
{
    char buffer[BUFSIZ];
    struct output output;
    FILE *in = fopen(from, "re");
    if (!in)
        return error_system(err, errno, "%s", from);
    int status = output_open(&output, to, err);
    for (size_t size; status == 0 && (size = fread(buffer, 1, sizeof buffer, in));)
        fwrite(buffer, 1, size, output.stream);
    if (status == 0 && ferror(in)) {
        status = error_system(err, errno, "%s", from);
        output_discard(&output);
    }
    fclose(in);
    return status < 0 ? -1 : output_commit(&output, err);
}

static int copy_folder(const struct tau_run *run, const struct tau_folder *folder,
                       const char *directory, struct error *err)
{
    char target[PATH_MAX], from[PATH_MAX], to[PATH_MAX];
    snprintf(target, sizeof target, "%s/%s", directory,
             folder->metric ? basename(folder->path) : "");
    for (const struct tau_id *id = folder->ids; id < folder->ids + folder->count; id++)
        if (!tau_run_has_record(run, *id) &&
            (output_make_folder(target, err) < 0 ||
             tau_path(from, folder->path, run->prefix, *id, err) < 0 ||
             tau_path(to, target, "profile", *id, err) < 0 || copy_file(from, to, err) < 0))
            return -1;
    return 0;
}

/* The processes that ended left files and no records. Without them the run would not be whole. */
static int copy_finished(char *const *operands, const char *directory, struct error *err)
{
    int status = 0;
    for (; *operands && status == 0; operands++) {
        struct tau_run run;
        if (!is_folder(*operands))
            continue;
        if (tau_run_open(&run, *operands, "profile", err) < 0)
            return -1;
        /* Files without an identity may be of any earlier run. */
        for (size_t i = 0; run.recorded.count && i < run.folders.count && status == 0; i++)
            status = copy_folder(&run, &run.folders.items[i], directory, err);
        tau_run_close(&run);
    }
    return status;
}

/* Two runs would write over each other's files, and leave a mixture. */
static int check_one_run(const struct tau_run *run, struct error *err)
{
    const struct live_owner *first = NULL;
    for (const struct live_owner *it = run->owners; it < run->owners + run->records.count; it++) {
        first = first || it->rank == RESULT_NONE ? first : it;
        if (first && it->rank != RESULT_NONE &&
            !tau_may_be_one_run(first->process.run, it->process.run))
            return error_set(
                err, "%s and %s are of different runs; recover each into its own folder",
                run->records.items[first - run->owners], run->records.items[it - run->owners]);
    }
    return 0;
}

int main(int argc, char **argv)
{
    const char *directory = DEFAULT_DIRECTORY;
    const struct option_spec options[] = {
        {"-o", OPTION_TEXT, "FOLDER", &directory,
         "where to write the files (default: ./recovered)"},
        {0},
    };
    const struct command command = {
        .name = "tau_recover",
        .usage = "[-o FOLDER] PROFILEDIR|RECORD...",
        .summary = "Write profile.N.C.T files from the live records of a killed or running job.\n"
                   "pprof reads the records themselves; ParaProf and Hatchet need these files.",
        .options = options,
        .examples = "tau_recover -o run1-profiles $PROFILEDIR\n"
                    "  Convert what a job left at its time limit.",
        .needs_arguments = true,
        .operands_anywhere = true,
    };
    char **operands = command_start(&command, argc, argv);
    struct strlist paths = {0}, notes = {0};
    struct tau_run run = {0};
    struct error err;
    int status = EXIT_SUCCESS;
    bool is_ready = list_records(&paths, operands, &notes, &err) == 0 &&
                    tau_run_of_records(&run, &paths, &err) == 0 && check_one_run(&run, &err) == 0 &&
                    prepare_folder(directory, run.owners[run.records.count - 1].process.run, &notes,
                                   &err) == 0 &&
                    copy_finished(operands, directory, &err) == 0;
    if (!is_ready)
        status = command_fail(&err);
    for (size_t first = 0, count; is_ready && first < run.records.count; first += count) {
        count = tau_run_process_length(&run, first);
        if (recover(&(struct strlist){run.records.items + first, count}, directory, &notes, &err) <
            0)
            status = command_fail(&err);
        else if (directory == DEFAULT_DIRECTORY)
            strlist_add_once(&notes, "wrote the profile files to %s", directory);
    }
    command_notes(&notes);
    tau_run_close(&run);
    strlist_clear(&paths);
    return command_finish(status);
}
