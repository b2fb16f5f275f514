// The few things in a function that are worth following along its paths. They
// are found by walking back from what it returns and releases.

#ifndef ALLOCFN_SUMMARY_TRACKEDOBJECTS_H
#define ALLOCFN_SUMMARY_TRACKEDOBJECTS_H

#include "Infer/Summary/PointerOrigins.h"

#include "llvm/ADT/SetVector.h"

namespace allocfn::summary {

class TrackedObjects {
public:
  /// A function with many paths can afford to test only some inputs for 0.
  enum class Tests : uint8_t { All, Sizes, None };
  /// Which table of the Summary is being made.
  enum class Table : uint8_t { General, WithFields };

  TrackedObjects(const PointerOrigins &Origins, Table For, Tests Level);

  /// A value in memory that only this function and its callees can reach.
  struct Field {
    /// A local variable or a parameter.
    const llvm::Value *Holder;
    int64_t Offset;
    /// The size of an integer, and 0 for a pointer.
    unsigned NumberBytes = 0;
  };

  // The objects of a state are the inputs, and then one for each site.
  llvm::SmallVector<Input, 4> Inputs;
  /// The calls whose new block may be handed out.
  llvm::SmallVector<const llvm::CallBase *, 4> Sites;
  llvm::SmallVector<Field, 2> Fields;

  /// Has a cause if the function is not worth exploring.
  Refusal Refused;

  size_t size() const { return Inputs.size() + Sites.size(); }
  bool isSite(unsigned Object) const { return Object >= Inputs.size(); }

  /// Returns true for an input that is followed only to see if it is 0.
  bool isOnlyTested(unsigned Object) const {
    return !isSite(Object) && Inputs[Object].OnlyTested;
  }

  bool followsParameterFields() const { return For == Table::WithFields; }
  /// Returns true if a field's old block may be released.
  bool growsField() const { return GrowsField; }
  /// Returns true if a call that never sees them may release its blocks.
  bool mayBeReset() const { return MayBeReset; }
  bool isPointer(unsigned Input) const;

  /// Returns the cases of the callee that hold for this call, or null.
  const CaseTable *casesOf(const llvm::CallBase &Call) const;

  /// These return the index of an object, or of a field.
  std::optional<unsigned> objectOfParameter(const llvm::Value *V) const;
  std::optional<unsigned> objectOfTest(const llvm::Value *V) const;
  std::optional<unsigned> objectOfInput(const Input &In) const;
  std::optional<unsigned> objectOfField(const Field &F) const;
  std::optional<unsigned> objectOfSite(const llvm::CallBase &Call) const;
  std::optional<unsigned> fieldAt(const llvm::Value *Address,
                                  int64_t Further = 0,
                                  unsigned NumberBytes = 0) const;
  /// Returns the field that \p In, an input of the callee, stands for.
  std::optional<unsigned> fieldFor(const llvm::CallBase &Call,
                                   const Input &In) const;

  /// Returns true if \p Base may reach a `ret` or a release.
  bool matters(const llvm::Value *Base) const { return Slice.contains(Base); }

  /// Returns true if some site asks for 0 bytes where \p V is 0.
  bool isSizeOperand(const llvm::Value *V) const {
    return llvm::is_contained(SizeOperands, V);
  }

private:
  void follow(const llvm::Value *V);
  void followField(const llvm::Value *Address, int64_t Further,
                   unsigned NumberBytes = 0);
  void followInput(const llvm::CallBase &Call, const Input &In);
  void followCall(const llvm::CallBase &Call, std::optional<Input> Through);
  void followInitialized(const llvm::Use &Address);
  void followParameterFields(const llvm::Argument &Parameter);
  void visit(const llvm::Value *Base);
  void visitField(Field F);
  void drain();
  bool isPrivate(const llvm::Value *Holder) const;
  bool isOnlyWay(const llvm::CallBase &Call, unsigned Parameter) const;
  bool followReleases();
  void addSite(const llvm::CallBase &Call, const CaseTable &Callee);
  void addTestedParameters(Tests Level);
  void addTestedFields();

  const PointerOrigins &Origins;
  Table For;
  /// True while following what is handed out, and not only what is released.
  bool FindsSites = true;
  bool GrowsField = false;
  bool MayBeReset = false;
  llvm::SmallSetVector<const llvm::Value *, 16> Slice;
  size_t VisitedValues = 0;
  size_t VisitedFields = 0;
  mutable llvm::SmallDenseMap<const llvm::Value *, bool> Private;
  llvm::SmallVector<const llvm::Value *, 4> SizeOperands;
};

} // namespace allocfn::summary

#endif
