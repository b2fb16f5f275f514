#include "Analysis/Infer/Program.h"

#include "Support/Compat.h"

#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/BuildLibCalls.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;

namespace allocfn::infer {

/// Makes -O0 look enough like -O2.
static void promoteVariables(Function &F) {
  // Promoting a pointer to a variable frees that variable for the next round.
  constexpr unsigned MostRounds = 3;
  for (unsigned Round = 0; Round < MostRounds; ++Round) {
    SmallVector<AllocaInst *, 16> Variables;
    for (Instruction &I : F.getEntryBlock())
      if (auto *Variable = dyn_cast<AllocaInst>(&I);
          Variable && isAllocaPromotable(Variable))
        Variables.push_back(Variable);
    if (Variables.empty())
      return;
    DominatorTree Tree(F);
    PromoteMemToReg(Variables, Tree);
  }
}

Error Program::add(const Module &Original, const Config &C) {
  // Unlike a clone, this copy leaves nothing behind in the user's context.
  SmallVector<char, 0> Bitcode;
  raw_svector_ostream Stream(Bitcode);
  WriteBitcodeToFile(Original, Stream);
  Expected<std::unique_ptr<Module>> Copy = parseBitcodeFile(
      {Stream.str(), Original.getModuleIdentifier()}, Contexts.emplace_back());
  if (!Copy)
    return Copy.takeError();
  Module &M = *Modules.emplace_back(std::move(*Copy));

  // After longjmp a variable in memory may hold what no path has stored there.
  for (Function &F : M)
    if (!F.isDeclaration() && !F.callsFunctionThatReturnsTwice())
      promoteVariables(F);
  Recognizer R(M, C);
  identifyCalls(M, R);
  addDefinitions(M, R);
  // This comes last, as it adds allockind by name.
  if (!R.isFreestanding())
    learnLibrary(M);
  return Error::success();
}

void Program::identifyCalls(const Module &M, const Recognizer &R) {
  StringSet<> Resettable;
  for (const HeapFunction &E : R.entries())
    if (E.kind() == Kind::FreeAll)
      for (StringRef Name : E.families())
        Resettable.insert(Name);

  for (const Function &F : M) {
    for (const Instruction &I : instructions(F)) {
      std::optional<HeapCall> Heap = R.identify(I);
      if (!Heap)
        continue;
      Effect &E = Identified[&Heap->call()];
      E.What = Heap->kind();
      for (StringRef Name : Heap->families())
        E.Of.Names.push_back(Name.str());
      E.Result = Heap->resultPlace();
      E.Releases = Heap->releasedPlace();
      E.Size = Heap->sizeFormula();
      E.Alignment = Heap->alignmentFormula();
      E.Holds = Heap->contents();
      E.Failure = Heap->onFailure();
      E.Lives = Heap->lifetime();
      E.ReleasesOnFailure = Heap->releasesOnFailure();
      E.Resettable =
          E.Lives == Lifetime::Arena || Resettable.contains(Heap->family());
    }
  }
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

void Program::addDefinitions(const Module &M, const Recognizer &R) {
  for (const Function &F : M) {
    if (!bodyOf(&F) || F.callsFunctionThatReturnsTwice() ||
        F.hasFnAttribute(Attribute::Naked) || F.isPresplitCoroutine())
      continue;
    // The name of a library that is off is free for the program to use.
    Explanation Why = R.explainFunction(F);
    bool Free = Why.verdict() == Verdict::UnknownName ||
                (Why.verdict() == Verdict::NotEnabled &&
                 !Why.suggestedLibrary().empty());
    ByFunction[&F] = &Definitions.emplace_back(
        Definition{&F, R.sizeBits(), !Free, std::nullopt, std::nullopt});
  }
  for (const GlobalValue &Global : M.global_values()) {
    if (Global.hasLocalLinkage()) {
      if (Global.getValueType()->isFunctionTy() &&
          !ByFunction.count(dyn_cast<Function>(&Global)))
        OpaqueStatics.insert(Global.getName());
      continue;
    }
    ExternalNames.insert(Global.getName());
    Definition *Body = ByFunction.lookup(bodyOf(&Global));
    if (!Body)
      continue;
    auto [Known, New] = ByExternalName.try_emplace(Global.getName(), Body);
    if (New || !Known->second || !Global.hasExternalLinkage())
      continue;
    Known->second = Known->second->F->hasExternalLinkage() ? nullptr : Body;
  }
}

void Program::learnLibrary(Module &M) {
  TargetLibraryInfoImpl Baseline{Triple(M.getTargetTriple())};
  for (Function &F : M) {
    if (!F.isDeclaration() || F.hasFnAttribute(Attribute::NoBuiltin))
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
static bool isAlike(const Type *A, const Type *B) {
  return A->getTypeID() == B->getTypeID() &&
         A->getScalarSizeInBits() == B->getScalarSizeInBits();
}

static bool isAlike(const FunctionType &A, const FunctionType &B) {
  return A.isVarArg() == B.isVarArg() &&
         std::equal(A.subtype_begin(), A.subtype_end(), B.subtype_begin(),
                    B.subtype_end(),
                    [](Type *L, Type *R) { return isAlike(L, R); });
}

Definition *Program::calleeOf(const CallBase &Call) const {
  const auto *Called =
      dyn_cast<GlobalValue>(Call.getCalledOperand()->stripPointerCasts());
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

const Effect *Program::effectOf(const CallBase &Call) const {
  if (auto Found = Identified.find(&Call); Found != Identified.end())
    return &Found->second;
  const Definition *Callee = calleeOf(Call);
  return Callee && Callee->Is ? &Callee->Is->Does : nullptr;
}

const Behaviour *Program::behaviourOf(const CallBase &Call) const {
  const Definition *Callee = calleeOf(Call);
  return Callee && Callee->Does ? &*Callee->Does : nullptr;
}

bool Program::callsLibrary(const CallBase &Call) const {
  return Library.contains(Call.getCalledFunction()) && !Call.isNoBuiltin();
}

bool Program::callsStrlen(const CallBase &Call) const {
  return Strlen.contains(Call.getCalledFunction()) && callsLibrary(Call) &&
         !calleeOf(Call);
}

bool Program::neverReturns(const CallBase &Call) const {
  const Behaviour *Callee = behaviourOf(Call);
  return Call.doesNotReturn() || (Callee && Callee->NeverReturns);
}

bool Program::mayReset(const CallBase &Call) const {
  if (auto Found = Identified.find(&Call); Found != Identified.end())
    return Found->second.What == Kind::FreeAll;
  if (const Behaviour *Callee = behaviourOf(Call))
    return Callee->MayReset;
  return !isa<IntrinsicInst>(Call) && !Call.onlyReadsMemory() &&
         !Call.hasFnAttr(Attribute::NoFree) && !Call.doesNotReturn();
}

} // namespace allocfn::infer
