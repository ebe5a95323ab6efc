#include "Baseline.h"

#include "llvm/ADT/StringExtras.h"

#include <set>

using namespace llvm;
using namespace scc::report;

constexpr StringLiteral BaselineMagic = "scc-baseline";
constexpr StringLiteral BaselineVersion = "3";

Expected<Baseline> Baseline::parse(StringRef Text, StringRef Name) {
  Baseline Known;
  bool HasHeader = false;
  unsigned Number = 0;
  const auto Fail = [&](const Twine &Problem) {
    return createStringError(Name + ":" + Twine(std::max(Number, 1U)) + ": " + Problem);
  };
  while (!Text.empty()) {
    const size_t End = Text.find_first_of("\r\n");
    StringRef Line = Text.take_front(End).split('#').first;
    Text = Text.substr(End).starts_with("\r\n") ? Text.substr(End + 2) : Text.substr(End).substr(1);
    ++Number;
    Line.consume_front("\xef\xbb\xbf");
    Line = Line.trim();
    if (Line.contains('\0'))
      return Fail("not text; save the file as UTF-8");
    if (Line.consume_front(BaselineMagic)) {
      if (Line.ltrim() != BaselineVersion)
        return Fail("format version '" + Line.ltrim() + "' is not one that this scc-report knows");
      HasHeader = true;
    } else if (const std::optional<Fingerprint> Identity = Fingerprint::parse(Line)) {
      Known.BySite[Identity->site()].push_back({*Identity, Number});
    } else if (!Line.empty()) {
      return Fail("expected KIND FILE FUNCTION ORIGIN HASH/HASH, not '" + Line.take_front(200) +
                  "'");
    }
  }
  Number = 1;
  if (!HasHeader)
    return Fail("expected '" + BaselineMagic + " " + BaselineVersion + "'");
  return Known;
}

void Baseline::write(raw_ostream &Out, ArrayRef<Finding> Findings) {
  std::set<std::string> Lines;
  for (const Finding &F : Findings)
    Lines.insert(F.Identity.line());
  Out << BaselineMagic << ' ' << BaselineVersion << '\n'
      << "# Known findings, for `scc-report --baseline`. Delete a line when its bug is fixed.\n";
  for (const std::string &Line : Lines)
    Out << Line << '\n';
}

bool Baseline::meet(const Fingerprint &Found) {
  bool Any = false;
  for (Entry &Each : BySite[Found.site()])
    if (Each.Identity.matches(Found))
      Any = Each.WasMet = true;
  return Any;
}

std::vector<Baseline::Entry> Baseline::unmet() const {
  std::vector<Entry> Unmet;
  for (const auto &Site : BySite)
    copy_if(Site.second, std::back_inserter(Unmet), [](const Entry &Each) { return !Each.WasMet; });
  std::ranges::sort(Unmet, {}, &Entry::Line);
  return Unmet;
}
