#include "base/clock.h"
#include "launch/child.h"
#include "tests/support/unit.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static struct launch launch;
static struct child child;
static struct error err;
static int output; /* the read end of the command's stdout */

static void prepare(const char *script)
{
    static char *argv[] = {"sh", "-c", NULL, NULL};
    int ends[2];
    argv[2] = (char *)script;
    ck_assert_int_eq(launch_init(&launch, argv, &err), 0);
    ck_assert_int_eq(pipe2(ends, O_CLOEXEC), 0);
    output = ends[0];
    launch.streams[STDOUT_FILENO] = ends[1];
}

static void start(void)
{
    ck_assert_int_eq(child_start(&child, &launch, &err), 0);
    close(launch.streams[STDOUT_FILENO]);
    ck_assert_int_eq(child_release(&child, &err), 0);
}

/* The command's next write; empty once every process that could write has ended. */
static const char *next_output(void)
{
    static char text[256];
    ssize_t length = read(output, text, sizeof text - 1);
    ck_assert_int_ge(length, 0);
    text[length] = '\0';
    return text;
}

static int finish(void)
{
    ck_assert(child_wait(&child, CHILD_NO_DEADLINE));
    child_finish(&child);
    launch_clear(&launch);
    return child.status;
}

START_TEST(a_child_that_is_not_released_never_runs)
{
    prepare("echo ran");
    ck_assert_int_eq(child_start(&child, &launch, &err), 0);
    close(launch.streams[STDOUT_FILENO]);
    ck_assert(!child_wait(&child, clock_nanoseconds(CLOCK_MONOTONIC) + 1000000));
    child_finish(&child);
    child_finish(&child);
    ck_assert_str_eq(next_output(), "");
    launch_clear(&launch);
}
END_TEST

START_TEST(status_and_usage_arrive_even_if_sigchld_is_ignored)
{
    signal(SIGCHLD, SIG_IGN);
    prepare("exit 43");
    start();
    ck_assert_int_eq(finish(), 43);
    ck_assert_int_gt(child.usage.ru_minflt, 0);
    prepare("kill -KILL $$");
    start();
    ck_assert_int_eq(finish(), 128 + SIGKILL);
    ck_assert_int_eq(child.killed_by, SIGKILL);
    ck_assert(signal(SIGCHLD, SIG_DFL) == SIG_IGN);
}
END_TEST

START_TEST(the_command_gets_its_environment_and_the_former_file_limit)
{
    struct rlimit limit;
    getrlimit(RLIMIT_NOFILE, &limit);
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){100, limit.rlim_max});
    setenv("GONE", "1", 1);
    prepare("echo $(ulimit -n) $ADDED${GONE-}");
    launch_setenv(&launch, "ADDED", "a");
    launch_setenv(&launch, "ADDED", "%sb", launch_getenv(&launch, "ADDED"));
    launch_unsetenv(&launch, "GONE");
    setrlimit(RLIMIT_NOFILE, &limit);
    start();
    ck_assert_str_eq(next_output(), "100 ab\n");
    ck_assert_int_eq(finish(), 0);
}
END_TEST

START_TEST(a_failed_exec_is_reported_by_the_release)
{
    char *argv[] = {(char *)unit_file("script", "#!/missing/sh\n"), NULL};
    chmod(argv[0], 0700);
    ck_assert_int_eq(launch_init(&launch, argv, &err), 0);
    ck_assert_int_eq(child_start(&child, &launch, &err), 0);
    ck_assert_int_eq(child_release(&child, &err), -1);
    ck_assert_int_eq(launch_failure_status(&err), 127);
    child_finish(&child);
    launch_clear(&launch);
}
END_TEST

START_TEST(a_signal_reaches_the_command_and_what_it_leaves_behind)
{
    prepare("sleep 600 & echo ready; wait");
    start();
    ck_assert_str_eq(next_output(), "ready\n");
    raise(SIGTERM);
    ck_assert_int_eq(finish(), 128 + SIGTERM);
    ck_assert_int_eq(child.interrupted_by, SIGTERM);
    ck_assert_str_eq(next_output(), "");
}
END_TEST

START_TEST(sigint_ends_a_background_job_which_ignores_it)
{
    signal(SIGINT, SIG_IGN);
    prepare("exec sleep 600");
    start();
    raise(SIGINT);
    ck_assert_int_eq(finish(), 128 + SIGTERM);
}
END_TEST

START_TEST(the_command_dies_with_a_killed_tool)
{
    prepare("echo ready; exec sleep 600");
    pid_t tool = fork();
    if (tool == 0) {
        start();
        _exit(finish());
    }
    close(launch.streams[STDOUT_FILENO]);
    ck_assert_str_eq(next_output(), "ready\n");
    kill(tool, SIGKILL);
    waitpid(tool, NULL, 0);
    ck_assert_str_eq(next_output(), "");
    launch_clear(&launch);
}
END_TEST

START_TEST(without_a_command_an_interruption_ends_the_wait)
{
    ck_assert_int_eq(child_start(&child, NULL, &err), 0);
    raise(SIGUSR1);
    ck_assert(!child_wait(&child, 0));
    raise(SIGINT);
    ck_assert_int_eq(finish(), 0);
    ck_assert_int_eq(child.interrupted_by, SIGINT);
}
END_TEST

UNIT_SUITE("child", a_child_that_is_not_released_never_runs,
           status_and_usage_arrive_even_if_sigchld_is_ignored,
           the_command_gets_its_environment_and_the_former_file_limit,
           a_failed_exec_is_reported_by_the_release,
           a_signal_reaches_the_command_and_what_it_leaves_behind,
           sigint_ends_a_background_job_which_ignores_it, the_command_dies_with_a_killed_tool,
           without_a_command_an_interruption_ends_the_wait)
