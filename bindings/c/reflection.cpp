// A program's reflection, copied into C structs.
#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <formic/reflection.hpp>

#include "boundary.hpp"
#include "conversions.hpp"
#include "hosted_program.hpp"

namespace formic::c {
namespace {

static_assert(FORMIC_VARIABLE_FIELD == static_cast<int>(ReflectedVariable::Kind::Field));
static_assert(FORMIC_FUNCTION_TASK == static_cast<int>(ReflectedFunction::Kind::Task));
static_assert(FORMIC_ROUTE_BACK == static_cast<int>(ReflectedRoute::Kind::Back));
static_assert(FORMIC_TRANSITION_IMMEDIATE == static_cast<int>(ReflectedTransition::Kind::Immediate));
static_assert(FORMIC_WHEN_FULL_IGNORE == static_cast<int>(WhenFull::Ignore));

template <class T>
std::uint32_t count_of(const std::vector<T>& items) {
    return static_cast<std::uint32_t>(items.size());
}

template <class T>
const T* pointer_to(const std::optional<T>& value) {
    return value ? &*value : nullptr;
}

formic_history history_to_c(std::optional<HistoryDepth> depth) {
    if (!depth) return FORMIC_HISTORY_NONE;
    return *depth == HistoryDepth::Deep ? FORMIC_HISTORY_DEEP : FORMIC_HISTORY_SHALLOW;
}

// Numbers, and lists of them, are not copied: C points to those of the C++ structs.
class ReflectionCopier {
public:
    explicit ReflectionCopier(Loans& loans) : loans_(loans) {}

    const formic_reflection* copy(const Reflection& from) {
        return keep(
            formic_reflection{.name = copy(from.name),
                              .members = copy(from.members),
                              .file = copy(from.file),
                              .files = copy_all<char>(from.files),
                              .variables = copy_all<formic_reflected_variable>(from.variables),
                              .events = copy_all<formic_reflected_event>(from.events),
                              .host_functions = copy_all<formic_reflected_function>(from.host_functions),
                              .states = copy_all<formic_reflected_state>(from.states),
                              .transitions = copy_all<formic_reflected_transition>(from.transitions),
                              .nodes = copy_all<formic_reflected_node>(from.nodes),
                              .file_count = count_of(from.files),
                              .variable_count = count_of(from.variables),
                              .event_count = count_of(from.events),
                              .host_function_count = count_of(from.host_functions),
                              .state_count = count_of(from.states),
                              .transition_count = count_of(from.transitions),
                              .node_count = count_of(from.nodes),
                              .place = copy(from.place),
                              .kinds = copy_all<char>(from.kinds),
                              .enums = copy_all<formic_reflected_enum>(from.enums),
                              .kind_count = count_of(from.kinds),
                              .enum_count = count_of(from.enums)});
    }

private:
    template <class Struct>
    const Struct* keep(Struct made) {
        made.size = sizeof made;
        return loans_.one(made);
    }

    template <class Copy, class Item>
    const Copy* const* copy_all(const std::vector<Item>& items) {
        return loans_.list(items, [this](const Item& item) -> const Copy* { return this->copy(item); })
            .data();
    }

    const char* copy(std::string_view text) { return loans_.text(text); }

    formic_source_place copy(const SourcePlace& from) {
        const char*& file = files_[from.file];
        if (file == nullptr) file = copy(from.file);
        return {file, from.line, from.column};
    }

    const formic_reflected_type* copy(const ReflectedType& from) {
        return keep(formic_reflected_type{.name = copy(from.name),
                                          .base = to_c(from.base),
                                          .behavior = copy(from.behavior),
                                          .enumeration = copy(from.enumeration),
                                          .parts = copy_all<formic_reflected_type>(from.parts),
                                          .part_count = count_of(from.parts),
                                          .capacity = from.capacity});
    }

    const formic_reflected_enum* copy(const ReflectedEnum& from) {
        return keep(formic_reflected_enum{.name = copy(from.name),
                                          .values = copy_all<char>(from.values),
                                          .value_count = count_of(from.values)});
    }

    const formic_reflected_value* copy(const ReflectedValue& from) {
        return keep(formic_reflected_value{.value = to_c(from.value), .symbol = copy(from.symbol)});
    }

    const formic_reflected_variable* copy(const ReflectedVariable& from) {
        return keep(
            formic_reflected_variable{.name = copy(from.name),
                                      .kind = static_cast<formic_variable_kind>(from.kind),
                                      .type = copy(from.type),
                                      .default_value = to_c(from.default_value),
                                      .default_symbol = copy(from.default_symbol),
                                      .min = pointer_to(from.min),
                                      .max = pointer_to(from.max),
                                      .renamed_from = copy_all<char>(from.renamed_from),
                                      .renamed_from_count = count_of(from.renamed_from),
                                      .place = copy(from.place),
                                      .initial = copy(from.initial),
                                      .default_keys = copy_all<formic_reflected_value>(from.default_keys),
                                      .default_items = copy_all<formic_reflected_value>(from.default_items),
                                      .default_key_count = count_of(from.default_keys),
                                      .default_item_count = count_of(from.default_items),
                                      .when_full = static_cast<formic_when_full>(from.when_full),
                                      .resource = from.resource});
    }

    const formic_reflected_event* copy(const ReflectedEvent& from) {
        return keep(formic_reflected_event{.name = copy(from.name),
                                           .fields = copy_all<formic_reflected_variable>(from.fields),
                                           .field_count = count_of(from.fields),
                                           .emitted = from.emitted,
                                           .place = copy(from.place)});
    }

    const formic_reflected_function* copy(const ReflectedFunction& from) {
        return keep(formic_reflected_function{.name = copy(from.name),
                                              .kind = static_cast<formic_function_kind>(from.kind),
                                              .arguments = copy_all<formic_reflected_type>(from.arguments),
                                              .argument_count = count_of(from.arguments),
                                              .result = from.result ? copy(*from.result) : nullptr,
                                              .called = from.called,
                                              .place = copy(from.place)});
    }

    const formic_reflected_state* copy(const ReflectedState& from) {
        return keep(formic_reflected_state{.name = copy(from.name),
                                           .parent = pointer_to(from.parent),
                                           .children = from.children.data(),
                                           .initial = from.initial.data(),
                                           .transitions = from.transitions.data(),
                                           .child_count = count_of(from.children),
                                           .initial_count = count_of(from.initial),
                                           .transition_count = count_of(from.transitions),
                                           .tree = pointer_to(from.tree),
                                           .parallel = from.parallel,
                                           .interruptible = from.interruptible,
                                           .final = from.final,
                                           .failure = from.failure,
                                           .history = history_to_c(from.history),
                                           .restores = history_to_c(from.restores),
                                           .renamed_from = copy_all<char>(from.renamed_from),
                                           .renamed_from_count = count_of(from.renamed_from),
                                           .place = copy(from.place),
                                           .defer = copy_all<char>(from.defer),
                                           .defer_count = count_of(from.defer)});
    }

    const formic_reflected_route* copy(const ReflectedRoute& from) {
        return keep(formic_reflected_route{.kind = static_cast<formic_route_kind>(from.kind),
                                           .targets = from.targets.data(),
                                           .target_count = count_of(from.targets),
                                           .domain = from.domain,
                                           .weight = copy(from.weight)});
    }

    const formic_reflected_transition* copy(const ReflectedTransition& from) {
        return keep(formic_reflected_transition{.source = from.source,
                                                .kind = static_cast<formic_transition_kind>(from.kind),
                                                .cause = copy(from.cause),
                                                .events = from.events.data(),
                                                .routes = copy_all<formic_reflected_route>(from.routes),
                                                .event_count = count_of(from.events),
                                                .route_count = count_of(from.routes),
                                                .force = from.force,
                                                .place = copy(from.place),
                                                .continues = from.continues});
    }

    const formic_reflected_node* copy(const ReflectedNode& from) {
        return keep(formic_reflected_node{.kind = copy(from.kind),
                                          .code = copy(from.code),
                                          .setting = copy(from.setting),
                                          .children = from.children.data(),
                                          .child_count = count_of(from.children),
                                          .needs = pointer_to(from.needs),
                                          .machine = pointer_to(from.machine),
                                          .place = copy(from.place),
                                          .id = copy(from.id),
                                          .finally = copy(from.finally),
                                          .when = copy(from.when),
                                          .actions = copy(from.actions),
                                          .priority = copy(from.priority),
                                          .patience = copy(from.patience),
                                          .fall_through = from.fall_through,
                                          .memory = from.memory,
                                          .first_decides = from.first_decides});
    }

    Loans& loans_;
    std::map<std::string_view, const char*> files_;
};

}  // namespace

const formic_reflection* HostedProgram::reflection() {
    const std::lock_guard lock(mutex_);
    if (reflection_ == nullptr) reflection_ = ReflectionCopier(loans_).copy(program_.reflection());
    return reflection_;
}

const char* HostedProgram::state_path(std::uint32_t state) {
    if (state >= program_.reflection().states.size())
        refuse(FORMIC_INVALID_ARGUMENT, std::to_string(state) + " is not the index of a state");
    const std::lock_guard lock(mutex_);
    return paths_.try_emplace(state, program_.state_path(state)).first->second.c_str();
}

}  // namespace formic::c

using namespace formic::c;

formic_status formic_program_reflection(formic_program program, const formic_reflection** reflection) {
    return guarded([&] { required(reflection, "reflection") = HostedProgram::of(program).reflection(); });
}

formic_status formic_program_state_path(formic_program program, uint32_t state, const char** path) {
    return guarded([&] { required(path, "path") = HostedProgram::of(program).state_path(state); });
}
