# Of ISO C's allocation functions, HIP device code has only malloc and free.
format: 1
description: AMD GPUs
when: {arch: amdgcn}
use: [libc, amdgpu-device, openmp-device, cxx-itanium]
disable: [calloc, aligned_alloc, realloc, strdup, strndup]
