#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string_view>
#include <vector>

#include "compiler/declarations.hpp"

namespace formic::compiler {

/// The events that a behaviour declares.
class EventTable {
public:
    /// Checks the events and adds them to `program`, at the indexes that they have in `behavior`.
    EventTable(const model::Behavior& behavior, Declarations& declarations, runtime::ProgramData& program,
               Diagnostics& diagnostics);

    [[nodiscard]] const std::vector<std::uint32_t>& all() const { return all_; }
    /// Adds the events that an entry of `on` matches to the transition.
    void match(const Text& pattern, runtime::Transition& transition) const;
    /// The event of this name in this or another behaviour, or null.
    [[nodiscard]] const model::Event* find(const model::Behavior& owner, std::string_view name) const;
    /// The message for a name that `owner` does not declare.
    [[nodiscard]] std::string unknown(const model::Behavior& owner, std::string_view name) const;
    /// The events that have a field of this name, each with that field.
    [[nodiscard]] std::span<const std::pair<std::uint32_t, const model::Variable*>> with_field(
        std::string_view name) const;
    /// The index in `ProgramData::event_fields`.
    std::uint32_t read_field(const model::Variable& field);

private:
    void declare(const model::Event& event, Declarations& declarations);

    const model::Behavior& own_;
    runtime::ProgramData& program_;
    Diagnostics& diagnostics_;
    std::vector<std::uint32_t> all_;
    std::map<std::string_view, std::vector<std::pair<std::uint32_t, const model::Variable*>>> by_field_;
    std::map<const model::Variable*, std::uint32_t> read_fields_;
};

runtime::Event compile_event(const model::Event& event);

}  // namespace formic::compiler
