// What `run` and `inspect` play: a scenario, or one that is made for a behaviour.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "base/source.hpp"
#include "tools/scenario/scenario.hpp"

namespace formic::cli {

/// What cannot be read as a scenario goes to the behaviour loader, which knows more formats.
bool holds_scenario(const std::shared_ptr<const SourceFile>& file);

/// `agents` and `host` are the flags of those names.
Result<scenario::Scenario> plan_for(const std::shared_ptr<const SourceFile>& file,
                                    std::optional<std::uint64_t> agents,
                                    const std::optional<std::string>& host);

}  // namespace formic::cli
