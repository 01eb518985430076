#include "tools/equivalence/meanings.hpp"

#include <algorithm>
#include <bit>
#include <unordered_map>

#include <fmt/format.h>

#include "formats/yaml/yaml_writer.hpp"

namespace formic::equivalence {
namespace {

using runtime::NodeId;
using runtime::Op;

std::string value_key(const Value& value) {
    return fmt::format("{}:{}", name_of(value.type()), fmt::join(value.bits(), ","));
}

// The length keeps a name from running into what follows it.
std::string text_key(std::string_view text) {
    return fmt::format("{}:{}", text.size(), text);
}

std::string shape_key(const CollectionShape& shape) {
    return fmt::format("{}{}", shape.spell(), static_cast<int>(shape.when_full));
}

std::string contents_key(const std::optional<runtime::Variable::Stored>& stored) {
    if (!stored) return {};
    const Collection contents = Collection::reading(stored->shape, stored->initial.data());
    std::string key = "[";
    for (std::uint32_t i = 0; i < contents.size(); ++i)
        key += fmt::format("{}={} ", value_key(contents.element(i)), value_key(contents.item(i)));
    return key + ']';
}

std::string enum_key(const SharedEnumeration& enumeration) {
    return enumeration ? text_key(fmt::to_string(fmt::join(enumeration->values, "\n"))) : "";
}

bool is_commutative(Op op) {
    constexpr std::array commutative{Op::Add,         Op::Multiply, Op::Equal,       Op::NotEqual,
                                     Op::IntAdd,      Op::IntMin,   Op::IntMultiply, Op::IntEqual,
                                     Op::IntNotEqual, Op::IntMax,   Op::And,         Op::Or};
    return std::ranges::find(commutative, op) != commutative.end();
}

bool overlap(const std::set<std::string>& a, const std::set<std::string>& b) {
    return std::ranges::any_of(a, [&](const std::string& name) { return b.contains(name); });
}

/// Writes out one piece of compiled code, with names in place of the program's own numbers.
class MeaningWriter {
public:
    MeaningWriter(const Instrumented& behavior, std::map<std::string, std::size_t>& terms)
        : behavior_(behavior), program_(behavior.catalogue), terms_(terms) {}

    Meaning of(const runtime::Transition& holder) && {
        if (holder.guard) {
            add(holder.guard->prelude);
            add_nodes({holder.guard->value});
        }
        add(holder.actions);
        const auto* const call =
            holder.actions.size() == 1 ? std::get_if<runtime::CallHost>(&holder.actions[0].action) : nullptr;
        meaning_.is_fixed_call = call != nullptr && call->callee == runtime::CallHost::Callee::Host &&
                                 std::ranges::all_of(call->arguments, [&](NodeId id) {
                                     return program_.nodes[id].op == Op::Constant;
                                 });
        return std::move(meaning_);
    }

private:
    std::size_t number_of(std::string term) {
        return terms_.try_emplace(std::move(term), terms_.size()).first->second;
    }

    // A renamed behaviour is still itself.
    [[nodiscard]] std::string behavior_key(const std::string& name) const {
        return name == program_.name ? "own" : text_key(name);
    }

    [[nodiscard]] std::string remote_key(std::uint32_t index) const {
        const runtime::Remote& remote = program_.remotes[index];
        return behavior_key(remote.behavior) + text_key(remote.variable) + value_key(remote.initial) +
               contents_key(remote.collection) +
               (remote.of_resource == runtime::Remote::OfResource::Holders ? " holders" : "");
    }

    // Its own agents are sensed by its own `position`.
    [[nodiscard]] std::string kind_key(std::uint32_t index) const {
        const runtime::AskedKind& kind = program_.kinds_asked[index];
        const runtime::ProgramData& original = runtime::ProgramData::of(behavior_.original);
        std::string key = behavior_key(kind.behavior);
        if (!original.is_a(kind.behavior)) return key;
        return key + " too " +
               text_key(kind.position && original.position ? original.variables[*original.position].name
                                                           : "");
    }

    std::string subject_of(const runtime::Node& node) {
        if (node.op == Op::Variable) {
            const runtime::Variable& variable = program_.variables[node.index];
            meaning_.reads.insert(variable.name);
            return text_key(variable.name) + std::string(name_of(variable.type()));
        }
        if (node.op == Op::EventField) {
            const runtime::Field& field = program_.event_fields[node.index];
            return text_key(field.name) + value_key(field.initial);
        }
        if (node.op == Op::IsOfKind) return kind_key(node.index);
        if (node.op != Op::Remote) return std::to_string(node.index);
        meaning_.opaque = true;  // The other agent may be this one.
        return remote_key(node.index);
    }

    std::size_t term(NodeId id) {
        if (const auto known = known_.find(id); known != known_.end()) return known->second;
        const runtime::Node& node = program_.nodes[id];
        std::vector<std::size_t> operands(runtime::operand_count(node.op));
        for (std::size_t i = 0; i < operands.size(); ++i) operands[i] = term(node.operands[i]);
        if (is_commutative(node.op)) std::ranges::sort(operands);
        return known_[id] = number_of(fmt::format("{} {} {} {}", static_cast<int>(node.op), node.word,
                                                  subject_of(node), fmt::join(operands, ",")));
    }

    void add_nodes(const std::vector<NodeId>& nodes) {
        for (const NodeId node : nodes) meaning_.key += fmt::format(" {}", term(node));
    }

    void add(const runtime::Code& code) {
        for (const runtime::Step& step : code) {
            meaning_.key += fmt::format("({} ", step.action.index());
            std::visit([&](const auto& action) { this->add(action); }, step.action);
            meaning_.key += ')';
        }
    }

    void add(const runtime::Assign& assign) {
        for (const auto [place, value] : assign.stores) {
            const runtime::Node& node = program_.nodes[place];
            if (node.op == Op::Variable) meaning_.writes.insert(program_.variables[node.index].name);
            add_nodes({place, value});
        }
    }

    void add(const runtime::Branch& branch) {
        add_nodes({branch.condition});
        add(branch.then);
        meaning_.key += " else";
        add(branch.otherwise);
    }

    void add(const runtime::CallHost& call) {
        using Callee = runtime::CallHost::Callee;
        meaning_.key += fmt::format("{} {} ", static_cast<int>(call.callee), call.result);
        meaning_.opaque = meaning_.opaque || call.callee != Callee::Calculation;
        if (call.callee == Callee::Host) {
            const runtime::HostDeclaration& function = program_.host[call.function];
            meaning_.key += text_key(function.name);
            for (const Type type : function.arguments) meaning_.key += name_of(type);
            if (function.result) meaning_.key += fmt::format(">{}", name_of(*function.result));
            if (function.result_shape) meaning_.key += shape_key(*function.result_shape);
            meaning_.key += enum_key(function.result_enumeration);
        } else if (call.callee == Callee::Calculation) {
            meaning_.key += fmt::format("{} {}", call.function, number_of(calculations_text()));
        } else {
            meaning_.key += kind_key(call.function);
        }
        add_nodes(call.arguments);
    }

    void add(const runtime::Post& post) {
        const runtime::Effect& effect = program_.effects[post.effect];
        meaning_.key += fmt::format("{} {} {} {} {}", static_cast<int>(effect.kind), key_of(effect.event),
                                    behavior_key(effect.behavior), effect.label.id, effect.delayed);
        if (program_.exact_mail && effect.kind == runtime::Effect::Kind::Send) meaning_.key += " exact";
        meaning_.cancels = meaning_.cancels || effect.kind == runtime::Effect::Kind::Cancel;
        meaning_.writes.insert("the order of effects");
        if (effect.delayed) {
            const runtime::Node& delay = program_.nodes[post.arguments.rbegin()[effect.keyed ? 1 : 0]];
            if (delay.op == Op::Constant) meaning_.delay = std::bit_cast<float>(delay.index);
        }
        for (const auto& [name, shape, key_enumeration, enumeration] : effect.collections)
            meaning_.key += text_key(name) + shape_key(shape);
        for (const std::uint32_t local : post.collections) meaning_.key += fmt::format(" local {}", local);
        add_nodes(post.arguments);
    }

    void add(const runtime::CollectionPlace& place) {
        using Kind = runtime::CollectionPlace::Kind;
        meaning_.key += fmt::format(" {} {} ", static_cast<int>(place.kind), shape_key(place.shape));
        if (place.kind == Kind::Variable) {
            const runtime::Variable& variable = program_.variables[place.index];
            meaning_.reads.insert(variable.name);
            meaning_.key += text_key(variable.name);
            // Params that are not declared alike have their defaults.
            if (variable.role == Role::Param) meaning_.key += contents_key(variable.collection);
        } else if (place.kind == Kind::Remote) {
            meaning_.opaque = true;
            meaning_.key += remote_key(place.index);
        } else {
            meaning_.key += std::to_string(place.index);
        }
        add_nodes(place.owner);
    }

    void add(const runtime::Access& access) {
        meaning_.key += fmt::format("{} {}", static_cast<int>(access.operation), access.result);
        add(access.place);
        if (access.source) add(*access.source);
        if (access.changes() && access.place.kind == runtime::CollectionPlace::Kind::Variable)
            meaning_.writes.insert(program_.variables[access.place.index].name);
        add_nodes(access.arguments);
    }

    void add(const runtime::Loop& loop) {
        using Kind = runtime::Set::Kind;
        const runtime::Set& set = loop.set;
        meaning_.key += fmt::format("{} {} {} {} ", static_cast<int>(set.kind),
                                    static_cast<int>(loop.reduction), loop.element, loop.result);
        if (set.kind == Kind::Near || set.kind == Kind::Agents) {
            meaning_.opaque = true;
            meaning_.key += kind_key(set.asked);
        }
        if (set.place) add(*set.place);
        add_nodes(set.arguments);
        meaning_.key += " do";
        add(loop.body);
        add_nodes(loop.values);
    }

    // All the fuzzy systems and networks, and if one is in a file, all the files that it could be.
    [[nodiscard]] std::string calculations_text() const {
        const model::Behavior& declared = behavior_.declarations;
        std::string text = formats::write_yaml({.fuzzy = declared.fuzzy, .networks = declared.networks});
        const auto in_file = [](const auto& calculation) { return calculation.file.has_value(); };
        if (std::ranges::none_of(declared.fuzzy, in_file) && std::ranges::none_of(declared.networks, in_file))
            return text;
        const runtime::Origin& origin = runtime::ProgramData::of(behavior_.original).origin;
        for (const auto& file : std::span(origin.files).subspan(origin.given))
            text += text_key(file.source->text());
        return text + (declared.tuned ? declared.tuned->value : "");
    }

    const Instrumented& behavior_;
    const runtime::ProgramData& program_;
    std::map<std::string, std::size_t>& terms_;
    std::unordered_map<NodeId, std::size_t> known_;
    Meaning meaning_;
};

}  // namespace

std::string key_of(const runtime::Event& event) {
    std::string key = text_key(event.name);
    for (const runtime::Field& field : event.fields)
        key += " " + text_key(field.name) + value_key(field.initial);
    return key;
}

std::vector<Meaning> meanings_of(const Instrumented& behavior, std::map<std::string, std::size_t>& terms) {
    std::vector<Meaning> meanings;
    for (const runtime::Transition& holder : behavior.catalogue.transitions)
        meanings.push_back(MeaningWriter(behavior, terms).of(holder));
    return meanings;
}

std::vector<Meaning> meanings_of_initial(const Instrumented& behavior,
                                         std::map<std::string, std::size_t>& terms) {
    std::vector<Meaning> meanings;
    for (const runtime::Initializer& initializer : behavior.catalogue.initializers)
        meanings.push_back(MeaningWriter(behavior, terms).of({.actions = initializer.code}));
    return meanings;
}

std::string default_key(const runtime::Variable& variable) {
    return value_key(variable.initial) + contents_key(variable.collection);
}

ActionTable::ActionTable() {
    for (const char* ending : {"(finishes)", "(faults)"})
        add({.meaning = {.key = ending, .opaque = true}, .name = ending});
}

ActionId ActionTable::add(Action action) {
    const auto [known, is_new] = by_key_.try_emplace(action.meaning.key, actions_.size());
    if (!is_new) return known->second;
    while (!names_.insert(action.name).second) action.name += " (another)";
    actions_.push_back(std::move(action));
    return known->second;
}

bool ActionTable::commute(ActionId a, ActionId b) const {
    const Meaning& first = actions_[a].meaning;
    const Meaning& second = actions_[b].meaning;
    return a != b && !first.opaque && !second.opaque && !overlap(first.writes, second.writes) &&
           !overlap(first.writes, second.reads) && !overlap(second.writes, first.reads);
}

// This keeps the list the least, by ids, of those that it could be turned into.
void ActionTable::append(Actions& actions, ActionId id) const {
    if (actions.size() >= most_sorted) return actions.push_back(id);
    auto place = actions.end();
    for (auto next = place; next != actions.begin() && commute(*(next - 1), id);) {
        if (*--next > id) place = next;
    }
    actions.insert(place, id);
}

Actions ActionTable::joined(Actions first, const Actions& second) const {
    if (first.empty()) return second;
    for (const ActionId id : second) append(first, id);
    return first;
}

std::string ActionTable::name_of(const Actions& actions) const {
    std::string name;
    for (const ActionId id : actions) name += (name.empty() ? "" : "; ") + actions_[id].name;
    return name.empty() ? "(nothing)" : name;
}

}  // namespace formic::equivalence
