// Who holds an agent's resources, and who waits for them.
#pragma once

#include <nlohmann/json.hpp>

#include "inspector/lens.hpp"
#include "runtime/agents/agent_view.hpp"

namespace formic::inspector {

/// Of the resource that a running `claim` node names.
Agent owner_of(const runtime::TreeNode& claim, const runtime::AgentView& view);
float priority_of(const runtime::TreeNode& claim, const runtime::AgentView& view);

/// `AgentDetail.resources`.
Json describe_resources(Lens& lens, const runtime::AgentTable& table, Agent owner);

}  // namespace formic::inspector
