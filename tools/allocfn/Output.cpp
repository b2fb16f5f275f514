#include "Output.h"

#include "Support/Text.h"

#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;

namespace allocfn::tool {

void printError(const Twine &Message) {
  outs().flush();
  WithColor::error(errs(), "allocfn") << Message << "\n";
}

void printWarning(const Twine &Message) {
  outs().flush();
  WithColor::warning(errs(), "allocfn") << Message << "\n";
}

Progress::Progress() : Wanted(sys::Process::StandardErrIsDisplayed()) {}

void Progress::show(const Twine &Text) {
  if (!Wanted)
    return;
  hide();
  outs().flush();
  errs() << Text.str();
  Shown = true;
}

void Progress::hide() {
  if (std::exchange(Shown, false))
    errs() << "\r\033[K";
}

void printTable(const std::vector<std::vector<std::string>> &Rows) {
  // One long mangled name should not push every row to the right.
  constexpr size_t WidestColumn = 32;
  std::vector<size_t> Widths;
  for (const auto &Row : Rows) {
    Widths.resize(std::max(Widths.size(), Row.size()));
    for (size_t I = 0; I < Row.size(); ++I)
      Widths[I] = std::max(Widths[I], std::min(Row[I].size(), WidestColumn));
  }
  for (const auto &Row : Rows) {
    for (size_t I = 0; I + 1 < Row.size(); ++I)
      outs() << left_justify(Row[I], Widths[I]) << "  ";
    outs() << Row.back() << "\n";
  }
}

void printJsonLine(raw_ostream &Out,
                   function_ref<void(json::OStream &)> WriteFields) {
  SmallString<1024> Line;
  raw_svector_ostream Stream(Line);
  json::OStream Json(Stream);
  Json.object([&] { WriteFields(Json); });
  // LLVM has escaped the C0 controls. Any other is inside a string.
  for (StringRef Rest = Line; !Rest.empty();) {
    StringRef Part =
        Rest.take_while([](unsigned char Byte) { return Byte < 0x7F; });
    UTF32 C = ' ';
    if (Part.empty()) {
      const UTF8 *Next = Rest.bytes_begin();
      convertUTF8Sequence(&Next, Rest.bytes_end(), &C, strictConversion);
      Part = Rest.take_front(std::max<size_t>(1, Next - Rest.bytes_begin()));
    }
    if (detail::isControl(C))
      Out << "\\u" << format_hex_no_prefix(C, 4);
    else
      Out << Part;
    Rest = Rest.drop_front(Part.size());
  }
  Out << "\n";
}

json::Value jsonText(StringRef Bytes) {
  return json::isUTF8(Bytes) ? Bytes.str() : json::fixUTF8(Bytes);
}

} // namespace allocfn::tool
