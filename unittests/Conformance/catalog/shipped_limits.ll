; Where a shipped entry must not claim too much: access, sizes, sources, and a size of 0.
target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare ptr @omp_target_alloc(i64, i32)
declare ptr @omp_alloc(i64, i64)
declare i32 @cudaMalloc(ptr, i64)
declare i32 @cudaMallocHost(ptr, i64)
declare i32 @cudaMallocManaged(ptr, i64, i32)
declare ptr @palloc_extended(i64, i32)
declare ptr @mmap(ptr, i64, i32, i32, i32, i64)
declare ptr @swift_allocObject(ptr, i64, i64)
declare ptr @swift_slowAlloc(i64, i64)
declare ptr @jl_gc_alloc_typed(ptr, i64, ptr)
declare ptr @__kmalloc(i64, i32)
declare ptr @__kmalloc_noprof(i64, i64, i32)
declare ptr @__kvmalloc_node_noprof(i64, ptr, i64, i64, i32, i32)
declare ptr @krealloc(ptr, i64, i32)
declare ptr @realloc(ptr, i64)
declare i64 @getline(ptr, ptr, ptr)
declare i32 @_FortranAAllocatableAllocate(ptr, ptr, i1, ptr, ptr, i32)
declare ptr @object_copy(ptr, i64)

; expect [--use openmp]: recognized size=24 accessible=false
define void @device(i32 %device) {
  call ptr @omp_target_alloc(i64 24, i32 %device)
  ret void
}

; expect [--use openmp]: recognized size=24 accessible=true
define void @predefined_allocator() {
  call ptr @omp_alloc(i64 24, i64 1)
  ret void
}

; expect [--use openmp]: recognized size=24 accessible=false
define void @device_allocator() {
  call ptr @omp_alloc(i64 24, i64 102)
  ret void
}

; expect [--use openmp]: recognized size=24 accessible=false
define void @default_allocator() {
  call ptr @omp_alloc(i64 24, i64 0)
  ret void
}

; expect [--use openmp]: recognized size=24 accessible=false
define void @any_allocator(i64 %allocator) {
  call ptr @omp_alloc(i64 24, i64 %allocator)
  ret void
}

; expect [--use cuda]: recognized accessible=false
define void @cuda_device(ptr %out) {
  call i32 @cudaMalloc(ptr %out, i64 24)
  ret void
}

; expect [--use cuda]: recognized accessible=true
define void @cuda_host(ptr %out) {
  call i32 @cudaMallocHost(ptr %out, i64 24)
  ret void
}

; expect [--use cuda]: recognized accessible=false
define void @cuda_managed(ptr %out) {
  call i32 @cudaMallocManaged(ptr %out, i64 24, i32 1)
  ret void
}

; expect [--use postgres]: recognized contents=zeroed on-failure=does-not-return
define void @failure_is_an_error() {
  call ptr @palloc_extended(i64 24, i32 4)
  ret void
}

; expect [--use postgres]: recognized contents=zeroed on-failure=unknown
define void @failure_may_be_null() {
  call ptr @palloc_extended(i64 24, i32 6)
  ret void
}

; expect: recognized size=null min-size=24 accessible=false
define void @reservation() {
  call ptr @mmap(ptr null, i64 24, i32 0, i32 34, i32 -1, i64 0)
  ret void
}

; expect [--use swift]: recognized size=null min-size=24
define void @swift_object(ptr %type) {
  call ptr @swift_allocObject(ptr %type, i64 24, i64 7)
  ret void
}

; Embedded Swift returns null where the full runtime aborts.
; expect [--use swift]: recognized size=24 on-failure=unknown
define void @swift_raw_memory() {
  call ptr @swift_slowAlloc(i64 24, i64 7)
  ret void
}

; expect [--use julia]: recognized size=null min-size=24
define void @julia_object(ptr %thread, ptr %type) {
  call ptr @jl_gc_alloc_typed(ptr %thread, i64 24, ptr %type)
  ret void
}

; expect [--use linux-kernel]: recognized size=null min-size=24
define void @old_kmalloc(i32 %flags) {
  call ptr @__kmalloc(i64 24, i32 %flags)
  ret void
}

; expect [--use linux-kernel]: recognized size=24
define void @kmalloc_with_token(i32 %flags) {
  call ptr @__kmalloc_noprof(i64 24, i64 7, i32 %flags)
  ret void
}

; expect [--use linux-kernel]: recognized size=24
define void @kvmalloc_with_everything(i32 %flags) {
  call ptr @__kvmalloc_node_noprof(i64 24, ptr null, i64 7, i64 1, i32 %flags, i32 -1)
  ret void
}

; expect [--use linux-kernel]: recognized on-zero-size=unknown
define void @zero_size_marker(ptr %p, i64 %n, i32 %flags) {
  call ptr @krealloc(ptr %p, i64 %n, i32 %flags)
  ret void
}

; expect: recognized copies=arg0 on-zero-size=unknown
define void @iso_realloc(ptr %p, i64 %n) {
  call ptr @realloc(ptr %p, i64 %n)
  ret void
}

; expect: recognized kind=realloc copies=unknown
define void @overwritten_line(ptr %line, ptr %capacity, ptr %stream) {
  call i64 @getline(ptr %line, ptr %capacity, ptr %stream)
  ret void
}

; expect [--use flang]: recognized kind=alloc result=arg0
define void @flang_21(ptr %array, ptr %file) {
  call i32 @_FortranAAllocatableAllocate(ptr %array, ptr null, i1 false, ptr null, ptr %file, i32 22)
  ret void
}

; expect [--use objc]: unknown-name
define void @may_return_its_argument(ptr %object) {
  call ptr @object_copy(ptr %object, i64 0)
  ret void
}
