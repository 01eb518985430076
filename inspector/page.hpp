#pragma once

#include <string_view>

#include <formic/result.hpp>

namespace formic::inspector {

/// The page as one HTML file. Fails in a build that has none.
Result<std::string_view> page();

}  // namespace formic::inspector
