// Names the memory that a load or a store accesses. With
//
//   struct list { struct node *head; };
//   static struct cache { int count; struct list spare; } cache;
//
// `cache.spare.head` has three locations, from the most specific down: 8 bytes
// into this module's `cache`, 8 bytes into any `struct cache`, and the start of
// any `struct list`. An access through a `struct list *` has only the last.

#ifndef ALLOCFN_INFER_IR_LOCATION_H
#define ALLOCFN_INFER_IR_LOCATION_H

#include "Infer/IR/Ids.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/Instructions.h"

#include <map>
#include <optional>
#include <set>

namespace allocfn::infer {

struct Location {
  enum class Kind : uint8_t {
    Global,
    /// Of a struct or class. Each instance of a template is a type of its own.
    Field,
    /// An offset into a struct that the IR does not name. Name is the type of
    /// the value there, if TBAA gives one.
    Untyped,
  };
  Kind Where = Kind::Untyped;
  /// Of the variable or the type. It is compared, and never taken apart.
  std::string Name;
  /// Set for a static, and for a type that other modules cannot name.
  std::optional<unsigned> Module;
  int64_t Offset = 0;
  /// This is any element of an array: the one at Offset, or the one that a
  /// pointer there points to.
  bool IsElement = false;

  /// Returns the start of the variable or struct.
  Location owner() const { return {Where, Name, Module}; }

  /// Returns true for a plain `*p`, which may be anything.
  bool isAnyPointee() const {
    return Where == Kind::Untyped && Offset == 0 && !IsElement;
  }

  auto key() const { return std::tie(Where, Offset, Module, IsElement, Name); }
  bool operator==(const Location &O) const { return key() == O.key(); }
  bool operator<(const Location &O) const { return key() < O.key(); }
};

/// The locations of one access, most specific first. A local variable has none.
using LocationPath = SmallVector<Location, 2>;

/// Returns true if all that \p Inner may be is also \p Outer.
inline bool isWithin(const LocationPath &Inner, const LocationPath &Outer) {
  return !Outer.empty() && is_contained(Inner, Outer.front());
}

inline bool mayAlias(const LocationPath &A, const LocationPath &B) {
  return isWithin(A, B) || isWithin(B, A);
}

struct PathSet : SmallVector<LocationPath, 1> {
  void insert(const LocationPath &Path) {
    if (!Path.empty() && !is_contained(*this, Path))
      push_back(Path);
  }
  bool overlaps(const LocationPath &Path) const {
    return any_of(*this, [&](auto &Own) { return mayAlias(Own, Path); });
  }
};

/// Like PathSet, for many paths. Each may have a numbered owner, and a search
/// visits only the owners of those that may alias what it is given.
class PathIndex {
public:
  void insert(const LocationPath &Path, size_t Owner = 0);
  bool empty() const { return ByAny.empty(); }
  bool overlaps(const LocationPath &Path) const {
    return !ownersOf(Path).empty();
  }
  std::set<size_t> overlapping(const PathSet &Paths) const;
  /// Returns the least of those that passes \p Test.
  std::optional<size_t> findFirst(const PathSet &Paths,
                                  function_ref<bool(size_t)> Test) const;

private:
  SmallVector<const std::set<size_t> *, 4>
  ownersOf(ArrayRef<LocationPath> Paths) const;

  std::map<Location, std::set<size_t>> ByFront, ByAny;
};

/// Returns what the \p Bytes at \p Offset first hold: one value without its
/// casts, or zeros of any type. Else returns null. \p Variable must have an
/// initializer.
const Constant *initialValueOf(const GlobalVariable &Variable, int64_t Offset,
                               uint64_t Bytes);

/// The same for what is \p Offset bytes after \p Address, if that is in a
/// constant.
const Constant *constantAt(const Value &Address, int64_t Offset, uint64_t Bytes,
                           const DataLayout &Layout);

/// Works out the locations in one module.
class Locator {
public:
  /// \p Number differs for each module of the program. \p HeadPointers is to
  /// get the results of findHeadPointers for all of them.
  Locator(const Module &M, unsigned Number, const PathIndex &HeadPointers);

  /// Returns the variables and fields that point to the head of a list.
  PathSet findHeadPointers(const Module &M) const;

  LocationPath pathOf(const Instruction &Access) const;
  /// Returns the path of what is \p Offset bytes after \p Address.
  LocationPath pathAt(const Value &Address, int64_t Offset) const;
  Location locationOf(const GlobalVariable &Variable) const;
  /// Returns the start of \p Struct, if that is a type with a name.
  std::optional<Location> startOf(const Type &Struct) const;

private:
  Location fieldOf(std::string Type, int64_t Offset, bool IsLocal) const;
  void addFields(Type *Outer, int64_t Offset, LocationPath &Path) const;

  const DataLayout &Layout;
  unsigned Number;
  /// The types that their name in the source does not identify.
  DenseMap<const Type *, Location> Instances;
  const PathIndex &HeadPointers;
};

} // namespace allocfn::infer

#endif
