# wasi-libc, for every WASI preview. Its mmap is an optional emulation on top of malloc. Only newer
# releases have realpath and getaddrinfo.
format: 1
description: WebAssembly with WASI
when: {os: wasi*}
use: [libc, posix, cxx-itanium]
disable: [tempnam, if_nameindex, if_freenameindex, mmap]
