#include "Infer/Report/Causes.h"

#include "Infer/IR/Slots.h"
#include "Infer/Report/Mentions.h"
#include "Infer/Summary/Hooks.h"
#include "Infer/Summary/PointerUses.h"
#include "Support/Source.h"
#include "Support/Text.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

namespace allocfn::infer {

using Cause = Refusal::Cause;

/// How many functions deep a cause is followed.
constexpr size_t MostLevels = 8;

std::string whyNotAnalysed(const Function &F, const Program &Whole) {
  if (F.isDeclarationForLinker())
    return Whole.Link.isDefined(F.getName())
               ? "has no body that this call is sure to reach: it is weak, is "
                 "defined twice, has another prototype, or is not analysed"
               : "has no body among the inputs";
  if (F.isInterposable())
    return "has a weak body, which the linker may replace";
  if (F.callsFunctionThatReturnsTwice())
    return "calls a function that returns twice, as setjmp does, and is not "
           "analysed";
  if (F.hasFnAttribute(Attribute::Naked) || F.isPresplitCoroutine())
    return "is naked or a coroutine, and is not analysed";
  return "is called with another prototype or convention than it has";
}

namespace {

/// The answer to one question.
class Trail {
public:
  Trail(const Program &Whole, const FindingsByBody &ByBody)
      : Whole(Whole), ByBody(ByBody) {}

  void traceFunction(const Finding &Refused);
  void traceHook(const CallBase &Call);

  std::vector<std::string> Lines;

private:
  void say(const Instruction &At, const Twine &Predicate);
  void say(const Function &F, const Twine &Predicate);
  void sayWhyNotAssumed(const Definition &D);
  std::string mentionTarget(const Instruction &At) const;
  const Finding *findingOf(const CallBase &Call) const;
  bool hasFacts(const CallBase &Call) const;
  std::string mentionLocation(StringRef Preposition,
                              const Instruction &Access) const;

  void traceRefusal(const Definition &D, Refusal Why);
  void traceCallee(const CallBase &Call);
  void traceTargets(const Hook &H);
  bool traceResult(const Function &F, Refusal Why);
  void traceSource(const PointerSource &Source);
  void traceUnrelated(const Definition &D);
  void traceEscape(const Definition &D, const Instruction &At);
  void traceKept(const Use &Pointer, const std::string &What);
  void tracePartialRelease(const Definition &D, const Instruction &Exit);

  const Program &Whole;
  const FindingsByBody &ByBody;
  /// The functions on the way down, which ends at a cycle.
  SmallPtrSet<const Function *, 8> Visited;
};

} // namespace

CauseTracer::CauseTracer(const Program &Whole, ArrayRef<Finding> All)
    : Whole(Whole), ByBody(All.size()) {
  for (const Finding &F : All)
    ByBody[F.Body] = &F;
}

std::vector<std::string> CauseTracer::of(const Finding &Refused) const {
  if (const Hook *H = Refused.Body->StandsFor)
    return ofHook(*H->Calls.front());
  Trail Found(Whole, ByBody);
  Found.traceFunction(Refused);
  return std::move(Found.Lines);
}

std::vector<std::string> CauseTracer::ofHook(const CallBase &Call) const {
  Trail Found(Whole, ByBody);
  Found.traceHook(Call);
  return std::move(Found.Lines);
}

void Trail::say(const Instruction &At, const Twine &Predicate) {
  Lines.push_back(positionOf(At) + ": " + mention(At.getFunction()->getName()) +
                  " " + Predicate.str() + ".");
}

void Trail::say(const Function &F, const Twine &Predicate) {
  Lines.push_back((F.isDeclaration() ? "" : positionOf(F) + ": ") +
                  mention(F.getName()) + " " + Predicate.str() + ".");
}

const Finding *Trail::findingOf(const CallBase &Call) const {
  return ByBody.lookup(Whole.calleeOf(Call));
}

bool Trail::hasFacts(const CallBase &Call) const {
  const Finding *Callee = findingOf(Call);
  return Whole.entryOf(Call) || (Callee && Callee->Facts);
}

static StringRef whatIsRefused(Attempt Tried) {
  switch (Tried) {
  case Attempt::Allocator:
    return "is used like an allocator, but is not assumed to be one";
  case Attempt::Constructor:
    return "is not assumed to be a constructor";
  case Attempt::Builder:
    return "is not assumed to be a builder";
  case Attempt::MinusOne:
    return "is not assumed to test for a status of -1";
  case Attempt::FatalHandler:
    return "is not assumed to have a handler that ends the process";
  case Attempt::Decorator:
    return "is not assumed to be a decorator";
  case Attempt::Hook:
    return "is not assumed to behave as what it holds";
  }
  llvm_unreachable("unknown assumption");
}

/// Returns what \p At calls or accesses.
std::string Trail::mentionTarget(const Instruction &At) const {
  const auto *Call = dyn_cast<CallBase>(&At);
  return Call ? mentionCallee(*Call)
              : StringRef(mentionLocation("", At)).ltrim().str();
}

void Trail::sayWhyNotAssumed(const Definition &D) {
  for (const auto &[Tried, Why] : D.NotAssumed) {
    if (!Why)
      continue;
    const Instruction *At = Whole.Code.find(Why.At);
    std::string Reason = detail::printable(Why.Reason);
    if (size_t Gap = Reason.find("{}"); At && Gap != std::string::npos)
      Reason.replace(Gap, 2, mentionTarget(*At));
    std::string Symbol = symbolOf(D);
    bool IsElsewhere = At && D.F && At->getFunction() != D.F;
    Lines.push_back(
        (At ? positionOf(*At) : positionOf(Whole.Code[D.Id])) + ": " +
        (Symbol.empty() ? "That pointer" : mention(Symbol)) + " " +
        whatIsRefused(Tried).str() + ": " +
        (IsElsewhere ? mention(At->getFunction()->getName()) : "it") + " " +
        Reason + ".");
    if (Why.Remains.Why != Cause::None)
      traceRefusal(D, Why.Remains);
  }
}

void Trail::traceFunction(const Finding &Refused) {
  const Definition &D = *Refused.Body;
  if (Visited.size() >= MostLevels)
    return say(*D.F, "is no entry either; ask --why about it to go on");
  if (!Visited.insert(D.F).second)
    return say(*D.F, "is recursive, so its proof would rest on itself");
  sayWhyNotAssumed(D);
  if (!D.HasSettled)
    say(*D.F, "is in a cycle of calls that needs more rounds than inference "
              "makes");
  Refusal Why = Refused.Refused;
  // A block that is gone when the function returns is in none of its cases.
  if (Why.Why == Cause::NothingOnHeap)
    for (const Case &C : D.Summary->General.Cases)
      if (C.returns() && (C.Refused.Why == Cause::Freed ||
                          C.Refused.Why == Cause::BeforeBlock))
        Why = C.Refused;
  traceRefusal(D, Why);
}

/// Returns the families that the cases make or release, as "a, b+8".
static std::string familiesIn(const CaseTable &Table) {
  std::set<std::string> Names;
  auto Add = [&](const auto *At) {
    if (At && !At->Facts.Families.empty())
      Names.insert(At->Facts.Families.front().str() +
                   (At->Offset ? "+" + itostr(At->Offset) : ""));
  };
  for (const Case &C : Table.Cases)
    for (const ObjectState &Object : C.Objects) {
      Add(Object.Block);
      Add(Object.Released);
    }
  return Names.size() > 1 ? detail::printable(join(Names, ", ")) : "";
}

void Trail::traceRefusal(const Definition &D, Refusal Why) {
  const Instruction *At = Whole.Code.find(Why.At);
  const auto *Call = dyn_cast_or_null<CallBase>(At);
  auto Say = [&](const Twine &Predicate) {
    At ? say(*At, Predicate) : say(*D.F, Predicate);
  };
  switch (Why.Why) {
  case Cause::None:
  case Cause::NothingOnHeap:
  case Cause::UnknownResult:
  case Cause::ReturnsArgument:
    if (traceResult(*D.F, Why))
      return;
    if (Why.Why == Cause::UnknownResult && Call)
      return Say("may return something other than null or the block from " +
                 mentionCallee(*Call) +
                 ", such as a -1 for failure, or an offset from a null");
    if (Why.Why == Cause::UnknownResult || Why.Why == Cause::ReturnsArgument)
      return Say("is not proved to return a new block or null on every path");
    return traceUnrelated(D);
  case Cause::TooManyObjects:
    return Say("has more allocation calls, pointer parameters and fields than "
               "inference tracks in one function");
  case Cause::TooManyPaths:
    return Say("has more paths than inference follows in one function");
  case Cause::Escapes:
    return At ? traceEscape(D, *At)
              : Say("may keep the address of the new block");
  case Cause::Freed:
    return Say("may return a block that " +
               (Call ? mentionCallee(*Call) : "it") + " may have released");
  case Cause::SeveralFamilies:
    if (std::string Names = familiesIn(D.Summary->General); !Names.empty())
      Say("deals in blocks of more than one family (" + Names + ")");
    else
      Say("deals in blocks that are reference-counted or have a header of "
          "varying size, in a way that no one entry describes");
    if (Call && !hasFacts(*Call))
      traceCallee(*Call);
    return;
  case Cause::BeforeBlock:
    return Say(Call ? "releases an address after the one that it is given"
                    : "may return an address before its new block");
  case Cause::NotAlwaysReleased:
    tracePartialRelease(D, *At);
    if (!D.Summary->General.makesBlocks())
      traceResult(*D.F, {});
    return;
  case Cause::SeveralReleased:
    return Say("releases more than one of its parameters, and an entry can "
               "name only one");
  case Cause::UnclearOnFailure:
    return Say("may leave here without a new block, and its caller cannot "
               "tell whether the old one is still there");
  case Cause::UnknownHeader:
    return Say("releases a block at a varying offset from its parameter, and "
               "no allocator is known to write that header");
  }
}

/// Goes on with a callee of which no facts are known.
void Trail::traceCallee(const CallBase &Call) {
  if (Call.isIndirectCall())
    return traceHook(Call);
  if (const Finding *Callee = findingOf(Call); Callee && !Callee->Facts)
    return traceFunction(*Callee);
  if (const auto *F = dyn_cast_or_null<Function>(detail::calleeOf(Call));
      F && !F->isIntrinsic() && !Whole.calleeOf(Call))
    say(*F, whyNotAnalysed(*F, Whole));
}

void Trail::traceHook(const CallBase &Call) {
  constexpr size_t MostNames = 8;
  std::string Slot = symbolOf(Call);
  std::string Subject = positionOf(Call) + ": " +
                        (Slot.empty() ? "That pointer" : mention(Slot)) +
                        mentionField(Call);
  const Hook *H = Whole.hookOf(Call);
  if (H && H->HasTooManySources)
    return Lines.push_back(Subject + " is set from more values than inference "
                                     "follows, and is taken for a callback.");
  if (!H || H->Targets.empty())
    return Lines.push_back(Subject + " holds no function that inference can "
                                     "find among the inputs.");
  SmallVector<std::string, 4> Names;
  for (const HookTarget &Target :
       ArrayRef<HookTarget>(H->Targets).take_front(MostNames))
    Names.push_back(mention(Target.F->getName()) +
                    (Target.IsFallback ? " (called where it is null)" : ""));
  if (H->Targets.size() > MostNames)
    Names.push_back(utostr(H->Targets.size() - MostNames) + " more");
  Lines.push_back(Subject + " is seen to hold " + join(Names, ", ") +
                  (H->IsComplete ? "." : ", and may hold others."));

  if (H->IsCallback)
    return Lines.push_back("It is taken for a callback, as it is a parameter "
                           "or is variadic.");
  if (!H->IsLinked)
    sayWhyNotAssumed(*H->Joined);
  traceTargets(*H);
}

/// Returns true if \p D surely does nothing but fail, as what a table holds
/// before the program fills it in.
static bool isPlaceholder(const Definition &D, const Program &Whole) {
  return D.hasBody() && sourcesOfResult(*D.F, Whole).empty() &&
         all_of(D.F->args(), [](const Argument &A) { return A.use_empty(); });
}

void Trail::traceTargets(const Hook &H) {
  constexpr size_t MostTraced = 3;
  SmallVector<const HookTarget *, 2> Unknown;
  std::map<std::string, std::string> ByRole;
  for (const HookTarget &Target : H.Targets) {
    const Finding *Own = ByBody.lookup(Target.Body);
    const HeapFacts *Facts = Target.entry()      ? &Target.entry()->Facts
                             : Own && Own->Facts ? &*Own->Facts
                                                 : nullptr;
    if (Facts && !Facts->Families.empty())
      ByRole.emplace(toString(Facts->Kind).str() + " of the family " +
                         detail::inQuotes(Facts->Families.front()),
                     mention(Target.F->getName()));
    else if (!Facts && !(Own && isPlaceholder(*Own->Body, Whole)))
      Unknown.push_back(&Target);
  }
  for (const HookTarget *Target :
       ArrayRef<const HookTarget *>(Unknown).take_front(MostTraced))
    if (const Finding *Own = ByBody.lookup(Target->Body))
      traceFunction(*Own);
    else
      say(*Target->F, whyNotAnalysed(*Target->F, Whole));
  if (!Unknown.empty() || classify(*H.Joined, Whole.Memory).Facts)
    return;
  SmallVector<std::string, 2> Roles;
  for (const auto &[Role, Name] : ByRole)
    Roles.push_back(Name + " is " + (Role.front() == 'a' ? "an " : "a ") +
                    Role);
  Lines.push_back("No one entry is true of every call of those" +
                  (Roles.size() > 1 ? ": " + join(Roles, ", and ") : "") + ".");
}

/// Replaces each call of a helper that only returns an offset from a parameter
/// with where that argument comes from: the helper is not the obstacle.
static PointerSources throughHelpers(const PointerSources &Sources,
                                     const Program &Whole, unsigned &Budget) {
  PointerSources Found;
  for (const PointerSource &S : Sources) {
    const auto *Call = dyn_cast<CallBase>(S.Origin);
    const Definition *Helper = Call ? Whole.calleeOf(*Call) : nullptr;
    PointerSources Inner;
    if (Helper && Helper->hasBody() && Budget > 0)
      Inner =
          throughHelpers(sourcesOfResult(*Helper->F, Whole), Whole, --Budget);
    const auto *Passed =
        Inner.empty() ? nullptr : dyn_cast<Argument>(Inner.front().Origin);
    if (Passed && all_of(Inner, [&](const PointerSource &Other) {
          return Other.Origin == Passed;
        }))
      Found.append(throughHelpers(
          sourcesOf(Call->getArgOperandUse(Passed->getArgNo()), Whole), Whole,
          Budget));
    else
      Found.push_back(S);
  }
  return Found;
}

/// Returns false if all that \p F returns is null or comes from allocators.
bool Trail::traceResult(const Function &F, Refusal Why) {
  unsigned Budget = 2 * MostLevels;
  PointerSources Sources =
      throughHelpers(sourcesOfResult(F, Whole), Whole, Budget);
  erase_if(Sources, [&](const PointerSource &S) {
    return isa<CallBase>(S.Origin) && blockFrom(*S.Origin, Whole) &&
           hasFacts(*cast<CallBase>(S.Origin));
  });
  if (Sources.empty())
    return false;
  const auto *Blamed = find_if(Sources, [&](const PointerSource &S) {
    return Why.Why == Cause::ReturnsArgument
               ? isa<Argument>(S.Origin)
               : S.Origin == Whole.Code.find(Why.At);
  });
  // A load from a local struct may have been followed to a new block.
  if (Blamed == Sources.end())
    Blamed = find_if(Sources, [](const PointerSource &S) {
      return !isa<LoadInst>(S.Origin);
    });
  traceSource(Blamed == Sources.end() ? Sources.front() : *Blamed);
  return true;
}

/// Returns " from 'slot'" or the like for a load or a store.
std::string Trail::mentionLocation(StringRef Preposition,
                                   const Instruction &Access) const {
  detail::FoundSlots Found = slotsAccessedBy(Access);
  std::optional<detail::Slot> Slot = slotIn(Found);
  return " " + Preposition.str() + " " +
         (Slot ? mention(Slot->spell()) + mentionField(Access) : "memory");
}

void Trail::traceSource(const PointerSource &Source) {
  auto Say = [&](const Twine &What) { say(*Source.At, "may return " + What); };
  const Value *V = Source.Origin;
  if (const auto *Parameter = dyn_cast<Argument>(V))
    return Say(mention(*Parameter) + ", or an offset from it");
  if (const auto *Global = dyn_cast<GlobalValue>(V))
    return Say("static storage" + (Global->hasPrivateLinkage()
                                       ? ", such as a literal"
                                       : ", " + mention(Global->getName())));
  if (const auto *Load = dyn_cast<LoadInst>(V))
    return Say("a pointer that it loads" + mentionLocation("from", *Load) +
               ", which is not known to be a new block");
  if (isa<AllocaInst>(V))
    return Say("the address of a local variable");
  const auto *Call = dyn_cast<CallBase>(V);
  if (!Call)
    return Say("a computed pointer, which is not known to be a new block");
  Say("the result of " + mentionCallee(*Call));
  traceCallee(*Call);
}

/// For a function that neither returns a doubtful pointer nor is seen to free.
void Trail::traceUnrelated(const Definition &D) {
  for (const CallBase &Call : callsIn(*D.F, Whole)) {
    const KnownEntry *Entry = Whole.entryOf(Call);
    std::optional<Place> At = Entry ? Entry->Facts.Result : std::nullopt;
    if (At && At->Where == Place::In::Pointee)
      if (const auto *Out = dyn_cast<Argument>(
              Call.getArgOperand(At->Index)->stripPointerCasts()))
        return say(Call, "has " + mentionCallee(Call) +
                             " store a new block through " + mention(*Out) +
                             ", but may keep its address, or hide a failure "
                             "from its caller");
  }
  say(*D.F, "is not seen to return a new block, or to release a parameter");
  // It may hand a block out through a parameter.
  if (Refusal Why = D.Summary->WithFields.Refused;
      Why.Why == Cause::TooManyObjects || Why.Why == Cause::TooManyPaths)
    traceRefusal(D, Why);
  // A free that inference cannot see would lie behind such a call.
  PointerOrigins Origins(D, Whole);
  for (const Instruction &I : instructions(*D.F)) {
    const auto *Call = dyn_cast<CallBase>(&I);
    if (!Call || hasFacts(*Call))
      continue;
    for (const Use &U : Call->args()) {
      const auto *Parameter = dyn_cast<Argument>(Origins.originOf(U).Base);
      if (Parameter && Parameter->getType()->isPointerTy() &&
          accessOf(U, Origins).MayFree) {
        say(I, "passes " + mention(*Parameter) + " to " + mentionCallee(*Call));
        return traceCallee(*Call);
      }
    }
  }
}

static bool mayKeep(const Use &U, const PointerOrigins &Origins) {
  Access A = accessOf(U, Origins);
  return A.Escapes || A.MayComeBack || !A.StoredAt.empty();
}

void Trail::traceEscape(const Definition &D, const Instruction &At) {
  const auto *Call = dyn_cast<CallBase>(&At);
  if (Call && !D.Summary->General.makesBlocks())
    return say(At, "passes a parameter to " + mentionCallee(*Call) +
                       ", which may move the block, and is not seen to return "
                       "the moved one");
  SmallPtrSet<const Value *, 4> Returned;
  for (const PointerSource &S : sourcesOfResult(*D.F, Whole))
    Returned.insert(S.Origin);
  if (Call && Returned.contains(Call) && blockFrom(*Call, Whole)) {
    if (hasFacts(*Call))
      return say(At, "has " + mentionCallee(*Call) +
                         " resize a block whose address may be kept elsewhere");
    return traceSource({Call, Call});
  }
  PointerOrigins Origins(D, Whole);
  for (const Use &U : At.operands())
    if (mayKeep(U, Origins) &&
        any_of(sourcesOf(U, Whole), [&](const PointerSource &S) {
          return Returned.contains(S.Origin);
        }))
      return traceKept(U, "the new block");
  say(At, "may let the address of the new block escape here" +
              (Call ? ", through " + mentionCallee(*Call) : ""));
}

/// Returns true if \p U only stores a pointer in the block that it points to.
static bool isSelfPointer(const Use &U, const PointerOrigins &Origins) {
  Access A = accessOf(U, Origins);
  return !A.Escapes && !A.MayComeBack && !A.StoredAt.empty() &&
         all_of(A.StoredAt, [&](const Value *Address) {
           return Address->stripInBoundsOffsets() == U->stripInBoundsOffsets();
         });
}

/// Returns a use at which \p Parameter may be kept, or null. A pointer from the
/// block to itself is harmless alone, so it is blamed last.
static const Use *findKeepingUse(const Argument &Parameter,
                                 const PointerOrigins &Origins) {
  const Use *ToItself = nullptr;
  for (const Instruction &I : instructions(*Parameter.getParent()))
    for (const Use &U : I.operands()) {
      if (!U->getType()->isPointerTy() || !mayKeep(U, Origins) ||
          none_of(sourcesOf(U, Origins.Whole), [&](const PointerSource &S) {
            return S.Origin == &Parameter;
          }))
        continue;
      if (!isSelfPointer(U, Origins))
        return &U;
      ToItself = ToItself ? ToItself : &U;
    }
  return ToItself;
}

void Trail::traceKept(const Use &Pointer, const std::string &What) {
  const auto &At = *cast<Instruction>(Pointer.getUser());
  if (isa<StoreInst>(At) && At.getOperand(1)->stripInBoundsOffsets() ==
                                Pointer->stripInBoundsOffsets())
    return say(At, "stores the address of " + What + mentionLocation("in", At) +
                       ", in the block itself, and what is read or copied "
                       "from there may be kept");
  if (isa<StoreInst>(At))
    return say(At, "stores the address of " + What + mentionLocation("in", At) +
                       ", so the caller may not be its only holder");
  const auto *Call = dyn_cast<CallBase>(&At);
  if (!Call || !Call->isArgOperand(&Pointer))
    return say(At, "uses the address of " + What +
                       " in a way that inference does not follow");
  say(At, "passes " + What + " to " + mentionCallee(*Call) +
              ", which may keep or return its address");
  const Definition *Callee = Whole.calleeOf(*Call);
  if (!Callee || Callee->StandsFor)
    return traceCallee(*Call);
  unsigned Index = Call->getArgOperandNo(&Pointer);
  if (Index < Callee->F->arg_size() && Visited.size() < MostLevels &&
      Visited.insert(Callee->F).second)
    if (const Use *Next = findKeepingUse(*Callee->F->getArg(Index),
                                         PointerOrigins(*Callee, Whole)))
      traceKept(*Next, "that block");
}

void Trail::tracePartialRelease(const Definition &D, const Instruction &Exit) {
  const CaseTable &Table = D.Summary->General;
  // Where several parameters are refused, Classify reports the last.
  for (unsigned I : reverse(seq<unsigned>(0, Table.Inputs.size()))) {
    const auto Releasing = find_if(Table.Cases, [&](const Case &C) {
      return C.returns() && C.Objects[I].Released;
    });
    if (Releasing == Table.Cases.end())
      continue;
    const Instruction &By = *Whole.Code.find(Releasing->Objects[I].ReleasedBy);
    const auto *Call = dyn_cast<CallBase>(&By);
    say(By, "may release " + mention(*D.F->getArg(Table.Inputs[I].Parameter)) +
                " through " + (Call ? mentionCallee(*Call) : "a free list"));
    say(Exit, "is not proved to have done so whenever it returns");
    if (Call && !hasFacts(*Call))
      traceCallee(*Call);
    return;
  }
}

} // namespace allocfn::infer
