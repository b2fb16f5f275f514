format: 1
family: heap
functions:
  - {declare: "void *get(int mode)", kind: alloc, only-if: mode == -1}
  - {declare: "void *flagged(int flags)", kind: alloc, contents: uninitialized, zeroed-if: (flags & 0x3) == 2}
  - {declare: "void drop(void *block, uint8_t mode)", kind: free, only-if: mode != 200}
  - {declare: "void *wide(int mode)", kind: alloc, only-if: mode != 0x100000001}
  - {declare: "void *(*make)(size_t size)", symbols: [struct.heap.Table+0], kind: alloc}
