#!/usr/bin/env python3
"""Checks every encoding against the vendors' lists and Linux. Run it as ./dev check-events.

The lists are those of groups/vendor. The kernel's tree gives the names that its drivers have for
events, and tables whose every name must be in the lists. docs/architectures.md explains the
columns. The exit status is 1 if any encoding is wrong.
"""

import argparse
import collections
import re
import sys
from pathlib import Path
from typing import Iterator

from installed import Definition, explain, read_table
from name_lists import read_list, short_name
from pmu_events import CORES, TABLES, Event, Terms, fold, parse_terms, read_model

DRIVERS = ["arch/x86/events", "drivers/perf/arm_cspmu"]
VERDICTS = ["name", "driver", "code", "composed", "unlisted", "published", "WRONG"]
REGISTERS = ("config1", "frontend", "ldlat")  # the uses of the one register that offcore_rsp is

Finding = tuple[str, str, str]  # the event, its verdict, and the evidence


def essence(terms: Terms) -> Terms:
    """Leaves out what is 0, and the filters, which the vendors do not prescribe."""
    return {"offcore_rsp" if name in REGISTERS else name: value for name, value in terms.items()
            if value and not name.startswith("filter_")}


def read_driver_names(linux: Path) -> dict[str, list[Terms]]:
    names: dict[str, list[Terms]] = collections.defaultdict(list)
    for path in (path for folder in DRIVERS for path in (linux / folder).glob("**/*.c")):
        source = path.read_text()
        for name, text in re.findall(r'\(([\w-]+)\s*,(?:\s*\w+,)?\s*"(event=[\w=,;]+)"', source):
            names[name] += [essence(parse_terms(part)) for part in text.split(";")]
        for name, code in re.findall(r"ARM_CSPMU_EVENT_ATTR\((\w+),\s*(0x\w+)\)", source):
            names[name].append({"event": int(code, 0)})
    return names


def same_code(ours: Terms, listed: Terms) -> bool:
    """The kernel takes either code of the two offcore events, and the tables give the first."""
    pair = {ours.get("event"), listed.get("event")}
    if "offcore_rsp" in ours and pair in ({0xb7, 0xbb}, {0x2a, 0x2b}):
        ours = ours | {"event": listed["event"]}
    return ours == listed


def compose(terms: Terms, listed: list[Event]) -> list[Event]:
    """Listed events whose unit masks add up to ours. Thresholds and edges are ours to add."""
    umask = terms.get("umask", 0)
    codes = [terms.get("event")] + {0xbb: [0xb7], 0x2b: [0x2a]}.get(terms.get("event", 0), [])
    parts = [event for event in listed if event.terms.get("event") in codes
             and terms.get("offcore_rsp") in (None, event.terms.get("offcore_rsp"))
             and event.terms.get("umask", 0) & ~umask == 0]
    covered = 0
    for part in parts:
        covered |= part.terms.get("umask", 0)
    return parts if covered == umask else []


def judge(ours: Definition, terms: Terms, listed: list[Event],
          drivers: dict[str, list[Terms]]) -> tuple[str, str]:
    """The strongest evidence for an encoding among its PMU's events, and what gives it."""
    namesakes = [event for event in listed if short_name(event) == fold(ours.name)]
    if namesakes:
        if any(same_code(terms, event.terms) for event in namesakes):
            return "name", "but marked as unlisted" if "unlisted" in ours.attributes else ""
        return "WRONG", f"ours is {terms}, the vendor's {namesakes[0].terms}"
    for name in ours.names + [ours.attributes.get("alias", "")]:
        if terms in drivers.get(name.lower(), []):
            return "driver", name.lower()
    if "unlisted" in ours.attributes:
        return "unlisted", ""
    equal = [event for event in listed if same_code(terms, event.terms)]
    witnesses = equal or compose(terms, listed)
    if witnesses:
        return "code" if equal else "composed", " ".join(event.name for event in witnesses)
    return "WRONG", f"the tables have nothing like {terms}"


def check_own(events: list[Definition], listed: list[Event],
              drivers: dict[str, list[Terms]]) -> Iterator[Finding]:
    """The events of events.txt, but for the kernel's generic ones."""
    by_pmu = collections.defaultdict(list)
    for event in listed:
        by_pmu[event.pmu].append(Event(event.name, event.pmu, essence(event.terms)))
    for ours in events:
        if "type" in ours.attributes or "placeholder" in ours.attributes:
            continue
        for key, pmu in {"terms": ours.pmu, **{core: core for core in CORES[1:]}}.items():
            if key in ours.attributes:
                terms = essence(parse_terms(ours.attributes[key]))
                yield f"{pmu} {ours.name}", *judge(ours, terms, by_pmu[pmu], drivers)


def check_published(command: list[str], listed: list[Event]) -> Iterator[Finding]:
    """What the command makes of each of the vendor's names."""
    answers = explain(command, [event.name for event in listed])
    for event, rows in zip(listed, answers, strict=True):
        theirs = essence(event.terms)
        right = any(row.pmu == event.pmu and same_code(essence(row.terms), theirs) for row in rows)
        # Arm's BUS_CYCLES is also a generic event, for which the kernel chooses that code.
        if right or event.name == "BUS_CYCLES":
            yield event.name, "published", ""
        else:
            yield event.name, "WRONG", f"{rows}, not {theirs}"


def check(prefix: Path, table: Path, linux: Path,
          drivers: dict[str, list[Terms]]) -> Iterator[Finding]:
    classes, events = read_table(table)
    model = classes["PMC"].attributes.get("tables")
    listed = read_list(prefix / f"share/likwid/events/vendor/{model}.txt") if model else []
    yield from check_own(events, listed, drivers)
    yield from check_published([str(prefix / "bin/likwid-perfctr"), "--arch", table.parent.name],
                               listed)
    names = {fold(event.name) for event in listed}
    for event in read_model(linux, model) if model else []:
        if fold(event.name) not in names:
            yield event.name, "WRONG", "groups/vendor lacks it: run tools/vendor-names.py"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prefix", type=Path, help="that of an installed copy")
    parser.add_argument("linux", type=Path, help="a kernel's source tree")
    parser.add_argument("--verbose", action="store_true", help="show the evidence for each event")
    options = parser.parse_args()
    tables = sorted(options.prefix.glob("share/likwid/perfgroups/*/events.table"))
    if not tables or not (options.linux / TABLES).is_dir():
        parser.error("the prefix or the kernel's tree has no event tables")
    drivers = read_driver_names(options.linux)

    wrong = 0
    print(f"{'architecture':14}" + "".join(f"{verdict:>10}" for verdict in VERDICTS))
    for table in tables:
        tally = collections.Counter[str]()
        for name, verdict, evidence in check(options.prefix, table, options.linux, drivers):
            tally[verdict] += 1
            if verdict == "WRONG" or options.verbose and verdict != "published":
                print(f"  {table.parent.name} {name}: {verdict} {evidence}")
        print(f"{table.parent.name:14}" + "".join(f"{tally[verdict]:10}" for verdict in VERDICTS))
        wrong += tally["WRONG"]
    return 1 if wrong else 0


if __name__ == "__main__":
    sys.exit(main())
