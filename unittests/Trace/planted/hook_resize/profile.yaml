format: 1
family: pool
movable: true
functions:
  - {declare: "void *(*resize)(void *p, size_t n)", kind: realloc, size: n, on-zero-size: frees}
