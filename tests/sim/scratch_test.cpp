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

}  // namespace scratch
