#include "Infer/Report/Layout.h"

#include "Infer/Report/Mentions.h"
#include "Infer/Report/PlainNames.h"
#include "Infer/Report/Signature.h"
#include "Support/Demangle.h"
#include "Support/Text.h"

namespace allocfn::infer {

bool Accepted::isRoot(const Program &Whole) const {
  return !Facts.Assumed.empty() && any_of(Copies, [&](const Finding *F) {
    return F->Body->Assumed || !F->Body->F ||
           any_of(F->Wraps, [&](InstructionId Id) {
             const Program::Effects &Given = Whole.effectsOf(Whole.Code[Id]);
             return Given.Becomes || Given.Puts;
           });
  });
}

namespace {

enum class Part : uint8_t { Roots, Assumed, Proved };

constexpr StringRef PartTitles[] = {
    "Roots: review these assumptions first",
    "Entries that rest on an assumption of another", "Proved entries"};

/// The symbols that share an entry.
struct Group {
  Part Where;
  SmallVector<const Accepted *, 1> Members;
  /// What stands under `assumed`.
  std::string Assumed = {};
  std::set<StringRef> Evidence = {};

  const Accepted &first() const { return *Members.front(); }
};

} // namespace

/// Returns a text that is the same for the functions that come from one piece
/// of source, or nothing for a function that has its own.
static std::string originOf(const Definition &D) {
  if (D.F && isDeletingDestructor(*D.F))
    return "~";
  if (!D.F || !isInstance(*D.F))
    return "";
  return plainNameOf(*D.F) + (D.F->getSubprogram() ? positionOf(*D.F) : "");
}

static std::vector<Group> formGroups(ArrayRef<Accepted> All,
                                     const Program &Whole) {
  // JSON repeats an entry's symbols for each call.
  constexpr size_t MostSymbols = 100;
  std::vector<Group> Groups;
  std::map<std::string, SmallVector<size_t, 1>> ByOrigin;
  for (const Accepted &Next : All) {
    Part Where = Next.isRoot(Whole)           ? Part::Roots
                 : Next.Facts.Assumed.empty() ? Part::Proved
                                              : Part::Assumed;
    if (std::string Origin = originOf(Next.body()); !Origin.empty()) {
      auto &Kin = ByOrigin[Origin + prototypeOf(Declared::of(Next.body()),
                                                Next.Facts, Whole)];
      const auto *Same = find_if(Kin, [&](size_t I) {
        const Accepted &First = Groups[I].first();
        return Groups[I].Where == Where &&
               Groups[I].Members.size() < MostSymbols &&
               First.Facts == Next.Facts && First.LeftOff == Next.LeftOff &&
               First.Copies.front()->refinement() ==
                   Next.Copies.front()->refinement();
      });
      if (Same != Kin.end()) {
        Groups[*Same].Members.push_back(&Next);
        continue;
      }
      Kin.push_back(Groups.size());
    }
    Groups.push_back({Where, {&Next}});
  }
  // Among the roots of a family, one that is built on another follows it.
  auto Rank = [&](const Group &G) {
    HeapFacts Facts = G.Where == Part::Roots ? G.first().Facts : HeapFacts();
    return std::tuple(G.Where, Facts.Families.empty() ? "" : Facts.Families[0],
                      Whole.Memory.sentencesOf(Facts.Assumed).size(),
                      Facts.Kind, &G.first());
  };
  sort(Groups,
       [&](const Group &A, const Group &B) { return Rank(A) < Rank(B); });
  return Groups;
}

/// Returns for each sentence the entry that always spells it out: the one that
/// rests on least besides.
static StringMap<Group *> chooseOwners(MutableArrayRef<Group> Groups,
                                       Interner &Memory) {
  auto Rank = [&](const Group &G) {
    return std::pair(G.Where,
                     Memory.sentencesOf(G.first().Facts.Assumed).size());
  };
  StringMap<Group *> Owners;
  for (Group &G : Groups)
    if (G.first().LeftOff.empty())
      for (StringRef Sentence : Memory.sentencesOf(G.first().Facts.Assumed))
        if (Group *&Owner = Owners[Sentence]; !Owner || Rank(G) < Rank(*Owner))
          Owner = &G;
  return Owners;
}

/// A wrapper may rest on very many sentences. It then names the entries that
/// have them, so that the file does not grow with wrappers times sentences.
static void wordAssumptions(MutableArrayRef<Group> Groups,
                            const StringMap<Group *> &Owners,
                            Interner &Memory) {
  constexpr size_t LongestRepeated = 400;
  StringMap<const Group *> FirstWithText;
  for (Group &G : Groups) {
    StringRef Text = G.first().Facts.Assumed;
    G.Assumed = Text.str();
    if (Text.size() <= LongestRepeated || !G.first().LeftOff.empty())
      continue;
    const Group *Twin = FirstWithText.try_emplace(Text, &G).first->second;
    std::string Own;
    SmallSetVector<StringRef, 4> Others;
    for (StringRef Sentence : Memory.sentencesOf(Text))
      if (const Group *Owner = Owners.lookup(Sentence); Owner == &G)
        Own += Sentence.str() + " ";
      else
        Others.insert((Twin == &G ? Owner : Twin)->first().Described.Symbol);
    std::string Short = Own + "All that is assumed of " +
                        detail::printable(join(Others, ", ")) + ".";
    if (!Others.empty() && Short.size() < Text.size())
      G.Assumed = Short;
  }
}

/// Evidence goes to the function that it is about, or else with its sentence.
static void placeEvidence(MutableArrayRef<Group> Groups,
                          const StringMap<Group *> &Owners,
                          const Program &Whole) {
  std::map<FunctionId, Group *> ByFunction;
  for (Group &G : Groups)
    for (const Accepted *Member : G.Members)
      for (const Finding *Copy : Member->Copies)
        if (Copy->Body->F)
          ByFunction[Copy->Body->Id] = &G;
  for (const Assumption &A : Whole.assumptions())
    if (Group *G =
            A.Entry ? ByFunction[A.Entry->first] : Owners.lookup(A.Sentence);
        G && !A.Evidence.empty())
      G->Evidence.insert(A.Evidence);
}

/// Returns "a, b, c and 4 more".
static std::string listSome(const std::set<std::string> &All) {
  constexpr size_t MostListed = 6;
  size_t Count = std::min(All.size(), MostListed);
  return join(All.begin(), std::next(All.begin(), Count), ", ") +
         (Count < All.size() ? " and " + utostr(All.size() - Count) + " more"
                             : "");
}

static std::string roleOf(const Group &G) {
  const Definition &D = G.first().body();
  if (!D.F)
    return "calls this hook";
  std::set<std::string> Wraps;
  for (const Accepted *Member : G.Members)
    for (const std::string &Symbol : Member->Described.Wraps)
      Wraps.insert(plainNameOf(Symbol));
  if (!Wraps.empty())
    return "wraps " + listSome(Wraps);
  if (D.Assumed && D.Assumed->Facts.Lifetime == Lifetime::Arena)
    return "belongs to a pool";
  return D.F->hasFnAttribute(Attribute::AllocSize) ? "says so itself"
                                                   : "is a root";
}

static detail::EntryNote noteFor(const Group &G, const Program &Whole) {
  const Accepted &First = G.first();
  const Function &Source = Whole.Code[First.body().Id];
  detail::EntryNote Note;
  if (G.Members.size() > 1 && isDeletingDestructor(Source)) {
    Note.Comments.push_back(counted(G.Members.size(), "deleting destructor") +
                            ": each " + roleOf(G));
  } else {
    Note.Comments.push_back(positionOf(Source) + ": " + roleOf(G));
    std::string Readable = detail::readableSlot(First.Described.Symbol);
    if (G.Members.size() > 1)
      Note.Comments.push_back(counted(G.Members.size(), "instance") + " of " +
                              plainNameOf(Source));
    else if (Readable != detail::printable(First.Described.Symbol))
      Note.Comments.push_back(Readable);
  }
  for (StringRef Evidence : G.Evidence)
    Note.Comments.push_back("Evidence: " + Evidence.str());
  if (auto [What, At] = First.Copies.front()->NotMovable; At)
    Note.Comments.push_back("Not movable: " + positionOf(Whole.Code[*At]) +
                            ": " + mention(Whole.Code[At->Function].getName()) +
                            " " + What.str() + ".");
  Note.CommentedOut = !First.LeftOff.empty();
  if (Note.CommentedOut)
    Note.Comments.push_back("Left off: " + First.LeftOff.str());
  return Note;
}

static void addGroup(const Group &G, const Program &Whole,
                     const detail::EntryNote &Note, Layout &To) {
  const Accepted &First = G.first();
  SmallVector<StringRef, 1> Symbols;
  SmallVector<Declared, 1> Subjects;
  for (const Accepted *Member : G.Members) {
    Symbols.push_back(Member->Described.Symbol);
    Subjects.push_back(Declared::of(Member->body()));
    if (!Note.CommentedOut)
      To.Listed.push_back(
          {Member->Described,
           First.Facts.Kind,
           {First.Facts.Families.begin(), First.Facts.Families.end()},
           First.Facts.Assumed.str()});
  }
  detail::Entry E;
  E.IsHook = First.Described.IsHook;
  E.Symbols = Whole.Memory.names(Symbols);
  E.Declaration = Whole.Memory.text(declare(Subjects, First.Facts, Whole));
  auto Add = [&](const HeapFacts &Case, detail::EntryNote Above) {
    static_cast<HeapFacts &>(E) = Case;
    E.Local = First.Facts.Local;
    E.Assumed = Whole.Memory.text(G.Assumed);
    To.Entries.push_back(E);
    To.Notes.push_back(std::move(Above));
  };
  Add(First.Facts, Note);
  if (std::optional<HeapFacts> Case = First.Copies.front()->refinement())
    Add(*Case, {{}, Note.CommentedOut});
}

Layout layOut(ArrayRef<Accepted> All, const Program &Whole, Sections Titles) {
  std::vector<Group> Groups = formGroups(All, Whole);
  StringMap<Group *> Owners = chooseOwners(Groups, Whole.Memory);
  wordAssumptions(Groups, Owners, Whole.Memory);
  placeEvidence(Groups, Owners, Whole);

  bool HasTitles = Titles == Sections::Titled && !Groups.empty() &&
                   Groups.front().Where != Part::Proved;
  std::vector<Layout> Pieces(Groups.size());
  forEachIndex(Whole.Code.Threads, Groups.size(), [&](size_t I) {
    const Group &G = Groups[I];
    detail::EntryNote Note = noteFor(G, Whole);
    if (HasTitles && (I == 0 || Groups[I - 1].Where != G.Where))
      Note.Section = PartTitles[static_cast<size_t>(G.Where)];
    addGroup(G, Whole, Note, Pieces[I]);
  });
  Layout Result;
  for (const Layout &Piece : Pieces) {
    append_range(Result.Listed, Piece.Listed);
    append_range(Result.Entries, Piece.Entries);
    append_range(Result.Notes, Piece.Notes);
  }
  return Result;
}

} // namespace allocfn::infer
