#include "saving/sketch.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>

namespace formic::testing {
namespace {

constexpr std::array leaf_kinds{"do", "do", "do", "task", "task", "wait", "check", "wait_for"};
constexpr std::array list_kinds{"sequence", "sequence",    "sequence", "selector",
                                "parallel", "round_robin", "random",   "reactive_sequence"};
constexpr std::array decorator_kinds{"invert", "succeed", "timeout", "repeat",
                                     "claim",  "claim",   "guard",   "guard"};
constexpr std::array data_types{"int", "float", "bool"};

bool holds_list(const std::string& kind) {
    return std::ranges::find(list_kinds, kind) != list_kinds.end();
}

const char* option_of(const std::string& kind) {
    if (kind == "sequence" || kind == "selector") return ", memory: true";
    if (kind == "random") return ", fall_through: true";
    return kind == "parallel" ? ", needs: first" : "";
}

template <class Node>
void gather(Node& node, std::vector<Node*>& all) {
    all.push_back(&node);
    for (Node& child : node.children) gather(child, all);
}

template <class Node>
std::vector<Node*> all_within(Node& node) {
    std::vector<Node*> all;
    gather(node, all);
    return all;
}

}  // namespace

Sketch::Sketch(std::uint32_t seed, bool has_ids) : random_(seed), has_ids_(has_ids) {
    root_ = {.number = next_number_++, .children = {new_place(2), new_place(2)}};
    for (int i = 0; i < 4; ++i) edit_data();
    edit();
}

Sketch::TreeStep Sketch::new_step(int depth) {
    TreeStep step{.number = next_number_++, .setting = 1 + roll(4)};
    if (depth == 0 || roll(3) == 0) {
        step.kind = leaf_kinds[roll(leaf_kinds.size())];
        return step;
    }
    const bool is_list = roll(4) > 0;
    step.kind = is_list ? list_kinds[roll(list_kinds.size())] : decorator_kinds[roll(decorator_kinds.size())];
    for (int left = is_list ? 2 + roll(3) : 1; left > 0; --left) step.children.push_back(new_step(depth - 1));
    return step;
}

Sketch::Place Sketch::new_place(int depth) {
    Place place{.number = next_number_++};
    const bool has_tree = depth == 0 || roll(2) == 0;
    if (has_tree) place.tree = {{next_number_++, "sequence", 1, {new_step(0), new_step(2), new_step(2)}}};
    place.parallel = !has_tree && roll(3) == 0;
    for (int left = depth == 0 ? 0 : has_tree ? roll(2) : 2; left > 0; --left)
        place.children.push_back(new_place(depth - 1));
    return place;
}

void Sketch::edit() {
    const std::vector<Place*> places = all_within(root_);
    const int what = roll(6);
    for (Place* const place : places) {
        if (what > 1 && !place->tree.empty()) edit_tree(place->tree[0]);
    }
    if (what == 0) edit_places();
    if (what == 1) edit_data();
    claimed_.clear();
    for (const Place* const place : all_within(root_)) {
        if (place->tree.empty()) continue;
        note_repeated(place->tree[0], false);
        note_claimed(place->tree[0], false);
    }
}

void Sketch::edit_tree(TreeStep& root) {
    const std::vector<TreeStep*> all = all_within(root);
    TreeStep& step = *all[roll(all.size())];
    std::vector<TreeStep>& list = step.children;
    if (!holds_list(step.kind)) {
        step.setting = 1 + roll(4);
        if (roll(3) == 0) step = {next_number_++, decorator_kinds[roll(decorator_kinds.size())], 3, {step}};
        return;
    }
    const auto chosen = list.begin() + roll(list.size());
    switch (roll(8)) {
    case 5: step.setting = 1 + roll(4); break;
    case 6: *chosen = {next_number_++, roll(2) == 0 ? "claim" : "guard", 3, {*chosen}}; break;
    case 4:
        if (const TreeStep merged = *chosen; !merged.children.empty())
            list.insert(list.erase(chosen), merged.children.begin(), merged.children.end());
        break;
    case 0: list.insert(chosen + roll(2), new_step(1)); break;
    case 1: std::swap(*chosen, list[roll(list.size())]); break;
    case 2: *chosen = new_step(1); break;
    case 3: *chosen = {next_number_++, "sequence", 1, {*chosen, new_step(0)}}; break;
    default:
        if (list.size() > 1) list.erase(chosen);
    }
}

void Sketch::edit_places() {
    std::vector<Place*> all = all_within(root_);
    Place& place = *all[roll(all.size())];
    if (place.children.empty()) return place.children.push_back(new_place(0));
    const auto chosen = place.children.begin() + roll(place.children.size());
    switch (roll(5)) {
    case 0: place.children.insert(chosen, new_place(1)); break;
    case 1: *chosen = new_place(1); break;
    case 2: *chosen = {.number = next_number_++, .children = {*chosen}}; break;
    case 3: place.parallel = place.tree.empty() && !place.parallel; break;
    default:
        Place moved = *chosen;
        place.children.erase(chosen);
        all = all_within(root_);
        all[roll(all.size())]->children.push_back(std::move(moved));
    }
}

void Sketch::edit_data() {
    if (data_.size() < 4) data_.push_back({next_number_++, roll(2) == 0, data_types[roll(2)], roll(9)});
    const auto chosen = data_.begin() + roll(data_.size());
    switch (roll(5)) {
    case 0: data_.erase(chosen); break;
    case 1: chosen->is_param = !chosen->is_param; break;
    case 2: chosen->initial = roll(9); break;
    default: chosen->type = data_types[roll(data_types.size())];
    }
}

void Sketch::note_repeated(const TreeStep& step, bool is_below_one) {
    if (is_below_one) repeated_.insert(step.number);
    for (const TreeStep& child : step.children)
        note_repeated(child, is_below_one || step.kind == "repeat" || step.kind == "reactive_sequence");
}

void Sketch::note_claimed(const TreeStep& step, bool is_below_one) {
    if (is_below_one) claimed_.insert(step.number);
    for (const TreeStep& child : step.children) note_claimed(child, is_below_one || step.kind == "claim");
}

bool Sketch::has_state(int state) const {
    std::vector<const Place*> left{&root_};
    while (!left.empty() && left.back()->number != state) {
        const Place& place = *left.back();
        left.pop_back();
        for (const Place& child : place.children) left.push_back(&child);
    }
    return !left.empty();
}

std::vector<std::string> Sketch::variables() const {
    std::vector<std::string> names;
    names.reserve(data_.size());
    for (const Datum& datum : data_) names.push_back(fmt::format("v{}", datum.number));
    return names;
}

std::string Sketch::write(const TreeStep& step, int state) const {
    std::string content;
    for (const TreeStep& child : step.children)
        content += (content.empty() ? "" : ", ") + write(child, state);
    if (holds_list(step.kind)) content = '[' + content + ']';
    if (step.kind == "do")
        content = fmt::format("\"stepped({}, {}); spent += {}\"", state, step.number, step.setting);
    if (step.kind == "task") content = fmt::format("\"work({}, {}, {})\"", state, step.number, step.setting);
    if (step.kind == "wait") content = fmt::format("{}s", step.setting);
    if (step.kind == "check") content = fmt::format("random() < 0.{}", 5 + step.setting);
    if (step.kind == "timeout") content += fmt::format(", after: {}s", 2 * step.setting);
    if (step.kind == "repeat") content += fmt::format(", times: {}", step.setting);
    if (step.kind == "wait_for") content = "ping";
    if (step.kind == "task" && !has_ids_) content += ", finally: cleaned_up()";
    if (step.kind == "claim") content += fmt::format(", of: keeper.pool, patience: {}s", 2 * step.setting);
    if (step.setting % 2 == 0) content += option_of(step.kind);
    if (step.kind == "guard" && has_ids_)
        content =
            fmt::format("[{{do: opened({0}), id: o{0}}}, {1}], finally: closed({0})", step.number, content);
    if (step.kind == "guard" && !has_ids_) content = '[' + content + ']';
    return fmt::format("{{{}: {}{}}}", step.kind == "guard" ? "sequence" : step.kind, content,
                       has_ids_ ? fmt::format(", id: n{}", step.number) : "");
}

std::string Sketch::write(const Place& place) const {
    std::string text = fmt::format("enter: entered({0}), exit: exited({0})", place.number);
    std::string children;
    std::string machines;
    std::string moves;
    for (const Place& child : place.children) {
        children += fmt::format("s{}: {{{}}}, ", child.number, write(child));
        machines += fmt::format(", {{timeout: {{machine: s{}}}, after: 6s}}", child.number);
        moves += fmt::format(
            "{{when: random() < 0.03, to: s{0}, internal: true}}, {{when: random() < 0.02, push: s{0}}}, ",
            child.number);
    }
    if (!children.empty()) text += ", states: {" + children + '}';
    if (place.parallel && !children.empty()) return text + ", parallel: true";
    if (place.tree.empty()) return text + ", transitions: [" + moves + ']';
    return text + fmt::format(
                      ", tree: {{sequence: [{0}{1}]}}, on: {{done: {{do: tree_ended({2})}}, failed: {{do: "
                      "tree_ended({2})}}}}",
                      write(place.tree[0], place.number), machines, place.number);
}

std::string Sketch::yaml() const {
    std::array<std::string, 2> sections{"spent: 0, keeper: agent<sketch>, ", ""};
    for (const Datum& datum : data_) {
        const std::string initial =
            datum.type == "bool" ? "true"
                                 : fmt::format("{}{}", datum.initial, datum.type == "float" ? ".5" : "");
        sections[datum.is_param ? 1 : 0] +=
            fmt::format("v{}: {{type: {}, default: {}}}, ", datum.number, datum.type, initial);
    }
    return fmt::format(
        "{{behavior: sketch, stack_limit: 1000, vars: {{{}}}, params: {{{}}}, resources: {{pool: {}}},\n"
        "events: {{ping: }},\n"
        "host: {{entered: {{action: [int]}}, exited: {{action: [int]}}, tree_ended: {{action: [int]}},\n"
        "opened: {{action: [int]}}, closed: {{action: [int]}}, cleaned_up: {{action: []}},\n"
        "stepped: {{action: [int, int]}}, work: {{task: [int, int, int]}}}},\n{}}}\n",
        sections[0], sections[1], pool, write(root_));
}

}  // namespace formic::testing
