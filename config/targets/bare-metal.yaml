# The triple does not name a C library, and these toolchains usually ship newlib. Its POSIX
# functions that need an operating system are off, and its getline is called __getline. For a
# program with no C library at all, configure freestanding.
format: 1
description: Bare-metal Arm and RISC-V, with newlib
when:
  arch: [arm*, thumb*, aarch64*, riscv*]
  vendor: unknown
  os: [unknown, none]
use: [libc, posix, newlib, cxx-itanium]
disable: [getline, getdelim, realpath, getcwd, scandir, getaddrinfo, freeaddrinfo, if_nameindex,
          if_freenameindex, mmap]
