# What Microsoft's C runtime adds to ISO C. Compiled against mingw-w64 10.0.0. There the _dbg forms
# are macros and the _base forms absent, so they were read in the Universal CRT's headers. The facts
# were read in its source of 10.0.22621, in Microsoft's reference (cpp-docs, commit a2e592a8fc39),
# and for the __mingw_ functions in mingw-w64 at commit d7f3c52012c4.
#
# _expand grows a block of malloc's family in place, so a request is no bound. The exception is
# _strdup, which is this runtime's strdup and keeps its size like the functions of libc.yaml.
format: 1
description: Microsoft's extensions to the C runtime (UCRT and msvcrt)
hosted: true
family: malloc
types:
  errno_t: int
size-queries:
  - declare: size_t _msize(void *block)
    symbols: [_msize, _msize_base]
  - declare: size_t _msize_dbg(void *block, int use)
  - declare: size_t _aligned_msize(void *block, size_t alignment, size_t offset)
    symbols: [_aligned_msize, _aligned_msize_dbg]
    family: _aligned_malloc
functions:
  # What malloc and its relatives call. A debug build puts a header of its own in front of their
  # blocks, so only a release build may mix the two sets.
  - declare: void *_malloc_base(size_t size)
    kind: alloc
    min-size: size
    contents: uninitialized
    on-failure: returns-null
    freed-by: _free_base
  - declare: void *_calloc_base(size_t count, size_t size)
    kind: alloc
    min-size: count * size
    contents: zeroed
    on-failure: returns-null
    freed-by: _free_base
  - declare: void *_realloc_base(void *block, size_t size)
    kind: realloc
    min-size: size
    contents: uninitialized
    on-zero-size: frees
    on-failure: returns-null
    freed-by: _free_base
  - declare: void _free_base(void *block)
    kind: free

  - declare: void *_recalloc(void *block, size_t count, size_t size)
    symbols: [_recalloc, _recalloc_base]
    kind: realloc
    min-size: count * size
    contents: zeroed
    on-zero-size: frees
    on-failure: returns-null
    freed-by: [free, _free_base]

  # Aligned blocks, which free must not release. An offset form aligns block + offset, not block.
  - declare: void *_aligned_malloc(size_t size, size_t alignment)
    kind: alloc
    family: _aligned_malloc
    size: size
    align: alignment
    contents: uninitialized
    on-failure: returns-null
  - declare: void *_aligned_offset_malloc(size_t size, size_t alignment, size_t offset)
    kind: alloc
    family: _aligned_malloc
    size: size
    contents: uninitialized
    on-failure: returns-null
  - declare: void *_aligned_realloc(void *block, size_t size, size_t alignment)
    kind: realloc
    family: _aligned_malloc
    size: size
    align: alignment
    contents: uninitialized
    on-zero-size: frees
    on-failure: returns-null
  - declare: void *_aligned_offset_realloc(void *block, size_t size, size_t alignment,
      size_t offset)
    kind: realloc
    family: _aligned_malloc
    size: size
    contents: uninitialized
    on-zero-size: frees
    on-failure: returns-null
  - declare: void *_aligned_recalloc(void *block, size_t count, size_t size, size_t alignment)
    kind: realloc
    family: _aligned_malloc
    size: count * size
    align: alignment
    contents: zeroed
    on-zero-size: frees
    on-failure: returns-null
  - declare: void *_aligned_offset_recalloc(void *block, size_t count, size_t size,
      size_t alignment, size_t offset)
    kind: realloc
    family: _aligned_malloc
    size: count * size
    contents: zeroed
    on-zero-size: frees
    on-failure: returns-null
  - declare: void _aligned_free(void *block)
    kind: free
    family: _aligned_malloc
    emit: always

  # MinGW's own functions. clang's _mm_malloc calls the first. The reallocs check the alignment
  # before they free a block for 0 bytes, and keep the block if it is invalid.
  - declare: void *__mingw_aligned_malloc(size_t size, size_t alignment)
    kind: alloc
    family: __mingw_aligned_malloc
    size: size
    align: alignment
    contents: uninitialized
    on-failure: returns-null
  - declare: void *__mingw_aligned_realloc(void *block, size_t size, size_t alignment)
    kind: realloc
    family: __mingw_aligned_malloc
    size: size
    align: alignment
    contents: uninitialized
    on-failure: returns-null
  - declare: void *__mingw_aligned_offset_realloc(void *block, size_t size, size_t alignment,
      size_t offset)
    kind: realloc
    family: __mingw_aligned_malloc
    size: size
    contents: uninitialized
    on-failure: returns-null
  - declare: void __mingw_aligned_free(void *block)
    kind: free
    family: __mingw_aligned_malloc
    emit: always
  - declare: int __mingw_asprintf(char **out, const char *format, ...)
    kind: alloc
    result: out
    on-failure: returns-negative
  - declare: int __mingw_vasprintf(char **out, const char *format, any arguments)
    like: __mingw_asprintf

  # Strings and paths. Windows has no POSIX library, but its runtime keeps a few of the names.
  - declare: char *_strdup(const char *s)
    symbols: [_strdup, _mbsdup]
    kind: alloc
    size: strlen(s) + 1
    copies: s
    on-failure: returns-null
  - declare: wchar_t *_wcsdup(const wchar_t *s)
    symbols: [_wcsdup, wcsdup]
    kind: alloc
    copies: s
    on-failure: returns-null
  - declare: char *_tempnam(const char *directory, const char *prefix)
    symbols: [_tempnam, tempnam]
    kind: alloc
    on-failure: returns-null
  - declare: wchar_t *_wtempnam(const wchar_t *directory, const wchar_t *prefix)
    kind: alloc
    on-failure: returns-null
  - declare: char *_getcwd(char *buffer, int length)
    symbols: [_getcwd, getcwd]
    kind: alloc
    only-if: buffer == null
    min-size: length
    on-failure: returns-null
  - declare: wchar_t *_wgetcwd(wchar_t *buffer, int length)
    kind: alloc
    only-if: buffer == null
    min-size: length * 2
    on-failure: returns-null
  - declare: char *_getdcwd(int drive, char *buffer, int length)
    kind: alloc
    only-if: buffer == null
    min-size: length
    on-failure: returns-null
  - declare: wchar_t *_wgetdcwd(int drive, wchar_t *buffer, int length)
    kind: alloc
    only-if: buffer == null
    min-size: length * 2
    on-failure: returns-null
  - declare: char *_fullpath(char *buffer, const char *path, size_t length)
    kind: alloc
    only-if: buffer == null
    on-failure: returns-null
  - declare: wchar_t *_wfullpath(wchar_t *buffer, const wchar_t *path, size_t length)
    kind: alloc
    only-if: buffer == null
    on-failure: returns-null
  # For a variable that is not set, these store null and still return 0.
  - declare: errno_t _dupenv_s(char **out, size_t *length, const char *name)
    kind: alloc
    result: out
    on-failure: returns-nonzero
  - declare: errno_t _wdupenv_s(wchar_t **out, size_t *length, const wchar_t *name)
    kind: alloc
    result: out
    on-failure: returns-nonzero

  # The debug heap. It shares its families with the plain names, which a debug build routes to it,
  # and fills new blocks with a documented pattern.
  - declare: void *_malloc_dbg(size_t size, int use, const char *file, int line)
    kind: alloc
    min-size: size
    on-failure: returns-null
  - declare: void *_calloc_dbg(size_t count, size_t size, int use, const char *file, int line)
    kind: alloc
    min-size: count * size
    contents: zeroed
    on-failure: returns-null
  - declare: void *_realloc_dbg(void *block, size_t size, int use, const char *file, int line)
    kind: realloc
    releases: block
    min-size: size
    on-zero-size: frees
    on-failure: returns-null
  - declare: void *_recalloc_dbg(void *block, size_t count, size_t size, int use, const char *file,
      int line)
    kind: realloc
    releases: block
    min-size: count * size
    contents: zeroed
    on-zero-size: frees
    on-failure: returns-null
  - declare: void _free_dbg(void *block, int use)
    kind: free
    emit: always
    free-operands: [use=use]
  - declare: void *_aligned_malloc_dbg(size_t size, size_t alignment, const char *file, int line)
    kind: alloc
    family: _aligned_malloc
    size: size
    align: alignment
    on-failure: returns-null
  - declare: void *_aligned_offset_malloc_dbg(size_t size, size_t alignment, size_t offset,
      const char *file, int line)
    kind: alloc
    family: _aligned_malloc
    size: size
    on-failure: returns-null
  - declare: void *_aligned_realloc_dbg(void *block, size_t size, size_t alignment,
      const char *file, int line)
    kind: realloc
    family: _aligned_malloc
    releases: block
    size: size
    align: alignment
    on-zero-size: frees
    on-failure: returns-null
  - declare: void *_aligned_offset_realloc_dbg(void *block, size_t size, size_t alignment,
      size_t offset, const char *file, int line)
    kind: realloc
    family: _aligned_malloc
    releases: block
    size: size
    on-zero-size: frees
    on-failure: returns-null
  - declare: void *_aligned_recalloc_dbg(void *block, size_t count, size_t size, size_t alignment,
      const char *file, int line)
    kind: realloc
    family: _aligned_malloc
    releases: block
    size: count * size
    align: alignment
    contents: zeroed
    on-zero-size: frees
    on-failure: returns-null
  - declare: void *_aligned_offset_recalloc_dbg(void *block, size_t count, size_t size,
      size_t alignment, size_t offset, const char *file, int line)
    kind: realloc
    family: _aligned_malloc
    releases: block
    size: count * size
    contents: zeroed
    on-zero-size: frees
    on-failure: returns-null
  - declare: void _aligned_free_dbg(void *block)
    kind: free
    family: _aligned_malloc
  - declare: char *_strdup_dbg(const char *s, int use, const char *file, int line)
    kind: alloc
    min-size: strlen(s) + 1
    copies: s
    on-failure: returns-null
  - declare: wchar_t *_wcsdup_dbg(const wchar_t *s, int use, const char *file, int line)
    kind: alloc
    copies: s
    on-failure: returns-null
  - declare: char *_tempnam_dbg(const char *directory, const char *prefix, int use,
      const char *file, int line)
    kind: alloc
    on-failure: returns-null
  - declare: wchar_t *_wtempnam_dbg(const wchar_t *directory, const wchar_t *prefix, int use,
      const char *file, int line)
    kind: alloc
    on-failure: returns-null
  - declare: char *_getcwd_dbg(char *buffer, int length, int use, const char *file, int line)
    kind: alloc
    only-if: buffer == null
    min-size: length
    on-failure: returns-null
  - declare: wchar_t *_wgetcwd_dbg(wchar_t *buffer, int length, int use, const char *file,
      int line)
    kind: alloc
    only-if: buffer == null
    min-size: length * 2
    on-failure: returns-null
  - declare: char *_getdcwd_dbg(int drive, char *buffer, int length, int use, const char *file,
      int line)
    kind: alloc
    only-if: buffer == null
    min-size: length
    on-failure: returns-null
  - declare: wchar_t *_wgetdcwd_dbg(int drive, wchar_t *buffer, int length, int use,
      const char *file, int line)
    kind: alloc
    only-if: buffer == null
    min-size: length * 2
    on-failure: returns-null
  - declare: char *_fullpath_dbg(char *buffer, const char *path, size_t length, int use,
      const char *file, int line)
    kind: alloc
    only-if: buffer == null
    on-failure: returns-null
  - declare: wchar_t *_wfullpath_dbg(wchar_t *buffer, const wchar_t *path, size_t length, int use,
      const char *file, int line)
    kind: alloc
    only-if: buffer == null
    on-failure: returns-null
  - declare: errno_t _dupenv_s_dbg(char **out, size_t *length, const char *name, int use,
      const char *file, int line)
    kind: alloc
    result: out
    on-failure: returns-nonzero
  - declare: errno_t _wdupenv_s_dbg(wchar_t **out, size_t *length, const wchar_t *name, int use,
      const char *file, int line)
    kind: alloc
    result: out
    on-failure: returns-nonzero
