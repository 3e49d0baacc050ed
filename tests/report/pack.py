"""Usage: pack.py SEED RANKS FOLDER

Makes up a run, and writes it to FOLDER in each of TAU's forms, as their descriptions have them:
files/ (profile files), tauprofile.xml (merged by TAU), snapshots/, 1.ppk and 2.ppk.
"""
import gzip
import itertools
import random
import struct
import sys
from pathlib import Path
from typing import NamedTuple
from xml.sax.saxutils import escape

TIMERS = [(".TAU application", "TAU_DEFAULT"), ("main [{/src/a.c} {3,0}]", "TAU_DEFAULT"),
          ("MPI_Send()", "MPI"), ("read()", "TAU_READ|TAU_IO"), ('say "a<b" && c', "TAU_USER"),
          ("größe \U0001d70b", "TAU_USER"), ("latin \udce9", "TAU_USER"), ("bare", ""),
          ("main [{/src/a.c} {3,0}] => MPI_Send()", "TAU_CALLPATH|MPI")]
EVENTS = ["Message size sent to node 0", "Residual"]
SHARED = {"Command Line": "./solve --password=hunter2", "CPU Type": "Made <up>"}


class Thread(NamedTuple):
    id: tuple[int, int, int]
    metadata: dict[str, str]
    timers: dict[int, list[int]]  # calls, child calls, then exclusive and inclusive by metric
    events: dict[int, list[int]]  # count, maximum, minimum, mean, sum of squares


def make_thread(rng: random.Random, node: int, thread: int, metrics: int) -> Thread:
    timers = {}
    for number in range(len(TIMERS)):
        if number < 2 or rng.random() < 0.8:
            timers[number] = [rng.randint(1, 999), rng.randint(0, 99)]
            for _ in range(metrics):
                own = rng.randint(1, 10**6)
                timers[number] += [own, own + (rng.randint(0, 10**6) if number else 10**8)]
    events = {number: [2, 9 + node, 1 + node, 5 + node, (9 + node)**2 + (1 + node)**2]
              for number in range(len(EVENTS)) if rng.random() < 0.7}
    return Thread((node, 0, thread), {"Hostname": f"host{node // 2}"}, timers, events)


def raw(text: str) -> bytes:
    return text.encode(errors="surrogateescape")


def words(*numbers: int) -> str:
    return " ".join(map(str, numbers))


def metadata_xml(pairs: dict[str, str]) -> str:
    return "<metadata>" + "".join(
        f"<attribute><name>{key}</name><value><![CDATA[{value}]]></value></attribute>"
        for key, value in pairs.items()) + "</metadata>"


def profile_file(thread: Thread, metrics: list[str], at: int) -> str:
    lines = [f"{len(thread.timers)} templated_functions_MULTI_{metrics[at]}",
             "# Name Calls Subrs Excl Incl ProfileCalls # "
             + metadata_xml(SHARED | thread.metadata)]
    lines += [f'"{TIMERS[n][0]}" {words(*row[:2], *row[2 + 2 * at:4 + 2 * at])} 0 '
              f'GROUP="{TIMERS[n][1]}"' for n, row in thread.timers.items()]
    lines += ["0 aggregates", f"{len(thread.events)} userevents"]
    lines += ["# eventname numevents max min mean sumsqr"] * bool(thread.events)
    lines += [f'"{EVENTS[n]}" {words(*row)}' for n, row in thread.events.items()]
    return "\n".join(lines) + "\n"


def definitions_xml(key: str, metrics: list[str], timers: range) -> str:
    return "\n".join(
        [f'<definitions thread="{key}">']
        + [f'<metric id="{n}"><name>{name}</name></metric>' for n, name in enumerate(metrics)]
        + [f'<event id="{n}"><name>{escape(TIMERS[n][0])}</name>'
           f"<group>{TIMERS[n][1]}</group></event>" for n in timers]
        + [f'<userevent id="{n}"><name>{name}</name></userevent>' for n, name in enumerate(EVENTS)]
        + ["</definitions>\n"])


def key_of(thread: Thread) -> str:
    return "{}.{}.{}.77".format(*thread.id)


def thread_xml(thread: Thread, pairs: dict[str, str]) -> str:
    return '<thread id="{}" node="{}" context="{}" thread="{}">{}</thread>\n'.format(
        key_of(thread), *thread.id, metadata_xml(pairs))


def profile_xml(thread: Thread, metrics: list[str]) -> str:
    return "\n".join(
        [f'<profile thread="{key_of(thread)}"><name>final</name>',
         f'<interval_data metrics="{words(*range(len(metrics)))} ">']
        + [words(n, *row) for n, row in thread.timers.items()] + ["</interval_data><atomic_data>"]
        + [words(n, *row) for n, row in thread.events.items()] + ["</atomic_data></profile>\n"])


def document(*parts: str) -> str:
    return "<profile_xml>\n" + "".join(parts) + "</profile_xml>\n"


def merged(threads: list[Thread], metrics: list[str]) -> str:
    first = SHARED | threads[0].metadata
    parts = [document(definitions_xml("*", metrics, range(len(TIMERS))))]
    for thread in sorted(threads, key=lambda it: it.id[0] == 0):
        own = {key: value for key, value in thread.metadata.items() if first[key] != value}
        parts += [document(thread_xml(thread, own), profile_xml(thread, metrics)), "\0"]
    parts += [document(thread_xml(threads[0], first)), document(
        '<derivedentity id="total"/><derivedprofile derivedentity="total">'
        '<derivedinterval_data metrics="0">0 1 1 5 5</derivedinterval_data></derivedprofile>')]
    return "".join(parts)


def snapshots(thread: Thread, metrics: list[str]) -> str:
    early = thread._replace(timers={0: [1, 0] + [7, 7] * len(metrics)}, events={})
    return document(
        thread_xml(thread, SHARED | thread.metadata),
        definitions_xml(key_of(thread), metrics, range(1)), profile_xml(early, metrics),
        definitions_xml(key_of(thread), [], range(1, len(TIMERS))), profile_xml(thread, metrics))


def java_text(text: str) -> bytes:
    data = b"".join(raw(c) if ord(c) < 0x10000 else "".join(
        map(chr, struct.unpack(">2H", c.encode("utf-16-be")))).encode(errors="surrogatepass")
        for c in text)
    return struct.pack(">H", len(data)) + data


def integers(*numbers: int) -> bytes:
    return struct.pack(f">{len(numbers)}i", *numbers)


def reals(*numbers: int) -> bytes:
    return struct.pack(f">{len(numbers)}d", *numbers)


def listed(items: list[bytes]) -> bytes:
    return integers(len(items)) + b"".join(items)


def java_pairs(pairs: dict[str, str]) -> bytes:
    return listed([java_text(key) + java_text(value) for key, value in pairs.items()])


def ppk(threads: list[Thread], metrics: list[str], version: int) -> bytes:
    groups = sorted({label for _, group in TIMERS for label in group.split("|") if label})
    header = b"old" if version == 1 else integers(2) + b"??" + java_pairs(SHARED) + listed(
        [integers(*thread.id) + java_pairs(thread.metadata) for thread in threads])
    return gzip.compress(b"".join([
        b"\0P\0P\0K", integers(version, 1, len(header)), header,
        listed([java_text("Time" if (version, name) == (1, "TIME") else name) for name in metrics]),
        listed([java_text(label) for label in groups]),
        listed([java_text(name) + listed([integers(groups.index(label))
                                          for label in group.split("|") if label])
                for name, group in TIMERS]),
        listed([java_text(name) for name in EVENTS]),
        listed([integers(*thread.id)
                + listed([integers(n) + reals(*row) for n, row in thread.timers.items()])
                + listed([integers(n, row[0]) + reals(row[2], row[1], *row[3:])
                          for n, row in thread.events.items()]) for thread in reversed(threads)])]))


def write(path: Path, data: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)


def main(seed: int, ranks: int, folder: Path) -> None:
    rng = random.Random(seed)
    metrics = rng.sample(["TIME", "PAPI_TOT_INS", "CPU_TIME"][:1 + seed % 3], 1 + seed % 3)
    threads = [make_thread(rng, node, thread, len(metrics))
               for node in range(ranks) for thread in range(rng.randint(1, 3))]
    for thread, at in itertools.product(threads, range(len(metrics))):
        name = "{}.{}.{}".format(*thread.id)
        below = f"MULTI__{metrics[at]}" if len(metrics) > 1 else ""
        write(folder / "files" / below / f"profile.{name}", raw(profile_file(thread, metrics, at)))
        write(folder / "snapshots" / f"snapshot.{name}", raw(snapshots(thread, metrics)))
    write(folder / "tauprofile.xml", raw(merged(threads, metrics)))
    for version in (1, 2):
        write(folder / f"{version}.ppk", ppk(threads, metrics, version))


if __name__ == "__main__":
    main(int(sys.argv[1]), int(sys.argv[2]), Path(sys.argv[3]))
