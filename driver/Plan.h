// Turns a request into the one clang command that fulfils it. Planning touches no file.
#ifndef SCC_DRIVER_PLAN_H
#define SCC_DRIVER_PLAN_H

#include "Request.h"

namespace scc::driver {

/// Where the parts of the toolchain are.
struct Installation {
  std::string Clang;
  std::string LibraryDir;
  std::string ProgramDir;
  /// Such as "-19" where the plugins are for another clang than the default.
  std::string PluginSuffix;

  std::string path(llvm::StringRef Part) const { return LibraryDir + "/" + Part.str(); }
  std::string passPlugin() const { return path("scc-passes" + PluginSuffix + ".so"); }
  std::string explainer() const { return ProgramDir + "/scc-explain"; }
  std::string frontendPlugin() const { return path("scc-frontend" + PluginSuffix + ".so"); }
};

struct Plan {
  std::string Program;
  Strings Arguments;
  /// The parts of the installation that the command reads.
  Strings Parts;
  /// The user's files that the plugin reads.
  Strings PluginInputs;
  /// Every file but the sources that shapes the compiled code.
  Strings Influences;
  /// Clang will write objects to a temporary folder, and link them from there.
  bool MakesTemporaries = false;
};

/// UnderCache says that a compiler cache runs us, and must learn of every file that shapes the code.
llvm::Expected<Plan> makePlan(const Request &R, const Installation &Install, bool UnderCache);

/// The archives that a link of the requested kind gets, in link order.
Strings runtimeArchives(const Request &R, const Installation &Install);

} // namespace scc::driver

#endif
