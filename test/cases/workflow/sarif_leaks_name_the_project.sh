#!/bin/sh
# Two leaks at two lines are two results, and each lies in the project, not in libstdc++'s headers.
set -e
report=$(dirname "$CC")/scc-report
cat > leak.cpp <<'END'
#include <cstring>
#include <vector>
std::vector<int> *volatile kept[20];
int main() {
  for (int i = 0; i < 10; i++) {
    std::memset((void *)(kept[i] = new std::vector<int>(500)), 0, sizeof(std::vector<int>));
    std::memset((void *)(kept[10 + i] = new std::vector<int>(50)), 0, sizeof(std::vector<int>));
  }
}
END
"$CXX" -g leak.cpp -o leak
SCC_OPTIONS=detect_leaks=1 "$report" run --sarif out.sarif -- ./leak > /dev/null 2>&1 || true
python3 - <<'END'
import json
places = [r["locations"][0]["physicalLocation"] for r in json.load(open("out.sarif"))["runs"][0]["results"]]
found = sorted((p["artifactLocation"]["uri"], p["region"]["startLine"]) for p in places)
assert found == [("leak.cpp", 6), ("leak.cpp", 7)], found
END
