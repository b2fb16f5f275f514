# The functions that POSIX took in only in 2024 are off, because they could not be checked. The aix
# library comes after libc, whose free it replaces.
format: 1
description: IBM AIX
when: {os: aix}
use: [libc, posix, aix, cxx-itanium]
disable: [reallocarray, asprintf, vasprintf]
