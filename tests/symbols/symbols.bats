#!/usr/bin/env bats
# Names, lines and calls, against binutils and the comments in the test programs.
load ../support/common

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    cp "$BATS_TEST_DIRNAME"/programs/* .
    probe=$BUILD_DIR/tests/symbols/probe
    [[ $("$probe" routines "$probe") != *"without libdw"* ]] || skip "built without libdw"
}

# line_of COMMENT: the number of the line that carries it.
line_of() { grep -hnF -- "$1" calls.c shapes.cpp waves.f90 | cut -d: -f1; }

has_calls_of_the_c_program() {
    run -0 "$probe" graph "$1"
    for call in "main calls forward" "forward calls hidden" "hidden calls printf" \
        "hidden calls twice" "twice calls rand"; do
        contains "$output" "$call at $(line_of "$call");"
    done
    [ "$(grep -cE '^(main|forward|hidden|twice) calls' <<<"$output")" -eq 5 ]
    contains "$output" "rand spans 0-0 imported;"
}

@test "a static routine has the address, size and file offset that binutils give" {
    for flag in -pie -no-pie; do
        cc -g "$flag" calls.c -o calls
        read -r address size _ < <(nm -S calls | grep ' hidden$')
        offset=$(objdump -dF calls | sed -n 's/.*<hidden> (File Offset: \(.*\)):$/\1/p')
        run -0 "$probe" routines calls
        contains "$output" \
            "hidden at $PWD/calls.c:$(line_of 'heading of hidden'), $address $size offset $offset"
    done
}

@test "the call graph is the source's, whatever the compiler made of it" {
    for compiler in "cc -O0" "cc -O2" "cc -O2 -fno-plt" "cc -O2 -shared -fPIC" "clang -O2"; do
        $compiler -g calls.c -o calls
        has_calls_of_the_c_program calls
    done
    cc -g calls.c -o calls
    run -0 "$probe" graph calls
    contains "$output" "hidden spans $(line_of 'heading of hidden')-$(line_of 'end of hidden');"
}

@test "calls are found in AArch64 code" {
    command -v aarch64-linux-gnu-gcc || skip "there is no compiler for AArch64"
    # The size of a page decides how far a library call's stub reaches for its address.
    for page in 65536 4096; do
        aarch64-linux-gnu-gcc -O2 -g -Wl,-z,max-page-size=$page calls.c -o calls
        has_calls_of_the_c_program calls
    done
}

@test "C++ names are demangled" {
    c++ -g shapes.cpp -o shapes
    area="geometry::Square<int>::area() const"
    run -0 "$probe" routines shapes
    contains "$output" "$area at $PWD/shapes.cpp:$(line_of 'heading of area'),"
    run -0 "$probe" graph shapes
    contains "$output" "main calls $area at $(line_of 'main calls area');"
}

@test "Fortran routines have their names from the source" {
    gfortran -g waves.f90 -o waves
    run -0 "$probe" routines waves
    contains "$output" "waves::advance at $PWD/waves.f90:$(line_of 'heading of advance'),"
    contains "$output" "show at $PWD/waves.f90:$(line_of 'heading of show'),"
    run -0 "$probe" graph waves
    contains "$output" "tide calls waves::advance at $(line_of 'tide calls advance');"
    contains "$output" "tide calls show at $(line_of 'tide calls show');"
    contains "$output" "waves::advance calls sinf at $(line_of 'advance calls sinf');"
}

@test "addresses are named in the running program and in a library opened by a relative path" {
    cc -g -shared -fPIC calls.c -o libcalls.so
    run -0 "$probe" loaded ./libcalls.so forward
    contains "${lines[0]}" "print_name at "
    contains "${lines[1]}" "forward at $PWD/calls.c:$(line_of 'int forward(');"
}

@test "a file's folder is named once if the compiler was told to keep paths relative" {
    mkdir src
    for compiler in gcc clang; do
        (cd src && cp ../calls.c . && $compiler -g -ffile-prefix-map="${PWD%/*}=." calls.c -o ../calls)
        run -0 "$probe" routines calls
        contains "$output" "hidden at ./src/calls.c:$(line_of 'heading of hidden'),"
    done
}

@test "a separate debugging file is used only if it is from the same build" {
    cc -g -Wl,--build-id calls.c -o calls
    objcopy --only-keep-debug calls calls.debug
    objcopy --strip-all --add-gnu-debuglink=calls.debug calls
    has_calls_of_the_c_program calls
    cc -O1 -g -Wl,--build-id calls.c -o calls.debug
    run -0 "$probe" graph calls
    contains "$output" "calls is stripped"
    lacks "$output" hidden
}

@test "what is not a whole program is refused or read in part" {
    run -1 "$probe" routines calls.c
    contains "$output" "calls.c is not a program or shared library"
    cc -g calls.c -o calls
    for size in 10 100 5000 $(($(stat -c %s calls) - 100)); do
        head -c "$size" calls >short
        run "$probe" graph short
        [ "$status" -le 1 ]
        lacks "$output" Sanitizer
    done
}
