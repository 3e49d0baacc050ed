/* Phases, parameters, tasks and the like. The first argument names the case; a second kills it. */
#include <Profile/Profiler.h>

#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/wait.h>

static int is_to_die;

static void die_if_asked(void)
{
    if (is_to_die)
        raise(SIGKILL);
}

static void pass(const char *name)
{
    (void)name;
    TAU_START(name);
    TAU_STOP(name);
}

static void touch(long pages)
{
    size_t page = (size_t)getpagesize(), size = (size_t)pages * page;
    volatile char *memory =
        mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    madvise((void *)memory, size, MADV_NOHUGEPAGE);
    for (size_t at = 0; at < size; at += page)
        memory[at] = 1;
    munmap((void *)memory, size);
}

static void phases(void)
{
    TAU_PROFILE("work", "", TAU_USER1)
    for (int i = 0; i < 2; i++) {
        TAU_DYNAMIC_PHASE("step", "", TAU_USER)
        TAU_PROFILE("between", "", TAU_USER2)
        pass("leaf");
        TAU_STATIC_PHASE_START("io")
        pass("leaf");
        pass("leaf");
        TAU_STATIC_PHASE_STOP("io")
    }
    pass("leaf");
    die_if_asked();
}

/* It touches so many pages itself, and twice as many in a callee. */
static void sized(long pages, int tells)
{
    TAU_PROFILE("sized", "(long)", TAU_USER1 | TAU_USER2);
    touch(pages);
    TAU_START("callee");
    touch(2 * pages);
    TAU_STOP("callee");
    if (tells) {
        TAU_PROFILE_PARAM1L(pages, "n");
    }
}

static void descend(int depth)
{
    TAU_PROFILE("descend", "", TAU_USER);
    TAU_PROFILE_PARAM1L(7, "same");
    if (depth)
        descend(depth - 1);
}

static void parameters(void)
{
    sized(100, 1);
    sized(50, 0);
    sized(300, 1);
    sized(100, 1);
    descend(2);
    TAU_START("late");
    sized(1, 0);
    sized(2, 1);
    sized(2, 1);
    TAU_STOP("late");
    for (int i = 0; i < 50; i++) {
        TAU_PROFILE("brief", "", TAU_USER);
        TAU_PROFILE_PARAM1L(-(i % 2), "sign");
    }
    TAU_START("open");
    TAU_PROFILE_PARAM1L(1, "last");
    pass("inside");
    die_if_asked();
}

static void *rename_in_thread(void *name)
{
    TAU_PROFILE_TIMER(timer, "shared", "", TAU_USER);
    TAU_PROFILE_SET_THREAD(name ? 5 : 9);
    TAU_PROFILE_START(timer);
    TAU_PROFILE_STOP(timer);
    if (name)
        TAU_PROFILE_TIMER_SET_NAME(timer, (char *)name);
    return NULL;
}

TAU_GLOBAL_TIMER(global, "global", "", TAU_USER3)

static void changes(void)
{
    TAU_PROFILE_DECLARE_TIMER(first);
    TAU_PROFILE_CREATE_TIMER(first, "unnamed", "void (int)", TAU_USER);
    TAU_PROFILE_START(first);
    TAU_PROFILE_STOP(first);
    TAU_PROFILE_TIMER_SET_NAME(first, "first");
    TAU_PROFILE_TIMER(second, "unnamed", "void (int)", TAU_USER);
    TAU_PROFILE_TIMER_SET_TYPE(second, "long");
    TAU_PROFILE_TIMER_SET_GROUP_NAME(first, "SOLVER");
    TAU_PROFILE_TIMER_SET_GROUP(second, TAU_FIELD);
    printf("%s|%s|%s|%lx\n", TAU_PROFILE_TIMER_GET_NAME(first), TAU_PROFILE_TIMER_GET_TYPE(first),
           TAU_PROFILE_TIMER_GET_GROUP_NAME(first), TAU_PROFILE_TIMER_GET_GROUP(second));
    TAU_PROFILE_TIMER(never, "never", "", TAU_DISABLE);
    TAU_PROFILE_START(first);
    TAU_PROFILE_START(never);
    TAU_PROFILE_START(second);
    TAU_QUERY_DECLARE_EVENT(open);
    const char *name;
    TAU_QUERY_GET_CURRENT_EVENT(open);
    while (open) {
        TAU_QUERY_GET_EVENT_NAME(open, name);
        printf("%s<", name);
        TAU_QUERY_GET_PARENT_EVENT(open);
    }
    TAU_PROFILE_STOP(second);
    TAU_PROFILE_STOP(never);
    /* The second stop has no start, and must not end the timer around it. */
    for (int i = 0; i < 2; i++) {
        TAU_GLOBAL_TIMER_START(global);
        TAU_GLOBAL_TIMER_STOP();
        TAU_DISABLE_GROUP(TAU_GROUP_3);
    }
    pass("still inside");
    TAU_PROFILE_STOP(first);
    for (int i = 0; i < 2; i++) {
        pthread_t thread;
        pthread_create(&thread, NULL, rename_in_thread, i ? NULL : "renamed");
        pthread_join(thread, NULL);
    }
    TAU_DUMP_FUNC_NAMES();
    fflush(stdout);
    die_if_asked();
}

static void *run_task(void *task)
{
    (void)task;
    for (int i = 0; i < 500; i++)
        TAU_EVENT_THREAD(Tau_get_event("load", 0), 2, *(int *)task);
    return NULL;
}

static void tasks(void)
{
    void *outer, *inner, *given;
    int task;
    long calls = 0, child_calls = 0;
    double times[TAU_MAX_COUNTERS] = {2500};
    pthread_t thread;
    TAU_CREATE_TASK(task);
    TAU_PROFILER_CREATE(outer, "outer", "", TAU_USER);
    TAU_PROFILER_CREATE(inner, "inner", "", TAU_USER);
    TAU_PROFILER_CREATE(given, "given", "", TAU_USER);
    TAU_PROFILER_START_TASK(outer, task);
    for (int i = 0; i < 3; i++) {
        TAU_PROFILER_START_TASK(inner, task);
        pass("own");
        TAU_PROFILER_STOP_TASK(inner, task);
    }
    TAU_PROFILER_STOP_TASK(outer, task);
    TAU_PROFILER_GET_CALLS_TASK(inner, &calls, task);
    TAU_PROFILER_GET_CHILD_CALLS_TASK(outer, &child_calls, task);
    TAU_DB_DUMP_PREFIX_TASK("early", task);
    TAU_PROFILER_SET_CALLS_TASK(inner, 100, task);
    TAU_PROFILER_START_TASK(inner, task);
    TAU_PROFILER_STOP_TASK(inner, task);
    TAU_PROFILER_SET_CALLS_TASK(given, 4, task);
    TAU_PROFILER_SET_CHILD_CALLS_TASK(given, 6, task);
    TAU_PROFILER_SET_INCLUSIVE_VALUES_TASK(given, times, task);
    times[0] = 1500;
    TAU_PROFILER_SET_EXCLUSIVE_VALUES_TASK(given, times, task);
    TAU_PROFILER_GET_INCLUSIVE_VALUES_TASK(given, times, task);
    printf("%d %ld %ld %g\n", task, calls, child_calls, times[0]);
    fflush(stdout);
    TAU_START_TASK("unasked", 4);
    TAU_STOP_TASK("unasked", 4);
    TAU_START_TASK("own", 0);
    TAU_STOP_TASK("own", 0);
    pthread_create(&thread, NULL, run_task, &task);
    run_task(&task);
    pthread_join(thread, NULL);
    die_if_asked();
    if (fork() == 0) {
        TAU_START_TASK("in child", task);
        _exit(0);
    }
    wait(NULL);
}

static void events(void)
{
    const char **names;
    int count, *counts;
    double *maxima, *minima, *means, *squares;
    TAU_REGISTER_CONTEXT_EVENT(size, "unnamed");
    TAU_START("place");
    TAU_CONTEXT_EVENT(size, 1);
    TAU_EVENT_SET_NAME(size, "size");
    TAU_EVENT_DISABLE_MIN(size);
    TAU_DISABLE_CONTEXT_EVENT(size);
    TAU_CONTEXT_EVENT(size, 2);
    TAU_ENABLE_CONTEXT_EVENT(size);
    TAU_CONTEXT_EVENT(size, 6);
    TAU_STOP("place");
    TAU_GET_EVENT_NAMES(names, count);
    TAU_GET_EVENT_VALS(names, count, counts, maxima, minima, means, squares);
    for (int i = 0; i < count; i++)
        printf("%s: %d %g %g %g %g\n", names[i], counts[i], maxima[i], minima[i], means[i],
               squares[i]);
    void *arrays[] = {names, counts, maxima, minima, means, squares};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++)
        free(arrays[i]);
    TAU_REPORT_THREAD_STATISTICS();
    TAU_TRACE_SENDMSG(1, 3, 64);
    TAU_TRACE_RECVMSG(1, 3, 32);
    TAU_DISABLE_TRACKING_MEMORY_HEADROOM();
    TAU_TRACK_MEMORY_HEADROOM_HERE();
    TAU_ENABLE_TRACKING_MEMORY_HEADROOM();
    TAU_TRACK_MEMORY_HEADROOM_HERE();
}

static void metadata(void)
{
    TAU_METADATA_STRING(text, "a < b");
    TAU_METADATA_INTEGER(whole, -12);
    TAU_METADATA_DOUBLE(real, 0.5);
    TAU_METADATA_TRUE(yes);
    TAU_METADATA_OBJECT(object, "real", real);
    TAU_METADATA_ARRAY(array, 4);
    TAU_METADATA_OBJECT_PUT(object, "password", text);
    TAU_METADATA_ARRAY_PUT(array, 0, text);
    TAU_METADATA_ARRAY_PUT(array, 1, yes);
    TAU_METADATA_ARRAY_PUT(array, 3, object);
    TAU_STRUCTURED_METADATA("whole", whole);
    TAU_STRUCTURED_METADATA("array", array);
    TAU_METADATA_OBJECT_PUT(object, "again", array);
    TAU_STRUCTURED_METADATA("endless", array);
    TAU_METADATA_ITERATION("step", 3, "third");
    die_if_asked();
}

/* The test's counter goes round, by 2 J. */
static void power(void)
{
    TAU_TRACK_POWER_HERE();
    FILE *counter = fopen("sys/class/powercap/intel-rapl:0/energy_uj", "w");
    if (counter) {
        fputs("1000000\n", counter);
        fclose(counter);
    }
    usleep(100000);
    TAU_TRACK_POWER_HERE();
}

static void *volatile block;

static void leak(void)
{
    block = malloc(12345);
    (void)!write(STDOUT_FILENO, "seven!\n", 7);
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*run)(void);
    } cases[] = {
        {"phases", phases}, {"parameters", parameters}, {"changes", changes}, {"tasks", tasks},
        {"events", events}, {"metadata", metadata},     {"power", power},     {"leak", leak}};
    is_to_die = argc > 2;
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        if (strcmp(argv[1], cases[i].name) == 0)
            cases[i].run();
    return 0;
}
