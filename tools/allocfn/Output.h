// Helpers for writing to a terminal and to JSON.

#ifndef ALLOCFN_TOOL_OUTPUT_H
#define ALLOCFN_TOOL_OUTPUT_H

#include "llvm/ADT/Twine.h"
#include "llvm/Support/JSON.h"

#include <string>
#include <vector>

namespace allocfn::tool {

void printError(const llvm::Twine &Message);
void printWarning(const llvm::Twine &Message);

/// A line on a terminal that says how far the work has got.
class Progress {
public:
  Progress();
  ~Progress() { hide(); }

  void show(const llvm::Twine &Text);
  /// Must come before any other output.
  void hide();

private:
  bool Wanted;
  bool Shown = false;
};

/// Prints rows in aligned columns.
void printTable(const std::vector<std::vector<std::string>> &Rows);

/// Prints an object on one line. Controls are escaped, even those that JSON
/// allows in a string.
void printJsonLine(llvm::raw_ostream &Out,
                   llvm::function_ref<void(llvm::json::OStream &)> WriteFields);

/// IR names and paths are bytes, and JSON must be UTF-8.
llvm::json::Value jsonText(llvm::StringRef Bytes);

inline llvm::json::Value textOrNull(llvm::StringRef Bytes) {
  return Bytes.empty() ? nullptr : jsonText(Bytes);
}

} // namespace allocfn::tool

#endif
