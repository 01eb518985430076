// Random behaviours that are full of small mistakes.
#pragma once

#include <string>
#include <vector>

#include <fmt/format.h>

#include "property/dice.hpp"

namespace formic::testing {

/// Each state and each transition has a line of its own, and emits `seen` with the number of that line.
/// Some charts have errors.
class ChartWriter {
public:
    enum class Extras : std::uint8_t {
        None,
        Data,   ///< Lists, loops, an enum, a moment and `continue`.
        Waits,  ///< `defer`, `wait_for`, claims, `finally`, `ready`, `reset` and uninterruptible parents.
    };

    /// A `timeless` chart has nothing that would end a flicker by itself.
    ChartWriter(std::uint64_t seed, bool timeless, Extras extras = Extras::None)
        : dice_(seed),
          timeless_(timeless),
          with_data_(extras == Extras::Data),
          with_waits_(extras == Extras::Waits) {
        nodes_.emplace_back();
        for (std::size_t count = dice_.between(3, 9); count > 0; --count) {
            const std::size_t parent = dice_.chance(0.5) ? 0 : dice_.below(nodes_.size());
            nodes_[parent].children.push_back(nodes_.size());
            nodes_.push_back({parent});
        }
        for (Node& node : nodes_) node.parallel = node.children.size() > 1 && dice_.chance(0.2);
        lines_ = {"inputs: {x: {default: 0, min: 0, max: 4}, u: 0, b: false}", "vars: {n: int}",
                  "events: {seen: {line: int}, e: {k: int}, f: }"};
        if (with_data_) {
            lines_[1] =
                "vars: {n: int, at: moment, m: mood, xs: {type: 'list<int, 2>', when_full: drop_oldest}, "
                "ks: {type: 'map<int, mood, 2>', when_full: ignore}}";
            lines_.emplace_back("enums: {mood: [calm, angry]}");
        }
        if (with_waits_) {
            lines_.emplace_back("resources: {seats: 1}");
            lines_.emplace_back("on: {f: {id: first, once: true, force: true, continue: true, do: log 0}}");
        }
        write(0, "");
    }

    [[nodiscard]] std::string text() const { return fmt::to_string(fmt::join(lines_, "\n")); }

private:
    struct Node {
        std::size_t parent = 0;
        std::vector<std::size_t> children;
        bool parallel = false;
    };

    void write(std::size_t index, const std::string& indent) {
        const Node& node = nodes_[index];
        const auto add = [&](double chance, const std::string& line) {
            if (dice_.chance(chance)) lines_.push_back(indent + line);
        };
        add(1, fmt::format("enter: [\"emit seen(line = {})\", {}]", lines_.size(), statement()));
        if (index > 0 && node.children.empty() && !nodes_[node.parent].parallel && dice_.chance(0.12))
            return add(1, dice_.one_of({"final: true", "final: failure"}));
        add(0.1, "update: " + statement());
        add(0.1, "exit: " + statement());
        add(node.children.empty() && index > 0 ? 0.08 : 0, "interruptible: false");
        if (with_waits_ && index > 0) {
            add(0.25, dice_.one_of({"defer: [e]", "defer: [f]", "defer: [e, f]"}));
            add(node.children.empty() ? 0 : 0.3, "interruptible: false");
            add(node.children.empty() ? 0.4 : 0, "tree: " + waiting_tree());
        }
        const bool has_tree = index > 0 && node.children.size() == 1 && dice_.chance(0.15);
        add(has_tree ? 1 : 0, fmt::format("tree: {{machine: s{}}}", has_tree ? node.children[0] : 0));
        add(node.parallel ? 1 : 0, "parallel: true");
        add(node.children.empty() || has_tree ? 0 : 0.2, dice_.one_of({"history: shallow", "history: deep"}));
        const std::size_t count = dice_.below(index == 0 ? 2 : 4);
        add(count > 0 ? 1 : 0, "transitions:");
        for (std::size_t i = 0; i < count; ++i) add(1, "- {" + transition(index) + "}");
        add(node.children.empty() ? 0 : 1, "states:");
        for (const std::size_t child : node.children) {
            add(1, fmt::format("  s{}:", child));
            write(child, indent + "    ");
        }
    }

    std::string waiting_tree() {
        const std::string wait =
            fmt::format("{{wait_for: {}, when: \"{}\", do: [\"emit seen(line = {})\", {}]}}",
                        dice_.one_of({"e", "f"}), condition(), lines_.size() + 1, statement());
        return dice_.chance(0.5) ? wait
                                 : fmt::format("{{claim: {}, of: seats, finally: {}}}", wait, statement());
    }

    std::string statement() {
        if (with_waits_ && dice_.chance(0.1)) return "reset first";
        if (with_data_ && dice_.chance(0.5)) {
            return fmt::format(
                "\"{}\"", dice_.one_of({"append(xs, n)", "clear(xs)", "ks[n] = m", "remove(ks, n)",
                                        "at = now", "m = if(b, 'calm', 'angry')", "for v in xs { n = 1 - v }",
                                        "for i in range(n) { append(xs, i); raise f }",
                                        "let k = 0; for v in ks { k += 1 }; n = k"}));
        }
        return dice_.chance(0.7) ? "log 0"
                                 : dice_.one_of({"n = 0", "n = 1", "n = 2", "n = 1 - n", "raise f"});
    }

    std::string condition() {
        const std::size_t limit = dice_.below(5);
        if (with_data_ && dice_.chance(0.6))
            return dice_.one_of<std::string>({"", "not "}) + data_condition(limit % 3);
        if (with_waits_ && dice_.chance(0.3))
            return dice_.one_of({"ready(first)", "not ready(first)", "free(seats) > 0", "free(seats) == 0"});
        switch (dice_.below(8)) {
        case 0: return dice_.one_of({"b", "not b"});
        case 1: return fmt::format("n {} {}", dice_.one_of({"==", "!=", "<"}), limit % 3);
        case 2:
            return fmt::format("{}in(s{})", dice_.one_of({"", "not "}), dice_.between(1, nodes_.size() - 1));
        case 3: return fmt::format("({} {} {})", condition(), dice_.one_of({"and", "or"}), condition());
        case 4: return dice_.one_of({"u < 1", "u >= 1"});
        default: return fmt::format("x {} {}", dice_.one_of({"<", "<=", ">", ">="}), limit);
        }
    }

    std::string data_condition(std::size_t limit) {
        return dice_.one_of<std::string>(
            {fmt::format("size(xs) > {}", limit), fmt::format("contains(xs, {})", limit),
             fmt::format("any(v in xs, v < {})", limit),
             fmt::format("count(v in ks, contains(xs, v)) == {}", limit),
             fmt::format("since(at) > {}", limit), "all(v in xs, v == n)", "(size(xs) > 0 and xs[0] == n)",
             "m == 'calm'", "m == 'angry'", "ks[n] == 'calm'", "ks[n] == 'angry'"});
    }

    std::string transition(std::size_t source) {
        std::string text =
            timeless_
                ? dice_.one_of({"", "", "", "on: e, ", "on: f, ", "immediate: true, "})
                : dice_.one_of({"", "", "on: e, ", "on: f, ", "on: [e, f], ", "on: done, ", "on: failed, ",
                                "immediate: true, ", "after: 0.25, ", "after: 0.5, ", "every: 0.5, "});
        if (text.empty() || text.starts_with("immediate") || dice_.chance(0.3))
            text += fmt::format("when: \"{}\", ",
                                text == "on: e, " && dice_.chance(0.5) ? "event.k > 0" : condition());
        const std::size_t sibling = dice_.pick(nodes_[nodes_[source].parent].children);
        const std::size_t any = dice_.between(1, nodes_.size() - 1);
        const bool continues = (with_data_ || with_waits_) && text.starts_with("on") && dice_.chance(0.3);
        text += continues
                    ? "continue: true, "
                    : dice_.one_of<std::string>(
                          {fmt::format("to: s{}, ", sibling), fmt::format("to: s{}, ", sibling),
                           fmt::format("to: s{}, ", sibling), fmt::format("to: s{}, ", any),
                           fmt::format("to: s{}, internal: true, ", any), fmt::format("push: s{}, ", sibling),
                           dice_.one_of({"pop: true, ", "back: true, "}), ""});
        if (dice_.chance(0.1)) text += "force: true, ";
        if (!timeless_ && dice_.chance(0.1)) text += dice_.one_of({"once: true, ", "cooldown: 1, "});
        return text + fmt::format("do: [\"emit seen(line = {})\", {}]", lines_.size() + 1, statement());
    }

    property::Dice dice_;
    bool timeless_;
    bool with_data_;
    bool with_waits_;
    std::vector<Node> nodes_;
    std::vector<std::string> lines_;
};

}  // namespace formic::testing
