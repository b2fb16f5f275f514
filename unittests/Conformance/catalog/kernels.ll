; What the macros of current kernels call. No size is taken from a token or an alignment.
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare ptr @krealloc_node_align_noprof(ptr, i64, i64, i32, i32)
declare ptr @kvrealloc_node_align_noprof(ptr, i64, i64, i64, i32, i32)
declare ptr @__kvmalloc_node_noprof(i64, ptr, i64, i64, i32, i32)
declare ptr @_kzalloc_noprof(i64, i32, i64)
declare void @kvfree_call_rcu(ptr, ptr)
declare ptr @contigmalloc(i64, ptr, i32, i64, i64, i64, i64)
declare ptr @malloc_aligned(i64, i64, ptr, i32)

; expect [--use linux-kernel]: recognized kind=realloc family=kmalloc size=24
define void @krealloc(ptr %p, i64 %n) {
  call ptr @krealloc_node_align_noprof(ptr %p, i64 24, i64 1, i32 3264, i32 -1)
  ret void
}

; expect [--use linux-kernel]: recognized kind=realloc family=kvmalloc size=24
define void @kvrealloc_with_token(ptr %p, i64 %n) {
  call ptr @kvrealloc_node_align_noprof(ptr %p, i64 24, i64 7, i64 1, i32 3264, i32 -1)
  ret void
}

; expect [--use linux-kernel]: recognized kind=alloc family=kvmalloc size=24
define void @kvmalloc(ptr %p, i64 %n) {
  call ptr @__kvmalloc_node_noprof(i64 24, ptr null, i64 7, i64 1, i32 3264, i32 -1)
  ret void
}

; expect [--use linux-kernel]: recognized kind=alloc family=kmalloc size=24 contents=zeroed
define void @kzalloc_with_token(ptr %p, i64 %n) {
  call ptr @_kzalloc_noprof(i64 24, i32 3264, i64 7)
  ret void
}

; expect [--use linux-kernel]: recognized kind=free releases=arg1
define void @kfree_rcu(ptr %p, i64 %n) {
  call void @kvfree_call_rcu(ptr null, ptr %p)
  ret void
}

; Linux 6.1 passes the head's offset in the block.
; expect [--use linux-kernel]: recognized kind=free releases=arg0
define void @kfree_rcu_at_offset_0(ptr %p) {
  call void @kvfree_call_rcu(ptr %p, ptr null)
  ret void
}

; Its alignment is that of the physical address.
; expect [--use freebsd-kernel]: recognized size=24 align=null
define void @contiguous(ptr %p, i64 %n) {
  call ptr @contigmalloc(i64 24, ptr %p, i32 2, i64 0, i64 -1, i64 65536, i64 0)
  ret void
}

; expect [--use freebsd-kernel]: recognized size=24 align=64 contents=zeroed
define void @aligned(ptr %p, i64 %n) {
  call ptr @malloc_aligned(i64 24, i64 64, ptr %p, i32 258)
  ret void
}
