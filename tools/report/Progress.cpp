#include "Progress.h"

#include "Summary.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

#include <sys/ioctl.h>
#include <unistd.h>

using namespace llvm;
using namespace scc::report;

/// Only the number of findings is used, so it does no harm to read a report twice.
void Progress::readNewReports() {
  std::error_code Failure;
  for (sys::fs::directory_iterator Entry(Folder, Failure), End; !Failure && Entry != End;
       Entry.increment(Failure)) {
    uint64_t Size = 0;
    if (!sys::path::filename(Entry->path()).starts_with("report.") ||
        sys::fs::file_size(Entry->path(), Size) ||
        std::exchange(Sizes[Entry->path()], Size) == Size)
      continue;
    Coverage Unused;
    consumeError(LogReader(Found, Unused).read(Entry->path()));
  }
}

/// Has the terminal scroll only the rows above. 0 gives the row back.
void Progress::reserveLastRow(unsigned NewRows) {
  if (Rows == NewRows)
    return;
  if (Rows)
    errs() << formatv("\0337\33[r\33[{0};1H\33[K\0338", Rows).str();
  if (NewRows) // The cursor may be in that row.
    errs() << formatv("\33D\0337\33[1;{0}r\0338\33M", NewRows - 1).str();
  Rows = NewRows;
}

void Progress::show(size_t Processes) {
  winsize Window{};
  if (ioctl(STDERR_FILENO, TIOCGWINSZ, &Window))
    return;
  readNewReports();
  const std::string Text = "scc-report: " + counted(Processes, "process", "processes") +
                           " checked, " + counted(Found.size(), "finding", "findings") + " so far";
  const bool HasChanged = std::exchange(Shown, Text) != Text;
  reserveLastRow(errs().has_colors() && Window.ws_row > 2 ? Window.ws_row : 0);
  if (Rows)
    errs() << formatv("\0337\33[{0};1H\33[K\33[7m{1}\33[0m\0338", Rows,
                      StringRef(Text).take_front(Window.ws_col))
                  .str();
  else if (HasChanged)
    errs() << Text + '\n';
}
