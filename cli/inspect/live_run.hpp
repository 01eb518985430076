#pragma once

#include "commands.hpp"
#include "inspector/json.hpp"
#include "inspector/server.hpp"
#include "tools/scenario/namebook.hpp"

namespace formic::cli {

/// Runs a behaviour or a scenario in real time, under the inspector, until Ctrl-C.
Status inspect_live(const InspectCommand& command);

// What it shares with inspecting a recording.
std::string title_of(const InspectCommand& command);
inspector::Naming naming_by(const scenario::Namebook& names);
/// Starts the server, and prints its address.
Result<std::unique_ptr<inspector::Server>> serve(inspector::Session& session, const InspectCommand& command);

}  // namespace formic::cli
