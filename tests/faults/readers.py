"""Reads results as a user would, by the documented commands."""
import csv
import json
import re
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from sandbox import Sandbox, Violation

REGION = re.compile(r"\b(earlier|main|rival)_\d+\b")


@dataclass
class Table:
    source: str
    gate_input: Path | None = None
    calls: Counter[str] = field(default_factory=Counter)
    ranks: dict[str, int] = field(default_factory=dict)
    remarks: str = ""  # what the reader said on stderr

    def add(self, name: str, calls: int, rank: int | None = None) -> None:
        self.calls[name] += calls
        if rank is not None:
            self.ranks[name] = rank

    def runs(self) -> set[str]:
        return {found[1] for name in self.calls if (found := REGION.search(name))}


def read(box: Sandbox, table: Table, *command: str | Path) -> str:
    """A reader may find nothing, but must not crash."""
    reader = box.run(*command)
    if reader.status not in (0, 1):
        raise Violation(f"{command[0]} ended with {reader.status}")
    table.remarks += reader.stderr
    return reader.stdout


def fresh(box: Sandbox, suffix: str) -> Path:
    return box.aside / f"read{len(box.started)}{suffix}"


def by_report(box: Sandbox, path: Path) -> Table:
    table, output = Table(f"likwid-report {path}", path), fresh(box, ".csv")
    if path.exists():
        read(box, table, "likwid-report", path, "-o", output)
    if output.exists():
        for row in csv.DictReader(output.read_text().splitlines()):
            if row["metric"] == "Calls" and row["value"]:
                table.add(row["region"], int(row["value"]), int(row["rank"]))
    return table


def by_pprof(box: Sandbox, folder: Path) -> Table:
    table = Table(f"pprof -d {folder}", folder)
    rows = r'^(\d+),\d+,\d+ \d+ "(.*?) ?" excl .*\n *\S+ +\S+ +\S+ +(\d+) '
    for rank, name, calls in re.findall(rows, read(box, table, "pprof", "-d", folder), re.M):
        table.add(name, int(calls), int(rank))
    return table


def by_command(box: Sandbox, suffix: str, *command: str | Path) -> Table:
    """The command's last option names a folder or run file, which is then read."""
    output, first = fresh(box, suffix), Table("")
    read(box, first, *command, output)
    table = by_report(box, output)
    table.source = " ".join(map(str, command[:-1]))
    table.remarks += first.remarks
    return table


def by_recovery(box: Sandbox, folder: Path) -> Table:
    """tau_recover has nothing to do in a folder without records."""
    table = by_command(box, "", "tau_recover", folder, "-o")
    return table if table.calls else by_report(box, folder)


def from_trace(path: Path) -> Table:
    table = Table(str(path))
    if path.exists():
        try:
            events = json.loads(path.read_text())["traceEvents"]
        except ValueError as error:
            raise Violation(f"{path} is not whole: {error}") from None
        table.calls.update(event["name"] for event in events if event["ph"] == "E")
    return table


def by_converter(box: Sandbox, folder: Path) -> Table:
    output, first = fresh(box, ".json"), Table("")
    read(box, first, "tau_trace2json", "-o", output, folder)
    table = from_trace(output)
    table.source, table.remarks = f"tau_trace2json {folder}", first.remarks
    return table


def from_marker_file(path: Path) -> Table:
    table = Table(str(path))
    if path.exists():
        try:
            head, *lines = path.read_text().splitlines()
            count = int(head.split()[1])
            tags = dict(line.rsplit("-", 1)[0].split(":", 1) for line in lines[:count])
            for line in lines[count:]:
                table.add(tags[line.split()[0]], int(line.split()[3]))
        except (ValueError, LookupError) as error:
            raise Violation(f"{path} is not whole: {error!r}") from None
    return table


def passes_gate(box: Sandbox, path: Path, metric: str) -> bool:
    """Nothing has changed between a result and itself, so only a failed run fails."""
    return box.run("likwid-report", "--compare", path, path, "--metric", metric,
                   "--fail-above", "5%").status == 0
