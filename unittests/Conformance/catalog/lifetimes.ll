; A lifetime or a family must be true of every call, in every build of the library.
target triple = "x86_64-unknown-linux-gnu"

declare ptr @_d_newclass(ptr)
declare ptr @_D4core8lifetime__T12_d_newclassTTC1a4NodeZQxFNaNbNeZQt()
declare ptr @_D4core8lifetime__T11_d_newitemTTiZQqFNaNbNeZPi()
declare void @gc_free(ptr)
declare ptr @class_createInstance(ptr, i64)
declare void @objc_release(ptr)
declare ptr @__gnat_malloc(i64)
declare ptr @palloc(i64)
declare ptr @MemoryContextAlloc(ptr, i64)
declare ptr @talloc_init(ptr, ...)
declare ptr @mi_heap_realloc(ptr, ptr, i64)
declare ptr @mi_theap_malloc(ptr, i64)
declare i32 @cudaFreeAsync(ptr, ptr)
declare i32 @hipFreeAsync(ptr, ptr)
declare void @_ITM_free(ptr)
declare void @uma_zfree_smr(ptr, ptr)

; A COM class comes from malloc.
; expect [--use druntime]: recognized kind=alloc family=_d_newclass lifetime=unknown
define void @d_class(ptr %type) {
  call ptr @_d_newclass(ptr %type)
  ret void
}

; expect [--use druntime]: recognized kind=alloc family=_d_newclass lifetime=unknown
define void @d_class_template() {
  call ptr @_D4core8lifetime__T12_d_newclassTTC1a4NodeZQxFNaNbNeZQt()
  ret void
}

; expect [--use druntime]: recognized family=gc_malloc lifetime=collected
define void @d_item_template() {
  call ptr @_D4core8lifetime__T11_d_newitemTTiZQqFNaNbNeZPi()
  ret void
}

; expect [--use druntime]: recognized kind=free lifetime=unknown
define void @d_free_of_an_interior_pointer(ptr %p) {
  call void @gc_free(ptr %p)
  ret void
}

; expect [--use objc]: recognized kind=alloc lifetime=unknown
define void @gnu_object(ptr %class) {
  call ptr @class_createInstance(ptr %class, i64 0)
  ret void
}

; expect [--use objc]: recognized kind=free lifetime=counted
define void @apple_release(ptr %p) {
  call void @objc_release(ptr %p)
  ret void
}

; expect [--use gnat]: recognized kind=alloc family=__gnat_malloc
define void @replaceable_heap() {
  call ptr @__gnat_malloc(i64 24)
  ret void
}

; expect [--use postgres]: recognized lifetime=unknown
define void @front_end_or_server() {
  call ptr @palloc(i64 24)
  ret void
}

; expect [--use postgres]: recognized lifetime=arena pool=arg0
define void @server(ptr %context) {
  call ptr @MemoryContextAlloc(ptr %context, i64 24)
  ret void
}

; expect [--use talloc]: recognized lifetime=unknown
define void @talloc_root(ptr %name) {
  call ptr (ptr, ...) @talloc_init(ptr %name)
  ret void
}

; mi_heap_destroy releases these, although they name no pool.
; expect [--use mimalloc]: recognized pool=null lifetime=unknown
define void @mimalloc_heap(ptr %heap) {
  call ptr @mi_heap_realloc(ptr %heap, ptr null, i64 24)
  ret void
}

; expect [--use mimalloc]: recognized pool=null lifetime=unknown
define void @mimalloc_thread_heap(ptr %part) {
  call ptr @mi_theap_malloc(ptr %part, i64 24)
  ret void
}

; These blocks outlive their free.
; expect [--use cuda]: recognized kind=free lifetime=unknown
define void @cuda_stream(ptr %p, ptr %stream) {
  call i32 @cudaFreeAsync(ptr %p, ptr %stream)
  ret void
}

; expect [--use hip]: recognized kind=free lifetime=unknown
define void @hip_stream(ptr %p, ptr %stream) {
  call i32 @hipFreeAsync(ptr %p, ptr %stream)
  ret void
}

; expect [--use libitm]: recognized kind=free lifetime=unknown
define void @transaction(ptr %p) {
  call void @_ITM_free(ptr %p)
  ret void
}

; expect [--use freebsd-kernel]: recognized kind=free lifetime=unknown
define void @freebsd_readers(ptr %zone, ptr %p) {
  call void @uma_zfree_smr(ptr %zone, ptr %p)
  ret void
}
