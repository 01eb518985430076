#include "loader/use.hpp"

#include <algorithm>
#include <iterator>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include <fmt/core.h>

#include "compiler/declarations.hpp"
#include "formats/yaml/declarations.hpp"
#include "loader/attachments.hpp"
#include "loader/joined_declarations.hpp"
#include "loader/model_size.hpp"

namespace formic::loader {
namespace {

using model::Behavior;
using model::State;

template <class Item>
void append(std::vector<Item>& items, std::vector<Item>& more) {
    std::move(more.begin(), more.end(), std::back_inserter(items));
}

template <class Item>
void prepend(std::vector<Item>& items, std::vector<Item>& more) {
    append(more, items);
    items.swap(more);
}

void take_children(State& user, State& body, Diagnostics& diagnostics) {
    std::unordered_set<std::string_view> taken;
    for (const State& child : body.children) taken.insert(child.name.value);
    std::erase_if(user.children, [&](const State& child) {
        if (!taken.contains(child.name.value)) return false;
        diagnostics.error(child.name.where,
                          fmt::format("the used file has a state '{}' already", child.name.value));
        return true;
    });
    prepend(user.children, body.children);
    if (!user.initial.empty()) return;
    user.initial = std::move(body.initial);
    prepend(user.initial_actions, body.initial_actions);
}

void take_body(State& user, State& body, Diagnostics& diagnostics) {
    prepend(user.enter, body.enter);
    prepend(user.update, body.update);
    prepend(user.resume, body.resume);
    append(user.exit, body.exit);
    append(user.suspend, body.suspend);
    // A root is never left by its own transitions, and the file is written to rely on that.
    for (model::Transition& transition : body.transitions) transition.internal = true;
    append(user.transitions, body.transitions);
    append(user.arguments, body.arguments);
    take_children(user, body, diagnostics);
    if (!user.tree) {
        user.tree = std::move(body.tree);
    } else if (body.tree) {
        diagnostics.error(user.tree->where, "the used file has a 'tree' already");
    }
    user.parallel = user.parallel || body.parallel;
    user.recursive = user.recursive || body.recursive;
    user.interruptible = user.interruptible && body.interruptible;
    if (user.history == model::History::None) user.history = body.history;
    if (user.restores == model::History::None) user.restores = body.restores;
    if (user.ending == model::Ending::None) user.ending = body.ending;
}

void report_unknown_param(const Text& name, const Behavior& used, Diagnostics& diagnostics) {
    if (diagnostics.full()) return;
    NearestName nearest(name.value);
    std::string hint;
    for (const model::Variable& variable : used.variables) {
        if (variable.role == Role::Param) {
            nearest.consider(variable.name.value);
        } else if (variable.name.value == name.value) {
            hint = fmt::format("; it is one of its {}", formats::section_of(variable.role));
        }
    }
    diagnostics.error(name.where, fmt::format("'{}' has no param '{}'{}", used.name.value, name.value,
                                              hint.empty() ? nearest.hint() : hint));
}

// Gives the state an argument for each param of the file, and takes out those that `with` sets. Any other is
// passed on as `name: name`, so that it means what the user's code means by it, even if that is an argument
// too.
void bind_params(State& user, const Location& use, Behavior& used, Draft& result) {
    std::unordered_map<std::string, const Text*> given;
    for (const model::Argument& argument : user.arguments) {
        if (!given.emplace(argument.name.value, &argument.value).second)
            result.diagnostics.error(argument.name.where,
                                     fmt::format("'{}' is given twice", argument.name.value));
    }
    std::vector<model::Argument> bound;
    std::unordered_set<std::string> params;
    for (model::Variable param : used.variables) {
        if (param.role != Role::Param) continue;
        params.insert(param.name.value);
        const auto value = given.find(param.name.value);
        const Text name{param.name.value, value != given.end() ? value->second->where : use};
        // It may have come from a third file, and it is this one's code that is to read the argument.
        if (param.name.where.file != used.name.where.file) param.name.where = used.name.where;
        bound.push_back({name, value != given.end() ? *value->second : name, std::move(param)});
    }
    for (const model::Argument& argument : user.arguments) {
        if (!params.contains(argument.name.value) && !result.dropped.contains(argument.name.value))
            report_unknown_param(argument.name, used, result.diagnostics);
    }
    std::erase_if(used.variables, [&](const model::Variable& variable) {
        return variable.role == Role::Param && given.contains(variable.name.value);
    });
    user.arguments = std::move(bound);
}

bool has_use_or_tree(const State& state) {
    return !state.use.empty() || !state.arguments.empty() || state.tree ||
           std::any_of(state.children.begin(), state.children.end(), has_use_or_tree);
}

/// The `from` of each node.
void list_sources(const model::TreeNode& node, std::vector<const Text*>& sources) {
    if (node.file) sources.push_back(&*node.file);
    for (const model::TreeNode& child : node.children) list_sources(child, sources);
}

void list_sources(const State& state, std::vector<const Text*>& sources) {
    if (state.tree) list_sources(*state.tree, sources);
    for (const State& child : state.children) list_sources(child, sources);
}

class Expander {
public:
    Expander(const Draft& draft, const FindUsed& find)
        : find_(find), result_{{draft.file, std::nullopt, draft.diagnostics, draft.dropped}} {}

    Expansion run(const Draft& draft) && {
        if (draft.model) networks_ = draft.model->networks.size();
        if (draft.model) result_.draft.model = expand(draft, *draft.model);
        if (incomplete_) result_.draft.model.reset();
        if (result_.draft.model) {
            std::vector<const Draft*> files{&draft};
            files.insert(files.end(), result_.used.begin(), result_.used.end());
            expand_subtrees(result_.draft.model->root, files, files_, result_.draft);
        }
        return std::move(result_);
    }

private:
    /// A state and those around it in its own file, outermost first and without the root.
    using Path = std::vector<const State*>;

    Behavior expand(const Draft& draft, const Behavior& written) {
        chain_.push_back(&draft);
        files_.links.try_emplace(&draft);
        Behavior behavior = written;
        attachments_.read(behavior, draft);
        JoinedDeclarations declarations(behavior, result_.draft.diagnostics);
        Path path;
        expand(behavior.root, path, declarations);
        std::vector<const Text*> sources;
        list_sources(written.root, sources);
        for (const model::Subtree& subtree : written.trees) list_sources(subtree.tree, sources);
        std::unordered_set<std::string_view> seen;
        for (const Text* from : sources) {
            if (seen.insert(from->value).second) join_source(*from, declarations);
        }
        if (!incomplete_) apply_tuned(behavior, draft, result_.used, attachments_, result_.draft.diagnostics);
        chain_.pop_back();
        return behavior;
    }

    // Files may take subtrees from each other. One that is on the chain brings its declarations in anyway.
    void join_source(const Text& from, JoinedDeclarations& declarations) {
        const Draft* file = gave_up_ ? nullptr : find(from);
        if (file == nullptr || !file->model) {
            incomplete_ = true;
            return;
        }
        if (std::find(chain_.begin(), chain_.end(), file) != chain_.end()) return;
        const auto [known, is_new] = sources_.try_emplace(file);
        if (is_new && may_follow(*file, from) && fits(size_of(file->model->root), from)) {
            const std::size_t outer = std::exchange(first_user_, chain_.size());
            known->second = expand(*file, *file->model);
            known->second.root = {};
            known->second.trees.clear();
            first_user_ = outer;
        }
        if (!gave_up_ && fits(size_of_declarations(known->second), from))
            declarations.join(known->second, from.where);
    }

    void expand(State& state, Path& path, JoinedDeclarations& declarations) {
        for (State& child : state.children) {
            path.push_back(&child);
            expand(child, path, declarations);
            path.pop_back();
        }
        if (state.tree) files_.owners.emplace(state.tree->where.file.get(), chain_.back());
        if (state.use.empty()) {
            if (state.arguments.empty()) return;
            result_.draft.diagnostics.error(state.arguments.front().name.where,
                                            "'with' gives params to a file, but this state has no 'use'");
            state.arguments.clear();
            return;
        }
        const Text& use = state.use.front();
        const Draft* file = gave_up_ ? nullptr : find(use);
        if (file == nullptr || !file->model || !may_follow(*file, use) ||
            !fits(size_of(file->model->root), use)) {
            incomplete_ = true;
            return;
        }
        std::vector<const Draft*>& uses = files_.links[chain_.back()].used;
        if (std::find(uses.begin(), uses.end(), file) == uses.end()) uses.push_back(file);
        Behavior used = expand(*file, *file->model);
        // Declarations count from here, because they include those that the file has joined.
        if (gave_up_ || !fits(size_of_declarations(used), use)) return;
        bind_params(state, use.where, used, result_.draft);
        move_earlier_paths(used.root, path, use);
        take_body(state, used.root, result_.draft.diagnostics);
        declarations.join(std::move(used), use.where);
    }

    // A path under `renamed_from` starts at the root of its file, which is now the `user`.
    void move_earlier_paths(State& state, const Path& user, const Text& use) {
        for (Text& earlier : state.renamed_from) {
            if (earlier.value.find('.') == std::string::npos) continue;
            std::string prefix;
            for (const State* outer : user) prefix += outer->name.value + '.';
            if (gave_up_ || !fits({.bytes = prefix.size()}, use)) return;
            earlier.value.insert(0, prefix);
        }
        for (State& child : state.children) move_earlier_paths(child, user, use);
    }

    const Draft* find(const Text& use) {
        const auto [known, is_new] = files_.links[chain_.back()].named.try_emplace(use.value);
        if (!is_new) return known->second;
        const Result<const Draft*> file = find_(use, *chain_.back());
        Draft& draft = result_.draft;
        if (!file) {
            draft.diagnostics.add(file.error());
            return nullptr;
        }
        if (std::find(result_.used.begin(), result_.used.end(), *file) == result_.used.end()) {
            result_.used.push_back(*file);
            if ((*file)->diagnostics.failed()) draft.diagnostics.add((*file)->diagnostics.to_error());
            draft.dropped.insert((*file)->dropped.begin(), (*file)->dropped.end());
            count_networks(**file, use);
        }
        return known->second = *file;
    }

    bool may_follow(const Draft& file, const Text& use) {
        const auto first =
            std::find(chain_.begin() + static_cast<std::ptrdiff_t>(first_user_), chain_.end(), &file);
        if (first != chain_.end()) {
            std::string cycle;
            for (auto link = first; link != chain_.end(); ++link) cycle += (*link)->file + " -> ";
            give_up(use, fmt::format("a file cannot use itself: {}{}", cycle, file.file));
        } else if (chain_.size() > longest_use_chain) {
            give_up(use, fmt::format("files use each other more than {} deep", longest_use_chain));
        }
        return !gave_up_;
    }

    bool fits(const ModelSize& size, const Text& use) {
        total_.parts += size.parts;
        total_.bytes += size.bytes;
        if (total_.parts > most_used_parts || total_.bytes > most_used_bytes) {
            give_up(use,
                    fmt::format(
                        "the used files add up to more than {}, counting a file each time that it is used",
                        total_.parts > most_used_parts
                            ? fmt::format("{} states, transitions and declarations", most_used_parts)
                            : fmt::format("{} MiB of names and code", most_used_bytes >> 20U)));
        }
        return !gave_up_;
    }

    // Reading a file makes the weights of its networks, so this cannot wait for the compiler.
    void count_networks(const Draft& file, const Text& use) {
        if (file.model && &file != chain_.front()) networks_ += file.model->networks.size();
        if (networks_ > compiler::max_networks)
            give_up(use, fmt::format("with this file, the behaviour has more than {} networks",
                                     compiler::max_networks));
    }

    void give_up(const Text& use, std::string message) {
        result_.draft.diagnostics.error(use.where, std::move(message));
        gave_up_ = true;
        incomplete_ = true;
    }

    const FindUsed& find_;
    Expansion result_;
    Attachments attachments_{find_, result_.draft.diagnostics};
    std::vector<const Draft*> chain_;  ///< Each uses the next, or takes a subtree from it.
    std::size_t first_user_ = 0;       ///< From here on, each uses the next.
    FileLinks files_;
    std::map<const Draft*, Behavior> sources_;  ///< The declarations of the files that `from` names.
    ModelSize total_;
    std::size_t networks_ = 0;
    bool incomplete_ = false;
    bool gave_up_ = false;
};

}  // namespace

bool needs_expansion(const Behavior& behavior) {
    return !behavior.trees.empty() || has_attachments(behavior) || has_use_or_tree(behavior.root);
}

Expansion expand_uses(const Draft& draft, const FindUsed& find) {
    return Expander(draft, find).run(draft);
}

}  // namespace formic::loader
