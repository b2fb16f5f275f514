// Tells Clang's static analyzer about a profile:
//
//   ALLOCFN_OPTIONS=config=pool.yaml clang --analyze -fplugin=AllocFnClang.so
//
// This checker reports no bug. Before the analysis, it points each call of an
// entry at a stand-in, which the analyzer's own malloc checker understands.
// During it, it adds the effects that the stand-in's attributes cannot express.
// Clang enables the package `apiModeling` by default, and runs no checker when
// it compiles.

#include "../plugin/Parameters.h"
#include "Rewrite.h"

#include "clang/AST/Attr.h"
#include "clang/StaticAnalyzer/Core/Checker.h"
#include "clang/StaticAnalyzer/Core/PathSensitive/CallEvent.h"
#include "clang/StaticAnalyzer/Core/PathSensitive/CheckerContext.h"
#include "clang/StaticAnalyzer/Frontend/CheckerRegistry.h"

using namespace clang;
using namespace clang::ento;

/// The blocks whose allocator may have reported a failure through an argument.
REGISTER_SET_WITH_PROGRAMSTATE(DoubtedBlocks, const SymbolConjured *)
/// The blocks whose allocator may have reported a failure in a global variable.
REGISTER_SET_WITH_PROGRAMSTATE(FallibleBlocks, const SymbolConjured *)
/// The blocks that an entry returned from its body, and not from a stand-in.
REGISTER_SET_WITH_PROGRAMSTATE(UnmodelledBlocks, const SymbolConjured *)

namespace allocfn::analyzer {
namespace {

class ProfileChecker
    : public Checker<check::ASTDecl<TranslationUnitDecl>, check::PostCall,
                     check::BranchCondition, check::PostStmt<Expr>,
                     check::DeadSymbols, check::Bind, check::BlockEntrance,
                     check::BeginFunction, check::EndFunction, check::PreCall> {
public:
  void checkASTDecl(const TranslationUnitDecl *Unit, AnalysisManager &Manager,
                    BugReporter &) const;
  void checkPostCall(const CallEvent &Call, CheckerContext &C) const;
  void checkBranchCondition(const Stmt *Condition, CheckerContext &C) const;
  void checkPostStmt(const Expr *E, CheckerContext &C) const;
  void checkDeadSymbols(SymbolReaper &Reaper, CheckerContext &C) const;
  void checkBind(SVal Place, SVal Value, const Stmt *, bool,
                 CheckerContext &C) const;
  void checkBlockEntrance(const BlockEntrance &, CheckerContext &C) const;
  void checkBeginFunction(CheckerContext &C) const;
  void checkEndFunction(const ReturnStmt *Return, CheckerContext &C) const;
  void checkPreCall(const CallEvent &Call, CheckerContext &C) const;

private:
  StringRef familyOf(SVal Pointer) const;
  const FunctionDecl *unmodelledEntry(CheckerContext &C) const;

  /// The models point into its tables.
  mutable std::optional<Lookup> Entries;
  mutable StandIns Placed;
};

void ProfileChecker::checkASTDecl(const TranslationUnitDecl *Unit,
                                  AnalysisManager &Manager,
                                  BugReporter &) const {
  ASTContext &AST = Unit->getASTContext();
  DiagnosticsEngine &Messages = AST.getDiagnostics();
  plugin::Environment Options = plugin::readEnvironment();
  Config C;
  if (llvm::Error Faults = plugin::applyParameters(Options.Parameters, C)) {
    Messages.Report(
        Messages.getCustomDiagID(DiagnosticsEngine::Error, "allocfn: %0"))
        << llvm::toString(std::move(Faults));
    return;
  }

  Placed = placeStandIns(
      AST, Entries.emplace(AST, Manager.getPreprocessor(), C), Options.Explain);
}

/// Returns the block that \p Pointer points into, or null.
const SymbolConjured *blockOf(SVal Pointer) {
  return dyn_cast_or_null<SymbolConjured>(
      Pointer.getAsLocSymbol(/*IncludeBaseRegions=*/true));
}

/// Returns the expression that made the block \p Pointer points into, or null.
const Stmt *originOf(SVal Pointer) {
  const SymbolConjured *Block = blockOf(Pointer);
  return Block ? Block->getStmt() : nullptr;
}

ProgramStateRef escape(const ProgramStateRef &State, SVal Pointer) {
  return State->getStateManager().getOwningEngine().escapeValues(
      State, Pointer, PSK_EscapeOther);
}

/// Forgets what the call may change, and ends the tracking of each block that
/// it may keep. It may do either through a pointer that it loads.
ProgramStateRef applyToArguments(const CallEvent &Call, const Model &M,
                                 CheckerContext &C) {
  SmallVector<SVal, 4> Reached;
  RegionAndSymbolInvalidationTraits Traits;
  auto Add = [&](SVal Pointer, bool Touched) {
    const MemRegion *Region = Pointer.getAsRegion();
    if (!Region)
      return;
    Reached.push_back(Pointer);
    if (!Touched)
      Traits.setTrait(Region->getBaseRegion(),
                      RegionAndSymbolInvalidationTraits::TK_PreserveContents);
  };
  if (const auto *Member = dyn_cast<CXXInstanceCall>(&Call))
    Add(Member->getCXXThisVal(), M.TouchesThis);
  for (unsigned I = 0; I < Call.getNumArgs(); ++I)
    Add(Call.getArgSVal(I), llvm::is_contained(M.Touched, I));
  return C.getState()->invalidateRegions(
      Reached, Call.getCFGElementRef(), C.blockCount(), C.getLocationContext(),
      /*CausesPointerEscape=*/true, nullptr, nullptr, &Traits);
}

/// Returns null if the path is impossible.
ProgramStateRef applyToBlock(Loc Block, const Model &M, ProgramStateRef State,
                             const LocationContext *Frame) {
  // Without a binding, two loads from the block give the same unknown value.
  State = State->killBinding(Block);
  if (M.Holds == Contents::Zeroed)
    State = State->bindDefaultZero(Block, Frame);
  else if (M.Holds == Contents::Uninitialized)
    State = State->bindDefaultInitial(Block, UndefinedVal(), Frame);
  if (M.NeverNull)
    return State->assume(Block, true);
  const auto *Symbol = dyn_cast_or_null<SymbolConjured>(Block.getAsSymbol());
  return Symbol && (M.TouchesThis || !M.Touched.empty())
             ? State->add<DoubtedBlocks>(Symbol)
             : State;
}

/// Returns the global variables, and `errno`, that this path has set to zero.
SmallVector<SVal, 2> clearedGlobals(const ProgramStateRef &State) {
  struct Collector : StoreManager::BindingsHandler {
    explicit Collector(ProgramStateRef State) : State(std::move(State)) {}
    bool HandleBinding(StoreManager &, Store, const MemRegion *Region,
                       SVal Value) override {
      if (Value.isZeroConstant() &&
          Region->hasMemorySpace<NonStaticGlobalSpaceRegion>(State))
        Found.push_back(loc::MemRegionVal(Region));
      return true;
    }
    ProgramStateRef State;
    SmallVector<SVal, 2> Found;
  } Globals(State);
  State->getStateManager().iterBindings(State, Globals);
  return Globals.Found;
}

ProgramStateRef noteFallible(const CallEvent &Call, const Model &M,
                             const ProgramStateRef &State) {
  const SymbolConjured *Block = blockOf(Call.getReturnValue());
  return State && Block && !M.NeverNull && !clearedGlobals(State).empty()
             ? State->add<FallibleBlocks>(Block)
             : State;
}

void ProfileChecker::checkPostCall(const CallEvent &Call,
                                   CheckerContext &C) const {
  if (auto Found = Placed.Models.find(Call.getDecl());
      Found != Placed.Models.end()) {
    const Model &M = Found->second;
    if (M.IsRealloc) {
      C.addTransition(noteFallible(Call, M, C.getState()));
      return;
    }
    ProgramStateRef State = applyToArguments(Call, M, C);
    if (auto Block = Call.getReturnValue().getAs<Loc>();
        Block && !M.Returns.empty())
      State = noteFallible(
          Call, M, applyToBlock(*Block, M, State, C.getLocationContext()));
    C.addTransition(State);
    return;
  }

  // The analyzer assumes that no function of a system header keeps a block.
  // That is true of the C library, and not of the library that made the block.
  const auto *Callee = dyn_cast_or_null<FunctionDecl>(Call.getDecl());
  if (!Callee || !Call.isInSystemHeader() || Callee->getBuiltinID())
    return;
  ProgramStateRef State = C.getState();
  for (unsigned I = 0; I < Call.getNumArgs(); ++I) {
    QualType Pointee =
        I < Callee->getNumParams()
            ? Callee->getParamDecl(I)->getType()->getPointeeType()
            : QualType();
    if (Placed.LibraryCalls.contains(originOf(Call.getArgSVal(I))) &&
        (Pointee.isNull() || !Pointee.isConstQualified()))
      State = escape(State, Call.getArgSVal(I));
  }
  C.addTransition(State);
}

/// After `p = get(n, &error); if (error) return;` there may be no block, and
/// the profile does not say on which branch. So a test of anything that the
/// allocator wrote ends the duty to free its block.
void ProfileChecker::checkBranchCondition(const Stmt *Condition,
                                          CheckerContext &C) const {
  ProgramStateRef State = C.getState();
  if (!isa<Expr>(Condition))
    return;
  for (SymbolRef Tested : C.getSVal(cast<Expr>(Condition)).symbols()) {
    if (const auto *Part = dyn_cast<SymbolDerived>(Tested))
      Tested = Part->getParentSymbol();
    const auto *Written = dyn_cast<SymbolConjured>(Tested);
    for (const SymbolConjured *Block : C.getState()->get<DoubtedBlocks>())
      if (Written && Written != Block && Written->getStmt() == Block->getStmt())
        State = escape(State, C.getSValBuilder().makeLoc(Block));
  }
  C.addTransition(State);
}

/// A comparison is decided at once, so its branch sees only a constant.
void ProfileChecker::checkPostStmt(const Expr *E, CheckerContext &C) const {
  if (!C.getState()->get<DoubtedBlocks>().isEmpty() &&
      E->isKnownToHaveBooleanValue())
    checkBranchCondition(E, C);
}

template <typename Set>
ProgramStateRef withoutDead(const ProgramStateRef &Old, SymbolReaper &Reaper) {
  ProgramStateRef State = Old;
  for (const SymbolConjured *Block : Old->get<Set>())
    if (Reaper.isDead(Block))
      State = State->remove<Set>(Block);
  return State;
}

void ProfileChecker::checkDeadSymbols(SymbolReaper &Reaper,
                                      CheckerContext &C) const {
  ProgramStateRef State = withoutDead<DoubtedBlocks>(C.getState(), Reaper);
  State = withoutDead<FallibleBlocks>(State, Reaper);
  C.addTransition(withoutDead<UnmodelledBlocks>(State, Reaper));
}

/// The analyzer does not run a variable's `cleanup` function.
void ProfileChecker::checkBind(SVal Place, SVal Value, const Stmt *, bool,
                               CheckerContext &C) const {
  const auto *Variable = dyn_cast_or_null<VarRegion>(Place.getAsRegion());
  if (Variable && Variable->getDecl()->hasAttr<CleanupAttr>() &&
      Placed.Calls.contains(originOf(Value)))
    C.addTransition(escape(C.getState(), Value));
}

/// In `error = 0; if (!(p = get(n))) use(error);` the allocator may have set
/// the global. To forget globals at every call would hide many bugs, so only
/// the cleared ones are forgotten, and only where the result is null.
void ProfileChecker::checkBlockEntrance(const BlockEntrance &,
                                        CheckerContext &C) const {
  ProgramStateRef State = C.getState();
  for (const SymbolConjured *Block : C.getState()->get<FallibleBlocks>())
    if (C.getConstraintManager().isNull(State, Block).isConstrainedTrue())
      State = State->remove<FallibleBlocks>(Block)->invalidateRegions(
          clearedGlobals(State), Block->getCFGElementRef(), C.blockCount(),
          C.getLocationContext(), /*CausesPointerEscape=*/true);
  C.addTransition(State);
}

// A `new`, a `delete` or a virtual call can lead the analyzer into the body of
// an entry. There a block has the family of what it is made of, and elsewhere
// that of the entry. So a block that crosses between the two is not tracked.

/// A block that no stand-in made counts as the C library's.
StringRef ProfileChecker::familyOf(SVal Pointer) const {
  if (const auto *Call = dyn_cast_or_null<CallExpr>(originOf(Pointer)))
    if (auto Found = Placed.Models.find(Call->getCalleeDecl());
        Found != Placed.Models.end() && !Found->second.Returns.empty())
      return Found->second.Returns;
  return detail::Ownership::LibcFamily;
}

/// Returns the current function if it is an entry that was reached that way.
const FunctionDecl *ProfileChecker::unmodelledEntry(CheckerContext &C) const {
  const auto *Function = dyn_cast<FunctionDecl>(C.getStackFrame()->getDecl());
  if (!Entries || !Function || C.inTopFrame())
    return nullptr;
  const auto *Method = dyn_cast<CXXMethodDecl>(Function);
  bool HasNoStandIn = Function->getDeclName().isAnyOperatorNewOrDelete() ||
                      (Method && Method->isVirtual());
  return HasNoStandIn && Entries->isListed(*Function) ? Function : nullptr;
}

void ProfileChecker::checkBeginFunction(CheckerContext &C) const {
  const FunctionDecl *Entry = unmodelledEntry(C);
  if (!Entry)
    return;
  ProgramStateRef State = C.getState();
  for (const ParmVarDecl *Parameter : Entry->parameters()) {
    Loc Place = State->getLValue(Parameter, C.getLocationContext());
    SVal Pointer = State->getSVal(Place);
    if (familyOf(Pointer) != detail::Ownership::LibcFamily)
      State = escape(State, Pointer)
                  ->bindLoc(Place, UnknownVal(), C.getLocationContext());
  }
  C.addTransition(State);
}

void ProfileChecker::checkEndFunction(const ReturnStmt *Return,
                                      CheckerContext &C) const {
  if (Return && Return->getRetValue() && unmodelledEntry(C))
    if (const SymbolConjured *Block = blockOf(C.getSVal(Return->getRetValue())))
      C.addTransition(C.getState()->add<UnmodelledBlocks>(Block));
}

void ProfileChecker::checkPreCall(const CallEvent &Call,
                                  CheckerContext &C) const {
  auto Found = Placed.Models.find(Call.getDecl());
  if (Found == Placed.Models.end() || Found->second.Takes.empty())
    return;
  const Model &M = Found->second;
  SVal Pointer = Call.getArgSVal(M.Released);
  const SymbolConjured *Block = blockOf(Pointer);
  if (Block && C.getState()->contains<UnmodelledBlocks>(Block) &&
      familyOf(Pointer) != M.Takes)
    C.addTransition(escape(C.getState(), Pointer)
                        ->BindExpr(Call.getArgExpr(M.Released),
                                   C.getLocationContext(), UnknownVal()));
}

} // namespace
} // namespace allocfn::analyzer

// Clang looks for these two names.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" const char clang_analyzerAPIVersionString[] =
    CLANG_ANALYZER_API_VERSION_STRING;

extern "C" void clang_registerCheckers(CheckerRegistry &Registry) {
  Registry.addChecker<allocfn::analyzer::ProfileChecker>(
      "apiModeling.AllocFn", "Models the allocators in ALLOCFN_OPTIONS");
}
