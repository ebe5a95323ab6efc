// Calls into libstdc++, whose layouts are part of its ABI.
#include "measure.h"

struct string {
  const char *characters;
  size_t length;
  char small_buffer[16];
};

struct input_stream {
  const void *virtual_table;
  size_t extracted; // gcount()
};

void __scc_libc_between(const char *f, SCC_POINTER(first), size_t last) {
  scc_check_bytes(SCC_SITE(f), SCC_PAIR(first), last - (uintptr_t)first, SCC_READ);
}

void __scc_libc_cxx_string(const char *f, SCC_POINTER(string)) {
  const struct scc_site *site = SCC_SITE(f);
  const struct string *object = string;
  scc_check_bytes(site, SCC_PAIR(string), sizeof *object, SCC_READ);
  if (object && object->characters != object->small_buffer)
    scc_check_bytes(site, (struct scc_pointer){object->characters, object->characters},
                    object->length + 1, SCC_READ);
}

void __scc_libc_cxx_extracted(const char *f, SCC_POINTER(p), size_t stream) {
  scc_check_bytes(SCC_SITE(f), SCC_PAIR(p), ((const struct input_stream *)stream)->extracted,
                  SCC_WRITE);
}
