// CANN's rules for the lists of types and formats in a definition.

#include <brctile/sim/detail/host/definition_rules.hpp>
#include <functional>

#include "../support/catch.hpp"

namespace definition {
namespace {

using ops::OpDef;
// A kernel's build has macros with the names of these.
constexpr auto f16 = static_cast<ge::DataType>(1);
constexpr auto f32 = static_cast<ge::DataType>(0);
constexpr auto nd = static_cast<ge::Format>(2);

/// `change` adds to a definition whose input x has two types and two formats.
std::string mistake_after(const std::function<void(OpDef&)>& change, int arch = 2201) {
  OpDef made("Tested");
  made.Input("x").DataType({f16, f32}).Format({nd, nd});
  change(made);
  return brctile::sim::detail::definition_mistake(made, arch);
}

}  // namespace

TEST_CASE("A definition that CANN refuses gets a message with the tensor", "[definition]") {
  const std::pair<const char*, void (*)(OpDef&)> mistakes[] = {
      {"x has 1 in Format, but x has 2 in DataType", [](OpDef& d) { d.Input("x").Format({nd}); }},
      {"z has 3 in DataType, but x has 2",
       [](OpDef& d) {
         d.Output("z").DataType({f16, f32, f32});
       }},
      {"z has 1 in Format",
       [](OpDef& d) { d.Output("z").Follow("x", ops::FollowType::DTYPE).Format({nd}); }},
      {"x has both DataType and DataTypeList", [](OpDef& d) { d.Input("x").DataTypeList({f16}); }},
      {"x has both Format and FormatList", [](OpDef& d) { d.Input("x").FormatList({nd}); }},
      {"y has an empty DataType", [](OpDef& d) { d.Input("y").DataType({}); }},
      {"y has an entry twice in FormatList",
       [](OpDef& d) {
         d.Input("y").FormatList({nd, nd});
       }},
      {"x has 1 in DataTypeForBinQuery, but 2",
       [](OpDef& d) { d.Input("x").DataTypeForBinQuery({f16}); }},
      {"z follows w, but no tensor", [](OpDef& d) { d.Output("z").Follow("w"); }},
      {"x has To, which needs Scalar", [](OpDef& d) { d.Input("x").To(f32); }}};
  for (const auto& mistake : mistakes) {
    const std::string message = mistake_after(mistake.second);
    CAPTURE(message, mistake.first);
    CHECK(test::contains(message, std::string("the tensor ") + mistake.first));
  }
}

TEST_CASE("A list that CANN does not align may have any length", "[definition]") {
  CHECK_THAT(mistake_after([](OpDef& d) {
               d.Input("x").UnknownShapeFormat({nd});
               d.Input("without_format").DataType({f16, f16});
               d.Input("combining").DataTypeList({f16}).FormatList({nd});
               d.Input("on_host").DataType({f16, f32}).Format({nd}).ValueDepend(ops::REQUIRED);
               d.Input("scalar").DataType({f16}).Format({nd}).Scalar().To("x");
               d.Output("z").DataType({f16}).Format({nd}).Follow("x");
             }),
             test::is_empty());
}

TEST_CASE("A chip's own lists are judged on that chip only", "[definition]") {
  const auto one_type_on_3510 = [](OpDef& d) {
    ops::OpAICoreConfig config;
    config.Input("x").DataType({f32}).Format({nd, nd});
    d.AICore().AddConfig("ascend950", config);
  };
  CHECK_THAT(mistake_after(one_type_on_3510, 2201), test::is_empty());
  CHECK(test::contains(mistake_after(one_type_on_3510, 3510),
                       "2 in Format, but x has 1 in DataType"));
}

}  // namespace definition
