#pragma once

#include <cstdint>

#include "program.hpp"
#include "schedule/buffers.hpp"
#include "schedule/order.hpp"
#include "schedule/passes.hpp"
#include "timing.hpp"

// The back end for calls on UB buffers. It makes a step of each node of a legal graph, gives each
// result a buffer, and places barriers.

BRCTILE_BEGIN_NAMESPACE
namespace detail::formula {

template <int Capacity>
class Scheduler {
 public:
  constexpr Scheduler(const GraphOf<Capacity>& legal, const Target& target,
                      ProgramOf<Capacity>& program)
      : graph_(legal),
        levels_(legal),
        order_(legal, levels_),
        passes_(legal),
        target_(target),
        program_(program) {
    for (int id = 1; id < legal.count; ++id) {
      if (legal.nodes[id].op == Op::input) {
        places_[id] = place_in(Store::input, static_cast<int>(legal.nodes[id].integer));
      }
    }
    for (const int i : below(legal.outputs)) {
      places_[levels_.holder(legal.results[i])] = place_in(Store::output, i);
    }
  }

  constexpr void run() {
    if (graph_.has_rows()) {
      describe_long_rows();
    }
    for (int position = 0; position < order_.length() && program_.has_room; ++position) {
      add_step(position);
    }
    program_.has_room = program_.has_room &&
                        temporaries_.count() + (small_.count() != 0 ? 1 : 0) <= max_temporaries;
    if (program_.has_room) {
      list_stages();
      list_buffers();
      find_unread_indices();
    }
  }

 private:
  /// Says what each pass over a long row needs. Each reduction gets a buffer of its own, because a
  /// later pass runs the earlier steps again, and must not overwrite its result.
  constexpr void describe_long_rows() {
    for (int position = 0; position < order_.length() && program_.has_room; ++position) {
      const Id id = order_.at(position);
      const Node& node = graph_.nodes[id];
      if (is_reduction(node.op)) {
        const Place place = small_.reserve();
        places_[id] = place;
        program_.has_room = place.store != Store::none;
      }
    }
    PassWork& work = program_.work.long_rows;
    program_.passes = passes_.count();
    program_.reductions = small_.count();
    work.passes = static_cast<std::uint8_t>(passes_.count());
    work.reductions = static_cast<std::uint8_t>(small_.count());
    for (int id = 1; id < graph_.count; ++id) {
      if (const Node& node = graph_.nodes[id]; node.op == Op::input) {
        program_.idle_passes[node.integer] = passes_.idle(static_cast<Id>(id));
        work.reads[node.integer] = static_cast<std::uint8_t>(busy_passes(static_cast<Id>(id)));
      }
    }
  }

  [[nodiscard]] constexpr std::uint32_t busy_passes(Id id) const {
    return static_cast<std::uint32_t>(passes_.count() - __builtin_popcount(passes_.idle(id)));
  }

  constexpr void add_step(int position) {
    const Id id = order_.at(position);
    const Node& node = graph_.nodes[id];
    const bool is_for_tile = position >= order_.first_of_tile();
    Step step = step_for(id);
    if (is_for_tile && !step.is_per_row && is_vector(step.operands[1])) {
      phases_.separate(step.operands[0], step.operands[1]);
    }
    if (is_number(node)) {
      places_[id] = place_in(Store::number, ++program_.registers);
    } else if (places_[id].store == Store::none) {
      take_buffer(id, step, position);
    }
    if (levels_.is_result(id)) {
      add_result(id);
    }
    step.target = places_[id];
    if (target_.quirks.needs_barriers && node.op != Op::input) {
      step.waits = depends_on_running_calls(step, position);
    }
    if (node.op == Op::where && !is_number(node)) {
      program_.reserved_bytes = target_.quirks.select_reserve_bytes;
    }
    if (is_for_tile) {
      add_cycles(step, busy_passes(id));
    }
    program_.steps[position] = step;
  }

  /// It has no target yet.
  [[nodiscard]] constexpr Step step_for(Id id) const {
    const Node& node = graph_.nodes[id];
    const Id* sources = order_[id].sources;
    const Id typed_like = node.operands[0] == 0 || node.op == Op::where ? id : node.operands[0];
    // A mask's number is all ones or all zeros.
    const std::int64_t integer = node.type == mask ? -node.integer : node.integer;
    const BitSet inputs = levels_.stages_of(id);
    const int spread = graph_.nodes[sources[0]].op == Op::spread   ? 0
                       : graph_.nodes[sources[1]].op == Op::spread ? 1
                                                                   : -1;
    Step step{node.op,
              graph_.nodes[typed_like].type,
              node.type,
              {},
              {places_[sources[0]], places_[sources[1]], places_[sources[2]]},
              false,
              order_[id].last_use,
              inputs,
              inputs != 0 && levels_[id] == Level::input ? inputs : 0,
              {static_cast<float>(node.real), integer},
              graph_.has_rows() && levels_[id] != Level::launch ? passes_.idle(id) : 0,
              is_per_row(node),
              static_cast<std::int8_t>(spread)};
    if (node.op == Op::input) {  // Its stage hands it on as it is.
      step.op = Op::copy;
      step.operands[0] = places_[id];
    }
    return step;
  }

  constexpr void take_buffer(Id id, Step step, int position) {
    if (step.op == Op::spread) {
      // Its result has 32 B for each 64 elements, so the narrowest buffer holds it.
      step.result.bytes = 1;
    }
    const bool is_small = !is_tile(graph_.nodes[id]) || step.is_per_row;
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
    for (int later = position + 1; later < end && partners.count < Partners::capacity; ++later) {
      const Id* sources = order_[order_.at(later)].sources;
      if ((sources[0] == id) != (sources[1] == id)) {
        const Place other = places_[sources[sources[0] == id ? 1 : 0]];
        if (is_vector(other)) {
          partners.places[partners.count++] = other;
        }
      }
    }
    return partners;
  }

  constexpr void add_result(Id id) {
    const int input = lowest(levels_.stages_of(id));
    StageWork& stage = program_.work.input_stages[input];
    if (phase_givers_[input].store != Store::input) {
      phase_givers_[input] = places_[id];
    }
    stage.bytes = graph_.nodes[id].type.bytes;
    places_[id].result = result_number(input, stage.results++);
  }

  /// Inputs are never written. The kernel has a barrier before the first step of a tile.
  constexpr bool depends_on_running_calls(const Step& step, int position) {
    const std::uint64_t reads =
        buffer_bit(step.operands[0]) | buffer_bit(step.operands[1]) | buffer_bit(step.operands[2]);
    const std::uint64_t writes = buffer_bit(step.target);
    const bool is_first = position == order_.first_of_tile();
    const bool shares_scratch = is_reduction(step.op) || step.op == Op::spread;
    const bool depends =
        shares_scratch || (reads & written_) != 0 || (writes & (written_ | read_)) != 0;
    if (is_first || depends) {
      read_ = written_ = 0;
    }
    read_ |= reads;
    written_ |= writes;
    return depends && !is_first;
  }

  constexpr void add_cycles(const Step& step, std::uint32_t passes) {
    const Cycles cycles = cycles_of(step, target_.rates);
    program_.work.each_tile += cycles;
    program_.work.long_rows.each_piece += {cycles.fixed * passes, cycles.slope * passes};
    // The planner prices each input by itself, so a step that two inputs share counts for neither.
    if (step.spared_by != 0 && step.spared_by == only(lowest(step.spared_by))) {
      program_.work.input_stages[lowest(step.spared_by)].cycles += cycles;
    }
  }

  constexpr void list_stages() {
    const int launch_end = order_.launch_end();
    const int end = order_.length();
    if (launch_end != 0) {
      add_stage({Level::launch, 0, 0, 0, 0, launch_end});
    }
    for (const int input : Members(levels_.hoistable())) {
      const StageWork& work = program_.work.input_stages[input];
      const auto index = static_cast<std::uint8_t>(input);
      add_stage({Level::input, index, work.results, work.bytes, launch_end, end});
      program_.last_result = result_number(input, work.results - 1);
    }
    add_stage({Level::element, 0, 0, 0, order_.first_of_tile(), end});
    program_.work.hoistable = levels_.hoistable();
  }

  constexpr void find_unread_indices() {
    program_.work.unread_indices = graph_.row_indices;
    for (int id = 1; id < graph_.count; ++id) {
      if (const Node& node = graph_.nodes[id];
          node.op == Op::input && order_[static_cast<Id>(id)].is_ordered) {
        program_.work.unread_indices &= ~only(static_cast<int>(node.integer));
      }
    }
  }

  constexpr void add_stage(const Stage& stage) { program_.stages[program_.stage_count++] = stage; }

  constexpr void list_buffers() {
    program_.temporaries = temporaries_.count();
    program_.small_buffers = small_.count();
    for (const int i : below(temporaries_.count())) {
      program_.temporary_bytes[i] = temporaries_.bytes_of(i);
    }
    StepWork& work = program_.work;
    work.small_bytes = static_cast<std::uint32_t>(small_.count() * repeat_bytes);
    work.phases.temporaries = phases_.second_of(Store::temporary, max_temporaries);
    work.phases.inputs = phases_.second_of(Store::input, max_inputs);
    for (const int input : Members(levels_.hoistable())) {
      if (phases_.is_second(phase_givers_[input])) {
        work.phases.hoisted_inputs |= only(input);
      }
    }
  }

  const GraphOf<Capacity>& graph_;
  Levels<Capacity> levels_;
  Order<Capacity> order_;
  RowPasses<Capacity> passes_;
  const Target& target_;
  ProgramOf<Capacity>& program_;
  Place places_[Capacity]{};
  /// All results of a hoisted input have one phase in UB's banks. It is that of the input if that
  /// is one of them, and else that of the last.
  Place phase_givers_[max_inputs]{};
  Pool temporaries_{Store::temporary};
  Pool small_{Store::small};
  BankPhases phases_{};
  // The buffers that calls have touched since the last barrier.
  std::uint64_t read_ = 0;
  std::uint64_t written_ = 0;
};

/// A graph with a refusal gives a program without stages.
template <int Capacity>
constexpr ProgramOf<Capacity> schedule(const GraphOf<Capacity>& legal, const Target& target) {
  ProgramOf<Capacity> program;
  if (legal.ok()) {
    Scheduler<Capacity>(legal, target, program).run();
  }
  return program;
}

}  // namespace detail::formula
BRCTILE_END_NAMESPACE
