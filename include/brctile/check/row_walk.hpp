#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "../formula/graph.hpp"
#include "elements.hpp"

// The order in which the host evaluates a graph for one row, in bits or in double.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

/// The elements that are evaluated together. Without reductions, each element is a row of its own.
struct RowArguments {
  const Exact* numbers;  ///< For each element, the value of each operand.
  std::int64_t length = 1;
};

/// For each element of a row, the value of each node.
template <class Term>
using RowTerms = std::vector<std::vector<Term>>;

/// The operation with which a reduction joins two terms.
inline formula::Op joining(formula::Op reduction) {
  using formula::Op;
  return reduction == Op::row_sum ? Op::add : reduction == Op::row_max ? Op::maximum : Op::minimum;
}

/// Joins neighbours in pairs, then neighbouring pairs, and so on. A term without a neighbour moves
/// up as it is. A kernel adds 0 to that term, which changes only the sign of a zero.
template <class Term, class Join>
Term joined_in_pairs(std::vector<Term> terms, Join join) {
  for (std::size_t gap = 1; gap < terms.size(); gap *= 2) {
    for (std::size_t i = 0; i + gap < terms.size(); i += 2 * gap) {
      terms[i] = join(terms[i], terms[i + gap]);
    }
  }
  return terms[0];
}

/// `compute(id, element, terms)` gives a node's value from the earlier terms of that element.
/// `reduce(id, operands)` gives a reduction's value, which all elements then have.
template <class Term, class Compute, class Reduce>
RowTerms<Term> walk_row(const formula::Graph& graph, std::int64_t length, Compute compute,
                        Reduce reduce) {
  RowTerms<Term> row(length);
  for (std::vector<Term>& terms : row) {
    terms.resize(graph.count);
  }
  for (int id = 1; id < graph.count; ++id) {
    if (!formula::is_reduction(graph.nodes[id].op)) {
      for (std::int64_t element = 0; element < length; ++element) {
        row[element][id] = compute(id, element, row[element]);
      }
      continue;
    }
    std::vector<Term> operands;
    operands.reserve(length);
    for (const std::vector<Term>& terms : row) {
      operands.push_back(terms[graph.nodes[id].operands[0]]);
    }
    const Term reduced = reduce(id, operands);
    for (std::vector<Term>& terms : row) {
      terms[id] = reduced;
    }
  }
  return row;
}

}  // namespace detail
BRCTILE_END_NAMESPACE
