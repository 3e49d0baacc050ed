#!/usr/bin/env bats
# However a profiled program ends or makes children, it behaves as without us, and nothing is lost.
load runs

@test "what was measured before exec is in the same profile, whether or not the next is measured" {
    steps 10 thread exec steps 200 thread exec steps 3000
    equal "$(echo profile.*)" "profile.0.0.0 profile.0.0.1 profile.0.0.2"
    equal "$(calls work) $(calls main) $(filed work)" "3210 3 3212"
    adds_up
    no_records
    run -0 --separate-stderr steps 5 exec true
    equal "$(filed work)" 5
    run -0 --separate-stderr pprof
    equal "$stderr" ""
}

# bats test_tags=nosan
@test "a writer that nobody waits for any more ends, and cannot overwrite a later profile" {
    cp -a "$INSTALLED" copy
    # shellcheck disable=SC2016
    printf '%s\n' '#!/bin/sh' 'kill -9 $PPID; sleep 0.2; touch late' >copy/lib/corescope/tau_writer
    run -0 copy/bin/tau_exec true
    contains "$output" "did not write the profile"
    sleep 0.5
    [ ! -e late ]
}

@test "an exec that fails changes nothing" {
    run -137 steps 1 exec no-such-program 20 kill
    equal "$(shown work)" 21
    run -0 pprof
    contains "$output" "were killed"
}

@test "_exit gives a profile, and daemon() keeps both halves" {
    run -9 steps 4 _exit 9
    equal "$output$(calls work)" 4
    no_records
    steps 1 daemon 20 3>&-
    until [ -e profile.0.1.0 ]; do sleep 0.02; done
    equal "$(filed work)" 21
}

@test "a program that cleans or removes its folder still gets all of its profile" {
    PROFILEDIR=p steps 1 system 'rm p/*' 20 thread
    equal "$(filed work p)" 22
    PROFILEDIR=p/q steps 1 system 'rm -r p' 300
    equal "$(filed work p)" 301
    PROFILEDIR=p run -143 steps 1 system "rm -r p; kill \$PPID" await never
    equal "$(shown work p)" 1
}

@test "each kind of child has a profile of its own, with its parent's settings" {
    ways=(fork _Fork spawn)
    # The sanitizers do not survive these by themselves.
    [ -n "${TEST_CFLAGS:-}" ] || ways+=(clone)
    for way in "${ways[@]}"; do
        TAU_CALLPATH=1 steps 2 child "$way" 30
        equal "$way $(calls work) $(calls childs_work)" "$way 32 "
        child=$(find . -name 'profile.0.[1-9]*.0')
        equal "$way $(calls childs_work "$child") $(calls work "$child")" "$way 7 "
        grep -q '=> childs_work' "$child"
        no_records
    done
}

# bats test_tags=nosan
@test "the child of vfork leaves its parent's tree alone" {
    TAU_CALLPATH=1 steps 2 child vfork 30
    equal "$(calls work) $(calls become_true)" "32 "
    adds_up
}

# bats test_tags=nosan
@test "a program may end from a thread with the smallest stack" {
    printf 'BEGIN_EXCLUDE_LIST\nnothing\nEND_EXCLUDE_LIST\n' >select
    for setting in A=1 TAU_SELECT_FILE=select TAU_TRACK_MEMORY_FOOTPRINT=1; do
        run -0 env $setting steps small-stack
        equal "$output$(calls work profile.0.0.1)" 1
    done
    cc -O2 -D_GNU_SOURCE -pthread -o plain "$PROGRAMS/steps.c"
    run -0 tau_exec ./plain small-stack
    [ -s profile.0.0.1 ]
}

# bats test_tags=nosan
@test "a crash inside malloc ends as it would without us, and leaves a profile" {
    cc -O2 -D_GNU_SOURCE -pthread -o plain "$PROGRAMS/steps.c"
    run ./plain crash
    expected=$status
    between "$expected" 129 160
    TAU_TRACK_SIGNALS=1 run "-$expected" timeout -s KILL 20 steps 6 crash
    equal "$(calls work)" 6
    contains "$(head -2 profile.0.0.0)" "<name>Exit Status</name><value>$expected</value>"
}

@test "after jumps out of a signal handler, later calls are measured" {
    TAU_THROTTLE=0 steps jumps 9
    equal "$(calls work) $(calls main)" "9 1"
    cat >markers.c <<-'END'
		#include <likwid-marker.h>
		#include <setjmp.h>
		#include <signal.h>
		#include <unistd.h>
		static sigjmp_buf back;
		static void jump(int number) { siglongjmp(back, number); }
		int main(void) {
		    signal(SIGALRM, jump);
		    for (volatile int i = 0; i < 100; i++)
		        if (!sigsetjmp(back, 1))
		            for (ualarm(100, 0);;) { LIKWID_MARKER_START("x"); LIKWID_MARKER_STOP("x"); }
		    for (int i = 0; i < 9; i++) { LIKWID_MARKER_START("later"); LIKWID_MARKER_STOP("later"); }
		}
	END
    compile markers markers.c -DLIKWID_PERFMON -llikwid
    run -0 --separate-stderr likwid-perfctr -g OS -m -O ./markers
    equal "$(sed -n '/^TABLE,Region later/,$p' <<<"$output" | csv_value "call count" 2)" 9
}

# bats test_tags=nosan
@test "a program's own allocator may be instrumented" {
    cat >own.c <<-'END'
		#include <pthread.h>
		#include <string.h>
		static _Alignas(16) char pool[64 << 20];
		static size_t used;
		static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
		__attribute__((noinline)) void *carve(size_t size) {
		    used += (size + 31) & ~15UL;
		    return pool + sizeof pool - used;
		}
		void *malloc(size_t size) {
		    pthread_mutex_lock(&lock);
		    void *block = carve(size);
		    pthread_mutex_unlock(&lock);
		    return block;
		}
		void free(void *block) {}
		void *calloc(size_t count, size_t size) { return malloc(count * size); }
		void *realloc(void *old, size_t size) { return old ? memmove(malloc(size), old, size) : malloc(size); }
		void *volatile kept;
		__attribute__((noinline)) void *work(void *unused) { return kept = malloc(9); }
		int main(void) { pthread_t t; pthread_create(&t, 0, work, 0); return pthread_join(t, 0); }
	END
    tau_cc.sh -fno-builtin -pthread own.c -o own
    run -0 timeout -s KILL 20 ./own
    equal "$(calls work profile.0.0.1) $(calls carve profile.0.0.1)" "1 1"
    printf 'BEGIN_EXCLUDE_LIST\nmain\nEND_EXCLUDE_LIST\n' >select
    TAU_SELECT_FILE=select run -0 timeout -s KILL 20 ./own
    equal "$(calls main)$(calls work profile.0.0.1)" 1
}

# bats test_tags=nosan
@test "a program that ignores SIGCHLD, or may start no process, ends well and loses nothing" {
    run -0 bash -c 'trap "" CHLD; exec steps 3'
    equal "$output$(calls work)" 3
    cp "$BATS_FILE_TMPDIR/steps" .
    PROFILEDIR=limited run -0 as_ordinary_user bash -c 'ulimit -u 1; exec ./steps 8'
    contains "$output" "did not write the profile"
    equal "$(shown work limited)" 8
}

@test "the note on a child that was killed names it, and the gate passes" {
    run -0 --separate-stderr tau_exec bash -c 'exec 3>&2 2>/dev/null; steps kill; exec 2>&3'
    equal "$stderr" "TAU: the child process steps (node 0, context 1) did not exit normally, so \
its times are cut short"
    gate . .
}

@test "SIGPIPE ends a program as usual, with its whole time and no note" {
    pipeline() { tau_exec env --default-signal=PIPE bash -c "$1; exit \${PIPESTATUS[0]}"; }
    run -141 --separate-stderr pipeline 'yes | { read -r; sleep 0.2; }'
    equal "$output$stderr" ""
    no_records
    writer=$(grep -l '<value>[^<]*/yes</value>' profile.*)
    between "$(inclusive taupreload_main "$writer")" 200000 1e9
    run -0 --separate-stderr pprof
    equal "$stderr" ""
    run -141 env --default-signal=PIPE steps 3 system "kill -PIPE \$PPID" await never
    equal "$output$(calls work)" 3
    run -1 gate . .
    contains "$output" "exit status 141"
    run -0 env --ignore-signal=PIPE steps system "kill -PIPE \$PPID" 4
    equal "$(calls work)" 4
}

@test "a child that measures nothing is silent, and leaves no file" {
    echo '#include <stdlib.h>
        #include <sys/wait.h>
        #include <unistd.h>
        int main(void) { if (!fork()) exit(0); wait(0); }' >quiet.c
    compile quiet quiet.c
    run -0 tau_exec ./quiet
    equal "$output$(echo profile.*)" profile.0.0.0
    tau_exec -ebs ./quiet
    equal "$(echo profile.*)" "profile.0.0.0 profile.0.1.0"
}

# bats test_tags=nosan
@test "no helper of ours becomes the first process of the program's new PID namespace" {
    unshare -rpf true || skip "this machine allows no namespaces"
    run -0 tau_exec unshare -rp env -u LD_PRELOAD sh -c 'sh -c "echo \$\$"; true'
    equal "$output" 1
}

@test "what Fortran flushes at its end is counted" {
    printf 'real(8) :: x(700) = 1\nopen(9, file="data", access="stream")\nwrite(9) x\nend\n' >x.f90
    compile x x.f90
    tau_exec -io ./x
    equal "$(awk '/^"Bytes Written <file=data>"/ { print $(NF - 4) * $(NF - 1) }' profile.0.0.0)" 5600
}
