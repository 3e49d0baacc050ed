"""Compares the encodings of LIKWID's event names with a table of LIKWID's own. Prints what differs.

Usage: compare_names.py event-names.tsv
"""

import csv
import itertools
import subprocess
import sys

# The kernel has codes of its own for these counters.
RECODED = ("FIXC", "PWR", "TMA", "UBOXFIX", "MDEV")
OPTIONS = {"THRESHOLD": "cmask", "INVERT": "inv", "EDGE": "edge", "MASK0": "rdwrmask"}


def their_terms(row):
    terms = {"event": int(row["code"], 0), "umask": int(row["umask"], 0)}
    for name, value in (option.split("=") for option in row["options"].split(",") if option):
        if name == "MATCH0" and row["counter"] == "CBOX":
            terms["umask"] |= int(value, 0) << 8
        elif name.startswith("MATCH"):
            part = int(value, 0) << (16 if name == "MATCH1" else 0)
            terms["offcore_rsp"] = terms.get("offcore_rsp", 0) | part
        elif name != "EXTRA":
            terms[OPTIONS[name]] = int(value, 0)
    return {name: value for name, value in terms.items() if value}


def our_terms(row):
    pairs = (term.split("=") for term in row["encoding"].split(",") if term)
    return {name: int(value, 0) for name, value in pairs
            if int(value, 0) and not name.startswith("filter_")}


def explain(architecture, rows):
    """Each event is asked for on a counter of its class, as HBM and MBOX share names."""
    events = [f"{row['event']}:{row['counter']}0C{number}" if row["counter"] in ("HBM", "MBOX")
              else row["event"] for number, row in enumerate(rows)]
    command = ["likwid-perfctr", "--arch", architecture, "--explain", "-O", "-g", ",".join(events)]
    output = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout
    return list(csv.DictReader(output.splitlines()))


with open(sys.argv[1]) as file:
    table = list(csv.DictReader(file, delimiter="\t"))
for architecture, rows in itertools.groupby(table, lambda row: row["architecture"]):
    rows = list(rows)
    for theirs, ours in zip(rows, explain(architecture, rows), strict=True):
        assert ours["event"] == theirs["event"], (theirs, ours)
        if ours["status"] != "ok":
            print(ours["event"], ours["status"])
        elif theirs["counter"] not in RECODED and our_terms(ours) != their_terms(theirs):
            print(ours["event"], "differs on", architecture)
