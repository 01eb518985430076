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

/// Why the host may not give these contents, of the variable's types, to that list or map.
Status accept_collection(const Variable& variable, const Collection& contents);

/// A population's data by name: the columns that hold it, the values that all its agents share, and the
/// copies that other agents read.
class Variables {
public:
    Variables(const ProgramData& program, Storage& storage);

    /// A param, an input or a var.
    [[nodiscard]] Result<std::uint32_t> find(std::string_view name) const;
    /// Of a list or a map, it gives only the type.
    [[nodiscard]] Value get(std::uint32_t variable, std::uint32_t row) const;
    /// A param must have been made `per_agent`, and is then overridden. An agent that has not started keeps
    /// the value in place of its `initial`.
    void set(std::uint32_t variable, std::uint32_t row, const Value& value);
    /// Changes a global, or a param for the agents that have not overridden it.
    void set_shared(std::uint32_t variable, const Value& value);
    /// The same, if the param accepts the value.
    Status set_param(std::uint32_t variable, const Value& value);

    // The same for lists and maps. Contents have the variable's types, and fit.
    /// It may be the one that all agents share, and may have dead keys: see `TickContext::current`.
    [[nodiscard]] Collection collection(std::uint32_t variable, std::uint32_t row) const;
    /// The contents of a global or a param, or the default of anything else. They never move.
    [[nodiscard]] Collection shared_collection(std::uint32_t variable) const;
    void set(std::uint32_t variable, std::uint32_t row, const Collection& contents);
    void set_shared(std::uint32_t variable, const Collection& contents);
    Status set_param(std::uint32_t variable, const Collection& contents);
    /// Whether an agent that has not started is to get the variable's `initial`. It forgets that a value was
    /// given.
    [[nodiscard]] bool take_initial(std::uint32_t variable, std::uint32_t row) const;
    /// Of every map, in every row.
    void forget_dead_keys(const TickContext& context) const;

    /// Whether `set_param` has given it a value, which a new default then does not replace.
    [[nodiscard]] bool is_set(std::uint32_t variable) const { return is_set_[variable] != 0; }
    /// Gives a param a column, so that agents can differ in it.
    Status make_per_agent(std::uint32_t variable);
    [[nodiscard]] bool overridden(std::uint32_t variable, std::uint32_t row) const;
    /// Gives a new agent its defaults.
    void reset(std::uint32_t row) const {
        for (const std::uint32_t variable : per_agent_) storage_.write(variable, row, shared_[variable]);
        for (const std::uint32_t variable : collections_) reset_collection(variable, row);
        for (const auto& [variable, flags] : override_flags_) storage_.values<bool>(flags)[row] = false;
    }

    /// Keeps a copy of a variable for other agents to read.
    Status make_public(std::uint32_t variable);
    /// The copies keep their columns, so making those variables public again cannot fail.
    void make_all_private() { published_.clear(); }
    void publish(std::uint32_t first_row, std::uint32_t end) const;
    /// Publishes one row, and has it read from the copy outside a tick too; or stops that.
    void mark_entering(std::uint32_t row, bool entering) const;
    [[nodiscard]] bool is_read_by_others() const { return !published_.empty(); }
    [[nodiscard]] RemoteColumn remote_column(std::uint32_t variable) const;

    /// By variable: the value of a global or a param, or the default of anything else.
    [[nodiscard]] std::span<const Value> shared() const { return shared_; }
    [[nodiscard]] std::size_t overridable_count() const { return override_flags_.size(); }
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

    [[nodiscard]] bool has_default(std::uint32_t variable, std::uint32_t row) const;
    void note_set(std::uint32_t variable, std::uint32_t row);
    void reset_collection(std::uint32_t variable, std::uint32_t row) const;
    /// Has the agents that do not override it follow the shared value.
    void spread(std::uint32_t variable);

    const ProgramData& program_;
    Storage& storage_;
    std::unordered_map<std::string_view, std::uint32_t> by_name_;
    std::vector<Value> shared_;
    std::vector<std::uint8_t> is_set_;
    std::vector<std::uint32_t> per_agent_;    ///< Those with a column, but for lists and maps.
    std::vector<std::uint32_t> collections_;  ///< Those with a column.
    std::vector<std::uint32_t> maps_of_agents_;
    /// By variable, if there are any lists or maps. A look at one may forget its dead keys.
    mutable std::vector<std::vector<std::byte>> shared_rows_;
    std::vector<Companion> override_flags_;
    std::vector<Companion> copies_;
    std::vector<Companion> published_;  ///< Those of `copies_` that are read.
    std::optional<Slot> entering_;
    bool changed_ = true;
};

}  // namespace formic::runtime
