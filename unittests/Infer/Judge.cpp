#include "Infer/Judge.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace allocfn::test {
namespace {

class CallJudge {
public:
  CallJudge(const Claims &Entry, const Observation &Call)
      : Entry(Entry), Call(Call), IsStored(Entry.parameter("result")),
        Block(IsStored ? Call.Stored : Call.Result),
        SizeKey(Entry.has("size") ? "size" : "min-size"),
        Size(Entry.evaluate(SizeKey, Call)) {}

  std::set<std::string> run() {
    std::optional<Evaluated> Applies = Entry.evaluate("only-if", Call);
    if (Call.End == Aborted || (Applies && !Applies->Number))
      return {};
    judgeSilence();
    for (Role Pointer : {OldBlock, SourceText, PoolHandle, OutSlot, UsableSlot})
      if (Call.Touched >> Pointer & 1)
        expect("touches", Entry.mayTouch(Pointer));
    if (Entry["kind"] == "free-all")
      expect("kind", Call.End != Returned || Call.GivenPoolIsCleared);
    else if (Entry["kind"] == "free")
      judgeFree();
    else
      judgeAllocation();
    return Disproved;
  }

private:
  void expect(const std::string &Key, bool Holds) {
    if (!Holds)
      Disproved.insert(Key);
  }

  bool hasOldBlock() const { return Call.OldSize >= 0; }

  bool sizeIsZero() const { return Size && Size->IsZero; }

  /// A formula that overflows is not 0. But if the wrapper passes on what it
  /// wraps to, the allocator may do what it does for 0 bytes.
  bool passedOnZero() const {
    return Call.AskedForZero && (!Size || Size->Number == 0);
  }

  /// However the call ends, it releases no argument that the entry leaves out.
  /// To clear a pool is not to release an argument that happens to be in it.
  void judgeSilence() {
    bool WentWithPool = Call.ReleasedToGivenPool && Call.GivenPoolIsCleared;
    if (!Entry.has("releases") && !WentWithPool)
      expect("releases", !Call.OldIsReleased);
    expect("releases", !Call.TextIsReleased);
  }

  void judgeFree() {
    if (Call.End != Returned || !hasOldBlock())
      return;
    expect("releases", Call.OldIsReleased || Entry["lifetime"] == "counted");
    if (Entry.has("pool") && Call.OldIsReleased)
      expect("pool", Call.ReleasedToGivenPool);
  }

  /// Returns whether the status reports a failure, if the entry says how.
  std::optional<bool> statusIsFailure() const {
    const std::string &How = Entry["on-failure"];
    if (How == "returns-nonzero")
      return Call.Status != 0;
    if (How == "returns-negative")
      return Call.Status < 0;
    if (How == "returns-zero")
      return Call.Status == 0;
    return std::nullopt;
  }

  void judgeAllocation() {
    bool IsRealloc = Entry["kind"] == "realloc";
    // No value of `on-failure` rules this out: any callee might jump or throw.
    if (Call.End != Returned) {
      if (IsRealloc)
        judgeFailedRealloc();
      return;
    }
    std::optional<bool> Failed = statusIsFailure();
    if (Failed && *Failed)
      expect("on-failure", Block.What != IsFresh);
    else if (Block.What == IsFresh)
      judgeBlock();
    else if (Block.What == IsUnwritten)
      expect("result", !Entry.has("on-failure"));
    else if (Block.What != IsNull)
      expect("kind", false);
    else if (Failed) // posix_memalign may succeed with null for 0 bytes.
      expect("on-failure", sizeIsZero() || passedOnZero());
    else if (Entry["on-failure"] == "does-not-return")
      expect("on-failure", sizeIsZero());

    if (IsRealloc && Block.What == IsFresh)
      judgeSuccessfulRealloc();
    else if (IsRealloc && !Disproved.count("kind"))
      judgeFailedRealloc();
  }

  void judgeSuccessfulRealloc() {
    if (!hasOldBlock())
      return;
    expect("releases", Call.OldIsReleased);
    if (Size && Size->IsValid && sizeIsZero())
      expect("on-zero-size", Entry["on-zero-size"] != "frees");
  }

  void judgeFailedRealloc() {
    if (!hasOldBlock())
      return;
    bool IsAsClaimed = Call.OldIsReleased == Entry.has("releases-on-failure");
    // Without a size, the caller cannot rule out that it asked for 0 bytes. The
    // wrappers' sizes come to 0 only for arguments that are tiny or huge.
    bool MayBeZero = Call.N < 8 || Call.N > UINT32_MAX || !Call.M;
    bool AskedForZero = passedOnZero() || (Size ? sizeIsZero() : MayBeZero);
    if (!AskedForZero)
      expect("releases-on-failure", IsAsClaimed);
    else if (!Size || !Size->IsValid)
      return;
    else if (Entry["on-zero-size"] == "frees")
      expect("on-zero-size", Call.OldIsReleased);
    else if (Entry["on-zero-size"] == "allocates")
      expect("on-zero-size", IsAsClaimed);
  }

  const char *lifetimeOfBlock() const {
    if (Block.IsCounted)
      return "counted";
    return Block.Origin == FromArena ? "arena" : "manual";
  }

  void judgeBlock() {
    expect("kind", !Block.IsKept);
    if (std::optional<Layout> Family = layoutOf(Entry["family"]))
      expect("family",
             Family->Origin == Block.Origin && Family->Offset == Block.Offset);
    if (Size && Size->IsValid)
      expect(SizeKey, SizeKey == "size" ? Size->Number == Block.Usable
                                        : Size->Number <= Block.Usable);
    std::optional<Evaluated> Align = Entry.evaluate("align", Call);
    if (Align && Align->IsValid && isPowerOf2_64(Align->Number))
      expect("align", Block.Alignment >= Align->Number);
    if (Entry.has("pool"))
      expect("pool", Block.IsInGivenPool);
    if (Entry.has("lifetime"))
      expect("lifetime", Entry["lifetime"] == lifetimeOfBlock());
    judgeContents();
    judgeCopies();
  }

  void judgeContents() {
    // For a realloc that copies, only the added bytes are described.
    bool CarriesOver = Entry["kind"] == "realloc" && Entry["copies"] != "none";
    uint32_t From = CarriesOver && hasOldBlock() ? Call.OldSize : 0;
    std::optional<Evaluated> Zeroed = Entry.evaluate("zeroed-if", Call);
    if (Zeroed && Zeroed->Number)
      expect("zeroed-if", Block.ZeroFrom <= From);
    else if (Entry["contents"] == "zeroed")
      expect("contents", Block.ZeroFrom <= From);
    else if (Entry["contents"] == "uninitialized")
      expect("contents", Block.UnwrittenFrom <= From);
  }

  void judgeCopies() {
    if (!Entry.has("copies"))
      return;
    std::optional<Role> From = Entry.parameter("copies");
    unsigned Allowed = From == OldBlock     ? OfOldBlock
                       : From == SourceText ? OfText
                                            : 0;
    expect("copies", !(Block.Copied & ~Allowed) && !Block.Shifted);
    // A copy of no bytes leaves no trace, so wait for arguments that are large.
    bool HasBytes = From == OldBlock ? Call.OldSize > 0 : Call.TextLength > 0;
    if (From && HasBytes && Call.N >= 16 && Call.M >= 16 && Block.Room >= 16)
      expect("copies", !Block.StartsUnwritten);
  }

  const Claims &Entry;
  const Observation &Call;
  bool IsStored;
  const Given &Block;
  std::string SizeKey;
  std::optional<Evaluated> Size;
  std::set<std::string> Disproved;
};

std::string describePointer(const Given &Pointer) {
  constexpr const char *Targets[] = {
      "null",          "nothing",
      "a new block",   "a released block",
      "the old block", "memory that is no block"};
  constexpr const char *Origins[] = {"malloc", "heap", "flagged", "arena",
                                     "new"};
  std::string Text = Targets[Pointer.What];
  if (Pointer.What != IsFresh)
    return Text;
  raw_string_ostream Out(Text);
  Out << " (" << Origins[Pointer.Origin] << "+" << Pointer.Offset << ", "
      << Pointer.Room << " bytes, " << Pointer.Usable << " usable, aligned to "
      << Pointer.Alignment << ", zero from " << Pointer.ZeroFrom
      << ", unwritten from " << Pointer.UnwrittenFrom
      << (Pointer.StartsUnwritten ? ", starts unwritten" : "")
      << (Pointer.Copied & OfOldBlock ? ", has bytes of p" : "")
      << (Pointer.Copied & OfText ? ", has bytes of s" : "")
      << (Pointer.Copied & OfBanner ? ", has bytes of a global" : "")
      << (Pointer.Shifted ? ", at another index" : "")
      << (Pointer.IsInGivenPool ? ", in h" : "")
      << (Pointer.IsKept ? ", kept elsewhere too" : "")
      << (Pointer.IsCounted ? ", counted" : "") << ")";
  return Out.str();
}

std::string describeArgument(Role Parameter, const Observation &Call) {
  switch (Parameter) {
  case OldBlock:
    return Call.OldSize < 0 ? " = null"
                            : " of " + itostr(Call.OldSize) + " bytes";
  case SourceText:
    return Call.TextLength < 0 ? " = null"
                               : " of length " + itostr(Call.TextLength);
  case SizeN:
    return " = " + itostr(Call.N);
  case SizeM:
    return " = " + itostr(Call.M);
  case FlagBits:
    return " = " + itostr(Call.Flags);
  case AlignTo:
    return " = " + utostr(Call.Align);
  default:
    return "";
  }
}

} // namespace

std::map<std::string, Observation>
disprovedByCalls(const Claims &Entry, ArrayRef<Observation> Calls) {
  std::map<std::string, Observation> Disproved;
  for (const Observation &Call : Calls)
    for (const std::string &Key : CallJudge(Entry, Call).run())
      Disproved.emplace(Key, Call);

  // Without its `pool`, a block that goes when that is cleared looks leaked.
  auto Made = make_filter_range(Calls, [](const Observation &Call) {
    return Call.Result.What == IsFresh;
  });
  if (Entry.has("result") && !Entry.has("pool") &&
      Entry["lifetime"] == "manual" && !Made.empty() &&
      all_of(Made,
             [](const Observation &Call) { return Call.Result.IsInGivenPool; }))
    Disproved.emplace("pool", *Made.begin());
  return Disproved;
}

std::set<std::string>
disprovedByProfile(const Claims &Entry,
                   const std::set<std::string> &FreedFamilies) {
  constexpr StringRef Judged[] = {
      "kind",         "family",     "releases-family",
      "only-if",      "result",     "releases",
      "pool",         "size",       "min-size",
      "align",        "contents",   "zeroed-if",
      "copies",       "on-failure", "releases-on-failure",
      "on-zero-size", "lifetime",   "touches"};
  std::set<std::string> Disproved;
  for (const auto &[Key, Text] : Entry.facts())
    if (!is_contained(Judged, Key))
      Disproved.insert(Key);

  // The wrappers have only one parameter that could be each of these.
  if (Entry.has("releases") && Entry.parameter("releases") != OldBlock)
    Disproved.insert("releases");
  if (Entry.has("pool") && Entry.parameter("pool") != PoolHandle)
    Disproved.insert("pool");
  if (Entry.has("result") && Entry["result"] != "return" &&
      Entry.parameter("result") != OutSlot)
    Disproved.insert("result");

  if (Entry.has("result") && Entry["lifetime"] == "manual" &&
      !FreedFamilies.count(Entry["family"]))
    Disproved.insert("lifetime");
  return Disproved;
}

std::string describe(const Observation &Call, const Wrapper &Callee) {
  std::vector<std::string> Arguments;
  Arguments.reserve(Callee.Parameters.size());
  for (Role Parameter : Callee.Parameters)
    Arguments.push_back(parameterName(Parameter) +
                        describeArgument(Parameter, Call));
  std::string Text = "With (" + join(Arguments, ", ") +
                     ") and the allocator's answers '" + Call.Answers + "' it ";
  if (Call.End == Jumped)
    Text += "left by longjmp";
  else if (Call.End != Returned)
    Text += Call.End == Threw ? "threw" : "aborted";
  else if (Callee.ResultType == "int")
    Text += "returned " + itostr(Call.Status);
  else if (Callee.ResultType == "void")
    Text += "returned";
  else
    Text += "returned " + describePointer(Call.Result);
  if (is_contained(Callee.Parameters, OutSlot))
    Text += ", and stored " + describePointer(Call.Stored);
  if (Call.OldSize >= 0)
    Text += Call.OldIsReleased ? "; p was released" : "; p was not released";
  if (Call.TextIsReleased)
    Text += "; s was released";
  return Text + ".";
}

} // namespace allocfn::test
