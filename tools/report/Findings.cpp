#include "Findings.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace scc::report;

/// Keeps its texts. A log has no statements, so they are looked up here.
void Findings::complete(Location &Where) {
  for (StringRef *Text : {&Where.File, &Where.Function, &Where.Module})
    *Text = Texts.save(*Text);
  if (Where.Source.Hash || !Where.Line)
    return;
  const auto [Local, IsNew] = LocalPaths.try_emplace(Where.File);
  if (IsNew && nearnessOf(Where) != Nearness::InSystem)
    Local->second = localPathOf(Where.File);
  Where.Source = Sources.statementAt(Local->second, Where.Line, Where.Column);
}

/// The same fault in a library is another bug for each of its callers, so both are named.
static std::string placeOf(const Report &R, const Blame &B, Location At) {
  if (R.Kind == LeakKind)
    At.Column = 0;
  if (R.Kind == LeakKind || !B.Site || nearnessOf(At) >= nearnessOf(*B.Site))
    return describe(At);
  return describe(*B.Site) + (B.Site->File.empty() ? "" : " from " + describe(At));
}

Finding Findings::describeFirst(const Report &R, const Blame &B, Fingerprint Identity) {
  Finding F;
  F.Identity = std::move(Identity);
  F.Kind = Texts.save(R.Kind);
  F.Weakness = Texts.save(R.Weakness);
  F.Explanation = Texts.save(R.Explanation);
  F.Stack = R.Stack;
  if (B.Site)
    F.At = *nearestOf({B.Site, R.Stack.data() + R.Stack.size()});
  // Where the object was made is better than no file at all.
  if (const Location *Made = nearestOf(R.Origin); F.At.File.empty() && Made && !Made->File.empty())
    F.At = *Made;
  F.Place = Texts.save(placeOf(R, B, F.At));
  if (F.Identity.Origin != "-")
    F.Provenance = Texts.save(B.Origin ? describe(*B.Origin) : "'" + R.Object.str() + "'");
  F.Narrowest = Suppression(R, B);
  return F;
}

void Findings::add(Report R) {
  for (Location &Frame : concat<Location>(R.Stack, R.Origin))
    complete(Frame);
  R.Object = Texts.save(R.Object);
  const Blame B = blameOf(R);
  Fingerprint Identity = Fingerprint::of(R, B);
  // Within a run, the line can stand in for a statement that is not known.
  std::string Key = Identity.line();
  if (B.Site && !Identity.Statement && R.Kind != "stack-overflow")
    Key += utostr(B.Site->File.empty() ? B.Site->Offset : B.Site->Line);
  const auto [Number, IsNew] = Numbers.try_emplace(Key, All.size());
  if (IsNew)
    OnFirst(All.emplace_back(describeFirst(R, B, std::move(Identity))), R);
  Finding &F = All[Number->second];
  ++F.Count;
  F.Narrowest.widen(Suppression(R, B));
  if (!R.Test.empty())
    F.Tests.insert(Texts.save(R.Test));
}

ArrayRef<Finding> Findings::sorted() {
  std::ranges::sort(All, [](const Finding &A, const Finding &B) {
    return std::tie(A.IsKnown, B.Count, A.Place, A.Kind, A.Provenance) <
           std::tie(B.IsKnown, A.Count, B.Place, B.Kind, B.Provenance);
  });
  return All;
}
