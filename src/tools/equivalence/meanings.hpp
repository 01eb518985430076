// Tells when two pieces of code mean the same, even in different behaviours.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "tools/equivalence/instrument.hpp"

namespace formic::equivalence {

struct Meaning {
    std::string key;  ///< Equal for code that compiles to the same operations on data of the same names.
    std::set<std::string> reads;
    std::set<std::string> writes;
    bool opaque = false;   ///< It may read and write anything, as a call of the host does.
    bool cancels = false;  ///< So it decides which messages the rest of the tick brings.
    /// It is one call of the host with constants, so another key is another call.
    bool is_fixed_call = false;
    std::optional<float> delay;  ///< That of a message that it sends, if that is a constant.
};

/// That of each transition of the catalogue. Keys can be compared if they were made with the same `terms`.
std::vector<Meaning> meanings_of(const Instrumented& behavior, std::map<std::string, std::size_t>& terms);

/// That of each of the behaviour's `initial`s.
std::vector<Meaning> meanings_of_initial(const Instrumented& behavior,
                                         std::map<std::string, std::size_t>& terms);

using ActionId = std::uint32_t;
using Actions = std::vector<ActionId>;

struct Action {
    /// What it finds if it reads `event`.
    enum class Event : std::uint8_t { Unread, Message, NoMessage };

    Meaning meaning;
    Text code;
    std::string name;  ///< No other action has it.
    Event event = Event::Unread;
};

/// The actions of behaviours that are flattened together.
class ActionTable {
public:
    static constexpr ActionId finish = 0;
    static constexpr ActionId fault = 1;
    /// Later actions of a list keep their order, since sorting the thousands of an endless loop takes
    /// minutes.
    static constexpr std::size_t most_sorted = 64;

    ActionTable();

    /// Finds the one with the same key, if there is one.
    ActionId add(Action action);
    const Action& operator[](ActionId id) const { return actions_[id]; }

    /// Whether neither can tell which ran first.
    [[nodiscard]] bool commute(ActionId a, ActionId b) const;
    /// Adds an action so that lists which differ only in the order of commuting ones come out equal.
    void append(Actions& actions, ActionId id) const;
    [[nodiscard]] Actions joined(Actions first, const Actions& second) const;
    [[nodiscard]] std::string name_of(const Actions& actions) const;

private:
    std::vector<Action> actions_;
    std::map<std::string, ActionId> by_key_;
    std::set<std::string> names_;
};

/// An event's name and fields, as part of a key.
std::string key_of(const runtime::Event& event);
/// A variable's type and default, as part of a key.
std::string default_key(const runtime::Variable& variable);

}  // namespace formic::equivalence
