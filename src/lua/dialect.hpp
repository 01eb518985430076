#pragma once

#include "formats/document.hpp"

namespace formic::lua {

/// Gives the keys that are keywords of Lua their usual spelling, and reports states that rely on an order.
void translate_dialect(formats::Node& behavior, Diagnostics& diagnostics);

}  // namespace formic::lua
