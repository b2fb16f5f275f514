#include "Format/YamlTree.h"

#include "Format/Limits.h"
#include "Format/YamlSize.h"
#include "Format/YamlText.h"
#include "Support/Text.h"

#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <sstream>

using namespace llvm;

namespace allocfn::detail {
namespace {

using Shape = YamlNode::Shape;

Position positionOf(const YAML::Mark &Mark) {
  return {static_cast<unsigned>(std::max(Mark.line, 0)) + 1,
          static_cast<unsigned>(std::max(Mark.column, 0)) + 1};
}

/// Thrown to stop yaml-cpp, which offers no other way.
struct Refusal {
  Position At;
  std::string Message;
};

Refusal tooManyValues(Position At) {
  return {At, "the profile is past the limit of " +
                  std::to_string(limits::YamlValues) + " values"};
}

Refusal tooDeep(Position At) {
  return {At, "nested too deeply: the limit is " +
                  std::to_string(limits::YamlDepth) + " levels"};
}

class TreeBuilder final : public YAML::EventHandler {
public:
  explicit TreeBuilder(StringRef Source) : Source(Source) {}

  std::optional<YamlNode> Root;
  /// Where the last value starts, if it is quoted.
  std::optional<Position> FinalQuote;

  void OnDocumentStart(const YAML::Mark &Mark) override {
    if (Root)
      throw Refusal{positionOf(Mark),
                    "a second YAML document starts here, and a profile is one; "
                    "remove the '---', or check the indentation and quotes"};
  }
  void OnDocumentEnd() override {}

  void OnAlias(const YAML::Mark &Mark, YAML::anchor_t) override {
    refuseAlias(Mark);
  }

  void OnNull(const YAML::Mark &Mark, YAML::anchor_t Anchor) override {
    // `size: &n` would pass for an empty value.
    if (Anchor != YAML::NullAnchor)
      refuseAlias(Mark);
    add(Shape::Null, Mark, "?");
  }

  void OnScalar(const YAML::Mark &Mark, const std::string &Tag,
                YAML::anchor_t Anchor, const std::string &Value) override {
    if (Anchor != YAML::NullAnchor)
      refuseAlias(Mark);
    add(Shape::Scalar, Mark, Tag).Text = Value;
    if (Tag == "!")
      FinalQuote = positionOf(Mark);
  }

  void OnSequenceStart(const YAML::Mark &Mark, const std::string &Tag,
                       YAML::anchor_t,
                       YAML::EmitterStyle::value Style) override {
    open(add(Shape::List, Mark, Tag), Style);
  }
  void OnSequenceEnd() override { Open.pop_back(); }

  void OnMapStart(const YAML::Mark &Mark, const std::string &Tag,
                  YAML::anchor_t, YAML::EmitterStyle::value Style) override {
    open(add(Shape::Map, Mark, Tag), Style);
  }
  void OnMapEnd() override { Open.pop_back(); }

private:
  [[noreturn]] static void refuseAlias(const YAML::Mark &Mark) {
    throw Refusal{positionOf(Mark),
                  "YAML anchors and aliases are not supported; write the value "
                  "out, and quote one that starts with '&' or '*'"};
  }

  YamlNode &add(Shape Kind, const YAML::Mark &Mark, const std::string &Tag) {
    Position At = positionOf(Mark);
    if (Tag != "?" && Tag != "!")
      throw Refusal{At, "YAML tags such as " + inQuotes(Tag) +
                            " are not supported; quote a value that starts "
                            "with '!'"};
    if (++Values > limits::YamlValues)
      throw tooManyValues(At);
    FinalQuote.reset();
    YamlNode &Node =
        Open.empty() ? Root.emplace() : Open.back()->Children.emplace_back();
    Node.Kind = Kind;
    Node.At = At;
    Node.Quoted = Tag == "!";
    Node.Negated = Tag == "!" && Source.substr(Mark.pos, 1) == "!";
    return Node;
  }

  void open(YamlNode &Node, YAML::EmitterStyle::value Style) {
    if (Open.size() == limits::YamlDepth)
      throw tooDeep(Node.At);
    Node.Flow = Style == YAML::EmitterStyle::Flow;
    Open.push_back(&Node);
  }

  StringRef Source;
  std::vector<YamlNode *> Open;
  size_t Values = 0;
};

void checkSize(StringRef Text) {
  // yaml-cpp reads all of a `[...]` or `{...}` before it reports any of it, at
  // some 200 bytes a token, so the tree's own limits would come too late.
  YamlSize Size = measureYaml(Text);
  if (Size.Values > limits::YamlValues || Size.Marks > limits::YamlMarks)
    throw Size.Depth > limits::YamlDepth ? tooDeep({}) : tooManyValues({});
}

void parse(const std::string &Text, TreeBuilder &Builder) {
  std::istringstream Stream(Text);
  YAML::Parser Parser(Stream);
  // The second call is what reveals text that would be dropped.
  if (Parser.HandleNextDocument(Builder))
    Parser.HandleNextDocument(Builder);
}

/// yaml-cpp lets a quote run to the end of a file that ends in a line break,
/// and objects only when something follows that.
bool endsInsideQuote(const std::string &Text) {
  try {
    TreeBuilder Scratch(Text);
    parse(Text + "\n#", Scratch);
  } catch (const YAML::Exception &Fault) {
    return Fault.msg == YAML::ErrorMsg::EOF_IN_SCALAR;
  } catch (const Refusal &) {
    return false;
  }
  return false;
}

constexpr const char *UnclosedQuote = "a quote is opened and never closed";

/// Adds the likely cause to yaml-cpp's terse message.
std::string describe(const YAML::Exception &Fault, StringRef Text) {
  if (Fault.msg == YAML::ErrorMsg::EOF_IN_SCALAR)
    return UnclosedQuote;
  bool HasNoBreakSpace = Text.contains("\xC2\xA0");
  for (int Line = 0; Line < Fault.mark.line; ++Line)
    Text = Text.split('\n').second;
  StringRef Line = Text.split('\n').first;
  std::string Message = "invalid YAML: " + printable(Fault.msg);
  if (Line.drop_back(Line.ltrim().size()).contains('\t'))
    return Message + "; indent with spaces, not tabs";
  if (HasNoBreakSpace)
    return Message +
           "; the file holds a no-break space, which is no space to YAML";
  if (StringRef(Fault.msg).contains("anchor"))
    return Message + "; aliases are not supported, and a value that starts "
                     "with '*' needs quotes";
  return Message + "; check the indentation, and quote a value that holds ': ' "
                   "or starts with one of {[*&!?@%";
}

/// Returns where a Markdown fence stands: at the start of a line, or after
/// nothing but space. An indented one may be part of a description.
std::optional<Position> findFence(StringRef Text) {
  StringRef First = Text.ltrim();
  for (unsigned Line = 1; !Text.empty();
       ++Line, Text = Text.split('\n').second) {
    StringRef Words = Text.ltrim(" \t");
    if ((Words.size() == Text.size() || Words.size() == First.size()) &&
        (Words.take_front(3) == "```" || Words.take_front(3) == "~~~"))
      return Position{Line, 1};
  }
  return std::nullopt;
}

std::optional<YamlNode> readTree(const std::string &Lines, Diagnostics &Diags) {
  auto Report = [&](Position At, const std::string &Message) {
    if (std::optional<Position> Fence = findFence(Lines))
      Diags.error(*Fence, "this line is a Markdown fence, which is no YAML; "
                          "keep only what stands between the fences");
    else
      Diags.error(At, Message);
  };
  TreeBuilder Builder(Lines);
  try {
    checkSize(Lines);
    parse(Lines, Builder);
    if (Builder.FinalQuote && endsInsideQuote(Lines))
      throw Refusal{*Builder.FinalQuote, UnclosedQuote};
    if (!Builder.Root || Builder.Root->Kind == Shape::Null)
      throw Refusal{{}, "the profile is empty; it needs at least 'format: 1'"};
    return std::move(Builder.Root);
  } catch (const Refusal &Fault) {
    Report(Fault.At, Fault.Message);
  } catch (const YAML::Exception &Fault) {
    Report(positionOf(Fault.mark), describe(Fault, Lines));
  } catch (const std::exception &Fault) {
    Diags.error({}, "cannot read the YAML: " + printable(Fault.what()));
  }
  return std::nullopt;
}

} // namespace

std::optional<YamlNode> readYaml(StringRef Bytes, Diagnostics &Diags) {
  if (Bytes.size() > limits::FileBytes) {
    Diags.error({}, "the profile is too large: the size limit is " +
                        Twine(limits::FileBytes >> 20) + " MiB");
    return std::nullopt;
  }
  return readTree(replaceLoneCarriageReturns(separateNegations(toUtf8(Bytes))),
                  Diags);
}

} // namespace allocfn::detail
