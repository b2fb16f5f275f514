// The formats that exportEntries writes.

#ifndef ALLOCFN_EXPORT_FORMATS_H
#define ALLOCFN_EXPORT_FORMATS_H

#include "Export/Ownership.h"
#include "Export/SourceFunction.h"

#include <map>

namespace allocfn::detail {

/// What a format says of one function.
struct Rendered {
  /// Each line has the name of the section that it belongs in.
  std::vector<std::pair<std::string, std::string>> Lines;
  /// Why there are no lines, or else which fact they lack.
  llvm::StringRef Loss;
};

/// The text of each section, by its name.
using Sections = std::map<std::string, std::string>;

Rendered renderForCppcheck(const SourceFunction &F, const Ownership &Model);
std::string cppcheckFile(const Sections &All);

Rendered renderForCodeQL(const SourceFunction &F, const Ownership &Model);
std::string codeQLFile(const Sections &All);

} // namespace allocfn::detail

#endif
