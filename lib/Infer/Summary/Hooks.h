// Calls through a function pointer. A function is followed through variables,
// struct fields and the parameters of setters, to the calls that may reach it:
//
//   static void *(*get)(size_t) = malloc;
//   void start_debugging(void) { get = debug_malloc; }
//
// The summary of the hook `get` then has the cases of both functions. Where it
// can hold nothing else, its calls take that summary at once. Otherwise that is
// an assumption.

#ifndef ALLOCFN_INFER_SUMMARY_HOOKS_H
#define ALLOCFN_INFER_SUMMARY_HOOKS_H

#include "Infer/Summary/Program.h"
#include "Recognizer/FindSlots.h"

namespace allocfn::infer {

/// Returns the variable's slot, or else the innermost struct's.
std::optional<detail::Slot> slotIn(const detail::FoundSlots &Found);

/// Groups the indirect calls that have no entry, and finds their targets. The
/// direct calls of \p Whole must be resolved.
std::deque<Hook> findHooks(const Program &Whole);

/// Returns what holds whichever of its targets \p H calls.
Summary joinTargets(const Hook &H, const Program &Whole);

} // namespace allocfn::infer

#endif
