// What a command line asks for. Parsing fills a Request in; planning reads nothing else.
#ifndef SCC_DRIVER_REQUEST_H
#define SCC_DRIVER_REQUEST_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

#include <string>
#include <vector>

namespace scc::driver {

using Strings = std::vector<std::string>;

/// The last thing that clang will do.
enum class Goal {
  /// A query, or a line that clang will reject: it must see the line as the user wrote it.
  PassThrough,
  Preprocess,
  /// Anything else that stops short of the linker.
  Compile,
  PartialLink,
  SharedLibrary,
  Executable,
};

/// A question that the driver answers without clang.
enum class Query { None, Help, PrintPlugin, PrintRuntime };

/// What the driver's own flags set.
struct Settings {
  Query Asked = Query::None;
  std::string Clang;
  std::string LogFile;
  Strings AllocatorFiles;
  Strings IgnoreLists;
  bool Fields = false;
  bool KeepBitcode = false;
  bool RenderScript = false;
  bool Stats = false;
  bool StrictPointers = false;
  bool SystemHeap = false;
  bool UnlimitedQuarantine = false;
  bool UseAfterReturn = false;
};

/// What the -fsanitize family comes to.
struct Sanitizers {
  bool Address = false;
  bool AddressTurnedOff = false;
  bool Leak = false;
  bool UseAfterScope = true;
  bool UseAfterReturn = false;
  /// libFuzzer is linked, and with it the C++ library.
  bool Fuzzer = false;
  /// Something is left for clang to do, so it may link a runtime of its own.
  bool ClangRuntime = false;
  Strings IgnoreLists;
};

struct Request {
  Goal Makes = Goal::PassThrough;
  /// The user's arguments in order, less those that only the driver understands.
  Strings ClangArguments;
  Settings Own;
  Sanitizers Sanitize;
  /// The value of -o, if any.
  std::string Output;

  /// The driver was called by its C++ name.
  bool CxxDriver = false;
  /// Some input goes through LLVM's optimiser, unlike assembly and objects.
  bool HasSource = false;
  bool Freestanding = false;
  bool ChoseDebugInfo = false;
  bool SavesTemporaries = false;
  /// Clang would omit frame pointers because it optimises, and not because it was told to.
  bool OmitsFramePointersByDefault = false;
  bool WantsLeafFramePointers = false;
  bool SplitsFunctions = false;

  bool Shared = false;
  bool Static = false;
  bool LinksCxxLibrary = false;
  /// Clang adds libc to the link.
  bool DefaultLibc = true;
  /// The user adds libc to the link.
  bool NamesLibc = false;
};

/// Reads a command line whose response files are already expanded. Touches no file.
llvm::Expected<Request> parseRequest(llvm::StringRef ProgramName,
                                     llvm::ArrayRef<const char *> Arguments);

} // namespace scc::driver

#endif
