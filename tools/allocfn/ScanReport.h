// The parent's half of `allocfn scan`: it receives the workers' records, prints
// the calls, and sums them up.

#ifndef ALLOCFN_TOOL_SCANREPORT_H
#define ALLOCFN_TOOL_SCANREPORT_H

#include "Commands.h"

#include "llvm/ADT/StringSet.h"

#include <array>
#include <map>

namespace allocfn::tool {

/// The kinds of record that a worker sends, and the data of each.
enum ScanRecord : char {
  /// None. A module has been read.
  ModuleRead = 'R',
  /// The name of a function that the module defines for other modules.
  Definition = 'D',
  /// One of these precedes the calls of a function, and holds its name. Other
  /// modules may have copies of an inline function, unless its name is empty.
  InlineFunction = 'I',
  OrdinaryFunction = 'O',
  /// The text or JSON of one call.
  Line = 'L',
  /// These two follow a Line that advises a library: the callee's name, and the
  /// line to print instead if some input defines that callee.
  AdvisedCallee = 'A',
  LineIfDefined = 'l',
  /// An identified call: its kind as one byte, then its family.
  MatchedCall = 'M',
  UnmatchedCall = 'U',
  AssumedCall = 'a',
  /// None. An identified call in a function that has an entry itself.
  CallInAllocator = 'i',
  /// None.
  NearMiss = 'N',
  /// The slot of an indirect call that has no entry and may be an allocation.
  UnknownHook = 'H',
  /// A profile that has an entry in force for some module.
  ProfileApplies = 'P',
  /// A symbol of the user's, which the module does or does not declare.
  SymbolMet = 'S',
  SymbolMissed = 's',
};

class ScanReport {
public:
  void receive(ScanRecord Record, llvm::StringRef Data);

  /// Prints the lines that had to wait for the last input, and the summary.
  void finish(const Options &Opts) const;

private:
  void startFunction(llvm::StringRef Name, bool IsInline);
  void receiveCall(ScanRecord Record, llvm::StringRef Data);
  void printReadyLines();
  void printFamilies() const;
  void printTotals() const;
  void printUnusedEntries(const Options &Opts) const;
  void printAdvice() const;

  struct PendingLine {
    std::string Text;
    std::string AdvisedCallee;
    std::string TextIfDefined;
  };

  std::vector<PendingLine> Pending;
  /// A pending line advises a library, so it and all later ones must wait.
  bool Waiting = false;
  llvm::StringSet<> Defined;

  /// For each function so far: whether its first copy was inline.
  llvm::StringMap<bool> Functions;
  /// The present function is a copy of one that has been shown.
  bool InCopy = false;

  std::map<std::string, std::array<size_t, 5>> Families;
  std::map<std::string, bool> Symbols;
  llvm::StringSet<> Applying;
  size_t Modules = 0;
  size_t Matched = 0;
  size_t Unmatched = 0;
  /// These are also counted in Unmatched.
  size_t Assumed = 0;
  size_t NearMisses = 0;
  size_t InAllocators = 0;
  size_t InCopies = 0;
  std::map<std::string, size_t> UnknownHooks;
};

} // namespace allocfn::tool

#endif
