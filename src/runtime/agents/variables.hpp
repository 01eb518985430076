#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

#include <formic/result.hpp>

#include "runtime/agents/storage.hpp"
#include "runtime/agents/tick_context.hpp"

namespace formic::runtime {

/// The value as the variable's type, or why the host may not give it to that variable.
Result<Value> accept_value(const Variable& variable, const Value& value);

/// A population's data by name: the columns that hold it, the values that all its agents share, and the
/// copies that other agents read.
class Variables {
public:
    Variables(const ProgramData& program, Storage& storage);

    /// A param, an input or a var.
    [[nodiscard]] Result<std::uint32_t> find(std::string_view name) const;
    [[nodiscard]] Value get(std::uint32_t variable, std::uint32_t row) const;
    /// A param must have been made `per_agent`, and is then overridden.
    void set(std::uint32_t variable, std::uint32_t row, const Value& value);
    /// Changes a global, or a param for the agents that have not overridden it.
    void set_shared(std::uint32_t variable, const Value& value);
    /// The same, if the param accepts the value.
    Status set_param(std::uint32_t variable, const Value& value);
    /// Whether `set_param` has given it a value, which a new default then does not replace.
    [[nodiscard]] bool is_set(std::uint32_t variable) const { return is_set_[variable] != 0; }
    /// Gives a param a column, so that agents can differ in it.
    Status make_per_agent(std::uint32_t variable);
    [[nodiscard]] bool overridden(std::uint32_t variable, std::uint32_t row) const;
    /// Gives a new agent its defaults.
    void reset(std::uint32_t row) const {
        for (const std::uint32_t variable : per_agent_) storage_.write(variable, row, shared_[variable]);
        for (const auto& [variable, flags] : override_flags_) storage_.values<bool>(flags)[row] = false;
    }

    /// Keeps a copy of a variable for other agents to read.
    Status make_public(std::uint32_t variable);
    void publish() const;
    /// Publishes one row, and has it read from the copy outside a tick too; or stops that.
    void mark_entering(std::uint32_t row, bool entering) const;
    [[nodiscard]] bool is_read_by_others() const { return !published_.empty(); }
    [[nodiscard]] RemoteColumn remote_column(std::uint32_t variable) const;

    /// By variable: the value of a global or a param, or the default of anything else.
    [[nodiscard]] std::span<const Value> shared() const { return shared_; }
    [[nodiscard]] std::size_t per_agent_count() const { return per_agent_.size(); }
    /// Whether the code must be refreshed before it runs.
    [[nodiscard]] bool changed() const { return changed_; }
    void set_changed(bool changed) { changed_ = changed; }
    /// After the storage.
    void copy(SnapshotStream& stream);

private:
    /// A column that goes with a variable's own.
    struct Companion {
        std::uint32_t variable;
        Slot slot;
    };

    static std::optional<Slot> companion(const std::vector<Companion>& companions, std::uint32_t variable);

    const ProgramData& program_;
    Storage& storage_;
    std::unordered_map<std::string_view, std::uint32_t> by_name_;
    std::vector<Value> shared_;
    std::vector<std::uint8_t> is_set_;
    std::vector<std::uint32_t> per_agent_;
    std::vector<Companion> override_flags_;
    std::vector<Companion> published_;
    std::optional<Slot> entering_;
    bool changed_ = true;
};

}  // namespace formic::runtime
