#include "Sarif.h"

#include "Rules.h"
#include "SourceLines.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"

using namespace llvm;
using namespace scc::report;

static std::string text(StringRef Bytes) {
  return json::isUTF8(Bytes) ? Bytes.str() : json::fixUTF8(Bytes);
}

static json::Object message(StringRef Bytes) { return json::Object{{"text", text(Bytes)}}; }

/// Services match a file to the repository by its path from the root.
static std::string uriOf(StringRef File) {
  const std::string Path = projectPathOf(File);
  std::string Uri = Path.starts_with("/") ? "file://" : "";
  for (const char C : Path)
    Uri += isAlnum(C) || StringRef("/-._~").contains(C) ? std::string(1, C)
                                                        : "%" + toHex(StringRef(&C, 1));
  return Uri;
}

/// The compiler counts bytes, and SARIF characters.
static unsigned columnOf(const Location &Where, SourceLines &Sources) {
  const StringRef Before = Sources.line(Where.File, Where.Line).take_front(Where.Column - 1);
  return Where.Column - count_if(Before, [](char C) { return (C & 0xc0) == 0x80; });
}

/// GitHub refuses a whole upload if one result has no file or no line, so both have a last resort.
static json::Object asJson(const Location &Where, SourceLines &Sources) {
  const StringRef File = !Where.File.empty()     ? Where.File
                         : !Where.Module.empty() ? Where.Module
                                                 : "unknown";
  json::Object Region{{"startLine", std::max(Where.Line, 1U)}};
  if (Where.Column)
    Region["startColumn"] = columnOf(Where, Sources);
  json::Object Described{
      {"physicalLocation", json::Object{{"artifactLocation", json::Object{{"uri", uriOf(File)}}},
                                        {"region", std::move(Region)}}}};
  if (!Where.Function.empty())
    Described["logicalLocations"] =
        json::Array{json::Object{{"fullyQualifiedName", text(Where.Function)}}};
  return Described;
}

static json::Object asJson(const Finding &F, bool HasBaseline, SourceLines &Sources) {
  json::Array Frames;
  for (const Location &Frame : F.Stack)
    Frames.push_back(Frame.Line ? json::Object{{"location", asJson(Frame, Sources)}}
                                : json::Object{{"module", text(Frame.Module)}});
  const StringRef Explanation = F.Explanation.empty() ? ruleFor(F.Kind).Meaning : F.Explanation;
  json::Object Result{
      {"ruleId", text(F.Kind)},
      {"level", "error"},
      {"message",
       message((F.Kind + ": " + Explanation).str() +
               (F.Provenance.empty() ? "" : " The object is from " + F.Provenance.str() + "."))},
      {"locations", json::Array{asJson(F.At, Sources)}},
      {"stacks", json::Array{json::Object{{"frames", std::move(Frames)}}}},
      {"partialFingerprints", json::Object{{"sccClang/v1", F.Identity.digest()}}},
      {"occurrenceCount", F.Count}};
  if (HasBaseline)
    Result["baselineState"] = F.IsKnown ? "unchanged" : "new";
  return Result;
}

static json::Array describeRules(ArrayRef<Finding> Findings) {
  MapVector<StringRef, json::Array> TagsOfKind;
  for (const Finding &F : Findings) {
    json::Array &Tags = TagsOfKind[F.Kind];
    const json::Value Tag = text("external/cwe/" + F.Weakness.lower());
    if (!F.Weakness.empty() && !is_contained(Tags, Tag))
      Tags.push_back(Tag);
  }
  json::Array Rules;
  for (auto &[Kind, Tags] : TagsOfKind) {
    const Rule About = ruleFor(Kind);
    Rules.push_back(json::Object{{"id", text(Kind)},
                                 {"shortDescription", message(About.Meaning)},
                                 {"fullDescription", message(About.Meaning)},
                                 {"help", message(About.Cure)},
                                 {"properties", json::Object{{"tags", std::move(Tags)}}}});
  }
  return Rules;
}

/// One result at a time: as a tree, all of them would take many times their size.
void scc::report::writeSarif(raw_ostream &Out, ArrayRef<Finding> Findings, bool HasBaseline) {
  SourceLines Sources;
  json::OStream Json(Out);
  auto WriteRun = [&] {
    Json.attribute("columnKind", "unicodeCodePoints");
    Json.attributeArray("results", [&] {
      for (const Finding &F : Findings)
        Json.value(asJson(F, HasBaseline, Sources));
    });
    json::Object Tool{
        {"name", "scc-clang"}, {"version", SCC_VERSION}, {"rules", describeRules(Findings)}};
    Json.attribute("tool", json::Object{{"driver", std::move(Tool)}});
  };
  Json.object([&] {
    Json.attribute("$schema", "https://json.schemastore.org/sarif-2.1.0.json");
    Json.attributeArray("runs", [&] { Json.object(WriteRun); });
    Json.attribute("version", "2.1.0");
  });
  Out << '\n';
}
