// ISO C, POSIX and Win32 allocators on every target, also where it lacks them.
// The declarations are written out, as most targets have no headers here.
//
// compile: clang --target=$TARGET -O$O -nogpulib -emit-llvm -c "$FILE"
// compile: -o out.bc
// targets: all

typedef __SIZE_TYPE__ size_t;

void *malloc(size_t), *calloc(size_t, size_t), *realloc(void *, size_t);
void *aligned_alloc(size_t, size_t);
void free(void *);
char *strdup(const char *), *strndup(const char *, size_t);
int posix_memalign(void **, size_t, size_t);
int puts(const char *);

// expect: malloc recognized alloc malloc size=24 contents=uninitialized
void *plain(void) { return malloc(24); }

// expect: calloc recognized alloc malloc size=120 contents=zeroed
void *zeroed(void) { return calloc(3, 40); }

// expect: realloc recognized realloc malloc size=56 releases=arg0
void *grown(void *p) { return realloc(p, 56); }

// expect: aligned_alloc recognized alloc malloc size=128 align=64
void *aligned(void) { return aligned_alloc(64, 128); }

// expect: free recognized free malloc releases=arg0
void release(void *p) { free(p); }

// expect: strdup recognized alloc malloc
char *copy(const char *s) { return strdup(s); }

// expect: strndup recognized alloc malloc
char *prefix(const char *s, size_t n) { return strndup(s, n); }

// expect: posix_memalign recognized alloc malloc size=96 align=32 result=arg0
int stored(void **out) { return posix_memalign(out, 32, 96); }

// no-allocator: puts
int print(const char *s) { return puts(s); }

// absent [spir64|spirv32|spirv64|spirv64-intel]: malloc free
// absent [nvptx|amdgpu|spirv]: calloc realloc aligned_alloc strdup strndup
// absent [nvptx|amdgpu|spirv|uefi|fallback]: posix_memalign
// absent [windows-msvc|windows-mingw]: aligned_alloc strndup posix_memalign
// absent [avr]: aligned_alloc posix_memalign

#ifdef _WIN32
// On x86 these are stdcall, and their names are decorated.
void *__stdcall HeapAlloc(void *, unsigned long, size_t);
int __stdcall HeapFree(void *, unsigned long, void *);

// expect [windows-m*]: *HeapAlloc* recognized alloc HeapAlloc contents=zeroed
void *from_heap(void *heap) { return HeapAlloc(heap, 8, 72); }

// expect [windows-m*]: *HeapFree* recognized free HeapAlloc releases=arg2
int to_heap(void *heap, void *p) { return HeapFree(heap, 0, p); }
#endif
