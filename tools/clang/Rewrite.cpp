#include "Rewrite.h"

#include "StandIn.h"

#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"

using namespace clang;

namespace allocfn::analyzer {
namespace {

class UseCollector : public DynamicRecursiveASTVisitor {
public:
  UseCollector() {
    ShouldVisitTemplateInstantiations = true;
    ShouldVisitImplicitCode = true;
  }

  bool VisitCallExpr(CallExpr *Call) override {
    Calls.insert(Call);
    Callees.insert(Call->getCallee()->IgnoreParenImpCasts());
    return true;
  }

  bool VisitDeclRefExpr(DeclRefExpr *Use) override {
    auto *Function = dyn_cast<FunctionDecl>(Use->getDecl());
    const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Function);
    if (Function && (!Method || Method->isStatic()) && !Callees.contains(Use))
      Addresses[Function->getCanonicalDecl()].push_back(Use);
    return true;
  }

  /// A template and its instances may share a call.
  llvm::SetVector<CallExpr *> Calls;
  llvm::MapVector<FunctionDecl *, SmallVector<DeclRefExpr *, 1>> Addresses;

private:
  llvm::DenseSet<const Expr *> Callees;
};

/// Returns a call of \p Function with unknown arguments, which is in no body.
CallExpr &imagineCall(DeclRefExpr &Function, ASTContext &AST) {
  SourceLocation At = Function.getLocation();
  auto *Callee = cast<FunctionDecl>(Function.getDecl());
  SmallVector<Expr *, 4> Arguments;
  for (const ParmVarDecl *Parameter : Callee->parameters())
    Arguments.push_back(new (AST) OpaqueValueExpr(
        At, Parameter->getType().getNonReferenceType(), VK_LValue));
  return *CallExpr::Create(AST, &Function, Arguments,
                           Callee->getCallResultType(), VK_PRValue, At, {});
}

} // namespace

StandIns placeStandIns(ASTContext &AST, Lookup &Entries, bool Explain) {
  detail::Ownership Rules(Entries.recognizer());
  DiagnosticsEngine &Messages = AST.getDiagnostics();
  unsigned Remark = Messages.getCustomDiagID(
      DiagnosticsEngine::Remark, "allocfn: left out %select{|part of }0%1: %2");
  llvm::StringSet<> Explained;
  StandIns Placed;
  auto StandInFor = [&](CallExpr &Call) -> FunctionDecl * {
    std::optional<ListedCall> Found = Entries.find(Call);
    if (!Found)
      return nullptr;
    Model M = modelOf(Call, *Found, Rules);
    if (Explain && !M.LeftOut.empty() &&
        Explained.insert(Found->Name + M.LeftOut).second)
      Messages.Report(Call.getExprLoc(), Remark)
          << M.isEvaluated() << Found->Name << M.LeftOut;
    if (!M.Replaces)
      return nullptr;
    FunctionDecl *StandIn = makeStandIn(Call, M, AST);
    Placed.Models.try_emplace(StandIn, std::move(M));
    return StandIn;
  };

  UseCollector Uses;
  Uses.TraverseAST(AST);
  for (CallExpr *Call : Uses.Calls) {
    FunctionDecl *StandIn = StandInFor(*Call);
    if (!StandIn)
      continue;
    Placed.Calls.insert(Call);
    const Decl *Real = Call->getCalleeDecl();
    if (Real && AST.getSourceManager().isInSystemHeader(Real->getLocation()))
      Placed.LibraryCalls.insert(Call);
    redirect(*Call, *StandIn);
  }
  // The analyzer follows a pointer whose value it knows, such as a deleter. A
  // function has one stand-in for all these, so that they still compare equal.
  for (const auto &[Function, Addresses] : Uses.Addresses)
    if (FunctionDecl *StandIn = StandInFor(imagineCall(*Addresses.back(), AST)))
      for (DeclRefExpr *Use : Addresses)
        Use->setDecl(StandIn);
  return Placed;
}

} // namespace allocfn::analyzer
