#include "base/command.h"
#include "mpirun/job.h"
#include "mpirun/rank/probe.h"
#include "mpirun/rank/rank.h"
#include "mpirun/words.h"
#include "perfctr/tool/console.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { TERMINAL_COLUMNS = 16 };

static const struct command COMMAND = {
    .name = "likwid-mpirun",
    .usage = "[OPTION...] PROGRAM [ARG...] [: -np N PROGRAM [ARG...]]...\n"
             "[OPTION...] --recover FOLDER",
    .summary = "Start an MPI program with pinned ranks, and measure all of them.\n"
               "\n"
               "Exactly the ranks asked for start, on CPUs of their own, or the job is refused.\n"
               "The exit status is the job's.",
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
               char **operands)
{
    struct strlist notes = {0};
    struct error err;
    int status = request_complete(request, operands, &notes, &err);
    if (status == 0 && !request->groups.count && (destination->output || destination->save))
        strlist_add(&notes, "without -g there is no result for -o or --save");
    else if (status == 0 && !dry_run)
        status = prepare_destination(destination, &notes, &err);
    command_notes(&notes);
    if (status < 0)
        return command_fail(&err);
    return dry_run ? job_dry_run(request, destination->csv) : job_run(request, destination);
}

int main(int argc, char **argv)
{
    struct mpirun_request request = {.placement.quiet = true};
    struct destination destination = {0};
    struct role role = {0};
    const char *left_folder = NULL;
    bool dry_run = false;
    const struct option_spec options[] = {
        {"-n, -np", OPTION_COUNT, "N", &request.ranks,
         "start N ranks; without it, -nperdomain or -pin fills every host"},
        {"-nperdomain", OPTION_TEXT, "T:N[:THREADS]", &request.placing.per_domain,
         "N ranks in each domain of type T: N (host), S (socket), D (die), C (last-level cache) or "
         "M "
         "(NUMA node)"},
        {"-pin", OPTION_TEXT, "E1_E2...", &request.placing.pin,
         "a CPU expression for each rank of a host"},
        {"-t, -tpp", OPTION_TEXT, "N[:ORDER]", &request.placing.threads,
         "CPUs and threads for each rank; the order is spread (cores first) or close (SMT siblings "
         "first)"},
        {"-dist", OPTION_TEXT, "N[:ORDER]", &request.placing.distance,
         "from one rank's first CPU to the next one's"},
        {"--oversubscribe", OPTION_FLAG, NULL, &request.placing.oversubscribe,
         "let ranks share CPUs, and exceed slots"},
        {"-hostfile", OPTION_TEXT, "FILE", &request.hostfile,
         "the hosts, in any MPI's syntax; default: those of PBS, LSF or Slurm, else this one"},
        {"-mpi", OPTION_TEXT, "NAME", &request.mpi,
         "openmpi, mpich, mvapich2, intelmpi or slurm; default: detected"},
        {"--launcher", OPTION_TEXT, "PATH", &request.launcher,
         "the mpirun, mpiexec or srun to use"},
        {"--mpiopts", OPTION_LIST, "WORDS", &request.launcher_options,
         "more options for the launcher"},
        {"-e, --env", OPTION_LIST, "NAME[=VALUE]", &request.variables,
         "set a variable for the ranks, by default to its value here"},
        {"-s, --skip", OPTION_TEXT, "HEX", &request.placement.skip_mask,
         "leave these created threads unpinned, as likwid-pin does"},
        {"-g, --group", OPTION_LIST, "GROUP", &request.groups,
         "measure this group or event string in every rank; repeatable"},
        {"-m, --marker", OPTION_FLAG, NULL, &request.markers,
         "report the program's marked regions"},
        {"--functions", OPTION_FLAG, NULL, &request.functions,
         "report OpenMP parallel regions, and functions built with tau_cc.sh"},
        {"--sample", OPTION_FLAG, NULL, &request.samples,
         "also estimate the group for each function and loop, from samples"},
        {"--strict", OPTION_FLAG, NULL, &request.strict,
         "refuse to start unless every event can be counted"},
        {"-O", OPTION_FLAG, NULL, &destination.csv, "print CSV"},
        {"-o, --output", OPTION_TEXT, "FILE", &destination.output,
         "write the merged tables to a .txt, .csv, .json or .xml file"},
        {"--save", OPTION_TEXT, "FILE", &destination.save,
         "also save the whole result as a run file"},
        {"--stats", OPTION_FLAG, NULL, &destination.view.statistics,
         "print statistics even for one column"},
        {"--tree", OPTION_FLAG, NULL, &destination.view.tree, "show regions as they nested"},
        {"--record-dir", OPTION_TEXT, "DIR", &request.record_dir,
         "keep the counts there while the job runs; default: the working directory"},
        {"--recover, --merge", OPTION_TEXT, "FOLDER", &left_folder,
         "report what a killed or failed job has left"},
        {"--dry-run", OPTION_FLAG, NULL, &dry_run,
         "start nothing; print the placement and the launcher's command"},
        {"-d, --debug, -ld", OPTION_FLAG, NULL, &request.debug, "print the plan, and run"},
        {"-f, --force", OPTION_FLAG, NULL, NULL, "accepted, without effect"},
        {"-omp", OPTION_TEXT, "NAME", NULL,
         "accepted, without effect: any OpenMP runtime is pinned"},
        {ROLE_OPTION, OPTION_TEXT, "NAME", &role.name},
        {"--world", OPTION_COUNT, "N", &role.world},
        {"--folder", OPTION_TEXT, "PATH", &role.folder},
        {"--run", OPTION_TEXT, "ID", &role.run},
        {0},
    };
    struct command command = COMMAND;
    command.options = options;
    if (argc > 1 && strncmp(argv[1], ROLE_OPTION, strlen(ROLE_OPTION)) == 0)
        for (int i = 1; i < argc; i++)
            words_decode(argv[i]);
    char **operands = command_start(&command, argc, argv);
    int status = role.name     ? play_role(&request, &role, operands)
                 : left_folder ? recover(left_folder, &destination, operands)
                               : run(&request, &destination, dry_run, operands);
    request_clear(&request);
    destination_clear(&destination);
    return command_finish(status);
}
