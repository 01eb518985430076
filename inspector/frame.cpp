#include "inspector/frame.hpp"

#include <bit>
#include <cmath>
#include <set>

#include "base/number_text.hpp"

namespace formic::inspector {
namespace {

// So that a few bosses all show among a multitude.
constexpr std::uint64_t fewest_dots_of_a_population = 200;

StateIndex first_leaf(const runtime::AgentTable& table, std::uint32_t row) {
    const std::vector<runtime::State>& states = table.program().states;
    StateIndex leaf = std::max(table.innermost(0, row), runtime::root_state);
    for (StateIndex child = leaf + 1; states[leaf].parallel && child < states[leaf].end;) {
        const StateIndex inner = table.innermost(states[child].region, row);
        const bool active = table.program().contains(child, inner);
        leaf = active ? inner : leaf;
        child = active ? leaf + 1 : states[child].end;
    }
    return leaf;
}

class DotPicker {
public:
    DotPicker(const runtime::AgentTable& table, const FrameRequest& request, std::uint32_t wanted)
        : table_(table), storage_(table.storage()), request_(request), wanted_(wanted) {}

    void pick(WorldFrame::Population& shown) {
        shown.stride = stride_for(storage_.living());
        if (request_.view && table_.program().position && shown.stride > 1) {
            std::uint64_t inside = 0;
            for (std::uint32_t row = 0; row < storage_.rows(); row += shown.stride)
                inside += shows(row) ? 1 : 0;
            // In steps, or the choice would change with every agent that comes into view.
            shown.stride = std::min(shown.stride, std::bit_ceil(stride_for(inside * shown.stride)));
        }
        shown.dots.reserve(std::min(wanted_, storage_.living()));
        for (std::uint32_t row = 0; row < storage_.rows() && shown.dots.size() < 2 * wanted_;
             row += shown.stride)
            add(row, shown);
        for (const Agent agent : request_.always_drawn) {
            if (storage_.roster().holds(agent) && agent.row % shown.stride != 0) add(agent.row, shown);
        }
    }

private:
    [[nodiscard]] std::uint32_t stride_for(std::uint64_t agents) const {
        return static_cast<std::uint32_t>(std::max<std::uint64_t>(1, (agents + wanted_ - 1) / wanted_));
    }

    [[nodiscard]] bool shows(std::uint32_t row) const {
        const auto [x, y] = position_of(table_, row);
        const auto& view = request_.view;
        const bool inside = view && table_.program().position ? x >= view->low.x && x <= view->high.x &&
                                                                    y >= view->low.y && y <= view->high.y
                                                              : std::isfinite(x) && std::isfinite(y);
        return inside && runtime::is_living(storage_.roster().generations[row]);
    }

    void add(std::uint32_t row, WorldFrame::Population& shown) const {
        if (shows(row))
            shown.dots.push_back({{row, storage_.roster().generations[row]},
                                  first_leaf(table_, row),
                                  position_of(table_, row)});
    }

    const runtime::AgentTable& table_;
    const runtime::Storage& storage_;
    const FrameRequest& request_;
    std::uint32_t wanted_;
};

Json describe_dots(const WorldFrame::Population& population) {
    Json::array_t rows;
    Json::array_t generations;
    Json::array_t states;
    Json::array_t xs;
    Json::array_t ys;
    for (const WorldFrame::Dot& dot : population.dots) {
        rows.push_back(dot.agent.row);
        generations.push_back(dot.agent.generation);
        states.push_back(shown_index(dot.state));
        if (!population.chart->program.position) continue;
        xs.push_back(shortest_decimal(dot.position.x));
        ys.push_back(shortest_decimal(dot.position.y));
    }
    return {{"stride", population.stride}, {"row", std::move(rows)}, {"generation", std::move(generations)},
            {"state", std::move(states)},  {"x", std::move(xs)},     {"y", std::move(ys)}};
}

}  // namespace

Vec2 position_of(const runtime::AgentTable& table, std::uint32_t row) {
    const std::optional<std::uint32_t> variable = table.program().position;
    if (!variable) return {};
    const std::size_t parts = table.storage().width(*variable) / sizeof(float);
    const float* const position = table.storage().values<float>(*variable) + row * parts;
    return {position[0], position[parts - 1]};
}

WorldFrame WorldFrame::of(Lens& lens, const FrameRequest& request) {
    WorldFrame frame{
        lens.world().ticks(), lens.world().time(), {}, Json::array(), describe_agent(lens, request.agent)};
    std::uint64_t everyone = 1;
    for (const runtime::AgentTable* const table : lens.simulation().agents().tables())
        everyone += table->storage().living();
    std::set<std::string_view> globals;
    for (const runtime::AgentTable* const table : lens.simulation().agents().tables()) {
        const runtime::ProgramData& program = table->program();
        Population shown{&lens.chart_of(*table), table->storage().living(),
                         std::vector<std::uint32_t>(shown_index(program.states_end())), lens.rates_of(*table),
                         Json::array()};
        for (const auto& block : table->blocks()) {
            for (StateIndex state = runtime::root_state; state < program.states_end(); ++state)
                shown.counts[shown_index(state)] += block->occupants[state];
        }
        for (std::uint32_t index = 0; index < program.variables.size(); ++index) {
            const runtime::Variable& variable = program.variables[index];
            if (variable.role == Role::Param) shown.params.push_back(lens.show(*table, index, std::nullopt));
            if (variable.role == Role::Global && globals.insert(variable.name).second)
                frame.globals.push_back(lens.show(*table, index, std::nullopt));
        }
        const std::uint64_t share = (request.most_dots * shown.size + everyone - 1) / everyone;
        const std::uint64_t wanted =
            everyone <= request.most_dots ? everyone : std::max(fewest_dots_of_a_population, share);
        DotPicker(*table, request, static_cast<std::uint32_t>(wanted)).pick(shown);
        frame.populations.push_back(std::move(shown));
    }
    return frame;
}

Json WorldFrame::describe() && {
    Json list = Json::array();
    for (Population& population : populations) {
        Json rates = Json::array();
        for (const float rate : population.rates) rates.push_back(std::round(rate * 1000.0) / 1000);
        list.push_back({{"behavior", population.chart->program.name},
                        {"chart", population.chart->id},
                        {"size", population.size},
                        {"counts", population.counts},
                        {"rates", std::move(rates)},
                        {"params", std::move(population.params)},
                        {"dots", describe_dots(population)}});
    }
    return {{"tick", tick},
            {"time", time},
            {"crowds", std::move(list)},
            {"globals", std::move(globals)},
            {"agent", std::move(agent)}};
}

}  // namespace formic::inspector
