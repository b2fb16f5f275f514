#include "Infer/Summary/CallGraph.h"

#include "Infer/Summary/Program.h"
#include "Support/Graph.h"

namespace allocfn::infer {

static std::vector<CallNode> makeNodes(Program &Whole) {
  std::vector<CallNode> Nodes(Whole.definitions().size() + 1);
  DenseMap<const Definition *, CallNode *> ByBody(Nodes.size());
  for (Definition &D : Whole.definitions()) {
    CallNode &N = Nodes[ByBody.size()];
    N.Body = &D;
    ByBody[&D] = &N;
    Nodes.back().Callees.push_back(&N);
  }
  forEachIndex(Whole.Code.Threads, ByBody.size(), [&](size_t Index) {
    SmallSetVector<CallNode *, 16> Callees;
    const Definition &D = *Nodes[Index].Body;
    if (!D.StandsFor)
      for (const ModuleIndex::Call &Call : Whole.Index.callsIn(D.Id))
        Callees.insert(
            ByBody.lookup(Whole.calleeOf(cast<CallBase>(Whole.Code[Call.At]))));
    else if (!D.StandsFor->IsCallback)
      for (const HookTarget &Target : D.StandsFor->Targets)
        Callees.insert(ByBody.lookup(Target.Body));
    Callees.remove(nullptr);
    Nodes[Index].Callees.assign(Callees.begin(), Callees.end());
  });
  return Nodes;
}

static std::vector<Dependents> orderWithin(const Component &Cycle) {
  std::vector<Dependents> Order(Cycle.size());
  for (const CallNode *N : Cycle)
    for (const CallNode *Callee : N->Callees)
      if (Callee != N && Callee->Component == N->Component)
        Order[std::min(N->Place, Callee->Place)].push_back(
            std::max(N->Place, Callee->Place));
  return Order;
}

CallGraph::CallGraph(Program &Whole) : Nodes(makeNodes(Whole)) {
  constexpr size_t SmallestLarge = 64;
  struct Seat {
    unsigned Stage, Task;
    bool IsLarge;
  };
  std::vector<Seat> Seats;
  for (auto Next = detail::firstComponent<&CallNode::Callees>(Nodes.back());
       (*Next).front()->Body; ++Next) {
    unsigned Index = Components.size(), Place = 0;
    const Component &Own =
        Components.emplace_back((*Next).begin(), (*Next).end());
    for (CallNode *N : Own) {
      N->Component = Index;
      N->Place = Place++;
    }
    SmallVector<Seat, 16> Below;
    for (const CallNode *N : Own)
      for (const CallNode *Callee : N->Callees)
        if (Callee->Component != Index)
          Below.push_back(Seats[Callee->Component]);
    unsigned Number = 0;
    for (const Seat &Callee : Below)
      Number = std::max(Number, Callee.Stage + Callee.IsLarge);
    Stages.resize(std::max<size_t>(Stages.size(), Number + 1));

    Stage &In = Stages[Number];
    unsigned Task = In.Small.size();
    Seats.push_back({Number, Task, Own.size() >= SmallestLarge});
    if (Seats.back().IsLarge) {
      In.Large.push_back({Index, orderWithin(Own)});
      continue;
    }
    In.Small.push_back(Index);
    In.Order.emplace_back();
    for (const Seat &Callee : Below)
      if (Callee.Stage == Number)
        In.Order[Callee.Task].push_back(Task);
  }
}

} // namespace allocfn::infer
