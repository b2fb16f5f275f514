#include "Format/YamlText.h"

#include "Format/Keys.h"
#include "Support/Compat.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/SwapByteOrder.h"

#include <vector>

using namespace llvm;

namespace allocfn::detail {

/// \p Convert is one of LLVM's functions that convert to UTF-8.
template <typename Unit, typename Converter>
static std::string convert(StringRef Bytes, bool BigEndian, Converter Convert) {
  std::vector<Unit> Units(Bytes.size() / sizeof(Unit));
  std::copy_n(Bytes.begin(), Units.size() * sizeof(Unit),
              reinterpret_cast<char *>(Units.data()));
  if (BigEndian != sys::IsBigEndianHost)
    for (Unit &Next : Units)
      sys::swapByteOrder(Next);
  std::vector<UTF8> Text(Units.size() * UNI_MAX_UTF8_BYTES_PER_CODE_POINT);
  const Unit *In = Units.data();
  UTF8 *Out = Text.data();
  Convert(&In, In + Units.size(), &Out, Out + Text.size(), lenientConversion);
  return {Text.data(), Out};
}

std::string toUtf8(StringRef Bytes) {
  // YAML's rule: a text starts with a byte order mark or an ASCII character.
  auto IsZero = [&](size_t I) { return I < Bytes.size() && Bytes[I] == 0; };
  bool Big = IsZero(0) || compat::startsWith(Bytes, "\xFE\xFF");
  bool Little = IsZero(1) || compat::startsWith(Bytes, "\xFF\xFE");
  std::string Text;
  if (!Big && !Little)
    Text = Bytes.str();
  else if (Big ? IsZero(1) : IsZero(2) && IsZero(3))
    Text = convert<UTF32>(Bytes, Big, ConvertUTF32toUTF8);
  else
    Text = convert<UTF16>(Bytes, Big, ConvertUTF16toUTF8);
  return compat::startsWith(Text, "\xEF\xBB\xBF") ? Text.substr(3) : Text;
}

/// Returns true if \p Line is empty, is indented, or has YAML's punctuation
/// where a comment, a list element, a bracket or a key has it.
static bool mayBeLineOfYaml(StringRef Line) {
  StringRef Words = Line.trim();
  return Words.empty() || compat::startsWith(Line, "  ") ||
         StringRef("#-.[]{}\"").contains(Words.front()) ||
         Words.back() == ':' || Words.contains(": ") || Words.contains(":\t");
}

std::string replaceLoneCarriageReturns(std::string Text) {
  bool HasLineFeeds = StringRef(Text).contains('\n');
  for (size_t I = 0; I < Text.size(); ++I) {
    if (Text[I] != '\r' || Text[I + 1] == '\n')
      continue;
    StringRef Next = StringRef(Text).substr(I + 1).take_until(
        [](char C) { return C == '\r' || C == '\n'; });
    Text[I] = !HasLineFeeds || mayBeLineOfYaml(Next) ? '\n' : ' ';
  }
  return Text;
}

std::string separateNegations(StringRef Text) {
  const KeyList Keys = conditionKeys();
  std::string Result;
  while (!Text.empty()) {
    StringRef Before = Text.take_until([](char C) { return C == '!'; });
    Result += Text.take_front(Before.size() + 1);
    Text = Text.substr(Before.size() + 1);
    Before = Before.rtrim();
    if (Text.empty() ||
        !(isAlpha(Text[0]) || StringRef("_(").contains(Text[0])) ||
        !Before.consume_back(":"))
      continue;
    if (any_of(Keys, [&](StringRef Key) {
          return compat::endsWith(Before.rtrim(" \"'"), Key);
        }))
      Result += ' ';
  }
  return Result;
}

} // namespace allocfn::detail
