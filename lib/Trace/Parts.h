// Many pools fill their free list by calling their own free on new memory:
//
//   for (int i = 0; i < count; ++i)
//     put(&chunk[i]);
//
// No allocator has made those parts, and that is no fault.

#ifndef ALLOCFN_TRACE_PARTS_H
#define ALLOCFN_TRACE_PARTS_H

#include "allocfn/Recognizer.h"

namespace allocfn::detail {

/// Returns true if \p Heap is a free in a loop, and is given an address that
/// comes from an index, a moving pointer or an iterator. The loop and the
/// address may be in the module's callers of a helper.
bool isGivenParts(const HeapCall &Heap);

} // namespace allocfn::detail

#endif
