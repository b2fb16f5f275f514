// The places in a program that may rule out `movable` for some allocator.

#ifndef ALLOCFN_INFER_ASSUME_LANDMARKS_H
#define ALLOCFN_INFER_ASSUME_LANDMARKS_H

#include "Infer/Assume/Assumptions.h"
#include "Infer/Assume/Flow.h"

namespace allocfn::infer {

inline bool isNamed(const LocationPath &Path) {
  return !Path.empty() && Path.front().Where != Location::Kind::Untyped;
}

/// Returns the constant by which \p Address is after its pointer operand.
std::optional<int64_t> constantStepOf(const Instruction &Address);

/// Returns the structs that \p Pointer is used as in its function.
std::set<Location> structsAt(const Value &Pointer, const Program &Whole);

/// A step from an address to one before it: a header's or a page's.
struct StepBack {
  const Instruction *At;
  /// The bytes that it subtracts, or the size of the page; 0 if that varies.
  uint64_t Bytes;
};
std::optional<StepBack> stepBackAt(const Instruction &I);

/// What is looked up for each allocator, and found once for the program.
struct Landmarks {
  Landmarks(const Program &Whole, ArrayRef<Finding> All);

  DenseMap<const Function *, const HeapFacts *> Entries;
  /// A call that may map memory which other processes see, or null.
  const Instruction *SharedMapping = nullptr;
  /// The steps back, by each struct that their result is used as.
  std::map<Location, std::vector<StepBack>> StepsByStruct;
  /// Those of a tiny or inline accessor have the key null, as any file may hold
  /// that.
  DenseMap<const Module *, std::vector<StepBack>> StepsByModule;
  /// The addresses of the arrays that are members.
  std::map<Location, std::vector<const Instruction *>> Arrays;
  /// The calls of memset and memcpy, by the variable or struct that they write.
  std::map<Location, std::vector<const Instruction *>> Fills;
  /// For each struct: a place that copies one in use, alone or in its owner.
  std::map<Location, const Instruction *> Copies;
  /// The functions that address fields by two or more parameters, by each such
  /// struct.
  std::map<Location, std::vector<FunctionId>> TakeTwoStructs;
};

} // namespace allocfn::infer

#endif
