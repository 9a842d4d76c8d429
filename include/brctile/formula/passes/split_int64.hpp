#pragma once

#include <cstdint>

#include "../split_int64/arithmetic.hpp"
#include "../targets.hpp"

// For a chip that cannot compute with 64-bit integers, this pass computes with their halves. What
// the chip can do with whole numbers stays as it is: casts, bitwise calls and the scalar unit's
// work.

BRCTILE_BEGIN_NAMESPACE
namespace detail::formula {

template <int Capacity>
class Splitter {
 public:
  constexpr Splitter(const GraphOf<Capacity>& typed, Draft& graph) : typed_(typed), graph_(graph) {}

  constexpr void run() {
    const Live live(typed_);
    for (int id = 1; id < typed_.count && graph_.ok(); ++id) {
      if (live[id]) {
        graph_.origin = typed_.nodes[id].origin;
        forms_[id] = forms_of(typed_.nodes[id]);
      }
    }
    graph_.origin = 0;
    for (int i = 0; i < typed_.outputs; ++i) {
      graph_.results[i] = whole(typed_.results[i]).id;
    }
  }

 private:
  /// The nodes that hold one value of the typed graph. A form that is 0 costs calls to make.
  struct Forms {
    Id whole;
    Id low;
    Id high;
    bool is_uniform;  ///< The scalar unit is sure to have it.
  };

  static constexpr Forms kept(Word word) { return {word.id, 0, 0, false}; }
  static constexpr Forms kept(const Long& halves) {
    return {0, halves.low.id, halves.high.id, false};
  }

  constexpr Word word(Id id) { return {&graph_, id}; }

  constexpr Word whole(Id id) {
    const Forms& forms = forms_[id];
    return forms.low == 0 || forms.whole != 0
               ? word(forms.whole)
               : joined({word(forms.low), word(forms.high)}).as(typed_.nodes[id].type);
  }

  constexpr Long halves(Id id) {
    const Forms& forms = forms_[id];
    const Word number = word(forms.whole);
    if (id == 0 || forms.low != 0) {
      return {word(forms.low), word(forms.high)};
    }
    if (const Node& node = graph_.nodes[number.id]; is_literal(node)) {
      return {number.as(int32), number.with(make_leaf(Op::integer, int32, node.integer >> 32))};
    }
    if (forms.is_uniform) {
      return {number.as(int32), (number >> 32).as(int32)};
    }
    return {number.with(make_node(Op::low_half, int32, number.id)),
            number.with(make_node(Op::high_half, int32, number.id))};
  }

  [[nodiscard]] constexpr bool is_uniform(const Node& node) const {
    bool result = node.operands[0] == 0
                      ? node.op != Op::input
                      : has_trait(node.op, on_scalar_unit) || node.op == Op::convert;
    for (const Id operand : node.operands) {
      result = result && (operand == 0 || forms_[operand].is_uniform);
    }
    return result && !is_float(node.type);
  }

  constexpr Forms forms_of(Node node) {
    const Id a = node.operands[node.op == Op::where ? 1 : 0];
    const Id b = node.operands[node.op == Op::where ? 2 : 1];
    const Type type = typed_.nodes[a].type;
    const Primitive& primitive = primitive_of[node.op];
    const bool are_whole = forms_[a].whole != 0 && (b == 0 || forms_[b].whole != 0);
    const bool stays_on_scalar_unit = is_uniform(node);
    if (a != 0 && (type.bytes == 8 || node.type.bytes == 8) && !stays_on_scalar_unit) {
      if (primitive.typing == Typing::stated) {
        return type.bytes == 8 ? from_long(a, type, node.type) : to_long(whole(a), node.type);
      }
      if (primitive.typing == Typing::comparison) {
        return kept(long_comparison(node.op, type, halves(a), halves(b)));
      }
      if (node.op == Op::where) {
        return are_whole ? kept(blend(whole(node.operands[0]), whole(a), whole(b)))
                         : kept(where(whole(node.operands[0]), halves(a), halves(b)));
      }
      const bool has_call =
          primitive.typing == Typing::bitwise && has_trait(node.op, modular) && are_whole;
      // The divisions stay as they are, so `legalize` refuses them.
      if (!has_call && !has_trait(node.op, divides_integers)) {
        return kept(long_result(node.op, type, halves(a), halves(b)));
      }
    }
    for (Id& operand : node.operands) {
      operand = whole(operand).id;
    }
    return {graph_.add(node), 0, 0, stays_on_scalar_unit};
  }

  /// `where` by bitwise calls, which is cheaper than to split both numbers and join the result.
  static constexpr Word blend(Word condition, Word a, Word b) {
    const Word zero = a.number(0).as(int32);
    const Word ones = where(condition, zero.number(-1), zero).as(a.type());
    return (a & ones) | (b & ~ones);
  }

  constexpr Forms from_long(Id id, Type from, Type to) {
    if (to.bytes == 8) {
      const Forms& forms = forms_[id];
      return {forms.whole == 0 ? Id{0} : word(forms.whole).as(to).id, forms.low, forms.high,
              forms.is_uniform};
    }
    if (is_float(to) && from == int64) {
      return kept(whole(id).as(to));
    }
    const Long a = halves(id);
    if (is_float(to)) {
      return kept(uint64_as_float(a).as(to));
    }
    return kept((to == boolean ? a.low | a.high : a.low).as(to));
  }

  constexpr Forms to_long(Word x, Type to) {
    const Type from = x.type();
    if (is_float(from)) {
      return kept(x.as(to));
    }
    const Word low = x.as(int32);
    const Id number = from == uint32 ? Id{0} : x.as(to).id;  // No cast takes a uint32.
    return {number, low.id, (is_signed(from) ? low >> 31 : low.number(0)).id, false};
  }

  const GraphOf<Capacity>& typed_;
  Draft& graph_;
  Forms forms_[Capacity]{};
};

template <int Capacity>
constexpr bool has_int64(const GraphOf<Capacity>& typed) {
  for (int id = 1; id < typed.count; ++id) {
    if (typed.nodes[id].type.bytes == 8) {
      return true;
    }
  }
  return false;
}

template <int Capacity>
constexpr GraphOf<Capacity> split_int64(const GraphOf<Capacity>& typed, const Target& target) {
  if (!target.quirks.lacks_int64 || !typed.ok() || !has_int64(typed)) {
    return typed;
  }
  GraphOf<Capacity> split;
  Draft graph(typed, split.nodes, Capacity);
  Splitter<Capacity>(typed, graph).run();
  split.finish(graph);
  return split;
}

}  // namespace detail::formula
BRCTILE_END_NAMESPACE
