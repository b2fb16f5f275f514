// The origins of each entry's block are followed through the functions that it
// calls. That gives a graph, which is summarized callees first.

#include "Inline/Plan.h"

#include "Inline/Origins.h"
#include "Support/Graph.h"
#include "Support/Source.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

#include <map>

using namespace llvm;

namespace allocfn::detail {
namespace {

/// Where a pointer may come from in the end.
struct Supply {
  /// An allocating entry, or a call that cannot be seen into.
  bool Allocation = false;
  bool PoolAllocation = false;
  bool HeldMemory = false;

  void join(const Supply &Other) {
    Allocation |= Other.Allocation;
    PoolAllocation |= Other.PoolAllocation;
    HeldMemory |= Other.HeldMemory;
  }
};

/// The pointer that one function hands out through one outlet.
struct Supplier {
  const Function *F = nullptr;
  Outlet Out;
  /// The origins that have a body: each call, and its callee's node.
  std::vector<const CallBase *> Calls;
  std::vector<Supplier *> Callees;
  Supply From;
  bool HandsOnArgument = false;
};

Function *functionBehind(const CallBase &Call) {
  return calleeOf(Call)
             ? dyn_cast<Function>(
                   Call.getCalledOperand()->stripPointerCastsAndAliases())
             : nullptr;
}

/// What the plan needs of an allocating entry.
struct Allocator {
  Outlet Out;
  bool IsPool;
  bool IsHosted;
};

std::optional<Allocator> asAllocator(const HeapFunction &Entry) {
  std::optional<Place> Result = Entry.resultPlace();
  if (!Result)
    return std::nullopt;
  return Allocator{Result->Where == Place::In::Pointee ? Outlet(Result->Index)
                                                       : std::nullopt,
                   Entry.poolIndex() || Entry.lifetime() == Lifetime::Arena,
                   Entry.isHosted()};
}

class Planner {
public:
  Planner(Module &M, const Recognizer &R) : M(M), R(R) {}

  InlinePlan run() {
    findAllocations();
    while (!Unexplored.empty())
      explore(*Unexplored.pop_back_val());
    for (auto Cycle = firstComponent<&Supplier::Callees>(Top); !Cycle.isAtEnd();
         ++Cycle)
      if (Cycle->front() != &Top)
        summarize(*Cycle);
    chooseCalls();
    InlinePlan Plan;
    forEachCall([&](CallBase &Call) {
      if (std::optional<CalleeRole> Role = roleAt(Call))
        Plan[Call.getFunction()].push_back(
            {&Call, functionBehind(Call), *Role});
    });
    return Plan;
  }

private:
  void forEachCall(function_ref<void(CallBase &)> Visit) {
    for (Function &F : M)
      for (Instruction &I : instructions(F))
        if (auto *Call = dyn_cast<CallBase>(&I))
          Visit(*Call);
  }

  /// A call that is not identified, as when an `only-if` is not known to hold,
  /// counts if any entry of its callee allocates.
  std::optional<Allocator> allocatorAt(const CallBase &Call) const {
    if (std::optional<HeapCall> Heap = R.identify(Call))
      return asAllocator(*Heap);
    if (const Function *Callee = functionBehind(Call))
      for (const HeapFunction &Entry : R.candidates(*Callee))
        if (std::optional<Allocator> Found = asAllocator(Entry))
          return Found;
    return std::nullopt;
  }

  void findAllocations() {
    forEachCall([&](const CallBase &Call) {
      std::optional<Allocator> Entry = allocatorAt(Call);
      if (!Entry)
        return;
      Allocations.try_emplace(&Call, *Entry);
      if (Supplier *Callee = supplierAt(Call, Entry->Out))
        link(Top, Call, *Callee);
    });
  }

  const Allocator *allocation(const CallBase &Call) const {
    auto Found = Allocations.find(&Call);
    return Found == Allocations.end() ? nullptr : &Found->second;
  }

  /// Returns null if the callee has no body, or no such parameter.
  Supplier *supplierAt(const CallBase &Call, Outlet Out) {
    const Function *F = functionBehind(Call);
    if (!F || F->isDeclaration() || (Out && *Out >= F->arg_size()))
      return nullptr;
    Supplier &Node = Suppliers[{F, Out}];
    if (!Node.F) {
      Node.F = F;
      Node.Out = Out;
      Unexplored.push_back(&Node);
    }
    return &Node;
  }

  static void link(Supplier &Node, const CallBase &Call, Supplier &Callee) {
    Node.Calls.push_back(&Call);
    Node.Callees.push_back(&Callee);
  }

  void explore(Supplier &Node) {
    Origins Found = findOrigins(*Node.F, Node.Out, [&](const CallBase &Call) {
      return allocation(Call) != nullptr;
    });
    Node.HandsOnArgument = Found.HasArgument;
    Node.From.HeldMemory = Found.HasHeldMemory;
    for (auto [Call, Out] : Found.Calls) {
      const Allocator *Entry = allocation(*Call);
      if (Entry ? Entry->Out != Out : R.identify(*Call).has_value())
        continue;
      if (Supplier *Callee = supplierAt(*Call, Out))
        link(Node, *Call, *Callee);
      else if (Entry)
        Node.From.join(supplyOf(*Entry));
      else
        // The analysis may know this function, or find what a pointer calls.
        Node.From.Allocation |=
            Out ? Call->isIndirectCall() : Call->getType()->isPointerTy();
    }
  }

  static Supply supplyOf(const Allocator &Entry) {
    return {true, Entry.IsPool, false};
  }

  /// Calls within a cycle supply nothing: a pool that refills itself and tries
  /// again is still a root.
  void summarize(ArrayRef<Supplier *> Cycle) {
    SmallPtrSet<const Supplier *, 4> Members(Cycle.begin(), Cycle.end());
    Supply All;
    for (const Supplier *Node : Cycle) {
      All.join(Node->From);
      for (auto [Call, Callee] : zip(Node->Calls, Node->Callees))
        if (!Members.contains(Callee)) {
          const Allocator *Entry = allocation(*Call);
          All.join(Entry ? supplyOf(*Entry) : Callee->From);
        }
    }
    for (Supplier *Node : Cycle)
      Node->From = All;
  }

  /// A pool is a root even if it takes some blocks, such as the large ones,
  /// straight from malloc.
  static bool isWrapper(const Allocator &Entry, const Supply &From) {
    return From.Allocation &&
           !(Entry.IsPool && From.HeldMemory && !From.PoolAllocation);
  }

  void chooseCalls() {
    SmallVector<const Supplier *, 16> Pending = {&Top};
    DenseSet<const Supplier *> Seen;
    while (!Pending.empty()) {
      const Supplier &Node = *Pending.pop_back_val();
      for (auto [Call, Callee] : zip(Node.Calls, Node.Callees)) {
        const Allocator *Entry = allocation(*Call);
        if (Entry ? !isWrapper(*Entry, Callee->From)
                  : !Callee->From.Allocation && !Callee->HandsOnArgument)
          continue;
        Chosen.insert(Call);
        if (Seen.insert(Callee).second)
          Pending.push_back(Callee);
      }
    }
  }

  std::optional<CalleeRole> roleAt(const CallBase &Call) const {
    const Allocator *Entry = allocation(Call);
    if (Chosen.contains(&Call))
      return Entry ? CalleeRole::Wrapper : CalleeRole::Helper;
    const Function *Callee = functionBehind(Call);
    if (!Entry || !Callee || (Entry->IsHosted && Callee->isDeclaration()))
      return std::nullopt;
    return CalleeRole::Root;
  }

  Module &M;
  const Recognizer &R;
  DenseMap<const CallBase *, Allocator> Allocations;
  std::map<std::pair<const Function *, Outlet>, Supplier> Suppliers;
  /// Has an edge for each call of an entry.
  Supplier Top;
  SmallVector<Supplier *, 16> Unexplored;
  DenseSet<const CallBase *> Chosen;
};

} // namespace

InlinePlan planInlining(Module &M, const Recognizer &R) {
  return Planner(M, R).run();
}

} // namespace allocfn::detail
