#include "save/saved_variables.hpp"

#include <algorithm>
#include <numeric>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "base/random.hpp"
#include "save/packed_collections.hpp"
#include "save/parcels.hpp"
#include "save/value_conversion.hpp"

namespace formic::runtime {
namespace {

/// The values in these rows, which ascend.
std::string gather_column(const Storage& storage, Slot slot, std::span<const std::uint32_t> rows) {
    std::string bytes;
    bytes.reserve(rows.size() * storage.width(slot));
    for (std::size_t first = 0, end = 0; first < rows.size(); first = end) {
        while (end < rows.size() && rows[end] - rows[first] == end - first) ++end;
        bytes.append(reinterpret_cast<const char*>(storage.at(slot, rows[first])),
                     (end - first) * storage.width(slot));
    }
    return bytes;
}

SavedVariable capture_variable(const AgentTable& table, const Globals& globals, const TickContext& context,
                               std::uint32_t index, const SavedPopulation& population) {
    const auto rows = static_cast<std::uint32_t>(population.generations.size());
    const Storage& storage = table.storage();
    const Variables& variables = table.variables();
    const VariableMemory& variable = table.program().memory.variables[index];
    SavedVariable saved{.is_set = variable.role == Role::Global ? globals.is_set(variable.name)
                                                                : variables.is_set(index)};
    if (variable.shape) {
        pack(variables.shared_collection(index), context, saved.shared_contents);
    } else {
        saved.shared = variables.shared()[index];
    }
    if (!storage.has(index)) return saved;
    if (variable.role == Role::Param) {
        std::string flags;
        for (std::uint32_t own = 0; own < rows; ++own)
            flags.push_back(variables.overridden(index, population.table_row(own)) ? 1 : 0);
        if (flags.find('\1') == std::string::npos) return saved;
        saved.overridden = std::move(flags);
    }
    if (variable.shape) {
        for (std::uint32_t own = 0; own < rows; ++own) {
            if (is_living(population.generations[own]) && saved.is_own_in(own, variable.role))
                pack(variables.collection(index, population.table_row(own)), context, saved.column.own);
        }
    } else if (rows == storage.rows()) {
        saved.column.borrowed = {storage.values<char>(index), std::size_t{rows} * storage.width(index)};
    } else {
        saved.column.own = gather_column(storage, index, population.table_rows);
    }
    return saved;
}

void capture_user_values(const AgentTable& table, SavedPopulation& saved) {
    if (!table.storage().has(table.storage().slots().user_value)) return;
    for (std::uint32_t own = 0; own < saved.generations.size(); ++own)
        saved.user_values.push_back(is_living(saved.generations[own]) ? table.user_value(saved.table_row(own))
                                                                      : 0);
    while (!saved.user_values.empty() && saved.user_values.back() == 0) saved.user_values.pop_back();
}

/// The next of those in bytes that are sound.
PackedCollection take_collection(std::string_view& bytes, const CollectionShape& shape) {
    return PackedCollection::take(bytes, shape).value_or(PackedCollection{shape});
}

Collection default_of(const Variable::Stored& stored) {
    return Collection::reading(stored.shape, stored.initial.data());
}

SavedVariable capture_own_variable(const AgentTable& table, const TickContext& context, std::uint32_t index,
                                   std::span<const std::uint32_t> rows) {
    const Variable& variable = table.program().variables[index];
    const Variables& variables = table.variables();
    SavedVariable saved;
    if (variable.collection) {
        pack(default_of(*variable.collection), context, saved.shared_contents);
    } else {
        saved.shared = variable.initial;
    }
    if (is_shared(variable.role)) {
        const auto is_own = [&](std::uint32_t row) { return variables.overridden(index, row); };
        if (std::ranges::none_of(rows, is_own)) return saved;
        for (const std::uint32_t row : rows) saved.overridden.push_back(is_own(row) ? 1 : 0);
    }
    for (std::size_t own = 0; own < rows.size(); ++own) {
        if (!variable.collection) {
            saved.column.own.append(reinterpret_cast<const char*>(table.storage().at(index, rows[own])),
                                    variable.width());
        } else if (saved.is_own_in(own, variable.role)) {
            pack(variables.collection(index, rows[own]), context, saved.column.own);
        }
    }
    return saved;
}

void give_all_the_default(Variables& variables, const Variable& variable, std::uint32_t index) {
    if (variable.collection) {
        variables.set_shared(index, default_of(*variable.collection));
    } else {
        variables.set_shared(index, variable.initial);
    }
}

/// Puts back one variable that both versions have.
class VariableRestorer {
public:
    VariableRestorer(AgentTable& table, std::uint32_t index, const SavedPopulation& population,
                     std::uint32_t source)
        : table_(table),
          storage_(table.storage()),
          population_(population),
          index_(index),
          variable_(table.program().variables[index]),
          earlier_(population.description.variables[source]),
          saved_(population.variables[source]),
          is_patched_(population.description.fingerprint != table.program().memory.fingerprint),
          // The host can write any symbol to a column, and without a patch the world must go on as it was.
          converter_(variable_, is_patched_) {}

    /// For an input or a var, after its `given`. Gives the agents that have lost their values.
    std::vector<Agent> put_back_column() {
        const std::string_view column = saved_.column.bytes();
        if (!earlier_.shape && converter_.keeps(earlier_) &&
            !(is_patched_ && (earlier_.given || variable_.given))) {
            column.copy(storage_.values<char>(index_), column.size());
            return {};
        }
        give_all_the_default(table_.variables(), variable_, index_);
        std::vector<Agent> losers;
        std::string_view rest = column;
        for (std::uint32_t row = 0; row < storage_.rows(); ++row) {
            if (storage_.agent_at(row) == Agent{}) continue;
            if (earlier_.shape && variable_.collection) {
                const PackedCollection contents = take_collection(rest, *earlier_.shape);
                if (!holds_value(row, contents == shared_contents(*earlier_.shape))) continue;
                const Collection own = table_.variables().collection(index_, row);
                converter_.convert(contents, own);
                note_given(row, own);
            } else if (const Value value = saved_value(row); !holds_value(row, value == saved_.shared)) {
                continue;
            } else if (const std::optional<Value> converted = converter_.convert(value)) {
                storage_.write(index_, row, *converted);
                note_given(row, *converted);
            } else {
                losers.push_back(storage_.agent_at(row));
            }
            converter_.count(1);
        }
        return losers;
    }

    /// For a param or a global.
    void put_back_shared(Globals& globals) {
        const auto set = [&](const auto& value) {
            note(variable_.role == Role::Global ? globals.set(variable_.name, value)
                                                : table_.variables().set_param(index_, value));
        };
        // A save of version 1 shows only by a value other than the default that the host has set it.
        if (!saved_.is_set && saved_.shared == earlier_.initial) {
            if (!has_same_default()) converter_.lose("has a new default");
        } else if (earlier_.shape && variable_.collection) {
            set(converted(shared_contents(*earlier_.shape), variable_.collection->shape));
        } else if (const std::optional<Value> value = converter_.convert(saved_.shared)) {
            set(*value);
        }
        converter_.count(0);
    }

    Status put_back_overrides() {
        Variables& variables = table_.variables();
        std::string_view rest = saved_.column.bytes();
        for (std::uint32_t row = 0; row < saved_.overridden.size(); ++row) {
            if (saved_.overridden[row] == 0 || storage_.agent_at(row) == Agent{}) continue;
            if (Status made = variables.make_per_agent(index_); !made) return made;
            if (earlier_.shape && variable_.collection) {
                const Collection contents =
                    converted(take_collection(rest, *earlier_.shape), variable_.collection->shape);
                if (note(accept_collection(variable_, contents))) variables.set(index_, row, contents);
            } else if (const std::optional<Value> value = converter_.convert(saved_value(row))) {
                if (note(accept_value(variable_, *value))) variables.set(index_, row, *value);
            }
            converter_.count(1);
        }
        return {};
    }

    void report(Matching& matching, std::span<const std::string> symbols) const {
        if (std::string losses = converter_.losses(symbols); !losses.empty())
            matching.reset_variable(index_, std::move(losses), converter_.losers());
    }

private:
    [[nodiscard]] Value saved_value(std::uint32_t row) const {
        return value_at(saved_.column.bytes().data() + std::size_t{row} * bytes_in(earlier_.type()),
                        earlier_.type());
    }
    [[nodiscard]] PackedCollection shared_contents(const CollectionShape& shape) const {
        std::string_view bytes = saved_.shared_contents;
        return take_collection(bytes, shape);
    }
    /// It lasts until the next call.
    Collection converted(const PackedCollection& contents, const CollectionShape& shape) {
        scratch_.resize(shape.width());
        const Collection result(shape, scratch_.data());
        converter_.convert(contents, result);
        return result;
    }
    /// Notes why the variable does not take a value, if it does not.
    template <class Outcome>
    bool note(const Outcome& outcome) {
        if (!outcome) converter_.lose(outcome.error().diagnostics().front().text);
        return static_cast<bool>(outcome);
    }

    [[nodiscard]] bool has_same_default() const {
        if (!earlier_.shape || !variable_.collection) return is_exact(saved_.shared, variable_.initial);
        const PackedCollection before = shared_contents(*earlier_.shape);
        const Collection now = default_of(*variable_.collection);
        if (before.size != now.size()) return false;
        for (std::uint32_t i = 0; i < before.size; ++i) {
            if (!is_exact(before.item(i), now.item(i)) || (before.shape.key && before.key(i) != now.key(i)))
                return false;
        }
        return true;
    }

    /// False for an agent that has not started and was given no value, if either version has `initial`. It
    /// starts as a new agent would.
    [[nodiscard]] bool holds_value(std::uint32_t row, bool is_earlier_default) const {
        if (population_.active[row] != 0 || (!earlier_.given && !variable_.given) || !is_earlier_default)
            return true;
        return earlier_.given && population_.variables[*earlier_.given].column.bytes()[row] != 0;
    }
    /// Has an agent that has not started keep the value, even if a patch has made that the default.
    void note_given(std::uint32_t row, const auto& value) {
        if (is_patched_ && population_.active[row] == 0) table_.variables().set(index_, row, value);
    }

    AgentTable& table_;
    const Storage& storage_;
    const SavedPopulation& population_;
    std::uint32_t index_;
    const Variable& variable_;
    const VariableMemory& earlier_;
    const SavedVariable& saved_;
    bool is_patched_;
    ValueConverter converter_;
    std::vector<std::byte> scratch_;
};

std::vector<Agent> living_agents(const Storage& storage) {
    std::vector<Agent> agents;
    for (std::uint32_t row = 0; row < storage.rows(); ++row) {
        if (storage.agent_at(row) != Agent{}) agents.push_back(storage.agent_at(row));
    }
    return agents;
}

/// Gives the agents that have no value to put back, if the variable has `initial`.
Result<std::vector<Agent>> put_back_variable(AgentTable& table, Globals& globals, const SavedWorld& world,
                                             Matching& matching, std::uint32_t index) {
    const Variable& variable = table.program().variables[index];
    const std::optional<std::uint32_t> source = matching.source_of(index);
    if (variable.role != Role::Global && (!source || variable.role == Role::Param))
        give_all_the_default(table.variables(), variable, index);
    if (!source) return variable.given ? living_agents(table.storage()) : std::vector<Agent>();

    VariableRestorer restorer(table, index, world.populations[table.index()], *source);
    std::vector<Agent> losers;
    if (is_shared(variable.role)) {
        restorer.put_back_shared(globals);
        if (const Status done = restorer.put_back_overrides(); !done) return done.error();
    } else {
        losers = restorer.put_back_column();
    }
    restorer.report(matching, world.symbols);
    return losers;
}

void start_random_streams(const AgentTable& table, RandomVariables variables, std::uint64_t seed) {
    const Storage& storage = table.storage();
    for (std::uint32_t row = 0; row < storage.rows(); ++row) {
        const RandomStream stream = random_stream(seed, storage.agent_at(row));
        storage.values<Word>(variables.key)[row] = stream.key;
        storage.values<Word>(variables.counter)[row] = stream.counter;
    }
}

Status put_back_user_values(Storage& storage, std::span<const std::uint64_t> values) {
    if (values.empty()) return {};
    const Slot slot = storage.slots().user_value;
    if (!storage.try_add_column(slot, sizeof(std::uint64_t))) return no_memory_for_column();
    std::ranges::copy(values, storage.values<std::uint64_t>(slot));
    return {};
}

}  // namespace

void capture_variables(const AgentTable& table, const Globals& globals, const TickContext& context,
                       SavedPopulation& saved) {
    for (std::uint32_t index = 0; index < saved.description.variables.size(); ++index)
        saved.variables.push_back(capture_variable(table, globals, context, index, saved));
    capture_user_values(table, saved);
}

void capture_own_variables(const AgentTable& table, const TickContext& context, SavedPopulation& saved) {
    for (std::uint32_t index = 0; index < saved.description.variables.size(); ++index)
        saved.variables.push_back(capture_own_variable(table, context, index, saved.table_rows));
    capture_user_values(table, saved);
}

std::uint64_t room_for_collections(const AgentTable& table, std::size_t rows) {
    std::uint64_t width = 0;
    for (std::uint32_t index = 0; const Variable& variable : table.program().variables) {
        if (variable.collection && table.storage().has(index)) width += variable.width();
        ++index;
    }
    return width * rows;
}

std::uint64_t room_for_collections(const AgentTable& table, const SavedPopulation& saved,
                                   const Matching& matching) {
    std::uint64_t width = 0;
    for (std::uint32_t index = 0; const Variable& variable : table.program().variables) {
        const auto source = matching.source_of(index);
        const bool is_overridden = source && !saved.variables[*source].overridden.empty();
        if (variable.collection && (table.storage().has(index) || is_overridden)) width += variable.width();
        ++index;
    }
    return width * saved.generations.size();
}

Status check_room_for_collections(std::uint64_t bytes) {
    if (bytes < largest_parcel) return {};
    return Error("the world is too large for a save: its lists and maps take 4 GiB or more");
}

Result<Uninitialized> put_back_variables(AgentTable& table, Globals& globals, const SavedWorld& world,
                                         Matching& matching) {
    const ProgramData& program = table.program();
    const SavedPopulation& saved = world.populations[table.index()];
    Uninitialized uninitialized(program.variables.size());
    // The hidden ones go first, since the others may change their `given`.
    std::vector<std::uint32_t> order(program.variables.size());
    std::iota(order.begin(), order.end(), 0U);
    std::stable_partition(order.begin(), order.end(),
                          [&](std::uint32_t index) { return program.variables[index].role == Role::Hidden; });
    for (const std::uint32_t index : order) {
        const auto lacking = put_back_variable(table, globals, world, matching, index);
        if (!lacking) return lacking.error();
        const std::optional<std::uint32_t> given = program.variables[index].given;
        if (!given) continue;
        for (const Agent agent : *lacking) {
            table.storage().write(*given, agent.row, false);
            if (saved.active[agent.row] != 0) uninitialized[index].push_back(agent);
        }
    }
    if (program.random && !matching.source_of(program.random->key))
        start_random_streams(table, *program.random, world.seed);
    if (const Status put = put_back_user_values(table.storage(), saved.user_values); !put) return put.error();
    return uninitialized;
}

}  // namespace formic::runtime
