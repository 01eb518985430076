#include "compiler/values.hpp"

namespace formic::compiler {
namespace {

class Chooser {
public:
    Chooser(Site site, Unit& unit) : values_(site, unit), calculator_(values_.calculator()) {}

    runtime::Computed by_chance(const std::vector<Text>& weights) {
        const Operand zero = calculator_.constant(0.0F);
        std::vector<Operand> totals;
        Operand pick = index(-1);
        for (const Text& text : weights) {
            const Operand weight = number(text, "a weight");
            const Operand counts = calculator_.less(zero, weight);
            pick = calculator_.select(counts, index(totals.size()), pick);
            totals.push_back(calculator_.each(Op::Add, totals.empty() ? zero : totals.back(),
                                              calculator_.select(counts, weight, zero)));
        }
        const Operand mark = calculator_.each(Op::Multiply, calculator_.random(), totals.back());
        for (std::size_t i = totals.size(); i-- > 0;)
            pick = calculator_.select(calculator_.less(mark, totals[i]), index(i), pick);
        return values_.finish(pick);
    }

    runtime::Computed by_score(const std::vector<Text>& texts, const std::optional<Text>& inertia,
                               const std::vector<Incumbent>& incumbents) {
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
                if (bonus)
                    score = calculator_.select(*present, calculator_.each(Op::Add, score, *bonus), score);
                if (incumbents[i].stays) choice = calculator_.select(*present, index(scores.size()), choice);
            }
            const Operand wins =
                calculator_.select(calculator_.less(pick, index(0)), calculator_.equal(score, score),
                                   calculator_.less(highest, score));
            highest = calculator_.select(wins, score, highest);
            pick = calculator_.select(wins, choice, pick);
        }
        return values_.finish(pick);
    }

private:
    template <class Integer>
    Operand index(Integer value) {
        return calculator_.constant(static_cast<std::int32_t>(value));
    }

    Operand number(const Text& text, std::string_view subject) {
        return values_.evaluate(text, Type::Float, subject).value_or(calculator_.constant(0.0F));
    }

    Checked is_present(const Incumbent& incumbent, std::size_t option) {
        if (incumbent.cell) return calculator_.equal(calculator_.cell(*incumbent.cell), index(option + 1));
        return incumbent.state != runtime::no_state ? Checked(calculator_.in_state(incumbent.state))
                                                    : std::nullopt;
    }

    ValueCompiler values_;
    Calculator& calculator_;
};

}  // namespace

runtime::Computed choose_by_chance(const std::vector<Text>& weights, Site site, Unit& unit) {
    return Chooser(site, unit).by_chance(weights);
}

runtime::Computed choose_by_score(const std::vector<Text>& scores, const std::optional<Text>& inertia,
                                  const std::vector<Incumbent>& incumbents, Site site, Unit& unit) {
    return Chooser(site, unit).by_score(scores, inertia, incumbents);
}

}  // namespace formic::compiler
