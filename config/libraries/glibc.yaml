# What the GNU C library adds to ISO C and POSIX, with the names that optimization, _FORTIFY_SOURCE
# and _FILE_OFFSET_BITS=64 put in place of the standard ones. Compiled against glibc 2.36.
# No current header declares __strdup, __strndup or the __libc_ names: the library exports them, and
# each has the prototype of the function that it is an alias of.
#
# The ieee128 names are those of 64-bit PowerPC with an IEEE long double.
format: 1
description: GNU C library extensions, and its fortified and large-file names
hosted: true
family: malloc
size-queries:
  - declare: size_t malloc_usable_size(void *block)
functions:
  - declare: void *memalign(size_t alignment, size_t size)
    symbols: [memalign, __libc_memalign]
    kind: alloc
    variant: memalign
    size: size
    align: alignment
    contents: uninitialized
    on-failure: returns-null
    other-effects: none
    freed-by: [free, __libc_free]
  # Aligned to a page, whose size is only known at run time.
  - declare: void *valloc(size_t size)
    symbols: [valloc, __libc_valloc]
    kind: alloc
    variant: memalign
    size: size
    contents: uninitialized
    on-failure: returns-null
    other-effects: none
    freed-by: [free, __libc_free]
  # The size is rounded up to whole pages, and the program may use them all.
  - declare: void *pvalloc(size_t size)
    symbols: [pvalloc, __libc_pvalloc]
    kind: alloc
    variant: memalign
    min-size: size
    contents: uninitialized
    on-failure: returns-null
    other-effects: none
    freed-by: [free, __libc_free]

  # The names by which a replacement malloc reaches glibc's own.
  - declare: void *__libc_malloc(size_t size)
    kind: alloc
    size: size
    contents: uninitialized
    on-failure: returns-null
    other-effects: none
    freed-by: __libc_free
  - declare: void *__libc_calloc(size_t count, size_t size)
    kind: alloc
    size: count * size
    contents: zeroed
    on-failure: returns-null
    other-effects: none
    freed-by: __libc_free
  # mimalloc defines this name too, and allocates for 0 bytes where glibc frees.
  - declare: void *__libc_realloc(void *block, size_t size)
    kind: realloc
    size: size
    contents: uninitialized
    on-failure: returns-null
    other-effects: none
    freed-by: __libc_free
  - declare: void __libc_free(void *block)
    kind: free
    other-effects: none

  # Strings. Older headers expand strdup and strndup to the first two when optimizing.
  - declare: char *__strdup(const char *s)
    kind: alloc
    size: strlen(s) + 1
    copies: s
    on-failure: returns-null
    other-effects: none
  - declare: char *__strndup(const char *s, size_t n)
    kind: alloc
    size: strnlen(s, n) + 1
    copies: s
    on-failure: returns-null
    other-effects: none
  - declare: int __asprintf(char **out, const char *format, ...)
    symbols: [__asprintf, __asprintfieee128]
    kind: alloc
    result: out
    on-failure: returns-negative
  - declare: int __vasprintfieee128(char **out, const char *format, any arguments)
    kind: alloc
    result: out
    on-failure: returns-negative
  - declare: int __asprintf_chk(char **out, int level, const char *format, ...)
    symbols: [__asprintf_chk, __asprintf_chkieee128]
    kind: alloc
    result: out
    on-failure: returns-negative
  - declare: int __vasprintf_chk(char **out, int level, const char *format, any arguments)
    symbols: [__vasprintf_chk, __vasprintf_chkieee128]
    kind: alloc
    result: out
    on-failure: returns-negative
  # What getline becomes when optimizing. It can replace the buffer and still return -1.
  - declare: ssize_t __getdelim(char **line, size_t *capacity, int delimiter, FILE *stream)
    kind: realloc
    result: line
    releases: deref(line)
    copies: unknown
  - declare: char **backtrace_symbols(void *const *addresses, int count)
    kind: alloc
    on-failure: returns-null

  # Paths and directories.
  - declare: char *get_current_dir_name(void)
    kind: alloc
    on-failure: returns-null
  - declare: char *canonicalize_file_name(const char *path)
    kind: alloc
    on-failure: returns-null
  - declare: int scandir64(const char *path, struct dirent64 ***out, any filter, any compare)
    kind: alloc
    result: out
    on-failure: returns-negative
  - declare: int scandirat(int fd, const char *path, struct dirent ***out, any filter, any compare)
    symbols: [scandirat, scandirat64]
    kind: alloc
    result: out
    on-failure: returns-negative

  - declare: int getifaddrs(struct ifaddrs **out)
    kind: alloc
    family: getifaddrs
    result: out
    on-failure: returns-negative
  - declare: void freeifaddrs(struct ifaddrs *list)
    kind: free
    family: getifaddrs
    emit: always

  # CPU_ALLOC and CPU_FREE.
  - declare: cpu_set_t *__sched_cpualloc(size_t cpus)
    kind: alloc
    family: __sched_cpualloc
    on-failure: returns-null
  - declare: void __sched_cpufree(cpu_set_t *set)
    kind: free
    family: __sched_cpualloc
    emit: always

  # See mmap in posix.yaml.
  - declare: void *mmap64(void *address, size_t length, int prot, int flags, int fd, int64_t offset)
    kind: alloc
    family: mmap
    only-if: address == null
    min-size: length
    accessible: false
    on-failure: returns-minus-one
    lifetime: unknown
