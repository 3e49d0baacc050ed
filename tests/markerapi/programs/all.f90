! Calls all subroutines, with a tag that is padded with blanks.
program all
  use likwid
  implicit none
  character(20) :: padded = "a b"
  integer :: events = 4, calls
  double precision :: values(4), seconds

  call likwid_markerInit()
  call likwid_markerThreadInit()
  call likwid_markerRegisterRegion(padded)
  call passes(2)
  call likwid_markerGetRegion(padded, events, values, seconds, calls)
  print '(i0, " calls, ", i0, " events, ", l1)', calls, events, seconds > 0 .and. values(1) > 0
  call likwid_markerResetRegion(padded)
  call passes(1)
  call likwid_markerNextGroup()
  call passes(3)
  call likwid_markerWriteFile("fortran.txt  ")
  call likwid_markerClose()
contains
  subroutine passes(count)
    integer :: count, i
    do i = 1, count
      call likwid_markerStartRegion(padded)
      call likwid_markerDeclareWork(padded, 200d0, 800d0)
      call likwid_markerStopRegion("a b")
    end do
  end subroutine
end program
