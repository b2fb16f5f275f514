#include "Infer/Summary/Program.h"

#include "Infer/Summary/EntryCases.h"
#include "Infer/Summary/Hooks.h"
#include "Recognizer/EntryView.h"
#include "Recognizer/Rules.h"
#include "Recognizer/SizeQueries.h"
#include "Support/Compat.h"

#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/BuildLibCalls.h"

using namespace llvm;

namespace allocfn::summary {

Program::Platform::Platform(const Module &M, const Config &C) : R(M, C) {
  for (const HeapFunction &E : R.entries())
    if (E.kind() == Kind::FreeAll)
      for (StringRef Name : E.families())
        Resettable.insert(Name);
}

std::string platformKey(const Module &M) {
  return Triple(M.getTargetTriple()).str() + " " + M.getDataLayoutStr();
}

SmallVector<const Module *, 0> Program::modules() const {
  return to_vector<0>(map_range(
      Units, [](const Unit &U) -> const Module * { return U.M.get(); }));
}

void Program::link() {
  for (const Unit &U : Units)
    addDefinitions(U);
  for (const Unit &U : Units)
    resolveCalls(U);
  addHooks(*this);
  // This comes last, as it adds allockind by name.
  for (Unit &U : Units)
    if (!U.On->R.isFreestanding())
      learnLibrary(*U.M);
}

/// Returns the function whose body a call of \p Global will run, if that is in
/// the same module.
static const Function *bodyOf(const GlobalValue *Global) {
  // The definition that is linked need not be like an `extern inline` one.
  while (Global && !Global->isInterposable() &&
         !Global->hasAvailableExternallyLinkage()) {
    const auto *Alias = dyn_cast<GlobalAlias>(Global);
    if (!Alias)
      return Global->isDeclaration() ? nullptr : dyn_cast<Function>(Global);
    Global = dyn_cast<GlobalValue>(Alias->getAliasee()->stripPointerCasts());
  }
  return nullptr;
}

bool Program::isKnown(const Function &F) const {
  // A name that is shipped, but not in use, is free for the program to use.
  const Recognizer &R = PlatformOf.lookup(F.getParent())->R;
  Verdict Outcome = R.explainFunction(F).verdict();
  if (Outcome == Verdict::NotEnabled)
    return detail::Rules::of(R).resolve(nullptr, &F).Listed.DisabledBy !=
           nullptr;
  return Outcome != Verdict::UnknownName;
}

/// Clang marks `operator new` and `operator delete` so.
static bool isReplaceable(const Value &Callee) {
  const auto *F = dyn_cast<Function>(&Callee);
  return F && F->hasFnAttribute(Attribute::NoBuiltin);
}

void Program::addDefinitions(const Unit &U) {
  const Module &M = *U.M;
  const Recognizer &R = U.On->R;
  for (const Function &F : M) {
    if (!bodyOf(&F) || F.callsFunctionThatReturnsTwice() ||
        F.hasFnAttribute(Attribute::Naked) || F.isPresplitCoroutine())
      continue;
    Definition &D = Definitions.emplace_back();
    D.F = &F;
    D.SizeBits = R.sizeBits();
    D.IsKnown = isKnown(F);
    ByFunction[&F] = &D;
  }
  for (const GlobalValue &Global : M.global_values()) {
    if (Global.hasLocalLinkage()) {
      if (Global.getValueType()->isFunctionTy() &&
          !ByFunction.count(dyn_cast<Function>(&Global)))
        OpaqueStatics.insert(Global.getName());
      continue;
    }
    ExternalNames.insert(Global.getName());
    if (!Global.isDeclarationForLinker()) {
      DefinedNames.insert(Global.getName());
      ReplacesOperators |=
          isReplaceable(Global) && isKnown(cast<Function>(Global));
    }
    Definition *Body = ByFunction.lookup(bodyOf(&Global));
    if (!Body)
      continue;
    auto [Known, New] = ByExternalName.try_emplace(Global.getName(), Body);
    if (New || !Known->second || !Global.hasExternalLinkage())
      continue;
    Known->second = Known->second->F->hasExternalLinkage() ? nullptr : Body;
  }
}

KnownEntry &Program::makeEntry(const HeapFacts &Facts, bool Resettable) {
  KnownEntry &New = Entries.emplace_back();
  New.Facts = Facts;
  Memory.own(New.Facts);
  New.Summary = summarizeEntry(New.Facts, Resettable, Memory);
  return New;
}

const KnownEntry *Program::keepEntry(const HeapFunction &Heap,
                                     const Platform &On) {
  detail::EntryView View(Heap);
  // Attributes are decoded anew for each call, and have no row to share. A call
  // may also be assumed where its row is not.
  bool IsRow =
      !Heap.declaration().empty() && Heap.assumption() == View->Assumed;
  const KnownEntry *&Kept = EntriesByRow[{IsRow ? &*View : nullptr, &On}];
  if (!Kept || !IsRow) {
    HeapFacts Facts = *View;
    Facts.Assumed = Heap.assumption();
    Kept = &makeEntry(Facts, On.Resettable.contains(Heap.family()));
  }
  return Kept;
}

Program::Target Program::resolve(const CallBase &Call, const Platform &On) {
  Target Found;
  const Value *Called = Call.getCalledOperand()->stripPointerCasts();
  bool HasBody = isa<GlobalValue>(Called) && isDefined(Called->getName());
  if (auto Query = detail::findSizeQuery(On.R, Call); Query && !HasBody) {
    Found.Measures = Query->Block;
    return Found;
  }
  Found.Body = findBody(Call, dyn_cast<GlobalValue>(Called));
  std::optional<HeapCall> Heap = On.R.identify(Call);
  if (!Heap)
    return Found;
  Found.Entry = keepEntry(*Heap, On);
  // Where the program defines a hosted name, the body says what it does. Only a
  // `new` or `delete` expression keeps its meaning.
  // One replaced `operator new` also changes the forms that pass on to it.

  if (Heap->isHosted() && !Call.hasFnAttr(Attribute::Builtin) &&
      (HasBody || (isReplaceable(*Called) && ReplacesOperators))) {
    if (Found.Body && isReplaceable(*Found.Body->F) &&
        Heap->assumption().empty())
      Found.Body->Replaces = Found.Entry;
    Found.Entry = nullptr;
  } else if (!Heap->assumption().empty()) {
    std::swap(Found.Entry, Found.AssumedEntry);
    AssumedCalls.push_back(&Call);
  }
  return Found;
}

void Program::resolveCalls(const Unit &U) {
  for (const Function &F : *U.M) {
    for (const Instruction &I : instructions(F)) {
      const auto *Call = dyn_cast<CallBase>(&I);
      if (!Call || isa<IntrinsicInst>(Call))
        continue;
      Target Found = resolve(*Call, *U.On);
      if (Found.Body || Found.Entry || Found.AssumedEntry || Found.Measures)
        Targets[Call] = Found;
    }
  }
}

Definition &Program::addStub(
    const Function &Stub,
    ArrayRef<std::pair<const CallBase *, const GlobalValue *>> Calls) {
  const Platform &On = *PlatformOf.lookup(Stub.getParent());
  for (auto [Call, Function] : Calls) {
    Target Found = resolve(*Call, On);
    if (isa<UndefValue>(Call->getCalledOperand()))
      Found.Body = findBody(*Call, Function);
    // The stub's call has the hook's type, which the function need not have.
    if (isAlike(*cast<FunctionType>(Function->getValueType()),
                *Call->getFunctionType()))
      Targets[Call] = Found;
  }
  Definition &D = Definitions.emplace_back();
  D.F = &Stub;
  D.SizeBits = On.R.sizeBits();
  ByFunction[&Stub] = &D;
  return D;
}

void Program::learnLibrary(Module &M) {
  TargetLibraryInfoImpl Baseline{Triple(M.getTargetTriple())};
  for (Function &F : M) {
    if (!F.isDeclaration() || F.hasFnAttribute(Attribute::NoBuiltin) ||
        isDefined(F.getName()))
      continue;
    TargetLibraryInfo Info(Baseline, &F);
    LibFunc Which = NotLibFunc;
    if (!Info.getLibFunc(F, Which) || !Info.has(Which))
      continue;
    compat::inferLibraryAttributes(F, Info);
    Library.insert(&F);
    if (Which == LibFunc_strlen)
      Strlen.insert(&F);
  }
}

bool Program::isOpaqueSymbol(StringRef Name) const {
  const Definition *External = ByExternalName.lookup(Name);
  return OpaqueStatics.contains(Name) ||
         (ExternalNames.contains(Name) && !ByExternalName.count(Name)) ||
         (External && External->F->getName() != Name);
}

/// Types from two contexts are never the same object.
static bool isAlikeType(const Type *A, const Type *B) {
  return A->getTypeID() == B->getTypeID() &&
         A->getScalarSizeInBits() == B->getScalarSizeInBits();
}

bool isAlike(const FunctionType &A, const FunctionType &B) {
  return A.isVarArg() == B.isVarArg() &&
         std::equal(A.subtype_begin(), A.subtype_end(), B.subtype_begin(),
                    B.subtype_end(),
                    [](Type *L, Type *R) { return isAlikeType(L, R); });
}

Definition *Program::findBody(const CallBase &Call,
                              const GlobalValue *Called) const {
  if (!Called)
    return nullptr;
  Definition *Found = Called->isDeclarationForLinker()
                          ? ByExternalName.lookup(Called->getName())
                          : ByFunction.lookup(bodyOf(Called));
  if (!Found || Found->F->getCallingConv() != Call.getCallingConv() ||
      !isAlike(*Found->F->getFunctionType(), *Call.getFunctionType()))
    return nullptr;
  return Found;
}

} // namespace allocfn::summary
