// clang-format off
// libraries: openmp
// packages: libomp-dev
// targets: x86_64-linux-gnu
// flags: -fopenmp -fopenmp-version=51
// flags: -idirafter $(dirname $(ls /usr/lib/llvm-*/lib/clang/*/include/omp.h | head -n 1))
// read: GOMP_alloc GOMP_free
// clang-format on
#include <omp.h>

// No header declares the __kmpc functions: clang emits them for the directive.
void allocateDirectives(void) {
  int plain, aligned;
#pragma omp allocate(plain) allocator(omp_large_cap_mem_alloc)
#pragma omp allocate(aligned) allocator(omp_large_cap_mem_alloc) align(64)
}
