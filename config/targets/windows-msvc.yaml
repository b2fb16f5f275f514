# Microsoft's C runtime has no aligned_alloc and no strndup. A Windows triple without an environment
# means MSVC.
format: 1
description: Windows with the MSVC ABI
when: {os: windows, env: [msvc, unknown]}
use: [libc, ucrt, win32, cxx-msvc]
disable: [aligned_alloc, strndup]
target: {long: 32}
