// A profile in the format of another analyzer.

#ifndef ALLOCFN_EXPORT_H
#define ALLOCFN_EXPORT_H

#include "allocfn/Config.h"

#include <cstdint>
#include <string>
#include <vector>

namespace llvm {
class Triple;
} // namespace llvm

namespace allocfn {

enum class ExportFormat : uint8_t { Cppcheck = 0, CodeQL = 1 };

struct Exported {
  std::string Text;
  /// One printable line for each entry or fact that the format cannot hold.
  std::vector<std::string> LeftOut;
};

/// Returns the entries that \p C adds to those that \p Target has anyway.
Exported exportEntries(const Config &C, const llvm::Triple &Target,
                       ExportFormat Format);

} // namespace allocfn

#endif
