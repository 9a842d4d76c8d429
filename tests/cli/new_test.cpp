// `brctile new`, up to the files that it writes. tests/packaging/new_project.sh builds them.

#include <fmt/ranges.h>
#include <sys/stat.h>

#include <cstdlib>

#include "../../examples/cli/new/templates/common/test/rows_in_double.hpp"
#include "../support/command.hpp"
#include "new/files.hpp"
#include "new/fill.hpp"
#include "new/formula_source.hpp"
#include "new/names.hpp"
#include "new/test_cases.hpp"
#include "text.hpp"

namespace new_project {
namespace {

using Words = std::vector<std::string>;

/// A folder that is removed with all that a test has put into it.
struct Scratch {
  std::string path = "brctile_new_XXXXXX";

  Scratch() { REQUIRE(mkdtemp(path.data()) != nullptr); }
  ~Scratch() { CHECK(std::system(("rm -r " + path).c_str()) == 0); }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
};

bool exists(const std::string& path) {
  struct stat facts {};
  return stat(path.c_str(), &facts) == 0;
}

test::Ran write_add(const std::string& folder) {
  return test::command(
      {"new", "BiasAdd", "--inputs", "x,bias", "--formula", "x + bias", "--out", folder});
}

cli::FormulaSource source_of(const std::string& formula, const char* dtype = "float16") {
  return cli::formula_source(cli::describe_project(
      "Op", {{"inputs", "x,y,c:bool,h:halves"}, {"dtypes", dtype}, {"formula", formula}}));
}

/// The expression of a body that is one statement.
std::string returned(const std::string& body) {
  REQUIRE(body.rfind("return ", 0) == 0);
  return body.substr(7, body.size() - 8);
}

std::string formula_of(const std::string& formula) { return returned(source_of(formula).formula); }

std::string reference_of(const std::string& formula, const char* dtype = "float16") {
  return returned(source_of(formula, dtype).references[0]);
}

std::string in_torch(const std::string& formula) {
  const std::string body = source_of(formula).in_torch;
  return body.substr(body.rfind("return ") + 7);
}

}  // namespace

TEST_CASE("A wrong call of new names its cause, and writes nothing", "[new]") {
  struct Mistake {
    Words words;
    const char* message;
    const char* name = "Op";
    const char* formula = "x";
  };
  const auto text = [](const char* formula, const char* message) {
    return Mistake{{}, message, "Op", formula};
  };
  const std::string deep = std::string(5000, '(') + "x" + std::string(5000, ')');
  std::string long_sum = "x";
  for (int i = 0; i < 1500; ++i) {
    long_sum += " + " + std::to_string(i);
  }
  std::string huge_sum = "x";
  for (int i = 0; i < 60000; ++i) {
    huge_sum += "+x";
  }
  const Mistake mistakes[] = {
      {{}, "'gated_mix' is not a name for an operator", "gated_mix"},
      {{}, "is not a name for an operator", "Op;touch x"},
      {{}, "is not a name for an operator", "../Op"},
      {{}, "is not a name for an operator", "NULL"},
      {{}, "already uses the name 'switch'; try SwitchCustom", "Switch"},
      {{}, "already uses the name 'Input'", "Input"},
      {{}, "already uses the name 'block'; try BlockCustom", "Block"},
      {{}, "already uses the name 'inc'", "Inc"},
      {{"--inputs", "half"}, "already uses the name 'half'"},
      {{"--attributes", "l2_in_main"}, "already uses the name 'l2_in_main'"},
      {{"Second"}, "new needs one name"},
      {{"--inputs", "a${HOME}"}, "--inputs: 'a${HOME}' is not a name"},
      {{"--inputs", "a,,b"}, "'' is not a name"},
      {{"--inputs", "a__b"}, "is not a name"},
      {{"--inputs", "class"}, "already uses the name 'class'"},
      {{"--attributes", "block_num"}, "already uses the name 'block_num'"},
      {{"--scalars", "inf"}, "'inf' already has a meaning in a formula"},
      {{"--scalars", "exp"}, "exp is declared as a parameter", "Op", "exp(x)"},
      {{"--outputs", "x:int8"}, "'x' is updated in place, so it keeps the type"},
      {{"--outputs", "x,x"}, "the output 'x' and the output 'x'", "Op", "x, x"},
      {{"--scalars", "s", "--outputs", "s"}, "cannot be updated in place"},
      {{"--first-axes", "y=1"}, "--first-axes: write the name of an input"},
      {{"--first-axes", "x=-1"}, "has the axis -1; expected 0 to 23"},
      {{"--inputs", "t:table"}, "never looks up the table 't'"},
      {{"--inputs", "i:index"}, "looks nothing up by the index 'i'"},
      {{"--inputs", "t:table"}, "t is a table; write t[position]", "Op", "t[x]"},
      {{"--inputs", "t:table,i:index,j:index"}, "t has two indices", "Op", "t[i] + t[j]"},
      {{"--inputs", "i:index:float32"}, "the index 'i' has the type float32"},
      {{"--inputs", "i:index:pairs"}, "'i' cannot also be 'pairs'"},
      {{"--outputs", "c[x]"}, "'x' is no index"},
      {{"--outputs", "c:table"}, "as in c[slot]"},
      {{"--inputs", "i:index", "--outputs", "x[i]"}, "cannot read a table that it writes"},
      {{"--inputs", "i:index", "--outputs", "c[i],y"}, "is a table, so it must be the only output"},
      {{"--package", "a/b"}, "'a/b' is not a name"},
      {{"--layout", "torch", "--package", "torch"}, "already uses the name 'torch'"},
      {{"--layout", "torch", "--inputs", "from"}, "already uses the name 'from'"},
      {{"--layout", "torch", "--attributes", "a=1,b"}, "'b' has no default"},
      {{"--layout", "torch", "--dtypes", "hifloat8"}, "PyTorch has no type hifloat8"},
      text("s = x; x", "the local name 's' is never used"),
      text("x = x + 1; x", "'x' is already declared"),
      text("s = s + 1; s", "'s' is not declared"),
      text("exp = x; exp(exp)", "exp is declared as a parameter or a local name"),
      text("a = exp(x); exp = a; exp", "'exp' is also a function"),
      {{"--inputs", "wrapped", "--dtypes", "int8"}, "'wrapped' is also a function", "Op", "-x"},
      {{"--inputs", "a_b,aB"}, "the input 'a_b' and the input 'aB'"},
      {{"--inputs", "out", "--outputs", "y"},
       "the input 'out' and CANN's parameter for the output 'y'"},
      {{"--attributes", "lambda"}, "CANN does not allow an attribute named 'lambda'"},
      {{"--inputs", "h:halfes"}, "did you mean halves?"},
      {{"--dtypes", "int8"},
       "gets int8; cast its operand to float32. To do that in --formula, multiply it by 1.0",
       "Op",
       "row_sum(x)"},
      text("x - mean(x)", "write row_mean(x)"),
      text("0 < x < 1", "write a < b && b < c"),
      text("out = x", "write only the right side"),
      text("torch.exp(x)", "without a prefix"),
      text("x * sigmoid", "it is a function"),
      {{"--inputs", "h:halves,h_1"}, "a part of the input 'h' and the input 'h_1'"},
      {{"--inputs", "a=1"}, "takes no value"},
      {{"--inputs", "a:int8:bool"}, "'a' cannot also be 'bool'"},
      {{"--scalars", "a:pairs"}, "'a' cannot also be 'pairs'"},
      {{"--dtypes", "flaot16"}, "--dtypes: unknown dtype 'flaot16'; did you mean"},
      {{"--dtypes", "float64"}, "a formula cannot take float64"},
      {{"--layout", "jax"}, "--layout: unknown value 'jax'"},
      {{"--policy", "balanced"}, "unknown option '--policy'"},
      {{"--indices", "row"}, "as in row=-1"},
      {{"--indices", "row=25"}, "has the axis 25; expected -25 to 24"},
      {{"--attributes", "a=1);"}, "'1);' is not a finite float"},
      {{"--attributes", "a:int=1.5"}, "is not a whole number"},
      {{"--attributes", "a,b,c,d,e,f,g,h,i"}, "9 attributes; a formula has at most 8"},
      {{"--inputs", "a:pairs,b:pairs,c:pairs,d:pairs,e:pairs,f:pairs,g:pairs,h:pairs"},
       "17 inputs"},
      {{"--outputs", "a,b,c,d,e"}, "5 outputs"},
      {{"--outputs", "a:pairs,b"}, "must be the only output"},
      {{"--outputs", "a,b"}, "the number of expressions is 1, but --outputs needs 2"},
      {{"--inputs", "h:halves"}, "h has two parts; write h[0] or h[1]", "Op", "h[2]"},
      {{"--dtypes", "int64"}, "on DAV_2201", "Op", "fmod(x, x)"},
      {{"--dtypes", "hifloat8"}, "It works with --soc dav_3510"},
      text(" ", "new needs --formula"),
      text("x + gate", "--formula: 'gate' is not declared"),
      text("x[0]", "x has no parts"),
      text("sigmod(x)", "did you mean sigmoid"),
      text("pow(x)", "pow takes 2 arguments, but gets 1"),
      text("x > 0 ? x : 0", "write where(condition, a, b)"),
      text("x ** 2", "write pow(a, b)"),
      text("x & 1", "with float16, & is not defined for floats"),
      text("(x", "the text ends too early; expected ')'"),
      text("x; } int y() { return 0", "cannot use ';' here"),
      text("x /* */", "cannot use '*' here"),
      text("x @operator@", "cannot use '@' here"),
      text("x * 1e39", "'1e39' is not a number that fits"),
      text("x * 2y", "'2y' is not a number; write * between"),
      text("x * 1_000", "without separators"),
      text("x * 1f", "without a suffix"),
      text("x & 0b11", "in decimal, or in hexadecimal"),
      text("x * 1.2.3", "write one like"),
      text("x + 9223372036854775808", "is not a number that fits"),
      text(huge_sum.c_str(), "it may have 2047 terms"),
      text("x + (1 + 2 + 3 + 4 + 5 + 6)", "8 in an expression of numbers alone"),
      text(deep.c_str(), "nested more than 100 deep"),
      text(long_sum.c_str(), "it may have 2047 terms")};
  const Scratch scratch;
  for (const Mistake& mistake : mistakes) {
    Words words = {"new",       mistake.name,    "--inputs", "x",
                   "--formula", mistake.formula, "--out",    scratch.path + "/out"};
    words.insert(words.end(), mistake.words.begin(), mistake.words.end());
    const test::Ran ran = test::command(words);
    CAPTURE(ran.errors, mistake.message);
    CHECK(ran.status == 2);
    CHECK(test::contains(ran.errors, mistake.message));
    CHECK(!exists(scratch.path + "/out"));
  }
  CHECK(
      test::contains(test::command({"new", "Op", "--formula", "1"}).errors, "new needs --inputs"));
}

TEST_CASE("new writes into a new or an empty folder, and into no other", "[new]") {
  const Scratch scratch;
  CHECK(write_add(scratch.path).status == 0);
  const std::string formula = scratch.path + "/op_kernel/bias_add_formula.h";
  CHECK(test::contains(test::read_file(formula), "return x + bias;"));
  std::ofstream(formula) << "edited";
  CHECK(test::contains(write_add(scratch.path).errors, "is not empty, and nothing was written"));
  CHECK(test::contains(write_add(formula).errors, "Not a directory"));
  CHECK(test::read_file(formula) == "edited");
  CHECK(write_add(scratch.path + "/two words/$(deeper)/").status == 0);
  CHECK(exists(scratch.path + "/two words/$(deeper)/test/bias_add/test.cpp"));
}

TEST_CASE("The option --into adds an operator to a project, and changes no file", "[new]") {
  for (const char* layout : {"operator", "direct", "torch"}) {
    const Scratch scratch;
    const auto add = [&](const char* name, Words more) {
      more.insert(more.begin(), {"new", name, "--inputs", "x", "--formula", "-x"});
      return test::command(more);
    };
    const Words into{"--into", scratch.path};
    CHECK(test::contains(add("Neg", into).errors, "brctile_project.txt: cannot read it"));
    const cli::Project first = cli::describe_project("RMSNorm", {{"inputs", "x"},
                                                                 {"formula", "x"},
                                                                 {"layout", layout},
                                                                 {"package", "team"},
                                                                 {"soc", "dav_3510"}});
    const std::vector<cli::File> files = cli::project_files(first);
    cli::write_files(scratch.path, files);

    CHECK(add("Neg", into).status == 0);
    CHECK(test::contains(test::read_file(scratch.path + "/test/neg/CMakeLists.txt"), "3510"));
    for (const char* name : {"Neg", "RmsNorm"}) {
      CHECK(test::contains(add(name, into).errors, "already has an operator of this name"));
    }
    for (const Words& other :
         {Words{"--package", "other"}, {"--out", "x"}, {"--soc", "dav_2201"}}) {
      CHECK(test::contains(add("Abs", {into[0], into[1], other[0], other[1]}).errors,
                           "the project of --into"));
    }
    CHECK(!exists(scratch.path + "/test/abs"));
    for (const cli::File& file : files) {
      CAPTURE(file.path);
      CHECK((test::read_file(scratch.path + "/" + file.path) == file.text));
      if (test::contains(file.path, "brctile/version.hpp")) {
        std::ofstream(scratch.path + "/" + file.path) << "#define BRCTILE_DETAIL_1_0_0_VERSION_HPP";
      }
    }
    CHECK(test::contains(add("Abs", into).errors, "is from another release"));
  }
}

TEST_CASE("A project's settings are read as an editor saves them, or their fault is named",
          "[new]") {
  const Scratch scratch;
  const auto read = [&](const std::string& text) -> std::string {
    std::ofstream(scratch.path + "/brctile_project.txt", std::ios::binary) << text;
    try {
      return cli::describe_project("Op",
                                   {{"inputs", "x"}, {"formula", "x"}, {"into", scratch.path}})
          .package;
    } catch (const cli::BadInput& bad) {
      return bad.what();
    }
  };
  CHECK(read("\xEF\xBB\xBFlayout torch\r\n\r\n package\tops \r\nsoc dav_2201") == "ops");
  const std::pair<std::string, std::string> faults[] = {
      {"", "it has no line for the package"},
      {"package a\npackage b", "line 4: a project has only one package"},
      {"package a b", "--package: 'a b' is not a name"},
      {"pakage a", "line 3: 'pakage' is not layout"},
      {std::string(1, '\0'), "it is not plain text"}};
  for (const auto& fault : faults) {
    CHECK(test::contains(read("layout torch\nsoc dav_2201\n" + fault.first),
                         "brctile_project.txt: " + fault.second));
  }
}

TEST_CASE("A project that cannot be written whole is removed again", "[new]") {
  const Scratch scratch;
  CHECK_THROWS(cli::write_files(scratch.path + "/a/b", {{"c/one", "1"}, {"c/one/two", "2"}}));
  CHECK(!exists(scratch.path + "/a"));
}

TEST_CASE("The formula stands in one file, and its text in the reference", "[new]") {
  for (const char* layout : {"operator", "direct"}) {
    Words holders;
    for (const cli::File& file : cli::project_files(cli::describe_project(
             "Op", {{"inputs", "u,v"}, {"formula", "u*erf( v )"}, {"layout", layout}}))) {
      if (test::contains(file.text, "u * erf(v)")) {
        holders.push_back(file.path.substr(file.path.rfind('/') + 1));
      }
    }
    CHECK(holders == Words{"op_formula.h", "reference.hpp"});
  }
}

TEST_CASE("The generated test has more than one position on the axis of each index", "[new]") {
  std::string cases;
  for (const cli::File& file : cli::project_files(cli::describe_project(
           "Op", {{"inputs", "x:pairs,y"}, {"indices", "a=-1,b=-4"}, {"formula", "a + b"}}))) {
    cases += file.path == "test/op/cases.hpp" ? file.text : "";
  }
  CHECK(test::contains(cases, "{{3, 3, 5, 74}, {3, 1, 37}},\n    {{3, 1, 1, 6}, {1}},"));
}

TEST_CASE("The generated test of a reduction has no input that is the same along a row", "[new]") {
  const cli::Project project =
      cli::describe_project("Op", {{"inputs", "x,y,z"}, {"formula", "row_mean(x + y + z)"}});
  for (const cli::TestCase& shapes : cli::test_cases(project, cli::formula_source(project))) {
    CHECK(shapes[0].back() == shapes[1].back());
    CHECK(shapes[0].back() == shapes[2].back());
  }
}

TEST_CASE("The generated test has numbers for which the formula is defined", "[new]") {
  const auto numbers_for = [](const char* formula) {
    const cli::TestData data =
        cli::formula_source(
            cli::describe_project(
                "Op", {{"inputs", "x"}, {"attributes", "a,n:int,b,c=4"}, {"formula", formula}}))
            .test_data;
    return fmt::format("{} to {}; {}", data.low, data.high, fmt::join(data.attributes, " "));
  };
  CHECK(numbers_for("log(x) / (b - a)") == "-5 to 5; 0.375 2 0.6875 4");
  CHECK(numbers_for("x * sqrt(a - 1)") == "-5 to 5; 2.375 4 2.6875 4");
  CHECK(numbers_for("row_sum(x * log(x))") == "0 to 5; 0.375 2 0.6875 4");
  CHECK(numbers_for("sqrt(x - 2 * c)") == "5 to 100; 0.375 2 0.6875 4");
  CHECK(numbers_for("sqrt(x - 1000)") == "-5 to 5; 0.375 2 0.6875 4");
}

TEST_CASE("A formula's text keeps its meaning in C++, as a Value and in double", "[new]") {
  const char* const cases[][3] = {
      {"x*(1/2)", "x * (0.5 /* double(1) / 2 */)", "x * (double(1) / 2)"},
      {"~where(c, c, x>-3.4028235e38)", "~where(c, c, x > -3.4028235e38)",
       "double(!where(c, c, x > -3.4028235e38))"},
      {"x/sqrt(2)", "x / 1.4142135623730951 /* sqrt(2) */", "x / sqrt(2)"},
      {"x/(1-0.9999)", "x / (9.999999999998899e-05 /* 1 - 0.9999 */)", "x / (1 - 0.9999)"},
      {"x+(1<<2)", "x + (brctile::Value(1) << 2)", "x + (shift_left(1, 2))"},
      {"(x>0)/(y>0)", "(x > 0) / (y > 0)", "double((x > 0)) / (y > 0)"},
      {"-(x>0)/2", "-(x > 0) / 2", "double(-(x > 0)) / 2"},
      {"~(c*c)", "~(c * c)", "double(!(c * c))"},
      {"~(c+c)", "~(c + c)", "bit_not((c + c))"},
      {"{ --x - -010 }", "- -x - -10", "- -x - -10"},
      {"h[ 1 ]\n* 1e-3f", "h[1] * 1e-3", "h_1 * 1e-3"},
      {"where(~(c & (x<y)), x, -inf)", "where(~(c & (x < y)), x, -brctile::Value(__builtin_inf()))",
       "where(!(bit_and(c, (x < y))), x, -__builtin_inf())"}};
  for (const auto& each : cases) {
    CHECK(formula_of(each[0]) == each[1]);
    CHECK(reference_of(each[0]) == each[2]);
  }
  // By C++'s order of operators: + before <<, before &, before ^, before |.
  CHECK(reference_of("x | y ^ ~x & 0xF >> y + 1", "int32") ==
        "bit_or(x, bit_xor(y, bit_and(bit_not(x), shift_right(0xF, y + 1))))");
}

TEST_CASE("A formula's text keeps its meaning in Python", "[new]") {
  CHECK(in_torch("x < y == c & !c") == "((x < y) == c) & logical_not(c)");
  CHECK(in_torch("(x > 0 && true) - c") == "counted((logical_and(x > 0, True))) - counted(c)");
  CHECK(in_torch("where(c, h[1], -inf) * (1 / 2)") == "where(c, h_1, -torch.inf) * (0.5)");
}

TEST_CASE("A local name is a statement, unless it stands for a constant or for parts", "[new]") {
  const cli::FormulaSource source = source_of("k = 1 / 4; p = h; s = x + p[1]; s * s * k");
  CHECK(source.formula ==
        "const brctile::Value s = x + h[1];\n  return s * s * (0.25 /* double(1) / 4 */);");
  CHECK(source.references[0] == "const auto s = x + h_1;\n  return s * s * (double(1) / 4);");
}

TEST_CASE("Each type's reference wraps around as its integers do", "[new]") {
  CHECK(source_of("(x - y) / 2.0", "uint8,float32,int32").references ==
        Words{"return (wrapped<std::uint8_t>(x - y)) / 2.0;", "return (x - y) / 2.0;",
              "return (x - y) / 2.0;"});
  CHECK(source_of("~x", "bool,int32").references ==
        Words{"return double(!x);", "return bit_not(x);"});
  CHECK(in_double::wrapped<std::uint8_t>(-3.0) > 252.5);
}

TEST_CASE("The reference keeps every bit of a wide integer", "[new]") {
  const cli::FormulaSource source = source_of("x * y + 1 >> 3", "int64,int32");
  CHECK(source.reference_results == Words{"std::int64_t", "double"});
  CHECK(returned(source.references[0]) ==
        "std::int64_t(shift_right(wrapped_sum<std::int64_t>(wrapped_product<std::int64_t>(x, y), "
        "1), 3))");
  namespace real = in_double;
  const auto bits = [](long double whole) { return static_cast<std::uint64_t>(whole); };
  constexpr std::uint64_t ones = UINT64_MAX;
  CHECK(bits(real::wrapped_product<std::uint64_t>(ones, ones - 2)) == 3);  // -1 * -3.
  CHECK(bits(real::wrapped_difference<std::uint64_t>(1, 3)) == ones - 1);
  CHECK(bits(real::wrapped_sum<std::uint32_t>(ones, 5)) == 4);
  CHECK(bits(real::wrapped_power<std::uint64_t>(ones, 1001)) == ones);
  CHECK(bits(real::wrapped_power<std::uint64_t>(3, 40)) == 12157665459056928801U);
  CHECK(bits(real::bit_xor(ones, 1)) == ones - 1);
  CHECK(bits(real::shift_right(ones, 1)) == ones / 2);
  CHECK(bits(real::maximum(ones - 1, 0)) == ones - 1);
}

TEST_CASE("With a reduction, the reference works on whole rows", "[new]") {
  CHECK(reference_of("x > row_mean(x)") == "x > row_mean(x)");
  CHECK(reference_of("row_max(x) / row_sum(1.0)") ==
        "(row_max(x) / row_sum(repeated_along(c, 1.0))).front()");
  std::string project;
  for (const cli::File& file :
       cli::project_files(cli::describe_project("Op", {{"inputs", "x"},
                                                       {"attributes", "a"},
                                                       {"outputs", "y,top"},
                                                       {"layout", "direct"},
                                                       {"formula", "x * a, row_max(x)"}}))) {
    project += test::contains(file.path, "brctile/") ? "" : file.text;
  }
  CHECK(test::contains(
      project,
      "std::tuple<std::vector<double>, double> reference(const in_double::Row& x, double a)"));
  CHECK(test::contains(project, "sim::whole_rows(in_double::reference)"));
  CHECK(test::contains(project, "`top` has one element for each row"));
  CHECK(test::contains(project, "{{1, 33001}},"));
}

TEST_CASE("The reference's rows broadcast numbers and reductions", "[new]") {
  using Numbers = std::vector<double>;
  const in_double::Row x = std::vector<int>{1, -2, 7};
  CHECK(Numbers(x - row_mean(x)) == Numbers{-1, -4, 5});
  CHECK(Numbers(where(x > 0 && !(x == 7), row_max(x), -row_min(x))) == Numbers{7, 2, 2});
  CHECK(Numbers(row_sum(row_sum(abs(x)))) == Numbers{30, 30, 30});
  CHECK(std::isnan(row_max(sqrt(x)).front()));
}

TEST_CASE("An input may have the name of a function that the formula does not call", "[new]") {
  CHECK(cli::formula_source(cli::describe_project("Rope", {{"inputs", "x:halves,cos,sin"},
                                                           {"formula", "x[0]*cos-x[1]*sin"}}))
            .references[0] == "return x_0 * cos - x_1 * sin;");
}

TEST_CASE("A formula's text may call each function of the manual", "[new]") {
  int functions = 0;
  for (const std::string& line :
       test::split(test::read_file(BRCTILE_SOURCE_DIR "/docs/functions.md"), '\n')) {
    if (line.rfind("| `", 0) == 0) {
      const std::string call = line.substr(3, line.find('`', 3) - 3);
      CHECK(formula_of(call) == call);
      ++functions;
    }
  }
  CHECK(functions > 45);
}

TEST_CASE("The reference's functions give the values of PyTorch and of tables", "[new]") {
  namespace real = in_double;
  const std::pair<double, double> values[] = {{real::where(0, 1, 2), 2},
                                              {real::clamp(7, -1, 6), 6},
                                              {real::sign(-3), -1},
                                              {real::round(2.5), 2},
                                              {real::rsqrt(16), 0.25},
                                              {real::remainder(-7, 3), 2},
                                              {real::remainder(7, -3), -2},
                                              {real::floor_divide(-7, 2), -4},
                                              {real::floor_divide(1, 0.1), 9},
                                              {real::trunc_divide(-7, 2), -3},
                                              {real::sigmoid(1), 0.7310585786},
                                              {real::silu(2), 1.7615941560},
                                              {real::softplus(0), 0.6931471806},
                                              {real::gelu(1), 0.8413447461},
                                              {real::gelu_tanh(1), 0.8411919906},
                                              {real::logaddexp(1, 2), 2.3132616875},
                                              {real::erfinv(0.5), 0.4769362762},
                                              {real::erfinv(-0.999999), -3.4589107373},
                                              {real::bit_and(-2, 7), 6},
                                              {real::bit_or(4, 1), 5},
                                              {real::bit_xor(6, 3), 5},
                                              {real::bit_not(5), -6},
                                              {real::shift_left(3, 2), 12},
                                              {real::shift_left(3, -1), 0},
                                              {real::shift_right(-5, 1), -3},
                                              {real::shift_right(-5, 70), -1}};
  for (const auto& value : values) {
    CAPTURE(value.first, value.second);
    CHECK(std::fabs(value.first - value.second) < 1e-9);
  }
  CHECK(std::isnan(real::minimum(1, NAN)));
  CHECK(std::isnan(real::maximum(NAN, 1)));
}

TEST_CASE("An operator's kernel has the name that CANN derives", "[new]") {
  CHECK(cli::snake_case("GatedMix") == "gated_mix");
  CHECK(cli::snake_case("RMSNorm") == "rms_norm");
  CHECK(cli::snake_case("Conv2DTransposeV2") == "conv2_d_transpose_v2");
}

TEST_CASE("A template repeats its lists, also inside each other", "[new]") {
  const cli::Fields fields{{{"n", "top"}}, {{"rows", {{{{"n", "a"}}}, {}}}, {"none", {}}}};
  CHECK(cli::fill("@n@\n@for rows@\n@n@: @join rows@@n@@end@@for none@x@end@\n@end@\n.", fields) ==
        "top\na: a, a\ntop: a, top\n.");
  CHECK_THROWS(cli::fill("@unknown@", fields));
  CHECK_THROWS(cli::fill("@for rows@", fields));
}

}  // namespace new_project
