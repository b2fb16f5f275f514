format: 1
family: pool
functions:
  - {declare: void *(*get)(size_t n), symbols: [get_hook, struct.hooks+8, struct.Plain+0], kind: alloc}
  - {declare: void (*put)(void *p), symbols: [put_hook, struct.hooks+16], kind: free}
  - {declare: void *(*get)(size_t n), symbols: [table+8, own+24], kind: alloc, local: true}
  - {declare: void *(*not_local)(size_t n), kind: alloc}
