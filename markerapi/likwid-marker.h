/*
 * Markers: measure named regions of a program.
 *
 *     cc -DLIKWID_PERFMON app.c -llikwid
 *     likwid-perfctr -C 0-3 -g CLOCK -m ./a.out
 *
 * Without LIKWID_PERFMON the macros expand to nothing, and the library is not needed. In a program
 * that is not being measured the functions do nothing, and those that return int return -EFAULT.
 * A tag is any text of up to LIKWID_MARKER_MAX_TAG bytes; it is copied. No call changes errno.
 */
#ifndef CORESCOPE_LIKWID_MARKER_H
#define CORESCOPE_LIKWID_MARKER_H

#define LIKWID_MARKER_MAX_TAG 65535

/* Lazy binding would run the dynamic linker inside the first region. */
#if defined(__has_attribute)
#if __has_attribute(noplt)
#define LIKWID_BOUND_EARLY __attribute__((noplt))
#endif
#endif
#ifndef LIKWID_BOUND_EARLY
#define LIKWID_BOUND_EARLY
#endif

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Sets up measuring, which the first region would otherwise do, and under -C pins the main thread.
 * Says so if nothing measures. With the LIKWID_* variables alone it begins afresh, if the program
 * has read or removed the result file since a close, or has changed a variable.
 */
void likwid_markerInit(void) LIKWID_BOUND_EARLY;

/* Opens the calling thread's counters, and under -C pins the thread if it is not pinned yet. */
void likwid_markerThreadInit(void) LIKWID_BOUND_EARLY;

/* Does the set-up of the calling thread's first start of this region. Returns 0. */
int likwid_markerRegisterRegion(const char *regionTag) LIKWID_BOUND_EARLY;

/* Enters a region on the calling thread. Regions may nest, overlap and recurse. Returns 0. */
int likwid_markerStartRegion(const char *regionTag) LIKWID_BOUND_EARLY;

/* Leaves it. Returns 0, or -EFAULT if the calling thread is not in that region. */
int likwid_markerStopRegion(const char *regionTag) LIKWID_BOUND_EARLY;

/*
 * The calling thread's totals over the finished passes, for the current group. `*nr_events` is the
 * capacity of `events` going in, and the number filled coming out. An event that was not measured
 * is NaN. `time` is in seconds. Any output may be NULL.
 */
void likwid_markerGetRegion(const char *regionTag, int *nr_events, double *events, double *time,
                            int *count) LIKWID_BOUND_EARLY;

/*
 * Adds to what the calling thread's passes through the region do, by the program's own account:
 * floating-point operations, and bytes moved to and from memory; 0 for what is not known. Call it
 * inside a pass, or right before or after. Returns 0, or -EFAULT for a negative amount.
 */
int likwid_markerDeclareWork(const char *regionTag, double flops, double bytes) LIKWID_BOUND_EARLY;

/* Zeroes the thread's totals. Returns 0, or -EFAULT if the region is unknown or running. */
int likwid_markerResetRegion(const char *regionTag) LIKWID_BOUND_EARLY;

/*
 * Goes on to the next -g group, cyclically: at once here, and in other threads at their next start.
 * In a program that never calls it, all groups are counted all the time.
 */
void likwid_markerNextGroup(void) LIKWID_BOUND_EARLY;

/* Writes the totals so far as a marker result file. Returns 0 or a negative errno. */
int likwid_markerWriteFile(const char *markerfile) LIKWID_BOUND_EARLY;

/* Without a launcher, writes the file that LIKWID_FILEPATH names; so does a normal exit. */
void likwid_markerClose(void) LIKWID_BOUND_EARLY;

#ifdef __cplusplus
}

namespace likwid
{
/* Measures a region from its construction to its destruction. The tag must live as long. */
class ScopedRegion
{
  public:
    explicit ScopedRegion(const char *tag) : tag_(tag)
    {
        likwid_markerStartRegion(tag_);
    }
    ~ScopedRegion()
    {
        likwid_markerStopRegion(tag_);
    }
    void declareWork(double flops, double bytes) const
    {
        likwid_markerDeclareWork(tag_, flops, bytes);
    }

  private:
    ScopedRegion(const ScopedRegion &);
    ScopedRegion &operator=(const ScopedRegion &);
    const char *tag_;
};
} // namespace likwid
#endif

/* Many programs carry a copy of these macros. Theirs stand if they come first. */
#ifndef LIKWID_MARKER_INIT
#ifdef LIKWID_PERFMON
#define LIKWID_MARKER_INIT likwid_markerInit()
#define LIKWID_MARKER_THREADINIT likwid_markerThreadInit()
#define LIKWID_MARKER_REGISTER(regionTag) likwid_markerRegisterRegion(regionTag)
#define LIKWID_MARKER_START(regionTag) likwid_markerStartRegion(regionTag)
#define LIKWID_MARKER_STOP(regionTag) likwid_markerStopRegion(regionTag)
#define LIKWID_MARKER_GET(regionTag, nevents, events, time, count)                                 \
    likwid_markerGetRegion(regionTag, nevents, events, time, count)
#define LIKWID_MARKER_RESET(regionTag) likwid_markerResetRegion(regionTag)
#define LIKWID_MARKER_SWITCH likwid_markerNextGroup()
#define LIKWID_MARKER_WRITE_FILE(markerfile) likwid_markerWriteFile(markerfile)
#define LIKWID_MARKER_CLOSE likwid_markerClose()
#else
#define LIKWID_MARKER_INIT
#define LIKWID_MARKER_THREADINIT
#define LIKWID_MARKER_REGISTER(regionTag)
#define LIKWID_MARKER_START(regionTag)
#define LIKWID_MARKER_STOP(regionTag)
#define LIKWID_MARKER_GET(regionTag, nevents, events, time, count)
#define LIKWID_MARKER_RESET(regionTag)
#define LIKWID_MARKER_SWITCH
#define LIKWID_MARKER_WRITE_FILE(markerfile)
#define LIKWID_MARKER_CLOSE
#endif
#endif

/* LIKWID does not have this one, so no program's copy does. */
#ifdef LIKWID_PERFMON
#define LIKWID_MARKER_WORK(regionTag, flops, bytes)                                                \
    likwid_markerDeclareWork(regionTag, flops, bytes)
#else
#define LIKWID_MARKER_WORK(regionTag, flops, bytes)
#endif

/* C++: measures the rest of the enclosing block. */
#if defined(__cplusplus) && defined(LIKWID_PERFMON)
#define LIKWID_SCOPE_NAME_(line) likwid_scope_##line
#define LIKWID_SCOPE_NAME(line) LIKWID_SCOPE_NAME_(line)
#define LIKWID_MARKER_SCOPE(regionTag) ::likwid::ScopedRegion LIKWID_SCOPE_NAME(__LINE__)(regionTag)
#elif defined(__cplusplus)
#define LIKWID_MARKER_SCOPE(regionTag)
#endif

#endif
