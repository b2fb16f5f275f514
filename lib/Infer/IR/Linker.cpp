#include "Infer/IR/Linker.h"

#include "Recognizer/Rules.h"
#include "Support/Compat.h"

#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Transforms/Utils/BuildLibCalls.h"

namespace allocfn::infer {

bool isAlike(const FunctionType &A, const FunctionType &B) {
  return A.isVarArg() == B.isVarArg() &&
         std::equal(A.subtype_begin(), A.subtype_end(), B.subtype_begin(),
                    B.subtype_end(), [](Type *L, Type *R) {
                      return L->getTypeID() == R->getTypeID() &&
                             L->getScalarSizeInBits() ==
                                 R->getScalarSizeInBits();
                    });
}

bool isReplaceable(const Value &Callee) {
  const auto *F = dyn_cast<Function>(&Callee);
  return F && F->hasFnAttribute(Attribute::NoBuiltin);
}

/// The definition that is linked need not be like an `extern inline` one.
static bool isFinal(const GlobalValue &Global) {
  return !Global.isInterposable() && !Global.isDeclarationForLinker();
}

Linker::Linker(const Modules &Code) : Code(Code) {
  std::vector<const Function *> Readable =
      Code.functionsWhere([](const Function &F) {
        return isFinal(F) && !F.callsFunctionThatReturnsTwice() &&
               !F.hasFnAttribute(Attribute::Naked) && !F.isPresplitCoroutine();
      });
  Analysed.insert(Readable.begin(), Readable.end());
  for (const Module &M : Code.all())
    for (const GlobalValue &Global : M.global_values())
      add(Global);
}

const Function *Linker::bodyInModule(const GlobalValue *Global) const {
  while (isa_and_nonnull<GlobalAlias>(Global) && isFinal(*Global))
    Global = dyn_cast<GlobalValue>(
        cast<GlobalAlias>(Global)->getAliasee()->stripPointerCasts());
  const auto *F = dyn_cast_or_null<Function>(Global);
  return Analysed.contains(F) ? F : nullptr;
}

void Linker::add(const GlobalValue &Global) {
  const Function *Body = bodyInModule(&Global);
  if (Global.hasLocalLinkage()) {
    if (Global.getValueType()->isFunctionTy() && Body != &Global)
      OpaqueStatics.insert(Global.getName());
    return;
  }
  External[Global.getName()].push_back(&Global);
  if (!Global.isDeclarationForLinker()) {
    Defined.insert(Global.getName());
    ReplacesOperators |=
        isReplaceable(Global) && isKnown(cast<Function>(Global));
  }
  if (!Body)
    return;
  auto [Known, IsNew] = ByExternalName.try_emplace(Global.getName(), Body);
  if (!IsNew && Known->second && Global.hasExternalLinkage())
    Known->second = Known->second->hasExternalLinkage() ? nullptr : Body;
}

const Function *Linker::bodyOf(const GlobalValue &Called) const {
  if (const Function *Original = Code.originalOf(Called))
    return bodyInModule(Original);
  return Called.isDeclarationForLinker()
             ? ByExternalName.lookup(Called.getName())
             : bodyInModule(&Called);
}

const Function *Linker::bodyOf(const CallBase &Call,
                               const Value &Called) const {
  const Function *Body =
      isa<GlobalValue>(Called) ? bodyOf(cast<GlobalValue>(Called)) : nullptr;
  bool Fits = Body && Body->getCallingConv() == Call.getCallingConv() &&
              isAlike(*Body->getFunctionType(), *Call.getFunctionType());
  return Fits ? Body : nullptr;
}

ArrayRef<const GlobalValue *> Linker::symbolsNamed(StringRef Name) const {
  auto Found = External.find(Name);
  if (Name.empty() || Found == External.end())
    return {};
  return Found->second;
}

bool Linker::isOpaqueSymbol(StringRef Name) const {
  const Function *Body = ByExternalName.lookup(Name);
  return OpaqueStatics.contains(Name) ||
         (External.count(Name) && !ByExternalName.count(Name)) ||
         (Body && Body->getName() != Name);
}

bool Linker::isKnown(const Function &F) const {
  // A name that is shipped, but not in use, is free for the program to use.
  const Recognizer &R = Code.recognizerFor(*F.getParent());
  Verdict Outcome = R.explainFunction(F).verdict();
  if (Outcome == Verdict::NotEnabled)
    return detail::Rules::of(R).resolve(nullptr, &F).Listed.DisabledBy !=
           nullptr;
  return Outcome != Verdict::UnknownName;
}

bool Linker::isOverridden(const Value &Callee) const {
  return (isa<GlobalValue>(Callee) && isDefined(Callee.getName())) ||
         (isReplaceable(Callee) && ReplacesOperators);
}

void Linker::learnLibrary() {
  std::vector<std::vector<std::pair<const Function *, LibFunc>>> Found(
      Code.size());
  Code.forEach([&](Module &M, size_t Index) {
    if (Code.recognizerFor(M).isFreestanding())
      return;
    TargetLibraryInfoImpl Baseline{Triple(M.getTargetTriple())};
    for (Function &F : M) {
      if (!F.isDeclaration() || isReplaceable(F) || isDefined(F.getName()))
        continue;
      TargetLibraryInfo Info(Baseline, &F);
      std::optional<LibFunc> Which = compat::findLibFunc<LibFunc>(Info, F);
      if (Which && Info.has(*Which)) {
        compat::inferLibraryAttributes(F, Info);
        Found[Index].emplace_back(&F, *Which);
      }
    }
  });
  for (const auto &Part : Found)
    for (auto [F, Which] : Part) {
      Library.insert(F);
      if (Which == LibFunc_strlen)
        Strlen.insert(F);
      if (Which == LibFunc_qsort)
        Sorts.insert(F);
    }
  // LLVM knows which functions do not keep an argument, and not which do.
  for (StringRef Name : {"insque", "openlog", "putenv", "tsearch"})
    for (const GlobalValue *Symbol : symbolsNamed(Name))
      if (isa<Function>(Symbol) && !isDefined(Name) &&
          !Code.recognizerFor(*Symbol->getParent()).isFreestanding())
        Keepers.insert(cast<Function>(Symbol));
}

} // namespace allocfn::infer
