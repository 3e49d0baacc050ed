"""Usage: summarise.py traces.otf2|traces.json

Fails unless time never goes back, regions nest, and no message arrives before it was sent. Prints:
    region|PROCESS.THREAD|name|calls|exclusive us|inclusive us
    counter|PROCESS.THREAD|name|values|last value
    growth|PROCESS.THREAD|region|counter|what it grew by inside the region
    messages|sender|receiver|count|bytes
    length|seconds
"""
import collections
import json
import re
import subprocess
import sys


def otf2_print(*arguments):
    done = subprocess.run(["otf2-print", "-Werror", *arguments], capture_output=True, text=True)
    assert done.returncode == 0 and not done.stderr and "INVALID" not in done.stdout, done.stderr
    return done.stdout


def place_of(processes, rank, process, thread):
    """A rank's second process is RANK+, its third RANK++, and so on."""
    return f"{rank}{'+' * processes[rank].setdefault(process, len(processes[rank]))}.{thread}"


def read_otf2(path):
    """Yields (place, nanoseconds, kind, name, value)."""
    definitions = otf2_print("-G", path)
    assert "Ticks per Seconds: 1000000000," in definitions
    places, processes = {}, collections.defaultdict(dict)
    for number, thread, rank, process in re.findall(
            r'^LOCATION +(\d+) +Name: "Thread (\d+)".*Group: "Rank (\d+)(.*)', definitions, re.M):
        places[number] = place_of(processes, rank, process, thread)
    for kind, location, time, rest in re.findall(r"^([A-Z_]+) +(\d+) +(\d+) +(.*)",
                                                 otf2_print(path), re.M):
        place, time = places[location], int(time)
        if kind in ("ENTER", "LEAVE"):
            yield place, time, kind, re.match(r'Region: "(.*)" <', rest)[1], None
        elif kind == "METRIC":
            name, value = re.search(r'\("(.*)" <\d+>; DOUBLE; (.*)\)', rest).groups()
            yield place, time, kind, name, float(value)
        else:
            peer, location, channel, size = re.match(
                r"\w+: (\d+) \(.*?<(\d+)>\), (Communicator: .*), Length: (\d+)", rest).groups()
            assert places[location] == peer + ".0"
            ends = (place.split(".")[0], peer)
            yield place, time, kind, (*ends[::1 if kind == "MPI_SEND" else -1], channel), int(size)


def read_chrome(path):
    with open(path, encoding="utf-8") as file:
        events = json.load(file)["traceEvents"]
    ranks = {e["pid"]: int(e["args"]["name"].split()[1]) for e in events if e["ph"] == "M"}
    ends, processes = collections.defaultdict(dict), collections.defaultdict(dict)
    for pid, rank in ranks.items():
        place_of(processes, rank, pid, 0)
    for event in events:
        if event["ph"] in "sf":
            ends[event["id"]][event["ph"]] = str(event["pid"])
    begun, ended = (collections.Counter((e["name"], e.get("cat")) for e in events if e["ph"] == ph)
                    for ph in "BE")
    assert begun == ended, "an end lacks the category of its start"
    kinds = {"B": "ENTER", "E": "LEAVE", "C": "METRIC", "s": "MPI_SEND", "f": "MPI_RECV"}
    for event in (e for e in events if e["ph"] != "M"):
        place = place_of(processes, ranks[event["pid"]], event["pid"], event["tid"])
        name, value = event["name"], next(iter(event.get("args", {0: None}).values()))
        if event["ph"] in "sf":
            name = (ends[event["id"]]["s"], ends[event["id"]]["f"], event["id"])
        yield place, round(event["ts"] * 1000), kinds[event["ph"]], name, value


def summarise(events):
    stacks, now = collections.defaultdict(list), collections.Counter()
    regions = collections.defaultdict(lambda: [0, 0, 0])
    counters = collections.defaultdict(lambda: collections.defaultdict(list))
    growth, ends = collections.Counter(), collections.defaultdict(lambda: ([], []))
    for place, time, kind, name, value in events:
        if kind.startswith("MPI_"):
            ends[name][kind == "MPI_RECV"].append((time, value))
            continue
        assert time >= now[place], f"time goes back in {place}"
        now[place], stack = time, stacks[place]
        levels = {counter: values[-1] for counter, values in counters[place].items()}
        if kind == "METRIC":
            counters[place][name].append(value)
        elif kind == "ENTER":
            stack.append([name, time, 0, levels])
        else:
            entered, start, inner, before = stack.pop()
            assert entered == name, f"{name} is left inside {entered}"
            totals = regions[place, name]
            totals[0] += 1
            totals[1] += time - start - inner
            totals[2] += 0 if any(outer[0] == name for outer in stack) else time - start
            if stack:
                stack[-1][2] += time - start
            for counter, level in before.items():
                growth[place, name, counter] += levels[counter] - level
    assert not any(stacks.values()), "a region is never left"

    for (place, name), (calls, exclusive, inclusive) in regions.items():
        print("region", place, name, calls, exclusive / 1000, inclusive / 1000, sep="|")
    for place, own in counters.items():
        for name, values in own.items():
            print("counter", place, name, len(values), f"{values[-1]:g}", sep="|")
    for key, amount in growth.items():
        print("growth", *key, f"{amount:g}", sep="|")
    traffic = collections.defaultdict(list)
    for channel, (sends, receives) in ends.items():
        for (sent, size), (arrived, got) in zip(sends, receives):
            assert sent < arrived and size == got, f"{channel} at {sent} and {arrived}"
            traffic[channel[:2]].append(size)
    for pair, sizes in traffic.items():
        print("messages", *pair, len(sizes), sum(sizes), sep="|")
    print("length", max(now.values()) / 1e9, sep="|")


summarise((read_otf2 if sys.argv[1].endswith(".otf2") else read_chrome)(sys.argv[1]))
