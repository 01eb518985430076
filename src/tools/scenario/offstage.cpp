#include "tools/scenario/offstage.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/diagnostics.hpp"
#include "runtime/agents/handles.hpp"

namespace formic::scenario {
namespace {

Error refused_group(std::string_view direction, const Text& label, const Error& cause) {
    return error_at(label.where, fmt::format("cannot stream '{}' {}: {}", label.value, direction,
                                             cause.diagnostics().front().text));
}

}  // namespace

Status Offstage::stream_out(const StreamOut& step) {
    if (groups_.contains(step.label.value))
        return refused_group("out", step.label, Error("it is out already"));
    std::vector<Agent> agents;
    for (const AgentRef& who : step.who) std::ranges::copy(stage_.living(who), std::back_inserter(agents));
    std::ranges::sort(agents, {}, runtime::rank_of);
    agents.erase(std::unique(agents.begin(), agents.end()), agents.end());

    Group group;
    World& world = stage_.world();
    for (const Population* population : world.populations()) {
        std::ranges::copy_if(
            living_agents(*population), std::back_inserter(group.outsiders), [&](Agent agent) {
                return !std::ranges::binary_search(agents, runtime::rank_of(agent), {}, runtime::rank_of);
            });
    }
    auto bytes = world.save_group(agents, group.outsiders);
    if (!bytes) return refused_group("out", step.label, bytes.error());
    if (const Status removed = world.remove_group(agents); !removed)
        return refused_group("out", step.label, removed.error());
    group.bytes = std::move(*bytes);
    groups_[step.label.value] = std::make_shared<const Group>(std::move(group));
    return {};
}

Result<Migration> Offstage::stream_in(const StreamIn& step) {
    const auto found = groups_.find(step.label.value);
    if (found == groups_.end()) return refused_group("in", step.label, Error("it is not out"));
    Namebook::Moves& moves = stage_.moves();
    GroupOptions options;
    for (const Agent outsider : found->second->outsiders) options.outsiders.push_back(moves.latest(outsider));
    Result<LoadedGroup> loaded = stage_.world().load_group(found->second->bytes, options);
    if (!loaded) return refused_group("in", step.label, loaded.error());
    for (std::size_t i = 0; i < loaded->agents.size(); ++i) moves.add(loaded->before[i], loaded->agents[i]);
    groups_.erase(found);
    return std::move(loaded->migration);
}

void Offstage::note_save(const std::filesystem::path& path) {
    memos_[path.lexically_normal()] = {groups_, stage_.moves()};
}

void Offstage::note_load(const std::filesystem::path& path) {
    const Memo& memo = memos_[path.lexically_normal()];
    groups_ = memo.groups;
    stage_.moves() = memo.moves;
}

}  // namespace formic::scenario
