#include "tools/disassembler/code_listing.hpp"

#include <array>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include <fmt/format.h>

#include "base/effect_kinds.hpp"

namespace formic::disassembler {
namespace {

using runtime::NodeId;
using runtime::Op;

// In the order of their enums.
// clang-format off
constexpr auto op_names = std::to_array<std::string_view>({
    "constant", "variable", "local", "dt", "self.row", "self.generation", "leader", "slot_from_one",
    "member_count", "cell", "in_state", "seconds_since", "since_ready", "now", "event.name", "event.sender",
    "event",
    "negate", "abs", "sqrt", "floor", "ceil", "round", "sin", "cos", "exp", "log", "to_int", "to_float", "not",
    "add", "subtract", "multiply", "divide", "remainder", "min", "max", "atan2", "pow",
    "less", "less_equal", "equal", "not_equal",
    "int_add", "int_subtract", "int_multiply", "int_divide", "int_remainder", "int_min", "int_max",
    "int_less", "int_less_equal", "int_equal", "int_not_equal",
    "and", "or", "random", "seconds", "alive", "is_of_kind", "remote", "moved_moment", "select"});
// clang-format on
static_assert(op_names.size() == static_cast<std::size_t>(Op::Select) + 1);

constexpr auto reduction_names = std::to_array<std::string_view>(
    {"none", "any", "int_sum", "int_min", "int_max", "int_best", "sum", "average", "min", "max", "best"});
static_assert(reduction_names.size() == static_cast<std::size_t>(runtime::Reduction::Best) + 1);

constexpr auto access_names = std::to_array<std::string_view>(
    {"size", "contains", "read", "write", "append", "remove_at", "remove", "clear", "copy"});
static_assert(access_names.size() == static_cast<std::size_t>(runtime::Access::Operation::Copy) + 1);

/// One word of a value: `hp`, `position.y` or `target.row`.
std::string spell_word(std::string_view name, Type type, std::uint8_t word) {
    if (words_in(type) == 1) return std::string(name);
    if (type == Type::Agent) return fmt::format("{}.{}", name, word == 0 ? "row" : "generation");
    if (type == Type::Moment) return fmt::format("{}.{}", name, word == 0 ? "low" : "high");
    return fmt::format("{}.{}", name, "xyz"[word]);
}

class CodeListing {
public:
    explicit CodeListing(Listing& listing) : listing_(listing), program_(listing.program()) {}

    void write(const runtime::Code& code, std::size_t depth) {
        for (const runtime::Step& step : code) {
            computed_.clear();
            std::visit([&](const auto& action) { write_step(action, depth); }, step.action);
        }
        computed_.clear();
    }

    /// Writes the lines that compute these, and gives their names with commas between.
    std::string values(std::span<const NodeId> nodes, std::size_t depth) {
        std::vector<std::string> names;
        for (const NodeId node : nodes) {
            compute(node, depth);
            names.push_back(operand(node));
        }
        return fmt::to_string(fmt::join(names, ", "));
    }

private:
    void write_step(const runtime::Assign& assign, std::size_t depth) {
        std::vector<std::string> stores;
        for (const runtime::Store& store : assign.stores) {
            const runtime::Node& place = program_.nodes[store.place];
            const bool is_int =
                place.op == Op::Variable && program_.variables[place.index].type() == Type::Int;
            compute(store.value, depth);
            stores.push_back(operand(store.place) + " = " + operand(store.value, is_int));
        }
        listing_.line(depth, fmt::format("store {}", fmt::join(stores, ", ")));
    }

    void write_step(const runtime::Branch& branch, std::size_t depth) {
        listing_.line(depth, "if " + values({&branch.condition, 1}, depth));
        write(branch.then, depth + 1);
        if (!branch.otherwise.empty()) listing_.line(depth, "else");
        write(branch.otherwise, depth + 1);
    }

    void write_step(const runtime::CallHost& call, std::size_t depth) {
        using enum runtime::CallHost::Callee;
        std::string callee;
        bool has_result = true;
        switch (call.callee) {
        case Host:
            callee = spell_name(program_.host[call.function].name);
            has_result = program_.host[call.function].result.has_value();
            break;
        case Nearest: callee = "@nearest " + kind(call.function); break;
        case CountNear: callee = "@count_near " + kind(call.function); break;
        case Calculation: callee = fmt::format("@calculation{}", call.function); break;
        case Hook:
            callee = fmt::format("@hook{}", call.function);
            has_result = program_.script->hooks[call.function].result.has_value();
            break;
        }
        std::string text = fmt::format("call {}({})", callee, values(call.arguments, depth));
        const bool gives_list = call.callee == Host && program_.host[call.function].result_shape;
        if (has_result) text += fmt::format(" -> @{}{}", gives_list ? "collection" : "local", call.result);
        listing_.line(depth, text);
    }

    void write_step(const runtime::Post& post, std::size_t depth) {
        const runtime::Effect& effect = program_.effects[post.effect];
        std::string text = fmt::format("post {}", info_of(effect.kind).name);
        if (!effect.behavior.empty()) text += " " + spell_name(effect.behavior);
        if (!effect.event.name.empty()) text += " " + spell_name(effect.event.name);
        text += fmt::format("({})", values(post.arguments, depth));
        for (const std::uint32_t local : post.collections) text += fmt::format(", @collection{}", local);
        for (const std::uint32_t cooldown : effect.cooldowns) text += fmt::format(", cooldown{}", cooldown);
        for (const std::uint32_t bookmark : effect.bookmarks) text += fmt::format(", memory{}", bookmark);
        if (effect.delayed) text += ", delayed";
        if (effect.keyed) text += ", keyed";
        if (effect.label != Symbol()) text += ", label " + listing_.constant(effect.label.id, true);
        listing_.line(depth, text);
    }

    void write_step(const runtime::Access& access, std::size_t depth) {
        std::string text = fmt::format("{} {}", access_names[static_cast<std::size_t>(access.operation)],
                                       place(access.place, depth));
        if (access.source) text += " from " + place(*access.source, depth);
        if (!access.arguments.empty()) text += fmt::format("({})", values(access.arguments, depth));
        if (access.result_type()) text += fmt::format(" -> @local{}", access.result);
        listing_.line(depth, text);
    }

    void write_step(const runtime::Loop& loop, std::size_t depth) {
        const bool reduces = loop.reduction != runtime::Reduction::None;
        std::string text = fmt::format("for @local{} in {}", loop.element, set(loop.set, depth));
        if (reduces)
            text += fmt::format(", {} -> @local{}", reduction_names[static_cast<std::size_t>(loop.reduction)],
                                loop.result);
        listing_.line(depth, text);
        write(loop.body, depth + 1);
        if (reduces) listing_.line(depth + 1, "yield " + values(loop.values, depth + 1));
    }

    [[nodiscard]] std::string kind(std::uint32_t asked) const {
        return spell_name(program_.kinds_asked[asked].behavior);
    }

    std::string place(const runtime::CollectionPlace& place, std::size_t depth) {
        using enum runtime::CollectionPlace::Kind;
        if (place.kind == Variable) return spell_name(program_.variables[place.index].name);
        if (place.kind == Local) return fmt::format("@collection{}", place.index);
        const runtime::Remote& remote = program_.remotes[place.index];
        return fmt::format("({}.{} of {})", spell_name(remote.behavior), spell_name(remote.variable),
                           values(place.owner, depth));
    }

    std::string set(const runtime::Set& set, std::size_t depth) {
        using enum runtime::Set::Kind;
        if (set.place) return place(*set.place, depth);
        if (set.kind == Members) return "@members";
        if (set.kind == Agents) return "@agents " + kind(set.asked);
        return fmt::format("{}({})", set.kind == Near ? "@near " + kind(set.asked) : "@range",
                           values(set.arguments, depth));
    }

    [[nodiscard]] bool is_ready(NodeId id) const {
        return operand_count(program_.nodes[id].op) == 0 || computed_.contains(id);
    }

    // A run of assignments can make a chain of any length, so this does not recurse.
    void compute(NodeId root, std::size_t depth) {
        std::vector<NodeId> pending{root};
        while (!pending.empty()) {
            const NodeId id = pending.back();
            if (is_ready(id)) {
                pending.pop_back();
                continue;
            }
            const runtime::Node& node = program_.nodes[id];
            for (std::uint32_t i = operand_count(node.op); i-- > 0;) {
                if (!is_ready(node.operands[i])) pending.push_back(node.operands[i]);
            }
            if (pending.back() != id) continue;
            listing_.line(depth, fmt::format("%{} = {}", next_number_, operation(node)));
            computed_.emplace(id, next_number_++);
        }
    }

    [[nodiscard]] std::string operation(const runtime::Node& node) const {
        std::string text(op_names[static_cast<std::size_t>(node.op)]);
        const bool takes_ints = text.starts_with("int_") || node.op == Op::ToFloat;
        if (node.op == Op::Remote) {
            const runtime::Remote& remote = program_.remotes[node.index];
            if (remote.of_resource == runtime::Remote::OfResource::Holders) text += " holders of";
            text += fmt::format(" {}.{} of", spell_name(remote.behavior),
                                spell_word(spell_name(remote.variable), remote.initial.type(), node.word));
        }
        if (node.op == Op::IsOfKind) text += " " + kind(node.index);
        if (node.op == Op::MovedMoment) text = spell_word(text, Type::Moment, node.word);
        for (std::uint32_t i = 0; i < operand_count(node.op); ++i)
            text += (i == 0 ? " " : ", ") + operand(node.operands[i], takes_ints);
        return text;
    }

    [[nodiscard]] std::string operand(NodeId id, bool expect_int = false) const {
        const runtime::Node& node = program_.nodes[id];
        if (operand_count(node.op) > 0) return fmt::format("%{}", computed_.at(id));
        std::string name = fmt::format("@{}", op_names[static_cast<std::size_t>(node.op)]);
        switch (node.op) {
        case Op::Constant: return listing_.constant(node.index, expect_int);
        case Op::Variable: {
            const runtime::Variable& variable = program_.variables[node.index];
            return spell_word(spell_name(variable.name), variable.type(), node.word);
        }
        case Op::EventField: {
            const runtime::Field& field = program_.event_fields[node.index];
            return spell_word(name + "." + spell_name(field.name), field.initial.type(), node.word);
        }
        case Op::Local:
        case Op::Cell: return name + std::to_string(node.index);
        case Op::Now: return spell_word(name, Type::Moment, node.word);
        case Op::Leader:
        case Op::EventSender: return spell_word(name, Type::Agent, node.word);
        case Op::InState:
            return fmt::format("{}({})", name, listing_.state(static_cast<runtime::StateIndex>(node.index)));
        case Op::SinceReady: return fmt::format("{}(cooldown{})", name, node.index);
        case Op::SecondsSince: return fmt::format("{}(clock{})", name, node.index);
        default: return name;
        }
    }

    Listing& listing_;
    const runtime::ProgramData& program_;
    std::map<NodeId, std::size_t> computed_;  // In the current step: each computes its nodes afresh.
    std::size_t next_number_ = 0;
};

}  // namespace

void list_code(Listing& listing, std::size_t depth, std::string_view title, const runtime::Code& code) {
    if (code.empty()) return;
    listing.line(depth, fmt::format("{}:", title));
    CodeListing(listing).write(code, depth + 1);
}

void list_code(Listing& listing, std::size_t depth, std::string_view title, const runtime::Computed& code) {
    CodeListing lines(listing);
    if (code.prelude.empty() && operand_count(listing.program().nodes[code.value].op) == 0) {
        listing.line(depth, fmt::format("{}: {}", title, lines.values({&code.value, 1}, depth)));
        return;
    }
    listing.line(depth, fmt::format("{}:", title));
    lines.write(code.prelude, depth + 1);
    listing.line(depth + 1, "yield " + lines.values({&code.value, 1}, depth + 1));
}

}  // namespace formic::disassembler
