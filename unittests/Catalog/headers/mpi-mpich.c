// libraries: mpi
// packages: libmpich-dev pkgconf
// targets: x86_64-linux-gnu
// flags: $(pkg-config --cflags-only-I mpich)
#include <mpi.h>
