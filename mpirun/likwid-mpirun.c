#include "base/command.h"
#include "mpirun/analysis.h"
#include "mpirun/job.h"
#include "mpirun/rank/merger.h"
#include "mpirun/rank/probe.h"
#include "mpirun/rank/rank.h"
#include "mpirun/words.h"
#include "perfctr/tool/console.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { TERMINAL_COLUMNS = 16 };

static struct {
    struct mpirun_request request;
    struct destination destination;
    struct role role;
    const char *left_folder;
    bool dry_run, analyzes;
} given = {.request.placement.quiet = true};

static const struct option_spec OPTIONS[] = {
    {"-n, -np", OPTION_COUNT, "N", &given.request.ranks,
     "start N ranks; without it, -nperdomain or -pin fills every host"},
    {"-nperdomain", OPTION_TEXT, "T:N[:THREADS]", &given.request.placing.per_domain,
     "N ranks in each domain of type T: N (host), S (socket), D (die), C (last-level cache) or "
     "M "
     "(NUMA node)"},
    {"-pin", OPTION_TEXT, "E1_E2...", &given.request.placing.pin,
     "a CPU expression for each rank of a host"},
    {"-t", OPTION_LIST, "N[:ORDER]|TIME", &given.request.threads_or_interval,
     "as -tpp; or with a unit, as in 100ms, as --timeline"},
    {"-tpp", OPTION_TEXT, "N[:ORDER]", &given.request.placing.threads,
     "CPUs and threads for each rank; the order is spread (cores first) or close (SMT siblings "
     "first)"},
    {"-dist", OPTION_TEXT, "N[:ORDER]", &given.request.placing.distance,
     "from one rank's first CPU to the next one's"},
    {"--oversubscribe", OPTION_FLAG, NULL, &given.request.placing.oversubscribe,
     "let ranks share CPUs, and exceed slots"},
    {"-hostfile", OPTION_TEXT, "FILE", &given.request.hostfile,
     "the hosts, in any MPI's syntax; default: those of PBS, LSF or Slurm, else this one"},
    {"-mpi", OPTION_TEXT, "NAME", &given.request.mpi,
     "openmpi, mpich, mvapich2, intelmpi or slurm; default: detected"},
    {"--launcher", OPTION_TEXT, "PATH", &given.request.launcher,
     "the mpirun, mpiexec or srun to use"},
    {"--mpiopts", OPTION_LIST, "WORDS", &given.request.launcher_options,
     "more options for the launcher"},
    {"-e, --env", OPTION_LIST, "NAME[=VALUE]", &given.request.variables,
     "set a variable for the ranks, by default to its value here"},
    {"-s, --skip", OPTION_TEXT, "HEX", &given.request.placement.skip_mask,
     "leave these created threads unpinned, as likwid-pin does"},
    {"--analyze", OPTION_FLAG, NULL, &given.analyzes,
     "say why the job is slow, as likwid-analyze does, whose -o and --save apply"},
    {"-g, --group", OPTION_LIST, "GROUP", &given.request.groups,
     "measure this group or event string in every rank; repeatable"},
    {"-m, --marker", OPTION_FLAG, NULL, &given.request.markers,
     "report the program's marked regions"},
    {"--functions", OPTION_FLAG, NULL, &given.request.functions,
     "report OpenMP parallel regions, and functions built with tau_cc.sh"},
    {"--sample", OPTION_FLAG, NULL, &given.request.samples,
     "also estimate the group for each function and loop, from samples"},
    {"--timeline", OPTION_DURATION, "TIME", &given.request.interval,
     "write each rank's timeline with this interval"},
    {"-r, --repeat", OPTION_COUNT, "N", &given.request.repeats,
     "run the job N times; show mean and spread"},
    {"--strict", OPTION_FLAG, NULL, &given.request.strict,
     "refuse to start unless every event can be counted"},
    {"-O", OPTION_FLAG, NULL, &given.destination.csv, "print CSV"},
    {"-o, --output", OPTION_TEXT, "FILE", &given.destination.output,
     "write the merged tables to a .txt, .csv, .json or .xml file"},
    {"--save", OPTION_TEXT, "FILE", &given.destination.save,
     "also save the whole result as a run file"},
    {"--stats", OPTION_FLAG, NULL, &given.destination.view.statistics,
     "print statistics even for one column"},
    {"--summary", OPTION_FLAG, NULL, &given.destination.view.summary,
     "print only statistics and outliers, which the hosts merge as a tree"},
    {"--tree", OPTION_FLAG, NULL, &given.destination.view.tree, "show regions as they nested"},
    {"--record-dir", OPTION_TEXT, "DIR", &given.request.record_dir,
     "keep the counts there while the job runs; default: the working directory"},
    {"--recover, --merge", OPTION_TEXT, "FOLDER", &given.left_folder,
     "report what a killed or failed job has left"},
    {"--dry-run", OPTION_FLAG, NULL, &given.dry_run,
     "start nothing; print the placement and the launcher's command"},
    {"-d, --debug, -ld", OPTION_FLAG, NULL, &given.request.debug, "print the plan, and run"},
    {"-f, --force", OPTION_FLAG, NULL, NULL, "accepted, without effect"},
    {"-omp", OPTION_TEXT, "NAME", NULL, "accepted, without effect: any OpenMP runtime is pinned"},
    {ROLE_OPTION, OPTION_TEXT, "NAME", &given.role.name},
    {"--world", OPTION_COUNT, "N", &given.role.world},
    {"--one-world", OPTION_FLAG, NULL, &given.role.checks_world},
    {"--level", OPTION_COUNT, "N", &given.role.level},
    {"--by-path", OPTION_FLAG, NULL, &given.role.by_path},
    {"--saves", OPTION_FLAG, NULL, &given.role.saves},
    {"--folder", OPTION_TEXT, "PATH", &given.role.folder},
    {"--run", OPTION_TEXT, "ID", &given.role.run},
    {0},
};

static const struct command COMMAND = {
    .name = "likwid-mpirun",
    .usage = "[OPTION...] PROGRAM [ARG...] [: -np N PROGRAM [ARG...]]...\n"
             "[OPTION...] --recover FOLDER",
    .summary = "Start an MPI program with pinned ranks, and measure all of them.\n"
               "\n"
               "Exactly the ranks asked for start, on CPUs of their own, or the job is refused.\n"
               "The exit status is the job's.",
    .options = OPTIONS,
    .examples = "likwid-mpirun -np 32 -nperdomain S:8 -g CLOCK ./app\n"
                "    Eight ranks on each socket, and one merged table.\n"
                "likwid-mpirun -nperdomain M:1 -t 12 -g ENERGY -m ./app 10\n"
                "    A rank of 12 threads on each NUMA node; measure its marked regions.\n"
                "likwid-mpirun --dry-run -hostfile hosts -pin S0:0-3_S1:0-3 ./app\n"
                "    Show where the ranks would run.\n"
                "likwid-mpirun -np 6 ./ocean : -np 2 ./ice\n"
                "    Two programs in one job.",
    .needs_arguments = true,
};

static int play_role(struct mpirun_request *request, const struct role *role, char **operands)
{
    struct strlist said_already = {0};
    struct error err;
    int completed = request_complete(request, operands, &said_already, &err);
    strlist_clear(&said_already);
    if (completed < 0)
        return command_fail(&err);
    if (strcmp(role->name, ROLE_RANK) == 0)
        return rank_main(request, role);
    if (strcmp(role->name, ROLE_MERGER) == 0)
        return merger_main(request, role);
    return probe_answer(request, stdout, &err) < 0 ? command_fail(&err) : EXIT_SUCCESS;
}

static int prepare_destination(struct destination *destination, struct strlist *notes,
                               struct error *err)
{
    console_survive_failed_writes();
    if (!destination->output && isatty(STDOUT_FILENO))
        destination->view.widest = TERMINAL_COLUMNS;
    return destination_prepare(destination, notes, err);
}

static int recover(const char *folder, struct destination *destination, char **operands)
{
    struct strlist notes = {0};
    struct error err;
    if (operands[0]) {
        command_note("--recover takes one folder, and starts no program");
        return EXIT_FAILURE;
    }
    if (prepare_destination(destination, &notes, &err) < 0)
        return command_fail(&err);
    command_notes(&notes);
    return job_recover(folder, destination);
}

static int run(struct mpirun_request *request, struct destination *destination, bool dry_run,
               bool analyzes, char **operands)
{
    SCOPED(analysis_clear) struct analysis analysis = {0};
    struct strlist notes = {0};
    struct error err;
    int status = request_complete(request, operands, &notes, &err);
    if (status == 0 && analyzes)
        status = analysis_apply(&analysis, request, destination, &err);
    if (status == 0 && !request->groups.count && (destination->output || destination->save))
        strlist_add(&notes, "without -g there is no result for -o or --save");
    else if (status == 0 && !dry_run)
        status = prepare_destination(destination, &notes, &err);
    if (status == 0 && request->interval && destination->view.format > VIEW_CSV)
        status =
            error_set(&err, "a timeline is written as .csv or .txt; --save keeps it as JSON Lines");
    command_notes(&notes);
    if (status < 0)
        return command_fail(&err);
    return dry_run ? job_dry_run(request, destination->csv) : job_run(request, destination);
}

int main(int argc, char **argv)
{
    if (argc > 1 && strncmp(argv[1], ROLE_OPTION, strlen(ROLE_OPTION)) == 0)
        for (int i = 1; i < argc; i++)
            words_decode(argv[i]);
    char **operands = command_start(&COMMAND, argc, argv);
    int status = given.role.name     ? play_role(&given.request, &given.role, operands)
                 : given.left_folder ? recover(given.left_folder, &given.destination, operands)
                                     : run(&given.request, &given.destination, given.dry_run,
                                           given.analyzes, operands);
    request_clear(&given.request);
    destination_clear(&given.destination);
    return command_finish(status);
}
