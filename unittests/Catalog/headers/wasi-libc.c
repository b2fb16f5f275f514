// libraries: libc posix
// packages: wasi-libc
// targets: wasm32-wasi
// flags: -nostdlibinc -isystem /usr/include/wasm32-wasi
#define _GNU_SOURCE
#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <wchar.h>
