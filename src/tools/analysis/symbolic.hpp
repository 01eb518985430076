// Runs compiled code on terms in place of values.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "tools/analysis/code_walk.hpp"
#include "tools/analysis/terms.hpp"

namespace formic::analysis {

using runtime::ProgramData;
using runtime::StateIndex;

struct Assumptions {
    bool default_params = false;
    bool finite = false;
    /// For showing that something does happen. There is no event, a tick is `short_tick` long, a query gives
    /// the same answer to the same arguments, and vars are in their ranges.
    bool steady = false;
    /// The params to which a `spawn` gives values.
    std::set<std::string> given{};
};

inline constexpr float short_tick = 1.0F / 60;

/// What is known of the occasion on which code runs.
struct Occasion {
    StateIndex active = runtime::no_state;  ///< With `no_state`, nothing is known of any state.
    std::optional<std::uint32_t> event;
};

/// What the code that has run so far has done.
struct Memory {
    /// The `op`, `index` and `word` of the node that reads it: a variable, a local or a clock.
    using Place = std::tuple<Op, std::uint32_t, std::uint32_t>;
    // A list or a map has these two in place of words. The second only tells whether two hold the same.
    static constexpr std::uint32_t size_word = 3;
    static constexpr std::uint32_t contents_word = 4;

    std::map<Place, Term> stored;
    std::set<std::uint32_t> effects;  ///< Those that it may have had.
};

class Symbolic {
public:
    Symbolic(const ProgramData& program, Terms& terms, Assumptions assumptions);

    Term value(const runtime::Computed& computed, Occasion occasion, Memory memory = {});
    void run(const runtime::Code& code, Occasion occasion, Memory& memory);
    /// The code may have run, with any outcome.
    void forget(const Footprint& code, Memory& memory);
    /// A value that nothing else is known to equal.
    Term anything(Type type);
    /// The `time_in_state` of the state that has this clock.
    Term seconds_on(std::uint32_t clock);

private:
    class Evaluation;

    /// What is known of a list or a map.
    struct Contents {
        Term size = Terms::no;
        Term identity = Terms::no;  ///< Equal only if the items are.
    };

    std::vector<Term> evaluate(const std::vector<runtime::NodeId>& nodes, Occasion occasion,
                               const Memory& memory);
    Term load(const Memory::Place& place, const Memory& memory);
    Term read(const Node& node, Occasion occasion, const Memory& memory);
    Term read_variable(std::uint32_t index, std::uint32_t word);
    Term read_event(const Node& node, Occasion occasion);
    Term read_other(const Node& node, Term row, Term generation);
    Term read_time(const Node& node, const std::array<Term, 3>& operands);
    Term is_alive(Term row, Term generation);
    Term is_active(StateIndex state, StateIndex known);
    std::uint32_t declare(const std::string& key, Quantity quantity);
    [[nodiscard]] std::string name_of_agent(Term generation) const;

    void take(const runtime::Assign& step, Occasion occasion, Memory& memory);
    void take(const runtime::Branch& step, Occasion occasion, Memory& memory);
    void take(const runtime::CallHost& step, Occasion occasion, Memory& memory);
    static void take(const runtime::Post& step, Occasion occasion, Memory& memory);
    void keep_result(std::uint32_t local, const std::string& key, Quantity result, Memory& memory);

    // Lists, maps and loops are in symbolic_sets.cpp.
    void take(const runtime::Access& step, Occasion occasion, Memory& memory);
    void take(const runtime::Loop& step, Occasion occasion, Memory& memory);
    /// With an empty key, they are like no others.
    Contents unknown_contents(const std::string& key, const std::string& name, const CollectionShape& shape);
    Contents contents_of(const runtime::CollectionPlace& place, Occasion occasion, const Memory& memory);
    static void keep_contents(Op owner, std::uint32_t index, Contents contents, Memory& memory);
    [[nodiscard]] std::string name_of_place(const runtime::CollectionPlace& place) const;
    [[nodiscard]] std::string name_of_set(const runtime::Set& set) const;
    [[nodiscard]] std::optional<Value> read_default(const runtime::Access& step,
                                                    const std::vector<Term>& arguments) const;
    Term may_have(const CollectionShape& shape, Contents contents, const std::vector<Term>& element,
                  const std::string& name);
    /// Makes the result of that type zero unless the condition holds.
    void zero_unless(Term condition, std::uint32_t local, Type type, Memory& memory);

    const ProgramData& program_;
    Terms& terms_;
    Assumptions assumptions_;
    std::vector<std::uint32_t> quantities_;  ///< By variable.
    std::uint32_t loop_depth_ = 0;
};

/// For `Quantity::choices`.
std::vector<Bits> choices_of(const SharedEnumeration& enumeration);

}  // namespace formic::analysis
