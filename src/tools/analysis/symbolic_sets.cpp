// Lists, maps and loops. A size is followed through code; of the items, only whether they have changed.
#include <array>
#include <utility>

#include <fmt/format.h>

#include "tools/analysis/symbolic.hpp"

namespace formic::analysis {
namespace {

using Operation = runtime::Access::Operation;
using PlaceKind = runtime::CollectionPlace::Kind;
using runtime::Reduction;

constexpr Quantity::Source entangled = Quantity::Source::Entangled;

Op reader_of(const runtime::CollectionPlace& place) {
    return place.kind == PlaceKind::Local ? Op::Local : Op::Variable;
}

}  // namespace

Symbolic::Contents Symbolic::unknown_contents(const std::string& key, const std::string& name,
                                              const CollectionShape& shape) {
    const auto leaf = [&](std::string_view part, Quantity quantity) {
        return terms_.word_of(
            declare(key.empty() ? "" : fmt::format("{} of {}", part, key), std::move(quantity)));
    };
    return {leaf("size", {.name = name.empty() ? "" : fmt::format("size({})", name),
                          .initial = 0,
                          .source = entangled,
                          .min = 0,
                          .max = shape.capacity}),
            leaf("contents", {.initial = 0, .source = entangled})};
}

void Symbolic::keep_contents(Op owner, std::uint32_t index, Contents contents, Memory& memory) {
    memory.stored[{owner, index, Memory::size_word}] = contents.size;
    memory.stored[{owner, index, Memory::contents_word}] = contents.identity;
}

Symbolic::Contents Symbolic::contents_of(const runtime::CollectionPlace& place, Occasion occasion,
                                         const Memory& memory) {
    if (place.kind != PlaceKind::Remote) {
        return {load({reader_of(place), place.index, Memory::size_word}, memory),
                load({reader_of(place), place.index, Memory::contents_word}, memory)};
    }
    const std::vector<Term> owner = evaluate(place.owner, occasion, memory);
    const runtime::Remote& remote = program_.remotes[place.index];
    return unknown_contents(
        fmt::format("remote {} {} {}", fmt::join(owner, " "), remote.behavior, remote.variable),
        fmt::format("{}.{}", name_of_agent(owner[1]), remote.variable), place.shape);
}

std::string Symbolic::name_of_place(const runtime::CollectionPlace& place) const {
    if (place.kind == PlaceKind::Variable) return program_.variables[place.index].name;
    if (place.kind == PlaceKind::Remote) return "(an agent)." + program_.remotes[place.index].variable;
    return fmt::format("(a {})", name_of(place.shape.type()));
}

std::string Symbolic::name_of_set(const runtime::Set& set) const {
    using Kind = runtime::Set::Kind;
    if (set.place) return name_of_place(*set.place);
    if (set.kind == Kind::Members) return "members";
    if (set.kind == Kind::Range) return "range(...)";
    const std::string& kind = program_.kinds_asked[set.asked].behavior;
    return set.kind == Kind::Near ? fmt::format("near({}, ...)", kind) : fmt::format("agents({})", kind);
}

// What the step gives if it asks a param that has its default about a constant, and finds it.
std::optional<Value> Symbolic::read_default(const runtime::Access& step,
                                            const std::vector<Term>& arguments) const {
    if (!assumptions_.default_params || step.place.kind != PlaceKind::Variable) return std::nullopt;
    const runtime::Variable& param = program_.variables[step.place.index];
    if (param.role != Role::Param || !param.collection) return std::nullopt;
    const Collection contents =
        Collection::reading(param.collection->shape, param.collection->initial.data());
    if (step.operation == Operation::Size) return static_cast<std::int32_t>(contents.size());
    Value::Bits bits{};
    for (std::size_t word = 0; word < arguments.size(); ++word) {
        const std::optional<Bits> constant = terms_.bits(arguments[word]);
        if (!constant) return std::nullopt;
        bits[word] = *constant;
    }
    const Value asked(step.argument_types().front(), bits);
    if (step.operation == Operation::Contains) return contents.find(asked).has_value();
    const std::uint32_t index =
        contents.shape().key ? contents.find(asked).value_or(contents.size()) : bits[0];
    return index < contents.size() ? std::optional(contents.item(index)) : std::nullopt;
}

Term Symbolic::may_have(const CollectionShape& shape, Contents contents, const std::vector<Term>& element,
                        const std::string& name) {
    const std::string key =
        fmt::format("has {} {} {}", name_of(shape.type()), contents.identity, fmt::join(element, " "));
    const Term has = terms_.word_of(declare(key, {fmt::format("contains({}, ...)", name), false, entangled}));
    return terms_.both(terms_.make(Op::IntLess, Terms::no, contents.size), has);
}

void Symbolic::zero_unless(Term condition, std::uint32_t local, Type type, Memory& memory) {
    for (std::uint32_t word = 0; word < words_in(type); ++word) {
        Term& kept = memory.stored[{Op::Local, local + word, 0}];
        kept = type == Type::Bool ? terms_.both(condition, kept)
                                  : terms_.make(Op::Select, condition, kept, Terms::no);
    }
}

void Symbolic::take(const runtime::Access& step, Occasion occasion, Memory& memory) {
    const runtime::CollectionPlace& place = step.place;
    if (step.changes()) {
        Contents next;
        if (step.source && step.source->shape.capacity <= place.shape.capacity) {
            next = contents_of(*step.source, occasion, memory);
        } else if (step.operation != Operation::Clear) {
            next = unknown_contents({}, {}, place.shape);
        }
        return keep_contents(reader_of(place), place.index, next, memory);
    }
    const std::vector<Term> arguments = evaluate(step.arguments, occasion, memory);
    if (const std::optional<Value> known = read_default(step, arguments)) {
        for (std::uint32_t word = 0; word < words_in(known->type()); ++word)
            memory.stored[{Op::Local, step.result + word, 0}] = terms_.constant(known->bits()[word]);
        return;
    }
    const Contents contents = contents_of(place, occasion, memory);
    const std::string name = name_of_place(place);
    if (step.operation != Operation::Read) {
        memory.stored[{Op::Local, step.result, 0}] = step.operation == Operation::Size
                                                         ? contents.size
                                                         : may_have(place.shape, contents, arguments, name);
        return;
    }
    const Term is_there = place.shape.key
                              ? may_have(place.shape, contents, arguments, name)
                              : terms_.both(terms_.make(Op::IntLessEqual, Terms::no, arguments[0]),
                                            terms_.make(Op::IntLess, arguments[0], contents.size));
    const std::optional<Bits> index = place.shape.key ? std::nullopt : terms_.bits(arguments[0]);
    Quantity item{fmt::format("{}[{}]", name, index ? fmt::to_string(*index) : "..."),
                  {place.shape.item, {}},
                  entangled};
    if (place.kind == PlaceKind::Variable)
        item.choices = choices_of(program_.variables[place.index].enumeration);
    keep_result(step.result, fmt::format("item {} {}", contents.identity, fmt::join(arguments, " ")),
                std::move(item), memory);
    zero_unless(is_there, step.result, place.shape.item, memory);
}

// Two questions that compute the same for an element of one set come to the same.
void Symbolic::take(const runtime::Loop& step, Occasion occasion, Memory& memory) {
    const runtime::Set& set = step.set;
    std::vector<Term> givens = evaluate(set.arguments, occasion, memory);
    Term size =
        set.kind == runtime::Set::Kind::Range ? givens[0] : terms_.constant(1);  // Only its sign counts.
    if (set.place) {
        const Contents contents = contents_of(*set.place, occasion, memory);
        size = contents.size;
        givens = {contents.size, contents.identity};
    }

    // Any number of rounds may have come before the one that is followed, and may come after it.
    Footprint body;
    body.add(program_, step.body);
    const auto forget_body = [&] {
        forget(body, memory);
        for (const std::uint32_t local : body.assigned_locals)
            memory.stored[{Op::Local, local, 0}] = anything(Type::Int);
        for (const std::uint32_t local : body.assigned_local_collections)
            keep_contents(Op::Local, local, unknown_contents({}, {}, {.capacity = max_capacity}), memory);
    };
    forget_body();
    const std::optional<Type> type = result_type(step);
    if (!type) return;
    keep_result(step.element, fmt::format("element {}", loop_depth_++),
                {"(an element)", {set.element, {}}, entangled}, memory);
    run(step.body, occasion, memory);
    --loop_depth_;
    const std::vector<Term> values = evaluate(step.values, occasion, memory);
    forget_body();

    constexpr std::array names{"for", "any", "sum", "min", "max", "best", "sum", "avg", "min", "max", "best"};
    const bool counts = step.reduction == Reduction::IntSum && values[0] == terms_.constant(1);
    const char* const question = counts ? "count" : names[static_cast<std::size_t>(step.reduction)];
    const std::string asked = name_of_set(set);
    Quantity result{fmt::format("{}({}, ...)", question, asked), {*type, {}}, entangled};
    if (counts) result.min = 0;
    if (counts && set.place) result.max = set.place->shape.capacity;
    const std::string key = fmt::format("{} {} {} {} of {}", question, loop_depth_, fmt::join(values, " "),
                                        asked, fmt::join(givens, " "));
    keep_result(step.result, key, std::move(result), memory);
    zero_unless(terms_.make(Op::IntLess, Terms::no, size), step.result, *type, memory);
}

}  // namespace formic::analysis
