# Adds to spirv.yaml. HIP compiled to SPIR-V has the heap of amdgpu.yaml, and its plain pointers are
# in the generic address space.
format: 1
description: AMD's SPIR-V
when: {arch: spirv64, vendor: amd}
use: [libc, amdgpu-device]
disable: [calloc, aligned_alloc, realloc, strdup, strndup]
target: {address-space: 4}
