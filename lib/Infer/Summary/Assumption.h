// Something that cannot be proved, as data: a sentence for the user to review,
// the locations that it is about, and the effects that it gives to calls and
// instructions. lib/Infer/Assume finds these. The solver looks the effects up,
// and proves all else as usual.

#ifndef ALLOCFN_INFER_SUMMARY_ASSUMPTION_H
#define ALLOCFN_INFER_SUMMARY_ASSUMPTION_H

#include "Infer/IR/Location.h"
#include "Infer/Summary/HookView.h"

namespace allocfn::infer {

struct Assumption {
  StringRef Sentence;
  /// What speaks for it, as a sentence. May be empty.
  StringRef Evidence;

  /// For a pool: where its cursor is, and where addresses in its chunks are.
  LocationPath Cursor;
  PathSet Chunks;
  /// For an allocator: the locations that it both reads and writes.
  PathSet State;
  /// A list of blocks that are not in use.
  struct FreeList {
    LocationPath Head;
    /// Where a block on it points to the next. Empty for a stack.
    LocationPath Link;
    /// The variables and members that are this list, if those are known.
    std::optional<std::vector<Location>> Instances;
    /// What putting a block on it amounts to.
    Release How;
    /// A function that only takes from it, on behalf of its callers.
    std::optional<FunctionId> Helper;
  };
  std::vector<FreeList> Lists;

  /// Every call of the function does what these facts say.
  std::optional<std::pair<FunctionId, HeapFacts>> Entry;
  /// The calls of these hooks reach only their known targets. Each is an index
  /// of Program::hooks.
  std::vector<size_t> Hooks;
  HookView View;
  /// From the instruction After on, Pointer is a new block. If Pointer is a
  /// call, it may be null instead.
  struct Take {
    InstructionId After, Pointer;
    NewBlock Block;
    /// It is a builder's buffer, which may be null too.
    bool IsBuffer = false;
  };
  std::vector<Take> Takes;
  /// The block that the function hands out in this place is live, and nothing
  /// else holds it.
  std::optional<std::pair<FunctionId, Place>> OnlyHolder;
  /// Each of these calls returns -1 where it fails with a negative status.
  std::vector<InstructionId> MinusOnes;
  /// Each of these calls ends the process.
  std::vector<InstructionId> FatalCalls;
  /// Each of these rounds or divides an address by 1 to LargestAlignment.
  std::vector<InstructionId> Roundings;
  /// Each of these stores releases the pointer that it stores.
  std::vector<std::pair<InstructionId, Release>> Puts;
};

} // namespace allocfn::infer

#endif
