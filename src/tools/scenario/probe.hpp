// Works out a condition for a running scenario.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "tools/scenario/scenario.hpp"

namespace formic::scenario {

class Stage;

/// It runs the condition's code as an agent of its own, which is in no world and reads the stage's columns
/// where they lie. So the world does not know of it.
class Probe {
public:
    struct Verdict {
        bool holds = false;
        std::optional<Diagnostic> fault{};  ///< Such as a bad index. It then does not hold.
    };

    Probe(SharedCondition condition, Stage& stage);
    Probe(Probe&& other) noexcept;
    Probe& operator=(Probe&& other) noexcept;
    ~Probe();

    /// An error if the world's behaviours lack what the condition reads.
    Result<Verdict> look();
    /// The values of the condition's parts, as the latest `look` found them. It may be empty.
    std::string explain();
    [[nodiscard]] const Location& where() const;

private:
    class Machine;

    std::unique_ptr<Machine> machine_;
};

}  // namespace formic::scenario
