# Adds to spirv.yaml. Clang 22 puts plain pointers in the generic address space for this vendor, and
# older versions do not. LLVM 14 does not know the vendor's name.
format: 1
description: Intel's SPIR-V
when: {arch: spirv64, vendor: intel*}
target: {address-space: any}
