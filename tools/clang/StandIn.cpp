#include "StandIn.h"

#include "clang/AST/Attr.h"

using namespace clang;

namespace allocfn::analyzer {

static FunctionDecl *declareStandIn(CallExpr &Call, const Model &M,
                                    ASTContext &AST) {
  QualType Type(prototypeOf(Call), 0);
  SourceLocation At = Call.getExprLoc();
  const auto *Named = dyn_cast_or_null<NamedDecl>(Call.getCalleeDecl());
  DeclarationName Name = Named ? Named->getDeclName() : &AST.Idents.get("hook");
  if (auto *Member = dyn_cast<CXXMemberCallExpr>(&Call)) {
    CXXRecordDecl *Class = Member->getMethodDecl()->getParent();
    auto *Method = CXXMethodDecl::Create(AST, Class, At, {Name, At}, Type,
                                         nullptr, SC_None, false, false,
                                         ConstexprSpecKind::Unspecified, At);
    Method->setAccess(AS_public);
    return Method;
  }
  // The analyzer knows some external functions by name, such as `g_free`, and
  // never takes a static for one of them.
  if (M.IsRealloc)
    Name = &AST.Idents.get("realloc");
  return FunctionDecl::Create(AST, AST.getTranslationUnitDecl(), At, At, Name,
                              Type, nullptr,
                              M.IsRealloc ? SC_Extern : SC_Static);
}

static void addOwnership(FunctionDecl &StandIn, OwnershipAttr::Spelling Kind,
                         StringRef Family, std::optional<unsigned> Argument) {
  ASTContext &AST = StandIn.getASTContext();
  // An attribute counts from 1, and counts `this`.
  SmallVector<ParamIdx, 1> Positions;
  if (Argument)
    Positions.emplace_back(*Argument + 1 + isa<CXXMethodDecl>(StandIn),
                           &StandIn);
  StandIn.addAttr(OwnershipAttr::CreateImplicit(AST, &AST.Idents.get(Family),
                                                Positions.data(),
                                                Positions.size(), {}, Kind));
}

FunctionDecl *makeStandIn(CallExpr &Call, const Model &M, ASTContext &AST) {
  FunctionDecl *StandIn = declareStandIn(Call, M, AST);
  SourceLocation At = StandIn->getLocation();
  SmallVector<ParmVarDecl *, 4> Parameters;
  for (QualType Type : prototypeOf(Call)->param_types()) {
    auto *Next = ParmVarDecl::Create(AST, StandIn, At, At, nullptr, Type,
                                     nullptr, SC_None, nullptr);
    Next->setScopeInfo(0, Parameters.size());
    Parameters.push_back(Next);
  }
  StandIn->setParams(Parameters);
  if (const FunctionDecl *Real = Call.getDirectCallee())
    for (const Attr *Promise : Real->attrs())
      if (isa<NonNullAttr, ReturnsNonNullAttr>(Promise))
        StandIn->addAttr(Promise->clone(AST));
  if (!M.Takes.empty())
    addOwnership(*StandIn, OwnershipAttr::GNU_ownership_takes, M.Takes,
                 M.Released);
  if (!M.Returns.empty())
    addOwnership(*StandIn, OwnershipAttr::GNU_ownership_returns, M.Returns,
                 M.Size);
  return StandIn;
}

void redirect(CallExpr &Call, FunctionDecl &StandIn) {
  ASTContext &AST = StandIn.getASTContext();
  Expr *Old = Call.getCallee();
  if (isa<CXXMemberCallExpr>(Call)) {
    cast<MemberExpr>(Old->IgnoreParens())->setMemberDecl(&StandIn);
    return;
  }
  SourceLocation At = Old->getBeginLoc();
  QualType Pointer = AST.getPointerType(StandIn.getType());
  Expr *New = ImplicitCastExpr::Create(
      AST, Pointer, CK_FunctionToPointerDecay,
      DeclRefExpr::Create(AST, {}, {}, &StandIn, false, At, StandIn.getType(),
                          VK_LValue),
      nullptr, VK_PRValue, {});
  // `(hooks->get, stand_in)(n)` still reads `hooks`.
  if (!Call.getDirectCallee() || !isa<DeclRefExpr>(Old->IgnoreParenImpCasts()))
    New = clang::BinaryOperator::Create(AST, Old, New, BO_Comma, Pointer,
                                        VK_PRValue, OK_Ordinary, At, {});
  Call.setCallee(New);
}

} // namespace allocfn::analyzer
