#include "Emit/ChooseFree.h"

#include "Config/Shipped.h"
#include "Table/FactSpeller.h"
#include "Table/Slot.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Module.h"

#include <functional>

using namespace llvm;

namespace allocfn::detail {
namespace {

using FreeList = SmallVector<const Entry *, 4>;
using FreePlans = SmallVector<FreePlan, 2>;
using OperandList = SmallVector<FreeOperand, 4>;
using OperandSource = FreeOperand::From;

FreeList thoseThat(const FreeList &Frees,
                   function_ref<bool(const Entry &)> Test) {
  return FreeList(
      make_filter_range(Frees, [&](const Entry *E) { return Test(*E); }));
}

/// Keeps the frees that \p Test is true of, unless there are none.
void preferFrees(FreeList &Frees, function_ref<bool(const Entry &)> Test) {
  if (FreeList Some = thoseThat(Frees, Test); !Some.empty())
    Frees = Some;
}

CType releasedType(const Entry &Free) {
  return Free.Type.Parameters[Free.Releases.value_or(Place{}).Index];
}

/// Returns the variable or struct that a hook's slot is in.
Slot holderOf(StringRef Spelling) {
  Slot Holder = cantFail(Slot::parse(Spelling));
  Holder.Offset = 0;
  return Holder;
}

/// Finds the value of each parameter of one free.
class OperandFinder {
public:
  OperandFinder(const Entry &Free, const Entry &Allocator, const Abi &Target)
      : Free(Free), Allocator(Allocator), Target(Target),
        Found(Free.Type.Parameters.size()) {}

  std::optional<OperandList> find() {
    Place At = Free.Releases.value_or(Place{});
    Found[At.Index] = {At.Where == Place::In::Pointee
                           ? OperandSource::BlockVariable
                           : OperandSource::Block};
    if (Free.Type.Variadic || !readKey(Allocator.FreeOperands) ||
        !readKey(Free.FreeOperands))
      return std::nullopt;
    if (Free.OnlyIf && Free.OnlyIf->IfZero && !Free.OnlyIf->Mask)
      set(Free.OnlyIf->Parameter, {OperandSource::Number, Free.OnlyIf->Value});
    if (Free.Pool && Allocator.Pool)
      set(*Free.Pool, {OperandSource::Argument, *Allocator.Pool});
    pair(Free.Size, requestedSize());
    pair(Free.Alignment, Allocator.Alignment);

    OperandList All;
    for (const std::optional<FreeOperand> &Operand : Found) {
      if (!Operand)
        return std::nullopt;
      All.push_back(*Operand);
    }
    return All;
  }

private:
  void set(unsigned Index, const FreeOperand &Operand) {
    if (!Found[Index])
      Found[Index] = Operand;
  }

  /// A `min-size` may be any lower bound. Only a file that pairs its allocators
  /// with its frees promises that a single parameter there is the request.
  Formula requestedSize() const {
    bool IsRequest = Allocator.MinSize.size() == 1 &&
                     isIntegerArgument(Allocator.MinSize.front()) &&
                     Allocator.FileNamesFrees &&
                     Allocator.Source == Free.Source;
    return IsRequest ? Allocator.MinSize : Allocator.Size;
  }

  /// Makes the free's formula \p Wanted equal to the allocator's \p Given.
  void pair(Formula Wanted, Formula Given) {
    auto Alike = [](Step A, Step B) {
      return isIntegerArgument(A) ? isIntegerArgument(B)
                                  : A == B && !readsArgument(A);
    };
    auto IsRepeated = [&](Step S) {
      return readsArgument(S) && count(Wanted, S) > 1;
    };
    if (std::equal(Wanted.begin(), Wanted.end(), Given.begin(), Given.end(),
                   Alike) &&
        none_of(Wanted, IsRepeated)) {
      for (auto [Parameter, Argument] : zip(Wanted, Given))
        if (isIntegerArgument(Parameter))
          set(Parameter.Value, {OperandSource::Argument, Argument.Value});
    } else if (Wanted.size() == 1 && isIntegerArgument(Wanted.front()) &&
               !Given.empty()) {
      set(Wanted.front().Value, {OperandSource::Formula, 0, Given});
    }
  }

  /// Returns false if widening the allocator's \p Argument could change its
  /// value, since emitFree extends with zeros.
  bool keepsSign(unsigned Argument, unsigned Parameter) const {
    CType Given = Allocator.Type.Parameters[Argument];
    CType Wanted = Free.Type.Parameters[Parameter];
    return !Given.isInteger() || !Given.Signed ||
           Target.bits(Given) >= (Wanted.isInteger()
                                      ? Target.bits(Wanted)
                                      : Target.bits({CType::Base::IntPtr}));
  }

  /// Returns false if \p Assignments are meant for another function.
  bool readKey(Names Assignments) {
    // Only within a table do equal names mean the same.
    bool SharesNames =
        Allocator.Source == Free.Source || !Allocator.Like.empty();
    for (StringRef Assignment : Assignments) {
      auto [Name, Text] = Assignment.split('=');
      std::optional<unsigned> Index = findParameter(Free.ParameterNames, Name);
      if (!Index)
        return false;
      if (uint64_t Number = 0; !Text.getAsInteger(0, Number))
        set(*Index, {OperandSource::Number, Number});
      else if (Text == "\"\"")
        set(*Index, {OperandSource::EmptyString});
      else if (auto Argument = findParameter(Allocator.ParameterNames, Text);
               Argument && SharesNames && keepsSign(*Argument, *Index))
        set(*Index, {OperandSource::Argument, *Argument});
    }
    return true;
  }

  const Entry &Free;
  const Entry &Allocator;
  const Abi &Target;
  SmallVector<std::optional<FreeOperand>, 4> Found;
};

class FreeChooser {
public:
  FreeChooser(const Rules &Known, const HeapCall &Allocation)
      : Known(Known), Allocation(Allocation), Allocator(Allocation),
        M(*Allocation.call().getModule()) {
    StringRef Symbol = Allocation.symbol();
    Position = find(Allocator->Symbols, Symbol) - Allocator->Symbols.begin();
    if (Position < Allocator->Symbols.size())
      return;
    for (StringRef Pattern : Allocator->Patterns) {
      if (fitsPattern(Symbol, Pattern)) {
        auto [Prefix, Suffix] = Pattern.split('*');
        Stem = Symbol.drop_front(Prefix.size()).drop_back(Suffix.size());
        return;
      }
      ++Position;
    }
  }

  FreePlans choose() const {
    FreeList Family = freesOfFamily();
    if (Names Named = Allocator->FreedBy; !Named.empty())
      return planNamed(Family, Named[Named.size() == 1 ? 0 : Position]);
    if (Family.empty())
      return planFromAttributes();

    FreeList Marked = thoseThat(Family, [&](const Entry &E) {
      return E.Emitted != Emitted::Never &&
             E.Families.front() == Allocation.family();
    });
    FreeList Unmarked =
        thoseThat(Family, [](const Entry &E) { return !E.FileNamesFrees; });
    if (Marked.empty())
      return planUnmarked(Unmarked);
    // `like: malloc` and `like: free` describe a pair, which may well have a
    // heap of its own.
    Unmarked =
        thoseThat(Unmarked, [](const Entry &E) { return !E.Like.empty(); });
    if (!Allocator->Like.empty() && !Allocator->FileNamesFrees &&
        !Unmarked.empty())
      return planUnmarked(Unmarked);

    FreePlans Own = planMarked(Marked, Allocator->Source);
    return Own.empty() ? planMarked(Marked, homeOf(Marked)) : Own;
  }

private:
  FreeList freesOfFamily() const {
    const SymbolTable &Table = Known.table();
    SmallSetVector<const Entry *, 8> Frees;
    for (auto Rows : {Table.literals(), Table.patterns(), Table.hooks()})
      for (const SymbolTable::Row &Row : Rows)
        if (Row.Facts->Kind == Kind::Free && Row.Facts->Assumed.empty() &&
            is_contained(Row.Facts->Families, Allocation.family()))
          Frees.insert(Row.Facts);
    return {Frees.begin(), Frees.end()};
  }

  std::optional<OperandList> operandsOf(const Entry &Free) const {
    return OperandFinder(Free, *Allocator, Known.abi()).find();
  }

  /// Ada declares `free` with an integer, and C with a pointer.
  bool agreesOnAddresses(const Entry &Free) const {
    return releasedType(Free).isInteger() ==
           (Allocator->Result.value_or(Place{}).Where == Place::In::Return &&
            Allocation.call().getType()->isIntegerTy());
  }

  /// Several libraries may offer a free for one family. The C library's is the
  /// one that every program links.
  StringRef homeOf(const FreeList &Marked) const {
    auto Distance = [&](const Entry *E) {
      bool IsHosted = !E->Symbols.empty() && isHosted(*E, E->Symbols.front());
      return std::tuple(!IsHosted, E->Type.Parameters.size(),
                        !agreesOnAddresses(*E));
    };
    auto Nearer = [&](const Entry *A, const Entry *B) {
      return Distance(A) < Distance(B);
    };
    return (*std::min_element(Marked.begin(), Marked.end(), Nearer))->Source;
  }

  /// Keeps the frees whose operands are known, and which are reached as the
  /// allocator is.
  FreeList usable(FreeList Frees) const {
    preferFrees(Frees,
                [&](const Entry &E) { return E.IsHook == Allocator->IsHook; });
    if (Allocator->IsHook)
      preferFrees(Frees, [&](const Entry &E) {
        return any_of(E.Symbols, [&](StringRef S) { return isBeside(S); });
      });
    Frees =
        thoseThat(Frees, [&](const Entry &E) { return bool(operandsOf(E)); });
    // Without its pool, a free may look in the wrong one.
    preferFrees(Frees, [](const Entry &E) { return E.Pool.has_value(); });
    auto Agrees = [&](const Entry &E) { return agreesOnAddresses(E); };
    FreeList Ordered = thoseThat(Frees, Agrees);
    append_range(Ordered, thoseThat(Frees, std::not_fn(Agrees)));
    return Ordered;
  }

  bool isBeside(StringRef Slot) const {
    return Allocator->IsHook && holderOf(Slot) == holderOf(Allocation.symbol());
  }

  bool mayDeclare(const Entry &Free) const {
    const GlobalValue *Callee =
        globalBehind(*Allocation.call().getCalledOperand());
    // Internalizing has dropped the free, or there would be no need to declare
    // it. Another of that name would not be the allocator's.
    if (Callee && Callee->hasLocalLinkage() && !Allocator->Local &&
        Allocator->Source == Free.Source)
      return false;
    if (Free.Emitted == Emitted::UnlessInlined)
      return Callee && Callee->isDeclaration() &&
             Allocator->Source == Free.Source;
    return Free.Emitted == Emitted::Always ||
           (Free.Emitted == Emitted::Never && !Free.Local);
  }

  void add(FreePlans &Plans, const Entry &Free, StringRef Symbol,
           bool MayDeclare) const {
    if (std::optional<OperandList> Operands = operandsOf(Free))
      Plans.push_back({&Free, Symbol.str(), MayDeclare, *Operands});
  }

  /// Returns \p Pattern with the hash or version in the allocator's name.
  std::string withStem(StringRef Pattern) const {
    auto [Prefix, Suffix] = Pattern.split('*');
    return (Prefix + Stem.value_or("") + Suffix).str();
  }

  /// Returns the only function in the module that has a name of \p Free, or
  /// nothing.
  StringRef findOnlyName(const Entry &Free) const {
    SmallVector<StringRef, 2> Found;
    for (const Function &F : M)
      if (is_contained(Free.Symbols, F.getName()) ||
          any_of(Free.Patterns,
                 [&](StringRef P) { return fitsPattern(F.getName(), P); }))
        Found.push_back(F.getName());
    return Found.size() == 1 ? Found.front() : "";
  }

  void addSymbols(FreePlans &Plans, const Entry &Free) const {
    bool IsMarked = Free.Emitted != Emitted::Never;
    bool SameTable = Allocator->Source == Free.Source;
    if (Free.IsHook) {
      const auto *Beside =
          find_if(Free.Symbols, [&](StringRef S) { return isBeside(S); });
      add(Plans, Free,
          Beside == Free.Symbols.end() ? Free.Symbols.front() : *Beside,
          mayDeclare(Free));
    } else if (!Free.Patterns.empty() && SameTable && Stem) {
      for (StringRef Pattern : Free.Patterns)
        add(Plans, Free, withStem(Pattern), IsMarked && mayDeclare(Free));
    } else if (!Free.Patterns.empty() && (!SameTable || Free.Symbols.empty())) {
      // Only the module can tell which hash or version is linked.
      if (StringRef Name = findOnlyName(Free); !Name.empty())
        add(Plans, Free, Name, false);
    } else {
      if (!IsMarked || Free.Emitted == Emitted::IfPresent)
        for (StringRef Symbol : Free.Symbols)
          add(Plans, Free, Symbol, false);
      add(Plans, Free, Free.Symbols.front(), mayDeclare(Free));
    }
  }

  FreePlans planNamed(const FreeList &Family, StringRef Name) const {
    FreePlans Plans;
    if (Name == NoFree)
      return Plans;
    for (const Entry *Free : usable(thoseThat(Family, [&](const Entry &E) {
           return is_contained(E.Symbols, Name) ||
                  is_contained(E.Patterns, Name);
         })))
      add(Plans, *Free, Name.contains('*') ? withStem(Name) : Name.str(),
          mayDeclare(*Free));
    return Plans;
  }

  FreePlans planMarked(const FreeList &Marked, StringRef Library) const {
    FreePlans Plans;
    for (const Entry *Free : usable(thoseThat(
             Marked, [&](const Entry &E) { return E.Source == Library; })))
      addSymbols(Plans, *Free);
    return Plans;
  }

  FreePlans planUnmarked(FreeList Frees) const {
    preferFrees(Frees, [&](const Entry &E) {
      return E.Families.front() == Allocation.family();
    });
    // Beside a free of `void *`, one of `struct node *` is a destructor.
    if (!Allocator->Type.Result.empty() &&
        Allocator->Type.Result.front().Kind == CType::Base::BytePointer)
      preferFrees(Frees, [](const Entry &E) {
        return releasedType(E).Kind != CType::Base::DataPointer;
      });
    Frees = usable(Frees);
    auto Rank = [](const Entry *E) {
      return std::pair(!E->OnlyIf, E->Type.Parameters.size());
    };
    sort(Frees, [&](const Entry *A, const Entry *B) {
      return std::pair(Rank(A), A->Declaration) >
             std::pair(Rank(B), B->Declaration);
    });
    FreePlans Plans;
    for (const Entry *Free : Frees) {
      if (any_of(Frees, [&](const Entry *Other) {
            return Rank(Other) == Rank(Free) &&
                   (Other->Symbols != Free->Symbols ||
                    Other->Patterns != Free->Patterns);
          }))
        break;
      addSymbols(Plans, *Free);
    }
    return Plans;
  }

  /// Attributes explain no parameter of a free but the block.
  FreePlans planFromAttributes() const {
    FreePlans Plans;
    for (const Function &F : M) {
      if (F.arg_size() != 1 || !hasAllocKind(F.getAttributes()))
        continue;
      std::optional<HeapFunction> Free =
          Known.function(Known.resolve(nullptr, &F), Query::Identify);
      if (Free && Free->kind() == Kind::Free && Free->mayRelease(Allocation))
        Plans.push_back(
            {nullptr, F.getName().str(), false, {{OperandSource::Block}}});
    }
    return Plans.size() == 1 ? Plans : FreePlans();
  }

  const Rules &Known;
  const HeapCall &Allocation;
  EntryView Allocator;
  const Module &M;
  /// Of the allocator's name, among its entry's symbols and then its patterns.
  size_t Position;
  /// What the `*` of that pattern stands for.
  std::optional<StringRef> Stem;
};

} // namespace

SmallVector<FreePlan, 2> chooseFree(const Rules &Known,
                                    const HeapCall &Allocation) {
  if (!Allocation.resultPlace() || !Allocation.assumption().empty())
    return {};
  return FreeChooser(Known, Allocation).choose();
}

} // namespace allocfn::detail
