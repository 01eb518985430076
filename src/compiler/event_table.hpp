#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/declarations.hpp"

namespace formic::compiler {

/// The events that a behaviour declares.
class EventTable {
public:
    /// How some events declare the fields of one name. Each is null if there is none.
    struct Declared {
        const model::Variable* first = nullptr;
        const model::Variable* of_other_type = nullptr;

        void add(const model::Variable& field);
    };

    /// Checks the events and adds them to `program`, at the indexes that they have in `behavior`.
    EventTable(const model::Behavior& behavior, Declarations& declarations, runtime::ProgramData& program,
               Diagnostics& diagnostics);

    [[nodiscard]] const std::vector<std::uint32_t>& all() const { return all_; }
    /// Gives the transition the events that the entries of `on` match, in order.
    void match(std::span<const Text> patterns, runtime::Transition& transition);
    /// That has been reported, and no more are made.
    [[nodiscard]] bool too_many_matches() const;
    /// The event of this name in this or another behaviour, or null.
    [[nodiscard]] const model::Event* find(const model::Behavior& owner, std::string_view name) const;
    /// The message for a name that `owner` does not declare.
    [[nodiscard]] std::string unknown(const model::Behavior& owner, std::string_view name) const;
    /// The events are in order.
    [[nodiscard]] Declared field_among(std::string_view name, std::span<const std::uint32_t> events) const;
    /// The index in `ProgramData::event_fields`.
    std::uint32_t read_field(const model::Variable& field);
    /// The number of a label. No other label, and no event of another name, has it.
    Symbol label(const std::string& text);

private:
    using EventsField = std::pair<std::uint32_t, const model::Variable*>;
    struct Namesakes {
        std::vector<EventsField> fields;
        Declared of_any_event;
    };

    void declare(const model::Event& event, Declarations& declarations);
    void add_matches(const Text& pattern, runtime::Transition& transition) const;

    const model::Behavior& own_;
    runtime::ProgramData& program_;
    Diagnostics& diagnostics_;
    std::vector<std::uint32_t> all_;
    std::map<std::string_view, Namesakes> by_field_;
    std::map<const model::Variable*, std::uint32_t> read_fields_;
    std::map<Symbol, std::string> label_texts_{{Symbol(), ""}};
    std::size_t matches_ = 0;
};

runtime::Event compile_event(const model::Event& event);

}  // namespace formic::compiler
