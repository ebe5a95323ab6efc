# rattler-build build --recipe conda/recipe.yaml --channel conda-forge
package:
  name: scc-clang
  version: 0.1.0

source:
  path: ..

build:
  script:
    - export PATH="$PREFIX/bin:$PATH"
    - cmake -S . -B build -G Ninja -DSCC_LLVM=22 -DSCC_BUILD_TESTS=OFF
    - cmake --build build
    - cmake --install build --prefix "$PREFIX"

requirements:
  build:
    - cmake
    - ninja
  # The clang that loads the plugins also builds them.
  host:
    - clangdev 22.1.*
    - clangxx 22.1.*
    - libboost-headers
    - llvmdev 22.1.*
    - sysroot_linux-64 2.34.*
  run:
    - __glibc >=2.34
    - clangxx 22.1.*
    - compiler-rt 22.1.*
    - libllvm22 22.1.*
    - sysroot_linux-64 >=2.34

tests:
  - script:
      - scc-clang examples/jump.c -o jump
      - (./jump 2>&1 || true) | grep 'in set_score'
    files:
      source:
        - examples/jump.c

about:
  summary: A drop-in clang whose programs stop at their first memory error, with a report.
  license: Apache-2.0 WITH LLVM-exception
  license_file: LICENSE
