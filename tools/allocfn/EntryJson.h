// The keys of an entry as JSON, for `scan` and `list`.

#ifndef ALLOCFN_TOOL_ENTRYJSON_H
#define ALLOCFN_TOOL_ENTRYJSON_H

#include "allocfn/HeapCall.h"

#include "llvm/Support/JSON.h"

#include <vector>

namespace allocfn::tool {

class EntryJson {
public:
  explicit EntryJson(const HeapFunction &Function);

  /// There must be a field \p Key.
  const llvm::json::Value &get(llvm::StringRef Key) const;

  /// Replaces the field \p Key, or adds it at the end.
  void set(llvm::StringRef Key, llvm::json::Value Value);

  /// Moves the formula under \p Key to \p FormulaKey, and puts \p Number in its
  /// place.
  void evaluate(llvm::StringRef Key, llvm::StringRef FormulaKey,
                std::optional<uint64_t> Number);

  /// Writes the fields named in \p First in that order, and then the others.
  void write(llvm::json::OStream &Json,
             llvm::ArrayRef<llvm::StringRef> First) const;

private:
  std::vector<std::pair<llvm::StringRef, llvm::json::Value>> Fields;
};

} // namespace allocfn::tool

#endif
