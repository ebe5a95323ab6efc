#include "text_file.h"

#include "base/sys.h"
#include "draft.h"
#include "shared/metadata.h"

#include <fcntl.h>
#include <string.h>

char *scc_read_text_file(const char *path, const char **problem) {
  enum { LARGEST = 16 << 20 };
  char *text = scc_workspace.draft.bytes;
  size_t length = 0;
  long file = scc_syscall(SYS_open, path, O_RDONLY | O_CLOEXEC), count = file;
  while (file >= 0 && (count = scc_syscall(SYS_read, file, text + length, LARGEST - length)) > 0)
    length += (size_t)count;
  if (file >= 0)
    scc_syscall(SYS_close, file);
  text[length] = 0;
  if (count >= 0 && length < LARGEST && scc_length(text) == length)
    return scc_keep_text(text + (scc_starts_with(text, "\xef\xbb\xbf") ? 3 : 0));
  *problem = count < 0           ? strerrordesc_np((int)-count)
             : length == LARGEST ? "it has 16 MiB or more"
                                 : "not text; save the file as UTF-8";
  return 0;
}
