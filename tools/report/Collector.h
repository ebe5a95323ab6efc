// Where the checked processes of a run leave their records. Each writes to files in the folder that
// SCC_REPORT_FOLDER names. One that cannot, as after setuid or chroot, sends them to the socket that
// SCC_REPORT_SOCKET names, which is abstract and so needs no path and no permission.
#ifndef SCC_REPORT_COLLECTOR_H
#define SCC_REPORT_COLLECTOR_H

#include "Record.h"

#include "llvm/Support/Error.h"

namespace scc::report {

class Collector {
public:
  /// Makes a new folder in \p Parent, or among the temporary files, and sets the variables.
  static llvm::Expected<Collector> open(llvm::StringRef Parent, bool KeepsGoing);

  [[nodiscard]] const std::string &folder() const { return Folder; }
  /// Is readable when there is something to receive.
  [[nodiscard]] int socket() const { return Socket; }

  /// Moves what has been sent into the folder.
  llvm::Error receive() const;

  /// Each checked process has a file of its own, which is locked while it runs. This moves those that
  /// have ended into one, and returns a `process` record for each of the rest.
  llvm::Expected<std::vector<Record>> sweep();
  [[nodiscard]] size_t endedProcesses() const { return Ended; }

  /// Adds a record of our own.
  llvm::Error add(const Record &R) const;

private:
  llvm::Error append(llvm::StringRef Name, llvm::StringRef Text) const;

  Collector(std::string Folder, int Socket) : Folder(std::move(Folder)), Socket(Socket) {}

  std::string Folder;
  int Socket;
  size_t Ended = 0;
};

} // namespace scc::report

#endif
