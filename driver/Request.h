// What a command line asks for. Parsing fills a Request in; planning reads nothing else.
#ifndef SCC_DRIVER_REQUEST_H
#define SCC_DRIVER_REQUEST_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/VirtualFileSystem.h"

#include <optional>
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

/// What the -fscc- flags set.
struct Settings {
  Query Asked = Query::None;
  std::string Clang;
  std::string LogFile;
  std::string ReportFolder;
  Strings AllocatorFiles;
  Strings IgnoreLists;
  bool Fields = false;
  bool KeepBitcode = false;
  bool NoContainers = false;
  bool NoMembers = false;
  bool RenderScript = false;
  bool Stats = false;
  bool StrictPointers = false;
  bool SystemHeap = false;
  bool Uninitialized = false;
  bool UnlimitedQuarantine = false;
  bool UseAfterReturn = false;
};

/// What the -fsanitize family comes to.
struct Sanitizers {
  bool Address = false;
  bool AddressTurnedOff = false;
  bool Leak = false;
  bool Memory = false;
  /// -fsanitize-memory-param-retval, -use-after-dtor and -track-origins.
  bool ChecksCalls = false, PoisonsInDestructors = true;
  unsigned TrackOrigins = 0;
  bool RecoversFromMemory = false;
  bool PointerCompare = false, PointerSubtract = false;
  bool UseAfterScope = true;
  /// -fsanitize-address-use-after-return=always, and =runtime, the default.
  bool UseAfterReturn = false, UseAfterReturnByOption = false;
  /// libFuzzer is linked, and with it the C++ library.
  bool Fuzzer = false;
  /// Something is left for clang to do, so it may link a runtime of its own.
  bool ClangRuntime = false;
  Strings IgnoreLists;
};

/// What the linker is told.
struct LinkLine {
  bool Shared = false;
  bool Relocatable = false;
  /// Either of these may keep an executable from exporting our malloc.
  bool HasVersionScript = false;
  bool HidesArchives = false;
  /// --whole-archive is in force where the C++ library is named.
  bool TakesWholeCxxLibrary = false;
  bool IsMold = false;
  bool IsGold = false;
  /// Paths, and libraries as -lNAME.
  Strings Inputs;
  Strings LibraryFolders;
  /// Where in ClangArguments the user first names libc, and the C++ library.
  std::optional<size_t> LibcAt;
  std::optional<size_t> CxxLibraryAt;
};

struct Request {
  Goal Makes = Goal::PassThrough;
  /// The user's arguments in order, less those that only the driver understands.
  Strings ClangArguments;
  Settings Scc;
  Sanitizers Sanitize;
  LinkLine Link;
  /// The configuration files whose flags are among the arguments.
  Strings ConfigFiles;
  /// The value of -o, if any.
  std::string Output;
  std::string Sysroot;

  /// The driver was called by its C++ name.
  bool CxxDriver = false;
  /// Some input goes through LLVM's optimiser, unlike assembly and objects.
  bool HasSource = false;
  /// The input that skips the preprocessor, as `a.i` does, if it is compiled to a file.
  std::string PreprocessedInput;
  bool Freestanding = false;
  /// The code model puts it where no process has memory.
  bool ForKernel = false;
  bool ChoseDebugInfo = false;
  bool SavesTemporaries = false;
  /// Clang would omit frame pointers because it optimises, and not because it was told to.
  bool OmitsFramePointersByDefault = false;
  bool WantsLeafFramePointers = false;
  bool SplitsFunctions = false;

  bool Static = false;
  bool LinksCxxLibrary = false;
  /// Clang adds libc to the link.
  bool DefaultLibc = true;
};

/// What besides its words decides the meaning of a command line.
struct Surroundings {
  /// The clang that runs unless the line names another. Configuration files may lie beside it.
  llvm::StringRef Clang;
  llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> Files;
};

llvm::Expected<Request> parseRequest(llvm::StringRef ProgramName,
                                     llvm::ArrayRef<const char *> Arguments,
                                     const Surroundings &Around);

} // namespace scc::driver

#endif
