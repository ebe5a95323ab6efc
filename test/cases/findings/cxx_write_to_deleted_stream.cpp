// expect: heap-use-after-free
// twin: delete log_file; -> ;
// Logs through a stream that has been deleted.
#include <fstream>
std::ofstream *volatile log_file;
int main() {
  log_file = new std::ofstream("/dev/null");
  delete log_file;
  *log_file << "closing down"; // BUG
}
