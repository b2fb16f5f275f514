# SPIR-V and SPIR have no C library of their own. As in OpenCL, long has 64 bits even where a
# pointer has 32. The triple does not tell where a plain pointer points: clang 22 puts it in the
# generic address space for HIP, and in space 0 for C++. spirv-amd.yaml adds to this file.
format: 1
description: SPIR-V and SPIR
when: {arch: spir*}
use: [openmp-device, cxx-itanium]
target: {long: 64, address-space: any}
