# Checked against the macOS 15.5 SDK, where reallocarray exists only with a suffix. The names that
# end in * are unknown to LLVM 14.
format: 1
description: macOS, iOS and the other Apple systems
when:
  os: [darwin, macosx, ios, tvos, watchos, xros*, visionos*, driverkit*]
use: [libc, posix, bsd, darwin, cxx-itanium]
disable: [reallocarray, recallocarray, freezero, reallocarr, malloc_conceal, calloc_conceal,
          memalign]
