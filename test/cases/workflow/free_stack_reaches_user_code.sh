#!/bin/sh
# At -O0 a free lies under many frames of libstdc++. "freed by" still reaches the program.
set -eu
cat > owner.cpp <<'END'
#include <map>
#include <string>
#include <vector>
struct Config {
  std::map<std::string, std::vector<std::string>> values;
};
const char *first_value() {
  Config config;
  config.values["key"].push_back(std::string(40, 'x'));
  return config.values["key"][0].c_str();
}
int main() { return *first_value(); }
END
$CXX -std=c++20 -g -O0 -fsanitize=address owner.cpp -o owner
./owner > log 2>&1 || true
sed -n '/^freed by/,/allocated by/p' log | grep -q owner.cpp ||
  { echo "no frame of the program under 'freed by'"; exit 1; }
