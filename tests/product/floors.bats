# tools/check-floors, on a small tree with faults planted in it.
load ../support/common

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    plant base/low.c low
    plant pin/first.c first second low
    plant pin/second.c second low
}

# plant FILE FUNCTION [CALLED...]: writes and compiles a file that includes nothing.
plant() {
    local called
    mkdir -p "${1%/*}" "build/${1%/*}/.libs"
    {
        for called in "${@:3}"; do echo "void $called(void);"; done
        echo "void $2(void) {"
        for called in "${@:3}"; do echo "$called();"; done
        echo "}"
    } >"$1"
    cc -w -fno-builtin -c "$1" -o "build/${1%/*}/.libs/libsome_la-$(basename "$1" .c).o"
}

check_floors() { "$SOURCE_DIR/tools/check-floors" build; }

@test "a cycle of calls is reported with its files and symbols" {
    run -0 check_floors
    plant pin/second.c second third
    plant pin/third.c third first
    run -1 check_floors
    [ "$(LC_ALL=C sort <<<"$output" | sed 's/^ *//')" = "pin/first.c calls pin/second.c: second
pin/second.c calls pin/third.c: third
pin/third.c calls pin/first.c: first
A cycle:" ]
}

@test "a call to a higher floor or the same one is reported" {
    plant bench/high.c high
    plant result/beside.c beside
    plant pin/second.c second high beside
    run -1 check_floors
    [ "$output" = "pin/second.c calls bench/high.c (high), which is not on a lower floor
pin/second.c calls result/beside.c (beside), which is not on a lower floor" ]
}

@test "so are such an include, and a cycle of includes" {
    echo '#include "pin/first.h"' >base/low.h
    echo '#include "base/low.h"' >pin/first.h
    run -1 check_floors
    contains "$output" "base/low.h includes pin/first.h, which is not on a lower floor"
    contains "$output" "    pin/first.h includes base/low.h"
}

@test "interposed names, another program's names and objects of deleted files are no calls" {
    plant base/low.c low malloc
    plant intercept/heap.c malloc
    plant bench/other.c second first
    plant base/gone.c gone first
    rm base/gone.c
    run -0 check_floors
}

@test "a build without objects does not pass" {
    find build -name '*.o' -delete
    run -1 check_floors
    contains "$output" "no current objects"
}
