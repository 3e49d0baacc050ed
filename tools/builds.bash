# shellcheck shell=bash disable=SC2154 # ./dev sets $jobs
# The build variants of ./dev, each in build/VARIANT: plain, asan, tsan, el8, arm64, coverage and
# fuzz.

sanitizer_flags() {
    case $1 in
    asan) echo "-fsanitize=address,undefined -fno-sanitize-recover=all" ;;
    tsan) echo "-fsanitize=thread" ;;
    esac
}

# installed VARIANT: the prefix of its installed copy.
installed() { echo "$SOURCE_DIR/build/$1/stage/opt/corescope"; }

# quietly LOG COMMAND...: shows the command's output only if it fails.
quietly() {
    "${@:2}" >"$1" 2>&1 || { cat "$1" >&2 && return 1; }
}

configure() {
    local directory=$SOURCE_DIR/build/$1 options=() sysroot
    # A package that came since may be one that configure looks for, such as Check.
    [ ! "$directory/Makefile" -nt /var/lib/dpkg/status ] || return 0
    mkdir -p "$directory"
    echo "dev: configuring build/$1" >&2
    [ -f "$SOURCE_DIR/Makefile.in" ] ||
        quietly "$directory/autoreconf.log" autoreconf --install "$SOURCE_DIR"
    case $1 in
    plain) options=(--enable-werror) ;;
    asan | tsan) options=(CFLAGS="-O1 -g $(sanitizer_flags "$1")") ;;
    coverage) options=(CFLAGS="-O0 -g --coverage -fprofile-update=atomic") ;;
    fuzz) # Clang's pointer check objects to the end of an empty array, NULL + 0.
        options=(CC=clang CFLAGS="-O1 -g $(sanitizer_flags asan) -fno-sanitize=pointer-overflow \
            -fsanitize=fuzzer-no-link") ;;
    el8)
        sysroot=$("$SOURCE_DIR/tests/lab/el8-toolchain" --root)
        options=(--enable-werror CC="$sysroot/bin/gcc"
            PKG_CONFIG_LIBDIR="$sysroot/conda/lib/pkgconfig:$sysroot/host/lib/pkgconfig")
        ;;
    arm64)
        sysroot=$("$SOURCE_DIR/tests/lab/arm-pmu-guest" --sysroot)
        options=(--enable-werror --host=aarch64-linux-gnu --with-sysroot="$sysroot"
            CC="aarch64-linux-gnu-gcc --sysroot=$sysroot" FC=no PKG_CONFIG=pkg-config
            PKG_CONFIG_LIBDIR="$sysroot/usr/lib/aarch64-linux-gnu/pkgconfig")
        local -x PKG_CONFIG_SYSROOT_DIR=$sysroot
        ;;
    esac
    (cd "$directory" && quietly configure.log ../../configure --prefix=/opt/corescope "${options[@]}")
}

build() {
    configure "$1"
    quietly "$SOURCE_DIR/build/$1/make.log" make -s -C "$SOURCE_DIR/build/$1" -j"$jobs" all &&
        make -s -C "$SOURCE_DIR/build/$1" V=0 stage.stamp >/dev/null
}

failed_tests() { grep -rlE --include='*.trs' '^:test-result: (FAIL|ERROR)' "$1/tests"; }

# Tests of known sleeps and work need a CPU when they ask for it, which a neighbour may hold. So a
# few files that fail run again, alone. A sanitizer's report or a lost result is never bad luck.
try_alone() {
    local failed result file
    mapfile -t failed < <(failed_tests "$1")
    [[ ${#failed[@]} -ge 1 && ${#failed[@]} -le 5 ]] || return 1
    ! grep -qE 'Sanitizer|runtime error|FAILED seed' "${failed[@]/%.trs/.log}" || return 1
    for result in "${failed[@]}"; do
        file=${result#"$1"/}
        file=${file%.trs}.bats
        [ -f "$SOURCE_DIR/$file" ] || return 1
        echo "--- $file failed beside other tests, and runs again alone"
        grep -vE '^(ok|PASS:) ' "${result%.trs}.log" | head -n 40
        run_make "$1" check TESTS="$file" >>"$1/check.log" 2>&1 || return 1
    done
}

# run_make DIRECTORY ARGUMENT...
run_make() {
    # ASan is in the commands, not in the system's programs that they start and preload into.
    TEST_CFLAGS=$(sanitizer_flags "${1##*/}") ASAN_OPTIONS=verify_asan_link_order=0 \
        ${TEST_RUNNER:+"$TEST_RUNNER"} make -s -C "$1" -j"$jobs" "${@:2}"
}

# check VARIANT MAKE_ARGUMENT...: runs tests, shows the logs of those that failed, and counts.
# TEST_RUNNER names a program that starts them.
check() {
    local directory=$SOURCE_DIR/build/$1 status=0 results
    build "$1"
    find "$directory/tests" -name '*.trs' -delete
    run_make "$directory" "${@:2}" >"$directory/check.log" 2>&1 ||
        { [[ $* != *TESTS=* ]] && try_alone "$directory"; } || status=1
    mapfile -t results < <(find "$directory/tests" -name '*.trs')
    [ ${#results[@]} -gt 0 ] || { cat "$directory/check.log" && return 1; }
    grep '^SKIP: .*# SKIP' "$directory/check.log" || :
    failed_tests "$directory" | while read -r result; do
        echo "--- ${result#"$directory"/}"
        grep -vE '^(ok|PASS:) ' "${result%.trs}.log"
    done || :
    awk -v variant="$1" '$1 == ":test-result:" { count[$2]++ } END {
        printf "%s: %d passed, %d failed, %d skipped\n", variant, count["PASS"],
            count["FAIL"] + count["ERROR"], count["SKIP"] }' "${results[@]}"
    return "$status"
}
