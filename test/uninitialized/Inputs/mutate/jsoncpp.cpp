#include "harness.h"

#include <fstream>
#include <json/json.h>

void parse(const char *path, const unsigned char *data, size_t size) {
  std::ifstream file(path);
  Json::Value root;
  std::string errors;
  const bool IsValid = Json::parseFromStream(Json::CharReaderBuilder(), file, &root, &errors);
  const std::string Text = IsValid ? root.toStyledString() : errors;
  consume(Text.data(), Text.size());
}
