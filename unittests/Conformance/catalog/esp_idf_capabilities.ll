; Executable memory takes only 32-bit accesses, and may be a word off its alignment.
target datalayout = "e-m:e-p:32:32-i64:64-n32-S128"
target triple = "riscv32-unknown-none-elf"

declare ptr @heap_caps_malloc(i32, i32)
declare ptr @heap_caps_calloc(i32, i32, i32)
declare ptr @heap_caps_realloc(ptr, i32, i32)
declare ptr @heap_caps_aligned_alloc(i32, i32, i32)
declare ptr @heap_caps_aligned_calloc(i32, i32, i32, i32)

; expect [--use esp-idf]: recognized accessible=false
define void @malloc_default_and_executable() {
  call ptr @heap_caps_malloc(i32 24, i32 4097)
  ret void
}

; expect [--use esp-idf]: recognized accessible=false
define void @calloc_default_and_executable() {
  call ptr @heap_caps_calloc(i32 3, i32 8, i32 4097)
  ret void
}

; expect [--use esp-idf]: recognized accessible=false
define void @realloc_default_and_executable() {
  call ptr @heap_caps_realloc(ptr null, i32 24, i32 4097)
  ret void
}

; expect [--use esp-idf]: recognized align=64 accessible=true
define void @aligned_alloc_bytes() {
  call ptr @heap_caps_aligned_alloc(i32 64, i32 24, i32 4)
  ret void
}

; expect [--use esp-idf]: recognized align=64 accessible=false
define void @aligned_alloc_words() {
  call ptr @heap_caps_aligned_alloc(i32 64, i32 24, i32 2)
  ret void
}

; expect [--use esp-idf]: recognized align=null accessible=false
define void @aligned_alloc_default_and_executable() {
  call ptr @heap_caps_aligned_alloc(i32 64, i32 24, i32 4097)
  ret void
}

; expect [--use esp-idf]: recognized align=null accessible=false
define void @aligned_alloc_unknown(i32 %caps) {
  call ptr @heap_caps_aligned_alloc(i32 64, i32 24, i32 %caps)
  ret void
}

; expect [--use esp-idf]: recognized align=64 accessible=true
define void @aligned_calloc_bytes() {
  call ptr @heap_caps_aligned_calloc(i32 64, i32 3, i32 8, i32 4)
  ret void
}

; expect [--use esp-idf]: recognized align=64 accessible=false
define void @aligned_calloc_words() {
  call ptr @heap_caps_aligned_calloc(i32 64, i32 3, i32 8, i32 2)
  ret void
}

; expect [--use esp-idf]: recognized align=null accessible=false
define void @aligned_calloc_default_and_executable() {
  call ptr @heap_caps_aligned_calloc(i32 64, i32 3, i32 8, i32 4097)
  ret void
}

; expect [--use esp-idf]: recognized align=null accessible=false
define void @aligned_calloc_unknown(i32 %caps) {
  call ptr @heap_caps_aligned_calloc(i32 64, i32 3, i32 8, i32 %caps)
  ret void
}
