# Microsoft's C runtime, which has no aligned_alloc and no strndup, under the Itanium C++ ABI.
format: 1
description: Windows with MinGW or the Itanium ABI
when: {os: windows, env: [gnu, itanium]}
use: [libc, ucrt, win32, cxx-itanium]
disable: [aligned_alloc, strndup]
target: {long: 32}
