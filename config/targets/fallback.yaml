# Applies when no other target fits the triple, or the module has none. It assumes only what the C
# and C++ standards promise.
format: 1
description: Any other target (ISO C and operator new)
use: [libc, cxx-itanium]
