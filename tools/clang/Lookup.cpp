#include "Lookup.h"

#include "Config/Shipped.h"
#include "Recognizer/Rules.h"
#include "Support/Demangle.h"

#include "clang/AST/GlobalDecl.h"
#include "clang/CodeGen/CodeGenABITypes.h"
#include "clang/Lex/HeaderSearch.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

using namespace clang;

namespace allocfn::analyzer {

using detail::Rules;

const FunctionProtoType *prototypeOf(const CallExpr &Call) {
  const FunctionDecl *Callee = Call.getDirectCallee();
  QualType Type = Callee ? Callee->getType()
                         : Call.getCallee()->getType()->getPointeeType();
  if (Callee && Type->isFunctionNoProtoType() && Call.getNumArgs() == 0)
    Type = Callee->getASTContext().getFunctionType(Callee->getReturnType(), {},
                                                   {});
  return Type.isNull() ? nullptr : Type->getAs<FunctionProtoType>();
}

/// The hosted library is left to the analyzer's own knowledge.
static bool hasOwnEntry(const Rules &Judge, StringRef Symbol,
                        const detail::SymbolTable::Listing &Listed) {
  return Listed.hasEntries() &&
         Judge.table().find(Symbol, Listed, [&](const detail::Entry &E) {
           return !detail::isHosted(E, Symbol);
         });
}

static bool isDispatched(const CallExpr &Call, const CXXMethodDecl &Method) {
  const auto *Member = dyn_cast<MemberExpr>(Call.getCallee()->IgnoreParens());
  if (!Method.isVirtual() || (Member && Member->hasQualifier()))
    return false;
  return !Member || Method.getDevirtualizedMethod(
                        Member->getBase(), /*IsAppleKext=*/false) != &Method;
}

Lookup::Lookup(ASTContext &AST, const Preprocessor &Source, const Config &C)
    : AST(AST), Scratch(startModule(Source)), R(Scratch, C) {
  auto *Nothing =
      llvm::FunctionType::get(llvm::Type::getVoidTy(Context), false);
  auto Private = llvm::GlobalValue::PrivateLinkage;
  Calls = llvm::BasicBlock::Create(
      Context, "", llvm::Function::Create(Nothing, Private, "", Scratch));
  StaticVariable = new llvm::GlobalVariable(
      Scratch, llvm::Type::getInt8Ty(Context), false, Private, nullptr);
}

llvm::Module &Lookup::startModule(const Preprocessor &Source) {
  Generator = std::unique_ptr<CodeGenerator>(CreateLLVMCodeGen(
      AST.getDiagnostics(), "", &Source.getFileManager().getVirtualFileSystem(),
      Source.getHeaderSearchInfo().getHeaderSearchOpts(),
      Source.getPreprocessorOpts(), Options, Context));
  Generator->Initialize(AST);
  return *Generator->GetModule();
}

std::optional<ListedCall> Lookup::find(const CallExpr &Call) {
  const FunctionDecl *Callee = Call.getDirectCallee();
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Callee);
  if (Call.isInstantiationDependent() || !prototypeOf(Call) ||
      isa_and_nonnull<CXXConstructorDecl, CXXDestructorDecl>(Callee) ||
      (Callee && Callee->isTemplated()))
    return std::nullopt;
  if (Callee && !(Method && isDispatched(Call, *Method)))
    return findDirect(Call, *Callee);
  if (!Rules::of(R).table().hasHooks())
    return std::nullopt;
  return findHook(Call,
                  Method ? slotsOfVirtual(*Method)
                         : slotsOfPointer(*Call.getCallee(), AST, *Generator));
}

StringRef Lookup::symbolOf(const FunctionDecl &Function) {
  StringRef Symbol = Generator->GetMangledName(&Function);
  return Symbol.starts_with("\01") ? Rules::of(R).abi().undecorate(Symbol)
                                   : Symbol;
}

bool Lookup::isListed(const FunctionDecl &Function) {
  // These have several symbols.
  if (isa<CXXConstructorDecl, CXXDestructorDecl>(Function))
    return false;
  const Rules &Judge = Rules::of(R);
  StringRef Symbol = symbolOf(Function);
  return hasOwnEntry(Judge, Symbol, Judge.table().lookup(Symbol));
}

std::optional<ListedCall> Lookup::findDirect(const CallExpr &Call,
                                             const FunctionDecl &Callee) {
  // One that only `sizeof` or `decltype` mentions may have no symbol.
  if (!Callee.isUsed() || !isListed(Callee))
    return std::nullopt;

  auto *Lowered = dyn_cast<llvm::Function>(
      Generator->GetAddrOfGlobal(&Callee, /*isForDefinition=*/false));
  if (!Lowered)
    return std::nullopt;
  if (!Callee.isExternallyVisible())
    Lowered->setLinkage(llvm::GlobalValue::InternalLinkage);
  llvm::CallInst &IR = lower(Call, Lowered);
  IR.setCallingConv(Lowered->getCallingConv());
  return ListedCall{detail::readableName(symbolOf(Callee)), R.identify(IR),
                    R.explain(IR)};
}

std::optional<ListedCall> Lookup::findHook(const CallExpr &Call,
                                           const CalleeSlots &From) {
  const Rules &Judge = Rules::of(R);
  std::optional<ListedCall> Declined;
  for (const detail::Slot &Candidate : From.Slots) {
    auto Listed = Judge.table().lookupHook(Candidate.spell());
    if (!Listed.hasEntries())
      continue;
    llvm::Type *Type = nullptr;
    if (const FunctionDecl *Method = Call.getDirectCallee())
      Type = cast<llvm::GlobalValue>(Generator->GetAddrOfGlobal(Method, false))
                 ->getValueType();
    else
      Type = CodeGen::convertTypeForMemory(Generator->CGM(),
                                           QualType(prototypeOf(Call), 0));
    if (!Type->isFunctionTy())
      return std::nullopt;
    llvm::Value *Unknown =
        llvm::PoisonValue::get(llvm::PointerType::getUnqual(Context));
    detail::ResolvedCall Site = Judge.resolve(
        &lower(Call, {cast<llvm::FunctionType>(Type), Unknown}), nullptr);
    Site.Listed = Listed;
    Site.Symbol = Listed.Literal->Name;
    if (Candidate.Where == detail::Slot::In::Variable && From.InStaticVariable)
      Site.HookVariable = StaticVariable;
    ListedCall Found{detail::readableSlot(Site.Symbol),
                     Judge.call(Site, detail::Query::Identify),
                     Judge.explain(Site)};
    if (Found.Heap)
      return Found;
    if (!Declined)
      Declined = std::move(Found);
  }
  return Declined;
}

/// Returns a call of \p To in which the constant arguments of \p Call are
/// constant, for an entry's conditions, and the others are unknown.
llvm::CallInst &Lookup::lower(const CallExpr &Call, llvm::FunctionCallee To) {
  SmallVector<llvm::Value *, 4> Operands;
  unsigned First = isa<CXXMemberCallExpr>(Call);
  for (llvm::Type *Type : To.getFunctionType()->params())
    Operands.push_back(
        new llvm::FreezeInst(llvm::PoisonValue::get(Type), "", Calls));
  if (hasPlainArguments(Call) && Operands.size() <= First + Call.getNumArgs()) {
    for (unsigned I = First; I < Operands.size(); ++I) {
      llvm::Type *Type = Operands[I]->getType();
      const Expr *Argument = Call.getArg(I - First);
      Expr::EvalResult Known;
      if (!Argument->isPRValue() || !Argument->EvaluateAsRValue(Known, AST))
        continue;
      if (Known.Val.isInt() && Type->isIntegerTy())
        Operands[I] = llvm::ConstantInt::get(
            Type, Known.Val.getInt().extOrTrunc(Type->getIntegerBitWidth()));
      else if (Known.Val.isLValue() && Known.Val.isNullPointer())
        Operands[I] = llvm::Constant::getNullValue(Type);
    }
  }
  return *llvm::CallInst::Create(To, Operands, "", Calls);
}

bool hasPlainArguments(const CallExpr &Call) {
  const FunctionProtoType *Type = prototypeOf(Call);
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Call.getDirectCallee());
  auto IsOneValue = [](QualType T) {
    return T->isVoidType() || T->isAnyPointerType() || T->isReferenceType() ||
           T->isNullPtrType() || T->isRealFloatingType() ||
           (T->isIntegralOrEnumerationType() && !T->isBitIntType() &&
            !T->isSpecificBuiltinType(BuiltinType::Int128) &&
            !T->isSpecificBuiltinType(BuiltinType::UInt128));
  };
  return !isa<CXXOperatorCallExpr>(Call) &&
         !(Method && Method->isExplicitObjectMemberFunction()) &&
         Call.getNumArgs() >= Type->getNumParams() &&
         IsOneValue(Type->getReturnType()) &&
         llvm::all_of(Type->param_types(), IsOneValue);
}

} // namespace allocfn::analyzer
