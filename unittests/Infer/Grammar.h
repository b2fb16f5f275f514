// The grammar of generated wrappers: the usual moves of an allocator's wrapper,
// and the near misses of each.

#ifndef ALLOCFN_UNITTESTS_INFER_GRAMMAR_H
#define ALLOCFN_UNITTESTS_INFER_GRAMMAR_H

#include "Infer/Wrapper.h"

#include <map>
#include <string>
#include <vector>

namespace allocfn::test {

/// Source text, in which `$name` stands for an alternative of that rule. A rule
/// with a capital letter has the same text throughout one wrapper, and `$Self`
/// is the wrapper's name.
struct Alternative {
  Alternative(const char *Text) : Text(Text) {}
  Alternative(unsigned Weight, const char *Text) : Weight(Weight), Text(Text) {}

  unsigned Weight = 1;
  const char *Text;
};

/// One form of a whole wrapper.
struct Shape {
  const char *Name;
  unsigned Weight;
  const char *ResultType;
  /// Later wrappers may call this one as `$call_JOB`.
  const char *Job;
  const char *Body;
  Language WrittenIn = Language::C;
  /// If set, this stands before the wrapper, and defines hold_$Self and
  /// drop_$Self.
  const char *Counting = nullptr;
};

const std::map<std::string, std::vector<Alternative>> &grammarRules();
const std::vector<Shape> &wrapperShapes();

} // namespace allocfn::test

#endif
