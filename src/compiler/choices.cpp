#include "compiler/values.hpp"

namespace formic::compiler {

runtime::Computed ValueCompiler::choose_by_chance(const std::vector<Text>& weights,
                                                  std::optional<std::uint32_t> excluded) {
    const Operand zero = calculator_.constant(0.0F);
    std::vector<Operand> totals;
    Operand pick = index(-1);
    for (const Text& text : weights) {
        const Operand weight = number(text, "a weight");
        const Operand counts = unless_excluded(calculator_.less(zero, weight), excluded, totals.size());
        pick = calculator_.select(counts, index(totals.size()), pick);
        totals.push_back(calculator_.each(Op::Add, totals.empty() ? zero : totals.back(),
                                          calculator_.select(counts, weight, zero)));
    }
    const Operand mark = calculator_.each(Op::Multiply, calculator_.random(), totals.back());
    for (std::size_t i = totals.size(); i-- > 0;)
        pick = calculator_.select(calculator_.less(mark, totals[i]), index(i), pick);
    return finish(pick);
}

runtime::Computed ValueCompiler::choose_by_score(const std::vector<Text>& texts,
                                                 const std::optional<Text>& inertia,
                                                 const std::vector<Incumbent>& incumbents,
                                                 std::optional<std::uint32_t> excluded) {
    std::vector<Operand> scores;
    scores.reserve(texts.size());
    for (const Text& text : texts) scores.push_back(number(text, "a score"));
    const Checked bonus = inertia ? Checked(number(*inertia, "'inertia'")) : std::nullopt;
    Operand pick = index(-1);
    Operand highest = calculator_.constant(0.0F);
    for (std::size_t i = 0; i < scores.size(); ++i) {
        Operand score = scores[i];
        Operand choice = index(i);
        if (const Checked present = is_present(incumbents[i], i)) {
            if (bonus) score = calculator_.select(*present, calculator_.each(Op::Add, score, *bonus), score);
            if (incumbents[i].stays) choice = calculator_.select(*present, index(scores.size()), choice);
        }
        const Operand is_highest =
            calculator_.select(calculator_.less(pick, index(0)), calculator_.equal(score, score),
                               calculator_.less(highest, score));
        const Operand wins = unless_excluded(is_highest, excluded, i);
        highest = calculator_.select(wins, score, highest);
        pick = calculator_.select(wins, choice, pick);
    }
    return finish(pick);
}

Operand ValueCompiler::number(const Text& text, std::string_view subject) {
    return evaluate(text, Type::Float, subject).value_or(calculator_.constant(0.0F));
}

// The language has no shift, but a product moves the option's bit to the sign.
Operand ValueCompiler::unless_excluded(const Operand& test, std::optional<std::uint32_t> excluded,
                                       std::size_t option) {
    if (!excluded) return test;
    const Word moved = emitter_.compute(
        Op::IntMultiply, {calculator_.cell(*excluded).words[0], emitter_.constant(0x80000000U >> option)});
    const Word is_open = emitter_.compute(Op::IntLessEqual, {emitter_.constant(0), moved});
    return calculator_.node(Type::Bool, Op::And, {test.words[0], is_open});
}

Checked ValueCompiler::is_present(const Incumbent& incumbent, std::size_t option) {
    if (incumbent.cell) return calculator_.equal(calculator_.cell(*incumbent.cell), index(option + 1));
    return incumbent.state != runtime::no_state ? Checked(calculator_.in_state(incumbent.state))
                                                : std::nullopt;
}

}  // namespace formic::compiler
