// The sections of a generated file that declare things.
#pragma once

#include <cstddef>
#include <string>

#include "property/traits.hpp"
#include "property/yaml_lines.hpp"

namespace formic::property {

/// A type with a random default. `which` is the behaviour whose own kind the sort `k` is.
std::string declaration(Dice& dice, char sort, std::size_t which);

/// Params, inputs, vars and globals.
std::string data_sections(Dice& dice, const Traits& traits);
Lines event_section(Dice& dice, const Traits& traits);
std::string curve_section(Dice& dice);
std::string host_section(const Traits& traits);
/// `members`, `leader` and `position`.
std::string squad_keys(const Traits& traits);

}  // namespace formic::property
