// Correct programs write structs to files, padding and all, and -fscc-uninitialized must not blame that.
// Only the source shows that `write(fd, entry, size)` is given structs. So the pointer is passed through a
// function whose name lists their padding, and which the pass note-padding takes away again.
#ifndef SCC_FRONTEND_PADDING_H
#define SCC_FRONTEND_PADDING_H

namespace clang {
class FunctionDecl;
} // namespace clang

namespace scc {

void notePaddingIn(clang::FunctionDecl &Function);

} // namespace scc

#endif
