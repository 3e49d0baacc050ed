#include "launch/executable.h"
#include "launch/helper.h"
#include "launch/launch.h"
#include "launch/mpi.h"
#include "launch/rank.h"
#include "tests/support/unit.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static char *executable(const char *name, const char *text)
{
    char *path = (char *)unit_file(name, text);
    ck_assert_int_eq(chmod(path, 0700), 0);
    return path;
}

static void run(const char *script)
{
    pid_t pid;
    ck_assert_int_eq(helper_start(&pid, (char *[]){"sh", "-ec", (char *)script, NULL}, NULL, false),
                     0);
    ck_assert_int_eq(helper_wait(pid), 0);
}

/* The program "app" needs a library with MPICH's name, and only mentions Open MPI's. */
static void build_program(void)
{
    unit_file("app.c", "const char *text = \"libmpi.so.40\";\nint main(void) { return 0; }\n");
    unit_file("empty.c", "int nothing;\n");
    ck_assert_int_eq(chdir(unit_path(".")), 0);
    run("cc -shared -o libmpich.so.12 empty.c\n"
        "cc -o app app.c -Wl,--no-as-needed -L. -l:libmpich.so.12");
}

START_TEST(a_needed_library_counts_before_a_mentioned_one)
{
    build_program();
    executable("script", "#!/bin/sh\nLD_PRELOAD=libmpi.so.40 exec \"$@\"\n");
    struct mpi_library mpi = mpi_library_of((char *[]){"env", "A=1", "./script", "./app", NULL});
    ck_assert_int_eq(mpi.flavour, FLAVOUR_MPICH);
    ck_assert_str_eq(mpi.launcher, "mpirun.mpich");
    ck_assert_int_eq(mpi_library_of((char *[]){"./script", NULL}).flavour, FLAVOUR_OPEN_MPI);
    ck_assert_int_eq(mpi_library_of((char *[]){"true", "./none", NULL}).flavour, FLAVOUR_UNKNOWN);
}
END_TEST

START_TEST(a_damaged_executable_is_read_safely)
{
    struct strlist names = {0};
    unsigned seed = 1;
    build_program();
    executable_list_needed("app", &names);
    ck_assert_int_eq(names.count, 2);
    ck_assert_str_eq(names.items[0], "libmpich.so.12");
    ck_assert_str_eq(names.items[1], "libc.so.6");
    int file = open("app", O_RDWR);
    for (int i = 0; i < 2000; i++) {
        char former, damage = (char)rand_r(&seed);
        off_t at = rand_r(&seed) % 1024;
        ck_assert(pread(file, &former, 1, at) == 1 && pwrite(file, &damage, 1, at) == 1);
        executable_list_needed("app", &names);
        ck_assert(pwrite(file, &former, 1, at) == 1 && !names.failed);
        strlist_clear(&names);
    }
    ck_assert_int_eq(ftruncate(file, 100), 0);
    executable_list_needed("app", &names);
    ck_assert_int_eq(names.count, 0);
    close(file);
}
END_TEST

START_TEST(programs_are_found_in_the_order_of_path)
{
    struct strlist paths = {0};
    executable("a/two", "");
    executable("b/one", "");
    executable("b/two", "");
    unit_file("a/one", "");
    ck_assert_int_eq(chdir(unit_path(".")), 0);
    setenv("PATH", "a:b", 1);
    ck_assert_int_eq(launch_search(&paths, (char *[]){"one", "two", NULL}, 2), 0);
    ck_assert_int_eq(paths.count, 2);
    ck_assert_str_eq(paths.items[0], "a/two");
    ck_assert_str_eq(paths.items[1], "b/one");
    strlist_clear(&paths);
    setenv("PATH", "a", 1);
    ck_assert_int_eq(launch_search(&paths, (char *[]){"one", NULL}, 1), EACCES);
}
END_TEST

static int refuse(struct launch *launch, void *context, struct error *err)
{
    (void)context;
    return error_system(err, ENOENT, "%s lacks something", launch->path);
}

START_TEST(a_refusal_is_not_taken_for_a_missing_command)
{
    struct error err;
    ck_assert_int_eq(launch_become((char *[]){"false", NULL}, refuse, NULL, &err), 1);
    ck_assert_int_eq(launch_become((char *[]){"/missing", NULL}, refuse, NULL, &err), 127);
    ck_assert_int_eq(launch_become((char *[]){"/", NULL}, NULL, NULL, &err), 126);
}
END_TEST

START_TEST(a_helper_gets_no_blocked_signals)
{
    pid_t pid;
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, NULL);
    char *argv[] = {"grep", "-q", "^SigBlk:.0*$", "/proc/self/status", NULL};
    ck_assert_int_eq(helper_start(&pid, argv, NULL, false), 0);
    ck_assert_int_eq(helper_wait(pid), 0);
    ck_assert_int_eq(helper_start(&pid, (char *[]){"/missing", NULL}, NULL, false), ENOENT);
}
END_TEST

START_TEST(the_launchers_rank_counts_before_slurms)
{
    clearenv();
    struct rank rank = rank_read();
    ck_assert(rank.number == 0 && rank.job_size == 1 && !rank.batch_id);
    setenv("SLURM_PROCID", "9", 1);
    setenv("SLURM_JOB_ID", "77", 1);
    setenv("PMI_RANK", "3", 1);
    setenv("PMI_SIZE", "4", 1);
    rank = rank_read();
    ck_assert(rank.number == 3 && rank.job_size == 4);
    ck_assert_str_eq(rank.batch_id, "77");
}
END_TEST

UNIT_SUITE("launch", a_needed_library_counts_before_a_mentioned_one,
           a_damaged_executable_is_read_safely, programs_are_found_in_the_order_of_path,
           a_refusal_is_not_taken_for_a_missing_command, a_helper_gets_no_blocked_signals,
           the_launchers_rank_counts_before_slurms)
