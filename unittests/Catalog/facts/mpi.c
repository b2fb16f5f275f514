// libraries: mpi
// packages: libmpich12
// unpack: libmpich-dev
// flags: -I $UNPACKED/libmpich-dev/usr/include/*/mpich -l:libmpich.so.12
#include "probe.h"
#include <mpi.h>
#include <stdlib.h>

int main(void) {
  // A single process needs no network transport.
  setenv("UCX_TLS", "self", 1);
  // One of hwloc's plugins would try to connect to every X display.
  setenv("HWLOC_PLUGINS_PATH", "/dev/null", 1);
  if (MPI_Init(0, 0) != MPI_SUCCESS)
    return 1;
  PROBE(MPI_Alloc_mem(200, MPI_INFO_NULL, &p), MPI_Free_mem(p));
  PROBE(PMPI_Alloc_mem(200, MPI_INFO_NULL, &p), PMPI_Free_mem(p));
  return MPI_Finalize();
}
