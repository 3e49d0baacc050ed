#!/usr/bin/env bats
# likwid.cfg gives a site its own groups.
load ../support/common

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    ARCHITECTURE=$(likwid-perfctr -i | awk '/^CPU short:/ { print $3 }')
    export HOME=$PWD
    group site OURS 7
    printf '%s\n' '# The site' 'daemon_mode = daemon' 'daemon_path = /usr/sbin/gone' \
        "groupPath = $PWD/site" 'max_threads = 263' >site.cfg
}

# group FOLDER NAME VALUE: a group whose metric "Which" has that value.
group() {
    mkdir -p "$1/$ARCHITECTURE"
    printf '%s\n' "SHORT From $1" EVENTSET 'SW0 PAGE_FAULTS' METRICS "Which $3" \
        >"$1/$ARCHITECTURE/$2.txt"
}

# which_one GROUP
which_one() { likwid-perfctr -C N:0 -O -g "$1" true | csv_value Which 2; }

@test "a site's groups come after the user's and before the shipped ones, which stay" {
    export LIKWID_CFG_FILE=$PWD/site.cfg
    group site CLOCK 8
    equal "$(which_one OURS) $(which_one CLOCK)" "7 8"
    group .likwid/groups CLOCK 9
    equal "$(which_one CLOCK)" 9
    run -0 likwid-perfctr -a
    contains "$output" $' OURS\tFrom site\n'
    contains "$output" $' TIME\t'
}

@test "the variable comes first, then the prefix, then /etc" {
    mkdir -p root/etc moved/{bin,etc}
    cp "$INSTALLED/bin/likwid-perfctr" moved/bin
    ln -s "$INSTALLED/lib" "$INSTALLED/share" moved
    group root/etc/groups OURS 1
    group moved/etc/groups OURS 2
    export CORESCOPE_SYSROOT=$PWD/root
    echo "groupPath = groups" >root/etc/likwid.cfg
    contains "$(moved/bin/likwid-perfctr -a)" $'OURS\tFrom root/etc/groups'
    cp root/etc/likwid.cfg moved/etc
    contains "$(moved/bin/likwid-perfctr -a)" $'OURS\tFrom moved/etc/groups'
    contains "$(LIKWID_CFG_FILE=site.cfg moved/bin/likwid-perfctr -a)" $'OURS\tFrom site'
}

@test "naming the shipped folder changes no group" {
    echo "groupPath = $INSTALLED/share/likwid/perfgroups/" >site.cfg
    likwid-perfctr --arch skylakeX --explain -g MEM >expected
    LIKWID_CFG_FILE=site.cfg likwid-perfctr --arch skylakeX --explain -g MEM | diff expected -
}

@test "markers find them without the tool" {
    compile triad "$SOURCE_DIR/examples/triad.c" -DLIKWID_PERFMON -llikwid
    LIKWID_CFG_FILE=site.cfg LIKWID_EVENTS=OURS LIKWID_THREADS=0 LIKWID_FILEPATH=result.txt ./triad
    grep -q :triad-0 result.txt
}

# bats test_tags=nosan
@test "the library finds them, and names the file and the folder" {
    LIKWID_CFG_FILE=site.cfg run -0 python3 "$BATS_TEST_DIRNAME/binding.py" \
        "$INSTALLED/lib/liblikwid.so" site
    equal "$output" "site.cfg $(realpath site)"$'\nFrom site'
}

@test "a faulty file is refused before the job starts" {
    export LIKWID_CFG_FILE=site.cfg
    rm -r site
    run -1 likwid-perfctr -g CLOCK touch started
    contains "$output" "site.cfg:4: groupPath must be a folder"
    truncate -s 2G site.cfg
    run -1 likwid-perfctr -g CLOCK touch started
    contains "$output" "limit of 65536 bytes"
    rm site.cfg
    run -1 likwid-perfctr -g CLOCK touch started
    contains "$output" "LIKWID_CFG_FILE: cannot read site.cfg"
    [ ! -e started ]
}
