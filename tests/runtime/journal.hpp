#pragma once

#include <string>
#include <string_view>
#include <utility>

#include "support/behaviors.hpp"

namespace formic::testing {

/// One agent whose behaviour writes down what happens to it, with `note('word')`.
class Journal {
public:
    /// `body` is a behaviour without `behavior` and `host`.
    explicit Journal(std::string_view body)
        : population(
              *world.add(program("behavior: test\nhost: {note: {action: [symbol]}}\n" + std::string(body)))) {
        *population.bind("note", [this](Agent, Symbol word) {
            words_ += (words_.empty() ? "" : " ") + std::string(world.text(word));
        });
        agent = *population.spawn();
    }

    /// The words since the last call.
    std::string take() { return std::exchange(words_, {}); }
    /// The words of one more tick.
    std::string tick(double dt = 0.25) {
        words_.clear();
        *world.tick(dt);
        return take();
    }
    void set(std::string_view name, Value value) { *population.set(agent, name, value); }

    World world;
    Population& population;
    Agent agent;

private:
    std::string words_;
};

/// The message of a call that must fail; empty if it succeeded.
template <class Outcome>
std::string refusal(const Outcome& outcome) {
    return outcome ? std::string() : outcome.error().message();
}

}  // namespace formic::testing
