// Reading and changing lists and maps.
#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "compiler/expressions.hpp"

namespace formic::compiler {
namespace {

using Operation = runtime::Access::Operation;

struct CollectionFunction {
    std::string_view name;
    Operation operation;
    std::size_t arguments;
};

constexpr auto collection_functions = std::to_array<CollectionFunction>({
    {"size", Operation::Size, 1},
    {"contains", Operation::Contains, 2},
    {"append", Operation::Append, 2},
    {"remove", Operation::Remove, 2},
    {"clear", Operation::Clear, 1},
});

auto find_collection_function(std::string_view name) {
    return std::ranges::find(collection_functions, name, &CollectionFunction::name);
}

}  // namespace

bool ExpressionCompiler::works_on_collection(std::string_view function) {
    return find_collection_function(function) != collection_functions.end();
}

Checked ExpressionCompiler::evaluate_collection(const Expression& expression, std::string_view user) {
    if (makes_set(expression))
        return fail(
            expression.offset,
            fmt::format("{} needs a list or a map, but this is a set; ask it, as in count(...) or any(...)",
                        user));
    Checked value = evaluate(expression);
    if (!value || value->stored) return value;
    return mismatch(expression, user, "a list or a map", value->type,
                    value->type.is_vector() ? "; its parts are called x, y and z" : "");
}

Words ExpressionCompiler::access(Operation operation, const Operand& collection,
                                 std::span<const Word> arguments, std::uint32_t offset) {
    const bool may_fault = operation != Operation::Size && operation != Operation::Contains &&
                           operation != Operation::Remove && operation != Operation::Clear &&
                           (operation != Operation::Read || collection.type.base == Type::List);
    const std::uint32_t site =
        may_fault ? unit_.add_site(site_.state, locate(offset), collection.stored->name) : 0;
    return emit_.access(operation, collection.placed(), arguments, site);
}

std::optional<ExpressionCompiler::Item> ExpressionCompiler::find_item(const Expression& indexed) {
    const Checked collection = evaluate_collection(indexed.operands[0], "'['");
    if (!collection) {
        evaluate(indexed.operands[1]);
        return std::nullopt;
    }
    const bool is_map = collection->type.base == Type::Map;
    const Checked index =
        evaluate_as(indexed.operands[1], collection->type.index(),
                    fmt::format("{} of '{}'", is_map ? "a key" : "an index", collection->stored->name));
    if (!index) return std::nullopt;
    const auto literal = emit_.constant_bits(index->words[0]);
    const std::uint32_t capacity = collection->stored->place.shape.capacity;
    // A function may be written for longer lists than the one that it is given.
    const bool is_param = !unit_.inlining.open.empty() && locals_.find(indexed.operands[0].name);
    const bool is_written_out = indexed.operands[1].kind == Expression::Kind::Int && !is_param;
    if (!is_map && is_written_out && literal && *literal >= capacity)
        return fail(indexed.operands[1].offset, fmt::format("the indexes of '{}' are from 0 to at most {}",
                                                            collection->stored->name, capacity - 1));
    return Item{*collection, *index, indexed.offset};
}

Operand ExpressionCompiler::read_item(const Item& item) {
    return calculator_.or_first_value(
        {item.collection.type.item(),
         access(Operation::Read, item.collection, item.index.used_words(), item.offset)});
}

void ExpressionCompiler::write_item(const Item& item, const Operand& value) {
    std::vector<Word> words;
    for (const Operand* operand : {&item.index, &value})
        std::ranges::copy(operand->used_words(), std::back_inserter(words));
    access(Operation::Write, item.collection, words, item.offset);
}

bool ExpressionCompiler::may_change(const Operand& collection, const Expression& written) {
    const std::string& objection = collection.stored->read_only;
    if (!objection.empty()) fail(start_of(written), objection);
    return objection.empty();
}

void ExpressionCompiler::copy_contents(const Operand& to, const Operand& from, std::uint32_t offset) {
    emit_.access(Operation::Copy, to.placed(), {},
                 unit_.add_site(site_.state, locate(offset), to.stored->name), from.placed());
}

Operand ExpressionCompiler::local_collection(const StaticType& type, const CollectionShape& shape,
                                             std::string name) {
    const std::uint32_t index = emit_.local_collections++;
    std::vector<std::uint32_t>& widths = unit_.program.local_collections;
    widths.resize(std::max<std::size_t>(widths.size(), index + 1));
    const bool had_room = unit_.local_collection_bytes <= max_collection_bytes;
    unit_.local_collection_bytes += std::max(widths[index], shape.width()) - widths[index];
    widths[index] = std::max(widths[index], shape.width());
    if (had_room && unit_.local_collection_bytes > max_collection_bytes)
        fail(0, fmt::format("the lists and maps that this code holds at once take more than {} bytes",
                            max_collection_bytes));
    return {.type = type,
            .stored = std::make_shared<StoredValue>(
                StoredValue{{runtime::CollectionPlace::Kind::Local, index, shape}, std::move(name), {}})};
}

Checked ExpressionCompiler::collection_call(const Expression& call, bool is_statement) {
    auto [name, operation, count] = *find_collection_function(call.name);
    const bool changes = operation != Operation::Size && operation != Operation::Contains;
    if (call.operands.size() != count) return wrong_count(call, count_of_arguments(count));
    if (changes && !is_statement)
        return refuse_call(call, fmt::format("'{}' is a statement, so it has no value", name));
    const Checked collection = evaluate_collection(call.operands[0], fmt::format("'{}'", name));
    if (!collection || (changes && !may_change(*collection, call.operands[0]))) return std::nullopt;
    const StaticType& type = collection->type;
    if (operation == Operation::Append && type.base == Type::Map)
        return fail(call.offset,
                    fmt::format("to add to a map, write {}[key] = item", collection->stored->name));

    std::vector<Word> words;
    if (count == 2) {
        const Expression& given = call.operands[1];
        StaticType wanted = type.element();
        Checked value = evaluate(
            given, wanted.base == Type::Int || operation == Operation::Remove ? Use::Truncated : Use::Plain);
        if (!value) return std::nullopt;
        const bool may_name_item = wanted.base == Type::Agent || wanted.base == Type::Symbol;
        if (operation == Operation::Remove && type.base == Type::List &&
            (!may_name_item || value->type.is_number())) {
            operation = Operation::RemoveAt;
            wanted = {Type::Int};
        }
        value = require(given, value, wanted,
                        operation == Operation::RemoveAt ? "the index for 'remove'"
                                                         : fmt::format("argument 2 of '{}'", name));
        if (!value) return std::nullopt;
        std::ranges::copy(value->used_words(), std::back_inserter(words));
    }
    const Words result = access(operation, *collection, words, call.offset);
    if (changes) return std::nullopt;
    return Operand{{operation == Operation::Size ? Type::Int : Type::Bool}, result};
}

}  // namespace formic::compiler
