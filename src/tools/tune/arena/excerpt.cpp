#include "tools/tune/arena/excerpt.hpp"

#include <algorithm>
#include <tuple>

#include "expr/parser.hpp"

namespace formic::tuning {

void Excerpt::copy(std::uint32_t from, std::uint32_t to) {
    for (; from < to; ++from) insert(std::string_view(whole_->value).substr(from, 1), from);
}

void Excerpt::insert(std::string_view code, std::uint32_t offset) {
    code_ += code;
    origins_.resize(code_.size(), offset);
}

Text Excerpt::text() const {
    return {code_,
            {std::make_shared<const SourceFile>("", code_), 0, static_cast<std::uint32_t>(code_.size())}};
}

std::uint32_t Excerpt::origin_of(const Diagnostic& diagnostic) const {
    const SourceFile file("", code_);
    const auto is_before = [&](const std::uint32_t& origin) {
        const Diagnostic place = file.diagnose(static_cast<std::size_t>(&origin - origins_.data()), {});
        return std::tie(place.line, place.column) <= std::tie(diagnostic.line, diagnostic.column);
    };
    const auto after = std::partition_point(origins_.begin(), origins_.end(), is_before);
    return after == origins_.begin() ? 0 : *(after - 1);
}

void Excerpt::report(const Error& error, Diagnostics& diagnostics) const {
    for (const Diagnostic& diagnostic : error.diagnostics())
        expr::report(*whole_, diagnostic.file.empty() ? origin_of(diagnostic) : 0, diagnostic.text,
                     diagnostics);
}

}  // namespace formic::tuning
