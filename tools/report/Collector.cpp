#include "Collector.h"

#include "RecordReader.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/ScopedPrinter.h"

#include <cstdlib>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

using namespace llvm;
using namespace scc;
using namespace scc::report;

/// A new one even in a folder that is kept, so that the logs of an earlier run are neither counted
/// nor lost. Its path is absolute, since tests change their folder.
static Expected<std::string> createFolder(StringRef Parent) {
  SmallString<256> Prefix(Parent);
  SmallString<256> Folder;
  if (Parent.empty())
    sys::path::system_temp_directory(/*erasedOnReboot=*/true, Prefix);
  std::error_code Failure =
      Parent.empty() ? std::error_code() : sys::fs::create_directories(Parent);
  if (!Failure)
    Failure = sys::fs::make_absolute(Prefix);
  if (!Failure)
    Failure =
        sys::fs::createUniqueDirectory(Prefix + (Parent.empty() ? "/scc-report" : "/run"), Folder);
  if (Failure)
    return createStringError("cannot create a folder for the logs in '" + Prefix +
                             "': " + Failure.message());
  return Folder.str().str();
}

/// Returns -1 where there can be no socket, as in some sandboxes. The folder still serves.
static int listenForReports() {
  const int Socket = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
  sockaddr_un Address{.sun_family = AF_UNIX, .sun_path = {}};
  auto *Generic = reinterpret_cast<sockaddr *>(&Address);
  socklen_t Size = sizeof Address;
  // Given no name, the kernel picks a free abstract one: a null byte and five hexadecimal digits.
  if (bind(Socket, Generic, sizeof Address.sun_family) || listen(Socket, SOMAXCONN) ||
      getsockname(Socket, Generic, &Size)) {
    errs() << "scc-report: warning: a process that gives up its rights will not be heard: "
           << errnoAsErrorCode().message() << '\n';
    unsetenv("SCC_REPORT_SOCKET");
    return -1;
  }
  setenv("SCC_REPORT_SOCKET", &Address.sun_path[1], /*overwrite=*/1);
  return Socket;
}

Expected<Collector> Collector::open(StringRef Parent, bool KeepsGoing) {
  Expected<std::string> Folder = createFolder(Parent);
  if (!Folder)
    return Folder.takeError();
  setenv("SCC_REPORT_FOLDER", Folder->c_str(), /*overwrite=*/1);
  setenv("SCC_REPORT_KEEP_GOING", KeepsGoing ? "1" : "", /*overwrite=*/1);
  return Collector(std::move(*Folder), listenForReports());
}

static std::string readAndClose(int File) {
  SmallString<0> Text;
  consumeError(sys::fs::readNativeFileToEOF(File, Text));
  close(File);
  return Text.str().str();
}

Error Collector::append(StringRef Name, StringRef Text) const {
  const std::string Path = Folder + "/" + Name.str();
  std::error_code Failure;
  raw_fd_ostream Log(Path, Failure, sys::fs::OF_Append);
  if (Failure)
    return createFileError(Path, Failure);
  Log << Text;
  Log.close();
  Failure = Log.error();
  Log.clear_error();
  return Failure ? createFileError(Path, Failure) : Error::success();
}

Error Collector::add(const Record &R) const {
  return append("run", to_string(RecordReader::header()) + to_string(R));
}

Error Collector::receive() const {
  for (int Sender = 0; (Sender = accept4(Socket, nullptr, nullptr, SOCK_CLOEXEC)) >= 0;) {
    // The sender may be stopped, and must not hold up the others for ever.
    const timeval Patience{.tv_sec = 5, .tv_usec = 0};
    setsockopt(Sender, SOL_SOCKET, SO_RCVTIMEO, &Patience, sizeof Patience);
    const std::string Text = readAndClose(Sender);
    if (!Text.starts_with(RecordReader::Magic))
      continue;
    if (Error Failure = append("report.sent", Text + '\n'))
      return Failure;
  }
  return Error::success();
}

Expected<std::vector<Record>> Collector::sweep() {
  std::vector<Record> Running;
  std::error_code Failure;
  for (sys::fs::directory_iterator Entry(Folder, Failure), End; !Failure && Entry != End;
       Entry.increment(Failure)) {
    if (!sys::path::filename(Entry->path()).starts_with("process."))
      continue;
    const int File = ::open(Entry->path().c_str(), O_RDONLY | O_CLOEXEC);
    const bool HasEnded = flock(File, LOCK_EX | LOCK_NB) == 0;
    const std::string Text = readAndClose(File);
    if (Text.empty()) // The process has yet to take its lock.
      continue;
    if (!HasEnded) {
      Running.push_back(Record::parse(StringRef(Text).split('\n').second.split('\n').first));
      continue;
    }
    if (Error Unwritten = append("processes", withCountsAsText(Text)))
      return Unwritten;
    unlink(Entry->path().c_str());
    ++Ended;
  }
  if (Failure)
    return createFileError(Folder, Failure);
  return Running;
}
