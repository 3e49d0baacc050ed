! Phases, parameters and tasks from Fortran.
program phases
    implicit none
    integer, save :: phase(2) = 0, timer(2) = 0
    integer :: i, task

    call TAU_PROFILE_TIMER(timer, 'unnamed')
    call TAU_PROFILE_TIMER_SET_NAME(timer, 'solve  ')
    do i = 1, 3
        call TAU_PHASE_DYNAMIC_ITER(i, phase, 'step')
        call TAU_PHASE_START(phase)
        call TAU_PROFILE_START(timer)
        call TAU_PROFILE_PARAM_1L('odd', mod(i, 2))
        call TAU_PROFILE_STOP(timer)
        call TAU_PHASE_STOP(phase)
    end do
    call TAU_CREATE_TASK(task)
    call TAU_PROFILER_START_TASK(timer, task)
    call TAU_PROFILER_STOP_TASK(timer, task)
    print '(i0)', task
end program
