// Two calls through the C++ bindings, which are in MPI's headers.
#include <mpi.h>

int main()
{
    MPI::Init();
    MPI::COMM_WORLD.Barrier(); // first
    MPI::COMM_WORLD.Barrier(); // second
    MPI::Finalize();
}
