#include "SourceLines.h"

#include "Location.h"

using namespace llvm;
using namespace scc::report;

ArrayRef<StringRef> SourceLines::linesOf(StringRef File) {
  const auto [Entry, IsNew] = Files.try_emplace(File);
  Contents &Known = Entry->second;
  if (!IsNew)
    return Known.Lines;
  if (auto Text = MemoryBuffer::getFile(localPathOf(File))) {
    Known.Text = std::move(*Text);
    const StringRef Bytes = Known.Text->getBuffer();
    Bytes.split(Known.Lines, Bytes.contains('\n') ? '\n' : '\r');
  }
  return Known.Lines;
}

StringRef SourceLines::line(StringRef File, unsigned Number) {
  const ArrayRef<StringRef> Lines = linesOf(File);
  return Number && Number <= Lines.size() ? Lines[Number - 1].rtrim() : "";
}
