// However it is spelled, a pointer that is stored as an offset from its holder may lead to another
// object. It is held to that object, and an index that merely lies beside its array may not jump.
// RUN: for level in -O0 -O1 -O2 -Os; do %scc-cxx -w $level %s -o %t && %every-bug %s %t || exit 1; done
#include <cstddef>
#include <cstdint>
#include <cstdlib>

#define APART [[gnu::noinline]]

struct Header {
  int size;
  std::ptrdiff_t offset;
  std::ptrdiff_t getOffset() const { return offset; }
  char *self() { return reinterpret_cast<char *>(this); }
};
struct Link {
  std::ptrdiff_t offset;
  char *get() { return offset == 1 ? nullptr : reinterpret_cast<char *>(this) + offset; }
};
struct Owner {
  Header *header;
  Link links[2];
  std::int64_t offsets[2];
};
struct Buffer {
  char bytes[8];
  std::size_t length;
};

static char *addBytes(void *start, std::ptrdiff_t count) {
  return static_cast<char *>(start) + count;
}

APART char direct(Header *h, long i) {
  return (reinterpret_cast<char *>(h) + h->offset)[i]; // BUG heap-buffer-overflow
}
APART char throughAccessors(Header *h, long i) {
  return (h->self() + h->getOffset())[i]; // BUG heap-buffer-overflow
}
APART char throughVariables(Header *h, long i) {
  std::ptrdiff_t offset = h->offset & ~1L;
  char *bytes = reinterpret_cast<char *>(h);
  if (offset)
    bytes += offset;
  return bytes[i]; // BUG heap-buffer-overflow
}
APART char throughHelper(Header *h, long i) {
  return addBytes(h, h->offset)[i]; // BUG heap-buffer-overflow
}
APART char loadedTwice(Owner *o, long i) {
  return ((char *)o->header + o->header->offset)[i]; // BUG heap-buffer-overflow
}
APART char fromMember(Owner *o, int which, long i) {
  return o->links[which].get()[i]; // BUG heap-buffer-overflow
}
APART char fromTable(Owner *o, int which, long i) {
  return ((char *)o->offsets + o->offsets[which])[i]; // BUG heap-buffer-overflow
}
APART char inOneIndex(Header *h, long i) { return reinterpret_cast<char *>(h)[h->offset + i]; }

APART char indexed(Buffer *b) {
  return b->bytes[b->length]; // BUG heap-buffer-overflow
}
APART char added(Buffer *b) {
  char *bytes = b->bytes;
  return *(bytes + b->length); // BUG heap-buffer-overflow
}
APART char fromOtherHolder(Buffer *b, Buffer *other) {
  return reinterpret_cast<char *>(b)[other->length]; // BUG heap-buffer-overflow
}
Buffer global;
APART char inGlobal() {
  return *(global.bytes + global.length); // BUG global-buffer-overflow
}

// Through integers and a volatile, so that neither object is marked.
static std::ptrdiff_t distance(const void *from, const void *to) {
  volatile std::uintptr_t start = reinterpret_cast<std::uintptr_t>(from);
  return reinterpret_cast<std::uintptr_t>(to) - start;
}

volatile char sink;

int main(int, char **argv) {
  const bool jumps = std::atoi(argv[1]);
  char *text = new char[8](), *neighbour = new char[8]();
  const long i = jumps ? distance(text, neighbour) : 7;
  auto *h = new Header{8, 0};
  h->offset = distance(h, text);
  auto *o = new Owner{h, {}, {}};
  o->links[1].offset = distance(&o->links[1], text);
  o->offsets[1] = distance(o->offsets, text);
  sink = direct(h, i) + throughAccessors(h, i) + throughVariables(h, i) + throughHelper(h, i) +
         loadedTwice(o, i) + fromMember(o, 1, i) + fromTable(o, 1, i) + inOneIndex(h, 7);

  auto *b = new Buffer();
  b->length = jumps ? distance(b, neighbour) : 7;
  global.length = jumps ? distance(&global, neighbour) : 7;
  sink = indexed(b) + added(b) + fromOtherHolder(b, new Buffer(*b)) + inGlobal();
}
