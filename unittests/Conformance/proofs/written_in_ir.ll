; Inference reads IR that no C compiler made.
; infer
target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare ptr @malloc(i64)

define ptr @get(i64 %n) {
  %p = call ptr @malloc(i64 %n)
  ret ptr %p
}

; expect: recognized kind=alloc size=24 family=malloc
define ptr @use_get() {
  %p = call ptr @get(i64 24)
  ret ptr %p
}
