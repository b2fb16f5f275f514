# What every C library for Linux has. The files for glibc, musl and Android add to it.
format: 1
description: Linux, with any C library
when: {os: linux}
use: [libc, posix, cxx-itanium]
