// Looks for a place outside a block in which the program is seen to keep that
// block's address: a global, a parameter's memory, a container. Where the proof
// must take unseen code, arithmetic or a self-pointer for an escape, this does
// not. So its answer is a good guess, and no proof.

#ifndef ALLOCFN_INFER_ASSUME_KEEPERS_H
#define ALLOCFN_INFER_ASSUME_KEEPERS_H

#include "Infer/Summary/Program.h"

#include <set>

namespace allocfn::infer {

/// A value that leads to the block. Without Ahead it is an address in the
/// block, or in something that the block owns. With it, such an address is
/// stored that many bytes after where the value points.
struct Carrier {
  const Value *V;
  std::optional<int64_t> Ahead = {};

  bool operator<(const Carrier &O) const {
    return std::tie(V, Ahead) < std::tie(O.V, O.Ahead);
  }
};

/// Where a function is seen to put the block's address.
struct Fate {
  /// Somewhere that the members below do not describe.
  Obstacle Kept;
  /// The Ahead of each Carrier that it returns.
  std::set<std::optional<int64_t>> Returned;
  /// Parameters, each with the offset from it if that is known, and the store
  /// or call that puts it there.
  std::map<std::pair<unsigned, std::optional<int64_t>>, const Instruction *>
      StoredInto;
};

/// Returns true if \p V is a call that gives a new block, or else null.
bool isNewBlock(const Value &V, const Program &Whole);

/// Says that \p By, a store or a call, puts the address where it stays.
Obstacle keptBy(const Instruction &By, const Program &Whole);

class KeeperFinder {
public:
  explicit KeeperFinder(const Program &Whole) : Whole(Whole) {}

  using BasicBlocks = SmallPtrSet<const BasicBlock *, 16>;

  /// Follows \p Starts, which are in one function. If \p Within is given, what
  /// that function does in other basic blocks does not count.
  Fate follow(ArrayRef<Carrier> Starts, const BasicBlocks *Within = nullptr);

private:
  struct Search;
  struct Answer {
    Fate Found;
    bool IsOpen = true;
    /// A recursive call has taken Found, which was still empty.
    bool WasGuessed = false;
  };

  Fate ofParameter(const Carrier &Parameter);
  bool holdsOnlyOwned(const LoadInst &Load);

  const Program &Whole;
  std::map<Carrier, Answer> Answers;
  /// The keys of Answers, in the order in which they were asked.
  std::vector<Carrier> Asked;
  std::map<LocationPath, bool> Owning;
  unsigned Depth = 0;
};

} // namespace allocfn::infer

#endif
