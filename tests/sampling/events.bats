#!/usr/bin/env bats
# A performance group for each function and loop, from samples. Page faults are the known work.
load sampling

setup_file() { plain events events.c; }

setup() {
    needs_perf_event
    cd "$BATS_TEST_TMPDIR" && cp "$BATS_FILE_TMPDIR/events" .
}

# figure LIST ROUTINE FILTER: of that row of the first group.
figure() {
    jq -r --arg routine "$2" ".sampled_groups[0].$1[] | select(.routine == \$routine) | $3" found.json
}

# has_faults INPUT ROUNDS
has_faults() {
    likwid-report --findings "$1" -o found.json
    near "$(figure functions touch_many '.metrics["Page faults"].estimate')" $((60 * $2)) 10
    near "$(figure functions touch_few '.metrics["Page faults"].estimate')" $((20 * $2)) 20
}

@test "each fault goes to its own function and loop, though they take turns within a period" {
    run -0 likwid-perfctr -g OS --sample --save a.run ./events faults 1000
    contains "$output" "Estimates from samples, Group: OS"
    has_faults a.run 1000
    # 60,000 faults are 438 periods of 137, and twice the root of 439 is 41.9.
    near "$(figure functions touch_many .events.PAGE_FAULTS.error)" 5741 5
    equal "$(figure functions spin .events.PAGE_FAULTS)" null
    near "$(figure loops touch_many .events.PAGE_FAULTS.estimate)" 60000 10
    equal "$(figure loops touch_many .line)" "$(grep -n '/\* many' "$OWN_PROGRAMS/events.c" | cut -d: -f1)"
}

@test "an ordinary user gets them under --functions tau_exec -ebs, also as CSV" {
    needs_perf_event ordinary
    as_ordinary_user likwid-perfctr -g page-faults -O --functions tau_exec -ebs ./events faults 500 >out
    near "$(sed -n '/^TABLE,Estimates/,$p' out | csv_value touch_many 4)" 30000 10
}

@test "likwid-perfctr's JSON and XML have them" {
    likwid-perfctr -g OS --sample -o found.json ./events faults 500
    near "$(figure functions touch_many .events.PAGE_FAULTS.estimate)" 30000 10
    likwid-perfctr -g OS --sample -o found.xml ./events faults 500
    estimate=$(python3 -c 'import sys, xml.etree.ElementTree as xml
print(xml.parse("found.xml").find(sys.argv[1]).get("estimate"))' \
        'sampledgroup[@name="OS"]/function[@routine="touch_many"]/event[@name="PAGE_FAULTS"]')
    near "$estimate" 30000 10
    likwid-perfctr -g OS -o counted.json ./events faults 1
    equal "$(jq 'has("sampled_groups")' counted.json)" false
}

@test "profile files keep the estimates of a process and its child" {
    tau_exec -ebs_group=OS ./events fork 400
    has_faults . 800
    likwid-report . -o page.html
    contains "$(grep -o '"sampled_groups":.\{20\}' page.html)" '"group":"OS"'
}

# bats test_tags=nosan
@test "likwid-mpirun adds up its ranks' estimates" {
    likwid-mpirun -np 2 --oversubscribe -g OS --sample --save a.run ./events faults 300
    has_faults a.run 600
}

@test "too few samples give no number, and a shorter period gives one" {
    tau_exec -ebs_group=page-faults ./events faults 10
    likwid-report --findings . -o found.json
    equal "$(jq '.sampled_groups[0].total.events | to_entries[0].value' found.json)" null
    tau_exec -ebs_group=page-faults -ebs_period=70 ./events faults 10
    likwid-report --findings . -o found.json
    near "$(figure functions touch_many '.events["page-faults"].estimate')" 600 15
}

@test "an unknown group is named, and the program is sampled without it" {
    run -0 tau_exec -ebs_group=NO_SUCH_GROUP ./events faults 1
    contains "$output" "the group is not sampled"
    contains "$output" NO_SUCH_GROUP
    [ -s profile.0.0.0 ]
}

@test "a machine with one node says nothing of placement" {
    [ "$(cat /sys/devices/system/node/online)" = 0 ] || skip "this machine has several nodes"
    tau_exec -ebs dd if=/dev/zero of=/dev/null bs=32M count=2
    omits "Page placement" likwid-report --findings .
    omits "Sampled Process" cat profile.0.0.0
}
