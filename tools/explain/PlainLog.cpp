#include "PlainLog.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace scc;

namespace {

/// A line that ends in ` (MODULE+0xOFFSET)`.
struct Located {
  StringRef Words, Module;
  uint64_t Offset = 0;
};

} // namespace

static std::optional<Located> parseLocated(StringRef Line) {
  auto [Words, Location] = Line.split(" (");
  if (Location == "<unknown module>)")
    return Located{Words, "", 0};
  const auto [Module, Number] = Location.rsplit("+0x");
  uint64_t Offset = 0;
  if (!Number.ends_with(")") || Number.drop_back().getAsInteger(16, Offset))
    return std::nullopt;
  return Located{Words, Module, Offset};
}

static void takeLine(StringRef Line, function_ref<void(const Record &)> Take) {
  const auto [Plain, BuildId] = Line.rsplit(" (BuildId: ");
  const std::optional<Located> At = parseLocated(Plain);
  if (!At)
    return Take({"line", "text", Line});
  // As in `    #0 0x55d1c2  (/bin/program+0x11c2)`.
  const auto [Number, Address] = At->Words.trim().split(' ');
  if (uint64_t Value = 0; Number.starts_with("#") && !Address.getAsInteger(0, Value)) {
    if (Number == "#0")
      Take({"stack"});
    return Take({"frame", utostr(Value), At->Module, utostr(At->Offset), BuildId.rtrim(')')});
  }
  const bool IsSummary = Line.starts_with("SUMMARY: ");
  if (At->Module.empty() || !(IsSummary || At->Words.contains(" bytes in ")))
    return Take({"line", "text", Line});
  Take({"line", IsSummary ? "summary" : "usage", At->Words, At->Module, utostr(At->Offset)});
}

void scc::explain::readPlainLog(StringRef Log, function_ref<void(const Record &)> Take) {
  while (!Log.empty()) {
    const StringRef Line = Log.take_until([](char C) { return C == '\n' || C == '\r'; });
    takeLine(Line, Take);
    Log = Log.drop_front(Line.size());
    if (!Log.consume_front("\r\n"))
      Log = Log.substr(1);
  }
}
