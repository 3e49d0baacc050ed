#!/usr/bin/env python3
"""Writes groups/spellings from LIKWID's lists of events, or compares an installed copy with them.

A listing is what LIKWID's own likwid-perfctr -e prints, in a file ARCHITECTURE.txt.
"""

import argparse
import collections
import re
from pathlib import Path

from installed import Definition, Record, explain, read_table
from likwid_rules import MODIFIERS, Named, spell
from name_lists import read_list, short_name, write_list
from pmu_events import Terms, fold

GROUPS = Path(__file__).resolve().parent.parent / "groups"
HEADING = "LIKWID's names for events, where the vendor's differ.\nWritten by tools/likwid-names.py."
# LIKWID's codes for these counters are only its own serial numbers.
RECODED = re.compile(r"FIXC|PWR|TMA|TMP|VTG|MDEV|MBOX0C|.PERF|.*FIX")


def class_of(counter: str, classes: dict[str, Definition]) -> Definition | None:
    return next((kind for name, kind in classes.items()
                 if re.fullmatch(name + r"(\d+(C\d+|FIX)?)?", counter)), None)


def apply_option(option: str, kind: Definition, terms: Terms) -> bool:
    name, text = option.split("=")
    match = re.fullmatch(r"(\w+)(?::(\d+)-\d+)?(?:\+(\w+))?", kind.attributes.get(name, ""))
    if match and int(text, 16):
        terms[match[1]] = terms.get(match[1], 0) | int(text, 16) << int(match[2] or 0)
    return bool(match)


def read_listing(path: Path, classes: dict[str, Definition]) -> list[Named]:
    named = []
    for line in path.read_text().partition("\nEvent tags")[2].splitlines()[1:]:
        name, code, umask, counters, *rest = line.split(", ")
        counter = counters.split("|")[0]
        kind = class_of(counter, classes)
        terms = {"event": int(code, 16)} | ({"umask": int(umask, 16)} if int(umask, 16) else {})
        options = rest[0].split("|") if rest else []
        known = kind and all(apply_option(option, kind, terms) for option in options)
        if kind and terms.get("edge"):  # as when a user gives the option
            terms.setdefault(kind.attributes["EDGEDETECT"].partition("+")[2], 1)
        named.append(Named(name, counter, kind.pmu if kind else None, terms if known else None))
    return named


def write_spellings(tables: Path, listings: list[Path]) -> None:
    wanted: dict[str, list[Named]] = collections.defaultdict(list)
    for listing in listings:
        classes, own = read_table(tables / listing.stem / "events.table")
        model = classes["PMC"].attributes["tables"]
        vendor = read_list(GROUPS / f"vendor/{model}.txt")
        known = {(event.pmu, short_name(event)) for event in vendor}
        known |= {(event.pmu, fold(name)) for event in own for name in event.names}
        wanted[model] += [event for event in read_listing(listing, classes)
                          if (event.pmu, fold(event.name)) not in known
                          and not re.match(r"FIXC|PWR|TMA|TMP|VTG|MDEV", event.counter)]
    for model, named in wanted.items():
        vendor = read_list(GROUPS / f"vendor/{model}.txt")
        write_list(GROUPS / f"spellings/{model}.txt", HEADING, spell(model, vendor, named))


def differs(theirs: Terms, ours: Record) -> bool:
    """Only in what LIKWID's listing shows: it leaves out most filters and some high bits."""
    terms = dict(ours.terms)
    terms["umask"] = terms.get("umask", 0) | terms.get("occ_sel", 0) << 6
    if theirs.get("umask", 0) <= 0xff:
        terms["umask"] &= 0xff
    if ours.pmu.startswith("uncore_qpi"):
        terms["event"] &= 0xff
    return any(terms.get(name, 0) != theirs.get(name, 0) for name in {*theirs, *MODIFIERS, "umask"})


def compare(prefix: Path, tables: Path, listings: list[Path], verbose: bool) -> None:
    columns = ["core", "resolved", "differ", "others", "resolved", "differ"]
    print(f"{'architecture':14}" + "".join(f"{column:>9}" for column in columns))
    for listing in listings:
        classes = read_table(tables / listing.stem / "events.table")[0]
        named = read_listing(listing, classes)
        command = [str(prefix / "bin/likwid-perfctr"), "--arch", listing.stem]
        items = [f"{event.name}:{event.counter}" for event in named]
        items = [item if item[-1].isdigit() or item.endswith(("FIX", "PERF")) else item + "0"
                 for item in items]
        tally = [0] * len(columns)
        for event, records in zip(named, explain(command, items), strict=True):
            resolved = records[0].status != "unknown"
            differing = bool(event.terms and records[0].status == "ok"
                             and "event" in records[0].terms
                             and not RECODED.match(event.counter)
                             and differs(event.terms, records[0]))
            first = 0 if re.match("PMC|FIXC|TMA", event.counter) else columns.index("others")
            for column, counts in enumerate([True, resolved, differing], first):
                tally[column] += counts
            if verbose and (differing or not resolved):
                print(f"  {listing.stem} {event.name} {event.counter}: LIKWID's is {event.terms},",
                      f"ours {records[0].terms}" if resolved else "and unknown here")
        print(f"{listing.stem:14}" + "".join(f"{count:9}" for count in tally))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=["write", "compare"])
    parser.add_argument("prefix", type=Path, help="that of an installed copy")
    parser.add_argument("listings", type=Path, nargs="+")
    parser.add_argument("--verbose", action="store_true", help="name what differs or is unknown")
    options = parser.parse_args()
    tables = options.prefix / "share/likwid/perfgroups"
    if options.action == "write":
        write_spellings(tables, options.listings)
    else:
        compare(options.prefix, tables, options.listings, options.verbose)


if __name__ == "__main__":
    main()
