#!/usr/bin/env bats
# Groups from samples, on the kernel's real driver. The counters follow the code that runs.
load sampling
load ../support/lab

setup_file() {
    [ "$(uname -m)" = x86_64 ] || skip "the guest runs this machine's programs"
    plain events events.c
    cd "$BATS_FILE_TMPDIR" || return
    in_x86_guest zen4 <<'END'
keep flops as_user env TAU_EBS_PERIOD=100 \
    likwid-perfctr -g FLOPS_DP --sample --save flops.run ./events flops 8000
keep flops-json likwid-report --findings flops.run -o flops.json
cp flops.json flops.json.out
keep memory likwid-perfctr -g MEM --sample ./events flops 10
END
    in_x86_guest spr <<'END'
for group in FLOPS_DP L2; do
    keep $group as_user env TAU_EBS_PERIOD=30 \
        likwid-perfctr -g $group --sample -o $group.json ./events flops 4000
    cp $group.json $group.json.out
done
END
}

setup() { cd "$BATS_FILE_TMPDIR" || return; }

# holds LIST ROUTINE FIGURE TRUTH [RUN]: the truth is within one and a half times the stated error.
holds() {
    local low high
    read -r low high < <(jq -r --arg routine "$2" ".sampled_groups[0].$1[] |
        select(.routine == \$routine) | $3 | \"\(.estimate - 1.5 * .error) \(.estimate + 1.5 * .error)\"" "${5:-flops}.json.out")
    between "$4" "$low" "$high"
}

@test "FLOPS_DP is split between two functions and their loops, which take turns each few microseconds" {
    equal "$(cat flops.status)" 0
    for list in functions loops; do
        holds $list vector_work .events.RETIRED_SSE_AVX_FLOPS_ALL 64e6
        holds $list vector_work .events.RETIRED_INSTRUCTIONS 24e6
        holds $list scalar_work .events.RETIRED_INSTRUCTIONS 48e6
        # An instruction takes 1 ns, and 2.5 cycles.
        holds $list vector_work '.metrics["DP [MFLOP/s]"]' 2667
        holds $list scalar_work .metrics.CPI 2.5
    done
}

@test "so are FLOPS_DP and L2 on Intel's driver" {
    equal "$(cat FLOPS_DP.status L2.status | xargs)" "0 0"
    for list in functions loops; do
        holds $list vector_work '.metrics["DP [MFLOP/s]"]' 2667 FLOPS_DP
        holds $list scalar_work .events.FP_ARITH_INST_RETIRED_SCALAR_DOUBLE 4e6 FLOPS_DP
        # The guest counts an event's code, here 0x5101, for each million instructions.
        holds $list vector_work .events.L1D_REPLACEMENT $((12 * 0x5101)) L2
        holds $list scalar_work .events.L1D_REPLACEMENT $((24 * 0x5101)) L2
    done
}

@test "a socket's events are absent, with the reason" {
    contains "$(cat memory.out)" "is absent: it counts for a whole socket, cache or core"
}
