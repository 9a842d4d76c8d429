#pragma once

#include <cstdint>

#include "../base/roles.hpp"
#include "../error.hpp"
#include "primitives.hpp"
#include "types.hpp"

// The one graph that a formula is recorded as, and that every pass takes and returns.
//
// Compilers evaluate the operands of a C++ expression in different orders, and the host's compiler
// is not the kernel's. So no result may depend on the order in which nodes were made.

BRCTILE_BEGIN_NAMESPACE
namespace detail::formula {

/// The index of a node. Node 0 stands for no node.
using Id = std::uint16_t;

inline constexpr int max_nodes = 2048;

struct Function;

/// What a node says beyond its operation, as bits.
enum Mark : std::uint8_t {
  /// On a rounding: nothing depends on the sign of a result of zero.
  any_zero = 1,
  /// On an int64: no tensor has this type. It is so wide only to keep a sum or a product exact.
  widened = 2,
  /// After `legalize`: the value is one number, and not a tile.
  in_scalar_register = 4,
  /// The value is a few equal elements, from which a number is read back.
  in_small_buffer = 8,
  /// On a quotient that the user wrote: its last digit shows in an output. A chip that has an exact
  /// Div uses that.
  shows_last_digit = 16,
  /// After `place_rows`: the value is one element for each row of the tile.
  for_each_row = 32,
};

struct Node {
  Op op;
  std::uint8_t marks;
  Type type;       ///< Of the result. Before the `type` pass, only some nodes have one.
  Id operands[3];  ///< Earlier nodes.
  /// The whole number that `op` needs besides its operands: the value of an integer literal, the
  /// index of an input or an attribute, the output of a `copy`, or the `DType` of a user's cast.
  std::int64_t integer;
  double real;  ///< A floating literal. The `type` pass rounds it to float32.
  const Function* function;
  Id origin;  ///< The node of the written formula that this one was made for.
  Id next;    ///< In its bucket of the hash table.
};

constexpr Node make_node(Op op, Type type, Id a = 0, Id b = 0, Id c = 0) {
  return Node{op, 0, type, {a, b, c}, 0, 0, nullptr, 0, 0};
}

/// A node without operands: an integer literal, an input or an attribute.
constexpr Node make_leaf(Op op, Type type, std::int64_t integer) {
  return Node{op, 0, type, {}, integer, 0, nullptr, 0, 0};
}

constexpr Node make_real(Type type, double real) {
  return Node{Op::real, 0, type, {}, 0, real, nullptr, 0, 0};
}

constexpr bool is_literal(const Node& node) {
  return node.op == Op::real || node.op == Op::integer;
}

// Where a node of a legal graph holds its value.
constexpr bool is_number(const Node& node) { return (node.marks & in_scalar_register) != 0; }
constexpr bool is_per_row(const Node& node) { return (node.marks & for_each_row) != 0; }
/// Also if it is per row.
constexpr bool is_tile(const Node& node) {
  return (node.marks & (in_scalar_register | in_small_buffer)) == 0;
}

/// A literal as another type. A floating literal is converted only to a float that holds it.
constexpr Node converted_literal(const Node& literal, Type to) {
  const auto bits = static_cast<std::uint64_t>(literal.integer);
  if (is_float(to)) {
    return make_real(to, literal.op == Op::real   ? literal.real
                         : literal.type == uint64 ? static_cast<float>(bits)
                                                  : static_cast<float>(literal.integer));
  }
  return make_leaf(Op::integer, to, is_truth(to) ? bits != 0 : wrapped_to(to, bits));
}

/// Unlike `==`, it tells 0 from -0, and takes two NaNs for the same.
constexpr bool same_real(double a, double b) {
  // GCC cannot order a NaN in a constant expression.
  if (__builtin_isnan(a) || __builtin_isnan(b)) {
    return __builtin_isnan(a) && __builtin_isnan(b);
  }
  return a <= b && b <= a && __builtin_copysign(1, a) * __builtin_copysign(1, b) > 0;
}

/// The small fields of a node in one number. An optimising GCC 7.3 merges comparisons of
/// neighbouring bytes that are joined by &&, and then evaluates them wrongly at compile time.
constexpr std::uint64_t key_of(const Node& node) {
  return std::uint64_t{node.operands[0]} | std::uint64_t{node.operands[1]} << 11 |
         std::uint64_t{node.operands[2]} << 22 | static_cast<std::uint64_t>(node.op) << 33 |
         std::uint64_t{node.marks} << 41 | static_cast<std::uint64_t>(node.type.kind) << 49 |
         std::uint64_t{node.type.bytes} << 57;
}
static_assert(max_nodes <= 1 << 11, "key_of has 11 bits for an operand");

/// Whether two nodes compute the same value. `origin` and `next` do not count.
constexpr bool same_node(const Node& a, const Node& b) {
  return key_of(a) == key_of(b) && a.integer == b.integer && a.function == b.function &&
         same_real(a.real, b.real);
}

/// Why a pass could not make its graph.
struct Refusal {
  Errc code = Errc::none;
  Id origin = 0;  ///< The node of the written formula. It is 0 for the conversion to an output.
  Type type{};    ///< The type in which the operation would be computed.
  std::int64_t literal = 0;  ///< The number at fault, if there is one. It is never 0.
};

/// How hard the passes try to save temporaries. Each value takes more calls than the one before it,
/// and is tried only if that one needs too many.
enum class Saving : std::uint8_t {
  none,
  /// Only numbers have the level of the launch. Fills and calls on them are repeated for each tile.
  keeps_nothing,
  /// Also, no work is shared between two nodes of the written formula.
  repeats_work,
};

/// The kernel traps if an `IntegerAttribute` lies beyond that end of one of these types.
struct AttributeLimits {
  TypeSet not_below = 0;
  TypeSet not_above = 0;
};

/// What a graph has besides its nodes.
struct Interface {
  int count = 1;  ///< Of the nodes, node 0 included.
  int inputs = 0;
  int attributes = 0;
  int outputs = 0;
  std::uint32_t scalar_inputs = 0;  ///< A bit for each.
  std::uint32_t integer_attributes = 0;
  AttributeLimits attribute_limits[max_attributes]{};
  Id results[max_outputs]{};
  bool results_are_parts = false;  ///< Of one tensor, so that they need one type.
  BitSet reduced_outputs = 0;      ///< Those that contain a reduction.
  BitSet per_row_outputs = 0;
  // As in `Roles`. `looked_up` has the tables that have got their index so far.
  BitSet row_indices = 0;
  BitSet tables = 0;
  BitSet looked_up = 0;
  std::uint8_t lookup_indices[max_operands]{};
  Saving saving = Saving::none;
  /// The first refusal. A graph that has one means nothing, and later passes leave it alone.
  Refusal refusal{};

  [[nodiscard]] constexpr bool ok() const { return refusal.code == Errc::none; }
  [[nodiscard]] constexpr bool has_rows() const { return reduced_outputs != 0; }
};

/// Every node comes after its operands. A constant expression has to clear all its nodes, and so
/// has the host. That is why the host tries a small capacity first.
template <int Capacity>
struct GraphOf : Interface {
  Node nodes[Capacity]{};

  /// Ends the `Draft` that filled `nodes`.
  constexpr void finish(const Interface& draft) { static_cast<Interface&>(*this) = draft; }
};

using Graph = GraphOf<max_nodes>;

/// A graph that is being made, in nodes that it does not own.
struct Draft : Interface {
  Node* nodes;
  /// The `origin` that new nodes and refusals get.
  Id origin = 0;

  /// It starts without nodes and results. `capacity` is at least 1.
  constexpr Draft(const Interface& interface, Node* storage, int capacity)
      : Interface(interface), nodes(storage), capacity_(capacity) {
    count = 1;
    nodes[0] = Node{};
    for (Id& result : results) {
      result = 0;
    }
  }

  /// The node that equals this one, or 0.
  [[nodiscard]] constexpr Id find(const Node& node) const {
    const bool may_share = saving != Saving::repeats_work || node.operands[0] == 0;
    Id id = buckets_[bucket_of(node)];
    while (id != 0 && !(same_node(nodes[id], node) && (may_share || nodes[id].origin == origin))) {
      id = nodes[id].next;
    }
    return id;
  }

  /// Equal nodes are shared. Gives 0 if the graph is full.
  constexpr Id add(const Node& node) {
    if (const Id found = find(node); found != 0) {
      return found;
    }
    if (count == capacity_) {
      refuse(Errc::formula_too_large, {});
      return 0;
    }
    Id& bucket = buckets_[bucket_of(node)];
    nodes[count] = node;
    nodes[count].origin = origin;
    nodes[count].next = bucket;
    bucket = static_cast<Id>(count++);
    return bucket;
  }

  constexpr void refuse(Errc code, Type type, std::int64_t literal = 0) {
    if (ok()) {
      refusal = Refusal{code, origin, type, literal};
    }
  }

 private:
  static constexpr unsigned bucket_of(const Node& node) {
    const bool is_moderate = node.op == Op::real && !__builtin_isnan(node.real) &&
                             node.real > -0x1p32 && node.real < 0x1p32;
    const auto real = static_cast<std::int64_t>(is_moderate ? node.real * 0x1p30 : 0);
    const std::uint64_t all = key_of(node) ^ static_cast<std::uint64_t>(node.integer ^ real);
    return static_cast<unsigned>(all * 0x9E3779B97F4A7C15 >> 56);
  }

  int capacity_;
  Id buckets_[256]{};
};

/// A formula as it was written. It is kept in the host's program, so it has only its own nodes.
struct Written : Interface {
  const Node* nodes = nullptr;
  std::uint64_t hash = 0;
  Outline outline{};  ///< The graph has an input or an output for each of these operands.
};

/// One at a time: GCC 7.3 loses a store to an array if its right side stores to that array too.
constexpr void mark_operands(bool* marks, const Node& node) {
  for (const Id operand : node.operands) {
    marks[operand] = true;
  }
}

/// For a graph in which no node stands for one of its operands.
struct NoChoices {
  [[nodiscard]] static constexpr Id chosen(const Node& /*node*/) { return 0; }
};

/// The nodes that some output depends on.
class Live {
 public:
  /// `graph` is a `GraphOf`, a `Draft` or a `Written`. `choices` may be its `OwnTypes`.
  template <class AnyGraph, class Choices = NoChoices>
  constexpr explicit Live(const AnyGraph& graph, const Choices& choices = {}) {
    for (int i = 0; i < graph.outputs; ++i) {
      marks_[graph.results[i]] = true;
    }
    for (int id = graph.count - 1; id > 0; --id) {
      if (marks_[id]) {
        if (const Id chosen = choices.chosen(graph.nodes[id]); chosen != 0) {
          marks_[chosen] = true;
        } else {
          mark_operands(marks_, graph.nodes[id]);
        }
      }
    }
  }

  constexpr bool operator[](int id) const { return marks_[id]; }

 private:
  bool marks_[max_nodes]{};
};

}  // namespace detail::formula
BRCTILE_END_NAMESPACE
