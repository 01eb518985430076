#include <list>

#include <fmt/core.h>

#include <formic/builder.hpp>

#include "compiler/state_table.hpp"
#include "formats/library.hpp"
#include "model/type_name.hpp"

namespace formic {

/// The model keeps children in a vector, where a handle could not point to them.
struct formats::BuiltState {
    BuiltBehavior* owner = nullptr;
    std::size_t depth = 0;
    model::State own;
    std::vector<const BuiltState*> children;
};

struct formats::BuiltBehavior {
    Draft draft;  ///< All but the model.
    model::Behavior declarations;
    std::list<BuiltState> states;  ///< The root is first.
};

namespace {

using formats::BuiltBehavior;
using formats::BuiltState;
using formats::Draft;

Text text_of(const Snippet& snippet) {
    const auto length = static_cast<std::uint32_t>(snippet.text.size());
    return {snippet.text,
            {std::make_shared<SourceFile>(snippet.file, snippet.text, snippet.line), 0, length}};
}

std::optional<model::TypeName> type_in(const Snippet& name, const Declaration& declaration,
                                       Diagnostics& diagnostics) {
    if (!declaration.type.empty()) {
        return model::expect_type_name(text_of({declaration.type, name.file, name.line}), diagnostics);
    }
    if (!declaration.symbol.empty()) return model::TypeName{Type::Symbol};
    const Type type = declaration.initial.value_or(Value()).type();
    return model::TypeName{type == Type::Int ? Type::Float : type};
}

Result<Value> default_in(const Declaration& declaration, Type type) {
    const Value zero(type, {});
    const bool has_symbol = !declaration.symbol.empty();
    if (has_symbol && declaration.initial) return Error("give either 'initial' or 'symbol', not both");
    const Value given = has_symbol ? Symbol(declaration.symbol) : declaration.initial.value_or(zero);
    const std::optional<Value> value = convert(given, type);
    if (!value) {
        return Error(fmt::format("the type is {}, but that of the default is {}", name_of(type),
                                 name_of(given.type())));
    }
    if (*value == zero) return zero;
    if (type == Type::Symbol && !has_symbol)
        return Error("give the default of a symbol as {.symbol = \"text\"}");
    return *value;
}

void declare(BuiltBehavior& built, Role role, const Snippet& name, const Declaration& declaration) {
    if (const auto type = type_in(name, declaration, built.draft.diagnostics)) {
        const Result<Value> initial = default_in(declaration, type->type);
        if (initial) {
            built.declarations.variables.push_back(
                {text_of(name), role, *type, *initial, declaration.symbol, declaration.min, declaration.max});
            return;
        }
        built.draft.diagnostics.error(text_of(name).where, initial.error().diagnostics().front().text);
    }
    built.draft.dropped.insert(name.text);
}

void declare_host(BuiltBehavior& built, const Snippet& name, const std::vector<Snippet>& arguments,
                  const Snippet* result) {
    using Kind = model::HostFunction::Kind;
    Diagnostics& diagnostics = built.draft.diagnostics;
    const std::size_t errors = diagnostics.count();
    model::HostFunction function{.name = text_of(name),
                                 .kind = result != nullptr ? Kind::Query : Kind::Action};
    for (const Snippet& argument : arguments) {
        if (auto type = model::expect_type_name(text_of(argument), diagnostics))
            function.arguments.push_back(std::move(*type));
    }
    if (result != nullptr) function.result = model::expect_type_name(text_of(*result), diagnostics);
    if (diagnostics.count() == errors) {
        built.declarations.host.push_back(std::move(function));
    } else {
        built.draft.dropped.insert(name.text);
    }
}

model::State assemble(const BuiltState& built) {
    model::State state = built.own;
    for (const BuiltState* child : built.children) state.children.push_back(assemble(*child));
    return state;
}

Draft assemble(const BuiltBehavior& built) {
    Draft draft = built.draft;
    draft.model.emplace(built.declarations).root = assemble(built.states.front());
    return draft;
}

}  // namespace

TransitionBuilder TransitionBuilder::when(const Snippet& condition) {
    std::optional<Text>& when = state_->own.transitions[index_].when;
    if (when) {
        state_->owner->draft.diagnostics.error(
            text_of(condition).where, "this transition has a condition already; join the two with 'and'");
    }
    when = text_of(condition);
    return *this;
}

TransitionBuilder TransitionBuilder::run(const Snippet& statements) {
    state_->own.transitions[index_].actions.push_back(text_of(statements));
    return *this;
}

TransitionBuilder TransitionBuilder::to(const Snippet& target) {
    state_->own.transitions[index_].to.push_back(text_of(target));
    return *this;
}

StateBuilder StateBuilder::state(const Snippet& name) {
    BuiltBehavior& owner = *state_->owner;
    BuiltState& child =
        owner.states.emplace_back(BuiltState{&owner, state_->depth + 1, {.name = text_of(name)}});
    // The compiler refuses the first level that is too deep. Copying all the rest could overflow the stack.
    if (state_->depth <= compiler::max_state_depth) state_->children.push_back(&child);
    return StateBuilder(child);
}

StateBuilder StateBuilder::initial(const Snippet& name) {
    state_->own.initial.push_back(text_of(name));
    return *this;
}

StateBuilder StateBuilder::enter(const Snippet& statements) {
    state_->own.enter.push_back(text_of(statements));
    return *this;
}

StateBuilder StateBuilder::update(const Snippet& statements) {
    state_->own.update.push_back(text_of(statements));
    return *this;
}

StateBuilder StateBuilder::exit(const Snippet& statements) {
    state_->own.exit.push_back(text_of(statements));
    return *this;
}

TransitionBuilder StateBuilder::when(const Snippet& condition) {
    const Text text = text_of(condition);
    state_->own.transitions.push_back({.where = text.where, .when = text});
    return {*state_, state_->own.transitions.size() - 1};
}

TransitionBuilder StateBuilder::after(const Snippet& duration) {
    const Text text = text_of(duration);
    state_->own.transitions.push_back({.where = text.where, .after = text});
    return {*state_, state_->own.transitions.size() - 1};
}

Builder::Builder(const Snippet& name) : built_(std::make_unique<BuiltBehavior>()) {
    built_->declarations.name = text_of(name);
    built_->states.push_back({.owner = built_.get(), .own = {.name = {"", built_->declarations.name.where}}});
}

Builder::Builder(Builder&& other) noexcept = default;
Builder& Builder::operator=(Builder&& other) noexcept = default;
Builder::~Builder() = default;

Builder& Builder::param(const Snippet& name, const Declaration& declaration) {
    declare(*built_, Role::Param, name, declaration);
    return *this;
}

Builder& Builder::input(const Snippet& name, const Declaration& declaration) {
    declare(*built_, Role::Input, name, declaration);
    return *this;
}

Builder& Builder::var(const Snippet& name, const Declaration& declaration) {
    declare(*built_, Role::Var, name, declaration);
    return *this;
}

Builder& Builder::global(const Snippet& name, const Declaration& declaration) {
    declare(*built_, Role::Global, name, declaration);
    return *this;
}

Builder& Builder::query(const Snippet& name, const std::vector<Snippet>& arguments, const Snippet& result) {
    declare_host(*built_, name, arguments, &result);
    return *this;
}

Builder& Builder::action(const Snippet& name, const std::vector<Snippet>& arguments) {
    declare_host(*built_, name, arguments, nullptr);
    return *this;
}

StateBuilder Builder::root() {
    return StateBuilder(built_->states.front());
}

Result<Program> Builder::build(const std::vector<const Builder*>& builders,
                               std::span<const SourceText> files) const {
    std::vector<Draft> drafts;
    drafts.push_back(assemble(*built_));
    for (const Builder* other : builders) {
        if (other != nullptr) drafts.push_back(assemble(*other->built_));
    }
    for (const SourceText& file : files) drafts.push_back(formats::read_draft(file));
    return formats::Library(std::move(drafts), formats::Library::Search::DraftsOnly).compile_first();
}

}  // namespace formic
