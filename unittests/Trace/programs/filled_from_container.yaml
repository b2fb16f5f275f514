format: 1
family: nodes
functions:
  - {declare: void *get(void), kind: alloc, size: 16}
  - {declare: void put(void *p), kind: free}
