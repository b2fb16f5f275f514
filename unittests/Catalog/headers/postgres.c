// libraries: postgres
// packages: postgresql-server-dev-all
// targets: x86_64-linux-gnu
// flags: -I$(pg_config --includedir-server)
// read: palloc_aligned MemoryContextAllocAligned repalloc0
#include <postgres.h>

#include <executor/spi.h>
#include <utils/memutils.h>
