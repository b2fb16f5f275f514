# SPIR-V and SPIR have no C library of their own. As in OpenCL, long has 64 bits even where a
# pointer has 32. The vendors' files add to this one.
format: 1
description: SPIR-V and SPIR
when: {arch: spir*}
use: [openmp-device, cxx-itanium]
target: {long: 64}
