#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>
#include <vector>

#include "property/dice.hpp"
#include "property/reference/tasks.hpp"

namespace formic::property {

/// Plays the game's side of the tasks of one row, and keeps book of them with no help from the reference:
/// a run is open from its start to its one end or halt, and gets calls only while it is open.
class TaskLog {
public:
    reference::Answer answer(const reference::TaskCall& call, Dice dice);
    /// Uses the tokens whose time has come. Call it just before a tick.
    void use_tokens();

    /// The runs that are open must be halted before the first saved one comes back. Not all have to come
    /// back.
    void begin_load(const TaskLog& saved);
    void load(const reference::TaskCall& call);
    void end_load();

    /// Without those whose token has been used: a despawn takes that for their end.
    [[nodiscard]] std::size_t open_runs() const;
    [[nodiscard]] std::size_t stray_calls() const { return stray_calls_; }

private:
    struct Promise {
        std::int32_t run = 0;
        reference::Token token;  ///< Empty if it has been used in the callback.
        reference::Answer answer;
        std::size_t ticks_left = 0;
    };

    std::multiset<std::int32_t> open_;  ///< Runs that keep no data all have the id 0.
    std::vector<Promise> promises_;
    std::optional<std::vector<Promise>> saved_promises_;
    std::multiset<std::int32_t> saved_runs_;  ///< Those that have not come back.
    std::int32_t starts_ = 0;
    std::size_t stray_calls_ = 0;
};

}  // namespace formic::property
