// Calls through a function pointer. A function is followed through variables,
// struct fields and the parameters of setters, to the calls that may reach it:
//
//   static void *(*get)(size_t) = malloc;
//   void start_debugging(void) { get = debug_malloc; }
//
// The summary of the hook `get` then has the cases of both functions. Where it
// can hold nothing else, its calls take that summary at once. Otherwise that is
// an assumption. So is that a virtual method has no overriders but those in the
// inputs.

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

/// Removes the virtual calls from \p Calls, and returns a hook for each method.
std::deque<Hook> takeVirtualCalls(std::vector<const CallBase *> &Calls,
                                  const Modules &Code);

/// Returns what holds whichever of its targets \p H calls.
Summary joinTargets(const Hook &H, const HookView &View, const Program &Whole);

/// Returns the targets' cases for the fields that they all follow.
CaseTable joinFieldCases(const Hook &H, const HookView &View);

/// Returns names that tell a pointer at \p Where in a block of \p Families from
/// pointers elsewhere, such as `malloc+16`.
Names familiesAt(const Position &Where, Names Families, Interner &Memory);

} // namespace allocfn::infer

#endif
