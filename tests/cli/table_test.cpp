#include "../support/command.hpp"

using test::contains;

namespace {

test::Ran batch(const std::string& table) { return test::command({"batch", "-"}, table); }

constexpr const char* clean =
    "id\tinputs\tin_dtypes\tub_size\na\t128x768;768\tfloat16\t65536\nb\t13x1;13x37\t\t\n";

std::string lines(const char* ending, const std::vector<std::string>& parts) {
  std::string text = parts[0];
  for (std::size_t i = 1; i < parts.size(); ++i) {
    text += ending + parts[i];
  }
  return text;
}

std::string as_utf16(const std::string& ascii, bool little) {
  std::string wide;
  for (const char c : ascii) {
    wide += little ? std::string{c, '\0'} : std::string{'\0', c};
  }
  return wide;
}

/// Serves `start`, and then `repeated` for ever.
class Endless : public std::streambuf {
 public:
  Endless(std::string start, char repeated) : text_(std::move(start)), repeated_(repeated) {
    setg(text_.data(), text_.data(), text_.data() + text_.size());
  }
  std::size_t served = 0;

 private:
  int_type underflow() override {
    text_.assign(4096, repeated_);
    served += text_.size();
    setg(text_.data(), text_.data(), text_.data() + text_.size());
    return repeated_;
  }

  std::string text_;
  char repeated_;
};

}  // namespace

TEST_CASE("A table gives the same plans however it was saved", "[table]") {
  const std::string expected = batch(clean).out;
  REQUIRE(test::records_of(expected).size() == 2);
  const std::vector<std::string> variants = {
      lines("\r\n",
            {"id,inputs,in_dtypes,ub_size", "a,128x768;768,float16,65536", "b,13x1;13x37,,", ""}),
      lines("\n", {"sep=;", "id;inputs;in_dtypes;ub_size", R"(a;"128x768;768";fp16;65536)",
                   R"(b;"13x1;13x37";;)"}),
      lines("\r", {R"("id", "inputs", "dtype", "ub_size")",
                   R"csv(a, "(128, 768); (768,)", half, "65,536")csv", "b, 13x1;13x37"}),
      lines("\n",
            {"Shapes, inputs, and types", "", " ID \t Inputs\tIn Dtypes\tUB-Size", "\t\t\t",
             " a \t128 × 768；768\tDT_FLOAT16\t65536.0", "", "# done", "b\t13x1;13x37\t\t\t\t"}),
      lines("\n", {"note\tub_size\tin_dtypes\tinputs\tid", "\"two",
                   "lines, \"\"quoted\"\"\"\t65536\tfloat16\t128x768;768\ta",
                   "note\tub_size\tin_dtypes\tinputs\tid", "5\" disk\t\t\t13x1;13x37\tb"}),
      lines("\n", {"id,inputs,dtype,ub_size,prefer_multi_core",
                   "a,128x768;768,half,6.553600e+04,0e+00", "b,13x1;13x37,,,FALSE"}),
      "\xEF\xBB\xBF" + std::string(clean),
      "\xFF\xFE" + as_utf16(clean, true),
      "\xFE\xFF" + as_utf16(clean, false)};
  for (const std::string& variant : variants) {
    const test::Ran ran = batch(variant);
    CAPTURE(variant, ran.errors);
    CHECK(ran.out == expected);
    CHECK(ran.errors.empty());
  }
  CHECK(test::command({"batch", "-", "--encoding=utf-16le"}, as_utf16(clean, true)).out ==
        expected);
  CHECK(test::command({"batch", "-", "--encoding=UTF-16BE"}, as_utf16(clean, false)).out ==
        expected);
}

TEST_CASE("An ambiguous row gets its line and the cause", "[table]") {
  const auto error_of = [](const std::string& table) {
    return test::records_of(batch(table).out).at(0).at("error");
  };
  CHECK(error_of("id;inputs\n\na;4x8;8\n") ==
        "line 3: 3 cells under 2 headings; put quotes around a cell that holds ';'");
  CHECK(contains(error_of("inputs,note\n4,8,\n"), "line 2: 3 cells under 2 headings"));
  CHECK(
      contains(error_of("inputs\tub_size\n8\t64,000\n"), "line 2: ub_size: '64,000' is ambiguous"));
  CHECK(contains(error_of("inputs\tub_size\n8\t1.96E+05\n"), "may have been rounded"));
  CHECK(contains(error_of("inputs\tcore_num\n8\t1.25e1\n"), "is not a whole number"));
  CHECK(contains(error_of("inputs\tcore_num\n8\t1.5\n"), "'1.5' is not a whole number"));
  CHECK(contains(error_of("id\tinputs\na\t\n"), "line 2: inputs: no shape is given"));
}

TEST_CASE("A file that cannot be read exits with 2 and the cause", "[table]") {
  const std::vector<std::pair<std::string, std::string>> files = {
      {"", "no header line with an 'inputs' column"},
      {"id\timputs\na\t8\n", "line 1 has 'imputs': did you mean inputs?"},
      {"inputs\tdtype\tin_dtypes\n", "two columns give in_dtypes"},
      {"inputs\n\"8\n8\n", "line 2: a quote is never closed"},
      {std::string("inputs\n8\0\n", 10), "line 2: a NUL character"},
      {"\xFF\xFE" + as_utf16("inputs\n", true) + "8", "line 2: the text is not valid UTF-16"},
      {"\xFE\xFF" + as_utf16("inputs\n", false) + "\xDC\x01",
       "line 2: the text is not valid UTF-16"},
      {as_utf16(clean, true), "pass --encoding utf-16le or utf-16be"},
      {"\xEF\xBB\xBFid,inputs\n卷积,8\ncaf\xE9,8\n", "line 3: the text is not valid UTF-8"},
      {"PK\x03\x04....", "save the sheet as CSV"}};
  for (const auto& file : files) {
    const test::Ran ran = batch(file.first);
    CAPTURE(ran.errors);
    CHECK(ran.status == 2);
    CHECK(contains(ran.errors, file.second));
  }
}

TEST_CASE("A column that nearly names an option ends the run", "[table]") {
  for (const auto& slip :
       {std::make_pair("dtyp", "dtype"), std::make_pair("core_nums", "core_num"),
        std::make_pair("datatype", "data_type"), std::make_pair("output_dtype", "out_dtype")}) {
    const test::Ran ran = batch(std::string("inputs\t") + slip.first + "\n8\tint8\n");
    CAPTURE(ran.errors);
    CHECK(ran.status == 2);
    CHECK(ran.out.empty());
    CHECK(contains(ran.errors, std::string("line 1: column '") + slip.first +
                                   "' is no option; did you mean " + slip.second + "?"));
  }
  CHECK(batch("inputs\tsource\tstrides\n8\tx\ty\n").status == 0);
  CHECK(batch("Inputs, outputs\ninputs\n8\n").status == 0);  // The first line is a title.
}

TEST_CASE("data_type is read as dtype", "[table]") {
  const std::string expected = batch("inputs,dtype\n128x768,int8\n").out;
  REQUIRE(expected != batch("inputs\n128x768\n").out);
  CHECK(batch("inputs,data_type\n128x768,int8\n").out == expected);
  CHECK(batch("Inputs,Data Type\n128x768,int8\n").out == expected);
  CHECK(test::command({"batch", "-", "--data-type", "int8"}, "inputs\n128x768\n").out == expected);
}

TEST_CASE("A quote that swallows rows ends the run, and a note of two lines does not", "[table]") {
  const std::vector<std::pair<std::string, std::string>> tables = {
      {"id,inputs\nx,2\n\"a,4\nb,5\nc\",6\n", "line 3: a quote stays open until line 5"},
      {"id,inputs,dtype,note\n\"a,4\nb\",6\n", "line 2: a quote stays open until line 3"},
      {"inputs\tnote\n4\t\"big\n5\t3\"\n", "line 2: a quote stays open until line 3"},
      {"id,inputs,\"note\na,4,x\"\nb,5,\n", "line 1: a quote stays open until line 2"}};
  for (const auto& table : tables) {
    const test::Ran ran = batch(table.first);
    CAPTURE(table.first, ran.errors);
    CHECK(ran.status == 2);
    CHECK(contains(ran.errors, table.second));
  }
  for (const char* table : {"inputs,note\n4,\"one, two,\nthree, 4\"\n",
                            "note,inputs\n\"two\nlines\",4\n", "inputs,\"a long\nnote\"\n4,x\n"}) {
    CAPTURE(table);
    CHECK(batch(table).status == 0);
  }
}

TEST_CASE("A line over 1 MiB is refused without reading on", "[table]") {
  for (const auto& start : {std::make_pair("inputs\n", '1'), std::make_pair("inputs\n\"", '\n')}) {
    Endless source(start.first, start.second);
    std::istream in(&source);
    std::ostringstream out;
    CHECK(cli::run({"batch", "-"}, {in, out, out}) == 2);
    CHECK(contains(out.str(), "1 MiB"));
    CHECK(source.served < (1 << 20) + 10000);
  }
}

TEST_CASE("An echoed cell is no formula, and keeps to its cell", "[table]") {
  const auto id_of = [](const std::string& cell) {
    return test::records_of(batch("id,inputs\n" + cell + ",8\n").out).at(0).at("id");
  };
  CHECK(id_of("=1+1") == "'=1+1");
  CHECK(id_of("\"\t@SUM(A1)\"") == "'@SUM(A1)");
  CHECK(id_of("＋1") == "'＋1");
  CHECK(id_of("\"\"\"open\"") == "'\"open");
  CHECK(id_of("\"a\tb\r\nc\x1B\"") == "a b c");
  CHECK(id_of("caf\xE9") == "caf\xE9");
  CHECK(id_of("卷积") == "卷积");
}
