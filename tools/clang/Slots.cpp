#include "Slots.h"

#include "clang/AST/Mangle.h"
#include "clang/AST/VTableBuilder.h"
#include "clang/Basic/TargetInfo.h"
#include "clang/CodeGen/CodeGenABITypes.h"

using namespace clang;

namespace allocfn::analyzer {

using detail::Slot;

static void prepend(const std::optional<Slot> &Outer, CalleeSlots &Found) {
  if (Outer)
    Found.Slots.insert(Found.Slots.begin(), *Outer);
}

static std::string symbolOf(const VarDecl &Variable, CodeGenerator &Generator) {
  std::string Name = Generator.GetMangledName(&Variable).str();
  const auto *Owner = dyn_cast<FunctionDecl>(Variable.getDeclContext());
  if (Owner && Variable.isStaticLocal() &&
      !Variable.getASTContext().getLangOpts().CPlusPlus)
    return Owner->getNameAsString() + "." + Name;
  return Name;
}

/// Returns the initializer of a local variable that cannot have changed since.
static const Expr *fixedValue(const Expr &E) {
  const auto *Use = dyn_cast<DeclRefExpr>(&E);
  const auto *Local = Use ? dyn_cast<VarDecl>(Use->getDecl()) : nullptr;
  return Local && Local->hasLocalStorage() && !isa<ParmVarDecl>(Local) &&
                 Local->getType().isConstQualified()
             ? Local->getInit()
             : nullptr;
}

CalleeSlots slotsOfPointer(const Expr &Callee, ASTContext &AST,
                           CodeGenerator &Generator) {
  const Expr *At = Callee.IgnoreParenCasts();
  while (const auto *Star = dyn_cast<clang::UnaryOperator>(At)) {
    if (Star->getOpcode() != UO_Deref || !Star->getType()->isFunctionType())
      return {};
    At = Star->getSubExpr()->IgnoreParenCasts();
  }
  if (const Expr *Value = fixedValue(*At))
    At = Value->IgnoreParenCasts();

  // Walks outwards, from the pointer to the variable that holds it.
  CalleeSlots Found;
  uint64_t Offset = 0;
  while (true) {
    const auto *Member = dyn_cast<MemberExpr>(At);
    const auto *Use = dyn_cast<DeclRefExpr>(At);
    const ValueDecl *Named = Member ? Member->getMemberDecl()
                             : Use  ? Use->getDecl()
                                    : nullptr;
    if (Named && Named->getType()->isReferenceType())
      return Found;
    if (const auto *Variable = dyn_cast_or_null<VarDecl>(Named)) {
      if (Variable->hasGlobalStorage()) {
        prepend(Slot::inVariable(symbolOf(*Variable, Generator), Offset),
                Found);
        Found.InStaticVariable = !Variable->isExternallyVisible();
      }
      return Found;
    }
    if (const auto *Field = dyn_cast_or_null<FieldDecl>(Named);
        Member && Field) {
      Offset += AST.getFieldOffset(Field) / AST.getCharWidth();
      QualType Object = Member->getBase()->getType();
      llvm::Type *Lowered = CodeGen::convertTypeForMemory(
          Generator.CGM(),
          Member->isArrow() ? Object->getPointeeType() : Object);
      if (Lowered->isStructTy())
        prepend(Slot::inType(Lowered->getStructName(), Offset), Found);
      if (Member->isArrow())
        return Found;
      At = Member->getBase()->IgnoreParens();
      continue;
    }
    const auto *Element = dyn_cast<ArraySubscriptExpr>(At);
    Expr::EvalResult Index;
    if (!Element || !Element->getIdx()->EvaluateAsInt(Index, AST))
      return Found;
    At = Element->getBase()->IgnoreParenImpCasts();
    if (!At->getType()->isConstantArrayType())
      return Found;
    Offset += Index.Val.getInt().getLimitedValue() *
              AST.getTypeSizeInChars(Element->getType()).getQuantity();
  }
}

CalleeSlots slotsOfVirtual(const CXXMethodDecl &Method) {
  ASTContext &AST = Method.getASTContext();
  auto *Tables = dyn_cast<ItaniumVTableContext>(AST.getVTableContext());
  if (!Tables || Tables->isRelativeLayout())
    return {};
  std::string TypeId;
  llvm::raw_string_ostream Out(TypeId);
  std::unique_ptr<MangleContext>(AST.createMangleContext())
      ->mangleCanonicalTypeName(
          Method.getFunctionObjectParameterType().getUnqualifiedType(), Out);
  uint64_t Offset = Tables->getMethodVTableIndex(&Method) *
                    AST.getTypeSizeInChars(AST.VoidPtrTy).getQuantity();
  CalleeSlots Found;
  prepend(Slot::inVTable(TypeId, Offset), Found);
  return Found;
}

} // namespace allocfn::analyzer
