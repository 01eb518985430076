// What a run has to say, free of any output format.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include <formic/explanation.hpp>
#include <formic/population.hpp>
#include <formic/result.hpp>
#include <formic/saving.hpp>

namespace formic::scenario {

/// The one part of a number, or the parts of a vector. A float is held as its shortest decimal: 0.1f as 0.1.
using Numbers = std::vector<double>;

struct ShownField;

/// A list or a map. Each item of a map has its key for a name.
struct ShownItems {
    bool is_map;
    std::vector<ShownField> items;
};

/// A value as people see it: `none`, a bool, numbers, a word, or items. A word is the text of a symbol, an
/// agent's name or `never`, and any other moment is its seconds.
using Shown = std::variant<std::monostate, bool, Numbers, std::string, ShownItems>;

struct ShownField {
    std::string name;
    Shown value;
};

struct AgentReport {
    std::string name;
    std::uint64_t tick = 0;
    AgentStatus status = AgentStatus::Running;
    std::vector<std::string> states;  ///< Active leaves, by path.
    std::vector<ShownField> vars;
};

struct StateCount {
    std::string path;
    std::size_t agents = 0;
};

/// The living agents of a group or a population.
struct Census {
    std::string name;
    std::size_t agents = 0;
    std::vector<StateCount> states;  ///< Occupied leaves, in written order.
};

struct GroupReport {
    Census census;
    std::uint64_t tick = 0;
    std::vector<ShownField> totals;  ///< Of the vars that are numbers or bools.
};

struct TransitionReport {
    std::string agent;
    std::string from;
    std::string to;
    double time = 0;
    std::string_view cause;
};

struct LogReport {
    std::string agent;
    double time = 0;
    std::string_view text;
};

struct EmissionReport {
    std::string agent;
    double time = 0;
    std::string_view event;
    std::vector<ShownField> data;
};

struct DropReport {
    std::string_view event;
    Shown sender;
    Shown receiver;
    double time = 0;
    std::string_view reason;
};

struct FaultReport {
    std::string agent;
    std::string state;  ///< Empty for the root.
    std::uint64_t tick = 0;
    double time = 0;
    Diagnostic diagnostic;
    bool expected = false;
    std::size_t earlier = 0;  ///< How many unexpected faults came before this one.
};

struct MigrationReport {
    std::string_view step;  ///< `load` or `reload`.
    std::uint64_t tick = 0;
    double time = 0;
    const Migration& migration;
};

struct TestReport {
    std::string state;  ///< Empty for the root.
    std::string cause;
    std::string target;
    TransitionTest::Verdict verdict = TransitionTest::Verdict::Fired;
    Diagnostic reason;
    std::vector<ShownField> values;
};

struct ExplanationReport {
    AgentReport agent;
    std::vector<TestReport> tests;
    std::string untested;  ///< Why there are none.
};

struct DifferenceReport {
    std::uint64_t tick = 0;
    // Each of these three may be empty.
    std::string behavior;
    std::string agent;
    std::string variable;
    std::string text;
};

struct ReplaySummary {
    std::string file;
    std::optional<std::uint64_t> matched;  ///< How many ticks, unless it was a seek.
    bool cut_short = false;
    std::optional<DifferenceReport> difference;
    bool went_on = false;  ///< Whether it came to its tick in spite of the difference.
    std::uint64_t tick = 0;
    double time = 0;
    std::vector<Census> populations;
    std::uint64_t hash = 0;
};

struct Summary {
    std::string name;
    std::uint64_t ticks = 0;
    double time = 0;
    std::uint64_t ticks_run = 0;  ///< A `load` sets `ticks`, but not this.
    double seconds_ticking = 0;   ///< By the real clock.
    std::uint64_t transitions = 0;
    std::size_t expectations = 0;
    std::size_t failures = 0;
    std::size_t faults = 0;  ///< Those that the scenario does not expect.
    std::size_t refusals = 0;
    std::vector<Census> populations;
    std::uint64_t hash = 0;

    [[nodiscard]] bool passed() const { return failures + faults + refusals == 0; }
};

/// Hears of a run as it goes. By default it ignores what it hears.
class Listener {
public:
    virtual ~Listener() = default;
    virtual void ticked(std::uint64_t /*done*/, std::uint64_t /*total*/) {}
    virtual void moved(const TransitionReport& /*transition*/) {}
    virtual void logged(const LogReport& /*line*/) {}
    virtual void emitted(const EmissionReport& /*emission*/) {}
    virtual void dropped(const DropReport& /*message*/) {}
    virtual void faulted(const FaultReport& /*fault*/) {}
    virtual void printed(const AgentReport& /*agent*/) {}
    virtual void printed(const GroupReport& /*group*/) {}
    virtual void migrated(const MigrationReport& /*report*/) {}
    virtual void explained(const ExplanationReport& /*explanation*/) {}
    /// A file could not be saved, loaded or reloaded, and the run goes on.
    virtual void refused(const Error& /*error*/) {}
    /// A step failed, and the run goes on.
    virtual void failed(const Diagnostic& /*failure*/) {}
    /// An `always` did not hold, and the run goes on.
    virtual void broke_invariant(const Diagnostic& failure) { failed(failure); }
};

}  // namespace formic::scenario
