// libraries: libc posix musl
// packages: musl-dev
// targets: x86_64-linux-musl
// flags: -nostdlibinc -isystem /usr/include/x86_64-linux-musl
#define _GNU_SOURCE
#include <dirent.h>
#include <ifaddrs.h>
#include <malloc.h>
#include <net/if.h>
#include <netdb.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#include <wchar.h>
