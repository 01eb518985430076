// A delay is a string in SCXML, and a number of seconds in Formic.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "formats/scxml/code.hpp"

namespace formic::formats::scxml {

/// The delay that a string such as `500ms` stands for, if it is one. The empty string is a negative time.
std::optional<Code> delay_literal(const std::string& text);

bool is_time_unit(std::string_view text);
/// `count + 'ms'`, for a unit that `is_time_unit`.
Code counted_delay(const Code& count, std::string_view unit);

/// A string as a delay, which holds once its variables and fields are delays. Empty if it cannot be one.
std::optional<Code> as_delay(const Code& value);

/// Whether two delays are the same time only if they are the same string.
bool are_spelt_alike(const Code& left, const Code& right);

}  // namespace formic::formats::scxml
