// Self-relative pointers. A Qt 5 string finds its bytes at `(char *)this + this->offset`, and for
// borrowed bytes that is another object. So such a sum is made a base, like a loaded pointer:
//
//   %offset = load i64, ptr %this.offset
//   %sum = getelementptr i8, ptr %this, i64 %offset
//   %bytes = call ptr asm "", "=r,0"(ptr %sum)           ; inserted, and used in place of %sum
//
// This must precede the optimiser. Afterwards `s->buffer[s->length]` looks the same, and that is an
// index, which has to stay in `s`.
#ifndef SCC_PASSES_SELFRELATIVE_H
#define SCC_PASSES_SELFRELATIVE_H

namespace llvm {
class Module;
} // namespace llvm

namespace scc {

/// Returns how many it found.
unsigned detachSelfRelativePointers(llvm::Module &M);

} // namespace scc

#endif
