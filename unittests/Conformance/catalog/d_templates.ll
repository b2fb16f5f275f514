; The hooks of LDC 1.42, which are instances of templates.
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare ptr @_D4core8lifetime__T11_d_newitemTTiZQqFNaNbNeZPi()
declare { i64, ptr } @_D4core8internal5array12construction__T12_d_newarrayTTiZQrFNaNbNembZAi(i64, i1)
declare { i64, ptr } @_D4core8internal5array13concatenation__T14_d_arraycatnTXHTAiTiTQfTQiZQBdFNaNbNeKQwKQzZQBc(ptr, ptr)
declare ptr @_D4core8internal5array9appending__T17_d_arrayappendcTXHTAiTiZQBaFNaNbNcNeMNkKQvmZQz(ptr, i64)

; expect [--use druntime]: recognized kind=alloc family=gc_malloc
define void @item(ptr %p, i64 %n) {
  call ptr @_D4core8lifetime__T11_d_newitemTTiZQqFNaNbNeZPi()
  ret void
}

; expect [--use druntime]: recognized kind=alloc family=gc_malloc result=return.1
define void @array(ptr %p, i64 %n) {
  call { i64, ptr } @_D4core8internal5array12construction__T12_d_newarrayTTiZQrFNaNbNembZAi(i64 %n, i1 false)
  ret void
}

; expect [--use druntime]: recognized kind=alloc family=gc_malloc result=return.1
define void @joined(ptr %p, i64 %n) {
  call { i64, ptr } @_D4core8internal5array13concatenation__T14_d_arraycatnTXHTAiTiTQfTQiZQBdFNaNbNeKQwKQzZQBc(ptr %p, ptr %p)
  ret void
}

; This may grow the array in place.
; expect [--use druntime]: unknown-name
define void @appended(ptr %p, i64 %n) {
  call ptr @_D4core8internal5array9appending__T17_d_arrayappendcTXHTAiTiZQBaFNaNbNcNeMNkKQvmZQz(ptr %p, i64 1)
  ret void
}
