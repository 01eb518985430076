// Whole numbers that are written to the digit, and that become a float which cannot hold them.
#include <algorithm>
#include <bit>
#include <cmath>
#include <deque>
#include <string_view>
#include <unordered_set>

#include <fmt/core.h>

#include "base/text.hpp"
#include "compiler/compile.hpp"
#include "loader/origin.hpp"
#include "tools/analysis/passes.hpp"

namespace formic::analysis {
namespace {

constexpr float last_dense_float = 0x1p24F;

void report_rounded(Subject& subject, const Location& where, double value) {
    subject.notes.push_back(
        {FindingKind::Rounded, where,
         fmt::format("a float cannot hold {:.0f}, so it becomes {:.0f}; keep it in an int, or "
                     "write a number that a float can hold",
                     value, static_cast<float>(value))});
}

// A reader keeps only the float. What was written is the first number after the name that gives this float.
void check_default(Subject& subject, const Location& name, float held) {
    if (!name.file || !std::isfinite(held) || std::abs(held) < last_dense_float) return;
    const std::string_view text = name.file->text();
    const auto is_in_word = [](char c) { return is_letter_or_digit(c) || c == '_' || c == '.'; };
    for (std::size_t at = name.offset; at < text.size(); ++at) {
        const std::size_t start = at;
        while (at < text.size() && is_in_word(text[at])) ++at;
        std::string_view digits = text.substr(start, at - start);
        if (digits.ends_with(".0")) digits.remove_suffix(2);
        if (digits.empty() || !std::ranges::all_of(digits, is_digit)) continue;
        double value = 0;
        for (const char digit : digits) value = value * 10 + (digit - '0');
        if (static_cast<float>(value) != std::abs(held)) continue;
        if (value != std::abs(held))
            report_rounded(subject, {name.file, static_cast<std::uint32_t>(start)},
                           std::copysign(value, held));
        return;
    }
}

void check_default(Subject& subject, const Location& name, const Value& held) {
    for (std::uint32_t i = 0; holds_floats(held.type()) && i < words_in(held.type()); ++i)
        check_default(subject, name, std::bit_cast<float>(held.bits()[i]));
}

void check_defaults(Subject& subject, std::span<const runtime::Variable> variables) {
    for (const runtime::Variable& variable : variables) {
        check_default(subject, variable.where, variable.initial);
        if (!variable.collection) continue;
        const Collection items =
            Collection::reading(variable.collection->shape, variable.collection->initial.data());
        for (std::uint32_t i = 0; i < items.size(); ++i)
            check_default(subject, variable.where, items.item(i));
    }
}

// A program has no types, so it is compiled once more.
compiler::LargeNumbers large_numbers_in_code(const runtime::Origin& origin) {
    loader::Library library = loader::library_of(origin);
    for (const auto& found : std::span(origin.files).subspan(origin.given))
        library.add(found.path, found.source);
    const std::optional<model::Behavior> own = library.model_of(origin.own);
    std::deque<model::Behavior> others;
    const auto find = [&](std::string_view name) -> const model::Behavior* {
        if (name == own->name.value) return &*own;
        for (std::size_t file = 0; file < origin.files.size(); ++file) {
            std::optional<model::Behavior> other = library.model_of(file);
            if (other && other->name.value == name) return &others.emplace_back(std::move(*other));
        }
        return nullptr;
    };
    compiler::LargeNumbers numbers;
    Diagnostics ignored;
    if (own) compiler::compile(*own, find, ignored, &numbers);
    return numbers;
}

}  // namespace

void check_large_numbers(Subject& subject) {
    const ProgramData& program = subject.program;
    check_defaults(subject, program.variables);
    for (const runtime::Event& event : program.events) check_defaults(subject, event.declared_fields);

    std::unordered_set<Bits> large_constants;
    for (const Node& node : program.nodes) {
        if (node.op == Op::Constant && std::abs(std::bit_cast<float>(node.index)) >= last_dense_float)
            large_constants.insert(node.index);
    }
    if (large_constants.empty() || program.origin.files.empty()) return;
    for (const auto& [where, value, made_float] : large_numbers_in_code(program.origin)) {
        // The float is left out where a quotient is truncated exactly.
        if (made_float && large_constants.contains(std::bit_cast<Bits>(static_cast<float>(value))))
            report_rounded(subject, where, value);
    }
}

}  // namespace formic::analysis
