# The allocation functions of ISO C23. Compiled against glibc 2.36 and musl 1.2.3, except
# free_sized and free_aligned_sized, which those versions lack: these two follow the standard.
#
# As in LLVM, a request is a bound, although most C libraries can report a larger usable size.
format: 1
description: ISO C23 (malloc, free, strdup and their relatives)
hosted: true
family: malloc
# No row is above what clang 22 takes for the default alignment of operator new, nor above that of
# max_align_t, except where the system promises more of malloc (Apple's and 64-bit Windows). Read in
# glibc 2.42, bionic's tests (NDK r28), jemalloc 5.3.1 (for FreeBSD and NetBSD), libmalloc 792,
# wasi-libc (SDK 33) and its copy of musl, Emscripten 6.0.8, Microsoft's reference and copies of
# OpenBSD's malloc.c.
default-alignments:
  - when:
      arch: [i386, x86_64, arm, thumb, aarch64, riscv*, powerpc*, mips*, s390x, loongarch64]
      os: linux
      env: [gnu*, android*, unknown]
    bytes: 8
  - when:
      arch: [x86_64, aarch64, riscv64, powerpc64le, loongarch64]
      os: linux
      env: [gnu*, musl*, unknown]
      size_t: 64
    bytes: 16
  - {when: {arch: [x86_64, aarch64], os: [freebsd, netbsd, openbsd], size_t: 64}, bytes: 16}
  - {when: {os: [darwin, macosx, ios, tvos], size_t: 64}, bytes: 16}
  - {when: {os: windows, env: [msvc, gnu, itanium, unknown], size_t: 32}, bytes: 8}
  - {when: {os: windows, env: [msvc, gnu, itanium, unknown], size_t: 64}, bytes: 16}
  - {when: {os: [wasi*, emscripten]}, bytes: 8}
functions:
  - declare: void *malloc(size_t size)
    kind: alloc
    size: size
    contents: uninitialized
    on-failure: returns-null
    removable: true
    implied-align: up-to-size
  - declare: void *calloc(size_t count, size_t size)
    kind: alloc
    size: count * size
    contents: zeroed
    on-failure: returns-null
    removable: true
    implied-align: up-to-size
  - declare: void *aligned_alloc(size_t alignment, size_t size)
    kind: alloc
    variant: aligned_alloc
    size: size
    align: alignment
    contents: uninitialized
    on-failure: returns-null
    removable: true
  - declare: void *realloc(void *block, size_t size)
    kind: realloc
    size: size
    contents: uninitialized
    on-failure: returns-null
    removable: true
    implied-align: up-to-size
  # ISO C leaves a size of 0 open. These systems settle it (read in UCRT 10.0.22621 and libmalloc
  # 792). On Linux it depends on the malloc that is linked: glibc's frees, and mimalloc's allocates.
  - declare: void *realloc(void *block, size_t size)
    when: {os: windows, env: [msvc, gnu, itanium, unknown]}
    kind: realloc
    size: size
    contents: uninitialized
    on-zero-size: frees
    on-failure: returns-null
    removable: true
    implied-align: up-to-size
  - declare: void *realloc(void *block, size_t size)
    when: {os: [darwin, macosx, ios, tvos, watchos, xros*, visionos*, driverkit*]}
    kind: realloc
    size: size
    contents: uninitialized
    on-zero-size: allocates
    on-failure: returns-null
    removable: true
    implied-align: up-to-size

  # See aix.yaml.
  - symbols: [realloc]
    like: realloc
    when: {os: aix}
    family: [malloc, vec_malloc]
    removable: true
  - declare: void free(void *block)
    kind: free
    removable: true
    emit: always
  # The standard pairs free_sized with malloc, calloc and realloc, and free_aligned_sized with
  # aligned_alloc. Neither takes the variant memalign: the blocks of the other aligning functions.
  - declare: void free_sized(void *block, size_t size)
    kind: free
    releases-variants: plain
    size: size
    removable: true
  - declare: void free_aligned_sized(void *block, size_t alignment, size_t size)
    kind: free
    releases-variants: aligned_alloc
    size: size
    align: alignment
    removable: true

  - declare: char *strdup(const char *s)
    kind: alloc
    size: strlen(s) + 1
    copies: s
    on-failure: returns-null
  - declare: char *strndup(const char *s, size_t n)
    kind: alloc
    size: strnlen(s, n) + 1
    copies: s
    on-failure: returns-null

  # glibc (read in 2.42), musl and wasi-libc call nothing of the program's. That leaves out glibc's
  # deprecated hooks, which 2.34 removed. Other C libraries do: Android has such hooks, Apple's has
  # malloc_logger, Microsoft's a new handler and a debug hook, and avr-libc public variables.
  - symbols: [malloc]
    like: malloc
    when: {os: [linux, wasi*], env: [gnu*, musl*, unknown]}
    removable: true
    other-effects: none
    implied-align: up-to-size
  - symbols: [calloc]
    like: calloc
    when: {os: [linux, wasi*], env: [gnu*, musl*, unknown]}
    removable: true
    other-effects: none
    implied-align: up-to-size
  - symbols: [aligned_alloc]
    like: aligned_alloc
    when: {os: [linux, wasi*], env: [gnu*, musl*, unknown]}
    removable: true
    other-effects: none
  - symbols: [realloc]
    like: realloc
    when: {os: [linux, wasi*], env: [gnu*, musl*, unknown]}
    removable: true
    other-effects: none
    implied-align: up-to-size
  - symbols: [free]
    like: free
    when: {os: [linux, wasi*], env: [gnu*, musl*, unknown]}
    removable: true
    other-effects: none
    emit: always
  - symbols: [free_sized]
    like: free_sized
    when: {os: [linux, wasi*], env: [gnu*, musl*, unknown]}
    removable: true
    other-effects: none
  - symbols: [free_aligned_sized]
    like: free_aligned_sized
    when: {os: [linux, wasi*], env: [gnu*, musl*, unknown]}
    removable: true
    other-effects: none
  - symbols: [strdup]
    like: strdup
    when: {os: [linux, wasi*], env: [gnu*, musl*, unknown]}
    other-effects: none
  - symbols: [strndup]
    like: strndup
    when: {os: [linux, wasi*], env: [gnu*, musl*, unknown]}
    other-effects: none
