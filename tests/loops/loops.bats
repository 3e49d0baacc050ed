#!/usr/bin/env bats
# The hot loops of kernels whose work is known.
load ../sampling/sampling

# The shares come from samples, and now and then lie beyond their bounds by chance.
# shellcheck disable=SC2034
BATS_TEST_RETRIES=2

# The counts of one iteration assume SSE2 and no unrolling, unless a test says otherwise.
setup() {
    needs_perf_event
    [ "$(uname -m)" = x86_64 ] || skip "the expected widths are those of x86-64"
    cd "$BATS_TEST_TMPDIR" || return
}

# build COMPILER SOURCE FLAG...
build() {
    source=$BATS_TEST_DIRNAME/programs/$2
    "$1" -fno-math-errno "${@:3}" -o kernels "$source" -lm
}

sample() {
    rm -f profile.*
    tau_exec -ebs -ebs_period=250 "$@" >spent
    likwid-report --findings . -o findings.json
}

# of NAME FILTER: of the hottest loop whose routine has that in its name.
of() { jq -r --arg name "$1" "[.loops[] | select(.routine | contains(\$name))][0] | $2" findings.json; }

line_of() { grep -nE "(/\*|//|!) $1( \*/)?\$" "$source" | cut -d: -f1; }

# is_loop NAME VECTOR_SHARE BYTES_PER_FLOP: it starts on the line with that comment.
is_loop() {
    equal "$(of "$1" '"\(.file):\(.line)"')" "$source:$(line_of "$1")"
    between "$(of "$1" .last_line)" "$(line_of "$1")" $(($(line_of "$1") + 3))
    between "$(of "$1" ".vector_share - $2")" -0.1 0.1
    equal "$(of "$1" '(.bytes_loaded + .bytes_stored) / .flops')" "$3"
}

has_true_shares() {
    local name share
    while read -r name share; do
        between "$(of "$name" ".share - $share")" -0.12 0.08
    done < <(awk '{ of[$1] += $2; all += $2 } END { for (name in of) print name, of[name] / all }' spent)
    equal "$(jq -r '.loops[0].routine' findings.json)" recurrence
    jq -e '[.loops[].share] | . == (sort | reverse) and add <= 1.001' findings.json
}

@test "C loops have their lines, shares and work, with GCC and Clang" {
    for compiler in gcc clang; do
        build $compiler kernels.c -O3 -g -grecord-gcc-switches
        sample ./kernels
        is_loop triad 1 12
        is_loop recurrence 0 8
        is_loop nest 1 12
        has_true_shares
        equal "$(of triad '"\(.vector_bits) \(.divides) \(.square_roots) \(.optimisation)"')" "128 0 0 -O3"
        equal "$(of recurrence '"\(.vector_bits) \(.flops / .divides) \(.flops / .square_roots)"')" "0 2 2"
    done
}

@test "scalar and unoptimised code is shown as such" {
    build gcc kernels.c -O1 -g
    sample -ebs_unwind ./kernels
    is_loop triad 0 12
    equal "$(of triad '"\(.flops) \(.bytes_loaded) \(.bytes_stored) \(.upper_bounds)"')" "2 16 8 false"
    has_true_shares
    build gcc kernels.c -g
    sample ./kernels
    equal "$(of triad '"\(.line) \(.optimisation)"')" "$(line_of triad) -O0"
    equal "$(of nest .calls)" 1
}

@test "the width stands beside the CPU's" {
    grep -qw avx2 /proc/cpuinfo || skip "the CPU has no AVX2"
    build gcc kernels.c -O3 -g -mavx2 -mfma
    sample ./kernels
    if grep -qw avx512f /proc/cpuinfo; then most=512; else most=256; fi
    equal "$(of triad '"\(.vector_bits) \(.cpu_vector_bits) \(.flops)"')" "256 $most 8"
}

@test "loops of the C++ library are on the user's lines" {
    for compiler in g++ clang++; do
        build $compiler kernels.cpp -O3 -g
        sample ./kernels
        is_loop scale 1 16
        is_loop total 0 8
        is_loop add 1 24
    done
}

@test "Fortran: array syntax, OpenMP and a recurrence" {
    build gfortran kernels.f90 -O3 -g -fopenmp -fno-inline -fno-ipa-cp
    OMP_NUM_THREADS=2 OMP_WAIT_POLICY=passive sample ./kernels
    is_loop whole 1 12
    is_loop sweep 1 24
    is_loop chain 0 16
}

@test "a loop is not that of a routine which is inlined into it" {
    build gcc callee.c -O3 -g -fopenmp
    OMP_NUM_THREADS=1 sample ./kernels
    contains "$(jq -r '.loops[0].routine' findings.json)" main
    between "$(of main .line)" "$(line_of main)" $(($(line_of main) + 3))
    equal "$(of main .last_line)" $(($(line_of main) + 4))
}

@test "without debugging data, a loop has its routine and offset" {
    build gcc kernels.c -O3
    sample ./kernels
    equal "$(of triad '"\(.file)|\(.line)|\(.optimisation)|\(.vector_bits)"')" "|0|null|128"
    start=$(nm kernels | awk '$3 == "triad" { print $1 }')
    objdump -d kernels | grep -E "j[a-z]+ +$(printf %x $((0x$start + $(of triad .offset)))) "
}

@test "children and ranks are merged, and each view needs only the profile" {
    build gcc kernels.c -O3 -g
    mpirun --oversubscribe -np 2 tau_exec -ebs -ebs_period=250 ./kernels fork >spent
    rm kernels
    likwid-report --findings . -o findings.json
    has_true_shares
    equal "$(jq '[.loops[] | select(.routine == "triad")] | length' findings.json)" 1
    line=$(line_of recurrence)
    likwid-report . | grep -E "^\| recurrence +\| kernels.c:$line-$((line + 2)) +\| +[0-9.]+ \| +0 \| +scalar of"
    likwid-report . -o page.html
    grep -qF "\"loops\":[{\"routine\":\"recurrence\",\"file\":\"$source\",\"line\":$line," page.html

    sed -i 's/loops&quot;:\[/&7,/; s/loops":\[/&7,/' profile.1.0.0
    likwid-report --findings . -o findings.json
    contains "$(jq -r .loops_absent findings.json)" damaged
}

@test "Zydis is loaded only to decode, and its absence is told" {
    build gcc kernels.c -O3 -g
    omits Zydis tau_exec -ebs cat /proc/self/maps
    omits Zydis ldd "$INSTALLED/bin/likwid-report"
    mkdir broken
    touch broken/libZydis.so.4.{0,1}
    LD_LIBRARY_PATH=$PWD/broken sample ./kernels
    equal "$(jq -c .loops findings.json)" "[]"
    contains "$(jq -r .loops_absent findings.json)" "Zydis"
    contains "$(likwid-report .)" "Zydis"
}
