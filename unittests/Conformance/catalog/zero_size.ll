; A realloc `frees` for 0 bytes only if it does so whatever its other operands are.
target triple = "x86_64-unknown-linux-gnu"

declare ptr @talloc_realloc_fn(ptr, ptr, i64)
declare ptr @_talloc_realloc(ptr, ptr, i64, ptr)
declare ptr @_talloc_realloc_array(ptr, ptr, i64, i32, ptr)
declare ptr @scalable_aligned_realloc(ptr, i64, i64)
declare ptr @_ZN3rml20pool_aligned_reallocEPNS_10MemoryPoolEPvmm(ptr, ptr, i64, i64)
declare ptr @scalable_realloc(ptr, i64)
declare ptr @__mingw_aligned_realloc(ptr, i64, i64)
declare ptr @gc_realloc(ptr, i64, i32, ptr)
declare ptr @__libc_realloc(ptr, i64)

; With a first operand that is not the block's parent, nothing is freed.
; expect [--use talloc]: recognized kind=realloc on-zero-size=unknown
define void @talloc_with_another_parent(ptr %p) {
  call ptr @talloc_realloc_fn(ptr null, ptr %p, i64 0)
  ret void
}

; expect [--use talloc]: recognized kind=realloc on-zero-size=unknown
define void @talloc_block(ptr %p, ptr %name) {
  call ptr @_talloc_realloc(ptr null, ptr %p, i64 0, ptr %name)
  ret void
}

; expect [--use talloc]: recognized kind=realloc on-zero-size=unknown
define void @talloc_array(ptr %p, ptr %name) {
  call ptr @_talloc_realloc_array(ptr null, ptr %p, i64 4, i32 0, ptr %name)
  ret void
}

; expect [--use tbb]: recognized kind=realloc on-zero-size=unknown
define void @tbb_invalid_alignment(ptr %p) {
  call ptr @scalable_aligned_realloc(ptr %p, i64 0, i64 0)
  ret void
}

; expect [--use tbb]: recognized kind=realloc on-zero-size=unknown
define void @tbb_pool_invalid_alignment(ptr %pool, ptr %p) {
  call ptr @_ZN3rml20pool_aligned_reallocEPNS_10MemoryPoolEPvmm(ptr %pool, ptr %p, i64 0, i64 0)
  ret void
}

; expect [--use tbb]: recognized on-zero-size=frees
define void @tbb_plain(ptr %p) {
  call ptr @scalable_realloc(ptr %p, i64 0)
  ret void
}

; expect [--use ucrt]: recognized kind=realloc on-zero-size=unknown
define void @mingw_invalid_alignment(ptr %p) {
  call ptr @__mingw_aligned_realloc(ptr %p, i64 0, i64 3)
  ret void
}

; expect [--use druntime]: recognized kind=realloc on-zero-size=unknown
define void @d_interior_pointer(ptr %p) {
  call ptr @gc_realloc(ptr %p, i64 0, i32 0, ptr null)
  ret void
}

; expect: recognized kind=realloc on-zero-size=unknown
define void @replaced_by_mimalloc(ptr %p) {
  call ptr @__libc_realloc(ptr %p, i64 0)
  ret void
}
