#!/usr/bin/env python3
"""Checks every encoding against the Linux kernel's own tables. Run it as ./dev check-events.

The tables are tools/perf/pmu-events, and the names that the kernel's drivers give to events.
docs/architectures.md explains the columns. The exit status is 1 if any encoding is wrong.
"""

import argparse
import collections
import csv
import json
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Iterator

TABLES = "tools/perf/pmu-events/arch"
DRIVERS = ["arch/x86/events", "drivers/perf/arm_cspmu"]

# The fields of the tables, by perf's names for the terms.
FIELDS = {"event": "EventCode", "umask": "UMask", "cmask": "CounterMask", "inv": "Invert",
          "edge": "EdgeDetect", "any": "AnyThread", "offcore_rsp": "MSRValue",
          "rdwrmask": "RdWrMask"}
# Each PMU's name in the tables, and what its events' names start with there.
UNITS = {"cpu": ("cpu", ""), "cpu_atom": ("cpu_atom", ""), "uncore_imc": ("imc", "UNC_M_"),
         "uncore_cha": ("cha", "UNC_CHA_"), "uncore_cbox": ("cbox", "UNC_C_"),
         "uncore_ha": ("ha", "UNC_H_"), "uncore_qpi": ("qpi", "UNC_Q_"),
         "uncore_upi": ("upi", "UNC_UPI_"), "uncore_sbox": ("sbox", "UNC_S_"),
         "uncore_ubox": ("ubox", "UNC_U_"), "uncore_m2m": ("m2m", "UNC_"),
         "uncore_hbm": ("mchbm", "UNC_MCHBM_"), "amd_l3": ("l3pmc", ""), "amd_df": ("dfpmc", ""),
         "amd_umc": ("umcpmc", "UMC_")}
SMALL_CORES = ["cpu_atom", "cpu_lowpower"]
VERDICTS = ["name", "driver", "code", "composed", "unlisted", "libpfm4", "WRONG"]
EVENTS_PER_RUN = 1000

Terms = dict[str, int]


@dataclass
class Event:
    names: list[str]
    unit: str
    terms: Terms
    unlisted: bool = False


def parse_terms(text: str) -> Terms:
    """Leaves out what is 0, and the filters, which the tables do not prescribe."""
    text = text.replace("config1", "offcore_rsp")  # the tables have one field for all its uses
    pairs = ((name, int(value, 0)) for name, value in (t.split("=") for t in text.split(",")))
    return {name: value for name, value in pairs if value and not name.startswith("filter_")}


def read_json(paths: Iterator[Path]) -> list[dict[str, str]]:
    documents = (json.loads(path.read_text()) for path in paths)
    return [entry for document in documents if isinstance(document, list) for entry in document]


def read_listed(linux: Path, model: str) -> list[Event]:
    standard = {entry["EventName"]: entry for entry in
                read_json((linux / TABLES).glob("arm64/*.json")) if "EventName" in entry}
    events = []
    for entry in read_json((linux / TABLES).glob(f"**/{model}/*.json")):
        entry = standard.get(entry.get("ArchStdEvent", ""), entry)
        if "EventName" not in entry:
            continue
        unit = entry.get("Unit", "cpu").lower().replace("cpu_core", "cpu")
        # The tables give two fixed counters codes of their own, which the kernel does not use.
        fixed = entry.get("Counter", "").startswith("Fixed") and entry["UMask"] in ("0x1", "0x2")
        names = [] if fixed else [entry["EventName"].upper().replace(".", "_")]
        if entry.get("Counter") == "FIXED":
            entry["EventCode"] = "0xff"
        if entry.get("ExtSel") == "1":
            entry["EventCode"] = hex(0x100 | int(entry.get("EventCode", "0"), 0))
        for code in entry.get("EventCode", "0").split(","):
            text = ",".join(f"{term}={code if term == 'event' else entry.get(field, '0')}"
                            for term, field in FIELDS.items())
            events.append(Event(names, unit, parse_terms(text)))
    return events


def read_driver_names(linux: Path) -> dict[str, list[Terms]]:
    names: dict[str, list[Terms]] = collections.defaultdict(list)
    for path in (path for folder in DRIVERS for path in (linux / folder).glob("**/*.c")):
        source = path.read_text()
        for name, text in re.findall(r'\(([\w-]+)\s*,(?:\s*\w+,)?\s*"(event=[\w=,;]+)"', source):
            names[name] += [parse_terms(part) for part in text.split(";")]
        for name, code in re.findall(r"ARM_CSPMU_EVENT_ATTR\((\w+),\s*(0x\w+)\)", source):
            names[name].append({"event": int(code, 0)})
    return names


def read_ours(table: Path) -> tuple[dict[str, str], list[Event]]:
    """The attributes of the core's class, and all events but for the kernel's generic ones."""
    classes: dict[str, dict[str, str]] = {}
    events = []
    for kind, name, *words in (line.split() for line in table.read_text().splitlines()):
        attributes = {key: value for key, _, value in (word.partition("=") for word in words)}
        if kind == "class":
            classes[name] = attributes
            continue
        attributes = classes[kind] | attributes
        if "type" in attributes or "placeholder" in attributes:
            continue
        names = [name] + attributes.get("also", "").split(",") + [attributes.get("alias", "")]
        units = {"terms": attributes.get("pmu", "cpu")} | {unit: unit for unit in SMALL_CORES}
        events += [Event(names, unit, parse_terms(attributes[key]),
                         "unlisted" in attributes and unit != "cpu_lowpower")
                   for key, unit in units.items() if key in attributes]
    return classes["PMC"], events


def compose(terms: Terms, listed: list[Event]) -> list[Event]:
    """Listed events whose unit masks add up to ours. Thresholds and edges are ours to add."""
    umask = terms.get("umask", 0)
    parts = [event for event in listed if event.terms.get("event") == terms.get("event")
             and terms.get("offcore_rsp") in (None, event.terms.get("offcore_rsp"))
             and event.terms.get("umask", 0) & ~umask == 0]
    covered = 0
    for part in parts:
        covered |= part.terms.get("umask", 0)
    return parts if covered == umask else []


def judge(ours: Event, listed: list[Event], drivers: dict[str, list[Terms]]) -> tuple[str, str]:
    """The strongest evidence for an encoding, and what gives it."""
    unit, prefix = UNITS.get(ours.unit, (ours.unit, ""))
    listed = [event for event in listed if event.unit == unit]
    namesakes = [event for event in listed if prefix + ours.names[0] in event.names]
    if namesakes:
        if any(event.terms == ours.terms for event in namesakes):
            return "name", ""
        return "WRONG", f"ours is {ours.terms}, the kernel's {namesakes[0].terms}"
    for name in ours.names:
        if ours.terms in drivers.get(name.lower(), []):
            return "driver", name.lower()
    if ours.unlisted:
        return "unlisted", ""
    equal = [event for event in listed if event.terms == ours.terms]
    witnesses = equal or compose(ours.terms, listed)
    if witnesses:
        return ("code" if equal else "composed",
                " ".join(name for event in witnesses for name in event.names))
    return "WRONG", f"the tables have nothing like {ours.terms}"


def ask_for_others(command: list[str], ours: list[Event], listed: list[Event]) -> list[Event]:
    """What the command makes of the listed core events that are not ours: libpfm4 encodes them."""
    names = sorted({name for event in listed if event.unit == "cpu" for name in event.names}
                   - {name for event in ours for name in event.names})
    events = []
    for start in range(0, len(names), EVENTS_PER_RUN):
        request = ["--explain", "-O", "-g", ",".join(names[start:start + EVENTS_PER_RUN])]
        answer = subprocess.run(command + request, capture_output=True, text=True, check=False)
        if not answer.stdout:
            sys.exit(answer.stderr)
        for row in csv.DictReader(answer.stdout.splitlines()):
            if row["status"] == "ok" and row["pmu"] not in ("hardware", "hw_cache", *SMALL_CORES):
                events.append(Event([row["event"]], "cpu", parse_terms(row["encoding"])))
    return events


def check(prefix: Path, table: Path, linux: Path,
          drivers: dict[str, list[Terms]]) -> Iterator[tuple[Event, str, str]]:
    """Each event of an architecture, with its verdict and the evidence."""
    core, ours = read_ours(table)
    listed = read_listed(linux, core["tables"]) if "tables" in core else []
    if "lowpower_tables" in core:
        listed += [Event(event.names, "cpu_lowpower", event.terms)
                   for event in read_listed(linux, core["lowpower_tables"])
                   if event.unit == "cpu_atom"]
    for event in ours:
        yield event, *judge(event, listed, drivers)
    command = [str(prefix / "bin/likwid-perfctr"), "--arch", table.parent.name]
    for event in ask_for_others(command, ours, listed):
        verdict, evidence = judge(event, listed, drivers)
        yield event, "libpfm4" if verdict == "name" else verdict, evidence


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
    print(f"{'architecture':14}" + "".join(f"{verdict:>9}" for verdict in VERDICTS))
    for table in tables:
        tally = collections.Counter[str]()
        for event, verdict, evidence in check(options.prefix, table, options.linux, drivers):
            tally[verdict] += 1
            if options.verbose or verdict == "WRONG":
                print(f"  {table.parent.name} {event.unit} {event.names[0]}: {verdict} {evidence}")
        print(f"{table.parent.name:14}" + "".join(f"{tally[verdict]:9}" for verdict in VERDICTS))
        wrong += tally["WRONG"]
    return 1 if wrong else 0


if __name__ == "__main__":
    sys.exit(main())
