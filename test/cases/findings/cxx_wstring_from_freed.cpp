// expect: heap-use-after-free
// twin: delete[] buffer; -> ;
// Fills a std::wstring from a wide buffer that was already deleted.
#include <cstdio>
#include <cwchar>
#include <string>

[[gnu::noinline]] wchar_t *widen() { return std::wcscpy(new wchar_t[32], L"a window title"); }

int main() {
  wchar_t *buffer = widen();
  delete[] buffer;
  std::wstring title(buffer, 14); // BUG
  std::printf("%d\n", int(title[0]));
  return 0;
}
