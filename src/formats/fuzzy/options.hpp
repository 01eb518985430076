// The options of variables and rule blocks, which have the same keys and values in FLL and in YAML.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "formats/fuzzy/phrase.hpp"
#include "formats/reading.hpp"

namespace formic::formats {

template <class Owner>
struct FuzzyOption {
    std::string_view key;
    void (*read)(Phrase& value, Owner& owner);
    std::string (*spell)(const Owner& owner);  ///< Null for `range`, which YAML has as a list.
};

template <class Owner>
std::span<const FuzzyOption<Owner>> fuzzy_options();
template <>
std::span<const FuzzyOption<fuzzy::Variable>> fuzzy_options();
template <>
std::span<const FuzzyOption<fuzzy::Output>> fuzzy_options();
template <>
std::span<const FuzzyOption<fuzzy::RuleBlock>> fuzzy_options();

/// Reports a key that is no option. The caller has dealt with `other_keys`.
template <class Owner>
void read_fuzzy_option(const Text& key, const Text& value, Owner& owner, std::string_view owner_kind,
                       std::vector<std::string_view> other_keys, Diagnostics& diagnostics) {
    for (const FuzzyOption<Owner>& option : fuzzy_options<Owner>()) {
        other_keys.push_back(option.key);
        if (!fuzzy::same_keyword(option.key, key.value)) continue;
        Phrase phrase(value, diagnostics);
        option.read(phrase, owner);
        phrase.finish();
        return;
    }
    report_unknown_key(key, other_keys, owner_kind, diagnostics);
}

/// `family` is `Minimum` for a kind of `and`, and `Maximum` for a kind of `or`.
fuzzy::Norm read_norm(Phrase& value, fuzzy::Norm family);

}  // namespace formic::formats
