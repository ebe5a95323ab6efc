// Writes findings as SARIF 2.1.0, which code-scanning services read.
#include "Findings.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace scc::report;

static std::string text(StringRef Bytes) {
  return json::isUTF8(Bytes) ? Bytes.str() : json::fixUTF8(Bytes);
}

/// Services match a file to the repository by its path from the root, taken to be where we run.
static std::string uriOf(StringRef File) {
  SmallString<256> Path(File);
  SmallString<256> Root;
  sys::path::remove_dots(Path, /*remove_dot_dot=*/true);
  StringRef Rest = Path;
  if (!sys::fs::current_path(Root))
    Rest.consume_front((Root + "/").str());
  std::string Uri = Rest.starts_with("/") ? "file://" : "";
  for (const char C : Rest)
    Uri += isAlnum(C) || StringRef("/-._~").contains(C) ? std::string(1, C)
                                                        : "%" + toHex(StringRef(&C, 1));
  return Uri;
}

static json::Object describe(const Location &Where) {
  json::Object Described;
  if (!Where.Function.empty())
    Described["logicalLocations"] =
        json::Array{json::Object{{"fullyQualifiedName", text(Where.Function)}}};
  if (Where.Line == 0)
    return Described;
  json::Object Region{{"startLine", Where.Line}};
  if (Where.Column)
    Region["startColumn"] = Where.Column;
  Described["physicalLocation"] =
      json::Object{{"artifactLocation", json::Object{{"uri", uriOf(Where.File)}}},
                   {"region", std::move(Region)}};
  return Described;
}

static json::Object describe(const Finding &F) {
  json::Array Frames;
  for (const Location &Frame : F.Stack)
    Frames.push_back(json::Object{{"location", describe(Frame)}});
  return json::Object{{"ruleId", text(F.Kind)},
                      {"level", "error"},
                      {"message", json::Object{{"text", text(F.Kind + ": " + F.Explanation)}}},
                      {"locations", json::Array{describe(F.At)}},
                      {"stacks", json::Array{json::Object{{"frames", std::move(Frames)}}}},
                      {"occurrenceCount", F.Count}};
}

void scc::report::writeSarif(raw_ostream &Out, ArrayRef<Finding> Findings) {
  MapVector<StringRef, json::Array> TagsOfKind;
  json::Array Results;
  for (const Finding &F : Findings) {
    json::Array &Tags = TagsOfKind[F.Kind];
    const json::Value Tag = text("external/cwe/" + StringRef(F.Weakness).lower());
    if (!F.Weakness.empty() && !is_contained(Tags, Tag))
      Tags.push_back(Tag);
    Results.push_back(describe(F));
  }
  json::Array Rules;
  for (auto &[Kind, Tags] : TagsOfKind)
    Rules.push_back(
        json::Object{{"id", text(Kind)}, {"properties", json::Object{{"tags", std::move(Tags)}}}});

  json::Object Tool{{"name", "scc-clang"}, {"version", SCC_VERSION}, {"rules", std::move(Rules)}};
  json::Object Run{{"tool", json::Object{{"driver", std::move(Tool)}}},
                   {"results", std::move(Results)}};
  const json::Value Log = json::Object{{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"},
                                       {"version", "2.1.0"},
                                       {"runs", json::Array{std::move(Run)}}};
  Out << formatv("{0:2}\n", Log);
}
