"""Tells lit where the tests and the tools are."""

import os
import shlex
import shutil
import sys

import lit.formats

config.name = "scc-clang"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".c", ".cpp", ".ll", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = os.path.join(config.source_dir, "test")
config.test_exec_root = os.path.join(config.build_dir, "test")

bin_dir = os.path.join(config.build_dir, "bin")
lib_dir = os.path.join(config.build_dir, "lib", "scc-clang")
# conda-forge keeps FileCheck and its kin apart.
test_tools_dir = os.path.join(config.llvm_bin_dir, os.pardir, "libexec", "llvm")
config.environment["PATH"] = os.pathsep.join(
    [bin_dir, config.llvm_bin_dir, test_tools_dir, os.environ["PATH"]]
)
# For a test of a library or a tool that conda/environment.yml does not bring, or brings in another
# version. conda-forge's clang also cannot write a precompiled header with -o, or link a static PIE.
if not os.path.isdir(os.path.join(config.llvm_bin_dir, os.pardir, "conda-meta")):
    config.available_features.add("debian")
config.environment["CC"] = os.path.join(bin_dir, "scc-clang")
config.environment["CXX"] = os.path.join(bin_dir, "scc-clang++")
config.environment["PLAIN_CC"] = config.clang
config.environment["PLAIN_CXX"] = config.clangxx
# `REQUIRES: cargo` is for a test of a tool that not every system has.
for tool in ("cargo", "clang-14", "gfortran", "javac", "node"):
    if shutil.which(tool):
        config.available_features.add(tool)
if os.path.exists("/usr/include/sqlite3.h"):
    config.available_features.add("system-sqlite")
# `REQUIRES: llvm-22+` is for a test of what older versions lack, or write in another way.
for version in range(20, config.llvm_version + 1):
    config.available_features.add(f"llvm-{version}+")
# rustup keeps its toolchains where these say.
for name in ("RUSTUP_HOME", "CARGO_HOME"):
    if name in os.environ:
        config.environment[name] = os.environ[name]
# For the download of a source package.
for name in ("HOME", "http_proxy", "https_proxy", "no_proxy"):
    if name in os.environ:
        config.environment[name] = os.environ[name]

plugin = shlex.quote(os.path.join(lib_dir, "scc-passes.so"))
frontend = shlex.quote(os.path.join(lib_dir, "scc-frontend.so"))
# Longer names come first, since lit substitutes in order.
config.substitutions += [
    ("%scc-cxx", shlex.quote(os.path.join(bin_dir, "scc-clang++"))),
    ("%scc-cc", shlex.quote(os.path.join(bin_dir, "scc-clang"))),
    ("%scc-opt", f"opt -load-pass-plugin={plugin}"),
    ("%scc-plugins", f"-fplugin={frontend} -fplugin={plugin} -fpass-plugin={plugin}"),
    ("%clang-cxx", config.clangxx),
    ("%clang-cc", config.clang),
    ("%build", shlex.quote(config.build_dir)),
    ("%root", shlex.quote(config.source_dir)),
    (
        "%every-bug",
        shlex.join([sys.executable, os.path.join(config.test_source_root, "every_bug.py")]),
    ),
    # Runs a command that must stop with a report, which goes to stdout for FileCheck.
    ("%reports", """sh -c '"$@" 2>&1; test $? = 86' reports"""),
]
