# UEFI programs follow the 64-bit Windows ABI, so long has 32 bits and C++ is mangled Microsoft's
# way. The firmware's own allocators are in the uefi library. LLVM 14 does not know the OS's name.
format: 1
description: UEFI applications and drivers
when: {os: uefi*}
use: [libc, cxx-msvc]
target: {long: 32}
