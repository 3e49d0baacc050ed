#!/usr/bin/env python3
"""Usage: emulated.py MODEL ROUNDS RUN...

Checks runs of known-work in the x86 guest against the values that tests/lab/README.md states, and
prints what is wrong. A run's file is GROUP.WHO.WATCHDOG.MODE.out, beside GROUP.WHO.explain.out.
"""

import csv
import re
import sys
from pathlib import Path
from typing import Iterator, Optional

MODEL, ROUNDS = sys.argv[1], int(sys.argv[2])

# For one round, by event and umask.
INTEL = {0xC000: 10, 0x3C00: 25, 0x0003: 10, 0x3C01: 10, 0xC400: 1, 0xD081: 2, 0xD082: 1,
         0x0004: 150, 0xA401: 150}
AMD = {0xC000: 10, 0x7600: 25, 0x12001: 10, 0xC200: 1}
# For one round, by event and then by bit of the umask.
BITS = ({0x03: {0: 1, 1: 4, 3: 8}, 0x29: {0: 2, 1: 1}} if MODEL == "zen4"
        else {0xC7: {0: 1, 3: 1, 4: 2}})
# In 255ths, for plain and for floating-point instructions, of which a round has 7 and 3.
SHARES = [(7 * plain + 3 * floating) / 2550 for plain, floating in
          zip([102, 26, 51, 76, 10, 20, 30, 40], [51, 0, 0, 204, 0, 0, 0, 102])]
WATTS = {2: 100, 3: 20, 5: 150}

RATIOS = {"Clock [MHz]": 2500, "CPI": 2.5, "IPC": 0.4, "Branch rate": 0.1,
          "Instructions per branch": 10, "Load to store ratio": 2, "Uncore Clock [MHz]": 2000}
# Only the core's own shares mean something. The made-up dropped operations are 0.3% of the slots.
TOP_DOWN = {"Retiring [%]": 34, "Front End [%]": 13.7, "Back End [%]": 44.9}
# The millions of each in one round. AMD has one event for both precisions.
RATES = {"DP [MFLOP/s]": 13 if MODEL == "zen4" else 9, "SP [MFLOP/s]": 13 if MODEL == "zen4" else 4}
SIDE_FIGURES = {"Clock [MHz]", "CPI", "IPC", "Uncore Clock [MHz]"}
# These have an event of their own for every counter, so the watchdog makes them take turns.
FULL_GROUPS = {"skx": {"CYCLE_ACTIVITY", "CYCLE_STALLS", "TMA"}, "zen4": {"L2CACHE", "TMA"},
               "spr": set()}[MODEL]
# These have more events than there are counters.
LARGE_GROUPS = {"TLB", "TMA_L2", "TMA_L3_FRONTEND", "TMA_L3_BACKEND"}
# What the guest does not have, by event and counter. Anything else must be counted.
LACKING = r"TEMP_CORE|PWR_PP0_ENERGY|RAPL_CORE_ENERGY|\w+ HBM"

Terms = dict[str, int]


def core_count(terms: Terms) -> float:
    event, umask = terms["event"], terms.get("umask", 0)
    code = event * 256 + umask
    modifiers = (1000 * terms.get("cmask", 0) + 100000 * terms.get("edge", 0) +
                 200000 * terms.get("inv", 0))
    known = AMD if MODEL == "zen4" else INTEL
    if event == 0 and umask >= 0x80:
        return SHARES[umask - 0x80]
    if not modifiers and event in BITS:
        return ROUNDS * sum(count for bit, count in BITS[event].items() if umask >> bit & 1)
    if not modifiers and code in known:
        return ROUNDS * known[code]
    return ROUNDS * 10 * (code + modifiers + terms.get("offcore_rsp", 0) % 9973) / 1e6


def uncore_rate(pmu: str, terms: Terms) -> float:
    if pmu == "power":
        return WATTS[terms["event"]]
    if terms["event"] == 0xFF or (pmu.startswith("uncore_cha") and terms == {"event": 1}):
        return 2e9
    umask, unit = terms.get("umask", 0), pmu.rsplit("_", 1)[-1]
    code = terms["event"] * 256 + umask % 256 + (umask >> 8) % 9973 + 64 * terms.get("rdwrmask", 0)
    return 1000 * code * (int(unit) + 1 if unit.isdigit() else 1)


def expectation(row: dict[str, str], seconds: float) -> Optional[tuple[float, float]]:
    """An event's true count, and by what share a measurement may miss it."""
    if row["pmu"] == "software":
        return None
    terms = {key: int(value, 0) for key, value in
             (term.split("=") for term in row["encoding"].split(","))}
    if row["pmu"] == "cpu":
        return core_count(terms), 0.06 if row["counter"].startswith("TMA") else 0.005
    if row["pmu"] == "msr":  # these include the kernel
        return ROUNDS * {1: 25, 2: 10}[terms["event"]], 0.1
    return seconds * uncore_rate(row["pmu"], terms), 0.06 if row["pmu"] == "power" else 0.03


def is_near(text: str, expected: float, share: float) -> bool:
    return text != "-" and abs(float(text) - expected) <= share * expected + (expected > 1) * 2e-3


def may_be_absent(row: dict[str, str], who: str, stderr: str) -> bool:
    is_shared = row["pmu"] not in ("cpu", "msr", "software")
    is_side = any(part in row["event"] for part in ("CLK_UNHALTED", "CLOCK", "INSTRUCTIONS"))
    is_lacking = row["status"] != "ok" and re.match(LACKING, row["event"] + " " + row["counter"])
    return (bool(is_lacking) or (is_shared and who == "user") or
            (is_side and "give way" in stderr))


def faults_of(path: Path) -> Iterator[str]:
    group, who, watchdog, _, _ = path.name.split(".")
    stderr = path.with_suffix(".err").read_text()
    if path.with_suffix(".status").read_text() != "0\n":
        yield f"it failed: {stderr}"
        return
    records = [record for record in csv.reader(path.open()) if len(record) > 1]
    counts = {(record[0], record[1]): record[2] for record in records if len(record) > 2}
    metrics = {record[0]: record[1] for record in records}
    seconds = float(metrics.get("RDTSC Runtime [s]") or metrics["Runtime (RDTSC) [s]"])
    took_turns = any("coverage" in name for name in metrics)
    if took_turns != (group in LARGE_GROUPS or (watchdog == "1" and group in FULL_GROUPS)):
        yield "its events took turns" if took_turns else "it does not show its coverage"
    # The lower top-down levels get a turn or two, so a millisecond in the kernel shows in full.
    slack = took_turns * (0.2 if group.startswith("TMA_L") else 0.03)
    rows = list(csv.DictReader(path.with_name(f"{group}.{who}.explain.out").open()))
    if not rows and group != "TIME":
        yield "--explain lists no event"
    for row in rows:
        count = counts.get((row["event"], row["counter"].split(":")[0]))
        if count is None or (count == "-" and not may_be_absent(row, who, stderr)):
            yield f"{row['event']} is absent: {stderr}"
        elif count != "-" and (expected := expectation(row, seconds)):
            value, share = expected
            rounding = 2 / value if value > 1 else 0
            if not is_near(count, value, share + rounding + slack):
                yield f"{row['event']} on {row['counter']} is {count}, not {value}"
    truths = RATIOS | {name: ROUNDS * rate / 1e6 / seconds for name, rate in RATES.items()}
    if (MODEL, group) == ("spr", "TMA"):
        truths |= TOP_DOWN
    for name in metrics.keys() & truths.keys():
        is_excused = metrics[name] == "-" and name in SIDE_FIGURES and stderr
        if not is_excused and not is_near(metrics[name], truths[name], 0.03 + slack):
            yield f"{name} is {metrics[name]}, not {truths[name]}"


faults = [f"{name}: {fault}" for name in sys.argv[3:] for fault in faults_of(Path(name))]
sys.exit("\n".join(faults) or None)
