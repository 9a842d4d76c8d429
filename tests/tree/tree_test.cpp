// Rules about the tree itself: which header may include which, and that the docs are true.

#include <algorithm>
#include <cctype>
#include <map>
#include <regex>
#include <set>

#include "../support/command.hpp"
#include "new/files.hpp"

namespace {

using test::contains;

bool starts_with(const std::string& text, const std::string& start) {
  return text.rfind(start, 0) == 0;
}

/// Paths from the top of the tree.
std::vector<std::string> files_under(const std::string& folder) {
  std::vector<std::string> files;
  for (const std::string& path : test::split(test::read_file(BRCTILE_FILE_LIST), ';')) {
    if (starts_with(path, folder)) {
      files.push_back(path);
    }
  }
  REQUIRE(!files.empty());
  return files;
}

std::string source(const std::string& path) {
  return test::read_file(BRCTILE_SOURCE_DIR "/" + path);
}

std::string resolve(const std::string& from, std::string relative) {
  std::string folder = from.substr(0, from.rfind('/'));
  for (; starts_with(relative, "../"); relative.erase(0, 3)) {
    folder.erase(folder.rfind('/'));
  }
  return folder + "/" + relative;
}

/// The paths of each layer under include/brctile. A layer may include only itself and earlier ones.
const std::regex layers[] = {
    std::regex(R"(base/.*|(version|fixed_list|dtype|error|error_text|verdict)\.hpp)"),
    std::regex("shared/.*"),
    std::regex(
        R"(planner/.*|(problem|options|soc|plan|cost|measures|make_plan|make_tiling_data|broadcast_api|brctile|inspect|stored)\.hpp)"),
    std::regex(R"(formula/.*|(formula|replan)\.hpp)"),
    std::regex("device/.*"),
    std::regex("sim/(?!check).*"),
    std::regex(R"(text/.*|format\.hpp)"),
    std::regex(R"(cann/.*|cann\.hpp)"),
    std::regex(R"(check/.*|sim/check.*|verify\.hpp)"),
    std::regex(R"(pytorch/.*|pytorch\.hpp)")};

int layer_of(const std::string& header) {
  const std::string path = header.substr(std::string("include/brctile/").size());
  const auto* layer =
      std::find_if(std::begin(layers), std::end(layers),
                   [&](const std::regex& paths) { return std::regex_match(path, paths); });
  CAPTURE(header);
  REQUIRE(layer != std::end(layers));
  return static_cast<int>(layer - std::begin(layers));
}

/// Adds all that a header includes, directly or not. A header that is not ours keeps its brackets.
void add_includes(const std::string& header, std::set<std::string>& reached) {
  const std::vector<std::string> lines = test::split(source(header), '\n');
  for (std::size_t i = 1; i < lines.size(); ++i) {
    if (starts_with(lines[i], "#include ")) {
      const std::string name = lines[i].substr(10, lines[i].find_first_of("\">", 10) - 10);
      const bool is_from_cann = name == "kernel_operator.h" || starts_with(name, "tiling/");
      if (lines[i][9] == '<' || (is_from_cann && !contains(header, "/sim/"))) {
        reached.insert("<" + name + ">");
      } else if (reached.insert(resolve(header, name)).second) {
        add_includes(resolve(header, name), reached);
      }
    }
  }
}

std::set<std::string> reached_from(const std::string& header) {
  std::set<std::string> reached;
  add_includes(header, reached);
  return reached;
}

std::string without_spaces(std::string text) {
  text.erase(std::remove_if(text.begin(), text.end(),
                            [](unsigned char c) { return std::isspace(c) != 0; }),
             text.end());
  return text;
}

/// The fenced blocks of one language in the README and the docs.
std::vector<std::string> samples_in(const std::string& language) {
  std::vector<std::string> pages = files_under("docs/");
  pages.emplace_back("README.md");
  std::vector<std::string> samples;
  const std::string fence = "```" + language + "\n";
  for (const std::string& page : pages) {
    const std::string text = source(page);
    for (std::size_t at = text.find(fence); at != std::string::npos; at = text.find(fence, at)) {
      at += fence.size();
      samples.push_back(text.substr(at, text.find("```", at) - at));
    }
  }
  REQUIRE(!samples.empty());
  return samples;
}

}  // namespace

TEST_CASE("Includes are relative, and reach no later layer", "[tree]") {
  const std::vector<std::string> headers = files_under("include/");
  std::map<std::string, int> layer;
  for (const std::string& header : headers) {
    layer[header] = layer_of(header);
  }
  for (const std::string& header : headers) {
    for (const std::string& reached : reached_from(header)) {
      CAPTURE(header, reached);
      CHECK((reached[0] == '<' || (layer.count(reached) == 1 && layer[reached] <= layer[header])));
    }
  }
}

TEST_CASE("Each part depends on no more than it promises", "[tree]") {
  const std::string freestanding = " <cstdint> <type_traits> /version.hpp /base/";
  const std::string small =
      freestanding + " <cstddef> <cstring> <initializer_list> <string_view> <utility>";
  const std::string top = " /brctile/[a-z_]+\\.hpp";
  const std::pair<std::string, std::string> promises[] = {
      {"shared/", freestanding + " /shared/"},
      {"device/", freestanding + " /shared/ /device/ <kernel_operator.h>"},
      {"brctile.hpp", small + top + " /shared/ /planner/"},
      {"cann.hpp", small + top + " <atomic> <new> /shared/ /planner/ /brctile/cann/"},
      // A kernel includes this one, so it has no planner.
      {"formula.hpp", small + " /(dtype|error|fixed_list)\\.hpp /shared/ /formula/"},
      {"format.hpp", " < /base/ /shared/ /planner/ /text/" + top},
      // The simulator knows nothing of plans, and only format.hpp needs fmt.
      {"sim/kernel_operator.h", " <[a-z_.]+> /version.hpp /base/ /shared/ /sim/"},
      {"sim/", " <[a-z_.]+> /brctile/"},
      {"verify.hpp", " <[a-z_.]+> /brctile/"}};
  for (const auto& promise : promises) {
    std::string pattern = promise.second.substr(1);
    std::replace(pattern.begin(), pattern.end(), ' ', '|');
    const std::regex allowed(pattern);
    for (const std::string& header : files_under("include/brctile/" + promise.first)) {
      for (const std::string& reached : reached_from(header)) {
        CAPTURE(header, reached);
        CHECK(std::regex_search(reached, allowed));
      }
    }
  }
}

TEST_CASE("Every code sample in the docs is part of a file that the tests build", "[tree]") {
  std::string built;
  for (const char* folder : {"examples/", "tests/", "include/brctile/formula/"}) {
    for (const std::string& path : files_under(folder)) {
      built += without_spaces(source(path));
    }
  }
  // tests/packaging/new_project.sh builds what the guide's command writes.
  const std::string guide = source("docs/guide.md");
  const std::string formula = "x * sigmoid(gate) + bias";
  REQUIRE(contains(
      guide, "\nbrctile new GatedMix --inputs x,gate,bias --dtypes bfloat16,float32 --formula '" +
                 formula + "'\n"));
  for (const cli::File& file : cli::project_files(cli::describe_project(
           "GatedMix",
           {{"inputs", "x,gate,bias"}, {"dtypes", "bfloat16,float32"}, {"formula", formula}}))) {
    built += contains(file.path, "brctile/") ? "" : without_spaces(file.text);
  }
  for (const char* language : {"cpp", "cmake"}) {
    for (const std::string& sample : samples_in(language)) {
      CAPTURE(sample);
      CHECK(contains(built, without_spaces(sample)));
    }
  }
}

TEST_CASE("Every command in the docs prints the lines that they show", "[tree]") {
  for (const std::string& sample : samples_in("console")) {
    const std::vector<std::string> lines = test::split(sample, '\n');
    std::vector<std::string> words = test::split(lines[0], ' ');
    words.erase(words.begin(), words.begin() + 2);  // The prompt and the program.
    for (std::string& word : words) {               // A shell would remove the quotes.
      word.erase(std::remove(word.begin(), word.end(), '\''), word.end());
    }
    const test::Ran ran = test::command(words);
    for (std::size_t i = 1; i + 1 < lines.size(); ++i) {
      CAPTURE(lines[0], lines[i]);
      CHECK((lines[i] == "..." || contains("\n" + ran.out + ran.errors, "\n" + lines[i] + "\n")));
    }
  }
}

TEST_CASE("The docs give the cause and the remedy of every error code", "[tree]") {
  const std::string header = source("include/brctile/error.hpp");
  const std::size_t start = header.find('{', header.find("enum class Errc")) + 1;
  const std::string list = header.substr(start, header.find('}', start) - start);
  std::vector<std::string> codes =
      test::split(without_spaces(std::regex_replace(list, std::regex(" = \\d+|//.*"), "")), ',');
  codes.pop_back();
  REQUIRE(codes.size() > 50);
  for (const std::string& code : codes) {
    CAPTURE(code);
    CHECK(contains(source("docs/errors.md"), "\n| `" + code + "` | "));
  }
}

TEST_CASE("The Chinese pages have the samples and the headings of the English ones", "[tree]") {
  const auto skeleton = [](const std::string& page) {
    std::string kept;
    bool in_sample = false;
    for (const std::string& line : test::split(source(page), '\n')) {
      in_sample = in_sample != starts_with(line, "```");
      kept += in_sample ? line + "\n" : starts_with(line, "#") ? "heading\n" : "";
    }
    return kept;
  };
  CHECK(skeleton("docs/zh/README.md") == skeleton("README.md"));
  for (const std::string page : {"guide.md", "formulas.md"}) {
    CHECK(skeleton("docs/zh/" + page) == skeleton("docs/" + page));
  }
}
