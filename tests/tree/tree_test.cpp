// Rules about the tree itself: which header may include which, and that the docs are true.

#include <algorithm>
#include <cctype>

#include "../support/command.hpp"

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

enum Layer : unsigned {
  shared = 1,
  planner = 2,
  kernel = 4,
  sim = 8,
  format = 16,
  cann = 32,
  verify = 64,
  formula = 128
};

Layer layer_of(const std::string& path) {
  const std::pair<const char*, Layer> marks[] = {{"/version.hpp", shared},
                                                 {"/device/tiling_data.hpp", shared},
                                                 {"/device/wire/", shared},
                                                 {"/device/geometry.hpp", shared},
                                                 {"/annotation.hpp", shared},
                                                 {"/device/type_lists.hpp", shared},
                                                 {"/check", verify},
                                                 {"/verify", verify},
                                                 {"/verdict", verify},
                                                 {"/device/", kernel},
                                                 {"/sim/", sim},
                                                 {"/format", format},
                                                 {"/cann", cann},
                                                 {"/replan", formula},
                                                 {"/formula", formula}};
  for (const auto& mark : marks) {
    if (contains(path, mark.first)) {
      return mark.second;
    }
  }
  return planner;
}

unsigned may_include(Layer layer) {
  const std::pair<Layer, unsigned> below[] = {{verify, planner | kernel | sim | cann | formula},
                                              {format, planner | formula},
                                              {cann, planner},
                                              {formula, planner | kernel}};
  unsigned layers = layer | shared;
  for (const auto& row : below) {
    layers |= row.first == layer ? row.second : 0U;
  }
  return layers;
}

bool may_include_system(Layer layer, const std::string& name) {
  const bool freestanding = name == "cstdint" || name == "type_traits";
  if (layer == shared || layer == kernel) {
    return freestanding;
  }
  if (layer == planner || layer == cann || layer == formula) {
    return freestanding ||
           contains(" cstddef cstring initializer_list string_view utility ", " " + name + " ");
  }
  return layer == format || !starts_with(name, "fmt/");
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

TEST_CASE("Includes are relative, and point from the outer layers inwards", "[tree]") {
  const std::vector<std::string> headers = files_under("include/");
  for (const std::string& header : headers) {
    const Layer layer = layer_of(header);
    for (const std::string& line : test::split(source(header), '\n')) {
      if (!starts_with(line, "#include ")) {
        continue;
      }
      CAPTURE(header, line);
      const std::string name = line.substr(10, line.find_first_of("\">", 10) - 10);
      if (line[9] == '<') {
        CHECK(may_include_system(layer, name));
      } else if (header != "include/brctile/device/detail/ascendc.hpp" ||
                 name != "kernel_operator.h") {
        CHECK(std::count(headers.begin(), headers.end(), resolve(header, name)) == 1);
        CHECK((may_include(layer) & layer_of(resolve(header, name))) != 0);
      }
    }
  }
}

TEST_CASE("Every code sample in the docs is part of a file that the tests build", "[tree]") {
  std::string built;
  for (const char* folder : {"examples/", "tests/"}) {
    for (const std::string& path : files_under(folder)) {
      built += without_spaces(source(path));
    }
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
  std::vector<std::string> codes =
      test::split(without_spaces(header.substr(start, header.find('}', start) - start)), ',');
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
  CHECK(skeleton("docs/zh/guide.md") == skeleton("docs/guide.md"));
}
