# Samba's hierarchical allocator, in which every block is also the pool of its children. Compiled
# against talloc.h of 2.4.0. Most of the documented names are macros over these symbols.
#
# `pool` is a block's first parent: talloc_steal and its relatives can give it another. A
# request is a bound, because talloc_get_size reports exactly what was asked for.
format: 1
description: Samba's hierarchical allocator
family: talloc
lifetime: arena
size-queries:
  - declare: size_t talloc_get_size(const void *block)
functions:
  - declare: void *_talloc(const void *parent, size_t size)
    kind: alloc
    pool: parent
    size: size
    contents: uninitialized
    on-failure: returns-null
  - declare: void *talloc_named_const(const void *parent, size_t size, const char *name)
    kind: alloc
    pool: parent
    size: size
    contents: uninitialized
    on-failure: returns-null
  - declare: void *talloc_named(const void *parent, size_t size, const char *format, ...)
    kind: alloc
    pool: parent
    size: size
    contents: uninitialized
    on-failure: returns-null
  - declare: void *_talloc_zero(const void *parent, size_t size, const char *name)
    kind: alloc
    pool: parent
    size: size
    contents: zeroed
    on-failure: returns-null
  - declare: void *_talloc_array(const void *parent, size_t size, unsigned count, const char *name)
    kind: alloc
    pool: parent
    size: size * count
    contents: uninitialized
    on-failure: returns-null
  - declare: >-
      void *_talloc_zero_array(const void *parent, size_t size, unsigned count, const char *name)
    kind: alloc
    pool: parent
    size: size * count
    contents: zeroed
    on-failure: returns-null
  - declare: >-
      void *_talloc_memdup(const void *parent, const void *source, size_t size, const char *name)
    kind: alloc
    pool: parent
    size: size
    copies: source
    on-failure: returns-null
  # This block has no parent, until talloc_steal gives it one.
  - declare: void *talloc_init(const char *format, ...)
    kind: alloc
    on-failure: returns-null
    lifetime: unknown
  # The reserve is for the children, and is not the caller's to access.
  - declare: void *talloc_pool(const void *parent, size_t reserve)
    kind: alloc
    pool: parent
    on-failure: returns-null
  - declare: >-
      void *_talloc_pooled_object(const void *parent, size_t size, const char *name,
      unsigned children, size_t reserve)
    kind: alloc
    pool: parent
    size: size
    contents: uninitialized
    on-failure: returns-null

  - declare: char *talloc_strdup(const void *parent, const char *s)
    kind: alloc
    pool: parent
    size: strlen(s) + 1
    copies: s
    on-failure: returns-null
  - declare: char *talloc_strndup(const void *parent, const char *s, size_t n)
    kind: alloc
    pool: parent
    size: strnlen(s, n) + 1
    copies: s
    on-failure: returns-null
  - declare: char *talloc_asprintf(const void *parent, const char *format, ...)
    kind: alloc
    pool: parent
    on-failure: returns-null
  - declare: char *talloc_vasprintf(const void *parent, const char *format, any arguments)
    kind: alloc
    pool: parent
    on-failure: returns-null

  # These name no pool, since a block keeps its parent. For 0 bytes they call talloc_unlink, which
  # frees the block only if `parent` is its parent and no reference to it is left.
  - declare: void *_talloc_realloc(const void *parent, void *block, size_t size, const char *name)
    kind: realloc
    size: size
    contents: uninitialized
    releases: block
    on-failure: returns-null
  - declare: >-
      void *_talloc_realloc_array(const void *parent, void *block, size_t size, unsigned count,
      const char *name)
    kind: realloc
    size: size * count
    contents: uninitialized
    releases: block
    on-failure: returns-null
  - declare: void *talloc_realloc_fn(const void *parent, void *block, size_t size)
    kind: realloc
    size: size
    contents: uninitialized
    releases: block
    on-failure: returns-null
  # The new string has two sources, and its text overwrites the end of the old block.
  - declare: char *talloc_strdup_append(char *block, const char *s)
    symbols: [talloc_strdup_append, talloc_strdup_append_buffer]
    kind: realloc
    releases: block
    min-size: strlen(s) + 1
    copies: unknown
    on-failure: returns-null
  - declare: char *talloc_strndup_append(char *block, const char *s, size_t n)
    symbols: [talloc_strndup_append, talloc_strndup_append_buffer]
    kind: realloc
    releases: block
    min-size: strnlen(s, n) + 1
    copies: unknown
    on-failure: returns-null
  - declare: char *talloc_asprintf_append(char *block, const char *format, ...)
    symbols: [talloc_asprintf_append, talloc_asprintf_append_buffer]
    kind: realloc
    releases: block
    copies: unknown
    on-failure: returns-null
  - declare: char *talloc_vasprintf_append(char *block, const char *format, any arguments)
    symbols: [talloc_vasprintf_append, talloc_vasprintf_append_buffer]
    kind: realloc
    releases: block
    copies: unknown
    on-failure: returns-null

  # Each of these only may release: a reference keeps a block alive, and a destructor can refuse. A
  # block that is released takes its children with it.
  - declare: int _talloc_free(void *block, const char *location)
    kind: free
    releases: block
    on-failure: returns-negative
    lifetime: counted
    emit: always
    free-operands: [location=""]
  - declare: int talloc_unlink(const void *parent, void *block)
    kind: free
    releases: block
    on-failure: returns-negative
    lifetime: counted
  - declare: void talloc_free_children(void *parent)
    kind: free-all
    pool: parent
    lifetime: counted
