// A libFuzzer target for the profile loader, and so for the parsers of
// declarations and expressions. utils/fuzz builds and runs it.

#include "Support/Compat.h"
#include "Support/Text.h"
#include "allocfn/Recognizer.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/DataLayout.h"

using namespace llvm;

extern "C" int LLVMFuzzerTestOneInput(const char *Data, size_t Size) {
  allocfn::Config C;
  std::string Faults = toString(C.addText({Data, Size}, "fuzz.yaml"));
  // Whatever the input holds, each error is one line of text that says where.
  if (!Faults.empty())
    for (StringRef Line : split(Faults, '\n'))
      if (!allocfn::compat::startsWith(Line, "fuzz.yaml:") ||
          allocfn::detail::printable(Line) != Line)
        abort();

  // Whatever is accepted can be used.
  if (Faults.empty()) {
    allocfn::Recognizer R(Triple("x86_64-linux-gnu"), DataLayout(""), C);
    for (const allocfn::HeapFunction &E : R.entries())
      if (E.family().empty() || E.symbol().empty())
        abort();
  }
  return 0;
}
