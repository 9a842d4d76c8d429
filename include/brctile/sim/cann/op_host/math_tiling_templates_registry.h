#pragma once

#include "tiling_templates_registry.h"
