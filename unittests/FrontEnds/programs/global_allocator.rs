// What rustc calls for the global allocator and for a Box. Newer compilers
// mangle the names and add allockind: source=rust shows that the table answered.
//
// compile: rustc --crate-type=lib -Copt-level=$O -Cpanic=abort
// compile: --emit=llvm-bc -o out.bc "$FILE"
// use: rust
// no-allocator: *handle_alloc_error* *4core9panicking* *no_alloc_shim_is_unstable*

use std::alloc::{alloc, alloc_zeroed, dealloc, realloc, Layout};

const LAYOUT: Layout = unsafe { Layout::from_size_align_unchecked(48, 16) };

// Sizes reach the calls as constants only after inlining.
// expect [O0]: *__rust_alloc recognized alloc __rust_alloc source=rust
// expect [O0]: *__rust_alloc_zeroed recognized alloc __rust_alloc source=rust
// expect [O0]: *__rust_realloc recognized realloc __rust_alloc source=rust
// expect [O0]: *__rust_dealloc recognized free __rust_alloc source=rust

// expect [O2]: *__rust_alloc recognized alloc __rust_alloc size=48 align=16
#[no_mangle]
pub unsafe fn make() -> *mut u8 {
    alloc(LAYOUT)
}

// expect [O2]: *__rust_alloc_zeroed recognized alloc __rust_alloc size=48 contents=zeroed
#[no_mangle]
pub unsafe fn make_zeroed() -> *mut u8 {
    alloc_zeroed(LAYOUT)
}

// expect [O2]: *__rust_realloc recognized realloc __rust_alloc size=96 align=16
#[no_mangle]
pub unsafe fn grow(block: *mut u8) -> *mut u8 {
    realloc(block, LAYOUT, 96)
}

// expect [O2]: *__rust_dealloc recognized free __rust_alloc size=48 align=16
#[no_mangle]
pub unsafe fn release(block: *mut u8) {
    dealloc(block, LAYOUT)
}

// expect [O2]: *__rust_alloc recognized alloc __rust_alloc size=4 align=4
#[no_mangle]
pub fn boxed(value: u32) -> Box<u32> {
    Box::new(value)
}

// expect [O2]: *__rust_dealloc recognized free __rust_alloc size=4 align=4
#[no_mangle]
pub fn unboxed(block: Box<u32>) -> u32 {
    *block
}
