// Debug information takes more memory than the code. Inference keeps each
// function's name, scope and prototype, and each instruction's file and line.
// The names of parameters and fields are looked up early, and kept as plain
// strings.

#ifndef ALLOCFN_INFER_IR_DEBUGINFO_H
#define ALLOCFN_INFER_IR_DEBUGINFO_H

#include "Infer/IR/FieldNames.h"

namespace allocfn::infer {

/// The instructions whose fields a report may name.
enum class FieldsOf : uint8_t { Calls, CallsAndAccesses };

class DebugInfoTrimmer {
public:
  /// \p M is as it was read. \p Bodies are the functions that it will keep.
  DebugInfoTrimmer(Module &M, ArrayRef<Function *> Bodies, FieldsOf Named);

  /// Call this once the bodies are normalized, and the others dropped.
  void finish();

private:
  bool needsField(const Instruction &I) const;

  Module &M;
  ArrayRef<Function *> Bodies;
  FieldsOf Named;
  std::optional<FieldNames> Fields;
};

/// Keeps the names of the parameters, and drops all that describes variables.
void dropVariables(Function &F);

/// Returns the name of a parameter by its place in the source, or nothing.
StringRef parameterNameOf(const Function &F, unsigned Index);

/// Returns the name of the field that \p I calls through, loads or stores; or
/// nothing.
StringRef fieldNameOf(const Instruction &I);

} // namespace allocfn::infer

#endif
