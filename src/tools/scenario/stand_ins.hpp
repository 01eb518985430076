// The host functions of a running scenario.
#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include <formic/population.hpp>

#include "tools/scenario/namebook.hpp"
#include "tools/scenario/scenario.hpp"

namespace formic::scenario {

/// A `GivenResult` with the handles of its agents.
struct QueryResult {
    Type item = Type::Float;
    bool is_list = false;
    std::vector<Value> values{};

    [[nodiscard]] Type type() const { return is_list ? Type::List : item; }
};

class StandIns {
public:
    struct Tally {
        std::size_t calls = 0;  ///< For a task, its starts.
        std::size_t halts = 0;
        std::vector<Value> other_arguments;  ///< Of the latest call that lacked the expected ones.

        Tally& operator+=(const Tally& other);
    };
    struct Function;
    struct Tallies;
    /// It is called on any of the world's threads.
    using Satisfies = std::function<bool(const Value&, const Wanted&)>;

    /// Calls are counted only for the functions that an expectation asks about.
    StandIns(const Scenario& scenario, const World& world, const Namebook::Moves& moves,
             const Satisfies& satisfies);

    /// Binds the stand-in, or puts it in the place of an earlier one. `result` is that of a query or a task.
    Status set(Population& population, const StandIn& stand_in, const std::optional<QueryResult>& result);
    /// Gives these agents a result of their own, until the next `set` of that query.
    Status set_for(std::span<const Agent> agents, std::size_t behavior, const std::string& query,
                   const QueryResult& result);
    /// If the present version refuses it, the world keeps it for the version that a reload is about to bring.
    Status bind(Population& population, const StandIn& stand_in, const std::optional<QueryResult>& result);
    /// The sum over the agents, dead or alive, for which `counts` holds.
    [[nodiscard]] Tally tally(std::size_t behavior, const Expectation& asked,
                              const std::function<bool(Agent)>& counts) const;

private:
    using Key = std::pair<std::size_t, std::string>;  // A behaviour and a function.

    const World& world_;
    const Namebook::Moves& moves_;
    std::map<Key, std::shared_ptr<Function>> functions_;
    std::map<Key, std::shared_ptr<Tallies>> tallies_;
    /// The tasks whose runs keep their arguments, since one of their stand-ins reads them. A run can go on
    /// under another stand-in, so all of them must agree on its size.
    std::set<std::string> keeping_arguments_;
};

}  // namespace formic::scenario
