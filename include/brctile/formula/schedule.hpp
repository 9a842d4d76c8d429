#pragma once

#include <cstdint>

#include "schedule/buffers.hpp"
#include "schedule/sections.hpp"
#include "timing.hpp"

// The back end for calls on UB buffers. It makes a step of each node of a legal graph, gives each
// result a buffer, and places barriers.

BRCTILE_BEGIN_NAMESPACE
namespace detail::formula {

/// What a program has besides its steps.
struct Resources : Buffers {
  constexpr Resources() : Buffers{} {}

  int length = 0;
  int tile_start = 0;    ///< The steps before this one run once for each core.
  int registers = 0;     ///< Numbered from 1.
  bool has_room = true;  ///< False if the temporaries do not suffice.
  Exports exports{};
  StepWork work{};
};

template <int Room>
struct ProgramOf : Resources {
  Step steps[Room]{};
};

using Program = ProgramOf<max_nodes>;

template <int Room>
class Scheduler {
 public:
  constexpr Scheduler(const Order<Room>& order, const Target& target, ProgramOf<Room>& program)
      : order_(order), sections_(order), target_(target), program_(program) {}

  constexpr void run() {
    for (const int input : Members(sections_.hoistable())) {
      Section& section = program_.exports.sections[input];
      section.bytes = sections_.bytes_of(input);
      section.first_export = static_cast<std::uint8_t>(program_.exports.count);
      program_.exports.count += sections_.results_of(input);
    }
    for (int position = 0; position < order_.length() && program_.has_room; ++position) {
      add_step(position);
    }
    program_.has_room = program_.has_room &&
                        temporaries_.count() + (small_.count() != 0 ? 1 : 0) <= max_temporaries;
    if (program_.has_room) {
      finish();
    }
  }

 private:
  [[nodiscard]] constexpr Place place_of(Id id) const {
    const Node& node = order_.node(id);
    return node.op == Op::input ? Place{Store::input, static_cast<std::uint16_t>(node.integer)}
           : order_[id].output != 0
               ? Place{Store::output, static_cast<std::uint16_t>(order_[id].output - 1)}
               : places_[id];
  }

  constexpr void add_step(int position) {
    const Id id = order_.at(position);
    const Node& node = order_.node(id);
    const Id* sources = order_[id].sources;
    const Id typed_like = node.operands[0] == 0 || node.op == Op::where ? id : node.operands[0];
    // A mask's number is all ones or all zeros.
    const std::int64_t integer = node.type == mask ? -node.integer : node.integer;
    const bool is_for_tile = position >= order_.tile_start();
    Step step{node.op,
              order_.node(typed_like).type,
              node.type,
              {},
              {place_of(sources[0]), place_of(sources[1]), place_of(sources[2])},
              false,
              order_[id].last_use,
              is_for_tile ? sections_.needing(id) : main_section,
              {static_cast<float>(node.real), integer}};
    if (is_for_tile && is_vector(step.operands[1])) {
      phases_.separate(step.operands[0], step.operands[1]);
    }
    if (order_.is_number(id)) {
      places_[id] = Place{Store::number, static_cast<std::uint16_t>(++program_.registers)};
    } else if (order_[id].output == 0) {
      take_buffer(id, step, position);
    }
    step.target = place_of(id);
    step.waits = target_.quirks.needs_barriers && depends_on_running_calls(step, position);
    if (node.op == Op::where && !order_.is_number(id)) {
      program_.reserved_bytes = target_.quirks.select_reserve_bytes;
    }
    if (is_for_tile) {
      add_cycles(step);
    }
    if (is_for_tile && sections_.hoistable() != 0) {
      name_exports(step, id);
    }
    program_.steps[position] = step;
  }

  constexpr void take_buffer(Id id, const Step& step, int position) {
    const bool is_small = order_[id].when == When::once;
    const Partners partners = is_small ? Partners{} : partners_of(id, position);
    const Place place = (is_small ? small_ : temporaries_).take(step, position, partners, phases_);
    places_[id] = place;
    program_.has_room = place.store != Store::none;
    for (const int i : below(partners.count)) {
      phases_.separate(partners.places[i], place);
    }
  }

  [[nodiscard]] constexpr Partners partners_of(Id id, int position) const {
    Partners partners;
    const int end =
        order_[id].last_use < order_.length() ? order_[id].last_use + 1 : order_.length();
    for (int later = position + 1; later < end && partners.count < 4; ++later) {
      const Id* sources = order_[order_.at(later)].sources;
      if ((sources[0] == id) != (sources[1] == id)) {
        const Place other = place_of(sources[sources[0] == id ? 1 : 0]);
        partners.places[partners.count] = other;
        partners.count += is_vector(other) ? 1 : 0;
      }
    }
    return partners;
  }

  /// Inputs are never written. The kernel has a barrier before the first step of a tile.
  constexpr bool depends_on_running_calls(const Step& step, int position) {
    const std::uint64_t reads =
        buffer_bit(step.operands[0]) | buffer_bit(step.operands[1]) | buffer_bit(step.operands[2]);
    const std::uint64_t writes = buffer_bit(step.target);
    if (position == order_.tile_start()) {
      read_ = written_ = 0;
    }
    const bool depends = (reads & written_) != 0 || (writes & (written_ | read_)) != 0;
    read_ = reads | (depends ? 0 : read_);
    written_ = writes | (depends ? 0 : written_);
    return depends;
  }

  constexpr void add_cycles(const Step& step) {
    const Cycles cycles = cycles_of(step, target_.rates);
    program_.work.each_tile += cycles;
    if (step.sections != main_section && (step.sections & (step.sections - 1)) == 0) {
      program_.work.sections[lowest(step.sections)].cycles += cycles;
    }
  }

  /// The steps of a section read their input where it lies, and the others read its export.
  constexpr void name_exports(Step& step, Id id) {
    for (int i = 0; i < 3; ++i) {
      const Id source = order_[id].sources[i];
      if (step.operands[i].store != Store::input || (step.sections & main_section) != 0) {
        step.operands[i] = export_or_place(source);
      }
    }
    step.target = export_or_place(id);
  }

  /// Exports are numbered as the steps meet them, but an input itself comes first in its section.
  constexpr Place export_or_place(Id id) {
    const int input = sections_.exporter_of(id);
    if (input < 0) {
      return place_of(id);
    }
    if (exports_[id] == 0) {
      Section& section = program_.exports.sections[input];
      const bool is_input = order_.node(id).op == Op::input;
      const int computed = section.results - (section.exports_input ? 1 : 0);
      const int index =
          section.first_export + (is_input ? 0 : sections_.results_of(input) - 1 - computed);
      section.exports_input = section.exports_input || is_input;
      ++section.results;
      program_.exports.places[index] = place_of(id);
      exports_[id] = static_cast<std::uint8_t>(index + 1);
    }
    return {Store::exported, static_cast<std::uint16_t>(exports_[id] - 1)};
  }

  constexpr void finish() {
    program_.length = order_.length();
    program_.tile_start = order_.tile_start();
    program_.temporaries = temporaries_.count();
    program_.small_buffers = small_.count();
    StepWork& work = program_.work;
    work.small_bytes = static_cast<std::uint32_t>(small_.count() * repeat_bytes);
    work.hoistable = sections_.hoistable();
    for (const int i : below(temporaries_.count())) {
      program_.temporary_bytes[i] = temporaries_.bytes_of(i);
    }
    work.phases.temporaries = phases_.second_of(Store::temporary, max_temporaries);
    work.phases.inputs = phases_.second_of(Store::input, max_inputs);
    for (const int i : Members(work.hoistable)) {
      const Section& section = program_.exports.sections[i];
      work.sections[i].results = section.results;
      work.sections[i].bytes = section.bytes;
      work.phases.hoisted_inputs |=
          phases_.is_second(program_.exports.places[section.first_export]) ? only(i) : 0;
    }
  }

  const Order<Room>& order_;
  Sections<Room> sections_;
  const Target& target_;
  ProgramOf<Room>& program_;
  Place places_[Room]{};
  std::uint8_t exports_[Room]{};  ///< The node's export, plus 1.
  Pool temporaries_{Store::temporary};
  Pool small_{Store::small};
  BankPhases phases_{};
  // The buffers that calls have touched since the last barrier.
  std::uint64_t read_ = 0;
  std::uint64_t written_ = 0;
};

/// A graph with a refusal gives a program without steps.
template <int Room>
constexpr ProgramOf<Room> schedule(const GraphOf<Room>& legal, const Target& target) {
  ProgramOf<Room> program;
  if (legal.ok()) {
    const Order<Room> order(legal);
    Scheduler<Room>(order, target, program).run();
  }
  return program;
}

}  // namespace detail::formula
BRCTILE_END_NAMESPACE
