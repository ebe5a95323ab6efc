#include "Options.h"

using namespace llvm;

namespace scc::options {

cl::list<std::string> Allocators("scc-allocators", cl::desc("File that describes allocators"));
cl::opt<std::string> BuiltInOptions("scc-built-in-options",
                                    cl::desc("The program's default SCC_OPTIONS"));
cl::opt<bool> EagerChecks("scc-eager-checks",
                          cl::desc("Passing or returning a scalar is a use of it"));
cl::opt<std::string> Explain("scc-explain", cl::desc("Where the program finds scc-explain"));
cl::opt<bool> Fields("scc-fields", cl::desc("Bound pointers by the array member they came from"));
cl::opt<bool> Freestanding("scc-freestanding", cl::desc("Also work without the runtime"));
cl::opt<HeapKind> Heap("scc-heap", cl::desc("Whose malloc the program uses"),
                       cl::init(HeapKind::Runtime),
                       cl::values(clEnumValN(HeapKind::Runtime, "own", "The runtime's"),
                                  clEnumValN(HeapKind::System, "system", "The program's")));
cl::list<std::string> IgnoreLists("scc-ignorelist", cl::desc("File of code to leave unchecked"));
cl::opt<std::string> KeepBitcode("scc-keep-bitcode",
                                 cl::desc("Prefix, or folder with a final slash, for the bitcode"));
cl::opt<bool> NoContainers("scc-no-containers", cl::desc("Let a container's index pass its size"));
cl::opt<bool> NoMembers("scc-no-members", cl::desc("Let a subscript leave its array member"));
cl::opt<bool> PointerCompare("scc-pointer-compare", cl::desc("Check pointers that are compared"));
cl::opt<bool> PointerSubtract("scc-pointer-subtract",
                              cl::desc("Check pointers that are subtracted"));
cl::opt<bool> RenderScript("scc-renderscript", cl::desc("Retarget RenderScript bitcode"));
cl::opt<bool> ReplaceAsan("scc-replace-asan", cl::desc("Stand in for -fsanitize=address"));
cl::opt<bool> Stats("scc-stats", cl::desc("Print how many checks were emitted and saved"));
cl::opt<bool> StrictPointers("scc-strict-pointers",
                             cl::desc("Report pointers that escape from outside their object"));
cl::opt<unsigned> TrackOrigins("scc-track-origins", cl::desc("As -fsanitize-memory-track-origins"));
cl::opt<bool> Uninitialized("scc-uninitialized",
                            cl::desc("Report the use of a value that was never written"));
cl::opt<bool> UseAfterReturn("scc-use-after-return",
                             cl::desc("Keep dead locals dead after their stack is reused"));
cl::opt<bool> UseAfterReturnByOption("scc-use-after-return-by-option",
                                     cl::desc("The same, unless a run-time option turns it off"));

} // namespace scc::options
