// How much UB a core has, and how much of it a call needs as scratch.

#include <brctile/sim/device.hpp>

#include "../support/catch.hpp"

namespace scratch {
namespace {

using namespace AscendC;
using brctile::Arch;
using brctile::sim::Fault;
using brctile::sim::Rules;
using Ub = const LocalTensor<std::uint8_t>&;

/// Launches on a DAV_2201 with the UB that its platform reports.
Fault fault_with(std::int64_t allocated, Rules rules, const std::function<void(Ub)>& calls) {
  return brctile::sim::Device(Arch::dav_2201, 196352, rules)
      .launch(1, [&] { calls(LocalMemAllocator<>().Alloc<std::uint8_t>(allocated)); })
      .fault;
}

template <class T>
LocalTensor<T> operand(Ub ub, int index) {
  return ub[4096 * index].ReinterpretCast<T>();
}

}  // namespace

TEST_CASE("DAV_2201 has 192 KiB of UB, although its platform reports less", "[scratch]") {
  const auto fill = [](Ub ub) { Duplicate(operand<float>(ub, 0), 0.0F, ub.GetSize() / 4); };
  CHECK(fault_with(196608, {}, fill) == Fault::none);
  CHECK(fault_with(196640, {}, fill) == Fault::resources);
  CHECK(fault_with(196608, Rules::standard_project(), fill) == Fault::none);
  CHECK(fault_with(196640, Rules::standard_project(), fill) == Fault::out_of_bounds);

  const auto select = [](Ub ub) {
    Select(operand<float>(ub, 1), ub, operand<float>(ub, 2), 0.0F, SELMODE::VSEL_TENSOR_SCALAR_MODE,
           8);
  };
  CHECK(fault_with(184 * 1024, {}, select) == Fault::none);
  CHECK(fault_with(184 * 1024 + 32, {}, select) == Fault::resources);
}

TEST_CASE("The unallocated UB that a call may use ends 128 B before the end", "[scratch]") {
  // The vendor asks for 256 B.
  const auto tanh = [](Ub ub) { Tanh(operand<float>(ub, 0), operand<float>(ub, 1), 8); };
  CHECK(fault_with(196608 - 128 - 256, {}, tanh) == Fault::none);
  CHECK(fault_with(196608 - 128 - 224, {}, tanh) == Fault::resources);
  // Log takes no scratch.
  CHECK(fault_with(196608, {}, [](Ub ub) {
          Log(operand<float>(ub, 0), operand<float>(ub, 1), 8);
        }) == Fault::none);
}

TEST_CASE("On a device, a high-level call needs scratch for only 32 elements", "[scratch]") {
  struct Case {
    std::int64_t least_bytes;
    void (*call)(Ub ub, Ub scratch);
  };
  // With 32 B less, the vendor's code would work in pieces of no elements.
  const Case cases[] = {
      {128, [](Ub ub, Ub s) { Ceil(operand<half>(ub, 0), operand<half>(ub, 1), s, 999); }},
      {128, [](Ub ub, Ub s) { Ceil(operand<float>(ub, 0), operand<float>(ub, 1), s, 999); }},
      {640, [](Ub ub, Ub s) { Tan(operand<half>(ub, 0), operand<half>(ub, 1), s, 999); }},
      {512, [](Ub ub, Ub s) { Tan(operand<float>(ub, 0), operand<float>(ub, 1), s, 999); }},
      {384, [](Ub ub, Ub s) { Sin(operand<float>(ub, 0), operand<float>(ub, 1), s, 999); }},
      {256,
       [](Ub ub, Ub s) { Sin<float, true>(operand<float>(ub, 0), operand<float>(ub, 1), s, 999); }},
      {32, [](Ub ub, Ub s) { Sigmoid(operand<half>(ub, 0), operand<half>(ub, 1), s, 999); }},
      {1152,
       [](Ub ub, Ub s) { Power<half>(operand<half>(ub, 0), operand<half>(ub, 1), 2, s, 999); }},
      {896, [](Ub ub, Ub s) { Power<int>(operand<int>(ub, 0), operand<int>(ub, 1), 2, s, 999); }}};
  for (const Case& each : cases) {
    CAPTURE(&each - cases);
    const auto fault = [&](std::int64_t scratch_bytes, Rules rules) {
      return fault_with(8192 + scratch_bytes, rules, [&](Ub ub) { each.call(ub, ub[8192]); });
    };
    CHECK(fault(each.least_bytes, Rules::standard_project()) == Fault::none);
    CHECK(fault(each.least_bytes - 32, Rules::standard_project()) == Fault::resources);
    CHECK(fault(each.least_bytes, {}) == Fault::resources);
  }
  // A kernel that fills the UB that the platform reports still leaves 128 B.
  const auto ceil = [](Ub ub) { Ceil(operand<half>(ub, 0), operand<half>(ub, 1), 999); };
  CHECK(fault_with(196352, Rules::standard_project(), ceil) == Fault::none);
  CHECK(fault_with(196384, Rules::standard_project(), ceil) == Fault::resources);
}

}  // namespace scratch
