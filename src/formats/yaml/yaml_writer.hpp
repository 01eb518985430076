#pragma once

#include <string>

#include "model/behavior.hpp"

namespace formic::formats {

/// YAML that loads as the same behaviour. It takes a model as `read_draft` gives it, in which a `use` still
/// stands for its file.
std::string write_yaml(const model::Behavior& behavior);

/// A `use` or `from` is relative to its own file. Call this before `write_yaml` on a behaviour that was read
/// from the file `old_path` and will be saved as the file `new_path`, so that each finds the same file from
/// there.
void rebase_uses(model::Behavior& behavior, const std::string& old_path, const std::string& new_path);

}  // namespace formic::formats
