#include "formats/yaml/yaml_writer.hpp"

#include <algorithm>
#include <filesystem>
#include <span>
#include <unordered_set>

#include "formats/files.hpp"
#include "formats/yaml/declaration_writer.hpp"
#include "formats/yaml/keys.hpp"
#include "formats/yaml_emitter.hpp"

namespace formic::formats {
namespace {

namespace fs = std::filesystem;

using model::State;
using model::Transition;
using model::TreeNode;
using Layout = YamlEmitter::Layout;

bool only_goes_to_one_state(const Transition& t) {
    return t.to.size() == 1 && t.actions.empty() && t.random.empty() && t.best.empty() &&
           !(t.when || t.after || t.every || t.cooldown || t.push || t.inertia || t.id) &&
           !(t.immediate || t.once || t.force || t.internal || t.recursive || t.pop || t.back || t.passes_on);
}

// The first transitions, as far as a table can keep their order: a run of them for each event.
std::vector<std::span<const Transition>> table_rows(std::span<const Transition> rest) {
    std::vector<std::span<const Transition>> rows;
    std::unordered_set<std::string_view> events;
    while (!rest.empty() && rest[0].on.size() == 1 && events.insert(rest[0].on[0].value).second) {
        const auto end = std::find_if(rest.begin(), rest.end(), [&](const Transition& t) {
            return t.on.size() != 1 || t.on[0].value != rest[0].on[0].value;
        });
        rows.emplace_back(rest.begin(), end);
        rest = rest.subspan(rows.back().size());
    }
    return rows;
}

bool has_body(const State& s) {
    return !(s.enter.empty() && s.update.empty() && s.exit.empty() && s.suspend.empty() && s.resume.empty() &&
             s.transitions.empty() && s.initial.empty() && s.initial_actions.empty() && s.children.empty() &&
             s.arguments.empty() && s.renamed_from.empty() && s.defer.empty()) ||
           s.parallel || s.recursive || !s.interruptible || !s.use.empty() || s.tree ||
           s.history != model::History::None || s.restores != model::History::None ||
           s.ending != model::Ending::None;
}

// Calls `visit` with each `use` and `from`. The model may be const.
template <class Part, class Visit>
void visit_files_of_tree(Part& node, const Visit& visit) {
    if (node.file) visit(*node.file);
    for (auto& child : node.children) visit_files_of_tree(child, visit);
}

template <class Part, class Visit>
void visit_files_of_state(Part& state, const Visit& visit) {
    for (auto& file : state.use) visit(file);
    if (state.tree) visit_files_of_tree(*state.tree, visit);
    for (auto& child : state.children) visit_files_of_state(child, visit);
}

template <class Whole, class Visit>
void visit_used_files(Whole& behavior, const Visit& visit) {
    visit_files_of_state(behavior.root, visit);
    for (auto& extension : behavior.extensions) visit_files_of_state(extension, visit);
    for (auto& subtree : behavior.trees) visit_files_of_tree(subtree.tree, visit);
}

// Each `write` adds a key and its value to the open map, unless the value is the default.
class Writer {
public:
    std::string write(const model::Behavior& behavior) {
        may_have_enums_ = !behavior.enums.empty();
        visit_used_files(behavior, [&](const Text&) { may_have_enums_ = true; });
        out_.begin_map();
        write("behavior", behavior.name.value);
        write("renamed_from", behavior.renamed_from, Layout::OneLine);
        write("members", behavior.members);
        write("leader", behavior.leader);
        write("position", behavior.position);
        write("tuned", behavior.tuned);
        write_declarations(behavior, may_have_enums_, out_);
        if (behavior.stack_limit) write("stack_limit", std::to_string(*behavior.stack_limit));
        write_flag("exact_mail", behavior.exact_mail);
        write_subtrees(behavior.trees);
        write_body(behavior.root);
        write_states("extend", behavior.extensions);
        out_.end_map();
        return out_.finish();
    }

private:
    void write(std::string_view key, std::string_view value) { out_.key(key).text(value); }

    void write(std::string_view key, const std::optional<Text>& text) {
        if (text) write(key, text->value);
    }

    void write_flag(std::string_view key, bool set) {
        if (set) write(key, "true");
    }

    void write(std::string_view key, model::History history) {
        if (history != model::History::None) write(key, history == model::History::Deep ? "deep" : "shallow");
    }

    void write(std::string_view key, const std::vector<Text>& texts, Layout layout = Layout::Lines) {
        write_texts(key, texts, layout, out_);
    }

    void write(std::string_view key, const std::vector<model::Option>& options) {
        if (options.empty()) return;
        std::unordered_set<std::string_view> targets;
        for (const model::Option& option : options) targets.insert(option.target.value);
        if (targets.size() == options.size()) {
            out_.key(key).begin_map();
            for (const model::Option& option : options) write(option.target.value, option.value.value);
            return out_.end_map();
        }
        out_.key(key).begin_list();
        for (const model::Option& option : options) {
            out_.begin_map();
            write(option.target.value, option.value.value);
            out_.end_map();
        }
        out_.end_list();
    }

    void write_transition(const Transition& transition, bool in_table) {
        out_.begin_map();
        write("id", transition.id);
        if (!in_table) write("on", transition.on, Layout::OneLine);
        write("after", transition.after);
        write("every", transition.every);
        write_flag("immediate", transition.immediate);
        write("when", transition.when);
        write("do", transition.actions);
        if (is_idle(transition)) {
            out_.key("do").begin_list(Layout::OneLine);
            out_.end_list();
        }
        write("to", transition.to, Layout::OneLine);
        write("push", transition.push);
        write_flag("pop", transition.pop);
        write_flag("back", transition.back);
        write("random", transition.random);
        write("best", transition.best);
        write("inertia", transition.inertia);
        write_flag("once", transition.once);
        write("cooldown", transition.cooldown);
        write_flag("force", transition.force);
        write_flag("internal", transition.internal);
        write_flag("recursive", transition.recursive);
        write_flag("continue", transition.passes_on);
        out_.end_map();
    }

    void write_list(std::span<const Transition> transitions, bool in_table) {
        out_.begin_list();
        for (const Transition& transition : transitions) write_transition(transition, in_table);
        out_.end_list();
    }

    void write_row(std::span<const Transition> row) {
        out_.text(row[0].on[0].value);
        if (row.size() > 1) {
            write_list(row, true);
        } else if (only_goes_to_one_state(row[0])) {
            out_.text(row[0].to[0].value);
        } else {
            write_transition(row[0], true);
        }
    }

    void write_transitions(std::span<const Transition> rest) {
        if (const auto rows = table_rows(rest); !rows.empty()) {
            out_.key("on").begin_map();
            for (const auto row : rows) {
                write_row(row);
                rest = rest.subspan(row.size());
            }
            out_.end_map();
        }
        if (rest.empty()) return;
        out_.text("transitions");
        write_list(rest, false);
    }

    void write_initial(const State& state) {
        if (state.initial_actions.empty()) {
            write("initial", state.initial, Layout::OneLine);
            return;
        }
        out_.key("initial").begin_map();
        write("to", state.initial, Layout::OneLine);
        write("do", state.initial_actions);
        out_.end_map();
    }

    void write(std::vector<model::Argument> arguments) {
        // The loader has added these, for a subtree's vars and defaults.
        std::erase_if(arguments, [](const model::Argument& argument) {
            return argument.parameter &&
                   (argument.parameter->role == Role::Var || argument.value.value.empty());
        });
        if (arguments.empty()) return;
        out_.key("with").begin_map();
        for (const model::Argument& argument : arguments) write(argument.name.value, argument.value.value);
        out_.end_map();
    }

    void write_content(const TreeNode& node) {
        const TreeKindInfo& key = info_of(node.kind);
        if (key.holds == TreeKindInfo::Holds::Text) return write(key.name, node.value);
        if (key.holds == TreeKindInfo::Holds::Statements) return write(key.name, node.actions);
        out_.text(key.name);
        if (key.holds == TreeKindInfo::Holds::Nodes) {
            out_.begin_list();
            for (const TreeNode& child : node.children) write_node(child, node.kind);
            out_.end_list();
        } else if (node.children.empty()) {
            out_.nothing();
        } else {
            write_node(node.children.front());
        }
        if (!key.setting.empty()) write(key.setting, node.value);
    }

    void write_node(const TreeNode& node, std::optional<TreeNode::Kind> parent = std::nullopt) {
        const TreeKindInfo& key = info_of(node.kind);
        if (key.holds == TreeKindInfo::Holds::NodeOrNothing && node.children.empty() && !node.weight &&
            !node.id && node.finally.empty())
            return out_.text(key.name);
        out_.begin_map();
        write("id", node.id);
        write_content(node);
        if (node.needs) write("needs", *node.needs == 1 ? "any" : std::to_string(*node.needs));
        if (node.first_decides) write("needs", "first");
        write_flag("fall_through", node.fall_through);
        write_flag("memory", node.memory);
        write("priority", node.priority);
        write("patience", node.patience);
        write("when", node.when);
        if (node.kind == TreeNode::Kind::WaitFor) write("do", node.actions);
        write("from", node.file);
        write(node.arguments);
        write("finally", node.finally);
        write(parent && info_of(*parent).value == TreeKindInfo::Meaning::Scores ? "score" : "weight",
              node.weight);
        out_.end_map();
    }

    void write_subtrees(const std::vector<model::Subtree>& subtrees) {
        if (subtrees.empty()) return;
        out_.key("trees").begin_map();
        for (const model::Subtree& subtree : subtrees) {
            out_.text(subtree.name.value);
            if (subtree.params.empty() && subtree.vars.empty() && !subtree.abstract) {
                write_node(subtree.tree);
                continue;
            }
            out_.begin_map();
            write_variables(subtree.params, may_have_enums_, out_);
            write_variables(subtree.vars, may_have_enums_, out_);
            write_flag("abstract", subtree.abstract);
            if (!subtree.abstract) {
                out_.text("tree");
                write_node(subtree.tree);
            }
            out_.end_map();
        }
        out_.end_map();
    }

    void write_states(std::string_view key, const std::vector<State>& children) {
        if (children.empty()) return;
        out_.key(key).begin_map();
        for (const State& child : children) {
            out_.text(child.name.value);
            if (!has_body(child)) {
                out_.nothing();
                continue;
            }
            out_.begin_map();
            write_body(child);
            out_.end_map();
        }
        out_.end_map();
    }

    void write_body(const State& state) {
        write("renamed_from", state.renamed_from, Layout::OneLine);
        write("use", state.use, Layout::OneLine);
        write(state.arguments);
        write_flag("parallel", state.parallel);
        write("history", state.history);
        write("restores", state.restores);
        if (state.ending != model::Ending::None)
            write("final", state.ending == model::Ending::Failure ? "failure" : "true");
        if (!state.interruptible) write("interruptible", "false");
        write("defer", state.defer, Layout::OneLine);
        write_flag("recursive", state.recursive);
        write("enter", state.enter);
        write("update", state.update);
        write("exit", state.exit);
        write("suspend", state.suspend);
        write("resume", state.resume);
        if (state.tree) {
            out_.text("tree");
            write_node(*state.tree);
        }
        write_transitions(state.transitions);
        write_initial(state);
        write_states("states", state.children);
    }

    YamlEmitter out_;
    bool may_have_enums_ = false;
};

}  // namespace

std::string write_yaml(const model::Behavior& behavior) {
    return Writer().write(behavior);
}

void rebase_uses(model::Behavior& behavior, const std::string& old_path, const std::string& new_path) {
    const fs::path old_folder = real_folder_of(old_path);
    const fs::path new_folder = real_folder_of(new_path);
    if (old_folder == new_folder) return;
    const auto rebase = [&](Text& file) {
        if (!fs::path(file.value).is_relative()) return;
        const fs::path used = old_folder / file.value;
        file.value =
            (real_folder_of(used) / used.filename()).lexically_proximate(new_folder).generic_string();
    };
    visit_used_files(behavior, rebase);
    if (behavior.tuned) rebase(*behavior.tuned);
    for (model::Fuzzy& system : behavior.fuzzy) {
        if (system.file) rebase(*system.file);
    }
    for (model::Network& network : behavior.networks) {
        if (network.file) rebase(*network.file);
    }
}

}  // namespace formic::formats
