; Calls of Zig's std.mem.Allocator, as its compiler emits them.
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-musl"

%mem.Allocator.VTable = type { ptr, ptr, ptr, ptr }

; expect [--use zig]: recognized kind=alloc family=std.mem.Allocator size=null min-size=40 align=8
define fastcc void @alloc(ptr %trace, ptr %state, ptr %table, ptr %p) {
  %slot = getelementptr inbounds %mem.Allocator.VTable, ptr %table, i32 0, i32 0
  %f = load ptr, ptr %slot
  %r = call fastcc ptr %f(ptr %state, i64 40, i6 3, i64 0)
  ret void
}

; expect [--use zig]: recognized kind=realloc releases=arg1 min-size=80 align=8
define fastcc void @remap(ptr %trace, ptr %state, ptr %table, ptr %p) {
  %slot = getelementptr inbounds %mem.Allocator.VTable, ptr %table, i32 0, i32 2
  %f = load ptr, ptr %slot
  %r = call fastcc ptr %f(ptr %state, ptr %p, i64 40, i6 3, i64 80, i64 0)
  ret void
}

; expect [--use zig]: recognized kind=free releases=arg1 size=40
define fastcc void @free_slot(ptr %trace, ptr %state, ptr %table, ptr %p) {
  %slot = getelementptr inbounds %mem.Allocator.VTable, ptr %table, i32 0, i32 3
  %f = load ptr, ptr %slot
  call fastcc void %f(ptr %state, ptr %p, i64 40, i6 3, i64 0)
  ret void
}

; expect [--use zig]: recognized kind=alloc family=std.mem.Allocator size=null min-size=40 align=8
define fastcc void @alloc_with_trace(ptr %trace, ptr %state, ptr %table, ptr %p) {
  %slot = getelementptr inbounds %mem.Allocator.VTable, ptr %table, i32 0, i32 0
  %f = load ptr, ptr %slot
  %r = call fastcc ptr %f(ptr %trace, ptr %state, i64 40, i6 3, i64 0)
  ret void
}

; expect [--use zig]: recognized kind=realloc releases=arg2 min-size=80 align=8
define fastcc void @remap_with_trace(ptr %trace, ptr %state, ptr %table, ptr %p) {
  %slot = getelementptr inbounds %mem.Allocator.VTable, ptr %table, i32 0, i32 2
  %f = load ptr, ptr %slot
  %r = call fastcc ptr %f(ptr %trace, ptr %state, ptr %p, i64 40, i6 3, i64 80, i64 0)
  ret void
}

; expect [--use zig]: recognized kind=free releases=arg2 size=40
define fastcc void @free_with_trace_slot(ptr %trace, ptr %state, ptr %table, ptr %p) {
  %slot = getelementptr inbounds %mem.Allocator.VTable, ptr %table, i32 0, i32 3
  %f = load ptr, ptr %slot
  call fastcc void %f(ptr %trace, ptr %state, ptr %p, i64 40, i6 3, i64 0)
  ret void
}

; expect [--use zig]: recognized kind=alloc min-size=40 align=16
define fastcc void @alloc_in_0_13(ptr %trace, ptr %state, ptr %table, ptr %p) {
  %slot = getelementptr inbounds %mem.Allocator.VTable, ptr %table, i32 0, i32 0
  %f = load ptr, ptr %slot
  %r = call fastcc ptr %f(ptr %state, i64 40, i8 4, i64 0)
  ret void
}

; expect [--use zig]: recognized kind=free releases=arg1
define fastcc void @free_in_0_13(ptr %trace, ptr %state, ptr %table, ptr %p) {
  %slot = getelementptr inbounds %mem.Allocator.VTable, ptr %table, i32 0, i32 2
  %f = load ptr, ptr %slot
  call fastcc void %f(ptr %state, ptr %p, i64 40, i8 4, i64 0)
  ret void
}

; expect [--use zig]: indirect-call
define fastcc void @resize_in_place(ptr %trace, ptr %state, ptr %table, ptr %p) {
  %slot = getelementptr inbounds %mem.Allocator.VTable, ptr %table, i32 0, i32 1
  %f = load ptr, ptr %slot
  %r = call fastcc i1 %f(ptr %state, ptr %p, i64 40, i6 3, i64 80, i64 0)
  ret void
}

; The logarithm is unsigned.
; expect: indirect-call
; expect [--use zig]: recognized align=4294967296
define fastcc void @high_alignment(ptr %trace, ptr %state, ptr %table, ptr %p) {
  %slot = getelementptr inbounds %mem.Allocator.VTable, ptr %table, i32 0, i32 0
  %f = load ptr, ptr %slot
  %r = call fastcc ptr %f(ptr %state, i64 40, i6 -32, i64 0)
  ret void
}
