// The doubles of CANN's host helpers. The expected values follow the source of opbase and metadef.

#include <brctile/sim/cann/op_common/op_host/infershape_broadcast_util.h>
#include <brctile/sim/cann/op_common/op_host/util/math_util.h>
#include <brctile/sim/cann/securec.h>

#include "../support/catch.hpp"

namespace doubles {

using namespace Ops::Base;

TEST_CASE("The rounding helpers treat signs, 0 and overflow as the vendor's do", "[doubles]") {
  CHECK(CeilDiv(7, 2) == 4);
  CHECK(CeilDiv(-7, 2) == -3);
  CHECK(CeilDiv(-7, -2) == 4);
  CHECK(CeilDiv(7U, 0U) == 7);
  CHECK(FloorDiv(-7, 2) == -3);
  CHECK(FloorDiv(7, 0) == 7);
  CHECK(FloorAlign(70, 32) == 64);
  CHECK(FloorAlign(70, 0) == 0);
  CHECK(CeilAlign(70, 32) == 96);
  CHECK(CeilAlign(70, 0) == 0);
  CHECK(CeilAlign<std::uint8_t>(250, 32) == 255);
}

TEST_CASE("Shapes broadcast with unknown extents and ranks", "[doubles]") {
  const auto joined = [](const gert::Shape& a, const gert::Shape& b) {
    gert::Shape result;
    return BroadcastShape(&a, &b, &result) ? ToString(result) : "refused";
  };
  CHECK(joined({4, 1}, {2, 1, 3}) == "[2, 4, 3]");
  CHECK(joined({-1, -1, 1, 5, -1}, {1, 7, -1, -1, 0}) == "[-1, 7, -1, 5, 0]");
  CHECK(joined({3}, {-2}) == "[-2]");
  CHECK(joined({}, {}) == "[]");
  CHECK(joined({3}, {0}) == "refused");
}

TEST_CASE("An extent that is set past the rank shows when the rank is raised", "[doubles]") {
  gert::Shape shape;
  shape.SetDim(0, 5);
  shape.SetDim(1, 6);
  CHECK(shape == gert::Shape{5});
  shape.SetDimNum(2);
  CHECK(shape == gert::Shape{5, 6});
  CHECK(gert::Shape{{}}.IsScalar());
}

TEST_CASE("A shape is made from a list in parentheses, as the vendor's is", "[doubles]") {
  using Extents = std::vector<std::int64_t>;
  const std::int64_t rows = 8;
  CHECK(gert::Shape({}).dims.empty());
  CHECK(gert::Shape({1}).dims == Extents{1});
  CHECK(gert::Shape({rows, 3, 224, 224}).dims == Extents{8, 3, 224, 224});
}

TEST_CASE("Types have the vendor's sizes and names", "[doubles]") {
  const auto type = [](int code) { return static_cast<ge::DataType>(code); };
  CHECK(ge::GetSizeByDataType(type(27)) == 2);
  CHECK(ge::GetSizeByDataType(type(29)) == 1004);
  CHECK(ge::GetSizeInBytes(5, type(29)) == 3);
  CHECK(ToString(type(27)) == "DT_BFLOAT16");
  CHECK(ToString(type(0)) == "DT_FLOAT");
  std::uint32_t length = 9;
  CHECK(!ge::TypeUtils::GetDataTypeLength(type(28), length));
  CHECK(length == 9);
}

TEST_CASE("The checked copies never pass the end of their target", "[doubles]") {
  char text[] = "abcd";
  CHECK(memcpy_s(text, 3, "xy", 2) == EOK);
  CHECK(text == std::string("xycd"));
  CHECK(memset_s(text, 3, '-', 4) != EOK);
  CHECK(text == std::string("---d"));
  CHECK(memcpy_s(text, 2, "xyz", 3) != EOK);
  CHECK(std::string(text, 4) == std::string("\0\0-d", 4));
}

}  // namespace doubles
