#include "harness.h"

#include "expat.h"

#include <string.h>

static void on_text(void *context, const char *text, int size) { consume(text, size); }

static void on_start(void *context, const char *name, const char **attributes) {
  for (consume(name, strlen(name)); *attributes; attributes++)
    consume(*attributes, strlen(*attributes));
}

void parse(const char *path, const unsigned char *data, size_t size) {
  XML_Parser parser = XML_ParserCreateNS(0, '|');
  XML_SetHashSalt(parser, 1); // MSan does not see arc4random_buf write one.
  XML_SetStartElementHandler(parser, on_start);
  XML_SetCharacterDataHandler(parser, on_text);
  for (size_t at = 0; at < size; at += 100)
    XML_Parse(parser, (const char *)data + at, size - at < 100 ? size - at : 100, at + 100 >= size);
  consume(&(long){XML_GetCurrentLineNumber(parser)}, sizeof(long));
  XML_ParserFree(parser);
}
