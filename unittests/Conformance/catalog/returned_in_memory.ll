; A struct result that the target returns through an sret parameter.
target datalayout = "e-m:e-p:32:32-p270:32:32-p271:32:32-p272:64:64-i128:128-f64:32:64-f80:32-n8:16:32-S128"
target triple = "i686-unknown-linux-gnu"

declare void @__size_returning_new(ptr sret({ ptr, i32 }), i32)
declare void @__size_returning_new_aligned(ptr sret({ ptr, i32 }), i32, i32)
declare void @__size_returning_new_hot_cold(ptr, i32, i8)
declare void @__alloc_token___size_returning_new(ptr sret({ ptr, i32 }), i32, i32)
declare void @__alloc_token_7___size_returning_new(ptr sret({ ptr, i32 }), i32)
declare void @gc_qalloc(ptr sret({ ptr, i32, i32 }), i32, i32, ptr)

; expect [--use tcmalloc]: recognized kind=alloc family=_Znwm min-size=24 result=arg0
define void @plain(ptr %out) {
  call void @__size_returning_new(ptr sret({ ptr, i32 }) %out, i32 24)
  ret void
}

; expect [--use tcmalloc]: recognized min-size=24 align=32 result=arg0
define void @aligned(ptr %out) {
  call void @__size_returning_new_aligned(ptr sret({ ptr, i32 }) %out, i32 24, i32 32)
  ret void
}

; expect [--use tcmalloc]: prototype-mismatch
define void @without_the_attribute(ptr %out) {
  call void @__size_returning_new_hot_cold(ptr %out, i32 24, i8 1)
  ret void
}

; expect [--use tcmalloc]: recognized min-size=24 result=arg0
define void @token(ptr %out) {
  call void @__alloc_token___size_returning_new(ptr sret({ ptr, i32 }) %out, i32 24, i32 7)
  ret void
}

; expect [--use tcmalloc]: recognized min-size=24 result=arg0
define void @token_in_name(ptr %out) {
  call void @__alloc_token_7___size_returning_new(ptr sret({ ptr, i32 }) %out, i32 24)
  ret void
}

; expect [--use druntime]: recognized kind=alloc family=gc_malloc min-size=24 result=arg0
define void @block_info(ptr %out) {
  call void @gc_qalloc(ptr sret({ ptr, i32, i32 }) %out, i32 24, i32 0, ptr null)
  ret void
}
