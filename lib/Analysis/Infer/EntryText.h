// Writes a wrapper as an entry of a profile.

#ifndef ALLOCFN_INFER_ENTRYTEXT_H
#define ALLOCFN_INFER_ENTRYTEXT_H

#include "Analysis/Infer/Program.h"

namespace allocfn::infer {

enum class Naming : uint8_t {
  /// As in the IR, where those names are C's.
  Source,
  /// By position: equal texts then mean equal facts.
  Position,
};

/// Returns the entry's lines, or an error that says why it cannot be written.
llvm::Expected<std::string> entryText(const Definition &D, const Wrapper &Is,
                                      Naming Names);

} // namespace allocfn::infer

#endif
