#include "trace/record/stream.h"

#include "runtime/profiler/profiler.h"
#include "trace/record/files.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>

__thread struct stream own_stream __attribute__((tls_model("initial-exec")));

static void work_aside(void (*work)(void *))
{
    int saved = profiler_shield();
    corescope_aside(work, NULL);
    profiler_unshield(saved);
}

static void unmap_own(void *unused)
{
    struct raw_stream *file = own_stream.file;
    (void)unused;
    own_stream.file = NULL;
    if (file)
        files_unmap(own_stream.thread, file);
}

static void give_up(int cause)
{
    static atomic_bool warned;
    unmap_own(NULL);
    own_stream.failed = true;
    if (files_are_finished())
        return;
    if (files_process())
        __atomic_store_n(&files_process()->lost, cause, __ATOMIC_RELAXED);
    if (!atomic_exchange(&warned, true))
        profiler_note("the trace of thread %d ends here: cannot write to TRACEDIR: %s",
                      own_stream.thread, strerror(cause));
}

static void map_own(void *unused)
{
    (void)unused;
    own_stream.file = files_map(own_stream.thread, !own_stream.begun);
    own_stream.begun = true;
    if (!own_stream.file)
        give_up(errno);
}

bool stream_open(const struct thread *thread)
{
    if (own_stream.failed || files_are_finished())
        return false;
    own_stream.thread = thread->number;
    work_aside(map_own);
    return own_stream.file;
}

void stream_close(void)
{
    if (own_stream.file)
        work_aside(unmap_own);
}

static void append_own(void *unused)
{
    (void)unused;
    int cause = files_append(own_stream.thread, own_stream.file);
    if (cause) {
        give_up(cause);
        return;
    }
    own_stream.file->word_count++;
    double rate = corescope_measure_tick();
    __atomic_store(&files_process()->seconds_per_tick, &rate, __ATOMIC_RELAXED);
}

void stream_flush(void)
{
    work_aside(append_own);
}

void stream_put_bytes(const void *bytes, size_t size)
{
    for (size_t done = 0; done < size; done += sizeof(uint64_t)) {
        uint64_t word = 0;
        memcpy(&word, (const char *)bytes + done,
               size - done < sizeof word ? size - done : sizeof word);
        stream_put(word);
    }
}

void stream_abandon(void)
{
    if (own_stream.file)
        munmap(own_stream.file, sizeof *own_stream.file);
    own_stream = (struct stream){0};
}
