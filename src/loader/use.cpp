#include "loader/use.hpp"

#include <algorithm>
#include <list>
#include <map>
#include <string>
#include <string_view>
#include <unordered_set>
#include <utility>

#include <fmt/core.h>

#include "compiler/declarations.hpp"
#include "loader/attachments.hpp"
#include "loader/enumerations.hpp"
#include "loader/extended_states.hpp"
#include "loader/joined_declarations.hpp"
#include "loader/joined_state.hpp"
#include "loader/model_size.hpp"
#include "loader/subtrees.hpp"

namespace formic::loader {
namespace {

using model::Behavior;
using model::State;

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

ModelSize size_of_states(const Behavior& behavior) {
    ModelSize total = size_of(behavior.root);
    for (const State& extension : behavior.extensions) {
        const ModelSize size = size_of(extension);
        total = {total.parts + size.parts, total.bytes + size.bytes, total.text + size.text};
    }
    return total;
}

// Each file is written over those that it uses, so the first to be joined to a state is the deepest base.
class Expander {
public:
    Expander(const Draft& draft, const FindUsed& find)
        : find_(find), result_{{draft.file, std::nullopt, draft.diagnostics, draft.dropped}} {}

    Expansion run(const Draft& draft) && {
        if (!draft.model) return std::move(result_);
        networks_ = draft.model->networks.size();
        JoinedState root(draft.model->root.name, draft, nullptr);
        Behavior behavior = join_file(root, draft, *draft.model);
        if (incomplete_) return std::move(result_);
        result_.abstract_subtrees = expand_subtrees(root, place_of_user(*draft.model), result_.used,
                                                    result_.links, result_.draft, behavior.variables);
        behavior.root = std::move(root).finish(result_.links, diagnostics());
        resolve_enumerations(behavior, result_.draft);
        result_.draft.model = std::move(behavior);
        return std::move(result_);
    }

private:
    /// The file that is being joined.
    struct Layer {
        const Draft& file;
        const JoinedState& root;
        JoinedDeclarations& declarations;
    };

    Diagnostics& diagnostics() { return result_.draft.diagnostics; }

    /// Joins the states of a file to `root`, and gives its declarations with those that it brings in.
    Behavior join_file(JoinedState& root, const Draft& file, const Behavior& written) {
        const bool is_used = !chain_.empty();
        chain_.push_back(&file);
        result_.links.add(file);
        Behavior behavior = written;
        attachments_.read(behavior, file);
        JoinedDeclarations declarations(behavior, result_.links, diagnostics());
        const Layer layer{file, root, declarations};
        // A root is never left by its own transitions, and the file is written to rely on that.
        for (model::Transition& transition : behavior.root.transitions)
            transition.internal = transition.internal || is_used;
        join_state(root, std::exchange(behavior.root, {}), layer);
        ExtendedStates extended(root, file, result_.links, result_.draft);
        const bool lacks_states = incomplete_;
        for (State& extension : std::exchange(behavior.extensions, {})) {
            JoinedState* const state = lacks_states || gave_up_ ? nullptr : extended.find(extension.name);
            if (state != nullptr) {
                join_state(*state, std::move(extension), layer);
            } else {
                incomplete_ = true;  // Other code may name what it would have added.
            }
        }
        join_sources(written, declarations);
        declarations.finish();
        if (!incomplete_) apply_tuned(behavior, file, result_.used, attachments_, diagnostics());
        chain_.pop_back();
        return behavior;
    }

    void join_state(JoinedState& state, State&& written, const Layer& layer) {
        std::list<JoinedState> inside;
        for (State& child : std::exchange(written.children, {})) {
            JoinedState& joined = inside.emplace_back(child.name, layer.file, &state);
            join_state(joined, std::move(child), layer);
        }
        if (!written.use.empty()) {
            join_uses(state, written, layer);
        } else if (!written.arguments.empty()) {
            diagnostics().error(written.arguments.front().name.where,
                                "'with' gives params to a file, but this state has no 'use'");
        }
        move_earlier_paths(written.renamed_from, layer.root);
        state.cover(std::move(written), std::move(inside), layer.file, diagnostics());
    }

    void join_uses(JoinedState& state, const State& written, const Layer& layer) {
        GivenArguments arguments(written.arguments, layer.file, diagnostics());
        for (const Text& use : written.use) {
            const Draft* file = gave_up_ ? nullptr : find(use);
            if (file == nullptr || !file->model || !may_follow(*file, use)) {
                incomplete_ = true;
                continue;
            }
            const bool is_joined = std::ranges::find(state.bases, file) != state.bases.end();
            if (!is_joined && !fits(size_of_states(*file->model), use)) return;
            Behavior used =
                is_joined ? declarations_of(*file, *file->model, use) : join_file(state, *file, *file->model);
            // Declarations count from here, because they include those that the file has joined.
            if (gave_up_ || !fits(size_of_declarations(used), use)) return;
            if (!is_joined) state.bases.push_back(file);
            result_.links.add_use(layer.file, *file);
            const std::vector<Binding> bindings = arguments.bind(used, *file, use.where);
            state.bindings.insert(state.bindings.begin(), bindings.begin(), bindings.end());
            if (&state == &layer.root) layer.declarations.join_kinds(used);
            layer.declarations.join(std::move(used), use.where);
        }
        if (!incomplete_) arguments.check(result_.draft.dropped);
    }

    // Files may take subtrees from each other. One that is on the chain brings its declarations in anyway.
    void join_sources(const Behavior& written, JoinedDeclarations& declarations) {
        std::vector<const Text*> sources;
        list_sources(written.root, sources);
        for (const State& extension : written.extensions) list_sources(extension, sources);
        for (const model::Subtree& subtree : written.trees) list_sources(subtree.tree, sources);
        std::unordered_set<std::string_view> seen;
        for (const Text* from : sources) {
            if (!seen.insert(from->value).second) continue;
            const Draft* file = gave_up_ ? nullptr : find(*from);
            if (file == nullptr || !file->model) {
                incomplete_ = true;
            } else if (std::ranges::find(chain_, file) == chain_.end()) {
                const Behavior& source = declarations_of(*file, *file->model, *from);
                if (!gave_up_ && fits(size_of_declarations(source), *from))
                    declarations.join_lender(source, from->where);
            }
        }
    }

    /// Without joining its states to any.
    const Behavior& declarations_of(const Draft& file, const Behavior& written, const Text& name) {
        const auto [known, is_new] = declarations_.try_emplace(&file);
        if (is_new && may_follow(file, name) && fits(size_of_states(written), name)) {
            const std::size_t outer = std::exchange(first_user_, chain_.size());
            JoinedState root(written.root.name, file, nullptr);
            known->second = join_file(root, file, written);
            known->second.trees.clear();
            first_user_ = outer;
        }
        return known->second;
    }

    // A path under `renamed_from` starts at the root of its file.
    void move_earlier_paths(std::vector<Text>& names, const JoinedState& root) {
        for (Text& earlier : names) {
            if (gave_up_ || root.parent == nullptr || earlier.value.find('.') == std::string::npos) continue;
            const std::string prefix = root.path() + '.';
            if (fits({.bytes = prefix.size()}, earlier)) earlier.value.insert(0, prefix);
        }
    }

    const Draft* find(const Text& use) {
        const auto [known, is_new] = result_.links.add(*chain_.back()).named.try_emplace(use.value);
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
        diagnostics().error(use.where, std::move(message));
        gave_up_ = true;
        incomplete_ = true;
    }

    const FindUsed& find_;
    Expansion result_;
    Attachments attachments_{find_, result_.draft.diagnostics};
    std::vector<const Draft*> chain_;  ///< Each uses the next, or takes a subtree from it.
    std::size_t first_user_ = 0;       ///< From here on, each uses the next.
    std::map<const Draft*, Behavior> declarations_;
    ModelSize total_;
    std::size_t networks_ = 0;
    bool incomplete_ = false;
    bool gave_up_ = false;
};

}  // namespace

bool needs_expansion(const Behavior& behavior) {
    return !behavior.trees.empty() || !behavior.extensions.empty() || has_attachments(behavior) ||
           has_enumerations(behavior) || has_use_or_tree(behavior.root);
}

Expansion expand_uses(const Draft& draft, const FindUsed& find) {
    return Expander(draft, find).run(draft);
}

}  // namespace formic::loader
