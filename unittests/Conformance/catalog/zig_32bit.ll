; With 32 bits, Zig's slots have other offsets, and an alignment has five bits.
target datalayout = "e-m:e-p:32:32-p270:32:32-p271:32:32-p272:64:64-i128:128-f64:32:64-f80:32-n8:16:32-S128"
target triple = "i386-unknown-linux-musl"

%mem.Allocator.VTable = type { ptr, ptr, ptr, ptr }

; expect [--use zig]: recognized kind=alloc family=std.mem.Allocator size=null min-size=40 align=8
define fastcc void @alloc(ptr %trace, ptr %state, ptr %table, ptr %p) {
  %slot = getelementptr inbounds %mem.Allocator.VTable, ptr %table, i32 0, i32 0
  %f = load ptr, ptr %slot
  %r = call fastcc ptr %f(ptr %state, i32 40, i5 3, i32 0)
  ret void
}

; expect [--use zig]: recognized kind=realloc releases=arg1 min-size=80 align=8
define fastcc void @remap(ptr %trace, ptr %state, ptr %table, ptr %p) {
  %slot = getelementptr inbounds %mem.Allocator.VTable, ptr %table, i32 0, i32 2
  %f = load ptr, ptr %slot
  %r = call fastcc ptr %f(ptr %state, ptr %p, i32 40, i5 3, i32 80, i32 0)
  ret void
}

; expect [--use zig]: recognized kind=free releases=arg1 size=40
define fastcc void @free_slot(ptr %trace, ptr %state, ptr %table, ptr %p) {
  %slot = getelementptr inbounds %mem.Allocator.VTable, ptr %table, i32 0, i32 3
  %f = load ptr, ptr %slot
  call fastcc void %f(ptr %state, ptr %p, i32 40, i5 3, i32 0)
  ret void
}

; expect [--use zig]: recognized kind=alloc family=std.mem.Allocator size=null min-size=40 align=8
define fastcc void @alloc_with_trace(ptr %trace, ptr %state, ptr %table, ptr %p) {
  %slot = getelementptr inbounds %mem.Allocator.VTable, ptr %table, i32 0, i32 0
  %f = load ptr, ptr %slot
  %r = call fastcc ptr %f(ptr %trace, ptr %state, i32 40, i5 3, i32 0)
  ret void
}

; expect [--use zig]: recognized kind=realloc releases=arg2 min-size=80 align=8
define fastcc void @remap_with_trace(ptr %trace, ptr %state, ptr %table, ptr %p) {
  %slot = getelementptr inbounds %mem.Allocator.VTable, ptr %table, i32 0, i32 2
  %f = load ptr, ptr %slot
  %r = call fastcc ptr %f(ptr %trace, ptr %state, ptr %p, i32 40, i5 3, i32 80, i32 0)
  ret void
}

; expect [--use zig]: recognized kind=free releases=arg2 size=40
define fastcc void @free_with_trace_slot(ptr %trace, ptr %state, ptr %table, ptr %p) {
  %slot = getelementptr inbounds %mem.Allocator.VTable, ptr %table, i32 0, i32 3
  %f = load ptr, ptr %slot
  call fastcc void %f(ptr %trace, ptr %state, ptr %p, i32 40, i5 3, i32 0)
  ret void
}

; expect [--use zig]: recognized kind=alloc min-size=40 align=16
define fastcc void @alloc_in_0_13(ptr %trace, ptr %state, ptr %table, ptr %p) {
  %slot = getelementptr inbounds %mem.Allocator.VTable, ptr %table, i32 0, i32 0
  %f = load ptr, ptr %slot
  %r = call fastcc ptr %f(ptr %state, i32 40, i8 4, i32 0)
  ret void
}

; expect [--use zig]: recognized kind=free releases=arg1
define fastcc void @free_in_0_13(ptr %trace, ptr %state, ptr %table, ptr %p) {
  %slot = getelementptr inbounds %mem.Allocator.VTable, ptr %table, i32 0, i32 2
  %f = load ptr, ptr %slot
  call fastcc void %f(ptr %state, ptr %p, i32 40, i8 4, i32 0)
  ret void
}
