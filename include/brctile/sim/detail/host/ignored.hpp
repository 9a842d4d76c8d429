#pragma once

// A chained setter whose value matters only to CANN's build or to its graph engine.

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a function's name.
#define BRCTILE_DETAIL_IGNORED(Name)              \
  template <class... Arguments>                   \
  auto& Name(const Arguments&... /*arguments*/) { \
    return *this;                                 \
  }
// NOLINTEND(bugprone-macro-parentheses)
