"""Uses the library without its header, as the Julia binding does, so the layouts are its own.

Usage: binding.py LIBRARY SUBJECT [GROUP_PATH]
"""
import ctypes as c
import sys

u32, u64, text = c.c_uint32, c.c_uint64, c.c_char_p
library = c.CDLL(sys.argv[1])


def struct(*types):
    fields = [(f"f{i}", kind) for i, kind in enumerate(types)]
    return type("Struct", (c.Structure,), {"_fields_": fields})


def values(item):
    return [getattr(item, name) for name, _ in item._fields_]


def get(function, layout):
    function.restype = c.POINTER(layout)
    return values(function().contents)


def topology():
    thread, cache = struct(*[u32] * 6), struct(*[u32] * 8)
    layout = struct(*[u32] * 7, c.POINTER(thread), c.POINTER(cache), c.c_void_p)
    assert library.topology_init() == 0
    *counts, threads, caches, _ = get(library.get_cpuTopology, layout)
    print("counts", *counts)
    for i in range(counts[0]):
        print("thread", *values(threads[i]))
    for i in range(counts[6]):
        print("cache", *values(caches[i])[:7])


def numa():
    node = struct(u32, u64, u64, u32, c.POINTER(u32), u32, c.POINTER(u32))
    assert library.numa_init() == 0
    count, nodes = get(library.get_numaTopology, struct(u32, c.POINTER(node)))
    for i in range(count):
        number, total, _, cpu_count, cpus, _, _ = values(nodes[i])
        print("node", number, total, *cpus[:cpu_count])


def affinity():
    domain = struct(text, u32, u32, c.POINTER(c.c_int))
    library.affinity_init()
    *counts, domains = get(library.get_affinityDomains, struct(*[u32] * 7, c.POINTER(domain)))
    print("counts", *counts)
    for i in range(counts[6]):
        tag, cpu_count, cores, cpus = values(domains[i])
        print("domain", tag.decode(), cores, *cpus[:cpu_count])


def bstrings():
    domain = struct(c.POINTER(struct(c.c_int, c.c_int, text)), u32, u32, c.c_void_p)
    *counts, domains = get(library.get_affinityDomains, struct(*[u32] * 7, c.POINTER(domain)))
    for i in range(counts[6]):
        _, length, data = values(domains[i].f0.contents)
        assert length == len(data)
        print(data.decode())


def info():
    layout = struct(*[u32] * 5, u64, c.c_int, *[text] * 4, c.c_int, c.c_char * 20)
    fields = get(library.get_cpuInfo, layout)
    print(*(field.decode() for field in fields[7:11] + fields[12:]), sep="|")


def groups():
    assert library.config_setGroupPath(sys.argv[3].encode()) == 0
    print(*get(library.get_configuration, struct(*[text] * 4, *[c.c_int] * 3))[3:5])
    lists = [c.POINTER(text)() for _ in range(3)]
    count = library.perfmon_getGroups(*map(c.byref, lists))
    for i in range(count):
        print(lists[0][i].decode(), lists[1][i].decode(), sep="|")
    library.perfmon_returnGroups(count, *lists)
    library.print_supportedCPUs()


def site():
    print(*(path.decode() for path in get(library.get_configuration, struct(*[text] * 4))[::3]))
    assert library.perfmon_init(1, (c.c_int * 1)(library.likwid_getProcessorId())) == 0
    library.perfmon_getGroupInfoShort.restype = text
    print(library.perfmon_getGroupInfoShort(library.perfmon_addEventSet(b"OURS")).decode())


def instructions():
    library.perfmon_getResult.restype = c.c_double
    assert library.perfmon_init(1, (c.c_int * 1)(library.likwid_getProcessorId())) == 0
    assert library.perfmon_addEventSet(b"INSTRUCTIONS") == 0
    for step in "setupCounters", "startCounters", "stopCounters":
        assert getattr(library, "perfmon_" + step)(0) == 0
    print(library.perfmon_getResult(0, 0, 0))


globals()[sys.argv[2]]()
