// libraries: libc posix glibc
// packages: libc6-dev
// targets: x86_64-linux-gnu
// read: free_sized free_aligned_sized __strdup __strndup
// read: __libc_malloc __libc_calloc __libc_realloc __libc_free
// read: __libc_memalign __libc_valloc __libc_pvalloc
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
