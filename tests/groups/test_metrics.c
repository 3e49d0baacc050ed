/* Known counts, and the metrics that follow from them. A run takes 2 s, at a nominal 2 GHz. */
#include "base/array.h"
#include "tests/events/resolve.h"
#include "tests/support/unit.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define INTEL_CYCLES "INSTR_RETIRED_ANY=12e9 CPU_CLK_UNHALTED_CORE=3e9 CPU_CLK_UNHALTED_REF=2e9"
#define SKYLAKE_SLOTS                                                                              \
    "CPU_CLK_UNHALTED_CORE=250 IDQ_UOPS_NOT_DELIVERED_CORE=100 UOPS_ISSUED_ANY=560 "               \
    "UOPS_RETIRED_RETIRE_SLOTS=500 INT_MISC_RECOVERY_CYCLES=10"
#define TOPDOWN                                                                                    \
    "TOPDOWN_SLOTS=1000 RETIRING=0.4 BAD_SPECULATION=0.1 FRONTEND_BOUND=0.2 BACKEND_BOUND=0.3"
#define COUNTED_SLOTS                                                                              \
    "TOPDOWN_SLOTS_P=1000 UOPS_RETIRED_SLOTS=400 IDQ_UOPS_NOT_DELIVERED_CORE=200 "                 \
    "TOPDOWN_BACKEND_BOUND_SLOTS=300 INT_MISC_UOP_DROPPING=20"
/* Of 4,000 slots, 2,000 retire and none is lost to speculation. */
#define BROADWELL_STALLS                                                                           \
    "CPU_CLK_UNHALTED_CORE=1000 UOPS_RETIRED_RETIRE_SLOTS=2000 UOPS_ISSUED_ANY=2000 "              \
    "CYCLE_ACTIVITY_STALLS_MEM_ANY=80 RESOURCE_STALLS_SB=20 CYCLE_ACTIVITY_STALLS_TOTAL=180 "      \
    "UOPS_EXECUTED_USED_CYCLES=800 UOPS_EXECUTED_CYCLES_GE_2_UOPS_EXEC=750 "                       \
    "UOPS_EXECUTED_CYCLES_GE_3_UOPS_EXEC=500 RS_EVENTS_EMPTY_CYCLES=100 "
#define ZEN_SLOTS                                                                                  \
    "CPU_CLOCKS_UNHALTED=100 RETIRED_UOPS=300 UOPS_DISP_FROM_ANY=360 "                             \
    "DISPATCH_STALLS_PER_SLOT_FRONTEND=90 DISPATCH_STALLS_PER_SLOT_BACKEND=150"
/* The shares are those of Arm's formulas, in which STALL_SLOT_BACKEND is then 2400. */
#define ARM_SLOTS                                                                                  \
    "CPU_CYCLES=1000 STALL_SLOT=4000 STALL_SLOT_FRONTEND=1600 OP_SPEC=4000 OP_RETIRED=3000 "       \
    "BR_MIS_PRED=10"
#define SVE_INSTRUCTIONS "SVE_INST_SPEC=300 INST_SPEC=1200 INST_RETIRED=1000"
#define L3_LINES "L2_LINES_IN_ALL=1e9 L2_LINES_OUT_NON_SILENT=5e8"
#define L3_COUNTS L3_LINES " L2_TRANS_L2_WB=2.5e8 L2_LINES_OUT_SILENT=1e8"

static const struct example {
    const char *architecture, *group;
    const char *counts; /* of each unit; other events count 0 */
    struct {
        const char *name;
        double value;
    } metrics[10];
} EXAMPLES[] = {
    {"generic",
     "CLOCK",
     "INSTRUCTIONS=4e9 CYCLES=2e9 CYCLES_ALL_MODES=3e9 TASK_CLOCK=1e9",
     {{"Clock [MHz]", 3000}, {"CPI", 0.5}, {"CPU time [s]", 1}, {"CPU utilisation [%]", 50}}},
    {"generic",
     "OS",
     "PAGE_FAULTS=500 CONTEXT_SWITCHES=8",
     {{"Page fault rate [1/s]", 250}, {"Context switch rate [1/s]", 4}}},
    {"skylakeX",
     "CLOCK",
     INTEL_CYCLES " UNCORE_CLOCK=4.8e9 PWR_PKG_ENERGY=300",
     {{"Runtime (RDTSC) [s]", 2},
      {"Runtime unhalted [s]", 1.5},
      {"Clock [MHz]", 3000},
      {"Uncore Clock [MHz]", 2400},
      {"CPI", 0.25},
      {"Power [W]", 150}}},
    {"zen4",
     "CLOCK",
     "ACTUAL_CPU_CLOCK=3.5e9 MAX_CPU_CLOCK=2e9 RAPL_PKG_ENERGY=500",
     {{"Clock [MHz]", 3500}, {"Runtime unhalted [s]", 1.75}, {"Energy [J]", 500}}},
    {"zen3",
     "CLOCK",
     "ACTUAL_CPU_CLOCK=3.5e9 MAX_CPU_CLOCK=2e9 CPU_CLOCKS_UNHALTED=3e9",
     {{"Clock [MHz]", 3500}, {"Runtime unhalted [s]", 1.5}}},
    {"ICX",
     "ENERGY",
     "PWR_PKG_ENERGY=400 PWR_PP0_ENERGY=300 PWR_DRAM_ENERGY=50",
     {{"Power [W]", 200}, {"Power PP0 [W]", 150}, {"Power DRAM [W]", 25}}},
    {"zen3",
     "ENERGY",
     "RAPL_CORE_ENERGY=6 RAPL_PKG_ENERGY=400",
     {{"Power Core [W]", 3}, {"Power PKG [W]", 200}}},

    /* Each term of a total: the test of weights does not see an event that a group lacks. */
    {"skylakeX",
     "MEM_DP",
     "FP_ARITH_INST_RETIRED_SCALAR_DOUBLE=1e9 FP_ARITH_INST_RETIRED_128B_PACKED_DOUBLE=1e9 "
     "FP_ARITH_INST_RETIRED_256B_PACKED_DOUBLE=1e9 FP_ARITH_INST_RETIRED_512B_PACKED_DOUBLE=1e9 "
     "CAS_COUNT_RD=1e8 CAS_COUNT_WR=2.5e7",
     {{"DP [MFLOP/s]", 7500},
      {"AVX DP [MFLOP/s]", 6000},
      {"Packed [MUOPS/s]", 1500},
      {"Vectorization ratio [%]", 75},
      {"Memory data volume [GBytes]", 48},
      {"Operational intensity [FLOP/Byte]", 0.3125}}},
    {"GNR",
     "MEM_SP",
     "FP_ARITH_INST_RETIRED_SCALAR_SINGLE=1e9 FP_ARITH_INST_RETIRED_128B_PACKED_SINGLE=1e9 "
     "FP_ARITH_INST_RETIRED_256B_PACKED_SINGLE=1e9 FP_ARITH_INST_RETIRED_512B_PACKED_SINGLE=1e9 "
     "CAS_COUNT_SCH0_RD=1e6 CAS_COUNT_SCH1_RD=2e6 CAS_COUNT_SCH0_WR=3e6 CAS_COUNT_SCH1_WR=4e6",
     {{"SP [MFLOP/s]", 14500}, {"Memory bandwidth [MBytes/s]", 3840}}},
    {"SPR",
     "FLOPS_HP",
     "FP_ARITH_INST_RETIRED2_SCALAR_HALF=1e9 FP_ARITH_INST_RETIRED2_128B_PACKED_HALF=1e9 "
     "FP_ARITH_INST_RETIRED2_256B_PACKED_HALF=1e9 FP_ARITH_INST_RETIRED2_512B_PACKED_HALF=1e9",
     {{"HP [MFLOP/s]", 28500}}},
    {"zen3",
     "MEM_DP",
     "RETIRED_SSE_AVX_FLOPS_ALL=4.608e9 DRAM_CHANNEL_0=1e6 DRAM_CHANNEL_1=2e6 DRAM_CHANNEL_2=3e6 "
     "DRAM_CHANNEL_3=4e6 DRAM_CHANNEL_4=5e6 DRAM_CHANNEL_5=6e6 DRAM_CHANNEL_6=7e6 "
     "DRAM_CHANNEL_7=8e6",
     {{"Memory bandwidth [MBytes/s]", 1152}, {"Operational intensity [FLOP/Byte]", 2}}},
    {"zen5",
     "MEM_DP",
     "RETIRED_SSE_AVX_FLOPS_ALL_DP_SCALAR=1e9 RETIRED_SSE_AVX_FLOPS_ALL_DP_PACKED=5e9 "
     "CAS_CMD_RD=3e6 CAS_CMD_WR=1e6",
     {{"DP [MFLOP/s]", 3000}, {"Memory bandwidth [MBytes/s]", 1536}}},
    {"nvidia_grace",
     "MEM_DP",
     "FP_SCALE_OPS_SPEC=6e9 FP_FIXED_OPS_SPEC=2e9 CMEM_RD_DATA=1e9 CMEM_WR_TOTAL_BYTES=8e9",
     {{"FP rate [MFLOP/s]", 4000},
      {"Arithmetic ratio SVE", 0.75},
      {"Operational intensity [FLOP/Byte]", 0.2}}},
    {"arm64fx",
     "MEM_DP",
     "FP_DP_FIXED_OPS_SPEC=2e9 FP_DP_SCALE_OPS_SPEC=3.5e9 L2D_CACHE_REFILL=2.5e8 L2D_SWAP_DM=4e7 "
     "L2D_CACHE_MIBMCH_PRF=1e7 L2D_CACHE_WB=5e7",
     {{"DP [MFLOP/s]", 8000},
      {"Memory read data volume [GBytes]", 51.2},
      {"Operational intensity [FLOP/Byte]", 0.25}}},
    {"SRF",
     "MEM_DP",
     "FP_FLOPS_RETIRED_FP64=3.84e9 CAS_COUNT_SCH0_RD=1e6 CAS_COUNT_SCH1_RD=2e6 "
     "CAS_COUNT_SCH0_WR=3e6 CAS_COUNT_SCH1_WR=4e6",
     {{"DP [MFLOP/s]", 1920}, {"Operational intensity [FLOP/Byte]", 0.5}}},
    {"zen",
     "MEM_SP",
     "RETIRED_SSE_AVX_FLOPS_SINGLE_ALL=3.84e8 DRAM_CHANNEL_0=1e6 DRAM_CHANNEL_1=2e6",
     {{"SP [MFLOP/s]", 192}, {"Operational intensity [FLOP/Byte]", 2}}},
    {"skylakeX",
     "L2",
     "L1D_REPLACEMENT=1e9 L1D_M_EVICT=5e8 ICACHE_64B_IFTAG_MISS=1e6",
     {{"L2 data volume [GBytes]", 96.064}}},

    /* By Intel's tables, L3 gets the lines that are not evicted silently, and no others. */
    {"ICX",
     "L3",
     L3_COUNTS,
     {{"L3 data volume [GBytes]", 96},
      {"L3 evict data volume [GBytes]", 32},
      {"L3|MEM evict data volume [GBytes]", 16},
      {"Dropped CLs data volume [GBytes]", 6.4}}},
    {"SPR", "L3", L3_COUNTS, {{"L3 data volume [GBytes]", 96}}},
    {"GNR",
     "L3",
     L3_COUNTS,
     {{"L3 data volume [GBytes]", 96},
      {"L3 evict data volume [GBytes]", 32},
      {"L3|MEM evict data volume [GBytes]", 16},
      {"Dropped CLs data volume [GBytes]", 6.4}}},
    {"ICX", "CACHES", L3_LINES, {{"L2 to/from L3 data volume [GBytes]", 96}}},
    {"GNR", "CACHES", L3_LINES, {{"L2 to/from L3 data volume [GBytes]", 96}}},

    /* Arm's sve_all_percentage is SVE_INST_SPEC over INST_SPEC. */
    {"arm8_v1", "FLOPS", SVE_INSTRUCTIONS, {{"SVE ratio", 0.25}}},
    {"nvidia_grace", "MEM_DP", SVE_INSTRUCTIONS, {{"SVE ratio", 0.25}}},

    {"CLX",
     "BRANCH",
     "INSTR_RETIRED_ANY=1000 BR_INST_RETIRED_ALL_BRANCHES=200 BR_MISP_RETIRED_ALL_BRANCHES=10",
     {{"Branch rate", 0.2},
      {"Branch misprediction rate", 0.01},
      {"Branch misprediction ratio", 0.05},
      {"Instructions per branch", 5}}},
    {"zen2",
     "DATA",
     "LS_DISPATCH_LOADS=500 LS_DISPATCH_STORES=100 LS_DISPATCH_LOAD_OP_STORES=100",
     {{"Load to store ratio", 3}}},
    {"SPR",
     "L2CACHE",
     "INSTR_RETIRED_ANY=1000 L2_REQUEST_ALL=100 L2_REQUEST_MISS=25",
     {{"L2 request rate", 0.1}, {"L2 miss rate", 0.025}, {"L2 miss ratio", 0.25}}},
    {"ICX",
     "DIVIDE",
     "ARITH_DIVIDER_COUNT=10 ARITH_DIVIDER_ACTIVE=140",
     {{"Number of divide ops", 10}, {"Avg. divide unit usage duration", 14}}},
    {"zen4",
     "TLB",
     "RETIRED_INSTRUCTIONS=1000 LS_DISPATCH_ALL=400 L1_DTLB_MISS_ANY_L2_HIT=30 "
     "L1_DTLB_MISS_ANY_L2_MISS=10",
     {{"L1 DTLB miss ratio", 0.1}, {"L2 DTLB miss ratio", 0.25}, {"L2 DTLB miss rate", 0.01}}},
    {"zen3",
     "TLB",
     "RETIRED_INSTRUCTIONS=1000 L1_DTLB_MISS_ANY_L2_HIT=30 L1_DTLB_MISS_ANY_L2_MISS=10 "
     "L1_ITLB_HIT_ANY=180 L1_ITLB_MISS_L2_ITLB_HIT=15 L1_ITLB_MISS_L2_ITLB_MISS_ANY=5",
     {{"L2 DTLB request rate", 0.04},
      {"L1 ITLB miss ratio", 0.1},
      {"L2 ITLB request rate", 0.02},
      {"L2 ITLB miss ratio", 0.25}}},
    {"arm8_n1",
     "TLB",
     "L1D_TLB=400 L1D_TLB_REFILL=40 L1I_TLB=200 L1I_TLB_REFILL=10 L2D_TLB=50 L2D_TLB_REFILL=7",
     {{"L2 DTLB accesses", 50},
      {"L2 DTLB refills", 7},
      {"L1 DTLB refill ratio", 0.1},
      {"L1 ITLB refill ratio", 0.05}}},
    {"zen4",
     "L2CACHE",
     "CORE_TO_L2_CACHE_REQUESTS_HITS=60 L2_PF_HIT_IN_L2=15 L2_CACHE_MISS_AFTER_L1_MISS=20 "
     "L2_PF_HIT_IN_L3=4 L2_PF_MISS_IN_L3=1",
     {{"L2 accesses", 100}, {"L2 hits", 75}, {"L2 misses", 25}}},
    {"SPR",
     "DIVIDE",
     "ARITH_FPDIV_COUNT=10 ARITH_FPDIV_ACTIVE=140 ARITH_IDIV_COUNT=5 ARITH_IDIV_ACTIVE=60",
     {{"Avg. FP divide unit usage duration", 14}, {"Avg. INT divide unit usage duration", 12}}},
    /* 40 slices of the L3, and 12 channels. */
    {"ICX", "SPECI2M", "TOR_INSERTS_IA_SPECITOM=15 CAS_COUNT_WR=100", {{"SpecI2M ratio", 50}}},
    {"haswellEP",
     "RECOVERY",
     "CPU_CLK_UNHALTED_CORE=1000 INT_MISC_RECOVERY_CYCLES=60 INT_MISC_RECOVERY_COUNT=10",
     {{"Recovery cycles [%]", 6}, {"Avg recovery duration [cycles]", 6}}},
    {"broadwellEP",
     "PORT_USAGE",
     "CPU_CLK_UNHALTED_CORE=1000 UOPS_EXECUTED_PORT_PORT_0=900 UOPS_EXECUTED_PORT_PORT_7=50",
     {{"Port 0 busy [%]", 90}, {"Port 7 busy [%]", 5}}},

    {"skylakeX",
     "TMA",
     SKYLAKE_SLOTS,
     {{"Total Slots", 1000},
      {"Front End [%]", 10},
      {"Speculation [%]", 10},
      {"Retiring [%]", 50},
      {"Back End [%]", 30}}},
    {"SPR",
     "TMA",
     TOPDOWN " MEM_BOUND=0.25 FETCH_LATENCY=0.15 INT_MISC_UOP_DROPPING=20",
     {{"Front End [%]", 18},
      {"Bad Speculation [%]", 12},
      {"L2 Fetch latency", 13},
      {"Retiring [%]", 40},
      {"Back End [%]", 30},
      {"L2 Memory bound", 25}}},
    {"zen4",
     "TMA",
     ZEN_SLOTS,
     {{"Total Dispatch Slots", 600},
      {"Retiring", 0.5},
      {"Bad Speculation", 0.1},
      {"Frontend Bound", 0.15},
      {"Backend Bound", 0.25}}},
    {"zen5", "TMA", "CPU_CLOCKS_UNHALTED=100 RETIRED_UOPS=200", {{"Retiring", 0.25}}},
    {"ICX",
     "TMA",
     TOPDOWN " INT_MISC_UOP_DROPPING=20 INT_MISC_CLEARS_COUNT=6",
     {{"Front End [%]", 18}, {"Speculation [%]", 9}, {"Retiring [%]", 40}, {"Back End [%]", 33}}},
    {"ADL",
     "TMA",
     TOPDOWN " FRONTEND_CORRECTION_SLOTS=20",
     {{"Front End [%]", 18}, {"Bad Speculation [%]", 12}}},
    {"LNL", "TMA", TOPDOWN, {{"Front End [%]", 20}, {"Bad Speculation [%]", 10}}},
    {"ICX",
     "TMA_L1",
     COUNTED_SLOTS " INT_MISC_CLEARS_COUNT=6",
     {{"Front End [%]", 18}, {"Speculation [%]", 9}, {"Retiring [%]", 40}, {"Back End [%]", 33}}},
    {"GNR",
     "TMA_L1",
     COUNTED_SLOTS,
     {{"Front End [%]", 18},
      {"Bad Speculation [%]", 12},
      {"Retiring [%]", 40},
      {"Back End [%]", 30}}},
    {"SPR",
     "TMA_L2",
     COUNTED_SLOTS
     " IDQ_UOPS_NOT_DELIVERED_CYCLES_0_UOPS_DELIV_CORE=25 TOPDOWN_BR_MISPREDICT_SLOTS=90 "
     "TOPDOWN_MEMORY_BOUND_SLOTS=250 UOPS_RETIRED_HEAVY=40",
     {{"Fetch latency [%]", 13},
      {"Fetch bandwidth [%]", 5},
      {"Branch mispredicts [%]", 9},
      {"Machine clears [%]", 3},
      {"Light operations [%]", 36},
      {"Heavy operations [%]", 4},
      {"Memory bound [%]", 25},
      {"Core bound [%]", 5}}},
    /* The back end stalled for 110 + 10 + 0.5 * 40 + 20 cycles, 120 of them for memory. */
    {"skylakeX",
     "TMA_L2",
     SKYLAKE_SLOTS
     " IDQ_UOPS_NOT_DELIVERED_CYCLES_0_UOPS_DELIV_CORE=15 BR_MISP_RETIRED_ALL_BRANCHES=4 "
     "MACHINE_CLEARS_COUNT=1 UOPS_RETIRED_MACRO_FUSED=50 INSTR_RETIRED_ANY=520 "
     "CYCLE_ACTIVITY_STALLS_TOTAL=110 CYCLE_ACTIVITY_STALLS_MEM_ANY=100 "
     "EXE_ACTIVITY_BOUND_ON_STORES=20 EXE_ACTIVITY_1_PORTS_UTIL=10 EXE_ACTIVITY_2_PORTS_UTIL=40",
     {{"Fetch latency [%]", 6},
      {"Fetch bandwidth [%]", 4},
      {"Branch mispredicts [%]", 8},
      {"Machine clears [%]", 2},
      {"Light operations [%]", 47},
      {"Heavy operations [%]", 3},
      {"Memory bound [%]", 22.5},
      {"Core bound [%]", 7.5}}},
    /* Each side of the two conditions: memory has 100 of 250 stalled cycles, and then of 400. */
    {"broadwellEP",
     "TMA_L2",
     BROADWELL_STALLS "INSTR_RETIRED_ANY=1700",
     {{"Memory bound [%]", 20}, {"Core bound [%]", 30}}},
    {"broadwellEP",
     "TMA_L2",
     BROADWELL_STALLS "INSTR_RETIRED_ANY=1900 IDQ_UOPS_NOT_DELIVERED_CORE=800 "
                      "IDQ_UOPS_NOT_DELIVERED_CYCLES_0_UOPS_DELIV_CORE=150",
     {{"Fetch latency [%]", 15}, {"Memory bound [%]", 7.5}, {"Core bound [%]", 22.5}}},
    {"zen4",
     "TMA_L2",
     ZEN_SLOTS " DISPATCH_STALL_CYCLES_FRONTEND=10 RETIRED_MISP_BRANCH_INSTR=3 PIPELINE_RESTARTS=1 "
               "EX_RET_UCODE_OPS=30 EX_NO_RETIRE_NOT_COMPLETE=50 EX_NO_RETIRE_LOAD_NOT_COMPLETE=40",
     {{"Fetch latency [%]", 10},
      {"Fetch bandwidth [%]", 5},
      {"Branch mispredicts [%]", 7.5},
      {"Machine clears [%]", 2.5},
      {"Light operations [%]", 45},
      {"Heavy operations [%]", 5},
      {"Memory bound [%]", 20},
      {"Core bound [%]", 5}}},
    {"ICX",
     "TMA_L3_FRONTEND",
     "CPU_CLK_UNHALTED_CORE=1000 ICACHE_DATA_STALLS=80 ICACHE_TAG_STALLS=70 "
     "INT_MISC_CLEAR_RESTEER_CYCLES=40 BACLEARS_ANY=2 IDQ_MS_SWITCHES=10 ILD_STALL_LCP=10 "
     "DSB2MITE_SWITCHES_PENALTY_CYCLES=20 IDQ_MITE_CYCLES_ANY=200 IDQ_MITE_CYCLES_OK=100 "
     "IDQ_DSB_CYCLES_ANY=500 IDQ_DSB_CYCLES_OK=420",
     {{"ICache misses [%]", 8},
      {"ITLB misses [%]", 7},
      {"Branch resteers [%]", 6},
      {"MS switches [%]", 3},
      {"LCP [%]", 1},
      {"DSB switches [%]", 2},
      {"MITE [%]", 5},
      {"DSB [%]", 4}}},
    /* L2 gets 60 / (60 + 20) of its 200 stalled cycles, and memory the rest. */
    {"skylakeX",
     "TMA_L3_BACKEND",
     "CPU_CLK_UNHALTED_CORE=1000 CYCLE_ACTIVITY_STALLS_MEM_ANY=600 "
     "CYCLE_ACTIVITY_STALLS_L1D_MISS=500 CYCLE_ACTIVITY_STALLS_L2_MISS=300 "
     "CYCLE_ACTIVITY_STALLS_L3_MISS=250 MEM_LOAD_RETIRED_L2_HIT=40 MEM_LOAD_RETIRED_FB_HIT=25 "
     "MEM_LOAD_RETIRED_L1_MISS=50 L1D_PEND_MISS_FB_FULL_CYCLES=20 CYCLE_ACTIVITY_STALLS_TOTAL=700 "
     "ARITH_DIVIDER_ACTIVE=90 EXE_ACTIVITY_EXE_BOUND_0_PORTS=30 EXE_ACTIVITY_1_PORTS_UTIL=50",
     {{"L1 bound [%]", 10},
      {"L2 bound [%]", 15},
      {"L3 bound [%]", 5},
      {"DRAM bound [%]", 30},
      {"Divider [%]", 9},
      {"Ports utilization [%]", 8}}},
    {"GNR",
     "TMA_L3_BACKEND",
     "CPU_CLK_UNHALTED_CORE=1000 TOPDOWN_SLOTS_P=6000 UOPS_RETIRED_SLOTS=1500 "
     "EXE_ACTIVITY_BOUND_ON_LOADS=600 MEMORY_ACTIVITY_STALLS_L1D_MISS=500 "
     "MEMORY_ACTIVITY_STALLS_L2_MISS=300 MEMORY_ACTIVITY_STALLS_L3_MISS=250 "
     "CYCLE_ACTIVITY_STALLS_TOTAL=700 ARITH_DIV_ACTIVE=110 EXE_ACTIVITY_EXE_BOUND_0_PORTS=30 "
     "EXE_ACTIVITY_1_PORTS_UTIL=50 EXE_ACTIVITY_2_3_PORTS_UTIL=80 EXE_AMX_BUSY=40",
     {{"L1 bound [%]", 10},
      {"L2 bound [%]", 20},
      {"L3 bound [%]", 5},
      {"DRAM bound [%]", 25},
      {"AMX busy [%]", 4},
      {"Ports utilization [%]", 7}}},
    {"arm8_v1",
     "TMA",
     ARM_SLOTS,
     {{"Front End [%]", 16},
      {"Speculation [%]", 16.5},
      {"Retiring [%]", 37.5},
      {"Back End [%]", 30}}},
    {"nvidia_grace",
     "TMA",
     ARM_SLOTS,
     {{"Front End [%]", 19},
      {"Speculation [%]", 16.5},
      {"Retiring [%]", 37.5},
      {"Back End [%]", 27}}},
    {"arm8_n2_r0p3",
     "TMA",
     ARM_SLOTS,
     {{"Front End [%]", 31}, {"Speculation [%]", 9}, {"Retiring [%]", 15}, {"Back End [%]", 45}}},
    {"arm8_n2",
     "TMA",
     ARM_SLOTS,
     {{"Front End [%]", 11}, {"Speculation [%]", 14}, {"Retiring [%]", 30}, {"Back End [%]", 45}}},
    {"arm8_n3",
     "TMA",
     "CPU_CYCLES=1000 STALL_SLOT=4000 STALL_SLOT_FRONTEND=1600 OP_SPEC=4000 OP_RETIRED=3000 "
     "STALL_FRONTEND_FLUSH=20",
     {{"Front End [%]", 30}, {"Speculation [%]", 7}, {"Retiring [%]", 15}, {"Back End [%]", 48}}},
    {"arm8_v3",
     "TMA",
     "CPU_CYCLES=1000 STALL_SLOT=4000 STALL_SLOT_FRONTEND=1600 OP_SPEC=4000 OP_RETIRED=3000 "
     "STALL_FRONTEND_FLUSH=20",
     {{"Front End [%]", 14}, {"Speculation [%]", 17}, {"Retiring [%]", 45}, {"Back End [%]", 24}}},
    {"arm8_v3",
     "TMA_L2",
     "STALL_FRONTEND=100 STALL_FRONTEND_CPUBOUND=70 STALL_FRONTEND_MEMBOUND=30 STALL_BACKEND=400 "
     "STALL_BACKEND_CPUBOUND=40 STALL_BACKEND_MEMBOUND=360",
     {{"Front-end core [%]", 70},
      {"Front-end memory [%]", 30},
      {"Back-end core [%]", 10},
      {"Back-end memory [%]", 90}}},
    {"arm8_n3",
     "TMA_L3_BACKEND",
     "STALL_BACKEND_CPUBOUND=40 STALL_BACKEND_RENAME=10 STALL_BACKEND_MEMBOUND=200 "
     "STALL_BACKEND_L1D=20 STALL_BACKEND_MEM=100 STALL_BACKEND_TLB=60 STALL_BACKEND_ST=20",
     {{"Back-end rename [%]", 25},
      {"Back-end caches [%]", 60},
      {"Back-end TLB [%]", 30},
      {"Back-end stores [%]", 10}}},
    {"ampereone",
     "TMA",
     "CPU_CYCLES=250 OP_SPEC=450 OP_RETIRED=400 STALL_SLOT_BACKEND=350",
     {{"Front End [%]", 20}, {"Speculation [%]", 5}, {"Retiring [%]", 40}, {"Back End [%]", 35}}},
    {"kunpeng920",
     "TMA",
     "CPU_CYCLES=250 INST_SPEC=450 INST_RETIRED=400 FETCH_BUBBLE=200",
     {{"Front End [%]", 20}, {"Speculation [%]", 5}, {"Retiring [%]", 40}, {"Back End [%]", 35}}},
    {"SRF",
     "TMA",
     "CPU_CLK_UNHALTED_CORE=100 TOPDOWN_FE_BOUND_ALL_P=120 TOPDOWN_BAD_SPECULATION_ALL_P=60 "
     "TOPDOWN_RETIRING_ALL_P=240 TOPDOWN_BE_BOUND_ALL_P=180",
     {{"Front End [%]", 20}, {"Speculation [%]", 10}, {"Retiring [%]", 40}, {"Back End [%]", 30}}},
    {"CWF",
     "TMA_L2",
     "CPU_CLK_UNHALTED_CORE=100 TOPDOWN_FE_BOUND_FRONTEND_LATENCY=80 TOPDOWN_BE_BOUND_ALL_P=240 "
     "TOPDOWN_BE_BOUND_ALLOC_RESTRICTIONS=40",
     {{"Fetch latency [%]", 10}, {"Core bound [%]", 5}, {"Resource bound [%]", 25}}},
    {"arm64fx",
     "FP_PIPE",
     "CPU_CYCLES=1000 FLA_VAL=500 FLA_VAL_PRD_CNT=6000",
     {{"FLA busy [%]", 50}, {"FLA active lanes [%]", 75}}},
};

static void read_counts(const struct event_set *set, const char *text, long double *counts)
{
    struct strlist pairs = {0};
    strlist_split(&pairs, text, " =");
    for (size_t i = 0; i < pairs.count; i += 2) {
        bool found = false;
        for (size_t event = 0; event < set->event_count; event++) {
            if (strcmp(set->events[event].name, pairs.items[i]) == 0) {
                counts[event] = strtold(pairs.items[i + 1], NULL);
                found = true;
            }
        }
        ck_assert_msg(found, "%s does not count %s", set->name, pairs.items[i]);
    }
    strlist_clear(&pairs);
}

START_TEST(known_counts_give_known_metrics)
{
    for (const struct example *it = EXAMPLES; it < EXAMPLES + ARRAY_LENGTH(EXAMPLES); it++) {
        struct event_set *set = resolve_on_paper(it->architecture, it->group);
        long double counts[EVENT_SET_MAX_EVENTS] = {0};
        read_counts(set, it->counts, counts);
        for (size_t i = 0; it->metrics[i].name; i++) {
            double value = evaluate(set, formula_of(set, it->metrics[i].name), counts, 2);
            ck_assert_msg(fabs(value / it->metrics[i].value - 1) < 1e-12, "%s %s: %s is %g",
                          it->architecture, it->group, it->metrics[i].name, value);
        }
        event_set_free(set);
    }
}
END_TEST

UNIT_SUITE("metrics", known_counts_give_known_metrics)
