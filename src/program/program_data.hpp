// What the compiler makes and the runtime runs.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <formic/program.hpp>
#include <formic/result.hpp>
#include <formic/value.hpp>

#include "base/calculation.hpp"
#include "base/collection.hpp"
#include "base/effect_kinds.hpp"
#include "base/source.hpp"
#include "base/tree_kinds.hpp"
#include "base/types.hpp"
#include "program/code.hpp"
#include "program/indexes.hpp"
#include "program/memory_description.hpp"
#include "program/origin.hpp"
#include "program/script.hpp"

namespace formic::fuzzy {
struct System;
}

namespace formic::runtime {

inline constexpr std::size_t max_events = 60'000;
inline constexpr std::size_t max_event_fields = 16;

struct Variable {
    /// What a list or a map has besides.
    struct Stored {
        CollectionShape shape;
        std::vector<std::byte> initial;  ///< The default, as a row.
        std::string key_behavior{};
        SharedEnumeration key_enumeration{};
    };

    std::string name;
    Role role = Role::Var;
    Value initial;         ///< Gives the type too.
    std::string behavior;  ///< The `guard` of `agent<guard>`, or empty. For a list or a map, of its items.
    std::optional<double> min;
    std::optional<double> max;
    Location where;
    std::vector<std::string> renamed_from;
    SharedEnumeration enumeration{};  ///< For a list or a map, of its items.
    std::optional<Stored> collection{};
    /// If it has `initial`, the hidden bool that says that an agent which has not started was given a value.
    std::optional<std::uint32_t> given{};
    /// If it is a resource, the hidden int that counts those who hold it.
    std::optional<std::uint32_t> holders{};

    [[nodiscard]] Type type() const { return initial.type(); }
    /// Of its column.
    [[nodiscard]] std::uint32_t width() const {
        return collection ? collection->shape.width() : bytes_in(type());
    }
    [[nodiscard]] bool is_or_was_called(std::string_view other) const {
        return name == other ||
               std::find(renamed_from.begin(), renamed_from.end(), other) != renamed_from.end();
    }
    /// Whether it is an input or a var. Those always have a column.
    [[nodiscard]] bool is_column() const { return role == Role::Input || role == Role::Var; }
};

/// A variable that code reads from other agents. It is looked up by name in each population of the kind.
struct Remote {
    /// What is read of a resource that code claims, or asks for its free places.
    enum class OfResource : std::uint8_t { None, Capacity, Holders };

    std::string behavior;  ///< The kind.
    std::string variable;
    Value initial;  ///< What a dead agent reads as.
    Location where;
    std::optional<Variable::Stored> collection{};
    SharedEnumeration enumeration{};  ///< For a list or a map, of its items.
    bool is_for_scripts = false;      ///< No code reads it, so a population of the kind may lack it.
    OfResource of_resource = OfResource::None;
};

/// A kind whose agents code senses, goes through, or tests for.
struct AskedKind {
    std::string behavior;
    std::optional<Type> position;  ///< Set if they are sensed. Each population has its own variable for that.
    Location where;
};

/// Where a step stands that can fault its agent.
struct FaultSite {
    StateIndex state = no_state;
    Location where;
    std::string subject;  ///< The list or the map, as written.
};

/// A variable's `initial`.
struct Initializer {
    std::uint32_t variable = 0;
    Code code;         ///< It assigns to the variable.
    std::string text;  ///< As written.
};

struct HostDeclaration {
    std::string name;
    std::vector<Type> arguments;
    std::optional<Type> result;
    bool task = false;
    bool called = false;  ///< Only a function that the code calls needs binding.
    Location where;
    std::vector<std::string> argument_behaviors;  ///< For each argument, as `Variable::behavior`.
    std::string result_behavior;                  ///< For a list, of its items.
    std::vector<SharedEnumeration> argument_enumerations{};
    SharedEnumeration result_enumeration{};         ///< For a list, of its items.
    std::optional<CollectionShape> result_shape{};  ///< If `result` is a list.
};

struct Field {
    std::string name;
    Value initial;  ///< Gives the type too.
    Symbol id{name};
    friend bool operator==(const Field&, const Field&) = default;
};

struct Event {
    std::string name;  ///< `*` stands for every name that is not declared.
    std::vector<Field> fields;
    Location where;
    std::vector<Variable>
        declared_fields;  ///< The same with all that is written of them. An effect has none.
    std::vector<std::string> renamed_from{};
};

/// The events by which squads tell of their changes.
enum class SquadEvent : std::uint8_t { MemberJoined, MemberLeft, MemberDied, LeaderDied };
inline constexpr std::array<std::string_view, 4> squad_event_names{"member_joined", "member_left",
                                                                   "member_died", "leader_died"};
/// Tells an agent that a reload or a load has given it another version of its behaviour.
inline constexpr std::string_view migrated_event_name = "migrated";

/// What a `Post` step does. Its values are those of `event.fields`, then the agents, the delay and the key.
struct Effect {
    using Kind = EffectKind;

    /// A list or a map that a spawn gives. Its row follows all the values.
    struct GivenCollection {
        std::string name;
        CollectionShape shape;
        SharedEnumeration key_enumeration;
        SharedEnumeration enumeration;
    };

    Kind kind = Kind::Raise;
    /// As the receiver declares it. For a spawn the fields are the given values, and for a log those shown.
    Event event;
    std::string behavior;  ///< The behaviour that is spawned, or the kind that receives.
    Symbol label;
    bool delayed = false;
    bool keyed = false;  ///< A value tells its messages apart, as in `as sting(n)`.
    /// A script's `Send` has an event type before its values, and its `Log` is a length and then so many
    /// bytes. Its `Spawn` is a population, a count, and then so many variables, each as its index and its
    /// words.
    bool scripted = false;
    StateIndex state = no_state;  ///< Whose code it is in.
    std::vector<GivenCollection> collections{};
    std::vector<SharedEnumeration> enumerations{};  ///< Of the fields of a message or a spawn.
    // What a `Reset` clears.
    std::vector<std::uint32_t> cooldowns{};
    std::vector<std::uint32_t> bookmarks{};

    [[nodiscard]] bool is_message() const { return info_of(kind).is_message; }
    [[nodiscard]] std::vector<Type> types() const;
    /// The label of one message. `key` is read only if the effect has one.
    [[nodiscard]] Symbol label_with(const std::uint32_t* key) const {
        Symbol whole = label;
        if (keyed) whole.id += *key;
        return whole;
    }
};

/// How many columns of each kind states need while they are active. Those that are never active together
/// share them, so the states inside one use a range of each kind.
struct Workspace {
    std::uint32_t regions = 0;  ///< The innermost active state of a region.
    std::uint32_t clocks = 0;   ///< A time.
    std::uint32_t cells = 0;    ///< A word.
};

using ClockIndex = std::uint32_t;

struct Timer {
    ClockIndex deadline = 0;
    Computed seconds;  ///< A float.
};

/// One way in which a transition can go.
struct Route {
    enum class Kind : std::uint8_t { Stay, To, Push, Pop, Back };

    Kind kind = Kind::Stay;
    /// The innermost state that is neither exited nor entered. `no_state` if the route stays, and for a `pop`
    /// that has no stack to pop.
    StateIndex domain = no_state;
    std::vector<StateIndex> targets;  ///< In ascending order.
    bool keeps_stack = false;         ///< It does not leave the child of the domain that it starts in.
    bool recursive = false;
    std::string label;  ///< A weight or a score, as written.
};

struct Transition {
    enum class Trigger : std::uint8_t { When, After, Every, Event, Immediate };

    StateIndex source = no_state;
    Trigger trigger = Trigger::When;
    std::vector<std::uint32_t>
        events;  ///< Those of `ProgramData::events` that it matches, in ascending order.
    bool on_done = false;
    bool on_failed = false;
    std::optional<Timer> timer;
    std::optional<Timer> cooldown;  ///< Its deadline is one of `ProgramData::cooldowns`.
    std::optional<Computed> guard;
    std::optional<Computed> narrated_guard;  ///< The same, showing its parts.
    bool force = false;
    bool passes_on = false;  ///< `continue`
    bool requested = false;  ///< It is not written anywhere, but takes a request of a script.
    /// An index into `routes`, or any other int if the transition is not enabled. Without it there is one
    /// route.
    std::optional<Computed> choice;
    std::vector<Route> routes;
    Code actions;
    /// Set if it is not written anywhere, but hears the event of a `wait_for`: whether that node is waiting.
    /// It is tested before the guard.
    std::optional<NodeId> listening{};

    std::string cause;  ///< For traces: `when dist < sight`, `after 2s`, `on hit when hp > 0`.
    Location where;

    /// The cause without its first word, such as the `fire` of `defer fire`.
    [[nodiscard]] std::string_view subject() const {
        return std::string_view(cause).substr(cause.find(' ') + 1);
    }
};

/// What a `claim` has besides. `program/node_cells.hpp` has the meaning of its cells.
struct Claim {
    std::uint32_t capacity = 0;                ///< Into `ProgramData::remotes`.
    ClockIndex since = 0;                      ///< When it last began to wait.
    Code priority;                             ///< It stores to the node's cell for that.
    std::vector<std::string> earlier_names{};  ///< Of the resource.
};

struct CellValue {
    std::uint32_t cell;
    std::uint32_t value;
};

/// What stands beside a node's key, as written. Each may be empty.
struct NodeSettings {
    std::string id;
    std::string finally;
    std::string when;
    std::string actions;  ///< The `do` of a `wait_for`.
    std::string priority;
    std::string patience;
};

/// A node of a behaviour tree. Subtrees have been put in their places.
struct TreeNode {
    TreeKind kind = TreeKind::Sequence;
    std::vector<TreeIndex> children;
    std::optional<Computed> value;  ///< A condition, a number of times, or the index of the child to drive.
    /// The deadline of a `Cooldown` is one of `ProgramData::cooldowns`. A `Claim` has its `patience` here.
    std::optional<Timer> timer;
    Code code;  ///< That of a `Task` ends with its call, and that of a `Claim` stores the owner.
    StateIndex machine = no_state;
    std::uint32_t needs = 0;  ///< Of a `Parallel`. 0 if its first child decides.
    /// A cell that is 0 unless the node is running. There is none if it never is.
    std::optional<std::uint32_t> cell;
    /// How many cells from there on are its own. With none, it is running whenever one certain child is.
    std::uint32_t own_cells = 0;
    std::string label;  ///< What it holds, as written.
    Location where;
    Code finally{};
    /// Its second cell then has a bit for each child that is not to be chosen again.
    bool falls_through = false;
    /// With `memory`, the one of `ProgramData::memories` that has the number of the child that was halted.
    std::optional<std::uint32_t> bookmark{};
    std::optional<Claim> claim{};
    std::optional<std::uint32_t> listener{};  ///< Of a `WaitFor`, into `ProgramData::transitions`.
    /// Of a `Claim` or a `WaitFor`. While its state is active, its cells are its own, and every claim around
    /// it is held, exactly if all these cells have their values.
    std::vector<CellValue> path{};
    /// Of a `Task` written `place = call`. It runs when the task has succeeded, ahead of `finally`, and finds
    /// the value in the locals that the call names for its result.
    Code assignment{};
    NodeSettings written{};

    /// Whether its cell has the number, from 1, of the only child that is running.
    [[nodiscard]] bool numbers_child() const {
        return own_cells > 0 && info_of(kind).progress == TreeKindInfo::Progress::Child;
    }
};

using StateGroupIndex = std::uint16_t;
inline constexpr StateGroupIndex no_state_group = 0;
inline constexpr StateGroupIndex root_state_group = 1;

/// What a state does in every tick: the first test of each condition, and its update. States share a state
/// group if theirs are the same and their parents share one, and their agents are then run together. That is
/// so for states that only wait for events, and for those from a file that is used many times.
///
/// State groups form a tree, and are numbered as states are.
struct StateGroup {
    StateIndex example = no_state;
    StateGroupIndex end = no_state_group;
    bool shared = false;
};

struct State {
    std::string name;
    StateIndex parent = no_state;
    StateIndex end = no_state;  ///< One past the last state inside this one.
    /// Its children are regions. If it has a tree too, they are its machines, and need not be active.
    bool parallel = false;
    bool interruptible = true;
    Ending ending = Ending::None;
    History history = History::None;
    History restores = History::None;  ///< If set, this is only a target, and is never active.
    /// Where entering it goes on to, in ascending order. Empty for a leaf; optional if it is parallel.
    std::vector<StateIndex> initial;
    Code initial_actions;
    Code enter;
    Code update;
    Code exit;
    Code suspend;
    Code resume;
    std::vector<std::uint32_t> transitions;  ///< Indexes into `ProgramData::transitions`, in written order.

    std::optional<TreeIndex> tree;

    std::uint32_t region = 0;
    std::uint32_t first_tree_cell = 0;  ///< They go on up to `inside`.
    StateGroupIndex state_group = no_state_group;
    /// The states inside this one use the columns from `inside` up to `inside_end`.
    Workspace inside;
    Workspace inside_end;
    std::optional<ClockIndex> entered;      ///< Set before `enter`, if the code uses `time_in_state`.
    std::optional<std::uint32_t> stack;     ///< The cell that has the top of its stack.
    std::optional<std::uint32_t> previous;  ///< The cell that has its last two children, for `back`.
    /// If it handles `done` or `failed`, the cell with those that wait while it is suspended or has faulted.
    std::optional<std::uint32_t> endings;
    /// The first of the `memories` that have its own region, and those inside it, as they were at its exit.
    std::optional<std::uint32_t> memory;
    Location where;
    std::vector<std::string> renamed_from;  ///< Earlier names, or paths.
    std::vector<std::uint32_t> deferred{};  ///< Of `ProgramData::events`, in ascending order.
    /// The entries of its `defer`, for traces and tools. Each has only `source`, `events`, `cause` and
    /// `where`.
    std::vector<Transition> deferrals{};

    /// Whether events can wait for it to be left.
    [[nodiscard]] bool keeps_events() const { return !interruptible || !deferred.empty(); }
    [[nodiscard]] bool defers(std::uint32_t event) const {
        return std::binary_search(deferred.begin(), deferred.end(), event);
    }
};

/// The two hidden ints that hold an agent's `RandomStream`. The runtime sets them at spawn.
struct RandomVariables {
    std::uint32_t key;
    std::uint32_t counter;
};

/// What one of the `calculations` was made from.
struct FuzzySource {
    std::string name;
    std::uint32_t calculation = 0;
    std::shared_ptr<const fuzzy::System> system;
};

struct ProgramData {
    std::string name;
    std::vector<std::string> renamed_from;
    std::vector<std::string> kinds;  ///< The other behaviours that its agents are.
    /// It only keeps the place of a population that a load has dropped, since handles have that place in
    /// them.
    bool vacant = false;
    Location where;
    Origin origin;
    std::vector<Variable> variables;
    std::vector<Initializer> initializers;  ///< In written order.
    std::vector<SharedEnumeration> enumerations;
    std::vector<HostDeclaration> host;
    std::vector<std::shared_ptr<const Calculation>> calculations;  ///< Fuzzy systems and networks.
    std::vector<FuzzySource> fuzzy_sources;
    std::optional<std::uint32_t> position;  ///< The variable that others sense its agents by.
    std::vector<Remote> remotes;
    std::vector<AskedKind> kinds_asked;
    std::vector<FaultSite> sites;
    std::vector<Event> events;
    std::map<std::string, std::uint32_t, std::less<>> event_indexes;  ///< By name.
    std::vector<Field> event_fields;                                  ///< Those that code reads.
    std::vector<Effect> effects;
    /// Those that code sends with or cancels. Each has a number of its own, as a rule that of its symbol.
    std::map<std::string, Symbol, std::less<>> labels;
    bool exact_mail = false;
    std::vector<std::string> symbols;  ///< The text of every symbol in the code and the defaults.
    std::vector<State> states;         ///< `states[no_state]` is an empty placeholder.
    std::vector<Transition> transitions;
    std::vector<StateGroup> state_groups;
    std::vector<TreeNode> tree_nodes;
    MemoryDescription memory;
    std::string members;  ///< Their kind, if its agents lead squads.
    Location members_where;
    std::vector<Node> nodes;
    std::optional<RandomVariables> random;
    std::optional<Scripting> script;
    Workspace workspace{.regions = 1};
    std::uint32_t cooldowns = 0;  ///< Clocks that last for an agent's life.
    std::uint32_t memories = 0;   ///< For histories and bookmarks, which last for an agent's life too.
    std::uint32_t stack_limit = 64;
    std::uint32_t local_words = 0;  ///< Locals last for one `Code` or `Computed`, so each counts from 0.
    std::uint32_t narrated_local_words = 0;  ///< The same with the narrated guards.
    /// The most bytes that each local list or map takes. They are numbered as locals are.
    std::vector<std::uint32_t> local_collections;

    /// Whether its agents are of this kind.
    [[nodiscard]] bool is_a(std::string_view kind) const {
        return name == kind || std::find(kinds.begin(), kinds.end(), kind) != kinds.end();
    }
    [[nodiscard]] bool is_or_was_called(std::string_view other) const {
        return name == other ||
               std::find(renamed_from.begin(), renamed_from.end(), other) != renamed_from.end();
    }
    /// Whether `inner` is `outer` or lies inside it.
    [[nodiscard]] bool contains(StateIndex outer, StateIndex inner) const {
        return outer <= inner && inner < states[outer].end;
    }
    /// One past the last state.
    [[nodiscard]] StateIndex states_end() const { return states[root_state].end; }
    [[nodiscard]] bool is_leaf(StateIndex state) const { return states[state].end == state + 1; }
    /// The states that can be active as the children of `parent`.
    [[nodiscard]] std::vector<StateIndex> children(StateIndex parent) const;
    /// Dotted, and empty for the root.
    [[nodiscard]] std::string path(StateIndex state) const;

    /// Such as `to combat` or `pop`. Empty if they stay.
    [[nodiscard]] std::string target_of(std::span<const Route> routes) const;

    /// By its path, or by an ending of its path that no other state has.
    [[nodiscard]] Result<StateIndex> find_state(std::string_view ending) const;

    /// The declared event that one of this name is handled as.
    [[nodiscard]] std::optional<std::uint32_t> match_event(std::string_view event) const;
    /// The same, but says what is wrong.
    [[nodiscard]] Result<std::uint32_t> find_event(std::string_view event) const;

    /// The only way to make a `Program`.
    static Program wrap(ProgramData data);
    static const ProgramData& of(const Program& program) { return *program.data_; }
};

/// Why an agent of the behaviour `joining` cannot join a `leader` that has these `members`.
std::string wrong_member(std::string_view leader, std::string_view members, std::string_view joining);

}  // namespace formic::runtime
