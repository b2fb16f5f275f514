// libraries: mpi
// packages: libc6-dev
// unpack: libopenmpi-dev
// targets: x86_64-linux-gnu
// flags: -I $UNPACKED/libopenmpi-dev/usr/lib/*/openmpi/include
#include <mpi.h>
