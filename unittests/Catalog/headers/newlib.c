// libraries: libc posix newlib
// packages: libnewlib-dev
// targets: arm-none-eabi riscv64-unknown-elf msp430
// flags: -nostdlibinc -isystem /usr/include/newlib
#define _GNU_SOURCE
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>
