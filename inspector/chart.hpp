#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "inspector/json.hpp"
#include "program/program_data.hpp"

namespace formic::inspector {

using runtime::StateIndex;

/// The page counts states from the root.
constexpr int shown_index(StateIndex state) {
    return state - runtime::root_state;
}

/// One version of a behaviour. It serves every program that was compiled from the same text.
struct PageChart {
    struct Arrow {
        std::uint32_t transition;
        const runtime::Route* route;
        StateIndex to;
        std::size_t first_route;  ///< It stands for so many of the runtime's numbered routes.
        std::size_t routes = 1;
    };
    struct Plot {
        std::string name;
        std::uint32_t variable;
        std::uint32_t part;
    };

    PageChart(std::size_t number, Program source);

    [[nodiscard]] Json describe() const;
    /// The degrees in a call of one of its fuzzy systems. Null for a network.
    [[nodiscard]] Json explain_call(std::uint32_t calculation, std::span<const float> inputs) const;

    std::size_t id;
    Program handle;
    const runtime::ProgramData& program;
    std::vector<std::string> paths;  ///< By state.
    std::vector<Arrow> arrows;
    std::size_t routes = 0;
    std::vector<Plot> plots;
    std::vector<std::shared_ptr<const Calculation>> degrees;  ///< For each of `program.fuzzy_sources`.
};

/// The charts of a session, which last as long as it does. Threads can share it.
class Atlas {
public:
    const PageChart& chart_of(const Program& program);
    /// Null if there is none.
    const PageChart* find(std::size_t id);

private:
    std::mutex mutex_;
    std::map<std::string, PageChart> by_source_;
};

}  // namespace formic::inspector
