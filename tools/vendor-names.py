#!/usr/bin/env python3
"""Writes groups/vendor: the names and codes of the events that the vendors publish.

They come from the kernel's source trees, of which the first one with a name decides its code.
A model gets a list if it has one already, if an events.txt names it, or if --add does.
"""

import argparse
import re
import sys
from pathlib import Path

from name_lists import write_list
from pmu_events import read_releases

GROUPS = Path(__file__).resolve().parent.parent / "groups"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("trees", type=Path, nargs="+", help="such as linux-source-6.12")
    parser.add_argument("--add", default="", metavar="MODEL,...")
    options = parser.parse_args()
    models = {path.stem for path in GROUPS.glob("vendor/*.txt")} | set(options.add.split(","))
    for path in GROUPS.glob("*/events.txt"):
        models.update(re.findall(r"\btables=(\S+)", path.read_text()))
    releases = " and ".join(tree.name.rpartition("-")[2] for tree in options.trees)
    for model in sorted(models - {""}):
        events = read_releases(options.trees, model)
        if not events:
            sys.exit(f"no tree has tables for {model}")
        write_list(GROUPS / f"vendor/{model}.txt",
                   f"The vendor's names and codes, from tools/perf/pmu-events of Linux {releases}."
                   "\nWritten by tools/vendor-names.py.", events)


if __name__ == "__main__":
    main()
