#include "runtime/agents/tasks.hpp"

#include <bit>

#include "base/types.hpp"
#include "program/program_data.hpp"

namespace formic::runtime {
namespace {

// The type, and then the bits.
constexpr std::uint32_t task_value_words = 4;

}  // namespace

std::optional<Value> plain_task_value(const std::optional<Value>& value) {
    if (!value || value->type() >= Type::List) return std::nullopt;
    Value::Bits bits = value_at(value->bits().data(), value->type()).bits();
    if (holds_floats(value->type())) {
        for (Word& word : bits) word = std::bit_cast<Word>(maths::canonical(std::bit_cast<float>(word)));
    }
    return Value(value->type(), bits);
}

void TaskRecord::finish(WordPool& pool, WordPool::Id record, detail::TaskResult result,
                        const std::optional<Value>& value) {
    if (at(pool, record).value != 0) restart(pool, record);
    at(pool, record).result = result;
    const std::optional<Value> plain = plain_task_value(value);
    if (result != detail::TaskResult::Success || !plain) return;
    const WordPool::Id kept = pool.add(task_value_words);
    pool[kept][0] = static_cast<Word>(plain->type());
    std::ranges::copy(plain->bits(), pool[kept] + 1);
    at(pool, record).value = kept;
}

std::optional<Value> TaskRecord::value_of(const WordPool& pool, WordPool::Id record) {
    if (at(pool, record).value == 0) return std::nullopt;
    const Word* const kept = pool[at(pool, record).value];
    return Value(static_cast<Type>(kept[0]), {kept[1], kept[2], kept[3]});
}

void TaskRecord::restart(WordPool& pool, WordPool::Id record) {
    TaskRecord& run = at(pool, record);
    run.result = detail::TaskResult::Restart;
    if (run.value != 0) pool.remove(std::exchange(run.value, 0), task_value_words);
}

std::optional<Value> as_returned(const std::optional<Value>& value, const HostDeclaration& task) {
    if (!value || !task.result) return std::nullopt;
    const std::optional<Symbol> symbol = value->as<Symbol>();
    if (symbol && task.result_enumeration && !task.result_enumeration->has(*symbol)) return std::nullopt;
    return convert(*value, *task.result);
}

}  // namespace formic::runtime
