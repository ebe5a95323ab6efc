#include "Summary.h"

#include "Rules.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace scc::report;

std::string scc::report::counted(size_t Count, StringRef One, StringRef Several) {
  return utostr(Count) + " " + (Count == 1 ? One : Several).str();
}

void scc::report::printFindings(raw_ostream &Out, ArrayRef<Finding> Findings) {
  size_t Total = 0;
  StringMap<unsigned> AtPlace;
  for (const Finding &F : Findings) {
    Total += F.Count;
    ++AtPlace[F.Place];
  }
  Out << (Findings.empty() ? "" : "\n") << "scc-report: " << counted(Total, "report", "reports")
      << ", " << Findings.size() << " distinct\n";
  for (const Finding &F : Findings) {
    Out << "  " << F.Count << " x " << F.Kind << ' ' << F.Place;
    if (AtPlace[F.Place] > 1 && !F.Provenance.empty())
      Out << ", by way of " << F.Provenance;
    Out << (F.IsKnown ? " (known)\n" : "\n");
  }
}

void scc::report::printAgainst(raw_ostream &Out, const Baseline &Known, StringRef Path,
                               ArrayRef<Finding> Findings) {
  const size_t Listed = count_if(Findings, [](const Finding &F) { return F.IsKnown; });
  Out << "scc-report: " << Findings.size() - Listed << " new, " << Listed << " known from " << Path
      << '\n';
  const std::vector<Baseline::Entry> Unmet = Known.unmet();
  if (!Unmet.empty())
    Out << "scc-report: "
        << counted(Unmet.size(), "entry no longer occurs", "entries no longer occur") << '\n';
  for (const Baseline::Entry &Each : Unmet)
    Out << "  " << Path << ':' << Each.Line << ": " << Each.Identity.line() << '\n';
}

void scc::report::printCoverage(raw_ostream &Out, const Coverage &Checked) {
  if (const size_t Unused = count(make_second_range(Checked.Suppressions), false))
    Out << "scc-report: " << counted(Unused, "suppression", "suppressions") << " matched nothing\n";
  for (const auto &[Entry, HasMatched] : Checked.Suppressions)
    if (const auto &[File, Line, Text] = Entry; !HasMatched)
      Out << "  " << File << ':' << Line << ": " << Text << '\n';

  if (Checked.Processes)
    Out << "scc-report: " << counted(Checked.Processes, "process", "processes") << " checked\n";
  for (const auto &[Reason, Count] : Checked.GiveUps)
    Out << "  gave up " << Count << " times: " << Reason << ": " << meaningOfGiveUp(Reason) << '\n';
  if (Checked.checkedNothing())
    Out << "scc-report: error: no checked process ran; build with CC=scc-clang and "
           "CXX=scc-clang++, and let the tests keep SCC_REPORT_FOLDER in their environment\n";
  for (const std::string &Warning : Checked.Unchecked)
    Out << "scc-report: error: " << Warning << '\n';
}

void scc::report::printSuppressions(raw_ostream &Out, ArrayRef<Finding> Findings) {
  StringMap<std::set<uint32_t>> StatementsAtSite;
  for (const Finding &F : Findings)
    StatementsAtSite[F.Identity.site()].insert(F.Identity.Statement ? F.Identity.Statement
                                                                    : F.At.Line);
  for (const Finding &F : Findings) {
    Out << "\n# " << F.Kind << ' ' << F.Place << '\n';
    F.Narrowest.print(Out, StatementsAtSite[F.Identity.site()].size() > 1);
  }
}
