; What Microsoft's libraries document, where it differs from the usual.
target datalayout = "e-m:w-i64:64-n8:16:32:64-S128"
target triple = "x86_64-pc-windows-msvc"

declare ptr @realloc(ptr, i64)
declare i32 @SysReAllocStringLen(ptr, ptr, i32)
declare ptr @VirtualAlloc(ptr, i64, i32, i32)
declare i32 @RtlFreeHeap(ptr, i32, ptr)
declare ptr @ReallocatePool(i64, i64, ptr)

; expect: recognized source=libc on-zero-size=frees
define void @frees_at_zero(ptr %p, i64 %n) {
  call ptr @realloc(ptr %p, i64 %n)
  ret void
}

; expect: recognized kind=realloc copies=arg1 min-size=12
define void @keeps_no_old_bytes(ptr %string, ptr %s) {
  call i32 @SysReAllocStringLen(ptr %string, ptr %s, i32 5)
  ret void
}

; expect: recognized size=null min-size=24 accessible=false
define void @reservation() {
  call ptr @VirtualAlloc(ptr null, i64 24, i32 8192, i32 1)
  ret void
}

; expect: recognized kind=free releases=arg2
define void @logical_result(ptr %heap, ptr %p) {
  call i32 @RtlFreeHeap(ptr %heap, i32 0, ptr %p)
  ret void
}

; expect [--use uefi]: recognized contents=zeroed on-zero-size=allocates
define void @zeroes_the_added_bytes(ptr %p) {
  call ptr @ReallocatePool(i64 8, i64 24, ptr %p)
  ret void
}
