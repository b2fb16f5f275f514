// Lets LLVM's graph algorithms walk nodes that list their edges in one member.

#ifndef ALLOCFN_SUPPORT_GRAPH_H
#define ALLOCFN_SUPPORT_GRAPH_H

#include "llvm/ADT/SCCIterator.h"

namespace allocfn::detail {

template <typename Node, auto Edges> struct GraphOf {
  using NodeRef = Node *;
  using ChildIteratorType = decltype((std::declval<Node &>().*Edges).begin());
  // NOLINTBEGIN(readability-identifier-naming): LLVM chooses these names.
  static NodeRef getEntryNode(NodeRef Root) { return Root; }
  static ChildIteratorType child_begin(NodeRef N) {
    return (N->*Edges).begin();
  }
  static ChildIteratorType child_end(NodeRef N) { return (N->*Edges).end(); }
  // NOLINTEND(readability-identifier-naming)
};

/// Goes through the cycles and single nodes that \p Root reaches, each after
/// those that it has edges to.
template <auto Edges, typename Node> auto firstComponent(Node &Root) {
  return llvm::scc_iterator<Node *, GraphOf<Node, Edges>>::begin(&Root);
}

} // namespace allocfn::detail

#endif
