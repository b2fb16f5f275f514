// The families that a header makes, such as `malloc+16`. Whether one has a free
// shows only when every function has been classified.

#ifndef ALLOCFN_INFER_HEADER_FAMILIES_H
#define ALLOCFN_INFER_HEADER_FAMILIES_H

#include "Infer/Summary/Classify.h"

namespace allocfn::infer {

/// The conclusion about one definition.
struct Finding : Conclusion {
  const Definition *Body = nullptr;
  /// For a free of a varying header: the families of the block that holds it.
  Names Underlying = {};
  /// Why its blocks are not `movable`, as what follows the name of the function
  /// of this instruction.
  std::pair<StringRef, MaybeInstruction> NotMovable = {};
};

enum class Assuming : uint8_t { No, Yes };

/// Gives each free of a varying header the families of its allocators, or else
/// refuses it. Then makes the lifetime unknown in a family that has no free.
void settleFamilies(MutableArrayRef<Finding> All, const Program &Whole,
                    Assuming Mode);

} // namespace allocfn::infer

#endif
