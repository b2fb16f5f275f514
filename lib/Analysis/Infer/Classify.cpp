#include "Analysis/Infer/Classify.h"

#include "Analysis/CallLine.h"
#include "Analysis/Infer/Formula.h"
#include "Analysis/Infer/Paths.h"

using namespace llvm;

namespace allocfn::infer {
namespace {

using Presence = ObjectState::Is;

std::string symbolOf(const CallBase &Call) {
  const GlobalValue *Callee = detail::calleeOf(Call);
  return Callee ? Callee->getName().str() : "an indirect call";
}

/// Returns true if one parameter is read both as signed and as unsigned, which
/// no declaration can say.
bool mixesSigns(const Effect &E) {
  auto Steps = concat<const Step>(E.Size, E.Alignment);
  return any_of(Steps, [&](Step S) {
    return S.Operation == Step::Op::SignedArgument &&
           is_contained(Steps, Step{Step::Op::UnsignedArgument, S.Value});
  });
}

bool returnsBlock(const Exit &End) {
  return End.Returned.What == Fact::Is::Into;
}

/// Returns true if the path may return null for no other reason than a size of
/// 0, which says nothing of failure.
bool isForNoBytes(const Exit &End, const Subjects &Followed) {
  if (End.After.SizeIsZero)
    return true;
  return !End.After.hasFailure() &&
         any_of(zip(Followed.Objects, End.After.Objects), [](const auto &Pair) {
           return std::get<0>(Pair).Does &&
                  std::get<1>(Pair).What == Presence::Null;
         });
}

class Classifier {
public:
  Classifier(const Flow &Body, const Subjects &Followed, const Paths &All)
      : Body(Body), Followed(Followed), All(All) {}

  std::optional<Wrapper> run() const {
    std::optional<Wrapper> Made = allocator();
    if (!Made)
      return soleResult([&](unsigned Object) { return asFree(Object); });
    if (std::optional<Wrapper> Both = soleResult(
            [&](unsigned Object) { return asRealloc(*Made, Object); }))
      return Both;
    // It would be wrong to hide that the block may be the caller's old one.
    bool Resizes = any_of(All.Exits, [](const Exit &End) {
      return returnsBlock(End) &&
             End.After.Objects[End.Returned.Object].FromParameter;
    });
    return Resizes ? std::nullopt : Made;
  }

private:
  /// Tries each parameter, and returns the result if exactly one gives any.
  std::optional<Wrapper>
  soleResult(function_ref<std::optional<Wrapper>(unsigned)> Try) const {
    std::optional<Wrapper> Found;
    for (unsigned I = 0; I < Followed.Objects.size(); ++I) {
      std::optional<Wrapper> Next =
          Followed.Objects[I].Does ? std::nullopt : Try(I);
      if (Next && Found)
        return std::nullopt;
      if (Next)
        Found = std::move(Next);
    }
    return Found;
  }

  /// Describes the block that one path returns, if it is fresh.
  std::optional<Effect> freshBlock(const Exit &End) const {
    const Subjects::Object &Block = Followed.Objects[End.Returned.Object];
    const ObjectState &Is = End.After.Objects[End.Returned.Object];
    if (!Block.Does || Is.What != Presence::Live || Is.Lost || Is.ReleasedBy)
      return std::nullopt;
    Effect E;
    E.Result = Place{Place::In::Return, 0};
    E.Of = Block.Does->Of;
    E.Lives = Block.Does->Lives;
    E.Resettable = Block.Does->Resettable;
    E.Holds = Is.Holds;
    if (End.Returned.Offset == 0) {
      E.Size = Block.Size;
      E.Alignment =
          restate(Block.Does->Alignment, *cast<CallBase>(Block.Source), Body);
    }
    // No free can be shown to undo an offset that varies.
    if (auto Offset = addOffsets(E.Of.Offset, End.Returned.Offset))
      E.Of.Offset = *Offset;
    else
      E.Of = {{Body.Of.F->getName().str() + "+offset"}, 0};
    return E.Of.Offset < 0 ? std::nullopt : std::optional(E);
  }

  std::optional<Wrapper> allocator() const {
    std::optional<Wrapper> Found;
    for (const Exit &End : All.Exits) {
      if (End.Returned.What == Fact::Is::Zero)
        continue;
      std::optional<Effect> Next =
          returnsBlock(End) ? freshBlock(End) : std::nullopt;
      if (!Next || (Found && !(Found->Does.Of == Next->Of)))
        return std::nullopt;
      if (!Found)
        Found = Wrapper{*Next, {}};
      Effect &E = Found->Does;
      if (E.Size != Next->Size)
        E.Size.clear();
      if (E.Alignment != Next->Alignment)
        E.Alignment.clear();
      if (E.Holds != Next->Holds)
        E.Holds = Contents::Unknown;
      if (E.Lives != Next->Lives)
        E.Lives = Lifetime::Unknown;
      E.Resettable |= Next->Resettable;
      Found->Wraps.insert(symbolOf(
          *cast<CallBase>(Followed.Objects[End.Returned.Object].Source)));
    }
    if (!Found)
      return std::nullopt;
    Found->Does.Failure = failure();
    if (mixesSigns(Found->Does))
      Found->Does.Size = Found->Does.Alignment = {};
    return Found;
  }

  OnFailure failure() const {
    auto AnyCallIs = [&](OnFailure Failure) {
      return any_of(Followed.Objects, [&](const Subjects::Object &O) {
        return O.Does && O.Does->Failure == Failure;
      });
    };
    if (All.FailureIsUndefined || AnyCallIs(OnFailure::Unknown))
      return OnFailure::Unknown;
    if (all_of(All.Exits, [&](const Exit &End) {
          return returnsBlock(End) || isForNoBytes(End, Followed);
        }))
      return OnFailure::DoesNotReturn;
    return All.FailureStops || AnyCallIs(OnFailure::DoesNotReturn)
               ? OnFailure::Unknown
               : OnFailure::ReturnsNull;
  }

  /// Describes how the paths that \p Counts picks release parameter \p Object,
  /// if each does so unless it is null, and some does.
  std::optional<Wrapper>
  release(unsigned Object, function_ref<bool(const Exit &)> Counts) const {
    std::optional<Wrapper> Found;
    for (const Exit &End : All.Exits) {
      const ObjectState &Is = End.After.Objects[Object];
      if (!Counts(End) || Is.What == Presence::Null)
        continue;
      if (!Is.ReleasedBy)
        return std::nullopt;
      const Effect &By = *Body.Whole.effectOf(*Is.ReleasedBy);
      int64_t Offset = 0;
      if (SubOverflow(By.Of.Offset, Is.ReleasedAt, Offset) || Offset < 0)
        return std::nullopt;
      if (!Found) {
        Effect &First = Found.emplace().Does;
        First.What = Kind::Free;
        First.Of = {By.Of.Names, Offset};
        First.Lives = By.Lives;
        First.Releases =
            Place{Place::In::Argument,
                  cast<Argument>(Followed.Objects[Object].Source)->getArgNo()};
      }
      Effect &E = Found->Does;
      erase_if(E.Of.Names, [&](const std::string &Name) {
        return !is_contained(By.Of.Names, Name);
      });
      if (E.Of.Names.empty() || E.Of.Offset != Offset)
        return std::nullopt;
      if (E.Lives != By.Lives)
        E.Lives = Lifetime::Unknown;
      Found->Wraps.insert(symbolOf(*Is.ReleasedBy));
    }
    return Found;
  }

  std::optional<Wrapper> asFree(unsigned Object) const {
    // What a realloc has moved lives on somewhere.
    if (any_of(All.Exits, [&](const Exit &End) {
          const CallBase *By = End.After.Objects[Object].ReleasedBy;
          return By && Body.Whole.effectOf(*By)->What != Kind::Free;
        }))
      return std::nullopt;
    return release(Object, [](const Exit &) { return true; });
  }

  std::optional<Wrapper> asRealloc(Wrapper Made, unsigned Object) const {
    std::optional<Wrapper> Old = release(Object, returnsBlock);
    Effect &E = Made.Does;
    if (!Old || Old->Does.Of.Offset != E.Of.Offset ||
        !is_contained(Old->Does.Of.Names, E.Of.Names.front()) ||
        E.Lives == Lifetime::Counted)
      return std::nullopt;

    // When it fails, the caller must know whether the old block is still there.
    bool Keeps = false;
    for (const Exit &End : All.Exits) {
      const ObjectState &Is = End.After.Objects[Object];
      if (returnsBlock(End) || Is.What == Presence::Null ||
          isForNoBytes(End, Followed))
        continue;
      E.ReleasesOnFailure |= Is.ReleasedBy || Is.Lost;
      Keeps |= !Is.ReleasedBy;
    }
    if (Keeps && E.ReleasesOnFailure)
      return std::nullopt;
    E.What = Kind::Realloc;
    E.Releases = Old->Does.Releases;
    Made.Wraps.merge(Old->Wraps);
    return Made;
  }

  const Flow &Body;
  const Subjects &Followed;
  const Paths &All;
};

} // namespace

std::optional<Wrapper> classify(const Flow &Body) {
  Subjects Followed(Body);
  if (!Followed.isCandidate())
    return std::nullopt;
  std::optional<Paths> All = explore(Body, Followed);
  return All ? Classifier(Body, Followed, *All).run() : std::nullopt;
}

} // namespace allocfn::infer
