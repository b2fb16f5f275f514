// libraries: openmp
// packages: libc6-dev
// unpack: libomp-22-dev
// targets: x86_64-linux-gnu
// flags: -fopenmp -fopenmp-version=51
// flags: -I $UNPACKED/libomp-22-dev/usr/lib/llvm-22/lib/clang/22/include
// read: GOMP_alloc GOMP_free
#include <omp.h>

// No header declares the __kmpc functions: clang emits them for the directive.
void allocateDirectives(void) {
  int plain, aligned;
#pragma omp allocate(plain) allocator(omp_large_cap_mem_alloc)
#pragma omp allocate(aligned) allocator(omp_large_cap_mem_alloc) align(64)
}
