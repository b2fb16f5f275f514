; libcurl calls its allocator through variables, and curl_free releases the same blocks.
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@Curl_ccalloc = external global ptr
@Curl_cfree = external global ptr

; expect [--use curl]: recognized kind=alloc family=curl_easy_escape size=24 contents=zeroed
define void @allocate(ptr %p, i64 %n) {
  %f = load ptr, ptr @Curl_ccalloc
  call ptr %f(i64 3, i64 8)
  ret void
}

; expect [--use curl]: recognized kind=free family=curl_easy_escape
define void @release(ptr %p, i64 %n) {
  %f = load ptr, ptr @Curl_cfree
  call void %f(ptr %p)
  ret void
}
