# A project's .github/workflows/memory-errors.yml. It runs the tests under scc-clang, and shows each
# report in the repository's Security tab and beside the lines of a pull request.
name: Memory errors
on: [push, pull_request]

permissions:
  actions: read # The upload needs it in a private repository.
  contents: read
  security-events: write

jobs:
  test:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/checkout@v4
        with:
          repository: ${{ vars.SCC_CLANG_REPOSITORY }} # OWNER/NAME of a copy of scc-clang
          path: .scc-clang
      - uses: mamba-org/setup-micromamba@v2
      - name: Build scc-clang
        env:
          SCC_LLVM: 22 # From conda-forge, if apt lacks it.
        run: |
          .scc-clang/dev build
          echo "$PWD/.scc-clang/build/bin" >> "$GITHUB_PATH"
      - name: Build the project
        run: |
          cmake -S . -B build --toolchain "$PWD/.scc-clang/build/share/scc-clang/scc-clang.cmake"
          cmake --build build
      - name: Test
        run: scc-report run --sarif findings.sarif -- ctest --test-dir build
      - uses: github/codeql-action/upload-sarif@v4
        if: ${{ !cancelled() && hashFiles('findings.sarif') != '' }}
        with:
          sarif_file: findings.sarif
