; A condition compares at its operand's width. A slot takes a type's whole name.
target triple = "x86_64-unknown-linux-gnu"

%heap.Table.7 = type { ptr }
%heap.Table.base = type { ptr }
%other.heap.Table = type { ptr }

declare ptr @get(i32)
declare ptr @flagged(i32)
declare ptr @wide(i32)
declare void @drop(ptr, i8)

; expect [--config any_constant.yaml]: recognized kind=alloc
define void @negative(ptr %p) {
  call ptr @get(i32 -1)
  ret void
}

; expect [--config any_constant.yaml]: conditional
define void @low_byte_only(ptr %p) {
  call ptr @get(i32 255)
  ret void
}

; expect [--config any_constant.yaml]: recognized contents=zeroed
define void @masked(ptr %p) {
  call ptr @flagged(i32 6)
  ret void
}

; expect [--config any_constant.yaml]: recognized contents=uninitialized
define void @one_bit_more(ptr %p) {
  call ptr @flagged(i32 3)
  ret void
}

; expect [--config any_constant.yaml]: conditional
define void @excluded(ptr %p) {
  call void @drop(ptr %p, i8 200)
  ret void
}

; expect [--config any_constant.yaml]: recognized kind=free
define void @not_excluded(ptr %p) {
  call void @drop(ptr %p, i8 0)
  ret void
}

; expect [--config any_constant.yaml]: conditional
define void @too_wide_a_number(ptr %p) {
  call ptr @wide(i32 2)
  ret void
}

; expect [--config any_constant.yaml]: recognized kind=alloc
define void @renamed(ptr %p) {
  %slot = getelementptr %heap.Table.7, ptr %p, i32 0, i32 0
  %f = load ptr, ptr %slot
  call ptr %f(i64 8)
  ret void
}

; expect [--config any_constant.yaml]: indirect-call
define void @nested_type(ptr %p) {
  %slot = getelementptr %heap.Table.base, ptr %p, i32 0, i32 0
  %f = load ptr, ptr %slot
  call ptr %f(i64 8)
  ret void
}

; expect [--config any_constant.yaml]: indirect-call
define void @other_namespace(ptr %p) {
  %slot = getelementptr %other.heap.Table, ptr %p, i32 0, i32 0
  %f = load ptr, ptr %slot
  call ptr %f(i64 8)
  ret void
}
