#include "../support/catch.hpp"

using namespace brctile;
using test::text_of;

namespace {

constexpr bool needs(const Shape& source, const Shape& target, DType dtype, std::int64_t least,
                     std::int64_t most, Arch arch = Arch::dav_2201) {
  const auto range = broadcast_api_scratch(source, target, dtype, arch);
  return range && range->min_bytes == least && range->max_bytes == most;
}

std::string scratch_refusal(const Shape& source, const Shape& target, DType dtype = DType::float32,
                            Arch arch = Arch::dav_2201) {
  return text_of(check_broadcast_api(source, target, dtype, arch));
}

}  // namespace

TEST_CASE("A column's scratch holds its blocks and, if unaligned, its padded rows",
          "[broadcast_api]") {
  // 8 rows of 32 + 160 B at least; at most 16 blocks and 13 rows of 160 B.
  STATIC_REQUIRE(needs({13, 1}, {13, 37}, DType::float32, 1536, 2592));
  STATIC_REQUIRE(needs({16, 1}, {16, 16}, DType::float16, 512, 512));
  STATIC_REQUIRE(needs({2, 1}, {2, 5001}, DType::float32, 160512, 160512));
}

TEST_CASE("The maximum is never below the minimum, as the vendor's can be", "[broadcast_api]") {
  STATIC_REQUIRE(needs({4, 1}, {4, 16}, DType::float16, 512, 512));  // The vendor's is 256.
}

TEST_CASE("Rows and single values need little, and bytes need copies as half", "[broadcast_api]") {
  STATIC_REQUIRE(needs({1, 8}, {5, 8}, DType::float32, 32, 32));
  STATIC_REQUIRE(needs({1, 1}, {5, 7}, DType::float32, 0, 0));
  STATIC_REQUIRE(needs({1}, {7}, DType::int8, 2 * (16 + 16) + 32, 2 * (16 + 16) + 32));
  STATIC_REQUIRE(needs({1, 32}, {3, 32}, DType::int8, 2 * (32 + 96) + 32, 2 * (32 + 96) + 32));
  STATIC_REQUIRE(needs({13, 1}, {13, 37}, DType::float32, 0, 0, Arch::dav_3510));
}

TEST_CASE("The static Broadcast's constraints are named", "[broadcast_api]") {
  CHECK(scratch_refusal({1, 37}, {13, 37}) ==
        "input 0, axis 1: a row of 148 bytes; Broadcast on axis 0 needs a multiple of 32, so pad "
        "the row");
  CHECK(scratch_refusal({1, 1, 8}, {2, 2, 8}) ==
        "rank 3; Broadcast takes two shapes of one rank, from 1 to 2, so collapse them first");
  CHECK(scratch_refusal({2, 8}, {4, 8}) == "input 0, axis 0: extent 2 must be 1 or 4");
  CHECK(scratch_refusal({1, 8}, {0, 8}) == "output, axis 0: a count of 0; expected at least 1");
  CHECK(scratch_refusal({4, 1}, {4, 8}, DType::int64) ==
        "dtype int64; the static Broadcast takes elements of 1, 2 or 4 bytes");
  CHECK(scratch_refusal({2, 1}, {2, 65536}, DType::int8, Arch::dav_3510) ==
        "output, axis 1: 65536 elements; Broadcast takes at most 65535, so use a smaller tile");
  CHECK(check_broadcast_api({1, 1}, {INT64_MAX, 9}, DType::int8, Arch::dav_2201).code ==
        Errc::broadcast_too_large);
}

TEST_CASE("An unknown architecture is not taken for DAV_2201", "[broadcast_api]") {
  constexpr auto other = static_cast<Arch>(3003);
  CHECK(check_broadcast_api({1, 8}, {5, 8}, DType::float32, other).code == Errc::unknown_arch);
  CHECK(std::string(name_of(other)) == "unknown");
}
