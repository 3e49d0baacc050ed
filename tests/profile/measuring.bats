#!/usr/bin/env bats
load profile
load ../perfctr/machine

setup_file() {
    build tau_cc.sh app calls.c -ldl
}

@test "functions get their calls, names, files and lines, and the totals add up" {
    run -0 app basic
    equal "$output" "errno kept"
    equal "$(ls)" profile.0.0.0
    equal "$(calls tiny) $(calls ti) $(child_calls ti) $(calls .TAU\ application)" "6 3 6 1"
    equal "$(group main) $(group .TAU\ application)" "TAU_DEFAULT TAU_UTILITY"
    line=$(grep -n '^static void nap' "$PROGRAMS/calls.c" | cut -d: -f1)
    grep -qF "\"nap [{$PROGRAMS/calls.c} {$line,0}]\" 1 0 " profile.0.0.0
    between "$(inclusive nap)" 19900 1e9
    contains "$(head -2 profile.0.0.0)" "<name>Command Line</name><value>app basic</value>"
    adds_up
}

@test "the files are as Hatchet needs them: an integer root first, and the same rows for each metric" {
    TAU_METRICS=TIME,LOGICAL_CLOCK TAU_CALLPATH=1 TAU_CALLPATH_DEPTH=100 app threads
    for file in MULTI__*/profile.0.0.[0-3]; do
        sed -n 3p "$file" | grep -E '^"\.TAU application"( [0-9]+){5} GROUP='
        equal "$(rows "$file" | sed -n 's/ => .*//p' | sort -u)" ".TAU application"
        equal "$(cut -d'"' -f2 -s "$file")" "$(cut -d'"' -f2 -s "MULTI__TIME/${file#*/}")"
    done
}

@test "only the outermost call of a recursion is inclusive" {
    TAU_METRICS=LOGICAL_CLOCK app basic
    equal "$(calls factorial) $(child_calls factorial)" "5 4"
    equal "$(inclusive factorial) $(exclusive factorial)" "9 9"
}

# bats test_tags=nosan
@test "a recursion with millions of paths has bounded memory and exact calls" {
    # A sanitizer needs more address space.
    ulimit -v 600000
    TAU_THROTTLE=0 run -0 app branches
    contains "$output" "recursion has made 200000 call paths"
    equal "$(calls left) $(calls right) $(child_calls branches)" "$((2 ** 21)) $((2 ** 21 - 1)) 2"
    adds_up
}

@test "call paths keep their innermost frames" {
    TAU_CALLPATH=on app basic
    equal "$(calls 'ti => tiny') $(group 'ti => tiny')" "6 TAU_CALLPATH"
    TAU_CALLPATH=1 TAU_CALLPATH_DEPTH=3 app basic
    equal "$(calls 'basic => ti => tiny')" 6
    equal "$(calls 'factorial => factorial => factorial')" 3
}

@test "throttling keeps the count exact, with the untimed calls apart" {
    TAU_THROTTLE_PERCALL=1000 app hot
    equal "$(calls 'tiny [THROTTLED]') $(calls 'tiny [UNTIMED]')" "100001 1399999"
    adds_up
    TAU_THROTTLE=0 app hot
    equal "$(calls tiny)" 1500000
    TAU_THROTTLE_NUMCALLS=2 TAU_THROTTLE_PERCALL=1e9 app basic
    equal "$(calls 'tiny [THROTTLED]') $(calls 'tiny [UNTIMED]')" "3 3"
}

@test "tau_reduce turns a profile into a select file that drops the small routines" {
    TAU_THROTTLE_PERCALL=1000 app hot
    echo 'numcalls > 1000000 & usecs/call < 1000' >rules
    pprof -d | tau_reduce -f - -r rules -o select.tau
    equal "$(grep -v '^#' select.tau | xargs)" "BEGIN_EXCLUDE_LIST tiny END_EXCLUDE_LIST"
    TAU_SELECT_FILE=select.tau app hot
    omits tiny rows
    equal "$(calls nap)" 1
}

@test "an excluded routine's callees belong to its caller" {
    printf 'BEGIN_EXCLUDE_LIST\r\n\tti\r\nfact#\r\nEND_EXCLUDE_LIST\r\n' >select.tau
    TAU_CALLPATH=1 TAU_SELECT_FILE=select.tau app basic
    equal "$(calls ti)$(calls factorial) $(calls 'basic => tiny')" " 6"
}

@test "longjmp ends the functions that it skips" {
    TAU_CALLPATH=1 app jumps
    equal "$(calls dive) $(calls 'jumps => dive') $(calls 'jumps => tiny')" "200 50 1"
    between "$(exclusive jumps)" 19900 1e9
    adds_up
}

@test "measuring goes on after a signal handler has jumped out of a hook" {
    TAU_THROTTLE=0 app alarms
    equal "$(calls factorial) $(calls alarms)" "100 1"
    between "$(inclusive tiny)" 0.001 "$(inclusive alarms)"
}

# bats test_tags=tsan
@test "each thread has a file, also one that is alive at exit" {
    app threads
    equal "$(calls tiny profile.0.0.1) $(calls tiny profile.0.0.2)" "20 40"
    equal "$(calls lingerer profile.0.0.3)" 1
    between "$(inclusive lingerer profile.0.0.3)" 19900 1e9
    adds_up profile.0.0.3
}

@test "forked children have files and totals of their own, even after _exit" {
    app forks
    equal "$(calls ti) $(calls ti profile.0.1.0) $(calls ti profile.0.2.0)" "1 10 20"
    no_records
}

@test "functions of libraries that were loaded and unloaded keep their names" {
    for name in first second; do
        build tau_cc.sh "$PWD/$name.so" plugin.c -shared -fPIC -DSTEP="step_$name"
    done
    app plugins
    equal "$(calls step_first) $(calls step_second)" "2 3"
    compile plain "$PROGRAMS/calls.c" -ldl
    PROFILEDIR=p ./plain plugins
    equal "$(calls step_first p/profile.0.0.0) $(calls step_second p/profile.0.0.0)" "2 3"
}

@test "a library is measured in a plain program, even one without PIE that takes its addresses" {
    build tau_cc.sh "$PWD/libstep.so" plugin.c -shared -fPIC
    echo 'void entry(int), (*volatile call)(int); int main() { call = entry; call(2); }' >main.c
    compile main main.c -fno-pie -no-pie "$PWD/libstep.so"
    ./main
    equal "$(calls entry) $(calls step)" "1 2"
}

# bats test_tags=nosan
@test "a library is measured when Python loads it" {
    # A sanitizer cannot be loaded that late.
    build tau_cc.sh "$PWD/step.so" plugin.c -shared -fPIC -flto
    python3 -c 'import ctypes; ctypes.CDLL("./step.so").entry(3)'
    equal "$(calls entry) $(calls step)" "1 3"
}

# bats test_tags=nosan
@test "each metric has its folder, and an unknown one is dropped" {
    # ASan's shadow memory would fault too.
    TAU_METRICS=TIME:PAPI_NATIVE_page-faults:CPU_TIME:NO_SUCH run -0 app faults
    contains "$output" NO_SUCH
    equal "$(echo *)" "MULTI__CPU_TIME MULTI__PAPI_NATIVE_page-faults MULTI__TIME"
    between "$(inclusive touch MULTI__PAPI_NATIVE_page-faults/profile.0.0.0)" 4000 4010
    between "$(exclusive faults MULTI__PAPI_NATIVE_page-faults/profile.0.0.0)" 0 20
    between "$(inclusive touch MULTI__CPU_TIME/profile.0.0.0)" 100 \
        "$(inclusive main MULTI__TIME/profile.0.0.0 | awk '{ print $1 * 1.1 }')"
    COUNTER1=page-faults app faults
    equal "$(head -1 profile.0.0.0)" "4 templated_functions_MULTI_page-faults"
}

@test "PROFILEDIR is created, and an unusable one is reported at the start" {
    PROFILEDIR="a b/deep/er" app basic
    equal "$(calls ti "a b/deep/er/profile.0.0.0")" 3
    touch file
    PROFILEDIR=file/x run -137 app die 9
    contains "$output" "cannot create PROFILEDIR file/x: Not a directory"
    mkdir -m 555 closed
    cp "$BATS_FILE_TMPDIR/app" .
    PROFILEDIR=closed run -0 as_ordinary_user ./app basic
    contains "${lines[0]}" "cannot write to PROFILEDIR $PWD/closed: Permission denied"
}

@test "tau.conf overrides the environment, and bad settings are named" {
    printf '\xef\xbb\xbf# mine\r\n TAU_CALLPATH = yes # why not\r\nPROFILEDIR="out"\r\nstray\r\n' >tau.conf
    TAU_CALLPATH=0 TAU_THROTTLE_NUMCALLS=many TAU_COMPENSATE=1 run -0 app basic
    equal "$(calls 'ti => tiny' out/profile.0.0.0)" 6
    contains "$output" "tau.conf:4: ignored"
    contains "$output" "TAU_THROTTLE_NUMCALLS=many is not a number"
    contains "$output" "TAU_COMPENSATE is not supported"
}

@test "a killed job yields its profile, and keeps its record through later runs" {
    run -137 app die 9
    run -0 pprof
    contains "$output" " tiny"
    run -0 tau_recover .
    contains "$output" "wrote the profile files to ./recovered"
    equal "$(calls tiny recovered/profile.0.0.0)" 2
    run -143 app die 15
    tau_recover -o second .
    between "$(inclusive die second/profile.0.0.0)" 19900 1e9
    app basic
    equal "$(find . -name '*.live' | wc -l)" 2
    run -0 pprof
    lacks "$output" " die"
}

# bats test_tags=nosan
@test "TAU_TRACK_SIGNALS writes the profile and the stack at a crash" {
    # ASan handles the signal itself.
    ulimit -c 0
    TAU_TRACK_SIGNALS=1 run -139 app die 11
    equal "$(calls tiny)" 2
    contains "$(head -2 profile.0.0.0)" "[$PROGRAMS/calls.c:"
    no_records
}

@test "SIGUSR1 dumps and SIGUSR2 toggles, unless the program takes them" {
    run -0 app signals
    contains "$output" "children -1"
    contains "$output" "measuring is off"
    equal "$(calls ti first) $(calls signals first) $(calls ti)" "1 1 2"
    run -0 app own_signal
    equal "$output" "handled 1"
}

@test "the XML containers are well formed, and replace an earlier run's" {
    echo stale >tauprofile.xml
    touch -d yesterday tauprofile.xml
    TAU_PROFILE_FORMAT=merged app threads
    { echo '<all>' && cat tauprofile.xml && echo '</all>'; } >all.xml
    equal "$(xmllint --xpath 'count(/all/profile_xml/profile/interval_data)' all.xml)" 4
    omits stale cat all.xml
    TAU_PROFILE_FORMAT=none app basic
    equal "$(echo *)" "all.xml tauprofile.xml"
}

@test "--functions adds up threads on one CPU only if one follows the other" {
    cat >crowd.c <<'END'
#include <pthread.h>
#include <unistd.h>
static void *together(void *unused) { usleep(200000); return unused; }
static void *apart(void *unused) { usleep(100000); return unused; }
int main(void)
{
    pthread_t threads[3];
    for (int i = 0; i < 3; i++) pthread_create(&threads[i], 0, together, 0);
    for (int i = 0; i < 3; i++) pthread_join(threads[i], 0);
    for (int i = 0; i < 3; i++) pthread_create(threads, 0, apart, 0), pthread_join(*threads, 0);
}
END
    COMPILER=tau_cc.sh compile crowd crowd.c
    run -0 likwid-perfctr -C 0 -g TIME --functions -O ./crowd
    between "$(csv_value together 3 <<<"$output")" 0.2 0.39
    between "$(csv_value apart 3 <<<"$output")" 0.3 0.59
    between "$(csv_value ".TAU application" 3 <<<"$output")" 0.5 0.9
}

# bats test_tags=nosan
@test "likwid-perfctr --functions gives a group's events for each function" {
    # ASan's shadow memory would fault too.
    run -0 likwid-perfctr -C 0 -g page-faults --functions --save run.jsonl app faults
    contains "$output" touch
    equal "$(ls)" run.jsonl
    run -0 likwid-report -O run.jsonl
    between "$(sed '/exclusive/q' <<<"$output" | csv_value faults 4)" 4000 4030
    between "$(sed '1,/exclusive/d' <<<"$output" | csv_value faults 4)" 0 20
    contains "$(pprof run.jsonl)" "run.jsonl (Custom: page-faults)"
}

@test "socket-wide counters are read only for the functions that a select file names" {
    needs_fake_machine
    fake_power 0
    fake_topology "pack:1 core:1 pu:1"
    measure=(with_fake_machine likwid-perfctr -C 0 -g PWR_PKG_ENERGY:PWR0 --functions -O app basic)
    run -0 "${measure[@]}"
    equal "$(csv_value nap 4 <<<"$output")" -
    contains "$output" "include list of TAU_SELECT_FILE"
    printf 'BEGIN_INCLUDE_LIST\nnap\nEND_INCLUDE_LIST\n' >select.tau
    TAU_SELECT_FILE=select.tau run -0 "${measure[@]}"
    between "$(csv_value nap 4 <<<"$output")" 1.99 1e9
    TAU_METRICS=ENERGY with_fake_machine app basic
    equal "$(rows | cut -d'|' -f1)" ".TAU application"
    between "$(exclusive ".TAU application")" 1.99 1e9
}

# bats test_tags=nosan
@test "each thread of each MPI rank has its file" {
    # The MPI library leaks.
    TAU_MAKEFILE=$INSTALLED/lib/Makefile.tau-mpi-openmp build tau_cc.sh hybrid hybrid.c -fopenmp
    PROFILEDIR=run1 mpirun --oversubscribe -np 2 hybrid
    cd run1
    equal "$(for id in 0.0.0 0.0.1 1.0.0 1.0.1; do calls work "profile.$id"; done | xargs)" \
        "1 2 11 12"
    run -0 pprof -s
    contains "$(grep -m1 ' work' <<<"$output")" " 26 "
}

@test "a rebuilt program does not lend its names to the old one's addresses" {
    cat >self.c <<-'END'
		#include <signal.h>
		#include <stdio.h>
		#include <unistd.h>
		void NAME(void) { rename("new", "self"); }
		int main(int argc, char **argv) { NAME(); if (argc > 1) kill(getpid(), 9); }
	END
    read -ra flags <<<"${TEST_CFLAGS:-}"
    for name in old new; do
        tau_cc.sh "${flags[@]}" -Wl,--build-id -DNAME="is_$name" -o $name self.c
    done
    cp old self
    run -137 ./self killed
    run -0 tau_recover .
    contains "$output" "self was rebuilt"
    run -0 pprof
    contains "$output" "self+0x"
    lacks "$output" is_new
    mv self new && mv old self
    run -0 ./self
    equal "$output$(calls is_old)$(calls is_new)" 1
}

@test "TAU_PROFILE_EXIT stops the open timers and writes the profile" {
    cat >exits.c <<-'END'
		#include <TAU.h>
		#include <stdio.h>
		void later(void) { rename("profile.0.0.0", "first"); }
		int main(void) { TAU_START("open"); TAU_PROFILE_EXIT("why"); later(); }
	END
    read -ra flags <<<"${TEST_CFLAGS:-}"
    tau_cc.sh "${flags[@]}" -o exits exits.c
    run -0 ./exits
    equal "$output" ""
    equal "$(calls open first) $(calls open) $(child_calls open) $(calls later)" "1 1 0 1"
    adds_up
}
