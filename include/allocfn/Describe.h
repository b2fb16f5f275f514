// Entries and calls in a profile's terms, for a tool that reports on them.

#ifndef ALLOCFN_DESCRIBE_H
#define ALLOCFN_DESCRIBE_H

#include "allocfn/Recognizer.h"

#include "llvm/Support/JSON.h"

#include <string>
#include <utility>
#include <vector>

namespace allocfn {

/// A key of a profile's entry, which is a constant, and its value.
using EntryKey = std::pair<llvm::StringRef, llvm::json::Value>;

/// Returns every key that an entry may have, with the value that it has for
/// \p Function once `like` and the defaults are applied. A key that has no
/// value is null or an empty list. Parameter N is called `argN`. The result
/// owns its text, in which bytes that are not UTF-8 are replaced.
std::vector<EntryKey> describeEntry(const HeapFunction &Function);

/// Returns the type that the entry of \p Function requires on the target of
/// \p R, such as "ptr (i64)". Returns nothing if attributes describe it.
std::string describePrototype(const Recognizer &R,
                              const HeapFunction &Function);

/// Returns the slots that the callee of \p Call is loaded from, as a hook's
/// `symbols` spell them, the most specific first. Returns none for a direct
/// call, and where the IR does not show the slot.
std::vector<std::string> describeSlots(const llvm::CallBase &Call);

} // namespace allocfn

#endif
