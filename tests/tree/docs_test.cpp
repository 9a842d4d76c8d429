// That the manual is true, whole and short.

#include <algorithm>
#include <cctype>
#include <fstream>
#include <regex>
#include <set>

#include "../support/source_tree.hpp"
#include "new/files.hpp"

namespace {

using test::contains;
using test::files_under;
using test::resolve;
using test::source;
using test::starts_with;

std::string without_spaces(std::string text) {
  text.erase(std::remove_if(text.begin(), text.end(),
                            [](unsigned char c) { return std::isspace(c) != 0; }),
             text.end());
  return text;
}

std::vector<std::string> all_pages() {
  std::vector<std::string> pages = files_under("docs/");
  pages.emplace_back("README.md");
  return pages;
}

/// The fenced blocks of one language.
std::vector<std::string> samples_in(const std::string& language,
                                    const std::vector<std::string>& pages = all_pages()) {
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

/// The lines of a page that are outside its fenced blocks.
std::vector<std::string> prose_of(const std::string& page) {
  std::vector<std::string> prose;
  bool in_sample = false;
  for (const std::string& line : test::split(source(page), '\n')) {
    if (starts_with(line, "```")) {
      in_sample = !in_sample;
    } else if (!in_sample) {
      prose.push_back(line);
    }
  }
  return prose;
}

/// The anchors that GitHub gives to the headings of a page.
std::set<std::string> anchors_of(const std::string& page) {
  std::set<std::string> anchors;
  for (const std::string& line : prose_of(page)) {
    if (!starts_with(line, "#")) {
      continue;
    }
    std::string anchor;
    for (const unsigned char c : line.substr(line.find(' ') + 1)) {
      if (c == ' ') {
        anchor += '-';
      } else if (std::ispunct(c) == 0 || c == '-' || c == '_') {
        anchor += static_cast<char>(std::tolower(c));
      }
    }
    anchors.insert(anchor);
  }
  return anchors;
}

}  // namespace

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
  std::vector<std::string> pages = all_pages();
  pages.erase(std::find(pages.begin(), pages.end(), "docs/api.md"));  // It has the next test.
  for (const char* language : {"cpp", "cmake"}) {
    for (const std::string& sample : samples_in(language, pages)) {
      CAPTURE(sample);
      CHECK(contains(built, without_spaces(sample)));
    }
  }
}

TEST_CASE("Every signature in the API page is that of a header", "[tree]") {
  std::string headers;
  for (const std::string& path : files_under("include/")) {
    headers += without_spaces(source(path));
  }
  for (const std::string annotation :
       {"[[maybe_unused]]", "BRCTILE_DEVICE", "BRCTILE_DETAIL_IN_LINE"}) {
    for (std::size_t at = 0; (at = headers.find(annotation, at)) != std::string::npos;) {
      headers.erase(at, annotation.size());
    }
  }
  for (const std::string& sample : samples_in("cpp", {"docs/api.md"})) {
    std::vector<std::string> signatures = test::split(without_spaces(sample), ';');
    signatures.pop_back();
    for (const std::string& signature : signatures) {
      CAPTURE(signature);
      CHECK(contains(headers, signature + "{"));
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

TEST_CASE("Every link in the docs leads to a file, and to a heading if it names one", "[tree]") {
  const std::regex link(R"([^[]\]\(([^)#:]*)(#([^)]+))?\))");
  for (const std::string& page : all_pages()) {
    for (const std::string& line : prose_of(page)) {
      for (std::sregex_iterator at(line.begin(), line.end(), link), end; at != end; ++at) {
        const std::string target = at->length(1) == 0 ? page : resolve(page, at->str(1));
        CAPTURE(page, at->str());
        CHECK(std::ifstream(BRCTILE_SOURCE_DIR "/" + target).is_open());
        CHECK((at->length(3) == 0 || anchors_of(target).count(at->str(3)) == 1));
      }
    }
  }
}

TEST_CASE("The README and the users' pages have at most 15,000 words", "[tree]") {
  const std::regex not_for_users(R"(docs/(zh/.*|architecture\.md|contributing\.md))");
  const std::regex word("[A-Za-z]+");
  std::ptrdiff_t words = 0;
  for (const std::string& page : all_pages()) {
    if (!std::regex_match(page, not_for_users)) {
      for (const std::string& line : prose_of(page)) {
        words += std::distance(std::sregex_iterator(line.begin(), line.end(), word), {});
      }
    }
  }
  CAPTURE(words);
  CHECK(words <= 15000);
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
  for (const std::string& page : files_under("docs/zh/")) {
    const std::string name = page.substr(page.rfind('/') + 1);
    CAPTURE(page);
    CHECK(skeleton(page) == skeleton(name == "README.md" ? name : "docs/" + name));
  }
}
