#include "compiler/identity.hpp"

#include <map>
#include <set>

#include <fmt/core.h>
#include <xxhash.h>

#include "expr/parser.hpp"

namespace formic::compiler {
namespace {

void append_without_layout(std::string& out, std::string_view code) {
    for (const char c : code) {
        if (std::string_view(" \t\n\r;").find(c) == std::string_view::npos) out += c;
    }
}

class IdChecker {
public:
    explicit IdChecker(Diagnostics& diagnostics) : diagnostics_(diagnostics) {}

    void add(const std::optional<Text>& id) {
        if (!id) return;
        if (!expr::is_identifier(id->value))
            return diagnostics_.error(id->where, "an id is a name of letters, digits and _, such as pay");
        // A subtree that is used twice has its ids twice.
        const Location& first = places_.try_emplace(id->value, id->where).first->second;
        if (first.file != id->where.file || first.offset != id->where.offset)
            diagnostics_.error(id->where, fmt::format("this state has the id '{}' already", id->value));
    }
    void add(const model::TreeNode& node) {
        add(node.id);
        for (const model::TreeNode& child : node.children) add(child);
    }

private:
    Diagnostics& diagnostics_;
    std::map<std::string_view, Location> places_;
};

class Fingerprint {
public:
    template <class... T>
    void add_all(const T&... parts) {
        (add(parts), ...);
    }
    /// A part that is not used adds nothing, so a new key leaves the fingerprints in saves as they are.
    template <class... T>
    void add_if(bool is_used, std::string_view key, const T&... parts) {
        if (!is_used) return;
        spelt_.append(key) += ' ';
        add_all(parts...);
    }
    [[nodiscard]] std::uint64_t finish() const { return XXH3_64bits(spelt_.data(), spelt_.size()) | 1U; }

private:
    template <class T>
    requires std::is_integral_v<T> || std::is_enum_v<T>
    void add(T number) { spelt_ += std::to_string(static_cast<std::uint64_t>(number)) + ' '; }
    template <class T>
    void add(const std::optional<T>& part) {
        add(part.has_value());
        if (part) add(*part);
    }
    template <class T>
    void add(const std::vector<T>& parts) {
        add(parts.size());
        for (const T& part : parts) add(part);
    }
    void add(const Text& text) {
        append_without_layout(spelt_, text.value);
        // A function of a script can call anything in its file.
        if (text.function && text.where.file && scripts_.insert(text.where.file.get()).second)
            append_without_layout(spelt_, text.where.file->text());
        spelt_ += ' ';
    }
    void add(const Value& value) {
        for (const std::uint32_t word : value.bits()) add(word);
    }
    void add(const model::Literal& literal) { add(literal.value); }
    void add(const model::TypeName& type) {
        add_all(type.type, type.behavior);
        add_if(type.enum_name.has_value(), "enum", type.enum_name);
        add_if(is_collection(type.type), "of", type.parts, type.capacity);
    }
    void add(const model::Enum& declared) {
        add_all(declared.name, declared.values.size());
        for (const Text& value : declared.values) add(Symbol(value.value).id);
    }
    void add(const model::Variable& v) {
        add_all(v.name, v.role, v.type, v.initial);
        add_if(v.initial_code.has_value(), "initial", v.initial_code);
        add_if(is_collection(v.type.type), "items", v.default_keys, v.default_items, v.when_full);
        add_if(v.is_resource, "resource");
    }
    void add(const model::Function::Parameter& param) { add_all(param.name, param.type); }
    void add(const model::Function& f) {
        add_all(f.name, f.params, f.result, f.value, f.actions, f.abstract);
    }
    void add(const model::HostFunction& function) {
        add_all(function.name, function.kind);
        // The capacity of a list, an enum, or the type of a task's value decides which answers fault.
        const bool is_task = function.kind == model::HostFunction::Kind::Task;
        const std::optional<model::TypeName>& result = function.result;
        add_if(result && (is_task || is_collection(result->type) || result->enum_name), "returns", result);
    }
    void add(const model::Event& event) { add_all(event.name, event.fields); }
    void add(const model::Option& option) { add_all(option.target, option.value); }
    void add(const model::Argument& argument) { add_all(argument.name, argument.value); }
    void add(const model::Transition& t) {
        add_all(t.on, t.when, t.after, t.every, t.immediate, t.actions, t.once, t.cooldown, t.force,
                t.internal, t.recursive, t.to, t.push, t.pop, t.back, t.random, t.best, t.inertia);
        add_if(t.passes_on, "continue");
    }
    void add(const model::TreeNode& node) {
        add_all(node.kind, node.value, node.actions, node.weight, node.needs, node.arguments, node.children);
        add_if(!node.finally.empty(), "finally", node.finally);
        add_if(node.first_decides, "first");
        add_if(node.fall_through, "fall_through");
        add_if(node.memory, "memory");
        add_if(node.when.has_value(), "when", node.when);
        add_if(node.priority.has_value(), "priority", node.priority);
        add_if(node.patience.has_value(), "patience", node.patience);
    }
    void add(const model::State& s) {
        add_all(s.name, s.enter, s.update, s.exit, s.suspend, s.resume, s.transitions, s.initial,
                s.initial_actions, s.tree, s.parallel, s.history, s.restores, s.ending, s.interruptible,
                s.recursive, s.arguments, s.children);
        add_if(!s.defer.empty(), "defer", s.defer);
    }

    std::string spelt_;
    std::set<const SourceFile*> scripts_;
};

}  // namespace

std::string plain_code(std::span<const Text> pieces) {
    std::string code;
    for (const Text& piece : pieces) append_without_layout(code, piece.value);
    return code;
}

std::string plain_code(const model::TreeNode& node, const SubtreeUse* subtree) {
    std::string code = node.value ? plain_code({&*node.value, 1}) : plain_code(node.actions);
    for (; subtree != nullptr; subtree = subtree->outer) {
        std::string read;
        for (const model::Argument& argument : subtree->arguments) {
            const bool is_var = argument.parameter && argument.parameter->role == Role::Var;
            if (!is_var && code.find(argument.name.value) != std::string::npos)
                read += ' ' + plain_code({&argument.value, 1});
        }
        code += read;
    }
    return code;
}

void check_ids(const model::State& state, Diagnostics& diagnostics) {
    IdChecker checker(diagnostics);
    for (const model::Transition& transition : state.transitions) checker.add(transition.id);
    if (state.tree) checker.add(*state.tree);
}

std::uint64_t fingerprint_of(const model::Behavior& behavior) {
    Fingerprint fingerprint;
    fingerprint.add_all(behavior.variables, behavior.events, behavior.members, behavior.leader,
                        behavior.position, behavior.stack_limit, behavior.host, behavior.exact_mail,
                        behavior.root);
    fingerprint.add_if(!behavior.enums.empty(), "enums", behavior.enums);
    fingerprint.add_if(!behavior.functions.empty(), "functions", behavior.functions);
    return fingerprint.finish();
}

}  // namespace formic::compiler
