#!/usr/bin/env bats
# The hooks that go in after inlining.
load profile

export TAU_CALLPATH=1

needs_x86() {
    [ "$(uname -m)" = x86_64 ] || skip "only for x86-64 can GCC add exit hooks after inlining"
}

# optimise WRAPPER ARGUMENT...: builds in the test's own folder.
optimise() {
    local flags
    read -ra flags <<<"${TEST_CFLAGS:-}"
    "$1" -O3 -D_GNU_SOURCE -pthread "${flags[@]}" "${@:2}"
}

has_true_shapes() {
    ./app
    equal "$(calls inlined)" "${1:-}"
    equal "$(calls 'ends_in_a_call => leaf') $(calls leaf) $(calls 'shapes => twin')" "3 3 3"
    equal "$(calls cloned) $(calls has_cold_part) $(calls 'has_cold_part => rare')" "6 3 2"
    equal "$(child_calls shapes)" 16
    between "$(exclusive ends_in_the_library)" 19900 1e9
    adds_up
}

@test "inlined functions get no rows, and tail calls, clones and cold parts keep theirs" {
    needs_x86
    for flags in "" "-fno-pie -no-pie" "-fPIC -fno-plt -fcf-protection" "-flto" \
        "-mcmodel=large -fomit-frame-pointer"; do
        # shellcheck disable=SC2086
        optimise tau_cc.sh $flags -o app "$PROGRAMS/inlining.c"
        has_true_shapes
    done
    contains "$(nm app)" cloned.constprop
    contains "$(nm app)" has_cold_part.cold
    equal "$(echo *)" "app profile.0.0.0"
}

@test "a link with LTO keeps the hooks of either kind, without being told of it" {
    needs_x86
    optimise tau_cc.sh -flto -c "$PROGRAMS/inlining.c"
    optimise tau_cc.sh -o app inlining.o
    has_true_shapes
    optimise tau_cc.sh -optInlinedInst -flto -c "$PROGRAMS/inlining.c"
    optimise tau_cc.sh -o app inlining.o
    has_true_shapes 6
}

# bats test_tags=nosan
@test "Clang's hooks go in after inlining too" {
    # Clang's sanitizers do not mix with GCC's.
    for flags in "" "-flto -fuse-ld=gold"; do
        # shellcheck disable=SC2086
        TAU_CC=clang optimise tau_cc.sh $flags -o app "$PROGRAMS/inlining.c"
        has_true_shapes
    done
}

@test "an option, an include list or the compiler's own flag gives inlined functions their rows" {
    for option in -optInlinedInst -finstrument-functions -pg; do
        optimise tau_cc.sh $option -o app "$PROGRAMS/inlining.c"
        has_true_shapes 6
    done
    printf 'BEGIN_INCLUDE_LIST\ninlined\nEND_INCLUDE_LIST\n' >select.tau
    optimise tau_cc.sh -optTauSelectFile=select.tau -o app "$PROGRAMS/inlining.c"
    ./app
    equal "$(calls inlined) $(calls leaf)" "6 "
}

@test "code in Intel's syntax still builds" {
    needs_x86
    optimise tau_cc.sh -masm=intel -o app "$PROGRAMS/inlining.c"
    has_true_shapes 6
}

@test "a GCC that has no exit hooks after inlining leaves out the headers" {
    command -v aarch64-linux-gnu-gcc || skip "needs GCC for arm64"
    run -0 env TAU_CC=aarch64-linux-gnu-gcc tau_cc.sh -tau:show -O2 -c a.c
    contains "$output" " -finstrument-functions "
    contains "$output" "exclude-file-list=/usr/include/"
}

@test "all arguments and results pass the hooks, whatever these do" {
    needs_x86
    optimise tau_cc.sh -o app "$PROGRAMS/registers.c"
    for setting in TAU_THROTTLE=0 TAU_THROTTLE_NUMCALLS=10 TAU_TRACE=1 TAU_SAMPLING=1 \
        TAU_TRACK_HEAP=1 TAU_METRICS=CPU_TIME; do
        run -0 --separate-stderr env "$setting" TAU_PROFILE=1 ./app
        equal "$output" ""
    done
    equal "$(calls extended) $(calls 'outer => nested.0') $(calls 'nested.0 => twice')" \
        "3000 6000 12000"
    optimise tau_cc.sh -foptimize-sibling-calls -Wl,-z,lazy -o app "$PROGRAMS/registers.c"
    run -0 ./app
    equal "$output" ""
}

# bats test_tags=nosan
@test "a small stack, a signal handler's stack and pthread_exit() keep the tree true" {
    # A sanitizer needs larger stacks.
    optimise tau_cc.sh -o app "$PROGRAMS/inlining.c"
    ./app stacks
    equal "$(calls 'stacks => on_signal') $(calls 'stacks => twin')" "1 1"
    equal "$(calls 'on_signal => leaf' profile.0.0.1) $(calls quit profile.0.0.1)" "1 1"
    equal "$(child_calls on_small_stack profile.0.0.1)" 4
    adds_up profile.0.0.1
}

@test "functions that overlap a timer end when they return" {
    optimise tau_cc.sh -o app "$PROGRAMS/inlining.c"
    run -0 likwid-perfctr -C 0 -g TIME --functions -O ./app overlaps
    contains "$output" "overlapping timers"
    equal "$(csv_value starts_timer 2 <<<"$output") $(csv_value stops_timer 2 <<<"$output")" "1 13"
    before_sleep=$(csv_value overlaps 3 <<<"$output" | awk '{ print $1 - 0.199 }')
    between "$(csv_value starts_timer 3 <<<"$output")" 0 "$before_sleep"
    between "$(csv_value stops_timer 3 <<<"$output")" 0 "$before_sleep"
    ./app overlaps
    equal "$(calls starts_timer) $(calls stops_timer) $(calls timer)" "1 13 1"
    adds_up
}

write_thrower() {
    cat >thrower.cpp <<'END'
__attribute__((noinline)) void inner(int number) { if (number % 2) throw number; }
void outer(int number) { inner(number); }
END
    cat >catcher.cpp <<'END'
#include <unistd.h>
void outer(int);
int main()
{
    for (int i = 0; i < 10; i++)
        try { outer(i); } catch (int) { usleep(10000); }
}
END
}

@test "an exception ends the functions that it leaves, at once" {
    write_thrower
    for flags in "" -flto -static-libstdc++; do
        optimise tau_cxx.sh $flags -o app thrower.cpp catcher.cpp
        ./app
        equal "$(calls 'inner(int)') $(child_calls 'inner(int)')" "10 0"
        between "$(exclusive main)" 49900 1e9
    done
}

@test "a library's functions end although a plain program catches their exceptions" {
    write_thrower
    optimise tau_cxx.sh -shared -fPIC -o libthrower.so thrower.cpp
    optimise g++ -o app catcher.cpp "$PWD/libthrower.so"
    ./app
    equal "$(calls '.TAU application => outer(int)') $(calls 'outer(int) => inner(int)')" "10 10"
    between "$(exclusive '.TAU application')" 49900 1e9
    needs_x86
    sed -i '1i #include <vector>' thrower.cpp
    sed -i 's/throw number/std::vector<int>().at(number)/' thrower.cpp
    sed -i 's/catch (int)/catch (...)/' catcher.cpp
    optimise tau_cxx.sh -shared -fPIC -o libthrower.so thrower.cpp
    optimise g++ -o app catcher.cpp "$PWD/libthrower.so"
    ./app
    equal "$(calls '.TAU application => outer(int)') $(child_calls 'inner(int)')" "10 0"
}

hooks_in() { objdump -d --disassemble="$1" app | grep -cE 'call.*(Tau_hook|__return__|cyg_prof)'; }

without_headers() {
    needs_x86
    echo '__attribute__((noinline)) inline int own(int x) { asm(""); return x; }' >own.h
    cat >main.cpp <<'END'
#include "own.h"
#include <map>
extern "C" __attribute__((noinline)) int dropped(int x) { asm(""); return x; }
extern "C" __attribute__((noinline)) int kept(int x) { asm(""); return x; }
std::map<int, int> map;
int main(int count, char **) { map[count] = own(count) + dropped(count) + kept(count); }
END
    printf 'BEGIN_EXCLUDE_LIST\ndropped\nEND_EXCLUDE_LIST\n' >select.tau
    optimise tau_cxx.sh -fno-inline -optTauSelectFile=select.tau -o app main.cpp
    ./app
    equal "$(rows | cut -d'|' -f1 | grep -v '=>\|_GLOBAL_\|_init' | sort | xargs)" \
        ".TAU application kept main"
    equal "$(hooks_in kept) $(hooks_in dropped) $(hooks_in _Z3owni)" "2 0 0"
    optimise tau_cxx.sh -fno-inline -optHeaderInst -c main.cpp
    optimise tau_cxx.sh -o app main.o "$@"
    ./app
    equal "$(calls 'own(int)')" 1
    omits std:: rows
}

@test "the link takes out the hooks of headers and of excluded routines" {
    without_headers
}

# bats test_tags=nosan
@test "it does so for Clang too" {
    # Clang's sanitizers do not mix with GCC's.
    TAU_CXX=clang++ without_headers -optHeaderInst
}

# bats test_tags=nosan
@test "IFUNC resolvers run, also while the loader relocates a library" {
    # A sanitizer's own checks cannot run that early.
    needs_x86
    cat >kernels.c <<'END'
__attribute__((noinline)) static void step(void) { __asm__(""); }
__attribute__((noipa)) static int choice(void) { return 1; }
static void (*pick(void))(void) { return choice() ? step : 0; }
static void kernel(void) __attribute__((ifunc("pick")));
__attribute__((target_clones("sse4.2", "default"))) void versions(void) { step(); }
void (*volatile table[])(void) = {kernel, versions};
void run(void) { table[0](); table[1](); }
END
    echo 'void run(void); int main(void) { run(); }' >main.c
    optimise tau_cc.sh -shared -fPIC -o libkernels.so kernels.c
    for inputs in "$PWD/libkernels.so" kernels.c "kernels.c -fno-pie -no-pie -Wl,-z,now"; do
        # shellcheck disable=SC2086
        optimise tau_cc.sh -o app main.c $inputs
        ./app
        equal "$(calls step) $(child_calls run)" "2 2"
    done
}

@test "Fortran's contained procedures and OpenMP's regions get their own calls" {
    cat >app.f90 <<'END'
module work
contains
  subroutine host(total)
    integer :: total, i
    do i = 1, 3
      call guest()
    end do
    !$omp parallel num_threads(1)
    call leaf(total)
    !$omp end parallel
  contains
    subroutine guest()
      call leaf(total)
      call leaf(total)
    end subroutine
  end subroutine
  subroutine leaf(total)
    integer :: total
    total = total + 1
  end subroutine
end module
program app
  use work
  integer :: total = 0
  call host(total)
  print '(i0)', total
end program
END
    optimise tau_f90.sh -fopenmp -fno-inline -o app app.f90
    equal "$(./app)" 7
    equal "$(calls work::host) $(calls 'work::host => guest') $(calls 'guest => work::leaf')" "1 3 6"
    equal "$(calls work::leaf)" 7
}

@test "the hooks from before inlining follow jumps, throttling and deep recursion too" {
    build tau_cc.sh early calls.c -optInlinedInst -finline -ldl
    early jumps
    equal "$(calls dive) $(calls 'jumps => dive') $(calls 'jumps => tiny')" "200 50 1"
    TAU_THROTTLE=0 early alarms
    equal "$(calls factorial) $(calls alarms)" "100 1"
    TAU_THROTTLE_PERCALL=1000 early hot
    equal "$(calls 'tiny [THROTTLED]') $(calls 'tiny [UNTIMED]')" "100001 1399999"
    TAU_CALLPATH=0 TAU_THROTTLE=0 early branches
    equal "$(calls left) $(calls right)" "$((2 ** 21)) $((2 ** 21 - 1))"
}
