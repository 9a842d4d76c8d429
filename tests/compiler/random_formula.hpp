#pragma once

#include <string>
#include <vector>

#include "../support/random_cases.hpp"
#include "pytorch_rules.hpp"
#include "run_program.hpp"

// Seeded formulas over all operations, types, literals and kinds of parameter. Each is computed
// twice from one list of terms: with `Value`, which records it, and by PyTorch's rules.

namespace test {

inline constexpr compiler::Type tensor_types[] = {
    compiler::boolean,     compiler::int8,        compiler::uint8,    compiler::int16,
    compiler::uint16,      compiler::int32,       compiler::uint32,   compiler::int64,
    compiler::uint64,      compiler::float16,     compiler::bfloat16, compiler::float32,
    compiler::float8_e4m3, compiler::float8_e5m2, compiler::hifloat8};

inline std::string name_of(compiler::Type type) {
  return brctile::name_of(compiler::dtype_for(type));
}

struct Operation {
  const char* text;
  Value (*record)(const Value& a, const Value& b, const Value& c);
  torch::Element (*expect)(const torch::Element& a, const torch::Element& b,
                           const torch::Element& c);
};

template <class Generic>
Operation operation(const char* text, Generic generic) {
  return {text, generic, generic};
}

#define OPERATION(expression)                                              \
  operation(#expression, [](const auto& a, [[maybe_unused]] const auto& b, \
                            [[maybe_unused]] const auto& c) { return expression; })

inline const std::vector<Operation>& operations() {
  static const std::vector<Operation> all = {
      OPERATION(a + b),
      OPERATION(a - b),
      OPERATION(a * b),
      OPERATION(a / b),
      OPERATION(-a),
      OPERATION(a < b),
      OPERATION(a <= b),
      OPERATION(a > b),
      OPERATION(a >= b),
      OPERATION(a == b),
      OPERATION(a != b),
      OPERATION(a && b),
      OPERATION(a || b),
      OPERATION(!a),
      OPERATION(a & b),
      OPERATION(a | b),
      OPERATION(a ^ b),
      OPERATION(~a),
      OPERATION(where(c, a, b)),
      OPERATION(where(a < c, a, b)),
      OPERATION(minimum(a, b)),
      OPERATION(maximum(a, b)),
      OPERATION(abs(a)),
      OPERATION(floor(a)),
      OPERATION(ceil(a)),
      OPERATION(trunc(a)),
      OPERATION(sqrt(a)),
      OPERATION(exp(a)),
      OPERATION(log(a)),
      OPERATION(erf(a)),
      OPERATION(tanh(a)),
      OPERATION(sigmoid(a)),
      OPERATION(fmod(a, b)),
      OPERATION(trunc_divide(a, b)),
      OPERATION(floor_divide(a, b)),
      OPERATION(remainder(a, b)),
      OPERATION(a << b),
      OPERATION(a >> b),
      OPERATION(round(a)),
      OPERATION(sign(a)),
      OPERATION(pow(a, b)),
      OPERATION(if_floating(c, a, b)),
      OPERATION(cast(a, brctile::DType::uint8)),
      OPERATION(cast(a, brctile::DType::int32)),
      OPERATION(cast(a, brctile::DType::int64)),
      OPERATION(bit_cast(cast(a, brctile::DType::uint16), brctile::DType::int16)),
      {"pow(a, 3)", [](auto& a, auto&, auto&) { return pow(a, 3); },
       [](auto& a, auto&, auto&) {
         const auto base = a.category == torch::Element::boolean ? -(-a) : a;
         return base * base * base;
       }},
      {"pow(a / b, c)", [](auto& a, auto& b, auto& c) { return pow(a / b, c); },
       [](auto& a, auto&, auto& c) { return approximate(a, c); }}};
  return all;
}

#undef OPERATION

/// Small numbers, and those at which some type ends or starts to round.
inline Exact random_number(Random& random, bool is_real) {
  if (is_real && random.one_in(2)) {
    constexpr double infinity = __builtin_inf();
    return random.pick<double>({-0.0, 0.5, -2.5, 0.1, 1e-30, 3e38, infinity, -infinity,
                                __builtin_nan(""),
                                static_cast<double>(random.between(-99999, 99999)) / 256});
  }
  if (random.one_in(2)) {
    return static_cast<Exact>(random.between(-3, 5));
  }
  const Exact power = std::ldexp(Exact{1}, random.pick({7, 8, 11, 15, 16, 24, 31, 32, 63,
                                                        static_cast<int>(random.between(3, 62))}));
  const Exact near = power * random.pick({1, -1}) + static_cast<Exact>(random.between(-2, 1));
  return std::max(random.one_in(4) ? std::trunc(near * 0.77L) : near, -0x1p63L);
}

class RandomFormula {
 public:
  explicit RandomFormula(std::uint64_t seed) : random_(seed) {
    // With few types in one formula, more formulas are accepted and more elements are equal.
    const compiler::Type usual = random_type();
    for (std::int64_t i = random_.between(1, 3); i > 0; --i) {
      types.inputs[graph_.inputs] = random_.one_in(2)   ? usual
                                    : random_.one_in(3) ? compiler::boolean
                                                        : random_type();
      add_parameter(graph_.inputs > 0 && random_.one_in(3) ? Op::scalar : Op::input);
    }
    if (random_.one_in(3)) {
      add_parameter(random_.one_in(3) ? Op::attribute : Op::integer_attribute);
    }
    for (std::int64_t i = random_.between(0, 3); i > 0; --i) {
      add_literal();
    }
    for (std::int64_t i = random_.between(1, 6); i > 0; --i) {
      add_operation();
    }
    for (std::int64_t i = random_.one_in(4) ? 2 : 1; i > 0; --i) {
      results_.push_back(results_.empty() ? terms_.size() - 1 : random_term());
      types.outputs[graph_.outputs] = random_.one_in(3) ? usual : random_type();
      text += "out = t" + std::to_string(results_.back()) + " as " +
              name_of(types.outputs[graph_.outputs]) + "\n";
      compiler::add_result(graph_, values_[results_.back()]);
    }
    written = {graph_, graph_.nodes, 0};
  }

  /// They all have the same scalars and attributes.
  std::vector<Arguments> random_elements(std::size_t count) {
    std::vector<Arguments> elements(count);
    const Exact attribute = random_number(random_, written.integer_attributes == 0);
    for (Arguments& element : elements) {
      for (int i = 0; i < written.inputs; ++i) {
        const bool is_fixed =
            brctile::detail::contains(written.scalar_inputs, i) && &element != elements.data();
        const compiler::Type type = types.inputs[i];
        element.inputs[i] =
            is_fixed ? elements[0].inputs[i]
                     : brctile::detail::bits_for(random_number(random_, is_float(type)), type);
      }
      element.attributes[0] = attribute;
    }
    return elements;
  }

  /// Each output before it is converted to its type.
  [[nodiscard]] std::vector<torch::Element> expected(const Arguments& arguments) const {
    std::vector<torch::Element> elements;
    for (const Term& term : terms_) {
      elements.push_back(term(arguments, elements));
    }
    std::vector<torch::Element> outputs;
    for (const std::size_t result : results_) {
      outputs.push_back(elements[result]);
    }
    return outputs;
  }

  compiler::Written written;
  compiler::ElementTypes types;
  std::string text;

 private:
  using Op = compiler::Op;
  using Term =
      std::function<torch::Element(const Arguments&, const std::vector<torch::Element>& earlier)>;

  static torch::Element element_of(Exact number, compiler::Type type,
                                   torch::Element::Origin origin) {
    torch::Element element;
    element.origin = origin;
    if (is_float(type)) {
      element = with_real(element, static_cast<float>(number));
      if (type == compiler::float16) {
        element.in_own_type = [](float x) {
          return std::fabs(x) >= 0x1p-14F && std::fabs(x) <= 65504 ? float{half(x)} : x;
        };
      } else if (type == compiler::bfloat16) {
        element.in_own_type = [](float x) {
          return std::isnormal(x) && std::fabs(x) <= 0x1.fep127F ? float{bfloat16_t(x)} : x;
        };
      }
      return element;
    }
    element.category = is_truth(type) ? torch::Element::boolean : torch::Element::integer;
    element.type =
        is_truth(type) ? torch::long_range : torch::range_of(8 * type.bytes, is_signed(type));
    element.whole = static_cast<torch::Whole>(number);
    return element;
  }

  compiler::Type random_type() {
    return tensor_types[random_.between(0, random_.one_in(4) ? 14 : 11)];
  }

  /// The latest term is the likeliest, so that most terms reach an output.
  std::size_t random_term() {
    const auto last = static_cast<std::int64_t>(terms_.size()) - 1;
    return static_cast<std::size_t>(random_.one_in(3) ? last : random_.between(0, last));
  }

  void add(const std::string& description, const Value& value, const Term& term) {
    text += "t" + std::to_string(terms_.size()) + " = " + description + "\n";
    values_.push_back(value);
    terms_.push_back(term);
  }

  void add_parameter(Op source) {
    const int input = graph_.inputs;
    const bool is_input = compiler::is_input_source(source);
    const compiler::Type type = is_input                  ? types.inputs[input]
                                : source == Op::attribute ? compiler::float32
                                                          : compiler::int64;
    add(std::string(compiler::primitive_of[source].name) + " of " + name_of(type),
        compiler::placeholder(graph_, source),
        [=](const Arguments& arguments, const auto& /*earlier*/) {
          return is_input ? element_of(brctile::detail::number_in(arguments.inputs[input], type),
                                       type, torch::Element::tensor)
                          : element_of(arguments.attributes[0],
                                       arguments.attributes[0] >= 0x1p63L && !is_float(type)
                                           ? compiler::uint64
                                           : type,
                                       torch::Element::python);
        });
  }

  template <class Literal>
  void add_literal(Literal literal) {
    const auto element = element_of(
        literal, std::is_floating_point_v<Literal> ? compiler::float32 : compiler::type_of<Literal>,
        torch::Element::python);
    // A literal that has met no graph can carry only a few operations.
    Value value = literal;
    value = compiler::Access::value_of(
        compiler::expression_in(graph_, compiler::Access::expression_of(value).loose[1]));
    add(brctile::detail::number_text(literal, 20) + (std::is_same_v<Literal, bool> ? " (bool)"
                                                     : std::is_integral_v<Literal> ? ""
                                                                                   : " (real)"),
        value, [=](const auto&... /*unused*/) { return element; });
  }

  void add_literal() {
    const Exact whole = random_number(random_, false);
    if (random_.one_in(4)) {
      add_literal(static_cast<double>(random_number(random_, true)));
    } else if (random_.one_in(6)) {
      add_literal(whole > 0);
    } else if (whole >= 0x1p63L) {
      add_literal(static_cast<std::uint64_t>(whole));
    } else {
      add_literal(static_cast<std::int64_t>(whole));
    }
  }

  void add_operation() {
    const Operation& chosen =
        operations()[random_.between(0, static_cast<std::int64_t>(operations().size()) - 1)];
    const std::size_t a = random_term();
    const std::size_t b = random_term();
    const std::size_t c = random_term();
    add(std::string(chosen.text) + " of t" + std::to_string(a) + ", t" + std::to_string(b) + ", t" +
            std::to_string(c),
        chosen.record(values_[a], values_[b], values_[c]),
        [=](const Arguments& /*arguments*/, const auto& earlier) {
          return chosen.expect(earlier[a], earlier[b], earlier[c]);
        });
  }

  Random random_;
  std::vector<compiler::Node> nodes_ = std::vector<compiler::Node>(compiler::max_nodes);
  compiler::Draft graph_{{}, nodes_.data(), compiler::max_nodes};
  std::vector<Value> values_;
  std::vector<Term> terms_;
  std::vector<std::size_t> results_;
};

}  // namespace test
