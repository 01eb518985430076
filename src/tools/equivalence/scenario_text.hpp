// A counterexample as a scenario for one of the two behaviours.
#pragma once

#include <string>
#include <vector>

#include "tools/equivalence/counterexamples.hpp"
#include "tools/scenario/report.hpp"

namespace formic::equivalence {

/// Something that a scenario can expect of an agent.
struct Fact {
    enum class Kind : std::uint8_t { Status, State, Var, Emitted, Called };

    Kind kind = Kind::Status;
    std::string name;
    scenario::Shown value;
    std::vector<scenario::ShownField> data;  ///< Narrows `Emitted`.

    /// All but the value, in words.
    [[nodiscard]] std::string subject() const;
};

struct Staging {
    const Flat& flat;
    const Counterexample& counterexample;
    /// Gives odd values to all that the counterexample leaves open, so that actions leave a mark.
    bool stirred = false;
    float wait = 0;  ///< How many seconds it runs on, so that messages arrive.
};

/// The name of the scenario's one agent.
inline constexpr std::string_view subject_agent = "it";

/// `cast` is the behaviour and those that it brings along. `file` is how the scenario names the first.
std::string scenario_text(const Staging& staging, const FlatMachine& machine, std::span<const Program> cast,
                          const std::string& file, const std::vector<Fact>& expected);

}  // namespace formic::equivalence
