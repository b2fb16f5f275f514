// libraries: mpi
// packages: libc6-dev
// unpack: libmpich-dev
// targets: x86_64-linux-gnu
// flags: -I $UNPACKED/libmpich-dev/usr/include/*/mpich
#include <mpi.h>
