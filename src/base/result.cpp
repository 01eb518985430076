#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include <fmt/core.h>

#include <formic/result.hpp>

#include "base/unicode.hpp"

namespace formic {
namespace {

// A longer line, such as minified JSON, is cut down to the part around the caret.
constexpr std::size_t longest_excerpt = 160;

std::string excerpt(const Diagnostic& diagnostic) {
    const std::u32string line = decode_utf8(diagnostic.source_line);
    const std::size_t caret = std::min<std::size_t>(diagnostic.column - 1, line.size());
    const std::size_t first =
        line.size() > longest_excerpt ? caret - std::min(caret, longest_excerpt / 2) : 0;
    const std::size_t last = std::min(line.size(), first + longest_excerpt);
    std::string shown = first > 0 ? "..." : "";
    std::size_t indent = 0;
    for (std::size_t i = first; i <= last; ++i) {
        if (i == caret) indent = display_width(shown);
        const bool control = i < last && (line[i] < U' ' || (line[i] >= U'\x7F' && line[i] < U'\xA0'));
        if (i < last) append_utf8(shown, control ? U' ' : line[i]);
    }
    return fmt::format("\n    {}{}\n    {}^", shown, last < line.size() ? "..." : "",
                       std::string(indent, ' '));
}

std::string render(const Diagnostic& diagnostic) {
    std::string place = diagnostic.file;
    if (diagnostic.line > 0) place += fmt::format(":{}", diagnostic.line);
    if (diagnostic.column > 0) place += fmt::format(":{}", diagnostic.column);
    const bool quoted = diagnostic.column > 0 && !diagnostic.source_line.empty();
    return fmt::format("{}{}error: {}{}", place, place.empty() ? "" : ": ", diagnostic.text,
                       quoted ? excerpt(diagnostic) : "");
}

}  // namespace

struct Error::Details {
    std::vector<Diagnostic> diagnostics;
    std::string message;
};

Error::Error(std::string text) : Error(std::vector{Diagnostic{std::move(text)}}) {}

Error::Error(std::vector<Diagnostic> diagnostics) {
    std::string message;
    for (const Diagnostic& diagnostic : diagnostics) {
        if (!message.empty()) message += '\n';
        message += render(diagnostic);
    }
    details_ = std::make_shared<Details>(Details{std::move(diagnostics), std::move(message)});
}

const std::string& Error::message() const {
    return details_->message;
}

std::span<const Diagnostic> Error::diagnostics() const {
    return details_->diagnostics;
}

const Error& Status::error() const {
    if (!error_) Status(Error("error() was called on a result that succeeded")).abort_with_message();
    return *error_;
}

void Status::abort_with_message() const {
    std::fprintf(stderr, "formic: %s\n", error_->message().c_str());
    std::abort();
}

}  // namespace formic
