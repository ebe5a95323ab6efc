#include "TextFile.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

Error scc::forEachLine(StringRef Path, function_ref<Error(StringRef, unsigned)> ParseLine) {
  auto File = MemoryBuffer::getFile(Path);
  if (!File)
    return createStringError("cannot read '" + Path + "': " + File.getError().message());

  StringRef Text = (*File)->getBuffer();
  const ArrayRef<char> Bytes(Text.data(), Text.size());
  std::string Converted;
  if (hasUTF16ByteOrderMark(Bytes) && Bytes.size() % 2 == 0 &&
      convertUTF16ToUTF8String(Bytes, Converted))
    Text = Converted;
  Text.consume_front("\xEF\xBB\xBF");

  // Text that is pasted from a web page has no-break spaces.
  const std::string Spaced = join(split(Text, "\xC2\xA0"), " ");
  Text = Spaced;

  const char Separator = Text.contains('\n') ? '\n' : '\r';
  for (unsigned Number = 1; !Text.empty(); ++Number) {
    const auto [Line, Rest] = Text.split(Separator);
    Text = Rest;
    if (Line.trim().empty())
      continue;
    if (Error Problem = Line.contains('\0') ? createStringError("not text; save the file as UTF-8")
                                            : ParseLine(Line.trim(), Number))
      return createStringError(Path + ":" + Twine(Number) + ": " + toString(std::move(Problem)));
  }
  return Error::success();
}
