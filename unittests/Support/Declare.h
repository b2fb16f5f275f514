// Builds the IR for a shipped entry, by rules written apart from the
// recognizer's own.

#ifndef ALLOCFN_UNITTESTS_DECLARE_H
#define ALLOCFN_UNITTESTS_DECLARE_H

#include "Config/Shipped.h"
#include "Support/Compat.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"

namespace allocfn::test {

/// For a target whose int has 32 bits, and whose long and pointers have \p
/// Bits.
inline llvm::Type *lower(detail::CType Type, unsigned Bits,
                         llvm::LLVMContext &Context) {
  using Base = detail::CType::Base;
  llvm::IRBuilder<> B(Context);
  switch (Type.Kind) {
  case Base::Void:
    return B.getVoidTy();
  case Base::Float:
    return B.getFloatTy();
  case Base::Double:
    return B.getDoubleTy();
  case Base::Fixed:
    return B.getIntNTy(Type.Bits);
  case Base::Int:
    return B.getInt32Ty();
  default:
    if (Type.isPointer())
      return compat::pointerTo(B.getInt8Ty(), 0);
    return B.getIntNTy(Bits);
  }
}

inline llvm::FunctionType *lower(const detail::Prototype &P, unsigned Bits,
                                 llvm::LLVMContext &Context) {
  auto LowerAll = [&](llvm::ArrayRef<detail::CType> Types) {
    llvm::SmallVector<llvm::Type *, 8> All;
    for (detail::CType Type : Types)
      All.push_back(lower(Type, Bits, Context));
    return All;
  };
  return llvm::FunctionType::get(
      P.ReturnsStruct ? llvm::StructType::get(Context, LowerAll(P.Result))
                      : lower(P.Result[0], Bits, Context),
      LowerAll(P.Parameters), P.Variadic);
}

/// Returns the symbols of \p E, and one that fits each of its patterns.
inline std::vector<std::string> symbolsOf(const detail::Entry &E) {
  std::vector<std::string> All(E.Symbols.begin(), E.Symbols.end());
  for (llvm::StringRef Pattern : E.Patterns)
    All.push_back(
        (Pattern.split('*').first + "4x_" + Pattern.split('*').second).str());
  return All;
}

/// Returns the function pointer in \p Slot, loaded from a new global.
inline llvm::Value *loadHook(llvm::IRBuilder<> &B, llvm::StringRef Slot,
                             llvm::FunctionType *Type) {
  using namespace llvm;
  auto [Name, Offset] = Slot.split('+');
  llvm::Type *Pointer = compat::pointerTo(Type, 0);
  llvm::Type *Fields[] = {
      ArrayType::get(B.getInt8Ty(),
                     Offset.empty() ? 0 : std::stoul(Offset.str())),
      Pointer};
  StructType *Holder = StructType::create(Fields, Name, /*isPacked=*/true);
  Constant *Variable = B.GetInsertBlock()->getModule()->getOrInsertGlobal(
      compat::startsWith(Name, "struct.") ? "holder" : Name, Holder);
  return B.CreateLoad(Pointer, B.CreateStructGEP(Holder, Variable, 1));
}

/// Adds a function that calls \p Symbol of \p E, declared as \p Type. The
/// integers passed are 16, 32, 64 and so on, but for the one that makes its
/// `only-if` true. A hook's symbol is a slot that the callee is loaded from.
inline llvm::CallInst *addCall(llvm::Module &M, llvm::StringRef Symbol,
                               llvm::FunctionType *Type,
                               const detail::Entry &E) {
  using namespace llvm;
  const std::optional<detail::Condition> &OnlyIf = E.OnlyIf;
  IRBuilder<> B(M.getContext());
  B.SetInsertPoint(BasicBlock::Create(
      M.getContext(), "",
      Function::Create(FunctionType::get(B.getVoidTy(), false),
                       GlobalValue::ExternalLinkage, "caller", M)));
  SmallVector<Value *, 8> Arguments;
  for (llvm::Type *T : Type->params()) {
    uint64_t Number = uint64_t{16} << Arguments.size();
    if (OnlyIf && OnlyIf->Parameter == Arguments.size())
      Number = OnlyIf->Value ^ (OnlyIf->IfZero ? 0 : OnlyIf->Mask.value_or(1));
    Arguments.push_back(T->isIntegerTy()
                            ? B.CreateZExtOrTrunc(B.getInt64(Number), T)
                            : Constant::getNullValue(T));
  }
  CallInst *Call =
      E.IsHook ? B.CreateCall(Type, loadHook(B, Symbol, Type), Arguments)
               : B.CreateCall(M.getOrInsertFunction(Symbol, Type), Arguments);
  // The verifier allows sret only on a pointer, and with no other result.
  if (!E.Type.Parameters.empty() && !Arguments.empty() &&
      E.Type.Parameters[0].Kind == detail::CType::Base::StructReturn &&
      Arguments[0]->getType()->isPointerTy() && Call->getType()->isVoidTy()) {
    auto InMemory =
        Attribute::getWithStructRetType(M.getContext(), B.getInt8Ty());
    Call->addParamAttr(0, InMemory);
    if (Function *Callee = Call->getCalledFunction())
      Callee->addParamAttr(0, InMemory);
  }
  B.CreateRetVoid();
  return Call;
}

} // namespace allocfn::test

#endif
