#pragma once

#include "../version.hpp"

BRCTILE_BEGIN_NAMESPACE

/// The element types of a kernel's inputs, in order.
template <class... Types>
struct In {};

/// The element types of a kernel's outputs, in order.
template <class... Types>
struct Out {};

BRCTILE_END_NAMESPACE
