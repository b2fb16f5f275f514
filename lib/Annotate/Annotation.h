// Which of LLVM's allocator attributes a matched call may get, judging by its
// entry and operands, and why the others are held back. ObjectSize.h and
// Removal.h add the rules that depend on how the block is used. AnnotatePass
// and the plugin's pipeline both apply all three.

#ifndef ALLOCFN_ANNOTATE_ANNOTATION_H
#define ALLOCFN_ANNOTATE_ANNOTATION_H

#include "allocfn/Recognizer.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringSet.h"

#include <vector>

namespace allocfn::detail {

/// The attributes that one call is to get.
class Annotation {
public:
  explicit Annotation(const HeapCall &Heap) : Heap(Heap) {}

  const HeapCall &heap() const { return Heap; }
  llvm::CallBase &call() const { return Heap.call(); }

  /// Returns `allocsize`, or an invalid attribute.
  llvm::Attribute size() const { return Size; }
  bool isAligned() const { return AlignmentIndex.has_value(); }
  /// Returns true if the call gets what lets LLVM delete it, and fold loads of
  /// its block: `allockind`, `allocptr`, "alloc-family" and `noalias`.
  bool isRemovable() const { return Removable; }

  /// These drop attributes, and keep \p Cause for the remark. They do nothing
  /// if the call was not to get those attributes.
  void withholdSize(const llvm::Twine &Cause);
  void withholdRemoval(const llvm::Twine &Cause);
  void withholdContents(const llvm::Twine &Cause);

  /// Puts on the call everything but `allocsize`.
  void applyAllButSize() const;

  /// Emits a remark for what the call gets, and one for each thing held back.
  void remark() const;
  void remarkHeldBack(llvm::StringRef Attributes,
                      const llvm::Twine &Cause) const;

private:
  friend class AnnotationRules;

  void holdBack(llvm::StringRef Attributes, const llvm::Twine &Cause);

  HeapCall Heap;
  llvm::Attribute Size;
  std::optional<unsigned> AlignmentIndex;
  bool Removable = false;
  /// The initial contents that `allockind` states for a new block.
  Contents InitialContents = Contents::Unknown;
  /// LLVM knows this function, and annotates it by itself.
  bool LeftToLLVM = false;
  /// Pairs of the attributes that were held back and the reason.
  llvm::SmallVector<std::pair<llvm::StringRef, std::string>, 1> HeldBack;
};

/// The rules of docs/plugin.md that need no look at the uses of a block.
class AnnotationRules {
public:
  /// Notes which allocators \p M defines now. Keeps no pointer into it.
  AnnotationRules(const llvm::Module &M, const Recognizer &R);

  Annotation annotationFor(const HeapCall &Heap) const;

  /// Returns true if a removable free of \p Family has a body that is there
  /// only to be inlined (`available_externally`).
  bool hasInlineFree(llvm::StringRef Family) const {
    return WithInlineFree.contains(Family);
  }

private:
  static void planAllocator(Annotation &Plan);
  static void planSize(Annotation &Plan);
  static void planAlignment(Annotation &Plan);
  static void planFree(Annotation &Plan);

  /// Families with a function that is defined in the module.
  llvm::StringSet<> Defined;
  llvm::StringSet<> WithInlineFree;
};

/// The annotations of one function's matched calls, in program order.
class FunctionAnnotations {
public:
  FunctionAnnotations(const llvm::Function &F, const Recognizer &R,
                      const AnnotationRules &Rules);

  auto begin() { return Plans.begin(); }
  auto end() { return Plans.end(); }
  auto begin() const { return Plans.begin(); }
  auto end() const { return Plans.end(); }

  /// Returns null unless \p Call is a matched call.
  const Annotation *lookup(const llvm::Value *Call) const;

  /// Returns the annotation of the free or realloc that releases the pointer
  /// \p U, or null if \p U is any other use.
  const Annotation *releaseOf(const llvm::Use &U) const;

  /// Emits the remarks of each call.
  void remark() const;

private:
  std::vector<Annotation> Plans;
  llvm::DenseMap<const llvm::Value *, size_t> Positions;
};

} // namespace allocfn::detail

#endif
