#include "Support/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"

using namespace llvm;

namespace allocfn::detail {

/// Returns true for Unicode's Bidi_Control, which reorder the text around them.
static bool setsDirection(uint32_t C) {
  return C == 0x61C || C == 0x200E || C == 0x200F ||
         (C >= 0x202A && C <= 0x202E) || (C >= 0x2066 && C <= 0x2069);
}

/// Returns true for the C0 and C1 controls, the line separators, the spaces and
/// joiners of no width, and the noncharacters U+FFFE and U+FFFF.
static bool isNoText(uint32_t C) {
  return C < 0x20 || (C >= 0x7F && C < 0xA0) || (C >= 0x200B && C <= 0x200D) ||
         C == 0x2028 || C == 0x2029 || C == 0xFEFF || C == 0xFFFE ||
         C == 0xFFFF;
}

bool isControl(uint32_t C) { return isNoText(C) || setsDirection(C); }

static std::string escape(StringRef Text, bool (*IsUnsafe)(uint32_t)) {
  std::string Result;
  Result.reserve(Text.size());
  while (!Text.empty()) {
    const UTF8 *Next = Text.bytes_begin();
    UTF32 C = 0;
    bool Valid = convertUTF8Sequence(&Next, Text.bytes_end(), &C,
                                     strictConversion) == conversionOK;
    StringRef Bytes = Text.take_front(Valid ? Next - Text.bytes_begin() : 1);
    if (Valid && !IsUnsafe(C))
      Result += Bytes;
    else
      for (unsigned char Byte : Bytes)
        Result += {'\\', hexdigit(Byte >> 4), hexdigit(Byte & 15)};
    Text = Text.drop_front(Bytes.size());
  }
  return Result;
}

std::string printable(StringRef Text) { return escape(Text, isControl); }

bool isValidName(StringRef Name) { return Name == escape(Name, isNoText); }

std::string oneLine(StringRef Text) {
  SmallVector<StringRef, 16> Words;
  SplitString(Text, Words);
  return printable(join(Words, " "));
}

std::string inQuotes(StringRef Text) {
  constexpr size_t Longest = 200;
  return "'" + printable(Text.take_front(Longest)) +
         (Text.size() > Longest ? "...'" : "'");
}

std::string didYouMean(StringRef Word, ArrayRef<StringRef> Known) {
  constexpr size_t LongestName = 64;
  if (Word.empty() || Word.size() > LongestName)
    return "";
  std::string Lower = Word.lower();
  unsigned Best = std::max<unsigned>(2, Word.size() / 3) + 1;
  StringRef Closest;
  for (StringRef Candidate : Known) {
    unsigned Distance =
        StringRef(Lower).edit_distance(Candidate.lower(), true, Best);
    if (Distance < Best && Distance < Candidate.size()) {
      Best = Distance;
      Closest = Candidate;
    }
  }
  return Closest.empty() ? "" : "; did you mean " + inQuotes(Closest) + "?";
}

std::string expectedOneOf(StringRef Word, ArrayRef<StringRef> Known) {
  return " (expected one of: " + join(Known, ", ") + ")" +
         didYouMean(Word, Known);
}

Error makeError(const Twine &Message) {
  return make_error<StringError>(Message, inconvertibleErrorCode());
}

} // namespace allocfn::detail
