// libraries: libc posix glibc
// packages: libc6-dev-i386-cross
// targets: i686-linux-gnu
// flags: -nostdlibinc -isystem /usr/i686-linux-gnu/include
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
