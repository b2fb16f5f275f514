// Analyses callees before their callers, and again where a cycle calls for it.

#include "allocfn/Infer.h"

#include "Analysis/Infer/Access.h"
#include "Analysis/Infer/Classify.h"
#include "Analysis/Infer/Report.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace allocfn {
namespace {

using namespace infer;

struct Node {
  Definition *Body = nullptr;
  SmallSetVector<Node *, 4> Callees;
  SmallVector<Node *, 4> Callers;
  bool Reached = false;
  /// Its place in post-order.
  size_t Rank = 0;
  unsigned Visits = 0;
};

std::vector<Node> buildCallGraph(Program &Whole) {
  std::vector<Node> Nodes(Whole.definitions().size());
  DenseMap<const Definition *, Node *> ByBody;
  for (auto [N, D] : zip(Nodes, Whole.definitions())) {
    N.Body = &D;
    ByBody[&D] = &N;
  }
  for (Node &N : Nodes)
    for (const Instruction &I : instructions(*N.Body->F))
      if (const auto *Call = dyn_cast<CallBase>(&I))
        if (Node *Callee = ByBody.lookup(Whole.calleeOf(*Call));
            Callee && N.Callees.insert(Callee))
          Callee->Callers.push_back(&N);
  return Nodes;
}

/// Keeps its own stack, as a chain of calls may be of any length.
std::vector<Node *> postOrder(std::vector<Node> &Nodes) {
  std::vector<Node *> Order;
  std::vector<std::pair<Node *, size_t>> Stack;
  auto Reach = [&](Node *N) {
    if (!std::exchange(N->Reached, true))
      Stack.emplace_back(N, 0);
  };
  for (Node &Root : Nodes) {
    for (Reach(&Root); !Stack.empty();) {
      auto &[N, Next] = Stack.back();
      if (Next < N->Callees.size()) {
        Reach(N->Callees[Next++]);
        continue;
      }
      N->Rank = Order.size();
      Order.push_back(N);
      Stack.pop_back();
    }
  }
  return Order;
}

/// Returns true if it has learnt something. Every result rests on results that
/// were proved before it, so any stage of the iteration is sound.
bool analyse(Definition &D, const Program &Whole) {
  Flow Body(D, Whole);
  Behaviour Does = summarize(Body);
  std::optional<Wrapper> Is = D.Is ? std::nullopt : classify(Body);
  bool Changed = Is || !(D.Does == Does);
  D.Does = std::move(Does);
  if (Is)
    D.Is = std::move(Is);
  return Changed;
}

void solve(Program &Whole) {
  // Keeps the time linear in a large cycle.
  constexpr unsigned MostVisits = 16;
  std::vector<Node> Nodes = buildCallGraph(Whole);
  std::vector<Node *> Order = postOrder(Nodes);
  std::set<size_t> Pending;
  for (const Node *N : Order)
    Pending.insert(Pending.end(), N->Rank);
  while (!Pending.empty()) {
    Node &N = *Order[Pending.extract(Pending.begin()).value()];
    if (++N.Visits <= MostVisits && analyse(*N.Body, Whole))
      for (const Node *Caller : N.Callers)
        Pending.insert(Caller->Rank);
  }
}

} // namespace

Expected<InferredProfile> inferWrappers(ArrayRef<const Module *> Modules,
                                        const Config &C) {
  Program Whole;
  for (const Module *M : Modules)
    if (Error Fault = Whole.add(*M, C))
      return Fault;
  solve(Whole);
  return report(Whole);
}

} // namespace allocfn
