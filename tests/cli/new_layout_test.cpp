// The files and the names of a project that `brctile new` writes.

#include <map>

#include "../support/command.hpp"
#include "new/files.hpp"
#include "text.hpp"

namespace new_layout {
namespace {

using Files = std::map<std::string, std::string>;

Files files_for(const std::vector<std::pair<std::string, std::string>>& options) {
  Files files;
  for (const cli::File& file : cli::project_files(cli::describe_project("Op", options))) {
    files[file.path] = file.text;
  }
  return files;
}

/// The path of the file that `includer` means by a relative name.
std::string resolved(const std::string& includer, std::string_view name) {
  std::vector<std::string_view> folders = cli::split(includer, '/');
  folders.pop_back();
  while (!folders.empty() && cli::remove_prefix(name, "../")) {
    folders.pop_back();
  }
  std::string path;
  for (const std::string_view folder : folders) {
    path += std::string(folder) + "/";
  }
  return path + std::string(name);
}

}  // namespace

TEST_CASE("The simulator and the checks lie under test/, and find the other headers", "[new]") {
  for (const std::string layout : {"operator", "direct"}) {
    const Files files = files_for({{"inputs", "x"}, {"formula", "x + 1"}, {"layout", layout}});
    const std::string beside_kernel = layout == "operator" ? "op_kernel/brctile/" : "brctile/";
    for (const char* header :
         {"sim/check.hpp", "check/driver.hpp", "text/explain.hpp", "verify.hpp"}) {
      CHECK(files.count(std::string("test/brctile/") + header) == 1);
      CHECK(files.count(beside_kernel + header) == 0);
    }
    int redirected = 0;
    for (const auto& file : files) {
      for (std::string_view line : cli::split(file.second, '\n')) {
        if (cli::starts_with(file.first, "test/brctile/") &&
            cli::remove_prefix(line, "#include \"") &&
            (test::contains(std::string(line), ".hpp") || cli::starts_with(line, "../"))) {
          const std::string target = resolved(file.first, line.substr(0, line.find('"')));
          CAPTURE(file.first, target);
          CHECK(files.count(target) == 1);
          redirected += cli::starts_with(target, beside_kernel) ? 1 : 0;
        }
      }
    }
    CHECK(redirected > 0);
  }
}

TEST_CASE("A project names its tiling data by its formula", "[new]") {
  const std::string direct =
      files_for({{"inputs", "x"}, {"formula", "x"}, {"layout", "direct"}}).at("op.asc");
  CHECK(test::contains(direct, "using OpTilingData = brctile::device::TilingFor<op_formula>;"));
  CHECK(test::contains(direct, "brctile::make_tiling_for<op_formula>(plan)"));
  CHECK(test::contains(files_for({{"inputs", "x"}, {"formula", "x"}}).at("op_kernel/op_tiling.h"),
                       "brctile::device::TilingFor<op_formula> plan;"));
}

TEST_CASE("A parameter may have a capital, or the name of a function that is not called", "[new]") {
  const Files files =
      files_for({{"inputs", "cos,sin,A_log,D"}, {"formula", "cos * acos(sin) + exp(A_log) * D"}});
  CHECK(test::contains(files.at("op_kernel/op_formula.h"),
                       "return cos * acos(sin) + exp(A_log) * D;"));
  CHECK(test::contains(files.at("op_kernel/op.cpp"), "DTYPE_A_LOG"));
  CHECK_THROWS_WITH(
      files_for({{"inputs", "bit_and"}, {"dtypes", "int32"}, {"formula", "bit_and & 1"}}),
      "'bit_and' is also a function that the formula's reference calls; choose another name");
  CHECK_THROWS_AS(files_for({{"inputs", "EOF"}, {"formula", "EOF"}}), cli::BadInput);
  CHECK_THROWS_AS(files_for({{"inputs", "inf"}, {"formula", "inf"}}), cli::BadInput);
}

TEST_CASE("An attribute keeps its type and its value", "[new]") {
  const auto with = [](const char* attributes) {
    return files_for({{"inputs", "x"}, {"attributes", attributes}, {"formula", "x * a"}});
  };
  CHECK(test::contains(with("a:bool=False").at("op_host/op.cpp"),
                       "Attr(\"a\").AttrType(OPTIONAL).Bool(false);"));
  CHECK(test::contains(with("a:bool").at("test/cases.hpp"), "constexpr bool a_in_test = true;"));
  CHECK(test::contains(with("a").at("test/cases.hpp"), "constexpr float a_in_test = 0.375F;"));
  CHECK(test::contains(with("a=0").at("op_host/op.cpp"), ".Float(0.0F);"));
  CHECK_THROWS_WITH(with("a=1e-50"),
                    "--attributes: '1e-50' is too small for a float, which would make it 0");
}

}  // namespace new_layout
