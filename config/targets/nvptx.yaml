# Of ISO C's allocation functions, CUDA's device runtime has only malloc and free.
format: 1
description: NVIDIA GPUs
when: {arch: [nvptx, nvptx64]}
use: [libc, nvptx-device, openmp-device, cxx-itanium]
disable: [calloc, aligned_alloc, realloc, strdup, strndup]
