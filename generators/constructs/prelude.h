// Everything that a construct's file needs. Start with construct.h, then snippet.h.
#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "generators/build/apply.h"
#include "generators/build/dense.h"
#include "generators/build/graph_snippet.h"
#include "generators/build/modes.h"
#include "generators/build/snippet.h"
#include "generators/build/state.h"
#include "generators/build/values.h"
#include "generators/strings.h"
