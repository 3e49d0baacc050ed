"""The recipe for Spack 1.0 and later. docs/install.md says how to use it."""
import os
from typing import List

from spack.package import (  # type: ignore[import]
    EnvironmentModifications, conflicts, depends_on, license, variant, version)
from spack_repo.builtin.build_systems.autotools import AutotoolsPackage  # type: ignore[import]


class Corescope(AutotoolsPackage):  # type: ignore[misc]
    """Topology, pinning, hardware counters and profiles for HPC. It has the commands and
    libraries of LIKWID and of TAU's profiler, and needs no root."""

    url = f"file://{os.getcwd()}/corescope-0.1.0.tar.gz"
    manual_download = True

    license("MIT")

    version("0.1.0")

    variant("fortran", default=True, description="Build the Fortran module")
    variant("mpi", default=True, description="Measure MPI calls")
    variant("otf2", default=True, description="Write traces as OTF2")

    depends_on("c", type="build")
    depends_on("fortran", type="build", when="+fortran")
    depends_on("pkgconfig", type="build")
    depends_on("hwloc@2:")
    depends_on("libpfm4")
    depends_on("cjson@1.7.13:")
    depends_on("zlib-api")
    depends_on("expat")
    depends_on("elfutils@0.171:")
    depends_on("libiberty+pic")
    depends_on("zydis@4", when="target=x86_64:")
    depends_on("mpi", when="+mpi")
    depends_on("otf2@3:", when="+otf2")

    for other in ("darwin", "freebsd", "windows"):
        conflicts(f"platform={other}", msg="Corescope counts through Linux's perf_event")

    def configure_args(self) -> List[str]:
        arguments = ["--with-libdw", *self.with_or_without("otf2")]
        if self.spec.satisfies("+mpi"):
            # configure tells from mpi.h which of the two binary interfaces this MPI has.
            flags = self.spec["mpi"].headers.include_flags
            arguments += [f"OPENMPI_CFLAGS={flags}", f"MPICH_CFLAGS={flags}"]
        else:
            arguments += ["--without-openmpi", "--without-mpich"]
        if self.spec.satisfies("~fortran"):
            arguments.append("FC=no")
        return arguments

    def setup_run_environment(self, env: EnvironmentModifications) -> None:
        env.set("LIKWID_INC", f"-I{self.prefix.include}")
        env.set("LIKWID_LIB", f"-L{self.prefix.lib} -Wl,-rpath,{self.prefix.lib}")
        env.set("TAUROOT", self.prefix)
