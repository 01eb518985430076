#pragma once

#include <span>

#include "loader/attachments.hpp"

namespace formic::loader {

/// Puts the values of the file under `tuned` in their places. `behavior` is written in `owner`, and has the
/// declarations of the files that it uses, which are among `used`.
void apply_tuned(model::Behavior& behavior, const Draft& owner, std::span<const Draft* const> used,
                 Attachments& attachments, Diagnostics& diagnostics);

}  // namespace formic::loader
