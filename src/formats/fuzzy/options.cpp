#include "formats/fuzzy/options.hpp"

#include <array>

#include <fmt/core.h>

namespace formic::formats {
namespace {

using fuzzy::Activation;
using fuzzy::Defuzzifier;
using fuzzy::keyword_of;
using fuzzy::Norm;

constexpr std::uint32_t most_activated = 1'000'000;

void read_defuzzifier(Phrase& value, fuzzy::Output& output) {
    Defuzzifier& read = output.defuzzifier = {};
    if (!value.at_end())
        read.method =
            static_cast<Defuzzifier::Method>(value.keyword(fuzzy::defuzzifier_names, "a defuzzifier"));
    if (value.at_end()) return;
    if (fuzzy::looks_across_range(read)) {
        read.resolution = value.whole_number(1, fuzzy::finest_resolution);
    } else {
        read.kind = static_cast<Defuzzifier::Kind>(value.keyword(fuzzy::kind_names, "a kind of system"));
    }
}

std::string spell_defuzzifier(const fuzzy::Output& output) {
    const auto& [method, resolution, kind] = output.defuzzifier;
    const std::string_view name = keyword_of(fuzzy::defuzzifier_names, method);
    if (fuzzy::looks_across_range(output.defuzzifier)) return fmt::format("{} {}", name, resolution);
    if (kind == Defuzzifier::Kind::Automatic) return std::string(name);
    return fmt::format("{} {}", name, keyword_of(fuzzy::kind_names, kind));
}

void read_activation(Phrase& value, fuzzy::RuleBlock& block) {
    using enum Activation::Method;
    Activation& read = block.activation = {};
    if (value.at_end() || fuzzy::same_name(value.peek(), "none")) {
        value.rest();
    } else if (fuzzy::keyword_among<Norm>(fuzzy::norm_names, value.peek())) {
        block.implication = read_norm(value, Norm::Minimum);  // What this key meant in older files.
    } else {
        read.method =
            static_cast<Activation::Method>(value.keyword(fuzzy::activation_names, "an activation method"));
    }
    if (value.at_end() || read.method == General || read.method == Proportional) return;
    if (read.method == Threshold) {
        read.comparison =
            static_cast<Activation::Comparison>(value.keyword(fuzzy::comparison_names, "a comparison"));
    } else {
        read.count = value.whole_number(0, most_activated);
    }
    if (read.method != Highest && read.method != Lowest && (read.method == Threshold || !value.at_end()))
        read.threshold = value.number();
}

std::string spell_activation(const fuzzy::RuleBlock& block) {
    using enum Activation::Method;
    const auto& [method, count, comparison, threshold] = block.activation;
    const std::string_view name = keyword_of(fuzzy::activation_names, method);
    switch (method) {
    case First:
    case Last: return fmt::format("{} {} {}", name, count, threshold);
    case Highest:
    case Lowest: return fmt::format("{} {}", name, count);
    case Threshold:
        return fmt::format("{} {} {}", name, keyword_of(fuzzy::comparison_names, comparison), threshold);
    default: return std::string(name);
    }
}

template <class Owner, auto Member>
constexpr FuzzyOption<Owner> flag_option(std::string_view key) {
    return {key, [](Phrase& value, Owner& owner) { owner.*Member = value.flag(); },
            [](const Owner& owner) { return fmt::format("{}", owner.*Member); }};
}

template <class Owner, auto Member, Norm Family>
constexpr FuzzyOption<Owner> norm_option(std::string_view key) {
    return {key, [](Phrase& value, Owner& owner) { owner.*Member = read_norm(value, Family); },
            [](const Owner& owner) { return std::string(keyword_of(fuzzy::norm_names, owner.*Member)); }};
}

template <class Owner, class... More>
constexpr auto variable_options(More... more) {
    const auto read_range = [](Phrase& value, Owner& variable) {
        variable.min = value.number();
        variable.max = value.number();
    };
    return std::array{FuzzyOption<Owner>{"range", read_range, nullptr},
                      flag_option<Owner, &Owner::enabled>("enabled"),
                      flag_option<Owner, &Owner::lock_range>("lock_range"), more...};
}

}  // namespace

Norm read_norm(Phrase& value, Norm family) {
    if (value.at_end()) return Norm::None;
    const auto first = static_cast<std::size_t>(family);
    const std::size_t end =
        family == Norm::Minimum ? static_cast<std::size_t>(Norm::Maximum) : fuzzy::norm_names.size();
    std::vector<std::string_view> names(fuzzy::norm_names.begin() + first, fuzzy::norm_names.begin() + end);
    names.emplace_back("none");
    const std::size_t chosen =
        first + value.keyword(names, family == Norm::Minimum ? "a kind of 'and'" : "a kind of 'or'");
    return chosen == end ? Norm::None : static_cast<Norm>(chosen);
}

template <>
std::span<const FuzzyOption<fuzzy::Variable>> fuzzy_options() {
    static constexpr auto options = variable_options<fuzzy::Variable>();
    return options;
}

template <>
std::span<const FuzzyOption<fuzzy::Output>> fuzzy_options() {
    using fuzzy::Output;
    static constexpr auto options = variable_options<Output>(
        norm_option<Output, &Output::aggregation, Norm::Maximum>("aggregation"),
        FuzzyOption<Output>{"defuzzifier", read_defuzzifier, spell_defuzzifier},
        FuzzyOption<Output>{"default",
                            [](Phrase& value, Output& output) { output.fallback = value.number(); },
                            [](const Output& output) { return fmt::format("{}", output.fallback); }},
        flag_option<Output, &Output::lock_previous>("lock_previous"));
    return options;
}

template <>
std::span<const FuzzyOption<fuzzy::RuleBlock>> fuzzy_options() {
    using Block = fuzzy::RuleBlock;
    static constexpr std::array options{
        flag_option<Block, &Block::enabled>("enabled"),
        norm_option<Block, &Block::conjunction, Norm::Minimum>("conjunction"),
        norm_option<Block, &Block::disjunction, Norm::Maximum>("disjunction"),
        norm_option<Block, &Block::implication, Norm::Minimum>("implication"),
        FuzzyOption<Block>{"activation", read_activation, spell_activation},
    };
    return options;
}

}  // namespace formic::formats
