# tau_exec on serial programs: the command, threads, -io and -memory.
load exec

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    compile threads "$PROGRAMS/threads.c"
    compile files "$PROGRAMS/files.c" -O0
    compile fortified "$PROGRAMS/files.c" -D_FORTIFY_SOURCE=2 -D_FILE_OFFSET_BITS=64
    seq 30000 >numbers
}

# at LABEL: how an event names the line of heap.cpp that has this comment.
at() {
    echo "<file=$PROGRAMS/heap.cpp, line=$(grep -n "// $1\$" "$PROGRAMS/heap.cpp" | cut -d: -f1)>"
}

# bats test_tags=nosan
@test "main and each thread are timed, and the exit status is the program's" {
    run -42 --separate-stderr tau_exec -T serial,pthread threads
    equal "$output$stderr" "$(nproc)"
    equal "$(calls taupreload_main) $(calls pthread_create) $(calls pthread_join)" "1 3 3"
    equal "$(calls '[PTHREAD] returns' profile.0.0.1)" 1
    equal "$(calls '[PTHREAD] exits' profile.0.0.2)" 1
    equal "$(calls '[PTHREAD] is_cancelled' profile.0.0.3)" 1
    adds_up
    no_records
}

# bats test_tags=nosan
@test "threads are pinned and named, whether likwid-pin comes first or second" {
    run -42 likwid-pin -q -c N:0 tau_exec threads
    equal "$output $(calls '[PTHREAD] returns' profile.0.0.1)" "1 1"
    rm profile.*
    run -42 tau_exec likwid-pin -q -c N:0 threads
    equal "$output $(calls '[PTHREAD] returns' profile.0.0.1)" "1 1"
}

@test "what cannot be run or is not supported is refused by name" {
    run -127 tau_exec no-such-program
    run -126 tau_exec "$BATS_FILE_TMPDIR/numbers"
    for option in -cupti -rocm -l0 -opencl -openacc -syscall -monitoring -memory_debug; do
        run -1 tau_exec "$option" touch started
        contains "$output" "tau_exec: $option is not supported"
    done
    for option in -ebs_period=0 -ebs_resolution=loop -loadlib=./missing.so; do
        run -1 tau_exec "$option" touch started
        contains "$output" "${option%=*}: "
    done
    TAU_TRACE=on TAU_TRACE_FORMAT=tau run -1 tau_exec touch started
    contains "$output" "TAU_TRACE_FORMAT=tau (.trc files) is not supported"
    echo 'int main(void) { return 0; }' | cc -static -x c -o static -
    run -1 tau_exec ./static
    contains "$output" "statically linked"
    [ ! -e started ]
}

# shellcheck disable=SC2016 # the dollars are text
@test "-s prints a command that does the same, and -gdb has the debugger run it" {
    cc -shared -fPIC -o extra.so "$PROGRAMS/slow_clock.c"
    run -0 tau_exec -s -ebs_period=500 -ebs_unwind -loadlib=extra.so touch 'a $b'
    for part in TAU_SAMPLING=1 TAU_EBS_PERIOD=500 TAU_EBS_UNWIND=1 "$(pwd -P)/extra.so"; do
        contains "$output" "$part"
    done
    equal "$(ls)" extra.so
    omits mpi tau_exec -s -T serial true
    eval "$(tau_exec -s touch 'a $b')"
    [ -e 'a $b' ]
    [ -e profile.0.0.0 ]

    printf '#!/bin/sh\n[ -z "$LD_PRELOAD" ] && [ "$1" = --args ] && shift && exec "$@"\n' >gdb
    chmod +x gdb
    PATH=$PWD:$PATH PROFILEDIR=debugged tau_exec -gdb true
    [ -e debugged/profile.0.0.0 ]
}

# bats test_tags=nosan
@test "a moved tree works, also under a name with a blank" {
    cp -a "$INSTALLED" "my tree"
    env -u LD_LIBRARY_PATH TAU_TRACE=1 "my tree/bin/tau_exec" -io -memory cat /dev/null 2>errors
    equal "$(<errors)" ""
    contains "$(summary traces.otf2)" "region|0.0|read()  |"
}

# bats test_tags=nosan
@test "-io counts the calls and bytes of each file" {
    for program in files fortified; do
        run -0 --separate-stderr tau_exec -io "$program"
        equal "$output$stderr" 12345
        equal "$(event 'Bytes Written <file=raw.bin>')" "13 42060"
        equal "$(event 'Bytes Read <file=raw.bin>')" "2 1500"
        equal "$(event 'Bytes Written <file=text.txt>' | cut -d' ' -f2)" 121
        equal "$(event 'Bytes Read <file=text.txt>')" "5 121"
        equal "$(event 'Bytes Written <file=stdout>') $(event 'Bytes Read <file=pipe>')" "1 6 1 7"
        equal "$(event 'Bytes Read')" "8 1628"
        equal "$(event 'Bytes Written <file=raw.bin> : taupreload_main => write()  ')" "10 40960"
        equal "$(calls 'write()  ') $(group 'write()  ')" "12 TAU_WRITE"
        equal "$(calls 'fsync()  ') $(calls 'fopen()  ') $(child_calls 'read()  ')" "1 1 0"
        rm raw.bin
    done
    # The one writev() took no longer than its timer says.
    bandwidth=$(event_maximum 'Write Bandwidth (MB/s) <file=raw.bin> : taupreload_main => writev()  ')
    between "$(awk "BEGIN { print 1000 / $bandwidth }")" 0.01 "$(inclusive 'writev()  ')"
}

# bats test_tags=nosan
@test "-io gives a read's bandwidth from the time that it waited" {
    cat >waits.c <<-'END'
		#include <sys/timerfd.h>
		#include <unistd.h>
		int main(void)
		{
		    int timer = timerfd_create(CLOCK_MONOTONIC, 0);
		    timerfd_settime(timer, 0, &(struct itimerspec){.it_value.tv_nsec = 200000000}, 0);
		    return read(timer, (char[8]){0}, 8) != 8;
		}
	END
    cc -o waits waits.c
    tau_exec -io ./waits
    bandwidth=$(event_maximum 'Read Bandwidth (MB/s)')
    between "$(awk "BEGIN { printf \"%d\", 8 / $bandwidth }")" 50000 "$(inclusive 'read()  ')"
}

@test "gzip, sort and python3 give the same output, and their bytes are those of the files" {
    cp "$BATS_FILE_TMPDIR/numbers" .
    size=$(stat -c %s numbers)
    options=(-io -memory)
    [ -z "${TEST_CFLAGS:-}" ] || options=(-io)

    tau_exec "${options[@]}" gzip -k numbers
    gzip -dc numbers.gz | cmp - numbers
    equal "$(events | awk -F'|' '$1 ~ /^Bytes Read <file=.*numbers>$/ { print $3 }')" "$size"
    equal "$(event 'Bytes Written' | cut -d' ' -f2)" "$(stat -c %s numbers.gz)"

    tau_exec "${options[@]}" sort -r numbers >sorted
    sort -r numbers | cmp - sorted
    equal "$(event 'Bytes Written <file=stdout>')" "30000 $size"

    run -3 tau_exec "${options[@]}" "$(python)" -c 'if 1:
        import subprocess, sys
        with open("out.bin", "wb", buffering=0) as out:
            out.write(bytes(1000))
            subprocess.run(["echo", "child"])
            out.write(bytes(234))
        sys.exit(3)'
    equal "$output $(event 'Bytes Written <file=out.bin>')" "child 2 1234"
}

# bats test_tags=nosan
@test "-memory finds allocations, the high-water mark and each leak's line" {
    compile heap "$PROGRAMS/heap.cpp" -O0 -w
    run -0 --separate-stderr tau_exec -memory ./heap
    equal "$output$stderr" "done"
    leak='MEMORY LEAK! Heap Allocate'
    equal "$(events | grep LEAK | cut -d'|' -f1-3 | sort)" "$(sort <<-END
		$leak $(at three)|3|3000
		$leak $(at strdup)|1|7
		$leak $(at new)|1|200
		$leak $(at realloc)|1|70
		$leak $(at asprintf)|1|6
	END
    )"
    equal "$(event "Heap Allocate $(at aligned)") $(event "Heap Free $(at free)")" "1 128 1 128"
    equal "$(event "Heap Allocate $(at threads)" profile.0.0.3)" "500 12000"
    between "$(event_maximum 'Heap High-Water Mark (KB)')" 51200 51220
    between "$(event_maximum 'Increase in Heap Memory (KB) : taupreload_main')" 3 20
    between "$(event_maximum 'Memory Footprint (VmRSS) (KB)')" 500 1e6
    between "$(event_maximum 'Memory Headroom Left (MB)')" 1 1e9
    equal "$(events profile.0.1.0 | grep LEAK)" "$leak $(at churn)|1000|64000|64"
}

# bats test_tags=nosan
@test "TAU_TRACK_HEAP works without the wrappers, and TAU_TRACK_MEMORY_LEAKS brings them in" {
    # The C library maps the first block by itself, and takes the second from its heap.
    printf '#include <stdlib.h>\nint main(void) { return !malloc(983040) + !malloc(65536); }\n' >leak.c
    cc -w -o leak leak.c
    TAU_TRACK_HEAP=1 tau_exec ./leak
    between "$(event_maximum 'Increase in Heap Memory (KB) : taupreload_main')" 1024 1032
    TAU_TRACK_MEMORY_LEAKS=1 tau_exec ./leak
    equal "$(event 'MEMORY LEAK! Heap Allocate <routine=main>')" "2 1048576"
}

@test "the program does not see the profiler's signal handlers" {
    cat >asks.c <<-'END'
		#include <signal.h>
		int main(void) { return signal(SIGTERM, SIG_IGN) || signal(SIGUSR1, SIG_IGN); }
	END
    for standard in c11 gnu11; do
        cc -std=$standard -o asks asks.c
        tau_exec ./asks
    done
    tau_exec "$(python)" -c 'if 1:
        from signal import *
        signal(SIGTERM, signal(SIGTERM, print))
        assert getsignal(SIGTERM) == getsignal(SIGUSR2) == SIG_DFL'
}

# bats test_tags=nosan
@test "-io does not take the making of a child's record for the program's calls" {
    cat >forks.c <<-'END'
		#include <sys/wait.h>
		#include <unistd.h>
		int main(int argc, char **argv) { if (argc > 1) close(-1); fork(); wait(0); }
	END
    cc -o forks forks.c
    run -0 tau_exec -io ./forks
    equal "$output" ""
    tau_exec -io ./forks closing
    equal "$(calls 'close()  ')" 1
}

# bats test_tags=nosan
@test "the program's limit on file size does not kill it, and its record stays" {
    run -0 tau_exec bash -c 'ulimit -f 0; true'
    contains "$output" "File too large"
    equal "$(find . -name '*profile*')" ""
    contains "$(pprof)" taupreload_main
    # The notes cannot be written either.
    run -0 tau_exec bash -c 'exec 2>errors; ulimit -f 0; /bin/true; echo $?'
    equal "$output" 0
}

# bats test_tags=nosan
@test "a second run of a script replaces the profiles of the programs that the first one started" {
    for metrics in TIME TIME TIME,CPU_TIME TIME,CPU_TIME; do
        # The last program takes the shell's place, and is no new run.
        TAU_METRICS=$metrics PROFILEDIR=$metrics tau_exec bash -c '/bin/echo; exec /bin/true'
    done
    for folder in TIME TIME,CPU_TIME/MULTI__{,CPU_}TIME; do
        equal "$(grep -l '<value>/bin/echo<' "$folder"/profile.* | wc -l)" 1
    done
}
