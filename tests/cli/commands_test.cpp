#include "../support/command.hpp"
#include "html.hpp"

using test::command;
using test::contains;

TEST_CASE("Shapes can be typed in any of the usual ways", "[cli]") {
  const std::string expected = command({"plan", "4x1x8", "scalar"}).out;
  REQUIRE(contains(expected, "input 0: 4x1x8 float32"));
  for (const char* shape : {"4,1,8", "[4, 1, 8]", "(4,1,8)", "(4, 1, 8,)", "4 X 1 X 8", "4*1*8",
                            "4×1×8", "（４，１，８）", "torch.Size([4, 1, 8])", "[4 1 8]"}) {
    CAPTURE(shape);
    CHECK(command({"plan", shape, "()"}).out == expected);
  }
  CHECK(command({"plan", "4x1x8;SCALAR"}).out == expected);
}

TEST_CASE("Types go by their usual aliases", "[cli]") {
  for (const char* dtype :
       {"half", "FP16", "torch.float16", "DT_FLOAT16", "np.float16", "ge::DT_FLOAT16"}) {
    CHECK(contains(command({"plan", "8", "--dtype", dtype}).out, "8 float16"));
  }
  CHECK(
      contains(command({"plan", "8", "8", "--in-dtypes=DT_BF16,int64_t"}).out, "input 1: 8 int64"));
}

TEST_CASE("JSON has the table's fields, typed", "[cli]") {
  const test::Ran ran = command({"plan", "13x1", "13x37", "--format", "json", "--verify"});
  CHECK(ran.status == 0);
  for (const char* member :
       {R"("status": "ok",)", R"("dims": [13, 37],)", R"("strides": [[1, 0], [37, 1]],)",
        R"("loads": ["fill_copy", "copy"],)", R"("verified": "pass",)",
        "\"busiest_core_elems\": 481,\n", "\"off_line_transfers\": 0,\n  \"vector_cycles\": "}) {
    CHECK(contains(ran.out, member));
  }
  CHECK(command({"plan", "3", "5", "--format=json"}).out ==
        "{\n  \"status\": \"error\",\n  \"error\": \"input 1, axis 0: extent 5 must be 1 or "
        "3\"\n}\n");
}

TEST_CASE("A problem that cannot be planned exits with 1", "[cli]") {
  for (const auto& words :
       std::vector<std::vector<std::string>>{{"plan", "3", "5"},
                                             {"plan", "-1x4"},
                                             {"plan", "8", "--dtype", "int4"},
                                             {"plan", "8", "--extra-size", "-1"}}) {
    const test::Ran ran = command(words);
    CAPTURE(ran.errors);
    CHECK(ran.status == 1);
    CHECK(ran.out.empty());
  }
}

TEST_CASE("A wrong call exits with 2, and a slip gets a suggestion", "[cli]") {
  const std::vector<std::pair<std::vector<std::string>, std::string>> calls = {
      {{}, "no command"},
      {{"pln", "8"}, "did you mean plan?"},
      {{"plan"}, "plan needs a shape"},
      {{"plan", "8", "--core-nmu", "4"}, "did you mean --core-num?"},
      {{"plan", "8", "--cores", "4"}, "did you mean --core-num?"},
      {{"plan", "8", "--chip", "dav_3510"}, "did you mean --soc?"},
      {{"plan", "8", "-soc", "dav_3510"}, "did you mean --soc?"},
      {{"plan", "8", "--dtype", "flaot16"}, "did you mean float16?"},
      {{"plan", "8", "--soc", "910b2"}, "did you mean Ascend910B2?"},
      {{"plan", "8", "--soc", "Ascend910B"}, "unknown SoC"},
      {{"plan", "8", "--policy", "balance"}, "did you mean balanced?"},
      {{"plan", "8", "--soc"}, "--soc needs a value"},
      {{"plan", "8", "--buffer-num", "0"}, "buffer_num: 0 is not positive"},
      {{"plan", "8", "8", "8", "--dtype", "int8;int8"}, "2 entries for 3 inputs"},
      {{"plan", "4x8", "8", "--in-strides", "16x1"}, "write - for a dense one"},
      {{"plan", "4xx8"}, "is not a shape"},
      {{"plan", "1,024"}, "is ambiguous"},
      {{"plan", "99999999999999999999"}, "does not fit 64 bits"},
      {{"batch"}, "needs one file"},
      {{"batch", "-", "--format", "json"}, "for 'brctile plan' only"},
      {{"batch", "no/such/file.tsv"}, "cannot read no/such/file.tsv"},
      {{"batch", "."}, "cannot read ."}};
  for (const auto& call : calls) {
    const test::Ran ran = command(call.first);
    CAPTURE(call.second, ran.errors);
    CHECK(ran.status == 2);
    CHECK(contains(ran.errors, call.second));
  }
}

TEST_CASE("Help, the version and the presets are printed", "[cli]") {
  CHECK(contains(command({"plan", "--help"}).out, "--prefer-multi-core"));
  CHECK(command({"--version"}).out == std::string("brctile ") + BRCTILE_TEST_VERSION + "\n");
  CHECK(contains(command({"socs"}).out, "Ascend910B4-1\tDAV_2201\t40\t196352\t"));
}

TEST_CASE("batch reports a bad row in its place and goes on", "[cli]") {
  const test::Ran ran =
      command({"batch", "-", "--core-num", "2", "--verify", "--verify-limit", "200000"},
              "inputs\tcore_num\tnote\n100000\t\tx\n3;5\t\t\n4y\t\t\n100000\t3\t\n200001\t\t\n");
  auto rows = test::records_of(ran.out);
  CHECK(ran.status == 1);
  REQUIRE(rows.size() == 5);
  CHECK(rows[0]["block_num"] == "2");
  CHECK(rows[0]["verified"] == "pass");
  CHECK(rows[1]["status"] == "error");
  CHECK(contains(rows[2]["error"], "line 4: inputs: '4y' is not a shape"));
  CHECK(rows[3]["id"] == "4");
  CHECK(rows[3]["block_num"] == "3");
  CHECK(rows[4]["verified"] == "skipped");
}

TEST_CASE("The command fails if --verify verified nothing, and says why", "[cli]") {
  const auto check_fails = [](const test::Ran& ran, const std::string& cause) {
    CAPTURE(ran.errors);
    CHECK(ran.status == 1);
    CHECK(contains(ran.errors, "brctile: nothing was verified: " + cause));
  };
  for (const char* format : {"text", "json", "html"}) {
    check_fails(command({"plan", "8193x8192", "--verify", "--format", format}),
                "the output has 67117056 elements; the limit is 67108864");
  }
  check_fails(
      command({"plan", "100000", "100000", "--core-num", "1", "--buffer-num", "5", "--verify"}),
      "the kernel's buffers need");
  const std::vector<std::string> batch = {"batch", "-", "--verify", "--verify-limit", "8"};
  check_fails(command(batch, "inputs\n9\n10\n"),
              "skipped rows: 2, the first on line 2, where the output has 9 elements");
  check_fails(command(batch, "inputs\n"), "no row gave a plan");

  const test::Ran some = command(batch, "inputs\n8\n9\n");
  CHECK(some.status == 0);
  CHECK(contains(some.errors, "skipped rows: 1, the first on line 3"));
}

TEST_CASE("A long verification shows progress on a terminal only", "[cli]") {
  const std::vector<std::string> words = {"plan", "2048x1", "2048", "--dtype", "int16", "--verify"};
  CHECK(contains(command(words, "", true).errors, "\rverifying '2048x1 2048': 100%"));
  CHECK(command(words).errors.empty());
}

TEST_CASE("The page shows every part, and stays small at any size", "[cli]") {
  for (const char* shape : {"128x768", "4000000x8192", "3000x3000x9000", "1000000000000x1"}) {
    const test::Ran ran =
        command({"plan", shape, "1x1", "--core-num", "65535", "--format", "html"});
    CAPTURE(shape);
    CHECK(ran.out.size() < 120000);
    for (const char* part : {"Shapes", "class=\"taken\"", "Tiles, coloured by core",
                             "<b>reference</b>", "<b>balanced</b>", "UB layout"}) {
      CHECK(contains(ran.out, part));
    }
    CHECK(!contains(ran.out, "<script"));
    CHECK(!contains(ran.out, "http"));
  }
  CHECK(contains(command({"plan", "0x4", "--format", "html"}).out, "the output is empty"));
}

TEST_CASE("Each format shows the order of the axes, and a tile on two axes", "[cli]") {
  const auto shown_as = [](const char* format) {
    return command({"plan", "64x128", "--out-strides", "1x64", "--core-num", "1", "--dtype",
                    "float16", "--policy", "balanced", "--verify", "--format", format})
        .out;
  };
  CHECK(contains(shown_as("text"), "The axes are taken in the order 1, 0"));
  const std::string page = shown_as("html");
  CHECK(contains(page, "<p>The axes are taken in the order 1, 0"));
  CHECK(contains(page, "Each is a tile on two axes, and has 128x64 of the dims 128x64"));
  CHECK(contains(shown_as("json"), "\"axis_order\": [1, 0],\n  \"tile_dims\": [128, 64],"));
}

TEST_CASE("Each format shows a plan of whole rows", "[cli]") {
  const auto shown_as = [](const char* format) {
    return command({"plan", "5x37", "--whole-rows", "1", "--core-num", "1", "--verify", "--format",
                    format})
        .out;
  };
  CHECK(contains(shown_as("text"), "5 rows of 37 elements, 40 apart"));
  CHECK(contains(shown_as("html"), "Does the compute step need whole rows? Yes"));
  const std::string json = shown_as("json");
  CHECK(contains(json, "\"reason\": \"whole_rows\""));
  CHECK(contains(json, "\"verified\": \"pass\""));
}

TEST_CASE("Text in the page stays text", "[cli]") {
  const std::string page = cli::html_page(
      "<img src=x onerror=\"a&b\">", test::problem_of({{8}}),
      test::planned(test::problem_of({{8}}), brctile::soc::dav_2201), "</pre><script>\n");
  CHECK(!contains(page, "<img"));
  CHECK(!contains(page, "<script"));
  CHECK(contains(page, "&#60;img src=x onerror=&#34;a&#38;b&#34;&#62;"));
}

TEST_CASE("A refusal says what would be accepted", "[cli]") {
  CHECK(contains(command({"plan", "4", "--dtype", "complex128"}).errors, "1, 2, 4 or 8 bytes"));
  CHECK(contains(
      command({"plan", "3x3x3", "3x1", "--dtype", "int8;int64", "--ub-size", "8192"}).errors,
      "balanced"));
  CHECK(contains(command({"plan", "7x17x7", "17"}).errors, "first_axis"));
  CHECK(command({"plan", "7x17x7", "17", "--first-axes", "-;1", "--verify"}).status == 0);
}
