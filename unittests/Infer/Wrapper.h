// A function for inference to describe and the harness to call.

#ifndef ALLOCFN_UNITTESTS_INFER_WRAPPER_H
#define ALLOCFN_UNITTESTS_INFER_WRAPPER_H

#include "Infer/harness/observation.h"

#include <string>
#include <vector>

namespace allocfn::test {

enum class Language : uint8_t { C, Cxx };

struct Wrapper {
  std::string Name;
  std::string ShapeName;
  std::string ResultType;
  std::vector<Role> Parameters;
  /// The C type of `m`, which may be narrow or signed.
  std::string TypeOfM = "size_t";
  std::string Body;
  /// Either way, it has C's linkage.
  Language WrittenIn = Language::C;
  /// Types and functions of its own, which stand before it.
  std::string Prelude;
  /// The NAME of the functions hold_NAME and drop_NAME that go with its blocks.
  /// Empty if there are none.
  std::string CountedBy;
  /// The indexes of the earlier wrappers that it calls.
  std::vector<unsigned> Callees;

  std::string prototype() const;
  std::string definition() const;
};

const char *parameterName(Role Parameter);

/// Returns the parameters that \p Body names, in the order of Role.
std::vector<Role> parametersUsedBy(const std::string &Body);

} // namespace allocfn::test

#endif
