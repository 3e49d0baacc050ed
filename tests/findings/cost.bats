#!/usr/bin/env bats
# The estimate of what measuring cost.
load ../profile/profile

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    cat >hot.c <<-'END'
		#include <unistd.h>
		volatile int sink;
		__attribute__((noinline)) void hot(void) { sink++; }
		__attribute__((noinline)) void calm(void) { usleep(50000); }
		int main(int argc, char **argv) { for (int i = 0; i < 3000000 * (argc - 1); i++) hot(); calm(); }
	END
    local flags
    read -ra flags <<<"${TEST_CFLAGS:-}"
    tau_cc.sh -O2 "${flags[@]}" -o hot hot.c
}

value() { sed -n "s|.*<name>$1</name><value>\([^<]*\)<.*|\1|p" profile.0.0.0; }

set_costs() {
    sed -i -E "s|(a Timed Call \(ns\)</name><value>)[0-9]+|\1$1|; s|(an Untimed Call \(ns\)</name><value>)[0-9]+|\1$2|" profile.0.0.0
}

@test "a row's cost is that of its timed and untimed calls, and each view shows it" {
    TAU_CALLPATH=1 hot often
    timed=$(value "Cost of a Timed Call (ns)") untimed=$(value "Cost of an Untimed Call (ns)")
    between "$untimed" 1 "$timed"
    # 100,001 calls are timed before the routine is throttled.
    expected=$(jq -n "[(100001 * $timed + 2899999 * $untimed) / 1000, $(inclusive .TAU\ application)] | min")
    near "$(value "Cost of Measuring (us)")" "$expected" 1
    set_costs 40 5
    likwid-report --findings . -o findings.json
    equal "$(jq -r '.overhead.rows[0].routine' findings.json)" hot
    near "$(jq '.overhead.rows[0].seconds * 1e6' findings.json)" 18500 1
    near "$(jq .overhead.share findings.json)" "$(jq -n "18500 / $(inclusive .TAU\ application)")" 1
    likwid-report . | grep -A3 'Cost of measuring' | grep -E '^\| +hot at hot.c:3 +\|'
    likwid-report . -o page.html
    grep -qE '"cost":\{"share":0\.[0-9]' page.html
    equal "$(rows | cut -d'|' -f1 | grep -c Cost)" 0
}

@test "the cost is never more than the time that was measured" {
    hot often
    set_costs 1000000 1000000
    likwid-report --findings . -o findings.json
    near "$(jq '.overhead.seconds * 1e6' findings.json)" "$(inclusive .TAU\ application)" 1
    near "$(jq '.overhead.rows[0].seconds * 1e6' findings.json)" "$(inclusive .TAU\ application)" 1
}

@test "pprof tells of a high cost, and only of that" {
    hot
    run -0 --separate-stderr pprof
    equal "$stderr" ""
    sed -i 's|(%)</name><value>0<|(%)</name><value>12<|' profile.0.0.0
    run -0 --separate-stderr pprof
    contains "$stderr" "measuring took over 5%"
}

@test "a profile that does not tell what a call cost gets no estimate" {
    hot
    sed -i 's|Cost of a Timed Call|Something Else|' profile.0.0.0
    likwid-report --findings . -o findings.json
    equal "$(jq .overhead findings.json)" null
    omits "Cost of measuring" likwid-report .
}
