; Julia has one empty string, so only a length that is known not to be 0 makes a new one.
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare ptr @ijl_alloc_string(i64)
declare ptr @ijl_pchar_to_string(ptr, i64)

; expect [--use julia]: recognized kind=alloc lifetime=collected
define void @five(ptr %p, i64 %n) {
  call ptr @ijl_alloc_string(i64 5)
  ret void
}

; expect [--use julia]: conditional
define void @empty(ptr %p, i64 %n) {
  call ptr @ijl_alloc_string(i64 0)
  ret void
}

; expect [--use julia]: conditional
define void @any_length(ptr %p, i64 %n) {
  call ptr @ijl_pchar_to_string(ptr %p, i64 %n)
  ret void
}
