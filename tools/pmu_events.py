"""Reads tools/perf/pmu-events, where Linux keeps the events that the vendors publish."""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Iterable

TABLES = "tools/perf/pmu-events/arch"
CORES = ("cpu", "cpu_atom", "cpu_lowpower")

Entry = dict[str, str]
Terms = dict[str, int]

# The tables' fields, by the names of the kernel's terms.
FIELDS = {"umask": "UMask", "edge": "EdgeDetect", "any": "AnyThread", "inv": "Invert",
          "cmask": "CounterMask", "ch_mask": "PortMask", "fc_mask": "FCMask",
          "rdwrmask": "RdWrMask", "enallcores": "EnAllCores", "enallslices": "EnAllSlices",
          "sliceid": "SliceId", "threadmask": "ThreadMask"}
REGISTERS = {0x1a6: "offcore_rsp", 0x1a7: "offcore_rsp", 0x3f6: "ldlat", 0x3f7: "frontend"}
# The units that the kernel's drivers do not call uncore_UNIT.
PMUS = {"cpu": "cpu", "cpu_core": "cpu", "cpu_atom": "cpu_atom", "cpu_lowpower": "cpu_lowpower",
        "l3pmc": "amd_l3", "dfpmc": "amd_df", "umcpmc": "amd_umc", "mchbm": "uncore_hbm",
        "hac_cbo": "uncore_hac_cbox", "hisi_sccl,ddrc": "hisi_sccl*_ddrc*",
        "hisi_sccl,hha": "hisi_sccl*_hha*", "hisi_sccl,l3c": "hisi_sccl*_l3c*"}
# The tables number two fixed counters, which the kernel picks by the events' ordinary codes.
# perf also takes the reference cycles from their fixed counter.
FIXED = {"INST_RETIRED.ANY": (0xc0, 0), "CPU_CLK_UNHALTED.THREAD": (0x3c, 0),
         "CPU_CLK_UNHALTED.CORE": (0x3c, 0), "CPU_CLK_UNHALTED.THREAD_ANY": (0x3c, 0),
         "CPU_CLK_UNHALTED.REF": (0, 3)}

SKYLAKE_SP = ("skylakex", "cascadelakex")
ALL_CACHE_STATES = {"jaketown": 0x1f, "ivytown": 0x3f, "haswellx": 0x7f, "broadwellx": 0x7f,
                    "skylakex": 0xf1, "cascadelakex": 0xf1}
# The fields of a Skylake-SP CHA's second filter register: their lowest bits and their widths.
CHA_FILTER = {"filter_rem": (0, 1), "filter_loc": (1, 1), "filter_all_op": (3, 1),
              "filter_nm": (4, 1), "filter_not_nm": (5, 1), "filter_opc0": (9, 10),
              "filter_opc1": (19, 10), "filter_nc": (30, 1), "filter_isoc": (31, 1)}
ALL_REQUESTS = 0x3b
LLC_LOOKUP, TOR_INSERTS, TOR_OCCUPANCY = 0x34, 0x35, 0x36

# The tables have lost the ninth bit of these codes, without which they select other events.
# Linux 6.1 still has it, as does libpfm4.
NINTH_BIT = re.compile(r"UNC_Q_(CTO_|MATCH_MASK|MESSAGE|VNA_|TxR_|.xL_FLITS_G[12]|RxL_CREDITS_"
                       r"|RxL_STALLS_VN|RxL_(CYCLES_NE|INSERTS|OCCUPANCY)_)")
# Their power units' events have lost it too, and the drivers have no field for it.
NO_POWER_UNIT = ("jaketown", "ivytown")
# Where the tables give a part of an uncore event no unit mask, they have lost its high bits. These
# are the exceptions.
NEEDS_NO_MASK = re.compile(r".*\.BANK0|UNC_M_PMM_BANDWIDTH\.(READ|WRITE)|UNC_CLOCK\..*")
# The tables of these cores leave Arm's common events to the kernel, which advertises them.
NO_COMMON_EVENTS = ("hip08", "thunderx2")
ARM_COMMON_EVENTS = 0x40


@dataclass
class Event:
    name: str
    pmu: str
    terms: Terms
    doubt: str = ""  # "incomplete" or "unconfirmed", as in perfctr/events/name_list.h


def fold(name: str) -> str:
    """The name as lookups compare it."""
    return re.sub(r"[.:-]", "_", name.upper())


def parse_terms(text: str) -> Terms:
    pairs = (term.split("=") for term in text.split(",") if term)
    return {name: int(value, 0) for name, value in pairs}


def first_number(text: str) -> int:
    return int(text.split(",")[0], 0)


def pmu_of(model: str, entry: Entry) -> str:
    unit = entry.get("Unit", "cpu").lower()
    if unit == "mdf" and model not in ("sapphirerapids", "emeraldrapids"):
        return "uncore_mdf_sbo"
    return PMUS.get(unit, "uncore_" + unit)


def listed_terms(entry: Entry) -> Terms:
    terms = {"event": first_number(entry.get("EventCode", entry.get("ConfigCode", "0")))}
    terms |= {term: first_number(entry[field]) for term, field in FIELDS.items() if field in entry}
    if first_number(entry.get("MSRIndex", "0")):
        terms[REGISTERS[first_number(entry["MSRIndex"])]] = int(entry["MSRValue"], 0)
    if entry["EventName"] in FIXED:
        terms["event"], terms["umask"] = FIXED[entry["EventName"]]
    return terms | parse_terms(entry.get("Filter", ""))


def add_filters(model: str, event: Event) -> None:
    """A cache's event counts nothing while its filter is 0, as the tables leave it.

    Where they do give a Skylake-SP's filter, it is the second register, not all of config1.
    """
    terms = event.terms
    if event.pmu not in ("uncore_cbox", "uncore_cha") or model not in ALL_CACHE_STATES:
        return
    if terms["event"] == LLC_LOOKUP:
        terms.setdefault("filter_state", ALL_CACHE_STATES[model])
    if model in SKYLAKE_SP and terms["event"] in (TOR_INSERTS, TOR_OCCUPANCY):
        register = terms.pop("config1", ALL_REQUESTS)
        terms |= {name: register >> lowest & (1 << width) - 1
                  for name, (lowest, width) in CHA_FILTER.items()}


def make_event(model: str, entry: Entry) -> Event:
    event = Event(entry["EventName"], pmu_of(model, entry), listed_terms(entry))
    if NINTH_BIT.match(event.name):
        event.terms["event"] |= 0x100
    add_filters(model, event)
    event.terms = {name: value for name, value in event.terms.items() if value or name == "event"}
    if (event.pmu.startswith("uncore_") and "." in event.name and len(event.terms) == 1
            and not NEEDS_NO_MASK.fullmatch(event.name)):
        event.doubt = "incomplete"
    return event


def read_entries(paths: Iterable[Path]) -> list[Entry]:
    documents = (json.loads(path.read_text()) for path in sorted(paths))
    return [entry for document in documents if isinstance(document, list) for entry in document]


def read_model(linux: Path, model: str) -> list[Event]:
    """The events of a folder of the tables, such as icelakex; none if there is no such folder."""
    standard = {entry["EventName"].upper(): entry
                for entry in read_entries((linux / TABLES).glob("arm64/*.json"))
                if "EventName" in entry}
    entries = [standard.get(entry.get("ArchStdEvent", "").upper(), {}) | entry
               for entry in read_entries((linux / TABLES).glob(f"**/{model}/*.json"))]
    if model in NO_COMMON_EVENTS:
        entries += [entry for entry in standard.values()
                    if first_number(entry["EventCode"]) < ARM_COMMON_EVENTS]
    events = (make_event(model, entry) for entry in entries if "EventName" in entry)
    return [event for event in events if event.pmu != "uncore_pcu" or model not in NO_POWER_UNIT]


def read_releases(trees: list[Path], model: str) -> list[Event]:
    """Those of the first tree, and then the names that only a later one in the list has."""
    events: dict[tuple[str, str], Event] = {}
    for event in (event for linux in trees for event in read_model(linux, model)):
        kind = "uncore" if event.pmu.startswith("uncore_") else event.pmu
        events.setdefault((kind, fold(event.name)), event)
    return list(events.values())
