// `read_tiling`, on the bytes that earlier releases stored and on today's.

#include <algorithm>
#include <array>
#include <brctile/device/kernel.hpp>
#include <brctile/replan.hpp>
#include <brctile/sim/device.hpp>
#include <brctile/stored.hpp>
#include <cstring>
#include <sstream>
#include <vector>

#include "../support/catch.hpp"
#include "../support/random_cases.hpp"

namespace stored_bytes {
namespace {

using namespace brctile;
using test::contains;
using test::text_of;
using Bytes = std::vector<std::uint8_t>;

constexpr Pairs turned(Halves x, Index<-2> row) { return {x[0] + row, x[1] - x[0]}; }
constexpr Value waved(Value x, Value y) { return x * exp(y); }
constexpr Value scaled(Value x, Scalar factor) { return x * factor; }

/// The last word of each line that starts with `name`.
std::vector<Bytes> stored_in(const std::string& file, const std::string& name = "") {
  std::vector<Bytes> all;
  std::istringstream lines(test::read_file(BRCTILE_SOURCE_DIR "/tests/compat/" + file));
  for (std::string line; std::getline(lines, line);) {
    if (line.rfind(name, 0) == 0) {
      Bytes& bytes = all.emplace_back();
      for (std::size_t at = line.rfind(' ') + 1; at + 1 < line.size(); at += 2) {
        bytes.push_back(static_cast<std::uint8_t>(std::stoi(line.substr(at, 2), nullptr, 16)));
      }
    }
  }
  REQUIRE(!all.empty());
  return all;
}

template <class Tiling>
Bytes bytes_of(const Tiling& tiling) {
  Bytes bytes(sizeof tiling);
  std::memcpy(bytes.data(), &tiling, sizeof tiling);
  return bytes;
}

template <class Tiling>
Result<Tiling> read(const Bytes& bytes) {
  return read_tiling<Tiling>(bytes.data(), bytes.size());
}

/// Most bytes are 0 and unused, so the damage goes to one that is not, or to its neighbour.
Bytes damaged(Bytes bytes, test::Random& random) {
  const auto last = static_cast<std::int64_t>(bytes.size()) - 2;
  for (std::int64_t count = random.between(1, 2); count > 0;) {
    if (const std::int64_t at = random.between(0, last); bytes[at] != 0) {
      const std::int64_t change =
          random.between(0, 1) == 0 ? 1 << random.between(0, 7) : random.between(1, 255);
      bytes[at + (random.between(0, 3) == 0 ? 1 : 0)] ^= static_cast<std::uint8_t>(change);
      --count;
    }
  }
  return bytes;
}

/// The bytes from a tensor's address to the end of its last element, as the tiling data has it.
template <class Tiling>
std::int64_t size_in(const Tiling& tiling, int operand) {
  const detail::OperandData& record = tiling.operands[operand];
  std::int64_t elems = record.start + 1;
  for (int axis = 0; axis < tiling.walk.rank; ++axis) {
    elems += (tiling.walk.dims[axis] - 1) * record.strides[axis];
  }
  return elems * record.steps.source_bytes;
}

/// Adds the inputs as 16-bit words, whatever their size is.
struct AddWords {
  template <class T>
  static void add(const device::Tile& tile) {
    const auto words = [](auto tensor) { return tensor.template ReinterpretCast<std::int16_t>(); };
    AscendC::Add(words(tile.output<T>(0)), words(tile.input<T>(0)), words(tile.input<T>(1)),
                 static_cast<std::int32_t>((tile.count() * sizeof(T) + 1) / 2));
  }

  void compute(const device::Tile& tile) const {
    if (width == 4) {
      device::add(tile.output<std::int32_t>(0), tile, 0, 1);
    } else {
      (width == 1 ? add<std::int8_t> : width == 2 ? add<std::int16_t> : add<std::int64_t>)(tile);
    }
  }

  int width;
};

struct Run {
  sim::Report report;
  Bytes output;
};

constexpr std::int64_t most_bytes = 1 << 20;

/// Each tensor has exactly the size that the tiling data gives it. `operands` names the last
/// operand of each of two inputs and of the output.
template <class Tiling, class Kernel>
Run run(const Tiling& tiling, std::array<int, 3> operands, Kernel kernel) {
  Bytes tensors[3];
  for (std::size_t i = 0; i < 3; ++i) {
    tensors[i].resize(size_in(tiling, operands[i]));
    for (std::size_t at = 0; at < tensors[i].size(); ++at) {
      tensors[i][at] = static_cast<std::uint8_t>((at + 1) * (5 + 6 * i) % 61);
    }
  }
  const auto size = [&](int i) { return static_cast<std::int64_t>(tensors[i].size()); };
  sim::Device chip(tiling.layout.arch, 262144);
  GM_ADDR inputs[] = {chip.input(tensors[0].data(), size(0)),
                      chip.input(tensors[1].data(), size(1))};
  GM_ADDR outputs[] = {chip.partial_output(tensors[2].data(), size(2))};
  const std::int64_t cores = (tiling.walk.fused_product - 1) / tiling.walk.block_former + 1;
  const sim::Report report = chip.launch(cores, [&] {
    AscendC::TPipe pipe;
    kernel(pipe, inputs, outputs);
  });
  return {report, tensors[2]};
}

template <class Tiling>
bool has_same_tensors(const Tiling& a, const Tiling& b) {
  bool same =
      std::equal(a.walk.dims, a.walk.dims + a.walk.rank, b.walk.dims, b.walk.dims + b.walk.rank);
  for (int i = 0; i < a.walk.inputs + a.layout.outputs; ++i) {
    const std::int64_t* strides = a.operands[i].strides;
    same = same && size_in(a, i) == size_in(b, i) &&
           std::equal(strides, strides + a.walk.rank, b.operands[i].strides);
  }
  return same;
}

template <class Tiling>
bool is_small(const Tiling& tiling) {
  bool small = tiling.walk.fused_product != 0;
  for (int i = 0; i < tiling.walk.inputs + tiling.layout.outputs; ++i) {
    small = small && size_in(tiling, i) <= most_bytes;
  }
  return small;
}

Run run_add(const device::TilingData<2>& tiling) {
  return run(tiling, {0, 1, 2}, [&](AscendC::TPipe& pipe, auto& inputs, auto& outputs) {
    device::for_each_tile(pipe, tiling, inputs, outputs, AddWords{tiling.layout.output_bytes[0]});
  });
}

Run run_waved(const device::TilingFor<waved>& tiling) {
  return run(tiling, {0, 1, 2}, [&](AscendC::TPipe& pipe, auto& inputs, auto& outputs) {
    device::run<waved, In<float, half>, Out<float>>(pipe, tiling, inputs, outputs);
  });
}

constexpr int cases = 300;

}  // namespace

TEST_CASE("Damaged bytes of format 1 are refused, or stay inside their tensors", "[stored]") {
  using Tiling = device::TilingData<2>;
  int refused = 0;
  int ran = 0;
  std::uint64_t seed = 0;
  for (const Bytes& sound : stored_in("v1_tiling.txt")) {
    const Tiling original = *read<Tiling>(sound);
    const Run expected = run_add(original);
    REQUIRE(expected.report.message.empty());
    for (int i = 0; i < cases / 2; ++i) {
      test::Random random(++seed);
      const Result<Tiling> tiling = read<Tiling>(damaged(sound, random));
      refused += tiling.ok() ? 0 : 1;
      if (tiling.ok() && is_small(*tiling) && tiling->walk.inputs == 2) {
        const Run found = run_add(*tiling);
        CAPTURE(seed, found.report.message);
        CHECK(!contains(found.report.message, "global memory"));
        // Damage to an extent or a stride may give sound bytes for other tensors.
        if (found.report.ok() && has_same_tensors(*tiling, original)) {
          CHECK((found.output == expected.output));
          ++ran;
        }
      }
    }
  }
  CHECK(refused > 4 * ran);
  CHECK(ran > 0);
}

TEST_CASE("Damaged bytes of format 2 are refused, or are planned again and run", "[stored]") {
  using Tiling = device::TilingFor<turned>;
  int refused = 0;
  int ran = 0;
  std::uint64_t seed = 0;
  for (const Bytes& sound : stored_in("v1_2_views.txt", "turned")) {
    for (int i = 0; i < cases / 2; ++i) {
      test::Random random(++seed);
      const Result<Tiling> tiling = read<Tiling>(damaged(sound, random));
      refused += tiling.ok() ? 0 : 1;
      const Result<Plan> plan =
          replan<turned, In<float>, Out<float>>(*tiling, {tiling->layout.arch, 2});
      if (tiling.ok() && plan.ok() && is_small(*tiling) && ran < cases / 10) {
        const Tiling mended = *make_tiling_for<turned>(*plan);
        const Run found = run(*tiling, {1, 1, 4}, [&](AscendC::TPipe& pipe, auto& in, auto& out) {
          device::run<turned, In<float>, Out<float>>(pipe, mended, in, out);
        });
        CAPTURE(seed);
        CHECK_THAT(found.report.message, test::is_empty());
        ++ran;
      }
    }
  }
  CHECK(refused > cases);
  CHECK(ran > 0);
}

TEST_CASE("Today's bytes are refused after any damage that matters", "[stored]") {
  using Tiling = device::TilingFor<waved>;
  int hoisted = 0;
  int stacked = 0;
  int ran = 0;
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    test::Random random(seed);
    const Shape shape = test::random_shape(random, 3000);
    Problem problem{{{shape, DType::float32, test::random_strides(random, shape)},
                     {test::random_input(random, shape).shape, DType::float16}}};
    problem.output_strides = {test::random_output_strides(random, shape)};
    const SocSpec spec{seed % 2 == 0 ? Arch::dav_2201 : Arch::dav_3510, 3, 32768};
    const Tiling sound = *make_tiling_for<waved>(*make_plan<waved>(problem, spec));
    CAPTURE(seed);
    REQUIRE(bytes_of(*read<Tiling>(bytes_of(sound))) == bytes_of(sound));
    if (!is_small(sound)) {
      continue;
    }
    hoisted += detail::has_intermediate(sound.operands[1].steps) ? 1 : 0;
    stacked += sound.walk.stack.exists() ? 1 : 0;
    const Run expected = run_waved(sound);
    REQUIRE_THAT(expected.report.message, test::is_empty());
    for (int i = 0; i < cases; ++i) {
      const Result<Tiling> tiling = read<Tiling>(damaged(bytes_of(sound), random));
      // The kernel itself compares the hash.
      if (tiling.ok() && tiling->walk.formula == sound.walk.formula) {
        const Run found = run_waved(*tiling);
        CAPTURE(i);
        CHECK_THAT(found.report.message, test::is_empty());
        CHECK((found.output == expected.output));
        ++ran;
      }
    }
  }
  CHECK(hoisted > 0);
  CHECK(stacked > 0);
  CHECK(ran > 0);
}

TEST_CASE("read_tiling and replan name the field that is damaged", "[stored]") {
  using Tiling = device::TilingFor<turned>;
  const Bytes sound = stored_in("v1_2_views.txt", "turned").front();
  const auto with = [&](std::size_t at, std::uint8_t value) {
    Bytes bytes = sound;
    bytes[at] = value;
    return text_of(read<Tiling>(bytes).error());
  };
  // The places follow from format 2 for three inputs: 8 B of sets, 120 B of the walk, 216 B of
  // strides, 56 B of the layout and 144 B of loads. Then come the inputs' starts.
  CHECK(with(0, 2) == "no error");
  CHECK(contains(with(0, 7), "the format is 7; the nearest valid value is 3"));
  CHECK(contains(with(8 + 120 + 216 + 52, 0), "the number of outputs is 0"));
  CHECK(contains(with(8 + 120 + 216 + 56 + 144 + 15, 0xFF), "an operand's start is -"));
  CHECK(contains(text_of(read_tiling<Tiling>(sound.data(), 9).error()), "the size in bytes is 9"));
  CHECK(contains(text_of(read_tiling<Tiling>(nullptr, 9).error()), "the size in bytes is 0"));

  const auto replanned = [&](auto damage) {
    Tiling tiling = *read<Tiling>(sound);
    damage(tiling);
    return text_of(replan<turned, In<float>, Out<float>>(tiling, soc::dav_2201).error());
  };
  CHECK(replanned([](Tiling&) {}) == "no error");
  CHECK(contains(replanned([](Tiling& t) { t.layout.outputs = 0; }), "outputs is 0"));
  CHECK(contains(replanned([](Tiling& t) { t.operands[4].start = -1; }), " is -1;"));
  CHECK(contains(replanned([](Tiling& t) { ++t.operands[1].start; }), "the checksum"));
  CHECK(contains(replanned([](Tiling& t) { t.operands[0].room[1] = 1; }), "does not use"));
}

TEST_CASE("A kernel traps at an older format, and names read_tiling", "[stored]") {
  const Bytes old = stored_in("v1_tiling.txt").front();
  const auto opened = *read<device::TilingData<2>>(old);
  device::TilingData<2> copied{};
  std::memcpy(&copied, old.data(), old.size());
  const Run found = run(opened, {0, 1, 2}, [&](AscendC::TPipe& pipe, auto& inputs, auto& outputs) {
    device::for_each_tile(pipe, copied, inputs, outputs, AddWords{4});
  });
  CHECK(found.report.fault == sim::Fault::trap);
  CHECK(contains(found.report.message, "has format 1"));
  CHECK(contains(found.report.message, "read_tiling"));
}

TEST_CASE("A formula's stored bytes give a new plan for the same tensors", "[stored]") {
  const Bytes bytes = stored_in("v1_2_views.txt", "turned 2201").front();
  const auto stored = read_tiling<device::TilingFor<turned>>(bytes.data(), bytes.size());
  const Result<Plan> mended = replan<turned, In<float>, Out<float>>(*stored, soc::dav_2201);
  // x is 300x70, so each of its halves is 300x35.
  CHECK(mended->dims == Dims{300, 35});
  CHECK(mended->strides(1) == Dims{70, 1});
}

TEST_CASE("A stored walk opens too", "[stored]") {
  // A walk is the start of format 1. This one is for 100x1 with 1x40, in tiles of 16 rows.
  const Bytes tiling = stored_in("v1_tiling.txt", "broadcast_api").front();
  const auto walk = read_tiling<device::TileWalk<2>>(tiling.data(), 120 + 2 * 72);
  REQUIRE(text_of(walk.error()) == "no error");
  device::TileCursor<2> cursor(*walk, 0);
  cursor.next();
  CHECK(cursor.output_offset() == 16 * 40);
  CHECK(cursor.input_offset(0) == 16);
}

TEST_CASE("An empty tensor with a Scalar is planned again", "[stored]") {
  const Plan plan = *make_plan<scaled>(test::problem_of({{0, 5}, {1}}), soc::dav_2201);
  const auto check = [](const auto& stored) {
    const Result<Plan> again = replan<scaled, In<float, float>, Out<float>>(stored, soc::dav_2201);
    CHECK(text_of(again.error()) == "no error");
    CHECK(again->elems == 0);
  };
  check(*make_tiling_for<scaled>(plan));
  check(*make_one_axis_data<2>(plan));
}

}  // namespace stored_bytes
