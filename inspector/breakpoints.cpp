#include "inspector/breakpoints.hpp"

namespace formic::inspector {
namespace {

constexpr std::size_t most_breakpoints = 64;

bool comes_before(Agent a, Agent b) {
    return a.row != b.row ? a.row < b.row : a.generation < b.generation;
}

}  // namespace

Status Breakpoints::Armed::fit(Lens& lens) {
    table = nullptr;
    condition.reset();
    const runtime::AgentTable* const found = lens.simulation().agents().find(shown.behavior);
    if (found == nullptr) return Error(fmt::format("there is no behaviour '{}'", shown.behavior));
    if (shown.state) {
        const std::vector<std::string>& paths = lens.chart_of(*found).paths;
        const auto exact = std::find(paths.begin() + runtime::root_state, paths.end(), *shown.state);
        const auto index = exact != paths.end() ? static_cast<StateIndex>(exact - paths.begin())
                                                : found->program().find_state(*shown.state);
        if (!index) return index.error();
        shown.state = paths[state = *index];
    }
    if (shown.condition) {
        auto compiled = BreakCondition::compile(lens.simulation(), *found, *shown.condition);
        if (!compiled) return compiled.error();
        condition = std::move(*compiled);
    }
    table = found;
    handles = &lens.simulation().handles_of(*found);
    update({});
    return {};
}

std::vector<bool> Breakpoints::Armed::rows_that_entered(std::span<const TraceEntry> trace) const {
    if (trace.empty() || !shown.state) return {};
    const auto is_inside = [&](StateId id) {
        return table->program().contains(state, handles->state_of(id));
    };
    std::vector<bool> entered(table->storage().rows());
    for (const TraceEntry& entry : trace) {
        if (table->storage().roster().holds(entry.agent) && is_inside(entry.to) && !is_inside(entry.from))
            entered[entry.agent.row] = true;
    }
    return entered;
}

Agent Breakpoints::Armed::update(std::span<const TraceEntry> trace) {
    const runtime::ProgramData& program = table->program();
    const runtime::Storage& storage = table->storage();
    const std::vector<bool> entered = rows_that_entered(trace);
    const StateIndex* const innermost =
        storage.values<StateIndex>(storage.slots().regions + program.states[state].region);
    const auto has_entered = [&](std::uint32_t row) { return !entered.empty() && entered[row]; };

    const std::vector<Agent> earlier = std::exchange(holding, {});
    Agent hit;
    std::vector<runtime::Row> rows;
    auto known = earlier.begin();
    for (const auto& block : table->blocks()) {
        std::uint32_t first = block->first_row;
        std::uint32_t end = first + block->rows_of(storage);
        if (shown.agent != Agent{}) {
            first = std::max(first, shown.agent.row);
            end = storage.roster().holds(shown.agent) ? std::min(end, shown.agent.row + 1) : 0;
        }
        rows.clear();
        for (std::uint32_t row = first; row < end; ++row) {
            if ((program.contains(state, innermost[row]) || has_entered(row)) &&
                runtime::is_living(storage.roster().generations[row]))
                rows.push_back(static_cast<runtime::Row>(row - block->first_row));
        }
        for (const runtime::Row row : condition && !rows.empty() ? condition->select(*block, rows) : rows) {
            const Agent agent = storage.agent_at(block->first_row + row);
            holding.push_back(agent);
            while (known != earlier.end() && comes_before(*known, agent)) ++known;
            const bool is_new = known == earlier.end() || *known != agent || has_entered(agent.row);
            if (is_new && hit == Agent{}) hit = agent;
        }
    }
    return hit;
}

void Breakpoints::add(Lens& lens, Breakpoint breakpoint) {
    if (!breakpoint.state && !breakpoint.condition)
        require(Error("a breakpoint needs a state or a condition"));
    if (armed_.size() == most_breakpoints)
        require(Error(fmt::format("there can be at most {} breakpoints", most_breakpoints)));
    Armed added{std::move(breakpoint)};
    require(added.fit(lens));
    added.shown.id = ++last_id_;
    armed_.push_back(std::move(added));
}

void Breakpoints::remove(std::uint64_t id) {
    std::erase_if(armed_, [&](const Armed& armed) { return armed.shown.id == id; });
}

void Breakpoints::refit(Lens& lens) {
    for (Armed& armed : armed_) {
        const Status fits = armed.fit(lens);
        armed.shown.error = fits ? "" : fits.error().diagnostics().front().text;
    }
}

std::optional<Hit> Breakpoints::test(Lens& lens) {
    std::optional<Hit> first;
    for (Armed& armed : armed_) {
        const Agent agent = armed.table != nullptr ? armed.update(lens.world().trace()) : Agent{};
        if (agent == Agent{}) continue;
        ++armed.shown.hits;
        if (!first) first = {armed.shown.id, agent, lens.name_of(agent), lens.world().ticks()};
    }
    return first;
}

bool Breakpoints::need_trace() const {
    return std::ranges::any_of(armed_, [](const Armed& armed) { return armed.shown.state.has_value(); });
}

std::vector<Breakpoint> Breakpoints::list() const {
    std::vector<Breakpoint> all;
    all.reserve(armed_.size());
    for (const Armed& armed : armed_) all.push_back(armed.shown);
    return all;
}

}  // namespace formic::inspector
