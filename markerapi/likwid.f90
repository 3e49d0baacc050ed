! Markers for Fortran: "use likwid", and link with -llikwid. See likwid-marker.h for what they do.
! The module has only interfaces. For another compiler than the one that built likwid.mod, compile
! this file with the program. Trailing blanks are not part of a tag.
module likwid
  implicit none

  interface
    subroutine likwid_markerInit()
    end subroutine

    subroutine likwid_markerThreadInit()
    end subroutine

    subroutine likwid_markerRegisterRegion(regionTag)
      character(*), intent(in) :: regionTag
    end subroutine

    subroutine likwid_markerStartRegion(regionTag)
      character(*), intent(in) :: regionTag
    end subroutine

    subroutine likwid_markerStopRegion(regionTag)
      character(*), intent(in) :: regionTag
    end subroutine

    subroutine likwid_markerGetRegion(regionTag, nr_events, events, time, count)
      character(*), intent(in) :: regionTag
      integer, intent(inout) :: nr_events
      double precision, intent(out) :: events(*), time
      integer, intent(out) :: count
    end subroutine

    subroutine likwid_markerDeclareWork(regionTag, flops, bytes)
      character(*), intent(in) :: regionTag
      double precision, intent(in) :: flops, bytes
    end subroutine

    subroutine likwid_markerResetRegion(regionTag)
      character(*), intent(in) :: regionTag
    end subroutine

    subroutine likwid_markerNextGroup()
    end subroutine

    subroutine likwid_markerWriteFile(markerfile)
      character(*), intent(in) :: markerfile
    end subroutine

    subroutine likwid_markerClose()
    end subroutine
  end interface
end module likwid
