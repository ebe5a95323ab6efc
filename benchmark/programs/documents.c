// Writes a catalogue as XML or JSON and parses it again and again: documents ROUNDS
// One of EXPAT, LIBXML2 and CJSON is defined, to choose the library.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef CJSON
#define OPENING "["
#define ITEM                                                                                       \
  "{\"id\":%d,\"name\":\"Part \\\"%x\\\"\",\"price\":%d.5,\"tags\":[\"new\",\"size %d\",null]},\n"
#define CLOSING "{}]"
#else
#define OPENING "<catalogue>"
#define ITEM                                                                                       \
  "<item id='%d'><name>Part &amp; %x</name><price unit='c'>%d</price><tag size='%d'/></item>\n"
#define CLOSING "</catalogue>"
#endif

#if defined(LIBXML2)
#include <libxml/parser.h>
#include <libxml/xpath.h>
static size_t parse(const char *text, int size) {
  xmlDoc *document = xmlReadMemory(text, size, "catalogue.xml", NULL, 0);
  xmlXPathContext *context = xmlXPathNewContext(document);
  xmlXPathObject *found = xmlXPathEval(BAD_CAST "count(/*/item[price > 500]/tag)", context);
  xmlChar *written;
  xmlDocDumpMemory(document, &written, &size);
  size_t sum = (size_t)found->floatval + size;
  xmlFree(written);
  xmlXPathFreeObject(found);
  xmlXPathFreeContext(context);
  xmlFreeDoc(document);
  return sum;
}
#elif defined(CJSON)
#include <cJSON.h>
static size_t parse(const char *text, int size) {
  cJSON *catalogue = cJSON_ParseWithLength(text, size);
  size_t sum = 0;
  for (const cJSON *item = catalogue->child; item; item = item->next)
    sum += cJSON_GetArraySize(cJSON_GetObjectItem(item, "tags"));
  char *written = cJSON_Print(catalogue);
  sum += strlen(written);
  free(written);
  cJSON_Delete(catalogue);
  return sum;
}
#else
#include <expat.h>
static void on_element(void *sum, const char *name, const char **attributes) {
  *(size_t *)sum += strlen(name) + (*attributes ? strlen(attributes[1]) : 0);
}
static size_t parse(const char *text, int size) {
  size_t sum = 0;
  XML_Parser parser = XML_ParserCreate(NULL);
  XML_SetUserData(parser, &sum);
  XML_SetStartElementHandler(parser, on_element);
  sum += XML_Parse(parser, text, size, 1);
  XML_ParserFree(parser);
  return sum;
}
#endif

int main(int argc, char **argv) {
  enum { ITEMS = 20000, ROOM = ITEMS * 128 };
  char *text = malloc(ROOM);
  int size = snprintf(text, ROOM, OPENING);
  for (int id = 0; id < ITEMS; id++)
    size += snprintf(text + size, ROOM - size, ITEM, id, id * 40503, id * 7 % 1000, id % 12);
  size += snprintf(text + size, ROOM - size, CLOSING);
  size_t sum = 0;
  for (long round = strtol(argv[argc - 1], NULL, 10); round > 0; round--)
    sum += parse(text, size);
  printf("%zu\n", sum);
  free(text);
}
