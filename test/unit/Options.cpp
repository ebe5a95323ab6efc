// A list of run-time options goes in, and the filled-in struct comes out.
extern "C" {
#include "start/option_table.h"
}

#include <doctest/doctest.h>

#include <set>
#include <string>

/// Each setting as `name=value;`, with `?` for a value whose quote is not closed.
static std::string settingsIn(std::string List) {
  std::string Text;
  char *Rest = List.data();
  for (scc_setting Setting; scc_next_setting(&Rest, &Setting);)
    Text += std::string(Setting.name) + "=" + (Setting.value ? Setting.value : "?") + ";";
  return Text;
}

namespace {
struct Options : scc_options {
  Options() : scc_options() { scc_default_options(this); }
  bool set(const char *Name, const char *Value, bool AsAsan = false) {
    const scc_option *Option = scc_find_option(Name);
    REQUIRE(Option);
    return scc_set_option(this, Option, Value, AsAsan);
  }
  bool setAsAsan(const char *Name, const char *Value) { return set(Name, Value, true); }
};
} // namespace

TEST_CASE("a list is split at colons, commas and space, but not within quotes") {
  CHECK(settingsIn("") == "");
  CHECK(settingsIn(":a=1::b=2,c=3 \td=4\r\n") == "a=1;b=2;c=3;d=4;");
  CHECK(settingsIn(R"(a='x: "y"':b="it's":c=x'y)") == R"(a=x: "y";b=it's;c=x'y;)");
  CHECK(settingsIn("a=:b=x=y:c") == "a=;b=x=y;c=1;");
  CHECK(settingsIn("a='x:b=1") == "a=?;");
  CHECK(settingsIn("# a=1\nb=#2 # c=3\nd=4") == "b=#2;d=4;");
  CHECK(settingsIn("# a=1\rb=2\r") == "b=2;");
}

TEST_CASE("each option has a name, a place and a help text of its own") {
  std::set<std::string> Names;
  std::set<size_t> Offsets;
  for (const scc_option *Option = scc_option_table; *Option->name; ++Option) {
    CAPTURE(Option->name);
    CHECK(Names.insert(Option->name).second);
    CHECK(Offsets.insert(Option->offset).second);
    CHECK(Option->name[sizeof Option->name - 1] == 0);
    CHECK(Option->help[sizeof Option->help - 1] == 0);
  }
}

TEST_CASE("each default for posing is a value that its option takes") {
  for (const scc_option *Option = scc_option_table; *Option->name; ++Option) {
    CAPTURE(Option->name);
    for (const auto &Value : Option->posing) {
      REQUIRE(Value[sizeof Value - 1] == 0);
      CHECK((!*Value || Options().set(Option->name, Value)));
    }
  }
}

TEST_CASE("a switch takes ASan's words and no others") {
  Options O;
  for (const char *On : {"1", "true", "yes"})
    CHECK((O.set("help", "0") && O.set("help", On) && O.help));
  for (const char *Off : {"0", "false", "no"})
    CHECK((O.set("help", "1") && O.set("help", Off) && !O.help));
  for (const char *Neither : {"", "on", "tru", "truer", "1 true"})
    CHECK_FALSE(O.set("help", Neither));
}

TEST_CASE("a number out of range is an error, unless it was written for ASan") {
  Options O;
  for (const char *Bad : {"256", "-1", "", "1x", "99999999999999999999999"})
    CHECK_FALSE(O.set("exitcode", Bad));
  CHECK((O.setAsAsan("exitcode", "-1") && O.exitcode == 255));
  CHECK((O.setAsAsan("exitcode", "+258") && O.exitcode == 2));
  CHECK((O.setAsAsan("quarantine_size_mb", "-1") && O.quarantine_size_mb == 16));
  CHECK((O.setAsAsan("malloc_context_size", "1000") && O.malloc_context_size == 256));
  CHECK((O.set("quarantine_size_mb", "unlimited") && O.quarantine_size_mb == SCC_UNLIMITED));
  CHECK_FALSE(O.setAsAsan("exitcode", "many"));
}

TEST_CASE("any colour that ASan does not know means never") {
  Options O;
  CHECK_FALSE(O.set("color", "0"));
  CHECK((O.setAsAsan("color", "0") && O.color == std::string("never")));
}

TEST_CASE("only some switches have further levels") {
  Options O;
  CHECK((O.set("handle_abort", "exclusive") && O.handle_abort == SCC_EXCLUSIVE));
  CHECK((O.set("detect_leaks", "auto") && O.detect_leaks == SCC_AUTO));
  CHECK_FALSE(O.set("help", "auto"));
}

TEST_CASE("an unknown name has a nearest one, and may ask for what we lack") {
  CHECK_FALSE(scc_find_option("halt_on"));
  CHECK(scc_nearest_option("halt_on_eror")->name == std::string("halt_on_error"));
  CHECK(scc_asks_for_missing_feature("detect_write_exec", "2"));
  CHECK_FALSE(scc_asks_for_missing_feature("detect_write_exec", "0"));
  CHECK_FALSE(scc_asks_for_missing_feature("print_legend", "1"));
}
