// libraries: postgres
// packages: postgresql-server-dev-all libpq-dev
// targets: x86_64-linux-gnu
// flags: -I$(pg_config --includedir-server) -I$(pg_config --includedir)
#include <postgres_fe.h>

#include <libpq-fe.h>
