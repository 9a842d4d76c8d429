// The example formulas with rows, each against plain loops in double.

#include "../../examples/formulas/rows.hpp"

#include <brctile/sim/check.hpp>
#include <cmath>
#include <type_traits>
#include <utility>
#include <vector>

#include "../support/catch.hpp"

namespace row_examples {
namespace {

using brctile::In, brctile::Out;
using brctile::sim::check, brctile::sim::whole_rows;
using Row = std::vector<double>;

void passes(const brctile::sim::Checked& checked) {
  CHECK_THAT(checked.message, test::is_empty());
  CHECK(checked.on_2201 == brctile::Verdict::pass);
  CHECK(checked.on_3510 == brctile::Verdict::pass);
}

Row rms_norm(const Row& x, const Row& gain, double epsilon) {
  double squares = 0;
  for (const double each : x) {
    squares += each * each;
  }
  const double root = std::sqrt(squares / static_cast<double>(x.size()) + epsilon);
  Row y(x.size());
  for (std::size_t i = 0; i < x.size(); ++i) {
    y[i] = x[i] / root * gain[i];
  }
  return y;
}

std::pair<Row, Row> add_rms_norm(Row x, const Row& residual, const Row& gain, double epsilon) {
  for (std::size_t i = 0; i < x.size(); ++i) {
    x[i] += residual[i];
  }
  return {rms_norm(x, gain, epsilon), x};
}

Row layer_norm(const Row& x, const Row& gain, const Row& bias, double epsilon) {
  const auto count = static_cast<double>(x.size());
  double sum = 0;
  for (const double each : x) {
    sum += each;
  }
  double variance = 0;
  for (const double each : x) {
    variance += (each - sum / count) * (each - sum / count) / count;
  }
  Row y(x.size());
  for (std::size_t i = 0; i < x.size(); ++i) {
    y[i] = (x[i] - sum / count) / std::sqrt(variance + epsilon) * gain[i] + bias[i];
  }
  return y;
}

/// As in PyTorch, it is a NaN if the row has one.
double largest(const Row& x) {
  double most = x[0];
  for (const double each : x) {
    if (each > most || std::isnan(each)) {
      most = each;
    }
  }
  return most;
}

Row log_softmax(Row x) {
  const double most = largest(x);
  double sum = 0;
  for (const double each : x) {
    sum += std::exp(each - most);
  }
  for (double& each : x) {
    each = each - most - std::log(sum);
  }
  return x;
}

Row causal_softmax(Row score, const std::vector<int>& query, const std::vector<int>& /*key*/,
                   double scale) {
  for (std::size_t key = 0; key < score.size(); ++key) {
    score[key] = static_cast<int>(key) > query[0] ? -HUGE_VAL : score[key] * scale;
  }
  Row weights = log_softmax(score);
  for (double& each : weights) {
    each = std::exp(each);
  }
  return weights;
}

std::pair<Row, double> quantize_tokens(Row x) {
  Row sizes = x;
  for (double& each : sizes) {
    each = std::fabs(each);
  }
  const double scale = largest(sizes) / 127;
  for (double& each : x) {
    each = std::nearbyint(each / scale);
  }
  return {x, scale};
}

std::pair<Row, double> swiglu_quantize(const Row& gate, Row up) {
  for (std::size_t i = 0; i < up.size(); ++i) {
    up[i] *= gate[i] / (1 + std::exp(-gate[i]));
  }
  return quantize_tokens(up);
}

/// Each kernel takes seconds to compile, so an example has two types at most.
template <class First, class Second = void, class Check>
void in_types(Check check_in) {
  passes(check_in(First{}));
  if constexpr (!test::fewer_types && !std::is_void_v<Second>) {
    passes(check_in(Second{}));
  }
}

}  // namespace

TEST_CASE("RMSNorm divides by the root of the mean square", "[row_examples]") {
  in_types<half>([](auto type) {
    using T = decltype(type);
    return check<formulas::rms_norm, In<T, T>, Out<T>>(whole_rows(rms_norm), 1e-6);
  });
}

TEST_CASE("Add and RMSNorm gives the normalised sum and the sum", "[row_examples]") {
  in_types<bfloat16_t>([](auto type) {
    using T = decltype(type);
    return check<formulas::add_rms_norm, In<T, T, T>, Out<T, T>>(whole_rows(add_rms_norm), 1e-6);
  });
}

TEST_CASE("LayerNorm gives each row the mean 0 and the variance 1", "[row_examples]") {
  in_types<float, half>([](auto type) {
    using T = decltype(type);
    return check<formulas::layer_norm, In<T, T, T>, Out<T>>(whole_rows(layer_norm), 1e-5);
  });
}

TEST_CASE("A causal softmax gives no weight to later keys", "[row_examples]") {
  in_types<half>([](auto type) {
    using T = decltype(type);
    return check<formulas::causal_softmax, In<T>, Out<T>>(whole_rows(causal_softmax), 0.125);
  });
}

TEST_CASE("Log-softmax subtracts the logarithm of the sum of exponentials", "[row_examples]") {
  in_types<float>([](auto type) {
    using T = decltype(type);
    return check<formulas::log_softmax, In<T>, Out<T>>(whole_rows(log_softmax));
  });
}

TEST_CASE("Quantisation maps each token's largest size to 127", "[row_examples]") {
  in_types<half, float>([](auto type) {
    using T = decltype(type);
    return check<formulas::quantize_tokens, In<T>, Out<int8_t, float>>(whole_rows(quantize_tokens));
  });
}

TEST_CASE("SwiGLU is quantised in the same kernel", "[row_examples]") {
  in_types<bfloat16_t>([](auto type) {
    using T = decltype(type);
    return check<formulas::swiglu_quantize, In<T>, Out<int8_t, float>>(whole_rows(swiglu_quantize));
  });
}

// These reuse the kernels above, but each takes a second to run.
#ifndef BRCTILE_TEST_FEWER_TYPES
TEST_CASE("A mask that is off by one, or that ends far back, is another function",
          "[row_examples]") {
  using Indices = std::vector<int>;
  const auto fails_against = [](auto reference) {
    const auto checked =
        check<formulas::causal_softmax, In<half>, Out<half>>(whole_rows(reference), 0.125);
    return test::contains(checked.message, "Question 2 failed");
  };
  CHECK(fails_against([](const Row& score, const Indices& query, const Indices& key) {
    return causal_softmax(score, {query[0] + 1}, key, 0.125);
  }));
  // No launch has so many rows.
  CHECK(fails_against([](Row score, const Indices& query, const Indices& key) {
    for (std::size_t i = 0; i < score.size(); ++i) {
      if (query[i] - key[i] > 32768) {
        score[i] = -HUGE_VAL;
      }
    }
    return causal_softmax(score, query, key, 0.125);
  }));
}
#endif

}  // namespace row_examples
