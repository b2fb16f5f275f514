// The constant data that tells the runtime about a module's sites and entries.

#ifndef ALLOCFN_TRACE_TRACETABLE_H
#define ALLOCFN_TRACE_TRACETABLE_H

#include "Trace/Trace.h"
#include "Trace/TraceAbi.h"

#include "llvm/ADT/StringSet.h"

#include <array>
#include <map>

namespace llvm {
class IRBuilderBase;
} // namespace llvm

namespace allocfn::detail {

/// Emits a call of one of the functions in TraceAbi.h. A \p Result of null is
/// void.
llvm::Value *callTraceRuntime(llvm::StringRef Name,
                              llvm::ArrayRef<llvm::Value *> Arguments,
                              llvm::IRBuilderBase &Builder,
                              llvm::Type *Result = nullptr);

class TraceTable {
public:
  TraceTable(llvm::Module &M, const Recognizer &R);

  /// Returns the module's TraceModule, as a pointer to bytes.
  llvm::Constant *address() const;

  /// Returns the number of a new site. \p Flags are TraceSiteFlags.
  uint32_t addSite(const HeapCall &Heap, uint32_t Flags);

  /// Writes the data, and the constructor and destructor that announce it.
  void finish();

private:
  uint32_t addText(llvm::StringRef Words);
  uint32_t addEntry(const HeapFunction &Heap);
  llvm::Constant *addGlobal(llvm::Constant *Value, llvm::StringRef Name);
  llvm::Function *addCaller(llvm::StringRef Callee,
                            llvm::ArrayRef<llvm::Value *> Arguments);

  llvm::Module &M;
  llvm::GlobalVariable *Descriptor;
  std::vector<HeapFunction> InForce;
  llvm::StringSet<> FamiliesWithReset, FamiliesThatStay;

  std::string Text;
  llvm::StringMap<uint32_t> TextOffsets;
  std::map<std::array<uint32_t, 5>, uint32_t> EntryNumbers;
  std::vector<TraceEntryRecord> Entries;
  std::vector<TraceSiteRecord> Sites;
  std::vector<std::string> SharedFamilies;
};

} // namespace allocfn::detail

#endif
