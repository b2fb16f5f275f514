# PostgreSQL: the server's memory contexts, the front end's pg_malloc, and the blocks that libpq
# hands out. Compiled against the headers of 15.20. palloc_aligned, MemoryContextAllocAligned,
# repalloc0 and BumpContextCreate came later, and were read in the development branch.
#
# Front-end programs link a palloc that is malloc underneath, and has no contexts. So a lifetime is
# unknown unless the call names a context. Sizes, contents and failure are the same in both.
#
# A bump context raises an error for pfree and repalloc, and any context may be one. So pfree is
# emitted only for a block that a repalloc has returned.
format: 1
description: PostgreSQL's palloc, memory contexts, pg_malloc and libpq strings
family: palloc
lifetime: unknown
types: {Size: size_t, MemoryContext: struct MemoryContextData *}
functions:
  - declare: void *palloc(Size size)
    symbols: [palloc, SPI_palloc]
    kind: alloc
    size: size
    contents: uninitialized
    on-failure: does-not-return
  - declare: void *palloc0(Size size)
    kind: alloc
    size: size
    contents: zeroed
    on-failure: does-not-return
  - declare: void *palloc_mul(Size count, Size size)
    kind: alloc
    size: count * size
    contents: uninitialized
    on-failure: does-not-return
  - declare: void *palloc0_mul(Size count, Size size)
    kind: alloc
    size: count * size
    contents: zeroed
    on-failure: does-not-return
  # Wherever there are flags, MCXT_ALLOC_NO_OOM (0x2) turns an error into a null result.
  - declare: void *palloc_extended(Size size, int flags)
    kind: alloc
    size: size
    contents: uninitialized
    zeroed-if: flags & 0x4
  - declare: void *palloc_extended(Size size, int flags)
    kind: alloc
    only-if: (flags & 0x2) == 0
    size: size
    contents: uninitialized
    zeroed-if: flags & 0x4
    on-failure: does-not-return
  - declare: void *palloc_mul_extended(Size count, Size size, int flags)
    kind: alloc
    size: count * size
    contents: uninitialized
    zeroed-if: flags & 0x4
  - declare: void *palloc_aligned(Size size, Size alignment, int flags)
    kind: alloc
    size: size
    align: alignment
    contents: uninitialized
    zeroed-if: flags & 0x4
  - declare: char *pstrdup(const char *s)
    kind: alloc
    size: strlen(s) + 1
    copies: s
    on-failure: does-not-return
  # Old versions allocate n + 1 bytes whatever the length is.
  - declare: char *pnstrdup(const char *s, Size n)
    kind: alloc
    min-size: strnlen(s, n) + 1
    copies: s
    on-failure: does-not-return
  - declare: char *pchomp(const char *s)
    kind: alloc
    copies: s
    on-failure: does-not-return
  - declare: char *psprintf(const char *format, ...)
    kind: alloc
    on-failure: does-not-return

  # In a front end, repalloc and pfree also take the blocks of malloc.
  - declare: void *repalloc(void *block, Size size)
    kind: realloc
    family: [palloc, malloc]
    size: size
    contents: uninitialized
    on-failure: does-not-return
    freed-by: pfree
  - {symbols: [repalloc_huge, SPI_repalloc], like: repalloc, family: palloc, freed-by: pfree}
  - declare: void *repalloc0(void *block, Size old_size, Size size)
    kind: realloc
    size: size
    contents: zeroed
    on-failure: does-not-return
    freed-by: pfree
  - declare: void *repalloc_mul(void *block, Size count, Size size)
    kind: realloc
    family: [palloc, malloc]
    size: count * size
    contents: uninitialized
    on-failure: does-not-return
    freed-by: pfree
  - declare: void *repalloc_extended(void *block, Size size, int flags)
    kind: realloc
    size: size
    freed-by: pfree
  - declare: void *repalloc_mul_extended(void *block, Size count, Size size, int flags)
    kind: realloc
    size: count * size
    freed-by: pfree
  - declare: void pfree(void *block)
    kind: free
    family: [palloc, malloc]
  - declare: void SPI_pfree(void *block)
    kind: free

  - declare: void *MemoryContextAlloc(MemoryContext context, Size size)
    symbols: [MemoryContextAlloc, MemoryContextAllocHuge]
    kind: alloc
    pool: context
    size: size
    contents: uninitialized
    on-failure: does-not-return
    lifetime: arena
  - declare: void *MemoryContextAllocZero(MemoryContext context, Size size)
    symbols: [MemoryContextAllocZero, MemoryContextAllocZeroAligned]
    kind: alloc
    pool: context
    size: size
    contents: zeroed
    on-failure: does-not-return
    lifetime: arena
  - declare: void *MemoryContextAllocExtended(MemoryContext context, Size size, int flags)
    kind: alloc
    pool: context
    size: size
    contents: uninitialized
    zeroed-if: flags & 0x4
    lifetime: arena
  - declare: void *MemoryContextAllocExtended(MemoryContext context, Size size, int flags)
    kind: alloc
    only-if: (flags & 0x2) == 0
    pool: context
    size: size
    contents: uninitialized
    zeroed-if: flags & 0x4
    on-failure: does-not-return
    lifetime: arena
  - declare: >-
      void *MemoryContextAllocAligned(MemoryContext context, Size size, Size alignment, int flags)
    kind: alloc
    pool: context
    size: size
    align: alignment
    contents: uninitialized
    zeroed-if: flags & 0x4
    lifetime: arena
  - declare: char *MemoryContextStrdup(MemoryContext context, const char *s)
    kind: alloc
    pool: context
    size: strlen(s) + 1
    copies: s
    on-failure: does-not-return
    lifetime: arena
  - declare: void MemoryContextReset(MemoryContext context)
    symbols: [MemoryContextReset, MemoryContextResetOnly, MemoryContextDelete]
    kind: free-all
    pool: context
    lifetime: arena

  # Contexts are a family apart, since MemoryContextResetOnly leaves the children of one alone.
  - declare: >-
      MemoryContext AllocSetContextCreateInternal(MemoryContext parent, const char *name,
      Size minimum, Size first_block, Size largest_block)
    symbols: [AllocSetContextCreateInternal, GenerationContextCreate, BumpContextCreate]
    kind: alloc
    family: AllocSetContextCreateInternal
    pool: parent
    on-failure: does-not-return
    lifetime: arena
  - declare: >-
      MemoryContext SlabContextCreate(MemoryContext parent, const char *name, Size block,
      Size chunk)
    kind: alloc
    family: AllocSetContextCreateInternal
    pool: parent
    on-failure: does-not-return
    lifetime: arena

  # The front end's wrappers of malloc.
  - declare: void *pg_malloc(size_t size)
    kind: alloc
    family: malloc
    size: size
    contents: uninitialized
    on-failure: does-not-return
    lifetime: manual
  - declare: void *pg_malloc0(size_t size)
    kind: alloc
    family: malloc
    size: size
    contents: zeroed
    on-failure: does-not-return
    lifetime: manual
  - declare: void *pg_malloc_mul(Size count, Size size)
    kind: alloc
    family: malloc
    size: count * size
    contents: uninitialized
    on-failure: does-not-return
    lifetime: manual
  - declare: void *pg_malloc0_mul(Size count, Size size)
    kind: alloc
    family: malloc
    size: count * size
    contents: zeroed
    on-failure: does-not-return
    lifetime: manual
  - declare: void *pg_malloc_extended(size_t size, int flags)
    kind: alloc
    family: malloc
    size: size
    contents: uninitialized
    zeroed-if: flags & 0x4
    lifetime: manual
  - declare: void *pg_malloc_extended(size_t size, int flags)
    kind: alloc
    only-if: (flags & 0x2) == 0
    family: malloc
    size: size
    contents: uninitialized
    zeroed-if: flags & 0x4
    on-failure: does-not-return
    lifetime: manual
  - declare: void *pg_malloc_mul_extended(Size count, Size size, int flags)
    kind: alloc
    family: malloc
    size: count * size
    contents: uninitialized
    zeroed-if: flags & 0x4
    lifetime: manual
  - declare: char *pg_strdup(const char *s)
    kind: alloc
    family: malloc
    size: strlen(s) + 1
    copies: s
    on-failure: does-not-return
    lifetime: manual
  - declare: void *pg_realloc(void *block, size_t size)
    kind: realloc
    family: [malloc, palloc]
    size: size
    contents: uninitialized
    on-failure: does-not-return
    lifetime: manual
  - declare: void *pg_realloc_mul(void *block, Size count, Size size)
    kind: realloc
    family: [malloc, palloc]
    size: count * size
    contents: uninitialized
    on-failure: does-not-return
    lifetime: manual
  - declare: void pg_free(void *block)
    kind: free
    family: [malloc, palloc]
    lifetime: manual
    emit: always

  # libpq allocates with malloc. PQfreemem differs from free only on Windows, where the library may
  # have another C runtime than the program.
  - declare: char *PQescapeLiteral(PGconn *connection, const char *s, size_t n)
    symbols: [PQescapeLiteral, PQescapeIdentifier]
    kind: alloc
    family: malloc
    on-failure: returns-null
    lifetime: manual
    freed-by: PQfreemem
  - declare: unsigned char *PQescapeBytea(const unsigned char *bytes, size_t n, size_t *length)
    kind: alloc
    family: malloc
    on-failure: returns-null
    lifetime: manual
    freed-by: PQfreemem
  - declare: >-
      unsigned char *PQescapeByteaConn(PGconn *connection, const unsigned char *bytes, size_t n,
      size_t *length)
    kind: alloc
    family: malloc
    on-failure: returns-null
    lifetime: manual
    freed-by: PQfreemem
  - declare: unsigned char *PQunescapeBytea(const unsigned char *s, size_t *length)
    kind: alloc
    family: malloc
    on-failure: returns-null
    lifetime: manual
    freed-by: PQfreemem
  - declare: char *PQencryptPassword(const char *password, const char *user)
    kind: alloc
    family: malloc
    on-failure: returns-null
    lifetime: manual
    freed-by: PQfreemem
  - declare: >-
      char *PQencryptPasswordConn(PGconn *connection, const char *password, const char *user,
      const char *algorithm)
    kind: alloc
    family: malloc
    on-failure: returns-null
    lifetime: manual
    freed-by: PQfreemem
  - declare: char *PQresultVerboseErrorMessage(const PGresult *result, int verbosity, int context)
    kind: alloc
    family: malloc
    on-failure: returns-null
    lifetime: manual
    freed-by: PQfreemem
  - declare: PGnotify *PQnotifies(PGconn *connection)
    kind: alloc
    family: malloc
    on-failure: returns-null
    lifetime: manual
    freed-by: PQfreemem
  - declare: void PQfreemem(void *block)
    kind: free
    family: malloc
    lifetime: manual
