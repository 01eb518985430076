// The parts of the scenario reader. Each reports what is wrong and goes on.
#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include <formic/program.hpp>
#include <formic/result.hpp>

#include "base/diagnostics.hpp"
#include "base/source.hpp"
#include "formats/document.hpp"
#include "formats/draft.hpp"
#include "tools/scenario/names.hpp"
#include "tools/scenario/scenario.hpp"

namespace formic::loader {
class Library;
}

namespace formic::scenario {

struct Reader {
    Scenario scenario;
    Diagnostics diagnostics;
    NameScope names{scenario, diagnostics};
    std::filesystem::path folder;              ///< The scenario's.
    std::vector<formats::Draft> cast;          ///< The latest version of each behaviour.
    std::shared_ptr<loader::Library> library;  ///< Of `cast`, once a condition has needed it.
    const formats::Node* step = nullptr;       ///< The one that is being read.
    const formats::Node* next_step = nullptr;

    /// The latest stand-in that is written for each name.
    std::map<std::string, const formats::Entry*> written_stand_ins;
    /// Stand-ins that no behaviour has declared so far, with the error for each if no later version does.
    std::multimap<std::string, Error> unclaimed_stand_ins;

    std::set<std::string> streamed_labels;
    Diagnostics reload_errors;
    bool after_broken_reload = false;
};

/// What one value under `set` or `expect` is about.
struct Target {
    std::optional<AgentRef> who;  ///< Nothing for a global.
    Text name;
    const formats::Node& value;
    std::optional<Text> part{};  ///< What follows the name of a list or a map, as in `route.0`.
};

/// Of a value that is no list or map.
struct ValueType {
    Type base = Type::Float;
    const ReflectedEnum* enumeration = nullptr;
    std::string_view kind{};  ///< If set, an agent must be of this kind.
};

/// `owner` declares the type. This takes an agent of any kind, as messages and queries do.
ValueType value_type(const ReflectedType& type, const Program& owner);
/// The same for what is kept in a variable, where the kind counts.
ValueType stored_type(const ReflectedType& type, const Program& owner);

/// The behaviour in a file that has been read. A pipe could not be read again.
formats::Draft draft_of(const SourceFile& file);

/// The behaviour in a file that a scenario names. A file that cannot be opened is reported at its name.
std::optional<formats::Draft> read_named_behavior(const Text& path, Diagnostics& diagnostics);

/// These behaviours, in order, and then all the others that they can spawn, whose drafts are added.
/// They can refer to those that are `present`, which have compiled before.
Result<std::vector<Program>> load_cast(std::vector<formats::Draft>& drafts,
                                       std::span<const formats::Draft> present = {});

std::optional<Given> read_constant(Reader& reader, const formats::Node& node, const ValueType& type);
/// A constant, or a scatter.
std::optional<Given> read_given(Reader& reader, const formats::Node& node, const ValueType& type);
/// With no type it is for a count or a sum, which may be larger than any int.
PartLimits read_range(Reader& reader, const formats::Node& node, std::optional<Type> type = {});
std::optional<Wanted> read_wanted(Reader& reader, const formats::Node& node, const ValueType& type);
/// A time of 0 or more, in seconds.
double read_delay(Reader& reader, const formats::Node& node);
/// What a message or an emission has under `data`.
std::span<const formats::Entry> read_event_data(Reader& reader, const formats::Node& map);
/// `leader` names the agent whose squad they join.
std::optional<Join> read_join(Reader& reader, const AgentRef& who, const formats::Node& leader);
/// One name of an agent or a group, or a list of them.
std::vector<AgentRef> read_selections(Reader& reader, const formats::Node& node);
std::optional<Setting> read_setting(Reader& reader, const Target& target);
/// Parts `route.0` into a name and the rest. The name of a subtree's var has dots of its own.
Target target_for(const NameScope& names, const std::optional<AgentRef>& who, const Text& key,
                  const formats::Node& value);
/// Null after an error, such as a part of what is no list or map.
const ReflectedVariable* variable_of(Reader& reader, const Target& target,
                                     std::span<const std::string_view> other_names = {});
/// The behaviour that declares what `variable_of` has found.
const Program& owner_of(const Reader& reader, const Target& target);
/// Takes `g.hp: 1`, `g: {hp: 1}` and `alarm: 1` alike.
std::vector<Target> read_targets(Reader& reader, const formats::Node& map);

// For a `type` that is a list or a map.
std::optional<Setting> read_item_setting(Reader& reader, const Target& target,
                                         const ReflectedVariable& variable);
std::optional<GivenResult> read_list_result(Reader& reader, const formats::Node& node,
                                            const ReflectedType& type, const Program& owner);
/// Fills in `items` and `wanted`. False after an error.
bool read_wanted_items(Reader& reader, const Target& target, const ReflectedType& type,
                       Expectation& expectation);

/// Adds the files that the programs were read from.
void add_inputs(Scenario& scenario, std::span<const Program> programs);
void read_agents(Reader& reader, const formats::Node& list, std::optional<std::size_t> crowd_size);
/// The `host` at the top, which can name Lua files too.
void read_first_host(Reader& reader, const formats::Node& node);
std::vector<StandIn> read_host(Reader& reader, const formats::Node& map);
/// What a reload has to bind, from the stand-ins so far and those of the next step.
std::vector<StandIn> stand_ins_for_new_functions(Reader& reader, std::span<const Program> before);
/// `owner` declares the function.
TaskEnd read_task(Reader& reader, const formats::Node& node, const ReflectedFunction& task,
                  const Program& owner);
/// For a query that has a map for its stand-in.
std::vector<Wall> read_sight(Reader& reader, const formats::Node& map, const ReflectedFunction& query,
                             const Program& owner);
/// Null after an error.
SharedCondition read_condition(Reader& reader, const formats::Node& node);
void read_always(Reader& reader, const formats::Node& node);
/// Call it once the names are those of the new versions.
std::vector<SharedCondition> invariants_after_reload(Reader& reader, const Location& step);
void read_expectations(Reader& reader, const formats::Node& map);
void read_save(Reader& reader, const formats::Node& node);
void read_load(Reader& reader, const formats::Node& node);
void read_stream_out(Reader& reader, const formats::Node& map);
void read_stream_in(Reader& reader, const formats::Node& node);
void read_reload(Reader& reader, const formats::Node& node);
/// Call it once all inputs are known.
void check_saves(Reader& reader);
void read_steps(Reader& reader, const formats::Node& list);

}  // namespace formic::scenario
