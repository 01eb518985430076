#include <algorithm>

#include <fmt/core.h>

#include <formic/builder.hpp>

#include "base/platform/float_mode.hpp"
#include "builder/built.hpp"
#include "formats/fuzzy/fuzzy.hpp"
#include "formats/neural/declaration.hpp"
#include "formats/yaml/curves.hpp"
#include "formats/yaml/declarations.hpp"
#include "formats/yaml/keys.hpp"
#include "formats/yaml/yaml_writer.hpp"
#include "loader/library.hpp"
#include "model/soundness.hpp"
#include "model/type_name.hpp"

namespace formic {
namespace {

using builder::BuiltBehavior;
using builder::BuiltState;
using builder::text_of;
using formats::Draft;
using Kind = model::HostFunction::Kind;

void declare(BuiltBehavior& built, Role role, const Snippet& name, const Declaration& declaration) {
    builder::declare(built.declarations.variables, role, name, declaration, built.draft);
}

void declare(std::vector<model::Variable>& all, Role role, const FieldDeclaration& field, Draft& draft) {
    if (role == Role::Param && !field.declaration.renamed_from.empty())
        draft.diagnostics.error(text_of(field.name).where, "a param of a subtree cannot have 'renamed_from'");
    if (!field.declaration.initial.empty() || field.declaration.when_full != WhenFull::Fault) {
        draft.diagnostics.error(text_of(field.name).where,
                                "a field, or a param of a subtree, cannot have 'initial' or 'when_full'");
    }
    builder::declare(all, role, field.name, field.declaration, draft);
}

void declare_subtree(BuiltBehavior& built, model::Subtree subtree,
                     const std::vector<FieldDeclaration>& params) {
    for (const FieldDeclaration& param : params) declare(subtree.params, Role::Param, param, built.draft);
    built.declarations.trees.push_back(std::move(subtree));
}

// Whether nothing in `all` has the name. A file cannot have a key twice either.
template <class Declared>
bool is_new(const Text& name, const std::vector<Declared>& all, std::string_view what,
            Diagnostics& diagnostics) {
    if (std::ranges::none_of(all, [&](const Declared& other) { return other.name.value == name.value; }))
        return true;
    diagnostics.error(name.where, fmt::format("there is already {} called '{}'", what, name.value));
    return false;
}

void declare_function(BuiltBehavior& built, model::Function function,
                      const std::vector<FunctionParam>& params, const Snippet& returns) {
    Diagnostics& diagnostics = built.draft.diagnostics;
    const std::size_t errors = diagnostics.count();
    if (!is_new(function.name, built.declarations.functions, "a function", diagnostics)) return;
    for (const FunctionParam& param : params) {
        if (auto type = model::expect_type_name(text_of(param.type), diagnostics, model::Capacity::Optional))
            function.params.push_back({text_of(param.name), std::move(*type)});
    }
    if (!returns.text.empty()) function.result = model::expect_type_name(text_of(returns), diagnostics);
    if (diagnostics.count() == errors) {
        built.declarations.functions.push_back(std::move(function));
    } else {
        built.draft.dropped.insert(function.name.value);
    }
}

void declare_host(BuiltBehavior& built, Kind kind, const Snippet& name, const std::vector<Snippet>& arguments,
                  const Snippet* result = nullptr) {
    Diagnostics& diagnostics = built.draft.diagnostics;
    const std::size_t errors = diagnostics.count();
    model::HostFunction function{.name = text_of(name), .kind = kind};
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

template <class Calculation>
void declare_from_yaml(const Snippet& name, const Snippet& yaml, std::vector<Calculation>& all,
                       std::optional<Calculation> (*read)(const formats::Entry&, Diagnostics&),
                       Draft& draft) {
    auto document = formats::parse_document(
        std::make_shared<const SourceFile>(yaml.file, yaml.text, yaml.line), draft.diagnostics);
    const formats::Entry entry{text_of(name), std::move(document).value_or(formats::Node{.rejected = true})};
    formats::declare(entry, read(entry, draft.diagnostics), all, draft);
}

model::State assemble(const BuiltState& built) {
    model::State state = built.own;
    for (const BuiltState* child : built.children) state.children.push_back(assemble(*child));
    return state;
}

// As the sections of a file have them, so that the behaviour's YAML compiles to the same program.
template <class Declared>
void group_by_section(std::vector<Declared>& all) {
    for (auto rest = all.begin(); rest != all.end();) {
        rest = std::stable_partition(rest, all.end(),
                                     [section = formats::section_of(*rest)](const Declared& other) {
                                         return formats::section_of(other) == section;
                                     });
    }
}

Draft assemble(const BuiltBehavior& built) {
    Draft draft = built.draft;
    model::Behavior& behavior = draft.model.emplace(built.declarations);
    behavior.root = assemble(built.states.front());
    for (const BuiltState* extension : built.extensions) behavior.extensions.push_back(assemble(*extension));
    group_by_section(behavior.variables);
    group_by_section(behavior.functions);
    std::string name = fmt::format("<{}>", behavior.name.value);
    std::ranges::replace_if(
        name, [](char c) { return c == '/' || c == '\\'; }, '_');  // It is in no folder.
    draft.source = std::make_shared<const SourceFile>(std::move(name), formats::write_yaml(behavior));
    return draft;
}

}  // namespace

Builder::Builder(const Snippet& name) : built_(std::make_unique<BuiltBehavior>()) {
    built_->declarations.name = text_of(name);
    built_->states.push_back({.owner = built_.get(), .own = {.name = {"", built_->declarations.name.where}}});
}

Builder::Builder(Builder&& other) noexcept = default;
Builder& Builder::operator=(Builder&& other) noexcept = default;
Builder::~Builder() = default;

Builder& Builder::fuzzy(const Snippet& name, const Snippet& declaration) {
    declare_from_yaml(name, declaration, built_->declarations.fuzzy, formats::read_fuzzy_declaration,
                      built_->draft);
    return *this;
}

Builder& Builder::network(const Snippet& name, const Snippet& declaration) {
    declare_from_yaml(name, declaration, built_->declarations.networks, formats::read_network_declaration,
                      built_->draft);
    return *this;
}

Builder& Builder::curve(const Snippet& name, const Snippet& declaration) {
    std::vector<model::Function>& functions = built_->declarations.functions;
    if (is_new(text_of(name), functions, "a function", built_->draft.diagnostics))
        declare_from_yaml(name, declaration, functions, formats::read_curve, built_->draft);
    return *this;
}

Builder& Builder::tuned(const Snippet& file) {
    built_->declarations.tuned = text_of(file);
    return *this;
}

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

Builder& Builder::resource(const Snippet& name, std::int32_t capacity,
                           const std::vector<Snippet>& renamed_from) {
    model::Variable declared = formats::resource_of(text_of(name), std::max(capacity, 0));
    if (capacity < 0) built_->draft.diagnostics.error(declared.name.where, "a capacity cannot be negative");
    for (const Snippet& earlier : renamed_from) declared.renamed_from.push_back(text_of(earlier));
    built_->declarations.variables.push_back(std::move(declared));
    return *this;
}

Builder& Builder::enumeration(const Snippet& name, const std::vector<Snippet>& values) {
    Draft& draft = built_->draft;
    model::Enum declared{text_of(name)};
    for (const Snippet& value : values) declared.values.push_back(text_of(value));
    if (!model::is_sound(declared, draft.diagnostics)) {
        draft.dropped.insert(name.text);
    } else if (is_new(declared.name, built_->declarations.enums, "an enum", draft.diagnostics)) {
        built_->declarations.enums.push_back(std::move(declared));
    }
    return *this;
}

Builder& Builder::function(const Snippet& name, const std::vector<FunctionParam>& params,
                           const Snippet& value, const Snippet& returns) {
    declare_function(*built_, {.name = text_of(name), .value = text_of(value)}, params, returns);
    return *this;
}

Builder& Builder::procedure(const Snippet& name, const std::vector<FunctionParam>& params,
                            const Snippet& statements) {
    declare_function(*built_, {.name = text_of(name), .actions = {text_of(statements)}}, params, "");
    return *this;
}

Builder& Builder::abstract_function(const Snippet& name, const std::vector<FunctionParam>& params,
                                    const Snippet& returns) {
    declare_function(*built_, {.name = text_of(name), .abstract = true}, params, returns);
    return *this;
}

Builder& Builder::query(const Snippet& name, const std::vector<Snippet>& arguments, const Snippet& result) {
    declare_host(*built_, Kind::Query, name, arguments, &result);
    return *this;
}

Builder& Builder::action(const Snippet& name, const std::vector<Snippet>& arguments) {
    declare_host(*built_, Kind::Action, name, arguments);
    return *this;
}

Builder& Builder::task(const Snippet& name, const std::vector<Snippet>& arguments) {
    declare_host(*built_, Kind::Task, name, arguments);
    return *this;
}

Builder& Builder::task(const Snippet& name, const std::vector<Snippet>& arguments, const Snippet& result) {
    declare_host(*built_, Kind::Task, name, arguments, &result);
    return *this;
}

Builder& Builder::subtree(const Snippet& name, const tree::Node& root,
                          const std::vector<FieldDeclaration>& params,
                          const std::vector<FieldDeclaration>& vars) {
    model::Subtree declared{text_of(name), {}, builder::assemble(root, built_->draft.diagnostics)};
    for (const FieldDeclaration& own : vars)
        builder::declare(declared.vars, Role::Var, own.name, own.declaration, built_->draft);
    declare_subtree(*built_, std::move(declared), params);
    return *this;
}

Builder& Builder::abstract_subtree(const Snippet& name, const std::vector<FieldDeclaration>& params) {
    const Text text = text_of(name);
    declare_subtree(
        *built_, {.name = text, .tree = {.kind = TreeKind::Succeed, .where = text.where}, .abstract = true},
        params);
    return *this;
}

Builder& Builder::members(const Snippet& behavior) {
    built_->declarations.members = text_of(behavior);
    return *this;
}

Builder& Builder::leader(const Snippet& behavior) {
    built_->declarations.leader = text_of(behavior);
    return *this;
}

Builder& Builder::position(const Snippet& variable) {
    built_->declarations.position = text_of(variable);
    return *this;
}

Builder& Builder::event(const Snippet& name, const std::vector<FieldDeclaration>& fields,
                        const std::vector<Snippet>& renamed_from) {
    model::Event& event = built_->declarations.events.emplace_back(model::Event{text_of(name)});
    for (const Snippet& earlier : renamed_from) event.renamed_from.push_back(text_of(earlier));
    for (const FieldDeclaration& field : fields) declare(event.fields, Role::Var, field, built_->draft);
    return *this;
}

Builder& Builder::stack_limit(std::uint32_t depth) {
    if (depth >= 1 && depth <= model::deepest_stack) {
        built_->declarations.stack_limit = depth;
    } else {
        built_->draft.diagnostics.error(
            built_->declarations.name.where,
            fmt::format("the stack limit must be from 1 to {}, not {}", model::deepest_stack, depth));
    }
    return *this;
}

Builder& Builder::exact_mail(bool exact) {
    built_->declarations.exact_mail = exact;
    return *this;
}

StateBuilder Builder::root() {
    return StateBuilder(built_->states.front());
}

StateBuilder Builder::extend(const Snippet& path) {
    for (BuiltState* extension : built_->extensions) {
        if (extension->own.name.value == path.text) return StateBuilder(*extension);
    }
    built_->states.push_back({.owner = built_.get(), .depth = 1, .own = {.name = text_of(path)}});
    built_->extensions.push_back(&built_->states.back());
    return StateBuilder(built_->states.back());
}

Result<Program> Builder::build(const std::vector<const Builder*>& builders, std::span<const SourceText> files,
                               Formats formats) const {
    const platform::StandardFloats floats;
    loader::Library library(std::make_shared<loader::Parser>(std::move(formats)), nullptr);
    library.add(assemble(*built_));
    for (const Builder* other : builders) {
        if (other != nullptr) library.add(assemble(*other->built_));
    }
    library.add_texts(files);
    return library.compile(0);
}

}  // namespace formic
