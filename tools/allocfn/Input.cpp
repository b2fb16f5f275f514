#include "Input.h"

#include "Containers.h"
#include "Crash.h"
#include "Support/Compat.h"
#include "Support/Text.h"
#include "WrongInput.h"

#include "llvm/AsmParser/Parser.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Object/Archive.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/SourceMgr.h"

#include <map>

using namespace llvm;

namespace allocfn::tool {
namespace {

using detail::makeError;
using detail::printable;

const std::string ThisLLVM = "LLVM " + std::to_string(compat::LLVMMajor);

/// Returns a sentence if \p Bitcode comes from a newer LLVM, or else nothing.
std::string newerProducer(MemoryBufferRef Bitcode) {
  auto Producer = expectedToOptional(getBitcodeProducerString(Bitcode));
  StringRef Version = Producer ? StringRef(*Producer) : "";
  unsigned Major = 0;
  if (!Version.consume_front("LLVM") || Version.consumeInteger(10, Major) ||
      Major <= compat::LLVMMajor)
    return "";
  return "the bitcode is from LLVM " + std::to_string(Major) +
         ", which is newer than the " + ThisLLVM +
         " that this allocfn was built with";
}

/// LLVM takes a member's size on trust, even where the archive ends before it.
Expected<MemoryBufferRef> contentsOf(const object::Archive::Child &Child) {
  Expected<MemoryBufferRef> Member = Child.getMemoryBufferRef();
  const object::Archive &Whole = *Child.getParent();
  if (Member && !Whole.isThin() &&
      Member->getBufferEnd() > Whole.getData().end())
    return makeError("the archive is truncated: it ends within " +
                     Member->getBufferIdentifier());
  return Member;
}

struct OwnedModule {
  LLVMContext Context;
  std::unique_ptr<Module> M;
};

/// Destroys the previous module, and returns the place for the next. A worker
/// ends after its last module, and so need not spend the time to destroy that.
OwnedModule &nextModule() {
  static OwnedModule *Latest = nullptr;
  delete Latest;
  return *(Latest = new OwnedModule);
}

class Reader {
public:
  Reader(StringRef Target, Report &Findings, function_ref<void(Module &)> Visit)
      : Target(Target), Findings(Findings), Visit(Visit) {}

  void read(StringRef Path) {
    auto File = MemoryBuffer::getFileOrSTDIN(Path);
    if (File)
      read({(*File)->getBuffer(), Path});
    else
      report(Path, errorCodeToError(File.getError()));
  }

  void read(MemoryBufferRef File) {
    report(File.getBufferIdentifier(), readFile(File));
  }

private:
  void report(StringRef Name, Error Fault) {
    if (Fault)
      Findings.error(printable(Name) + ": " +
                     printable(llvm::toString(std::move(Fault))));
  }

  Error readFile(MemoryBufferRef File) {
    noteInputSize(File.getBufferSize());
    file_magic Magic = identify_magic(File.getBuffer());
    if (Magic == file_magic::archive)
      return readArchive(File);
    if (Magic != file_magic::bitcode && !File.getBuffer().contains('\0'))
      return readText(File);
    if (Magic == file_magic::unknown)
      return makeError(
          "not IR in UTF-8 text, bitcode, an object or an archive");
    Expected<Payload> Found = findBitcode(File);
    if (!Found)
      return Found.takeError();
    if (Found->Bitcode.empty())
      return makeError(explainLack(Found->Why, File));
    return readBitcode({Found->Bitcode, File.getBufferIdentifier()});
  }

  Error readArchive(MemoryBufferRef File) {
    auto Archive = object::Archive::create(File);
    if (!Archive)
      return Archive.takeError();
    unsigned Members = 0;
    std::map<Lack, unsigned> Skipped;
    Error Fault = Error::success();
    for (const object::Archive::Child &Child : (*Archive)->children(Fault)) {
      Expected<MemoryBufferRef> Member = contentsOf(Child);
      if (!Member) {
        report(File.getBufferIdentifier(), Member.takeError());
        continue;
      }
      if (holdsNoCode(Member->getBufferIdentifier()))
        continue;
      ++Members;
      std::string Name = (File.getBufferIdentifier() + "(" +
                          Member->getBufferIdentifier() + ")")
                             .str();
      noteInputSize(Member->getBufferSize());
      Expected<Payload> Found = findBitcode(*Member);
      if (Found && Found->Bitcode.empty())
        ++Skipped[Found->Why];
      else
        report(Name,
               Found ? readBitcode({Found->Bitcode, Name}) : Found.takeError());
    }
    if (Fault)
      return Fault;
    return reportSkipped(File.getBufferIdentifier(), Members, Skipped);
  }

  Error reportSkipped(StringRef Archive, unsigned Members,
                      const std::map<Lack, unsigned> &Skipped) {
    unsigned Total = 0;
    for (auto [Why, Count] : Skipped)
      Total += Count;
    if (Total == Members) {
      Lack Why = Skipped.empty() ? Lack::NativeCode : Skipped.rbegin()->first;
      return makeError("the archive holds no bitcode; " + adviceOnMembers(Why));
    }
    for (auto [Why, Count] : Skipped)
      Findings.warning(printable(Archive) + ": " + Twine(Count) + " of " +
                       Twine(Members) +
                       " members hold no bitcode and were skipped" +
                       (Why >= Lack::Rust ? "; " + adviceOnMembers(Why) : ""));
    return Error::success();
  }

  Error readBitcode(MemoryBufferRef Bitcode) {
    for (StringRef Rest = Bitcode.getBuffer(); !Rest.empty();) {
      if (identify_magic(Rest) != file_magic::bitcode)
        return makeError("invalid bitcode: its last " + Twine(Rest.size()) +
                         " bytes are something else");
      if (Error Fault = readBitcodeFile(
              {takeBitcodeFile(Rest), Bitcode.getBufferIdentifier()}))
        return Fault;
    }
    return Error::success();
  }

  Error readBitcodeFile(MemoryBufferRef Bitcode) {
    std::string Newer = newerProducer(Bitcode);
    // The parent shows this if the reader crashes.
    if (!Newer.empty())
      errs() << Newer << "\n";
    auto Explain = [&](Error Fault) {
      return makeError((Newer.empty() ? "invalid bitcode" : Newer) + ": " +
                       llvm::toString(std::move(Fault)));
    };
    Expected<std::vector<BitcodeModule>> Parts = getBitcodeModuleList(Bitcode);
    if (!Parts)
      return Explain(Parts.takeError());
    if (Parts->empty())
      return Explain(makeError("it holds no module"));
    for (BitcodeModule &Part : *Parts) {
      auto &[Context, M] = nextModule();
      if (Error Fault = Part.parseModule(Context).moveInto(M))
        return Explain(std::move(Fault));
      if (Error Fault = accept(*M))
        return Newer.empty() ? std::move(Fault) : Explain(std::move(Fault));
    }
    return Error::success();
  }

  Error readText(MemoryBufferRef File) {
    StringRef Text = File.getBuffer();
    StringRef Name = File.getBufferIdentifier();
    Text.consume_front("\xEF\xBB\xBF");
    // LLVM would read an empty module, but this is what a failed step leaves.
    if (Text.trim().empty())
      return makeError("the file is empty");
    LLVMContext Context;
    SMDiagnostic Fault;
    if (std::unique_ptr<Module> M = parseAssembly({Text, Name}, Fault, Context))
      return accept(*M);
    StringRef Instead = describeText(Name, Text);
    Findings.error(printable(Name) + ":" + Twine(Fault.getLineNo()) + ":" +
                   Twine(Fault.getColumnNo() + 1) + ": " +
                   (Instead.empty()
                        ? printable(Fault.getMessage()) + " (read as IR of " +
                              ThisLLVM + ")"
                        : "expected LLVM IR, but this is " + Instead.str()));
    return Error::success();
  }

  Error accept(Module &M) {
    std::string Faults;
    raw_string_ostream Stream(Faults);
    bool BrokenDebugInfo = false;
    if (verifyModule(M, &Stream, &BrokenDebugInfo))
      return makeError("invalid IR: " + StringRef(Faults).split('\n').first);
    if (BrokenDebugInfo ||
        getDebugMetadataVersionFromModule(M) != DEBUG_METADATA_VERSION)
      StripDebugInfo(M);
    if (!Target.empty())
      compat::setTriple(M, Target);
    BlameScope Ours(Blame::Allocfn);
    Visit(M);
    return Error::success();
  }

  StringRef Target;
  Report &Findings;
  function_ref<void(Module &)> Visit;
};

} // namespace

void leaveVerifyingToUs() {
  constexpr StringRef Name = "disable-auto-upgrade-debug-info";
  if (cl::Option *Flag = cl::getRegisteredOptions().lookup(Name))
    Flag->addOccurrence(0, Name, "true");
}

void readModules(StringRef Path, StringRef Target, Report &Findings,
                 function_ref<void(Module &)> Visit) {
  BlameScope Reading(Blame::Input);
  Reader(Target, Findings, Visit).read(Path);
}

void readModules(MemoryBufferRef File, StringRef Target, Report &Findings,
                 function_ref<void(Module &)> Visit) {
  BlameScope Reading(Blame::Input);
  Reader(Target, Findings, Visit).read(File);
}

static bool holdsBitcode(MemoryBufferRef File) {
  auto Found = expectedToOptional(findBitcode(File));
  return Found && !Found->Bitcode.empty();
}

bool isNativeCode(StringRef Path) {
  BlameScope Reading(Blame::Input);
  auto File = MemoryBuffer::getFile(Path);
  if (!File || identify_magic((*File)->getBuffer()) == file_magic::unknown)
    return false;
  auto Archive = expectedToOptional(object::Archive::create(**File));
  if (!Archive)
    return !holdsBitcode(**File);
  Error Fault = Error::success();
  bool Found = false;
  for (const object::Archive::Child &Child : (*Archive)->children(Fault))
    if (auto Member = expectedToOptional(contentsOf(Child)))
      Found |= holdsBitcode(*Member);
  return !errorToBool(std::move(Fault)) && !Found;
}

} // namespace allocfn::tool
