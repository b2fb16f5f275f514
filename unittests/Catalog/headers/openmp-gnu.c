// libraries: openmp
// packages: gcc
// targets: x86_64-linux-gnu i386-linux-gnu
// flags: -nostdinc -isystem $(gcc -print-file-name=include)
#include <omp.h>
