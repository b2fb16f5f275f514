# Emscripten's C library is derived from musl.
format: 1
description: WebAssembly with Emscripten
when: {os: emscripten}
use: [libc, posix, musl, emscripten, cxx-itanium]
