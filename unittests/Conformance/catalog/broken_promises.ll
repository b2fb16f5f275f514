; A size, an alignment or zeroing is not claimed where the library may not keep to it.
target triple = "x86_64-unknown-linux-gnu"

declare ptr @_ZNSt3pmr15memory_resource8allocateEmm(ptr, i64, i64)
declare ptr @_ZNSt3__13pmr15memory_resource8allocateB9nqe220108Emm(ptr, i64, i64)
declare ptr @ExAllocatePoolZero(i32, i64, i32)
declare ptr @HeapReAlloc(ptr, i32, ptr, i64)
declare ptr @RtlAllocateHeap(ptr, i32, i64)

; expect [--use cxx-pmr]: recognized size=24 align=null
define void @libstdcxx_pool(ptr %resource) {
  call ptr @_ZNSt3pmr15memory_resource8allocateEmm(ptr %resource, i64 24, i64 64)
  ret void
}

; expect [--use cxx-pmr]: recognized size=24 align=64
define void @libcxx_pool(ptr %resource) {
  call ptr @_ZNSt3__13pmr15memory_resource8allocateB9nqe220108Emm(ptr %resource, i64 24, i64 64)
  ret void
}

; expect [--use windows-kernel]: recognized size=24 contents=unknown copies=none
define void @windows_1909(i32 %tag) {
  call ptr @ExAllocatePoolZero(i32 0, i64 24, i32 %tag)
  ret void
}

; expect [--use win32]: recognized size=null min-size=24
define void @may_grow_in_place(ptr %heap, ptr %p) {
  call ptr @HeapReAlloc(ptr %heap, i32 0, ptr %p, i64 24)
  ret void
}

; expect [--use win32]: recognized size=null min-size=24 contents=zeroed
define void @native_may_grow_in_place(ptr %heap) {
  call ptr @RtlAllocateHeap(ptr %heap, i32 8, i64 24)
  ret void
}
