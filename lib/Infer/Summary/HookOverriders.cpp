// Finds the functions that a virtual call may reach: whatever is at its offset
// in a vtable whose `!type` has its class.

#include "Infer/Summary/Hooks.h"

#include "Infer/IR/Slots.h"
#include "Infer/IR/Walk.h"
#include "Recognizer/VirtualCalls.h"

#include "llvm/IR/Constants.h"

#include <set>

namespace allocfn::infer {

/// A name, or else the node of a class that only one module knows.
using ClassKey = std::pair<std::string, const Metadata *>;

/// Each vtable of one class, with the offset that its objects point to.
using VTables = SmallVector<std::pair<const GlobalVariable *, uint64_t>, 2>;

static std::optional<ClassKey> keyOf(const detail::VirtualMethod &Method) {
  if (std::optional<detail::Slot> Named = Method.slot())
    return ClassKey(Named->Name.str().str(), nullptr);
  if (isa<MDNode>(Method.Class))
    return ClassKey("", Method.Class);
  return std::nullopt;
}

static std::map<ClassKey, VTables> findVTables(const Modules &Code) {
  std::map<ClassKey, VTables> All;
  // A class whose methods are all inline has a copy in each module.
  StringSet<> Seen;
  for (const Module &M : Code.all()) {
    for (const GlobalVariable &Table : M.globals()) {
      SmallVector<MDNode *, 8> Types;
      Table.getMetadata(LLVMContext::MD_type, Types);
      if (Types.empty() || !Table.hasInitializer() ||
          (!Table.hasLocalLinkage() && !Seen.insert(Table.getName()).second))
        continue;
      for (const MDNode *Type : Types) {
        const auto *Offset =
            Type->getNumOperands() == 2 && Type->getOperand(1)
                ? mdconst::dyn_extract_or_null<ConstantInt>(Type->getOperand(0))
                : nullptr;
        if (auto Class =
                Offset ? keyOf({Type->getOperand(1), 0}) : std::nullopt)
          All[*Class].emplace_back(&Table, Offset->getLimitedValue(INT32_MAX));
      }
    }
  }
  return All;
}

/// Gives \p H no targets if a vtable has something unknown at \p Offset.
static void addOverriders(const VTables &Tables, uint64_t Offset, Hook &H) {
  std::set<std::pair<StringRef, const Function *>> Seen;
  for (auto [Table, Start] : Tables) {
    const Value *Held =
        initialValueOf(*Table, static_cast<int64_t>(Start + Offset),
                       Table->getParent()->getDataLayout().getPointerSize());
    const auto *Global = dyn_cast_or_null<GlobalValue>(Held);
    const auto *F = Global
                        ? dyn_cast_or_null<Function>(Global->getAliaseeObject())
                        : nullptr;
    if (!F)
      return H.Targets.clear();
    // What takes no `this` stands in for a pure or deleted method.
    if (!F->arg_empty() &&
        Seen.emplace(F->getName(), F->hasLocalLinkage() ? F : nullptr).second)
      H.Targets.push_back({{}, F, {}, false});
  }
}

std::deque<Hook> takeVirtualCalls(std::vector<const CallBase *> &Calls,
                                  const Modules &Code) {
  std::map<ClassKey, VTables> Tables = findVTables(Code);
  std::deque<Hook> All;
  std::map<std::pair<ClassKey, uint64_t>, Hook *> ByMethod;
  erase_if(Calls, [&](const CallBase *Call) {
    std::optional<detail::Slot> Slot = slotIn(slotsOfCallee(*Call));
    auto Unnamed =
        detail::methodsLoadedBy(*Call->getCalledOperand()->stripPointerCasts());
    std::pair<ClassKey, uint64_t> Method;
    if (Slot && Slot->Where == detail::Slot::In::VTable)
      Method = {{Slot->Name.str().str(), nullptr}, Slot->Offset};
    else if (!Slot && !Unnamed.empty() && isa<MDNode>(Unnamed.front().Class))
      Method = {{"", Unnamed.front().Class}, Unnamed.front().Offset};
    else
      return false;

    Hook *&H = ByMethod[Method];
    if (!H || !isAlike(*H->Calls.front()->getFunctionType(),
                       *Call->getFunctionType())) {
      H = &All.emplace_back();
      H->Slot = Slot;
      H->Where = {Location::Kind::Field, Method.first.first, std::nullopt,
                  static_cast<int64_t>(Method.second)};
      H->Table = H->Where.owner();
      H->IsVirtual = H->IsMember = true;
      // Other code may derive from the class.
      H->IsComplete = false;
      H->IsCallback = Call->getFunctionType()->isVarArg();
      addOverriders(Tables[Method.first], Method.second, *H);
    }
    H->Calls.push_back(Call);
    return true;
  });
  return All;
}

} // namespace allocfn::infer
