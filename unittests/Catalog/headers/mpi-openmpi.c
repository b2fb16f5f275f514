// libraries: mpi
// packages: libopenmpi-dev pkgconf
// targets: x86_64-linux-gnu
// flags: $(pkg-config --cflags-only-I ompi-c)
#include <mpi.h>
