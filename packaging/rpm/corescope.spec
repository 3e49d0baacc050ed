# rpmbuild -tb corescope-VERSION.tar.gz. On RHEL, the libraries come from EPEL and CodeReady Builder.

# Not every release has OTF2 3 and Zydis 4: add --with otf2 and --with zydis where it does.
%bcond_with otf2
%bcond_with zydis

# The hooks in assembly name static variables, which link-time optimisation would rename.
%global _lto_cflags %{nil}
# Private libraries are found by their paths.
%global __provides_exclude_from ^%{_libdir}/%{name}/.*$

Name:           corescope
Version:        0.1.0
Release:        1%{?dist}
Summary:        Topology, pinning, hardware counters and profiles for HPC
License:        MIT
Source0:        %{name}-%{version}.tar.gz
ExclusiveArch:  x86_64 aarch64

BuildRequires:  gcc gcc-gfortran make pkgconfig
BuildRequires:  hwloc-devel libpfm-devel cjson-devel zlib-devel expat-devel
BuildRequires:  elfutils-devel binutils-devel openmpi-devel mpich-devel
%if %{with otf2}
BuildRequires:  otf2-devel >= 3
%endif
%if %{with zydis}
BuildRequires:  zydis-devel >= 4
Requires:       zydis >= 4
%endif
# It is loaded at first use, so no program names it.
Requires:       libpfm
Suggests:       gnuplot python3
Conflicts:      likwid tau

%description
Shows a machine's topology, pins jobs to it, and measures where their time,
FLOPs, bandwidth and energy go, for whole programs, marked regions and
functions. It needs no root: all counting goes through perf_event.

It is an independent implementation of the commands and libraries of LIKWID
and of TAU's profiler.

%prep
%setup -q

%build
%configure --docdir=%{_docdir}/%{name} \
    --with%{!?with_otf2:out}-otf2 --with%{!?with_zydis:out}-zydis \
    OPENMPI_CFLAGS=-I%{_includedir}/openmpi-%{_arch} MPICH_CFLAGS=-I%{_includedir}/mpich-%{_arch} \
    LT_SYS_LIBRARY_PATH=%{_libdir}
%make_build

%install
%make_install
find %{buildroot} -name '*.la' -delete

%files
%license LICENSE
%{_bindir}/*
%{_includedir}/*
%{_libdir}/lib*.so*
%{_libdir}/Makefile.tau*
%{_libdir}/%{name}
%{_libdir}/cmake/likwid
%{_libdir}/pkgconfig/*.pc
%{_datadir}/likwid
%{_datadir}/bash-completion/completions/*
%{_datadir}/modulefiles/%{name}
%{_docdir}/%{name}
%{_mandir}/man1/*
