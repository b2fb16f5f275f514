// How to call a chosen free from a module: as the function that the module has,
// as a new declaration, or through a hook. Finding that out changes no IR.

#ifndef ALLOCFN_EMIT_FREECALLEE_H
#define ALLOCFN_EMIT_FREECALLEE_H

#include "Emit/ChooseFree.h"
#include "Emit/InsertPoint.h"
#include "Support/Compat.h"
#include "Table/Slot.h"

namespace allocfn::detail {

class FreeCallee {
public:
  /// \p Type is the free's prototype, for a module that does not have its own.
  /// Returns nothing if the free cannot be called at \p Here.
  static std::optional<FreeCallee>
  find(const Rules &Known, const HeapCall &Allocation, const FreePlan &Plan,
       llvm::FunctionType *Type, const InsertPoint &Here);

  llvm::FunctionType *type() const { return Type; }

  /// Returns the facts that a call with \p Arguments would be identified with.
  std::optional<HeapFunction>
  identify(llvm::ArrayRef<llvm::Value *> Arguments) const;

  llvm::CallInst *emitCall(llvm::ArrayRef<llvm::Value *> Arguments,
                           llvm::IRBuilderBase &Builder) const;

private:
  FreeCallee(const Rules &Known, const HeapCall &Allocation,
             const FreePlan &Plan, llvm::FunctionType *Type,
             const InsertPoint &Here)
      : Known(Known), Allocation(Allocation), Plan(Plan), Here(Here),
        Type(Type) {}

  bool findFunction();
  bool findHook();
  bool guessConvention();
  bool guessAttributes();
  llvm::Triple target() const;
  const llvm::GlobalValue *allocatorSymbol() const;
  void importLikeAllocator(llvm::GlobalValue &Declared) const;
  llvm::Function *declare() const;
  llvm::Value *loadHook(llvm::IRBuilderBase &Builder) const;

  const Rules &Known;
  const HeapCall &Allocation;
  const FreePlan &Plan;
  const InsertPoint &Here;
  llvm::FunctionType *Type;
  llvm::CallingConv::ID Convention = llvm::CallingConv::C;
  /// Those that decide how the arguments are passed.
  llvm::AttributeList Attributes;
  /// The function, or the hook's variable. Null if it must be declared.
  llvm::GlobalValue *Existing = nullptr;
  std::optional<Slot> Hook;
  /// For a hook in a struct: the address of the allocator's field, and the
  /// offset of that.
  llvm::Value *AllocatorField = nullptr;
  uint64_t AllocatorOffset = 0;
};

} // namespace allocfn::detail

#endif
