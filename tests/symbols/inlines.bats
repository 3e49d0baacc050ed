#!/usr/bin/env bats
# Chains of inlined calls, against binutils and the comments in the test programs.
load ../sampling/sampling

SOURCES=$SOURCE_DIR/tests/symbols/programs
PROBE=$BUILD_DIR/tests/symbols/probe

setup_file() {
    [[ $("$PROBE" routines "$PROBE") != *"without libdw"* ]] || skip "built without libdw"
    cd "$BATS_FILE_TMPDIR" || return
    c++ -O2 -g -fopenmp "$SOURCES/inlined.cpp" -o inlined
}

# line_of COMMENT: the number of the line that carries it.
line_of() { grep -hnF -- "$1" "$SOURCES"/{inlined.cpp,hosted.cpp,mesh.rs} | cut -d: -f1; }

# addresses PROGRAM PATTERN: those of the instructions of the routines that match, but for padding.
addresses() {
    objdump -d --no-show-raw-insn "$1" | awk -v routines="$2" '/>:$/ { chosen = $0 ~ routines }
        chosen && /^ +[0-9a-f]+:/ && !/nop|xchg/ { print "0x" substr($1, 1, length($1) - 1) }'
}

# These two print each address, and the file and line of each of its frames.
our_places() { "$PROBE" chains "$1" <list | sed -E 's/.* at (.*\/)?//; s/^\?:0$/?/; s/.*:0$/?/'; }
true_places() {
    addr2line -ai -e "$1" <list | sed -E 's/^0x0*/0x/; s/.*\///; s/ \(discr.*//; s/.*:[?0]$/?/'
}

# agrees PROGRAM PATTERN [PROGRAM]: the last is what addr2line reads, if not the first.
agrees() {
    addresses "${3:-$1}" "$2" >list
    true_places "${3:-$1}" >expected
    [ "$(wc -l <expected)" -gt $((2 * $(wc -l <list))) ]
    our_places "$1" | diff - expected
}

@test "chains are those of addr2line: for GCC and its OpenMP regions, Clang and gfortran" {
    agrees "$BATS_FILE_TMPDIR/inlined" 'total|damp|_omp_fn'
    clang++ -O2 -gdwarf-4 -fopenmp "$SOURCES/inlined.cpp" -o clang
    agrees clang 'total|damp|omp_outlined'
    gfortran -O2 -g -fopenmp "$SOURCES/inlined.f90" -o fortran
    agrees fortran _omp_fn
    contains "$("$PROBE" chains fortran <list)" "weight at $SOURCES/inlined.f90:6"
}

@test "compressed and separate debugging data give the same chains" {
    local whole=$BATS_FILE_TMPDIR/inlined
    for format in zlib zlib-gnu zstd; do
        objcopy --compress-debug-sections=$format "$whole" packed
        agrees packed 'total|damp' "$whole"
        objcopy --only-keep-debug --compress-debug-sections=$format "$whole" apart.debug
        objcopy --strip-all --add-gnu-debuglink=apart.debug "$whole" apart
        agrees apart 'total|damp' "$whole"
    done
}

@test "split debugging data gives the same chains, and without its files still the lines" {
    for compiler in "cc -gdwarf-5" "cc -gdwarf-4" "clang -gdwarf-5"; do
        $compiler -O2 -c "$SOURCES/calls.c" -o whole.o
        $compiler -O2 -gsplit-dwarf -c "$SOURCES/calls.c" -o split.o
        cc whole.o -o whole
        cc split.o -o split
        addresses whole hidden >list
        "$PROBE" chains whole <list >expected
        grep -q '^twice at .*calls.c:[1-9]' expected
        "$PROBE" chains split <list | diff - expected
        rm split.dwo
        "$PROBE" chains split <list | grep -q '^hidden at .*calls.c:[1-9]'
    done
}

# row_samples PATTERN: the samples of the rows whose whole name, with its source, matches.
row_samples() {
    cat profile.0.0.* | grep -E "^\"$1\" " | sed 's/.*" \([0-9]*\) .* GROUP.*/\1/' |
        awk '{ sum += $1 } END { print sum + 0 }'
}

@test "a function's samples stay in its file, with the inlined routines beneath its line" {
    needs_perf_event
    tau_exec -ebs -ebs_period=500 inlined 5000
    for routine in total damp in_parallel; do
        name="\\[SAMPLE\\] ${routine}[^=]*"
        line="$name \\[\\{[^=]*/inlined.cpp\\} \\{$(line_of "line of $routine")\\}\\]"
        all=$(row_samples "$name")
        between "$all" 10 1e9
        equal "$(row_samples "$name \\[\\{[^=]*/inlined.cpp\\}[^=]*")" "$all"
        between "$(row_samples "$line")" $((all * 9 / 10)) "$all"
        beneath=".* => $line => \\[INLINED\\] (std::accumulate|damped_sum) [^=]*"
        between "$(row_samples "$beneath")" $((all * 9 / 10)) "$all"
    done
    equal "$(rows | awk -F'|' '$6 ~ /TAU_INLINED/ { print $4 }' | sort -u)" 0
}

@test "the user's code in a library's template is a routine of its own" {
    needs_perf_event
    c++ -O2 -g -pthread "$SOURCES/hosted.cpp" -o hosted
    tau_exec -ebs -ebs_period=500 ./hosted
    name="operator\\(\\) at hosted.cpp:$(line_of 'heading of the lambda')"
    between "$(row_samples "\\[SAMPLE\\] $name \\[\\{[^=]*/hosted.cpp\\}[^=]*")" 20 1e9
}

@test "Rust's names are readable in both manglings" {
    command -v rustc || skip "there is no Rust compiler"
    grep -q '^LIBIBERTY_LIBS = .' "$BUILD_DIR/Makefile" || skip "built without libiberty"
    local place
    place="::relax at $SOURCES/mesh.rs:$(line_of 'heading of relax'),"
    for mangling in "" -Csymbol-mangling-version=v0; do
        rustc -O -g -Cprefer-dynamic $mangling "$SOURCES/mesh.rs" -o mesh
        "$PROBE" routines mesh | grep -F "$place" |
            grep -E '^<mesh::grid::cold::Mesh<(T|f64)> as mesh::grid::cold::Relax>::relax at'
    done
}

@test "a damaged file gives fewer names, and never a crash" {
    cc -O2 -g "$SOURCES/calls.c" -o plain
    objcopy --compress-debug-sections=zstd plain packed
    addresses plain 'hidden|main' >list
    python3 - <<'END'
import random
random.seed(1)
for number in range(120):
    data = bytearray(open(("plain", "packed")[number % 2], "rb").read())
    for _ in range(random.choice((1, 10, 100))):
        # The headers are at the start, and the debugging data and the tables near the end.
        data[random.randrange(-7000, 1000)] = random.randrange(256)
    open(f"damaged-{number}", "wb").write(data[:random.choice((None, None, None, -500))])
END
    for file in damaged-*; do
        run "$PROBE" chains "$file" <list
        [ "$status" -eq 0 ] || contains "$output" "not opened"
    done
}
