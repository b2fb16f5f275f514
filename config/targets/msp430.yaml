# The MSP430 toolchains ship newlib: see bare-metal.yaml.
format: 1
description: MSP430, with newlib
when: {arch: msp430}
use: [libc, posix, newlib, cxx-itanium]
disable: [getline, getdelim, realpath, getcwd, scandir, getaddrinfo, freeaddrinfo, if_nameindex,
          if_freenameindex, mmap]
target: {int: 16, long: 32}
