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

TEST_CASE("Each header lies in one folder of a project, and finds the others", "[new]") {
  const char* const homes[][3] = {
      {"operator", "op_kernel/", "op_host/"}, {"direct", "", ""}, {"torch", "csrc/", "csrc/"}};
  for (const auto& home : homes) {
    const Files files = files_for({{"inputs", "x"}, {"formula", "x + 1"}, {"layout", home[0]}});
    const auto folders_of = [&](const std::string& header) {
      std::string folders;
      for (const char* folder : {"", "op_kernel/", "op_host/", "csrc/", "test/"}) {
        folders +=
            files.count(folder + ("brctile/" + header)) != 0 ? folder + std::string(";") : "";
      }
      return folders;
    };
    CHECK(folders_of("device/kernel.hpp") == home[1] + std::string(";"));
    CHECK(folders_of("planner/flow.hpp") == home[2] + std::string(";"));
    CHECK(folders_of("sim/check.hpp") == "test/;");
    CHECK(folders_of("pytorch.hpp") == (home[0] == std::string("torch") ? "csrc/;" : ""));
    for (const auto& file : files) {
      for (std::string_view line : cli::split(file.second, '\n')) {
        if (test::contains(file.first, "brctile/") && cli::remove_prefix(line, "#include \"") &&
            (test::contains(std::string(line), ".hpp") || cli::starts_with(line, "../"))) {
          const std::string target = resolved(file.first, line.substr(0, line.find('"')));
          CAPTURE(file.first, target);
          CHECK(files.count(target) == 1);
          // CANN compiles a copy of this folder alone.
          CHECK((!cli::starts_with(file.first, "op_kernel/") ||
                 cli::starts_with(target, "op_kernel/")));
        }
      }
    }
  }
}

TEST_CASE("The package has the operator's name, unless it is given one", "[new]") {
  const cli::GivenOptions options{{"inputs", "x"}, {"formula", "x"}};
  CHECK(test::contains(files_for(options).at("CMakeLists.txt"), "set(package_name op)"));
  CHECK(test::contains(
      files_for({options[0], options[1], {"package", "team_ops"}}).at("CMakeLists.txt"),
      "set(package_name team_ops)"));
}

TEST_CASE("A binding takes the inputs, the scalars, a table and the attributes", "[new]") {
  const Files files = files_for({{"layout", "torch"},
                                 {"attributes", "n:int,on:bool=true"},
                                 {"scalars", "s"},
                                 {"outputs", "cache[slot]"},
                                 {"inputs", "k,slot:index"},
                                 {"formula", "k * s"}});
  CHECK(test::contains(
      files.at("csrc/op.asc"),
      "op(Tensor k, Tensor slot, Tensor s, Tensor(a3!) cache, int n, bool on=True) -> ()"));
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
      "--formula: 'bit_and' is also a function that the formula's reference calls; choose another "
      "name");
  CHECK_THROWS_AS(files_for({{"inputs", "EOF"}, {"formula", "EOF"}}), cli::BadInput);
  CHECK_THROWS_AS(files_for({{"inputs", "inf"}, {"formula", "inf"}}), cli::BadInput);
}

TEST_CASE("An attribute keeps its type and its value", "[new]") {
  const auto with = [](const char* attributes) {
    return files_for({{"inputs", "x"}, {"attributes", attributes}, {"formula", "x * a"}});
  };
  CHECK(test::contains(with("a:bool=False").at("op_host/op.cpp"),
                       "Attr(\"a\").AttrType(OPTIONAL).Bool(false);"));
  CHECK(test::contains(with("a:bool").at("test/op/cases.hpp"), "constexpr bool a_in_test = true;"));
  CHECK(test::contains(with("a").at("test/op/cases.hpp"), "constexpr float a_in_test = 0.375F;"));
  CHECK(test::contains(with("a=0").at("op_host/op.cpp"), ".Float(0.0F);"));
  CHECK_THROWS_WITH(with("a=1e-50"),
                    "--attributes: '1e-50' is too small for a float, which would make it 0");
}

}  // namespace new_layout
