// Events that nobody handles, and declarations that nothing uses.
#include <algorithm>
#include <cctype>
#include <set>

#include <fmt/core.h>

#include "tools/analysis/code_walk.hpp"
#include "tools/analysis/passes.hpp"

namespace formic::analysis {
namespace {

using runtime::Effect;

/// The offsets at which the name stands as a word.
std::vector<std::size_t> mentions_in(std::string_view text, std::string_view name) {
    const auto is_letter = [&](std::size_t at) {
        return at < text.size() &&
               (std::isalnum(static_cast<unsigned char>(text[at])) != 0 || text[at] == '_');
    };
    std::vector<std::size_t> found;
    for (std::size_t at = text.find(name); at != std::string_view::npos; at = text.find(name, at + 1)) {
        const bool follows_escape = at > 1 && text[at - 2] == '\\';
        if ((follows_escape || !is_letter(at - 1)) && !is_letter(at + name.size())) found.push_back(at);
    }
    return found;
}

bool mentions(std::string_view text, std::string_view name) {
    return !mentions_in(text, name).empty();
}

bool mentions(const model::Function& function, std::string_view name) {
    return mentions(function.value.value_or(Text()).value, name) ||
           std::ranges::any_of(function.actions,
                               [&](const Text& code) { return mentions(code.value, name); });
}

bool mentions(const model::TreeNode& node, std::string_view name) {
    std::string code;
    for (const auto* text : {&node.value, &node.weight, &node.when, &node.priority, &node.patience})
        code += ' ' + text->value_or(Text()).value;
    for (const auto* statements : {&node.actions, &node.finally}) {
        for (const Text& statement : *statements) code += ' ' + statement.value;
    }
    for (const model::Argument& argument : node.arguments) code += ' ' + argument.value.value;
    return mentions(code, name) || std::ranges::any_of(node.children, [&](const model::TreeNode& child) {
               return mentions(child, name);
           });
}

class UsageCheck {
public:
    UsageCheck(Subject& subject, std::span<const ProgramData* const> all)
        : subject_(subject), program_(subject.program), all_(all) {
        for_each_code(program_, [&](const runtime::Code& code) { code_.add(program_, code); });
    }

    void check_messages() {
        for (const Effect& effect : program_.effects) {
            if (effect.kind != Effect::Kind::Raise && !effect.is_message()) continue;
            const std::string& name = effect.event.name;
            // SCXML raises these whether or not they are wanted.
            const bool automatic = name.starts_with("done.state.") || name.starts_with("error.");
            const std::vector<const ProgramData*> receivers = receivers_of(effect);
            if (automatic || receivers.empty() ||
                std::ranges::any_of(receivers,
                                    [&](const ProgramData* other) { return handles(*other, name); })) {
                subject_.clear(FindingKind::Unhandled, effect.event.where);
                continue;
            }
            const bool raised = effect.kind == Effect::Kind::Raise;
            std::string who = "'" + receivers[0]->name + "'";
            if (receivers.size() > 1)
                who = fmt::format("any checked behaviour of the kind '{}'", effect.behavior);
            if (!raised && effect.behavior.empty()) who = "any behaviour that declares it";
            subject_.notes.push_back(
                {FindingKind::Unhandled,
                 effect.event.where,
                 fmt::format("{} {} '{}', but no transition of {} handles it", subject_.name(effect.state),
                             raised ? "raises" : "sends", name, who),
                 {effect.state}});
        }
    }

    void check_deferrals(const runtime::State& state) {
        const auto is_handled = [&](std::uint32_t event) {
            return handles(program_, program_.events[event].name);
        };
        for (const Transition& deferral : state.deferrals) {
            if (deferral.events.empty() || std::ranges::any_of(deferral.events, is_handled)) {
                subject_.clear(FindingKind::Unhandled, deferral.where);
                continue;
            }
            for (const std::uint32_t event : deferral.events)
                deferred_in_vain_.insert(program_.events[event].name);
            subject_.notes.push_back(
                {FindingKind::Unhandled,
                 deferral.where,
                 fmt::format("{} defers '{}', but no transition or 'wait_for' handles it",
                             subject_.name(deferral.source), deferral.subject()),
                 {deferral.source}});
        }
    }

    void check_data() {
        std::set<std::string_view> used;
        for (const Node& node : program_.nodes) {
            if (node.op == Op::Variable) used.insert(program_.variables[node.index].name);
        }
        for (const std::uint32_t index : code_.collections) used.insert(program_.variables[index].name);
        bool may_be_read = false;
        for (const ProgramData* other : all_) {
            may_be_read = may_be_read || !is_transparent(*other);
            for (const runtime::Remote& remote : other->remotes) {
                if (program_.is_a(remote.behavior)) used.insert(remote.variable);
            }
        }
        if (program_.position)
            used.insert(program_.variables[*program_.position].name);  // Anyone can sense it.
        constexpr std::array roles{"param", "input", "var", "global"};
        for (const runtime::Variable& variable : program_.variables) {
            if (variable.role == Role::Hidden) continue;
            // A resource is there for others.
            const bool is_used = may_be_read || (variable.holders && all_.size() == 1) ||
                                 used.contains(variable.name) || neighbour_mentions(variable.name);
            judge_use(is_used, {variable.name, variable.where},
                      variable.holders ? "no checked behaviour claims the resource"
                                       : fmt::format("no code uses the {}",
                                                     roles[static_cast<std::size_t>(variable.role)]));
        }
    }

    void check_declarations() {
        for (const runtime::HostDeclaration& function : program_.host)
            judge_use(function.called, {function.name, function.where}, "no code calls the host function");
        if (!program_.calculations.empty() && subject_.model() != nullptr) {
            const std::set<std::uint32_t>& called = code_.calculations;
            std::uint32_t index = 0;
            for (const model::Fuzzy& system : subject_.model()->fuzzy)
                judge_use(called.contains(index++), system.name, "no code calls the fuzzy system");
            for (const model::Network& network : subject_.model()->networks)
                judge_use(called.contains(index++), network.name, "no code calls the network");
        }
        std::set<std::string_view> named = deferred_in_vain_;
        named.insert("*");
        for (const ProgramData* other : all_) {
            for (const Effect& effect : other->effects) {
                if (other == &program_ || effect.is_message()) named.insert(effect.event.name);
            }
        }
        for (const runtime::Event& event : program_.events) {
            judge_use(named.contains(event.name) || handles(program_, event.name), {event.name, event.where},
                      "nothing handles or sends the event");
        }
    }

    // Compiling leaves no trace of these, so they count as used if a file names them again.
    void check_functions_and_enums() {
        const model::Behavior* const model = subject_.model();
        if (model == nullptr) return;
        for (const model::Function& function : model->functions)
            judge_use(is_named_again(function.name), function.name,
                      function.curve ? "no code uses the curve" : "no code calls the function");
        for (const model::Enum& declared : model->enums)
            judge_use(is_named_again(declared.name), declared.name, "nothing has the type of the enum");
    }

private:
    [[nodiscard]] bool is_named_again(const Text& name) const {
        std::size_t count = 0;
        for (const runtime::Origin::File& file : program_.origin.files)
            count += mentions_in(file.source->text(), name.value).size();
        return count != 1;
    }

    // A used file may well declare more than this user needs.
    void judge_use(bool used, const Text& name, std::string_view complaint) {
        if (!used && !subject_.is_in_own_file(name.where)) return;
        if (used || spare_code_mentions(name.value)) return subject_.clear(FindingKind::Unused, name.where);
        subject_.notes.push_back(
            {FindingKind::Unused, name.where, fmt::format("{} '{}'", complaint, name.value)});
    }

    /// A subtree or a function that is there for other files is not compiled into this one.
    bool spare_code_mentions(std::string_view name) {
        const model::Behavior* const model = subject_.model();
        if (model == nullptr) return false;
        return std::ranges::any_of(
                   model->trees,
                   [&](const model::Subtree& subtree) { return mentions(subtree.tree, name); }) ||
               std::ranges::any_of(model->functions,
                                   [&](const model::Function& function) { return mentions(function, name); });
    }

    /// Of a behaviour that this one refers to, such as its members', and that is not being checked.
    [[nodiscard]] bool neighbour_mentions(std::string_view name) const {
        return std::ranges::any_of(program_.origin.files, [&](const runtime::Origin::File& file) {
            const auto is_its = [&](const ProgramData* checked) {
                const runtime::Origin& origin = checked->origin;
                return origin.own < origin.files.size() &&
                       origin.files[origin.own].source->name() == file.source->name();
            };
            return std::ranges::none_of(all_, is_its) && mentions(file.source->text(), name);
        });
    }

    /// None if the receiver may be a behaviour that is not known here.
    [[nodiscard]] std::vector<const ProgramData*> receivers_of(const Effect& effect) const {
        if (effect.kind == Effect::Kind::Raise) return {&program_};
        const std::string& kind = effect.behavior;
        std::vector<const ProgramData*> receivers;
        std::ranges::copy_if(all_, std::back_inserter(receivers), [&](const ProgramData* other) {
            if (kind.empty()) return other->event_indexes.contains(effect.event.name);
            // Another version of this behaviour is never in the same world.
            return other->is_a(kind) && (other == &program_ || other->name != program_.name);
        });
        // A sender has to declare what it sends.
        if (kind.empty())
            return receivers == std::vector{&program_} ? std::vector<const ProgramData*>() : receivers;
        const bool is_unchecked = std::ranges::find(receivers, kind, &ProgramData::name) == receivers.end();
        if (const Program* const named = is_unchecked ? subject_.neighbour(kind) : nullptr)
            receivers.push_back(&ProgramData::of(*named));
        return receivers;
    }

    bool handles(const ProgramData& receiver, std::string_view name) {
        const auto [known, is_new] = handled_.try_emplace(&receiver);
        for (const Transition& transition :
             is_new ? std::span(receiver.transitions) : std::span<const Transition>())
            known->second.insert(transition.events.begin(), transition.events.end());
        const auto event = receiver.match_event(name);
        return !is_transparent(receiver) || (event && known->second.contains(*event));
    }

    Subject& subject_;
    const ProgramData& program_;
    std::span<const ProgramData* const> all_;
    Footprint code_;
    std::set<std::string_view> deferred_in_vain_;  ///< These events have been reported already.
    std::map<const ProgramData*, std::set<std::uint32_t>> handled_;
};

}  // namespace

void check_usage(Subject& subject, std::span<const ProgramData* const> all) {
    UsageCheck check(subject, all);
    check.check_messages();
    for (const runtime::State& state : subject.program.states) check.check_deferrals(state);
    check.check_data();
    check.check_declarations();
    check.check_functions_and_enums();
}

}  // namespace formic::analysis
