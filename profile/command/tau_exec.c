#include "base/command.h"
#include "profile/exec/run.h"

static const struct command COMMAND = {
    .name = "tau_exec",
    .usage = "[OPTION]... [--] COMMAND [ARGUMENT]...",
    .summary = "Profile a dynamically linked program without rebuilding it.\n"
               "It times main, each thread and the MPI calls, and writes profile.N.C.T files\n"
               "to PROFILEDIR. TAU_TRACE=1 writes a trace to TRACEDIR instead.",
    .examples = "TAU_COMM_MATRIX=1 mpirun -np 4 tau_exec ./app\n"
                "  Time the MPI calls, and count the bytes between each pair of ranks.\n"
                "tau_exec -io -memory sort big.txt\n"
                "  Measure the traffic of each file, the heap and leaks.\n"
                "tau_exec -ebs ./app && pprof\n"
                "  See which lines take the time.",
    .needs_arguments = true,
};

int main(int argc, char **argv)
{
    struct exec_choices chosen = {0};
    int status = exec_run(&chosen, exec_parse(&chosen, COMMAND, argc, argv));
    strlist_clear(&chosen.libraries);
    return command_finish(status);
}
