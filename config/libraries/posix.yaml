# What POSIX.1-2024 adds to ISO C's allocation functions, and the older tempnam. Compiled against
# glibc 2.36 and musl 1.2.3.
#
# A va_list is a pointer, an integer or an aggregate, depending on the target, so it is `any`.
format: 1
description: POSIX (posix_memalign, asprintf, getline, mmap and others)
hosted: true
family: malloc
functions:
  - declare: int posix_memalign(void **out, size_t alignment, size_t size)
    kind: alloc
    variant: memalign
    result: out
    size: size
    align: alignment
    contents: uninitialized
    on-failure: returns-nonzero
  - declare: void *reallocarray(void *block, size_t count, size_t size)
    kind: realloc
    size: count * size
    contents: uninitialized
    on-failure: returns-null
    implied-align: up-to-size

  # Strings.
  - declare: wchar_t *wcsdup(const wchar_t *s)
    kind: alloc
    copies: s
    on-failure: returns-null
  - declare: int asprintf(char **out, const char *format, ...)
    kind: alloc
    result: out
    on-failure: returns-negative
  - declare: int vasprintf(char **out, const char *format, any arguments)
    kind: alloc
    result: out
    on-failure: returns-negative

  # These can replace the buffer and still return -1, so the status says nothing about the block.
  # They keep a buffer that is large enough, so the old pointer is not sure to dangle. What they
  # read overwrites the old bytes.
  - declare: ssize_t getline(char **line, size_t *capacity, FILE *stream)
    kind: realloc
    result: line
    releases: deref(line)
    copies: unknown
  - declare: ssize_t getdelim(char **line, size_t *capacity, int delimiter, FILE *stream)
    kind: realloc
    result: line
    releases: deref(line)
    copies: unknown

  # See aix.yaml.
  - {symbols: [getline], like: getline, when: {os: aix}, family: [malloc, vec_malloc]}
  - {symbols: [getdelim], like: getdelim, when: {os: aix}, family: [malloc, vec_malloc]}
  # Paths and directories.
  - declare: char *realpath(const char *path, char *resolved)
    kind: alloc
    only-if: resolved == null
    on-failure: returns-null
  # POSIX leaves a null buffer unspecified. The targets that use this entry allocate one.
  - declare: char *getcwd(char *buffer, size_t size)
    kind: alloc
    only-if: buffer == null
    on-failure: returns-null
  - declare: char *tempnam(const char *directory, const char *prefix)
    kind: alloc
    on-failure: returns-null
  # The block is the array. Each of its elements is a further block, which is not described.
  - declare: int scandir(const char *path, struct dirent ***out, any filter, any compare)
    kind: alloc
    result: out
    on-failure: returns-negative

  # Lists with a release function of their own.
  - declare: >-
      int getaddrinfo(const char *node, const char *service, const struct addrinfo *hints,
      struct addrinfo **out)
    kind: alloc
    family: getaddrinfo
    result: out
    on-failure: returns-nonzero
  - declare: void freeaddrinfo(struct addrinfo *list)
    kind: free
    family: getaddrinfo
    emit: always
  - declare: struct if_nameindex *if_nameindex(void)
    kind: alloc
    family: if_nameindex
    on-failure: returns-null
  - declare: void if_freenameindex(struct if_nameindex *list)
    kind: free
    family: if_nameindex
    emit: always

  # Given an address, mmap may replace part of a live mapping, so only a null one is sure to give a
  # new range. It covers whole pages, which may show a file, lie past its end or allow no access.
  # munmap and mremap have no entry, because they act on any run of pages and can leave the rest of
  # the mapping live. With no free to look for, the lifetime is unknown.
  - declare: void *mmap(void *address, size_t length, int prot, int flags, int fd, int64_t offset)
    kind: alloc
    family: mmap
    only-if: address == null
    min-size: length
    accessible: false
    on-failure: returns-minus-one
    lifetime: unknown
  - declare: void *mmap(void *address, size_t length, int prot, int flags, int fd, int32_t offset)
    when: {os: [linux, aix], size_t: 32}
    kind: alloc
    family: mmap
    only-if: address == null
    min-size: length
    accessible: false
    on-failure: returns-minus-one
    lifetime: unknown

  # See other-effects in libc.yaml.
  - symbols: [reallocarray]
    like: reallocarray
    when: {os: [linux, wasi*], env: [gnu*, musl*, unknown]}
    other-effects: none
    implied-align: up-to-size
  - symbols: [wcsdup]
    like: wcsdup
    when: {os: [linux, wasi*], env: [gnu*, musl*, unknown]}
    other-effects: none
