; Linux 6.1's kfree_rcu(p, rcu) passes the head's offset, where later kernels pass the block.
target triple = "x86_64-unknown-linux-gnu"

declare void @kvfree_call_rcu(ptr, ptr)

; expect [--use linux-kernel]: conditional
define void @head_at_16(ptr %p) {
  %head = getelementptr i8, ptr %p, i64 16
  call void @kvfree_call_rcu(ptr %head, ptr inttoptr (i64 16 to ptr))
  ret void
}

; The optimizer has merged two such calls, so the offset is no constant.
; expect [--use linux-kernel]: conditional
define void @merged(ptr %head, i1 %which) {
  %offset = select i1 %which, ptr inttoptr (i64 16 to ptr), ptr inttoptr (i64 32 to ptr)
  call void @kvfree_call_rcu(ptr %head, ptr %offset)
  ret void
}

; A reader may go on using the block, so the call does not end its life.
; expect [--use linux-kernel]: recognized kind=free releases=arg1 lifetime=unknown
define void @unoptimized_without_a_head(ptr %variable) {
  %p = load ptr, ptr %variable
  call void @kvfree_call_rcu(ptr null, ptr %p)
  ret void
}

; expect [--use linux-kernel]: recognized kind=free releases=arg0 lifetime=unknown
define void @unoptimized_with_the_head_at_0(ptr %variable) {
  %p = load ptr, ptr %variable
  %head = getelementptr {ptr, ptr}, ptr %p, i32 0, i32 0
  call void @kvfree_call_rcu(ptr %head, ptr null)
  ret void
}

; expect [--use linux-kernel]: conditional
; expect [--use linux-kernel --config later_kernel.yaml]: recognized kind=free releases=arg1
define void @later_kernel(ptr %p) {
  %head = getelementptr i8, ptr %p, i64 16
  call void @kvfree_call_rcu(ptr %head, ptr %p)
  ret void
}
