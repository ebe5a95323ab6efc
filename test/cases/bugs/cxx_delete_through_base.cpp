// expect: new-delete-type-mismatch
// asan: caught
// twin: Base *volatile -> Derived *volatile
// Deletes an object through a base class that has no virtual destructor.
struct Base {
  long id;
};
struct Derived : Base {
  long extra[4];
};
int main() {
  Base *volatile object = new Derived;
  delete object; // BUG
  return 0;
}
