// What LDC calls for D's ways to allocate.
//
// compile: ldc2 -O$O -c -output-bc -of=out.bc "$FILE"
// use: druntime
module collected;

import core.memory : GC;
import core.stdc.stdlib : free, malloc;

class Node { int value; }
struct Zeros { int a, b; }
struct Ones { int a = 1, b = 1; }

// expect: _d_allocclass recognized alloc _d_newclass lifetime=unknown
Node instance() { return new Node; }
// expect: _d_allocmemoryT recognized alloc gc_malloc
int* scalar() { return new int; }
// expect: _d_newitemT recognized alloc gc_malloc contents=zeroed
Zeros* zeros() { return new Zeros; }
// expect: _d_newitemiT recognized alloc gc_malloc contents=unknown
Ones* ones() { return new Ones; }
// expect: _d_allocmemory recognized alloc gc_malloc min-size=8
long delegate() closure(long x) { return () => x; }

// expect: _d_newarrayT recognized alloc gc_malloc result=return.1 contents=zeroed
int[] zeroedArray(size_t n) { return new int[n]; }
// A float starts as NaN.
// expect: _d_newarrayiT recognized alloc gc_malloc result=return.1 contents=unknown
float[] filledArray(size_t n) { return new float[n]; }
// expect: _d_newarrayU recognized alloc gc_malloc result=return.1
int[] literal(int x) { return [x, x]; }
// expect: _d_newarraymTX recognized alloc gc_malloc result=return.1 contents=unknown
int[][] zeroedMatrix(size_t n) { return new int[][](n, n); }
// expect: _d_newarraymiTX recognized alloc gc_malloc result=return.1
float[][] filledMatrix(size_t n) { return new float[][](n, n); }

// expect: gc_malloc recognized alloc gc_malloc min-size=24
void* gcMalloc() { return GC.malloc(24); }
// expect: gc_calloc recognized alloc gc_malloc min-size=40 contents=zeroed
void* gcCalloc() { return GC.calloc(40); }
// expect: gc_realloc recognized realloc gc_malloc min-size=56 releases=arg0
void* gcRealloc(void* p) { return GC.realloc(p, 56); }
// expect: gc_free recognized free gc_malloc
void gcFree(void* p) { GC.free(p); }

// expect: malloc recognized alloc malloc size=72
void* cMalloc() { return malloc(72); }
// expect: free recognized free malloc
void cFree(void* p) { free(p); }

// expect: _d_arraycatT recognized alloc gc_malloc result=return.1
int[] joined(int[] a, int[] b) { return a ~ b; }
// expect: _d_arraycatnTX recognized alloc gc_malloc result=return.1
int[] chained(int[] a, int[] b) { return a ~ b ~ a; }

// This may allocate, but the tables leave it out.
// expect: _d_arrayappendcTX unknown-name
void appended(ref int[] a, int x) { a ~= x; }
