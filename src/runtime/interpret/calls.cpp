// The steps of `Evaluator` that call something: the host, a script, a calculation or a sense.
#include <fmt/core.h>

#include "runtime/interpret/evaluator.hpp"
#include "runtime/interpret/game_call.hpp"

namespace formic::runtime {

void Evaluator::call_host(std::uint32_t function, Rows rows, detail::Batch batch) {
    auto* const agents = arena_.take<Agent>(rows.size());
    const auto* const generations = column<std::uint32_t>(slots_.generations);
    const std::uint32_t first_row = frame_.block_start;
    for (std::size_t i = 0; i < rows.size(); ++i) agents[i] = {first_row + rows[i], generations[rows[i]]};
    batch.agents = {agents, rows.size()};
    std::vector<detail::Failure> failures;
    batch.failures = &failures;
    const auto& [bound, threading] = environment_.host[function];
    const HostCall call(environment_.context, block_->requests, threading == Threading::ThreadSafe);
    for (const auto& observer : environment_.observers) observer->host_call_begins(function, batch);
    call_game(bound, batch);
    for (const auto& observer : environment_.observers) observer->host_call_ends(function, batch);
    for (auto& [index, diagnostic] : failures) {
        if (batch.result_shape != nullptr)
            Collection(*batch.result_shape,
                       static_cast<std::byte*>(batch.results) + index * batch.result_shape->width())
                .clear();
        fault_in_call(function, rows[index], std::move(diagnostic));
    }
}

void Evaluator::fault_in_call(std::uint32_t function, Row row, Diagnostic problem) {
    fault(row, std::move(problem), std::max(root_state, region(0)[row]),
          environment_.program.host[function].where);
}

void Evaluator::check_enum(const LinkedCall& call, Row row, Word& result) {
    if (std::ranges::find(call.allowed, result, &Symbol::id) != call.allowed.end()) return;
    result = call.allowed.front().id;
    const HostDeclaration& declared = environment_.program.host[call.function];
    fault_in_call(call.function, row,
                  {fmt::format("'{}' gave a symbol that is not of the enum '{}'", declared.name,
                               declared.result_enumeration->name)});
}

void Evaluator::call_for_list(const LinkedCall& call, const CollectionShape& shape, Rows rows) {
    const std::size_t width = shape.width();
    auto* const lists = arena_.take<std::byte>(width * rows.size());
    for (std::size_t i = 0; i < rows.size(); ++i) Collection(shape, lists + i * width).clear();
    call_host(call.function, rows,
              {.arguments = pack(call.arguments, rows), .results = lists, .result_shape = &shape});
    for (std::size_t i = 0; i < rows.size(); ++i) {
        Collection list(shape, local_collection(call.result, rows[i]));
        static_cast<void>(list.assign({shape, lists + i * width}));
        for (std::uint32_t item = 0; !call.allowed.empty() && item < list.size(); ++item)
            check_enum(call, rows[i], reinterpret_cast<Word*>(list.items())[item]);
    }
}

void Evaluator::perform(const LinkedCall& call, Selection& rows) {
    const Rows listed = list(rows);
    if (call.callee == CallHost::Callee::Calculation) return calculate(call, listed);
    if (call.callee == CallHost::Callee::Hook) return call_hook(call, listed);
    if (call.callee != CallHost::Callee::Host) return sense(call, listed);
    const std::optional<Type> type = environment_.host[call.function].function.result;
    if (const auto& shape = environment_.program.host[call.function].result_shape)
        return call_for_list(call, *shape, listed);
    Word* const results = zeroed_results(type, listed);
    call_host(call.function, listed, {.arguments = pack(call.arguments, listed), .results = results});
    for (std::size_t i = 0; !call.allowed.empty() && i < listed.size(); ++i)
        check_enum(call, listed[i], results[i]);
    keep_results(call, type, results, listed);
}

void Evaluator::call_hook(const LinkedCall& call, Rows rows) {
    if (!environment_.program.script) return;
    const Hook& hook = environment_.program.script->hooks[call.function];
    Word* const results = zeroed_results(hook.result, rows);
    const auto* const times = reinterpret_cast<const float* const*>(pack(call.arguments, rows));
    const HostCall scope(environment_.context, block_->requests, false);
    environment_.scripts[hook.script]->run({hook, *this, rows, times[0], times[1], results});
    keep_results(call, hook.result, results, rows);
}

Word* Evaluator::zeroed_results(std::optional<Type> type, Rows rows) {
    const std::size_t words = type ? words_in(*type) * rows.size() : 0;
    return std::fill_n(arena_.take<Word>(words), words, 0) - words;
}

void Evaluator::keep_results(const LinkedCall& call, std::optional<Type> type, const Word* results,
                             Rows rows) const {
    const std::size_t words = type ? words_in(*type) : 0;
    const auto* const flags = reinterpret_cast<const bool*>(results);
    const bool is_flag = type == Type::Bool;
    for (std::uint32_t word = 0; word < words; ++word) {
        Word* const local = column<Word>(call.result + word);
        for (std::size_t i = 0; i < rows.size(); ++i)
            local[rows[i]] = is_flag ? static_cast<Word>(flags[i]) : results[i * words + word];
    }
}

void Evaluator::calculate(const LinkedCall& call, Rows rows) {
    const Calculation& calculation = *environment_.program.calculations[call.function];
    const std::span outputs(arena_.take<float*>(calculation.outputs()), calculation.outputs());
    for (float*& output : outputs) output = arena_.take<float>(std::min(rows.size(), Calculation::most_rows));
    auto* const scratch = arena_.take<float>(calculation.scratch_floats());
    while (!rows.empty()) {
        const Arena::Scope scope(arena_);
        const Rows batch = rows.first(std::min(rows.size(), Calculation::most_rows));
        const auto* const inputs = reinterpret_cast<const float* const*>(pack(call.arguments, batch));
        for (Observer* const watcher : watchers_)
            watcher->calculation_called(call.function, {inputs, calculation.inputs()}, batch);
        calculation.evaluate({inputs, outputs.data(), batch.size(), scratch, environment_.kernels.target});
        for (Slot slot = call.result; const float* output : outputs) {
            auto* const local = column<float>(slot++);
            for (const Row row : batch) local[row] = *output++;
        }
        rows = rows.subspan(batch.size());
    }
}

void Evaluator::sense(const LinkedCall& call, Rows rows) {
    const KindPopulations& kind = environment_.kinds[call.function];
    if (call.arguments.types.empty()) {
        const std::uint32_t living = kind.living();
        for (const Row row : rows) column<Word>(call.result)[row] = living - (kind.has(agent(row)) ? 1 : 0);
        return;
    }
    if (!environment_.context.ticking) kind.catch_up(environment_.context.epoch, rows.size());
    if (call.callee == CallHost::Callee::Nearest) {
        kind.nearest(askers(call.arguments, rows), column<Word>(call.result), column<Word>(call.result + 1));
    } else {
        kind.count_near(askers(call.arguments, rows), column<Word>(call.result));
    }
}

Askers Evaluator::askers(const Packed& arguments, Rows rows) {
    const auto* const arrays = reinterpret_cast<const float* const*>(pack(arguments, rows));
    const std::size_t axes = arguments.types.size() - 1;
    return {.rows = rows,
            .population = environment_.table.index(),
            .first_row = frame_.block_start,
            .generations = column<std::uint32_t>(slots_.generations),
            .from = {arrays[0], arrays[1], axes == 3 ? arrays[2] : nullptr},
            .radii = arrays[axes]};
}

}  // namespace formic::runtime
