#include "Record.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace scc;

Record Record::parse(StringRef Line) {
  Record R{};
  for (StringRef Field : split(Line, '\t')) {
    std::string &Part = R.Parts.emplace_back();
    while (!Field.empty()) {
      const StringRef Plain = Field.take_until([](char C) { return C == '\\'; });
      Part += Plain;
      Field = Field.drop_front(Plain.size());
      if (Field.size() > 1)
        Part += Field[1] == 't' ? '\t' : Field[1] == 'n' ? '\n' : '\\';
      Field = Field.substr(2);
    }
  }
  return R;
}

uint64_t Record::number(size_t Field) const {
  uint64_t Number = 0;
  return (*this)[Field].getAsInteger(10, Number) ? 0 : Number;
}

raw_ostream &scc::operator<<(raw_ostream &Out, const Record &R) {
  ListSeparator Tab("\t");
  for (const std::string &Part : R.Parts) {
    Out << Tab;
    for (const char &C : Part)
      Out << (C == '\t' ? "\\t" : C == '\n' ? "\\n" : C == '\\' ? "\\\\" : StringRef(&C, 1));
  }
  return Out << '\n';
}

std::string scc::inModule(StringRef Module, uint64_t Offset) {
  return Module.empty() ? "(<unknown module>)" : formatv("({0}+{1:x})", Module, Offset).str();
}

std::string scc::wordsOf(const Record &Line) {
  return Line[2].str() + (Line[3].empty() ? "" : " " + inModule(Line[3], Line.number(4)));
}

std::string scc::plainFrame(const Record &Frame, unsigned Number) {
  return formatv("    #{0} {1:x}  {2}", Number, Frame.number(1),
                 inModule(Frame[2], Frame.number(3)))
             .str() +
         (Frame[4].empty() ? "" : " (BuildId: " + Frame[4].str() + ")");
}
