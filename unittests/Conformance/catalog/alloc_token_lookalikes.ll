; Only a hosted allocator has token forms, and only under its exact name and prototype.
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare i32 @__alloc_token_posix_memalign(ptr, i64, i64, i64)
declare ptr @__alloc_token_18446744073709551615_realloc(ptr, i64)
declare ptr @__alloc_token_7_my_malloc(i64)
declare ptr @__alloc_token__malloc(i64)
declare ptr @__alloc_token_7_g_malloc(i64)
declare void @__alloc_token_7_free(ptr)
declare ptr @__alloc_token_malloc(i64)
declare ptr @__alloc_token_7_malloc(i64, i64)
declare ptr @__alloc_token_calloc(i64, i64, i32)
declare ptr @__alloc_token_8_malloc(i64, ptr, i32)

; expect: recognized kind=alloc family=malloc size=24
define void @out_parameter(ptr %p, i64 %n) {
  call i32 @__alloc_token_posix_memalign(ptr %p, i64 64, i64 24, i64 7)
  ret void
}

; expect: recognized kind=realloc family=malloc size=24
define void @long_token(ptr %p, i64 %n) {
  call ptr @__alloc_token_18446744073709551615_realloc(ptr %p, i64 24)
  ret void
}

; -fsanitize-alloc-token-extended also renames the calls of a program's own allocators.
; expect: unknown-name
define void @name_ends_in_malloc(ptr %p, i64 %n) {
  call ptr @__alloc_token_7_my_malloc(i64 8)
  ret void
}

; expect: unknown-name
define void @no_number(ptr %p, i64 %n) {
  call ptr @__alloc_token__malloc(i64 8)
  ret void
}

; expect [--use glib]: unknown-name
define void @not_hosted(ptr %p, i64 %n) {
  call ptr @__alloc_token_7_g_malloc(i64 8)
  ret void
}

; expect: unknown-name
define void @release(ptr %p, i64 %n) {
  call void @__alloc_token_7_free(ptr %p)
  ret void
}

; expect: prototype-mismatch
define void @token_missing(ptr %p, i64 %n) {
  call ptr @__alloc_token_malloc(i64 8)
  ret void
}

; expect: prototype-mismatch
define void @token_twice(ptr %p, i64 %n) {
  call ptr @__alloc_token_7_malloc(i64 8, i64 7)
  ret void
}

; expect: prototype-mismatch
define void @token_too_narrow(ptr %p, i64 %n) {
  call ptr @__alloc_token_calloc(i64 8, i64 2, i32 7)
  ret void
}

; expect [--use freebsd-kernel]: prototype-mismatch
define void @kernel_malloc(ptr %p, i64 %n) {
  call ptr @__alloc_token_8_malloc(i64 8, ptr %p, i32 2)
  ret void
}
