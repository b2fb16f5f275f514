// The questions of FindSlots.h, with the struct layouts that LLVM has cached.
// Unlike the recognizer, inference owns its modules, and fills those caches
// before threads share them.

#ifndef ALLOCFN_INFER_IR_SLOTS_H
#define ALLOCFN_INFER_IR_SLOTS_H

#include "Recognizer/FindSlots.h"

namespace allocfn::infer {

inline detail::FoundSlots slotsAccessedBy(const llvm::Instruction &Access) {
  return detail::slotsAccessedBy(Access, detail::TypeNames::Trusted,
                                 detail::Layouts::Cached);
}

inline detail::FoundSlots slotsLoadedInto(const llvm::Value &Pointer) {
  return detail::slotsLoadedInto(Pointer, detail::TypeNames::Trusted,
                                 detail::Layouts::Cached);
}

inline detail::FoundSlots slotsOfCallee(const llvm::CallBase &Call) {
  return slotsLoadedInto(*Call.getCalledOperand());
}

} // namespace allocfn::infer

#endif
