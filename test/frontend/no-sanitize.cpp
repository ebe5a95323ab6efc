// Every spelling of no_sanitize("address") exempts its function, and nothing else.
// RUN: %clang-cxx %scc-plugins -std=c++20 -Werror -S -emit-llvm %s -o %t.ll
// RUN: FileCheck %s --implicit-check-not=scc.exempt < %t.ll
#define EXEMPT __attribute__((no_sanitize("address")))

// CHECK-DAG: @exempt_global = {{.*}}, no_sanitize_address
EXEMPT int exempt_global[4];
// CHECK-DAG: @_ZZ6nestedvE6hidden = {{.*}}, no_sanitize_address
// CHECK-DAG: @llvm.global.annotations = appending global [1 x {{.*}} @_Z9annotatedv

// CHECK: Function Attrs: disable_sanitizer_instrumentation
// CHECK-NEXT: define {{.*}} @_Z5plainv
EXEMPT void plain() {}
// CHECK: Function Attrs: disable_sanitizer_instrumentation
// CHECK-NEXT: define {{.*}} @_Z5olderv
__attribute__((no_sanitize_address)) void older() {}
// CHECK: Function Attrs: disable_sanitizer_instrumentation
// CHECK-NEXT: define {{.*}} @_Z6oldestv
__attribute__((no_address_safety_analysis)) void oldest() {}
// CHECK: Function Attrs: disable_sanitizer_instrumentation
// CHECK-NEXT: define {{.*}} @_Z10redeclaredv
[[clang::no_sanitize("undefined", "address")]] void redeclared();
void redeclared() {}
// CHECK: Function Attrs: mustprogress
// CHECK-NEXT: define {{.*}} @_Z15other_sanitizerv
__attribute__((no_sanitize("thread"))) void other_sanitizer() {}
// CHECK: Function Attrs: mustprogress
// CHECK-NEXT: define {{.*}} @_Z9annotatedv
__attribute__((annotate("the program's own"))) void annotated() {}

template <typename T> struct Box {
  EXEMPT Box() {}
  EXEMPT void method() {}
  void checked() {}
};
template <typename T> EXEMPT void generic(T) {}
auto global_lambda = [](int) EXEMPT {};

// CHECK: Function Attrs: mustprogress
// CHECK-NEXT: define {{.*}} @_Z6nestedv
int nested() {
  EXEMPT static int hidden;
  // CHECK: Function Attrs: disable_sanitizer_instrumentation
  // CHECK-NEXT: define {{.*}} @_ZN3BoxIiEC2Ev
  Box<int> box;
  // CHECK: Function Attrs: disable_sanitizer_instrumentation
  // CHECK-NEXT: define {{.*}} @_ZN3BoxIiE6methodEv
  box.method();
  // CHECK: Function Attrs: mustprogress
  // CHECK-NEXT: define {{.*}} @_ZN3BoxIiE7checkedEv
  box.checked();
  // CHECK: Function Attrs: disable_sanitizer_instrumentation
  // CHECK-NEXT: define {{.*}} @_Z7genericIiEvT_
  generic(1);
  // CHECK: Function Attrs: disable_sanitizer_instrumentation
  // CHECK-NEXT: define {{.*}} @"_ZZ6nestedvENK3{{...}}clIiEE
  [](auto) EXEMPT {}(1);
  // CHECK: Function Attrs: disable_sanitizer_instrumentation
  // CHECK-NEXT: define {{.*}} @"_ZNK3{{...}}clEi
  global_lambda(1);
  return hidden;
}
