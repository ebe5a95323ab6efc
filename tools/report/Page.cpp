#include "Page.h"

#include "PageAssets.h"
#include "Rules.h"
#include "SourceLines.h"
#include "Summary.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Base64.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/SHA256.h"

using namespace llvm;
using namespace scc::report;

/// All that comes from a program or its sources goes through here.
static std::string escaped(StringRef Text) {
  std::string Result;
  raw_string_ostream Out(Result);
  printHTMLEscaped(json::isUTF8(Text) ? Text.str() : json::fixUTF8(Text), Out);
  return Result;
}

static std::string fileOf(const Finding &F) {
  const StringRef File = F.At.File.empty() ? F.At.Module : F.At.File;
  return File.empty() ? "(no place)" : projectPathOf(File);
}

namespace {

class PageWriter {
public:
  PageWriter(raw_ostream &Out, ArrayRef<Finding> All, bool HasBaseline)
      : Out(Out), All(All), HasBaseline(HasBaseline) {
    for (const Finding &F : All) {
      ByKind[F.Kind.str()][fileOf(F)].push_back(&F);
      ++KindCounts[F.Kind.str()];
      ++FileCounts[fileOf(F)];
    }
  }

  void write(const Coverage &Checked) {
    const std::string ScriptHash = encodeBase64(SHA256::hash(arrayRefFromStringRef(PageScript)));
    Out << "<!DOCTYPE html>\n<html lang=en><meta charset=utf-8>\n"
        << "<meta http-equiv=Content-Security-Policy content=\"default-src 'none'; "
        << "style-src 'unsafe-inline'; script-src 'sha256-" << ScriptHash << "'\">\n"
        << "<meta name=viewport content=\"width=device-width\">\n"
        << "<title>scc-report: " << counted(All.size(), "finding", "findings") << "</title>\n"
        << "<style>" << PageStyle << "</style>\n<nav>\n"
        << "<input id=search type=search placeholder=Search aria-label=Search>\n";
    if (HasBaseline)
      Out << "<label><input id=only-new type=checkbox> Only new findings</label>\n";
    writeIndex("Kinds", "kind", KindCounts);
    writeIndex("Files", "file", FileCounts);
    Out << "</nav>\n<main>\n";
    writeHeading(Checked);
    for (const auto &[Kind, Files] : ByKind)
      writeKind(Kind, Files);
    Out << "</main>\n<script>" << PageScript << "</script>\n</html>\n";
  }

private:
  using FindingsByFile = std::map<std::string, std::vector<const Finding *>>;

  void writeIndex(StringRef Title, StringRef Name, const std::map<std::string, size_t> &Counts) {
    Out << "<h2>" << Title << "</h2>\n";
    for (const auto &[Value, Count] : Counts)
      Out << formatv("<button name={0} value=\"{1}\">{1} <span>{2}</span></button>\n", Name,
                     escaped(Value), Count);
  }

  void writeHeading(const Coverage &Checked) {
    Out << "<h1>" << counted(All.size(), "finding", "findings");
    if (HasBaseline)
      Out << ", " << count_if(All, [](const Finding &F) { return !F.IsKnown; }) << " new";
    Out << "</h1>\n";
    std::string Text;
    raw_string_ostream Lines(Text);
    printCoverage(Lines, Checked);
    for (StringRef Line : split(StringRef(Text).rtrim(), '\n')) {
      Line.consume_front("scc-report: ");
      Out << "<p class=quiet>" << escaped(Line) << "</p>\n";
    }
  }

  void writeKind(StringRef Kind, const FindingsByFile &Files) {
    const Rule About = ruleFor(Kind);
    Out << formatv("<section data-kind=\"{0}\"><h2>{0}</h2>\n<p class=quiet>{1} {2}</p>\n",
                   escaped(Kind), escaped(About.Meaning), escaped(About.Cure));
    for (const auto &[File, Findings] : Files) {
      Out << formatv("<section data-file=\"{0}\"><h3>{0}</h3>\n", escaped(File));
      for (const Finding *F : Findings)
        writeFinding(*F);
      Out << "</section>\n";
    }
    Out << "</section>\n";
  }

  void writeSource(const Location &At) {
    constexpr unsigned Around = 3;
    constexpr size_t Widest = 200;
    const size_t Last = std::min<size_t>(At.Line + Around, Sources.linesOf(At.File).size());
    if (!At.Line || At.Line > Last)
      return;
    Out << "<pre>";
    for (unsigned Line = std::max(At.Line, Around + 1) - Around; Line <= Last; ++Line)
      Out << formatv(Line == At.Line ? "<mark>{0,7} | {1}</mark>\n" : "{0,7} | {1}\n", Line,
                     escaped(Sources.line(At.File, Line).take_front(Widest)));
    Out << "</pre>\n";
  }

  void writeTests(ArrayRef<StringRef> Tests) {
    constexpr size_t MostShown = 50;
    if (Tests.empty())
      return;
    Out << "<p>Reached by " << counted(Tests.size(), "test", "tests") << ":</p><pre>";
    for (const StringRef Test : Tests.take_front(MostShown))
      Out << escaped(Test) << '\n';
    Out << (Tests.size() > MostShown ? "...\n" : "") << "</pre>\n";
  }

  void writeFinding(const Finding &F) {
    const bool IsNew = HasBaseline && !F.IsKnown;
    Out << "<details" << (IsNew || All.size() == 1 ? " open" : "") << "><summary><span class=quiet>"
        << counted(F.Count, "report", "reports") << "</span>"
        << (IsNew ? "<span class=new>new</span> <b>" : "<b>") << escaped(F.At.Function) << "</b>";
    if (F.At.Line)
      Out << " line " << F.At.Line;
    Out << ": " << escaped(F.Explanation) << "</summary><div>\n";
    writeSource(F.At);
    Out << "<pre>" << escaped(StringRef(F.Text).rtrim()) << "</pre>\n";
    writeTests(F.Tests.getArrayRef());
    Out << "<p class=quiet>In a baseline: <code>" << escaped(F.Identity.line())
        << "</code></p></div></details>\n";
  }

  raw_ostream &Out;
  ArrayRef<Finding> All;
  bool HasBaseline;
  std::map<std::string, FindingsByFile> ByKind;
  std::map<std::string, size_t> KindCounts, FileCounts;
  SourceLines Sources;
};

} // namespace

void scc::report::writePage(raw_ostream &Out, ArrayRef<Finding> Findings, const Coverage &Checked,
                            bool HasBaseline) {
  PageWriter(Out, Findings, HasBaseline).write(Checked);
}
