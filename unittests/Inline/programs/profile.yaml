format: 1
family: own
functions:
  - {declare: void *xmalloc(size_t n), kind: alloc}
  - {declare: void *guarded(size_t n), kind: alloc}
  - {declare: "int get_into(void **out, size_t n)", kind: alloc, result: out}
  - {declare: "char *format(const char *text, ...)", kind: alloc}
  - {declare: "char *reversed(const char *text)", kind: alloc, local: true}
  - {declare: "struct node *node_new(int value, struct node *next)", kind: alloc}
  - {declare: struct node *tree_new(int depth), kind: alloc, assumed: It is new.}
  - {declare: void *pool_get(size_t n), kind: alloc, lifetime: arena}
  - {declare: char *pool_copy(const char *text), kind: alloc, lifetime: arena}
  - {declare: struct Shape *shape_new(int sides), kind: alloc}
