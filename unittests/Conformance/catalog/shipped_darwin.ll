; Apple's realloc returns a block for 0 bytes, which ISO C leaves open.
target datalayout = "e-m:o-i64:64-n32:64-S128"
target triple = "arm64-apple-macosx"

declare ptr @realloc(ptr, i64)

; expect: recognized source=libc on-zero-size=allocates
define void @allocates_at_zero(ptr %p, i64 %n) {
  call ptr @realloc(ptr %p, i64 %n)
  ret void
}
