// libraries: libc posix glibc
// packages: libc6-dev-armhf-cross
// targets: arm-linux-gnueabihf
// flags: -nostdlibinc -isystem /usr/arm-linux-gnueabihf/include
#define _FILE_OFFSET_BITS 64
#define _GNU_SOURCE
#include <dirent.h>
#include <execinfo.h>
#include <ifaddrs.h>
#include <malloc.h>
#include <net/if.h>
#include <netdb.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#include <wchar.h>
