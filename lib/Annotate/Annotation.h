// Which of LLVM's allocator attributes are true of a matched call, and why the
// others are held back. AnnotatePass and the pipeline's passes both start here.

#ifndef ALLOCFN_ANNOTATE_ANNOTATION_H
#define ALLOCFN_ANNOTATE_ANNOTATION_H

#include "allocfn/Recognizer.h"

#include "llvm/ADT/StringSet.h"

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
  /// Returns true if the call must not be inlined while a block of its family
  /// is annotated: its body may read the block's header.
  bool mustStayACall() const {
    return Size.isValid() || isAligned() || Removable || IsPlainFree;
  }

  /// These drop attributes, and keep \p Cause for the remark. They do nothing
  /// if the call was not to get those attributes.
  void withholdSize(const llvm::Twine &Cause);
  void withholdRemoval(const llvm::Twine &Cause);
  void withholdContents(const llvm::Twine &Cause);

  /// Drops everything, for a function that LLVM annotates by itself.
  void leaveToLLVM();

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
  /// What `allockind` is to say of a new block.
  Contents Holds = Contents::Unknown;
  bool IsPlainFree = false;
  bool LeftToLLVM = false;
  /// Each is the attributes, and the cause.
  llvm::SmallVector<std::pair<llvm::StringRef, std::string>, 1> HeldBack;
};

/// LLVM takes a reallocated block to hold what its first allocation did.
/// Returns true if the realloc \p Facts may put anything else there.
bool mayAddContents(const HeapFunction &Facts);

/// The functions with a body in a module that the recognizer identifies.
using Definitions =
    llvm::SmallVector<std::pair<llvm::Function *, HeapFunction>, 4>;

Definitions findDefinitions(llvm::Module &M, const Recognizer &R);

/// The rules of docs/plugin.md that need no look at the uses of a block.
class AnnotationRules {
public:
  /// Notes which allocators \p M defines now. Keeps no pointer into it.
  AnnotationRules(const llvm::Module &M, const Recognizer &R,
                  const Definitions &Bodies);

  Annotation annotationFor(const HeapCall &Heap) const;

  /// Returns true if a removable free of \p Family has a body that is there
  /// only to be inlined (`available_externally`).
  bool hasInlineFree(llvm::StringRef Family) const {
    return WithInlineFree.contains(Family);
  }

  /// Returns true if a removable realloc makes blocks that \p Free takes.
  bool mayFollowRealloc(const HeapFunction &Free) const;

  /// Returns true if mayAddContents holds of a removable realloc of \p Family.
  bool hasFillingRealloc(llvm::StringRef Family) const {
    return WithFillingRealloc.contains(Family);
  }

private:
  static void planAllocator(Annotation &Plan);
  static void planSize(Annotation &Plan);
  static void planAlignment(Annotation &Plan);
  void planFree(Annotation &Plan) const;

  /// Families with a function that is defined in the module.
  llvm::StringSet<> Defined;
  llvm::StringSet<> WithInlineFree;
  llvm::StringSet<> WithRemovableRealloc;
  llvm::StringSet<> WithFillingRealloc;
};

} // namespace allocfn::detail

#endif
