// Where the checked processes of a run leave their reports. Each appends to a file in the folder that
// SCC_REPORT_FOLDER names. One that cannot, as after setuid or chroot, sends the text to the socket
// that SCC_REPORT_SOCKET names, which is abstract and so needs no path and no permission.
#ifndef SCC_REPORT_COLLECTOR_H
#define SCC_REPORT_COLLECTOR_H

#include "llvm/Support/Error.h"

namespace scc::report {

class Collector {
public:
  /// Makes a new folder in \p Parent, or among the temporary files, and sets both variables.
  static llvm::Expected<Collector> open(llvm::StringRef Parent);

  [[nodiscard]] const std::string &folder() const { return Folder; }
  /// Is readable when there is something to receive.
  [[nodiscard]] int socket() const { return Socket; }

  /// Moves what has been sent into the folder.
  llvm::Error receive() const;

private:
  Collector(std::string Folder, int Socket) : Folder(std::move(Folder)), Socket(Socket) {}

  std::string Folder;
  int Socket;
};

} // namespace scc::report

#endif
